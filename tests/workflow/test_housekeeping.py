import re
import resource
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensweep.cache.blocks import cover
from eigensweep.checks import machine_memory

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
    unused = next(name for name in project.stamps() if name not in used)
    own = ["cache/my_model/v1/weights.bin", str(Path(unused).with_name("notes.txt"))]
    for name in own:
        project.write(f"results/{name}", "mine")
    project.command("clean", "--delete")
    assert project.stamps() == used
    assert all((project.results / name).exists() for name in own)


def test_long_work_is_announced_and_shows_signs_of_life(project):
    project.edit("src/eigensweep/cache/run.py", "QUIET_SECONDS = 20", "QUIET_SECONDS = 0.1")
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
        blocks = cover(count, done, length)
        trials = [trial for first, last in blocks for trial in range(first, last + 1)]
        assert trials == list(range(len(trials)))
        assert len(trials) >= count
        fresh = {trial for first, last in set(blocks) - done for trial in range(first, last + 1)}
        assert not fresh & {trial for first, last in done for trial in range(first, last + 1)}
        assert max(fresh, default=0) < count
        done |= {block for block in blocks if rng.random() < 0.7}


def test_a_limit_on_the_jobs_memory_is_respected(folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)

    words = "modes", "box", "--size=2^23"
    options = {"preexec_fn": limit, "variables": {"OMP_NUM_THREADS": "1"}}
    assert "this machine has 3.0 GB" in folder.command(*words, succeeds=False, **options)


@pytest.mark.parametrize(
    ("groups", "file"),
    [
        ("0::/job/step", "job/memory.max"),
        ("7:memory:/job/step", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_so_is_a_containers(folder, groups, file):
    folder.write("proc/self/cgroup", f"{groups}\n")
    folder.write("sys/fs/cgroup/job/step/memory.max", "max\n")
    folder.write(f"sys/fs/cgroup/{file}", "500000000\n")
    assert machine_memory(folder.folder) == 500_000_000


def test_local_jobs_take_turns_where_memory_is_short(project):
    project.edit("src/eigensweep/checks.py", "return min(limits)", "return 600 * 10**6")
    assert "threads: 2" in project.run("--dry-run", "--workflow-profile=none")


def test_a_file_system_without_locks_says_what_to_do(folder):
    folder.write(
        "no_flock.py",
        """import fcntl
from eigensweep.cli import main

def flock(*_):
    raise OSError(38, "Function not implemented")

fcntl.flock = flock
main()
""",
    )
    words = "run", "--dry-run"
    assert "set EIGENSWEEP_NO_LOCK=1" in folder.command(*words, module="no_flock", succeeds=False)
    folder.command(*words, module="no_flock", variables={"EIGENSWEEP_NO_LOCK": "1"})
