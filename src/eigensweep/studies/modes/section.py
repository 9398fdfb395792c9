"""The write-up of a modes study."""

import numpy as np
import pandas as pd

from eigensweep.geometry.domain import eigenspaces
from eigensweep.report.markup import (
    Section,
    figure,
    heading,
    lead,
    listing,
    number,
    paragraphs,
    text,
)
from eigensweep.studies import domain_section
from eigensweep.studies.modes.config import has_functions
from eigensweep.studies.stored import StoredStudy, StoredVariant

ALGORITHM = r"""*Alignment.* Within each repeated eigenvalue, $tilde(q)_j$ are the $q_j$ after the
rotation or reflection that brings them nearest the $psi_j$. For a simple eigenvalue that only fixes
the sign. Maps give each pixel the value at the nearest point."""
# Unit vectors with at least this inner product differ by under a third of their length.
CLOSE = 0.95
MOST_LISTED = 4


def modes_section(study: StoredStudy) -> Section:
    name, config, domains = study.folder.name, study.settings, study.domains()
    variants = study.variants("eigenvalues")
    places = listing(dict.fromkeys(text(domain.title) for domain in domains))
    first = variants[0]
    caption = f"Eigenvectors of a graph on the {places}"
    if len(variants) == 1:
        epsilon = number(first.tables[0]["epsilon"].iloc[0])
        caption += f", with $m$ = {first.choices['size']:,} and $epsilon$ = {epsilon}"
    caption += "." + domain_section.settings(config)
    for title, view in {domain.title: domain.view for domain in domains if domain.view}.items():
        caption += f" Pictures of the {text(title)} show {view}."
    results = [heading(name, f"Modes of the {places}"), figure(name, "eigenvectors", caption)]
    known = any(has_functions(variant.tables[0]) for variant in variants)
    if known:
        caption = (
            "The same eigenvectors after alignment, the continuous eigenfunctions at the same "
            "points, and their differences."
        )
        results.append(figure(name, "comparison", caption))
    findings = paragraphs(*(_findings(variant, config.show) for variant in variants))
    return Section(
        domain_section.BACKGROUND,
        paragraphs(domain_section.algorithm(config), ALGORITHM if known else ""),
        paragraphs(*results),
        f"{lead(name, f'Modes of the {places}')} {findings}",
    )


def _symbols(symbol: str, indices: list[int]) -> str:
    names = [f"${symbol}_({j})$" for j in indices]
    if len(names) > MOST_LISTED and (np.diff(indices) == 1).all():
        return f"{names[0]} to {names[-1]}"
    return listing(names)


def _numbers(values: pd.Series, form: str = "#.3g") -> str:
    return listing(number(value, form) if value else "0" for value in values)


def _findings(variant: StoredVariant, show: list[int]) -> str:
    values = variant.tables[0].set_index("index")
    shown, components = values.loc[show], values["components"].iloc[0]
    sentences = [f"With {text(variant.label)}:"] if variant.label else []
    if components > 1:
        cure = (
            "more points"
            if variant.choices["connect"] == "voronoi"
            else "a larger bandwidth factor"
        )
        sentences.append(
            f"The graph falls into {components} components, which distorts its lowest "
            f"eigenvectors; {cure} would join them."
        )
    else:
        flat = values["estimate"].iloc[0] == 0 and variant.choices["normalization"] != "symmetric"
        constant = ", so $q_1$ is exactly constant" if flat else ""
        sentences.append(f"The graph is connected{constant}.")
    form = "#.5g" if variant.choices["connect"] == "voronoi" else "#.3g"
    estimates = _numbers(shown["estimate"], form)
    sentences.append(f"The estimates for {_symbols('q', show)} are {estimates}")
    if shown["reference"].isna().all():
        sentences[-1] += "; there is no closed form to compare them with."
    else:
        sentences[-1] += f", against the true {_numbers(shown['reference'], form)}."
    if has_functions(values):
        sentences += [*_rotations(values, show), _agreement(shown)]
    if spikes := shown.index[shown["spike"] & (shown["estimate"] > 0)].tolist():
        sentences.append(
            f"At {_symbols('q', spikes)} the eigenvalue reaches the least degree, so expect a "
            "spike on a few points rather than a mode."
        )
    return " ".join(filter(None, sentences))


def _rotations(values: pd.DataFrame, show: list[int]) -> list[str]:
    sentences = []
    for space in eigenspaces(values["reference"].to_numpy()):
        rows = values.iloc[space]
        if len(space) > 1 and rows.index.isin(show).any():
            indices = rows.index.tolist()
            split = np.ptp(rows["estimate"]) / (rows["estimate"].mean() or 1)
            outcome = (
                "happen to lie near them as they come"
                if rows["cosine"].min() >= CLOSE
                else "come out as other combinations of them"
            )
            cosines = _numbers(rows["cosine"], ".3f")
            if len(space) > MOST_LISTED:
                cosines = f"between {_numbers(rows['cosine'].agg(['min', 'max']), '.3f')}"
            sentences.append(
                f"The functions {_symbols('psi', indices)} share an eigenvalue, which the random "
                f"sample splits by {number(100 * split, '.2g')}%. "
                f"The vectors {_symbols('q', indices)} {outcome}, "
                f"with inner products {cosines}."
            )
    return sentences


def _agreement(shown: pd.DataFrame) -> str:
    cosines = shown["aligned_cosine"]
    sentence = f"After alignment the inner products with the $psi_j$ are {_numbers(cosines, '.3f')}"
    if poor := cosines.index[cosines < CLOSE].tolist():
        return f"{sentence}: this graph does not resolve {_symbols('psi', poor)} well."
    worst = np.sqrt(max(2 - 2 * cosines.min(), 0))
    return (
        f"{sentence}: the shapes agree, and the largest difference that remains, at "
        f"$j = {cosines.idxmin()}$, is {number(100 * worst, '.2g')}% of the vector's length."
    )
