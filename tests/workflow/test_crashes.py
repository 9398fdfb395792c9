"""After any interruption, the same command ends with the tables of an undisturbed run."""

import contextlib
import os
import random
import signal
import time

import psutil
import pytest
from project import Project

STUDIES = {
    "sweep": {"kind": "convergence", "sizes": [64, 256, 1024]},
    "box": {"kind": "modes", "size": 2048},
}
TABLES = ("results/sweep/summary.csv", "results/box/eigenvalues.csv")
KILLS = int(os.getenv("KILLS", "4"))


def tables(project):
    return [project.contents(study) for study in STUDIES]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project.checkout(tmp_path_factory.mktemp("undisturbed") / "checkout")
    project.configure(studies=STUDIES)
    start = time.monotonic()
    project.run(*TABLES)
    return tables(project), time.monotonic() - start


def kill_a_job(run):
    for child in psutil.Process(run.pid).children(recursive=True)[-1:]:
        child.kill()


INTERRUPTIONS = {
    "SIGKILL": lambda run: os.killpg(run.pid, signal.SIGKILL),
    "Ctrl-C": lambda run: os.killpg(run.pid, signal.SIGINT),
    "SIGKILL that leaves the jobs running": lambda run: run.kill(),
    "a killed job": kill_a_job,
}


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_run_killed_at_a_random_moment_goes_on(project, undisturbed, seed):
    expected, seconds = undisturbed
    project.configure(studies=STUDIES)
    run = project.start(*TABLES, start_new_session=True)
    time.sleep(random.Random(seed).uniform(0.15, 0.95) * seconds)
    with contextlib.suppress(ProcessLookupError, psutil.NoSuchProcess):
        list(INTERRUPTIONS.values())[seed % len(INTERRUPTIONS)](run)
    run.wait(timeout=120)
    finished = project.finished_blocks()

    project.run(*TABLES)
    run.stdout.close()
    assert tables(project) == expected
    assert finished.items() <= project.finished_blocks().items()


def test_a_second_run_stops_and_leaves_the_first_alone(project, undisturbed):
    project.configure(studies=STUDIES)
    first = project.start(*TABLES, start_new_session=True)
    wait_for((project.results / "logs").exists)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        second = project.run(*TABLES, "--config", "bandwidth_factor=2", succeeds=False)
        cleaning = project.command("clean", "--delete", succeeds=False)
        unhooked = project.run(*TABLES, "--no-hooks", "--config", "seed=1", succeeds=False)
        project.run("--dry-run", "--config", "bandwidth_factor=2")
    finally:
        os.killpg(first.pid, signal.SIGCONT)
    first.communicate(timeout=120)
    assert "another run is at work in this folder" in second
    assert "another run" in cleaning
    assert "another run" in unhooked
    assert first.returncode == 0
    assert tables(project) == undisturbed[0]


def test_damaged_cache_files_are_recomputed_and_never_averaged(project, undisturbed):
    project.configure(studies=STUDIES)
    project.run(*TABLES)
    cut, gone, flipped = sorted(project.results.glob("cache/convergence_trials/**/seed=7.parquet"))
    good, before = flipped.read_bytes(), project.stamps()
    cut.write_bytes(cut.read_bytes()[:100])
    gone.unlink()
    project.run(*TABLES)
    assert tables(project) == undisturbed[0]
    assert len(project.stamps().items() - before.items()) == 60

    flipped.write_bytes(good[:30] + bytes([good[30] ^ 1]) + good[31:])
    (project.results / "sweep/summary.csv").unlink()
    assert "7.parquet is damaged" in project.run(*TABLES, succeeds=False)
    project.run(*TABLES)
    assert tables(project) == undisturbed[0]


def test_blocks_that_share_a_job_are_kept_when_a_later_one_fails(project, undisturbed):
    project.configure(studies=STUDIES)
    line = "    for seed in seeds:\n"
    fault = f"{line}        assert problem.m > 64 or Path('mended').exists()\n"
    project.edit("scripts/convergence_trials.py", line, fault)
    assert "Failed at trial 0 with m=64" in project.run(TABLES[0], cores=1, succeeds=False)
    assert len(list(project.results.glob("logs/convergence_trials/*.log"))) == 1
    assert len(project.stamps()) == 60
    kept = project.finished_blocks()
    project.write("mended", "")
    project.run(*TABLES)
    assert tables(project) == undisturbed[0]
    assert kept.items() <= project.finished_blocks().items()


def test_a_failed_trial_is_named_and_no_mean_is_made_without_it(project):
    project.configure(studies={"sweep": {"kind": "convergence", "sizes": [64]}})
    line = "    points = draw_points(setup, trial)\n"
    project.edit("src/eigensweep/continuum/random_graph.py", line, f"{line}    1 / (trial - 7)\n")
    output = project.run(succeeds=False)
    assert "Failed at trial 7 with m=64, domain=box" in output
    assert "division by zero" in output
    assert not (project.results / "sweep/summary.csv").exists()


def test_a_kill_under_the_users_own_default_profile_is_no_dead_end(project, undisturbed):
    project.configure(studies=STUDIES)
    project.write("profiles/default/config.yaml", "scheduler: greedy\n")
    run = project.start(*TABLES, start_new_session=True)
    wait_for((project.results / "logs").exists)
    os.killpg(run.pid, signal.SIGKILL)
    run.communicate()
    assert "add --nolock --rerun-incomplete" in project.run(*TABLES, succeeds=False)
    project.command("run", *TABLES)
    assert tables(project) == undisturbed[0]


@pytest.mark.parametrize("seconds", [0.3, 0.6, 1.0])
def test_ctrl_c_at_the_start_shows_no_traceback(folder, seconds):
    run = folder.python("-m", "eigensweep", "run", start_new_session=True)
    time.sleep(seconds)
    os.killpg(run.pid, signal.SIGINT)
    assert "Traceback" not in run.communicate(timeout=120)[0]
    assert run.returncode
