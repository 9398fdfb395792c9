import numpy as np
import pandas as pd
import pytest

from eigensweep.commands import single
from eigensweep.config.files import read_settings
from eigensweep.continuum.random_graph import sample_graph
from eigensweep.continuum.setup import Problem, Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.geometry.domains import domain
from eigensweep.geometry.finite_elements import mesh_spectrum
from eigensweep.geometry.published import published_values
from eigensweep.studies.convergence.eigenvalues import Sweep, eigenvalue_tables
from eigensweep.studies.kinds import resolve
from eigensweep.studies.modes.solve import solve_modes


def study(**keys):
    return resolve({"studies": {"s": {"kind": "convergence", "connect": "voronoi", **keys}}})["s"]


@pytest.mark.parametrize("sampler", ["sobol", "nonuniform"])
@pytest.mark.parametrize(
    ("name", "boundary", "tolerance"),
    [
        ("interval", "dirichlet", 1e-5),
        ("circle", "neumann", 1e-4),
        ("rectangle", "dirichlet", 3e-3),
        ("disk", "neumann", 3e-3),
        ("sphere", "neumann", 3e-3),
        ("torus", "neumann", 5e-3),
        ("cube", "neumann", 0.01),
        ("sphere3", "neumann", 0.02),
    ],
)
def test_the_limit_is_the_plain_laplacian_under_any_sampler(name, boundary, tolerance, sampler):
    setup = Setup(2048, name, sampler=sampler, connect="voronoi", boundary=boundary)
    limit = setup.limit.spectrum(3)
    row = run_trial(setup, 0, limit)
    assert row["eigenvalue_error"] < tolerance
    assert row["l2_error"] < 0.02


def test_sizes_alone_give_estimates_whose_intervals_hold():
    setups = [Setup(m, "lshape", connect="voronoi") for m in (512, 1024, 2048, 4096)]
    rows = [
        {"m": setup.m, "components": graph.components, "spike": graph.spikes[-1]}
        | {f"eigenvalue_{j}": value for j, value in enumerate(graph.estimates, start=1)}
        for setup in setups
        for graph in (sample_graph(setup, trial, 3) for trial in range(4))
    ]
    true = np.array([0, 1.475621824, 3.534031367])
    table = eigenvalue_tables([Sweep("", setups, pd.DataFrame(rows))], true)[0]
    assert table["reference"].between(table["ci_low"], table["ci_high"]).all()
    assert table["estimate"].tolist() == pytest.approx(true, rel=3e-4)


def test_keys_that_do_not_apply_make_no_more_variants():
    swept = study(
        connect=["radius", "voronoi"], bandwidth_factor=[1, 2], kernel=["gaussian", "indicator"]
    )
    assert sorted(variant["connect"] for variant in swept.variants()) == ["radius"] * 4 + [
        "voronoi"
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"domain": "sphere4", "eigenvectors": 6}, "4 dimensions"),
        ({"ambient_noise": 0.01}, "noise"),
    ],
)
def test_what_has_no_cells_is_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        study(**keys)


@pytest.mark.parametrize(
    ("options", "connect"),
    [
        ({}, "voronoi"),
        ({"boundary": "dirichlet"}, "voronoi"),
        ({"kernel": "gaussian"}, None),
        ({"domain": "sphere5"}, None),
        ({"connect": "radius"}, "radius"),
    ],
)
def test_the_modes_command_writes_voronoi_where_it_can(options, connect, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(single, "run", lambda _: None)
    single.run_single({"kind": "modes", "domain": "disk", **options}, "disk", "mine", None)
    assert read_settings(tmp_path / "mine.yaml")["studies"]["mine"].get("connect") == connect


def test_the_modes_command_keeps_the_graph_of_the_folders_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(single, "run", lambda _: None)
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("connect: neighbors")
    single.run_single({"kind": "modes", "domain": "disk"}, "disk", "mine", None)
    assert "connect" not in read_settings(tmp_path / "mine.yaml")["studies"]["mine"]


@pytest.mark.parametrize(
    ("name", "dirichlet"), [("lshape", False), ("lshape", True), ("drum2", True)]
)
def test_published_values_agree_with_finite_elements(name, dirichlet):
    values = published_values(name, dirichlet, 12)
    values = values[~np.isnan(values)]
    meshed = mesh_spectrum(domain(name), len(values), dirichlet, tolerance=4e-3).values
    assert values == pytest.approx(meshed, rel=3e-3)


def test_the_l_shape_has_its_true_eigenvalues_without_a_mesh():
    assert solve_modes(Problem(300, "lshape", count=5), None)[1]["reference"][4] == np.pi**2
    uneven = Problem(300, "lshape", sampler="nonuniform")
    assert np.isnan(solve_modes(uneven, None)[1]["reference"]).all()
