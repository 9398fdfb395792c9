"""From a study's embeddings to its tables, and to what its gallery shows."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eigensweep.geometry.sheets import SHEETS
from eigensweep.io.study_folder import Arrays
from eigensweep.manifold.scores import label_accuracy
from eigensweep.manifold.verdicts import distrusted, doubts
from eigensweep.studies.embedding.config import Embedding
from eigensweep.studies.frames import stacked, variant_mark

MOST_PANELS = 48
# Labels that are numbers name classes if they are whole, and there are no more than this.
MOST_NUMBERED = 20
SCORES = ["trustworthiness", "continuity", "r2", "order", "spread"]


def embedding_tables(
    study: Embedding, solves: Iterable[Arrays], points: list[Path], names: list[Path]
) -> tuple[dict[str, pd.DataFrame], dict[str, Arrays]]:
    """`solves` has an item for each variant; `points` and `names`, for each of the user's files."""
    files = [name for name in study.points if name not in SHEETS]
    snapshots = dict(zip(files, points, strict=True))
    read = {file: json.loads(path.read_bytes()) for file, path in zip(files, names, strict=True)}
    numbered = {"ids": np.arange(1, study.samples + 1).astype(str), "columns": "xyz"}
    embeddings, scores, comparisons, pictures = [], [], [], {}
    drawn: set[object] = set()
    for number, (variant, solved) in enumerate(zip(study.variants(), solves, strict=True)):
        source, mark = read.get(variant["points"], numbered), variant_mark(study.swept, number)
        colors, classes = source.get("colors"), _classes(source.get("colors"))
        comparison = _comparison(solved, classes)
        comparisons.append((variant, comparison.assign(**mark)))
        places, component = solved["embeddings"][comparison["chosen"].argmax()], solved["component"]
        columns = {f"x{i}": x for i, x in enumerate(places.T, start=1)}
        # Only a file of several components needs to say which is which.
        columns |= {"component": component} if component.max() > 1 else {}
        columns |= {} if colors is None else {"label": colors}
        embeddings.append(pd.DataFrame({"id": source["ids"], **mark, **columns}))
        row = _scores(solved, comparison) | {"coordinates": " ".join(source["columns"][:50])}
        scores.append((variant, pd.DataFrame([row | mark])))

        subject = variant["points"], study.embed(variant)
        if variant["seed"] == study.seed[0] and subject not in drawn and len(drawn) < MOST_PANELS:
            cloud, truth = subject[1].cloud(snapshots.get(variant["points"]))
            shown = truth[:, 0] if truth is not None else colors if classes is None else classes
            picture = {} if shown is None else {"colors": np.array(shown)}
            if not drawn:
                is_visible = cloud.shape[1] == 3 and not variant["standardize"]
                picture |= {"points": cloud} if is_visible else {"pca": solved["embeddings"][0]}
            pictures[number] = picture
            drawn.add(subject)
    embedding = pd.concat(embeddings)
    if "component" in embedding:
        embedding["component"] = embedding["component"].fillna(1).astype(int)
    if "label" in embedding and embedding["label"].dtype == object:  # files of either sort
        embedding["label"] = embedding["label"].fillna("").astype(str)
    arrays = {f"picture {number}": picture for number, picture in pictures.items()}
    arrays["pictures"] = {"variants": np.array(list(pictures))}
    tables = {"scores.csv": scores, "comparison.csv": comparisons}
    stacks = {name: stacked(parts, study.swept) for name, parts in tables.items()}
    return {"embedding.csv": embedding, **stacks}, arrays


def _classes(colors: list[Any] | None) -> np.ndarray | None:
    """As text, which is empty for a point with no label; none for a measured quantity."""
    if colors is None:
        return None
    if (values := np.array(colors)).dtype.kind == "U":
        return values
    kinds = np.unique(values[np.isfinite(values)])
    if len(kinds) > MOST_NUMBERED or (kinds % 1).any():
        return None
    return np.array([f"{value:.0f}" if np.isfinite(value) else "" for value in values])


def _comparison(solved: Arrays, classes: np.ndarray | None) -> pd.DataFrame:
    table = pd.DataFrame({"tried": solved["methods"], **{key: solved[key] for key in SCORES}})
    table["accuracy"] = np.nan
    if classes is not None and (known := classes != "").sum() > 1:
        codes = np.unique(classes[known], return_inverse=True)[1]
        table["accuracy"] = [label_accuracy(each[known], codes) for each in solved["embeddings"]]
    return table.assign(chosen=solved["methods"] == solved["chosen"])


def _scores(solved: Arrays, comparison: pd.DataFrame) -> dict[str, Any]:
    rows = comparison.set_index("tried")[[*SCORES, "accuracy"]].to_dict("index")
    method = solved["chosen"].item()
    return {
        **rows[method],
        "method_used": method,
        "neighbors_used": solved["neighbors_used"].item(),
        "width_used": solved["width_used"].item(),
        "components": solved["component"].max(),
        "reason": solved["reason"].item(),
        "doubts": "; ".join(doubts(rows[method], rows["pca"], len(solved["component"]))),
    }


def verdicts(scores: pd.DataFrame) -> list[str]:
    """For the terminal: what `auto` chose, and whether to trust the pictures."""
    rows = scores.to_dict("records")
    lines = [f"auto chose {r['method_used']}: {r['reason']}." for r in rows[:3] if r["reason"]]
    doubted = [row["doubts"] for row in rows if row["doubts"]]
    if doubted and len(rows) == 1:
        lines.append(f"Do not trust {distrusted(doubted[0])}: {doubted[0]}.")
    elif doubted:
        lines.append(f"Do not trust {len(doubted)} of the {len(rows)} embeddings: see scores.csv.")
    return lines
