import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from oracles import laplacian, radius_weights
from scipy import stats
from scipy.linalg import subspace_angles

from eigensweep.continuum.random_graph import draw_points
from eigensweep.continuum.setup import Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.studies.convergence import tables

LIMIT = Setup(2).limit.closed_form(4)
# An independent dense computation: trials, then the mean and deviation of each error.
DENSE_RUN = {
    32: (4000, 0.7579, 0.1408, 0.7697, 0.2055),
    64: (3000, 0.6937, 0.1402, 0.6345, 0.2027),
    128: (2000, 0.6018, 0.1332, 0.5052, 0.1656),
    256: (1000, 0.4857, 0.1165, 0.3785, 0.1250),
    512: (600, 0.3711, 0.0821, 0.2735, 0.0696),
    1024: (400, 0.2825, 0.0541, 0.2040, 0.0417),
}


@pytest.mark.parametrize("m", DENSE_RUN)
@pytest.mark.parametrize("trial", range(3))
def test_a_trial_equals_the_literal_dense_formula(m, trial):
    points = draw_points(Setup(m=m), trial)
    epsilon = np.log(m) ** 0.75 / np.sqrt(m)
    matrix = laplacian(radius_weights(points, epsilon))
    values, vectors = np.linalg.eigh(matrix)
    q, (x, y) = vectors[:, :4], np.cos(np.pi * points.T)
    psi = np.column_stack([np.ones(m), x, y, x * y])
    psi /= np.linalg.norm(psi, axis=0)
    commutator = q @ q.T @ psi @ psi.T - psi @ psi.T @ q @ q.T

    row = run_trial(Setup(m), trial, LIMIT)
    assert row["epsilon"] == pytest.approx(epsilon)
    assert row["commutator_error"] == pytest.approx(np.linalg.norm(commutator), abs=1e-6)
    sines = np.sin(subspace_angles(q, psi))
    assert row["subspace_error"] == pytest.approx(np.linalg.norm(sines), abs=1e-6)
    assert row["eigenvalue_4"] == pytest.approx(8 * values[3] / (m * epsilon**2), rel=1e-8)
    assert row["spike"] == (values[3] >= matrix.diagonal().min())
    assert row["components"] == (values < 1e-9).sum()


@pytest.mark.parametrize("m", DENSE_RUN)
def test_300_trials_match_an_independent_run(m):
    trials = pd.DataFrame(run_trial(Setup(m), trial, LIMIT) for trial in range(300))
    errors = "commutator_error", "subspace_error"
    summary = tables.summary(trials, errors).iloc[0]
    _, *reference = DENSE_RUN[m]
    for error, mean in zip(errors, reference[::2], strict=True):
        assert abs(summary[f"{error}_mean"] - mean) < 4 * stats.sem(trials[error])
        interval = stats.ttest_1samp(trials[error], 0).confidence_interval()
        assert summary[[f"{error}_ci_low", f"{error}_ci_high"]].tolist() == pytest.approx(interval)


def test_points_depend_on_the_seed_and_trial_but_not_the_bandwidth():
    points = draw_points(Setup(m=50), 3)
    assert (points == draw_points(Setup(bandwidth_factor=2.0, m=50), 3)).all()
    assert (points != draw_points(Setup(m=50), 4)).all()
    assert (points != draw_points(Setup(seed=1, m=50), 3)).all()


def test_the_lshape_is_sampled_evenly_and_its_corner_not_at_all():
    points = draw_points(Setup(domain="lshape", m=48_000), 0)
    counts = np.histogram2d(*points.T, bins=8, range=[(0, 2)] * 2)[0]
    assert counts.sum() == 48_000
    assert not counts[4:, 4:].any()
    assert stats.chisquare(counts[counts > 0]).pvalue > 0.001


def test_the_shipped_studies_do_not_wait_for_numba():
    program = """
import sys
from eigensweep.continuum.random_graph import sample_graph
from eigensweep.continuum.setup import Setup
for seed in range(30):
    for power in range(5, 11):
        sample_graph(Setup(2**power), seed, 4)
sample_graph(Setup(2048), 0, 4)
sample_graph(Setup(8192, domain="lshape"), 0, 10)
print("numba" in sys.modules)"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"False\n"
