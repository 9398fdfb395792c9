"""From a study's embeddings to its tables, and to what its gallery shows."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from eigensweep.geometry.sheets import SHEETS
from eigensweep.io.study_folder import Arrays
from eigensweep.projections import principal_components
from eigensweep.studies.embedding.config import Embedding
from eigensweep.studies.frames import stacked, variant_mark

MOST_PANELS = 48


def embedding_tables(
    study: Embedding, solves: Iterable[Arrays], points: list[Path], names: list[Path]
) -> tuple[dict[str, pd.DataFrame], dict[str, Arrays]]:
    """`solves` has an item for each variant; `points` and `names`, for each of the user's files."""
    files = [name for name in study.points if name not in SHEETS]
    snapshots = dict(zip(files, points, strict=True))
    read = {file: json.loads(path.read_bytes()) for file, path in zip(files, names, strict=True)}
    numbered = {"ids": np.arange(1, study.samples + 1).astype(str), "columns": "xyz"}
    embeddings, scores, pictures = [], [], {}
    drawn: set[object] = set()
    for number, (variant, solved) in enumerate(zip(study.variants(), solves, strict=True)):
        source, mark = read.get(variant["points"], numbered), variant_mark(study.swept, number)
        columns = {f"x{i}": x for i, x in enumerate(solved.pop("embedding").T, start=1)}
        component = solved.pop("component")
        # Only a file of several components needs to say which is which.
        extra = {"component": component} if component.max() > 1 else {}
        embeddings.append(pd.DataFrame({"id": source["ids"], **mark, **columns, **extra}))
        row = {name: value.item() for name, value in solved.items()}
        row |= {"components": component.max(), "coordinates": " ".join(source["columns"][:50])}
        scores.append((variant, pd.DataFrame([row | mark])))

        subject = variant["points"], study.embed(variant)
        if variant["seed"] == study.seed[0] and subject not in drawn and len(drawn) < MOST_PANELS:
            cloud, truth = subject[1].cloud(snapshots.get(variant["points"]))
            colors = source["colors"] if truth is None else truth[:, 0]
            picture = {} if colors is None else {"colors": np.array(colors)}
            if not drawn:
                view = principal_components(cloud, 3)[0] if cloud.shape[1] > 3 else cloud
                picture |= {"points": view, "is_projected": np.array(view is not cloud)}
            pictures[number] = picture
            drawn.add(subject)
    embedding = pd.concat(embeddings)
    if "component" in embedding:
        embedding["component"] = embedding["component"].fillna(1).astype(int)
    arrays = {f"picture {number}": picture for number, picture in pictures.items()}
    arrays["pictures"] = {"variants": np.array(list(pictures))}
    return {"embedding.csv": embedding, "scores.csv": stacked(scores, study.swept)}, arrays
