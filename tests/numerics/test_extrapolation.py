"""Extrapolation from real graphs, against eigenvalues that are known."""

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from scipy import stats

from eigensweep.continuum.setup import Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.studies.convergence.eigenvalue_section import eigenvalue_findings
from eigensweep.studies.convergence.eigenvalues import Sweep, eigenvalue_tables
from eigensweep.studies.python_files import python_definition
from eigensweep.studies.stored import StoredVariant


def extrapolated(count, powers, factors, trials=4, **choices):
    limit, sweeps = Setup(2, **choices).limit.closed_form(count), []
    for factor in factors:
        setups = [Setup(2**power, bandwidth_factor=factor, **choices) for power in powers]
        rows = [run_trial(setup, seed, limit) for setup in setups for seed in range(trials)]
        sweeps.append(Sweep(f"factor {factor}", setups, pd.DataFrame(rows)))
    values, cells = eigenvalue_tables(sweeps, limit.values)
    return values.query("reference > 0"), cells


def test_a_coarse_cell_is_left_out_alone_and_named():
    values, cells = extrapolated(3, range(9, 13), [1, 1.4, 2], domain="disk", boundary="dirichlet")
    left_out = cells[cells["fitted"].isna()]
    assert ((left_out["bandwidth"] > 1) & (left_out["m"] <= 1024)).all()
    assert cells.query("m == 512")["fitted"].notna().any()
    assert "m = 512 with factor 2 (edges are too long" in values["note"].iloc[0]
    assert values["reference"].between(values["ci_low"], values["ci_high"]).all()


def test_the_spheres_repeated_eigenvalues_stay_equal_and_come_nearer():
    values, _ = extrapolated(9, range(9, 13), [1, 1.4, 2], domain="sphere")
    assert values["estimate"].nunique() == 2
    assert values["estimate"].is_monotonic_increasing
    spaces = values.groupby("reference")[["estimate", "raw"]].mean()
    assert (abs(spaces["estimate"] - spaces.index) < abs(spaces["raw"] - spaces.index) / 3).all()
    assert values["reference"].between(values["ci_low"], values["ci_high"]).all()


def test_edges_that_cut_across_a_fold_are_left_out():
    """This curve passes near itself, so its lowest eigenvalue rises fivefold with the radius."""
    curve = python_definition(f"{ROOT}/config/examples/cheng_wu.py:Curve")
    choices = {"kernel": "gaussian", "cutoff": 6.0, "normalization": "density_corrected"}
    factors = np.geomspace(1, 4, 8)
    values, cells = extrapolated(
        3, range(7, 11), factors, domain=curve, given_radius=0.08, **choices
    )
    assert values["estimate"].tolist() == pytest.approx([4 * np.pi**2] * 2, rel=0.05)
    assert values["reference"].between(values["ci_low"], values["ci_high"]).all()
    assert cells.query("epsilon > 0.25")["left_out"].str.contains("cannot follow").any()


def test_intervals_hold_the_truth_for_most_seeds_and_the_estimates_are_unbiased():
    choices = {"domain": "interval", "normalization": "density_corrected"}
    tables = [extrapolated(3, range(7, 11), [1, 1.4, 2], seed=s, **choices)[0] for s in range(12)]
    values = pd.concat(tables)
    assert values["reference"].between(values["ci_low"], values["ci_high"]).mean() >= 0.9
    misses = [np.log(table["estimate"] / table["reference"]).mean() for table in tables]
    assert abs(np.mean(misses)) < 3 * stats.sem(misses)


def test_too_few_usable_cells_give_no_estimate_but_their_causes():
    values, cells = extrapolated(4, range(6, 10), [0.2, 0.25, 1.5])
    assert set(cells.query("bandwidth < 3")["left_out"]) == {"a graph is disconnected"}
    assert values["estimate"].isna().all()
    assert "m = 512 with factor 0.25 (a graph is disconnected)" in values["note"].iloc[0]


def test_errors_of_both_signs_do_not_cancel_in_the_report():
    raw = 10 * np.array([1.023, 0.949, 1.048])
    table = pd.DataFrame({"raw": raw, "reference": 10.0, "estimate": np.nan, "note": ""})
    assert "on average 4.1% away from" in eigenvalue_findings(
        StoredVariant({"connect": "radius"}, "", [table])
    )
