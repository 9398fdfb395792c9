"""No legend or title of a convergence study's figures is clipped, however large the sweep."""

from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import eigensweep as es
from eigensweep.continuum.trial import run_trial
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.io.study_folder import study_files
from eigensweep.io.tables import number_parquet
from eigensweep.plots.style import house_style
from eigensweep.studies.convergence.tables import convergence_tables
from eigensweep.studies.kinds import resolve

LONG = "2 + sin(3 * x) * cos(2 * pi * x) / 2 + exp(-10 * (x - 0.25)^2) + exp(-20 * (x - 0.75)^2)"
TWO = {"kernel": ["indicator", "gaussian"], "connect": ["radius", "self_tuning"]}
SWEEPS = {
    2: {"density": [LONG, f"1 + {LONG}"], "normalization": "density_corrected", "trials": 4},
    6: {"bandwidth_factor": [1, 1.25, 1.5], "seed": [2**62, 2**62 + 1], "errors": ["h1"]},
    12: {"epsilon": [f"{c} * (ln(m)^(3/2) / m)^(1/1.0001)" for c in range(2, 14)]},
    20: TWO | {"normalization": list(NORMALIZATIONS), "errors": ["l2", "sup", "h1"]},
    39: {"epsilon": {"from": 0.1, "to": 0.5, "steps": 39}, "errors": ["eigenvalue"]},
    40: TWO | {"normalization": list(NORMALIZATIONS), "boundary": ["neumann", "dirichlet"]},
}
SWEEPS[6] |= {"sizes": [128, 160, 200, 256], "trials": 4}


def stored(folder, keys):
    entry = {"kind": "convergence", "domain": "interval", "sizes": [48, 96], "trials": 2}
    study = resolve({"studies": {"s": entry | {"eigenvectors": 3} | keys}})["s"]
    cells = (
        [number_parquet(run_trial(p, seed, p.limit.closed_form(3))) for seed in range(study.trials)]
        for variant in study.variants()
        for p in study.problems(variant)
    )
    tables = convergence_tables(study, cells, [], study.definitions([], []))
    for name, content in study_files(study.model_dump(), tables, {}):
        (folder / name).write_bytes(content)
    return es.load(folder)


@pytest.mark.parametrize("curves", SWEEPS)
def test_titles_and_legends_lie_inside_the_figure_and_apart(tmp_path, curves):
    study = stored(tmp_path, SWEEPS[curves])
    assert len(study.variants()) == curves
    for script in study.settings.figure_scripts():
        figure = study.figure(script.removesuffix("_plot"))
        with house_style():
            FigureCanvasAgg(figure).draw()
        parts = [figure, *figure.subfigs]
        texts = [axes.title for axes in figure.axes] + [t for part in parts for t in part.texts]
        shown = [t for t in texts if t.get_text()] + [box for p in parts for box in p.legends]
        boxes = [artist.get_window_extent() for artist in shown]
        assert len(boxes) > 1
        assert all(
            figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes
        )
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        panels = [axes.bbox for axes in figure.axes if axes.get_title()]
        assert not any(box.overlaps(panel) for box in boxes for panel in panels)
        assert min(min(panel.size) for panel in panels) > 0.75 * figure.dpi
        if script == "convergence_plot" and curves != 39:
            drawn = [len(axes.containers) for axes in figure.axes]
            assert max(drawn) <= 8
            assert sum(drawn) == curves * len(study.config["errors"])


def test_one_size_gives_the_error_against_the_radius(tmp_path):
    study = stored(tmp_path, {"sizes": 96, "epsilon": [0.4, 0.1, 0.2], "errors": "l2"})
    (axes,) = study.figure("optimal").axes
    expected = study["summary"].sort_values("epsilon")[["epsilon", "l2_error_mean"]]
    assert axes.lines[0].get_xydata() == pytest.approx(expected.to_numpy())
