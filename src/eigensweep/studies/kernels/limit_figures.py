"""The generalised distances of a graph, as β goes from hop counts to resistances."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from eigensweep.kernels.distances import resistance_factor
from eigensweep.plots.matrices import label_matrix
from eigensweep.plots.style import WIDTH, color
from eigensweep.studies.stored import StoredStudy

MOST_PAIRS = 120


def limits_figure(study: StoredStudy) -> Figure:
    limits = study.arrays("limits")
    figure = Figure((WIDTH, 2.9), layout="constrained")
    left, right = figure.subplots(1, 2)
    betas, (first, second) = limits["betas"], np.triu_indices(len(limits["drawn"]), 1)
    some = np.random.default_rng(0).permutation(len(first))[:MOST_PAIRS]
    pairs = np.s_[:, first[some], second[some]]
    left.semilogx(betas, limits["frames"][pairs], color="0.3", linewidth=0.5, alpha=0.4)
    ends = zip((betas[0] / 3, betas[-1] * 6), limits["ends"][pairs], limits["gaps"].T, strict=False)
    for (beta, end, gaps), name, shade in zip(
        ends, ("hop count", "resistance"), map(color, range(2)), strict=True
    ):
        left.plot(np.full(len(end), beta), end, "o", color=shade, markersize=2.5, label=name)
        right.loglog(betas, gaps, "o-", color=shade, markersize=2.5, label=f"from the {name}")
    if (factor := resistance_factor(betas[-1], int(limits["size"]))) > 1.5:
        scaled_end, name = factor * limits["ends"][pairs][1], f"{factor:.3g} × resistance"
        beside = np.full(len(scaled_end), betas[-1] * 2)
        left.plot(beside, scaled_end, "o", color=color(2), markersize=2.5, label=name)
    scaled = "from its expected multiple"
    right.loglog(betas, limits["gaps"][:, 2], "o--", color=color(2), markersize=2.5, label=scaled)
    left.set(xlabel=r"$\beta$", ylabel="generalised distance", title="pairs of nodes", yscale="log")
    right.set(xlabel=r"$\beta$", ylabel="relative difference", title="the whole matrix")
    left.legend()
    figure.legend(handles=right.lines, loc="outside lower right", ncols=3)
    return figure


def distance_animation(study: StoredStudy) -> bytes:
    """A GIF of the distance matrix, as β goes up and comes back."""
    limits, ids, frames = study.arrays("limits"), study.arrays("graph")["ids"], []
    canvas = FigureCanvasAgg(figure := Figure((4.6, 4), dpi=130, layout="constrained"))
    axes = figure.subplots()
    image = axes.imshow(limits["frames"][0], "viridis", vmin=0, interpolation="nearest")
    label_matrix(axes, [ids[node] for node in limits["drawn"]])
    figure.colorbar(image, label="generalised distance", format="%6.3g")
    for beta, distances in zip(limits["betas"], limits["frames"], strict=True):
        image.set(data=distances, clim=(0, distances.max()))
        axes.set_title(f"β = {beta:.1e}".replace("-", "\N{MINUS SIGN}"))
        canvas.draw()
        figure.set_layout_engine("none")
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        frames.append(pixels.quantize(method=Image.Quantize.FASTOCTREE))
    buffer = io.BytesIO()
    frames[0].save(
        buffer,
        "GIF",
        save_all=True,
        append_images=frames[1:] + frames[-2:0:-1],
        duration=150,
        loop=0,
    )
    return buffer.getvalue()
