import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensweep.studies.steps import _cover

SUMMARY = "results/sweep/summary.csv"


def row(output, study):
    return re.split(r"\s\s+", next(line for line in output.splitlines() if line.startswith(study)))


def test_status_foretells_the_run_and_clean_removes_only_when_told(project):
    project.configure(studies={"sweep": {"kind": "convergence", "sizes": [32, 64]}}, trials=5)
    assert row(project.command("status"), "sweep")[1:3] == ["0 of 10", "3"]
    assert not project.results.exists()
    project.run(SUMMARY)
    used = project.stamps()
    assert row(project.command("status"), "sweep")[1:3] == ["10 of 10", "1"]
    foretold = row(project.command("status", "--config", "trials=8"), "all")[1]
    assert re.search(rf"total +{int(foretold) + 1}\n", project.run("-n", "--config", "trials=8"))

    project.run(SUMMARY, "--config", "bandwidth_factor=2")
    assert "2 unused cache entries" in project.command("clean")
    assert len(project.stamps()) == 20
    project.command("clean", "--delete")
    assert project.stamps() == used


def test_long_work_is_announced_and_shows_signs_of_life(project):
    project.edit("src/eigensweep/studies/progress.py", "QUIET_SECONDS = 20", "QUIET_SECONDS = 0.1")
    project.configure(studies={"sweep": {"kind": "convergence", "sizes": [1024]}})
    assert re.search(r"should take about [\d.]+ s.*Still at work after", project.run(SUMMARY), re.S)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (
            {"kind": "modes", "size": "2^27", "show": [900]},
            r"about [\d,.]+ GB of memory, and this machine has",
        ),
        (
            {"kind": "convergence", "trials": 10**6},
            "6,000,000 trials in all, and the limit is 2,000,000",
        ),
        (
            {"kind": "convergence", "trials": 10**6, "sizes": "2^22"},
            "jobs, and the limit is 50,000",
        ),
    ],
)
def test_what_cannot_fit_is_refused_before_any_job(project, study, message):
    project.configure(studies={"huge": study})
    assert re.search(message, project.run(succeeds=False))
    assert not project.results.exists()


@given(
    st.lists(st.tuples(st.integers(1, 200), st.integers(1, 50)), min_size=1, max_size=5),
    st.randoms(),
)
def test_blocks_cover_each_trial_once_and_never_repeat_a_finished_one(requests, rng):
    done = set()
    for count, length in requests:
        blocks = _cover(count, done, length)
        trials = [trial for first, last in blocks for trial in range(first, last + 1)]
        assert trials == list(range(len(trials)))
        assert len(trials) >= count
        fresh = {trial for first, last in set(blocks) - done for trial in range(first, last + 1)}
        assert not fresh & {trial for first, last in done for trial in range(first, last + 1)}
        assert max(fresh, default=0) < count
        done |= {block for block in blocks if rng.random() < 0.7}
