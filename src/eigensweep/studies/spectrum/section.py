"""The write-up of a spectrum study."""

from pathlib import Path

import pandas as pd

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
from eigensweep.studies.stored import StoredStudy

BACKGROUND = r"""The lowest eigenvectors of a Laplacian are the smoothest patterns that a shape or a
network allows, and the eigenvalues say how smooth. A shape's are its modes of vibration, and do not
change when it is moved or bent without stretching. Parts that are only weakly joined give one small
eigenvalue each, followed by a gap, and the eigenvectors below the gap tell the parts apart."""

_CELLS = r"""*The spectrum of a shape.* Each node stands for a piece of the shape, of size $V_i$,
and the eigenpairs solve $(D - W) u = lambda V u$, with free edges. On a curve or surface the pieces
are Voronoi cells, and $w_(i j)$ is the size of the side between two cells over their distance. A
cloud's cells lie in its tangent planes; a mesh's lie in its faces, once those are split until they
are small. In more dimensions, the pieces and weights come from a density-corrected neighbour graph.
The eigenvalues are corrected for the finite length of the edges."""

_CLUSTERS = r"""*Spectral clusters.* For $c$ clusters, each node's entries in the first $c$
eigenvectors are scaled to unit length and grouped by $k$-means. Unless it is given, $c$ is the
number with the widest gap from $lambda_c^p$ to $lambda_(c+1)^p$, and at least 2 and the number of
components; $p$ is ½ for a network and ¼ for a shape."""

_METHODS = {
    "voronoi": "Voronoi cells in its tangent planes",
    "mesh": "Voronoi cells on its faces",
    "density_corrected": "a density-corrected graph, which is good to a few percent at best",
}
_SIZES = {1: "a curve of length", 2: "a surface of area"}
# A smaller ratio of successive eigenvalues is no sign of separate groups.
CLEAR_GAP = 2
MOST_QUOTED = 6


def spectrum_section(study: StoredStudy) -> Section:
    name, config, summary = study.folder.name, study.settings, study["summary"].iloc[0]
    subject = f"The spectrum of {text(Path(config.points or config.graph).name)}"
    values = study["eigenvalues"]["eigenvalue"]
    caption = "The lowest eigenvalues, and the clusters from the eigenvectors"
    caption += " left of the dashed line." if summary["clusters"] < len(values) else "."
    modes = (
        "The lowest modes. Each has its own scale, which is cut off at its largest 2% of values."
    )
    results = (
        heading(name, subject),
        figure(name, "spectrum", caption),
        figure(name, "modes", modes),
    )
    findings = [_network(summary) if config.graph else _shape(summary)]
    if summary["components"] > 1:
        findings.append(f"It has {summary['components']} components, and as many zero eigenvalues.")
    if quoted := [number(value, "#.4g") for value in values[values > 0][:MOST_QUOTED]]:
        unit = "" if config.graph else ", in the unit of the coordinates to the power −2"
        findings.append(f"The nonzero eigenvalues begin with {listing(quoted)}{unit}.")
    findings.append(_clusters(summary, values, bool(config.clusters)))
    return Section(
        BACKGROUND,
        paragraphs("" if config.graph else _CELLS, _CLUSTERS),
        paragraphs(*results),
        " ".join([lead(name, subject), *findings]),
    )


def _network(summary: pd.Series) -> str:
    sentence = f"The Laplacian has the normalisation {text(summary['method'])}."
    if summary["left_out"]:
        sentence += (
            f" The {summary['left_out']:,} nodes of the smallest components are left out, as "
            "cluster 0; `least_component: 0` keeps them."
        )
    return sentence


def _shape(summary: pd.Series) -> str:
    dimension = summary["dimension"]
    size = _SIZES.get(dimension, f"of dimension {dimension} and volume")
    sentence = (
        f"The shape is {size} {number(summary['volume'], '#.4g')}, and its spectrum comes from "
        f"{_METHODS[summary['method']]}."
    )
    if summary["noise"]:
        sentence += f" Noise of about {number(summary['noise'], '.2g')} was smoothed away first."
    if summary["strays"]:
        sentence += f" Stray points, {summary['strays']:,} in all, were left out."
    if not summary["resolved"]:
        sentence += (
            " The points show no clear shape: they are too few or too noisy, or lie on none. "
            "So the dimension and the eigenvalues are only rough."
        )
    return sentence


def _clusters(summary: pd.Series, values: pd.Series, is_given: bool) -> str:
    count = summary["clusters"]
    sentence = f"{'The config asks for' if is_given else 'The spectrum suggests'} {count} cluster"
    sentence += "s" * bool(count > 1)
    if count < len(values) and values[count - 1] > 0:
        ratio = values[count] / values[count - 1]
        sentence += f", after which the eigenvalues grow by a factor of {number(ratio, '#.3g')}"
        sentence += ": no clear gap" * bool(ratio < CLEAR_GAP)
    if "labels" not in summary:
        return f"{sentence}."
    return (
        f"{sentence}. Against the {summary['labels']} known groups, their adjusted Rand index is "
        f"{number(summary['adjusted_rand'], '.3f')} and their normalised mutual information "
        f"{number(summary['mutual_information'], '.3f')}."
    )
