import os
import shutil
import subprocess
import time

import pytest
from project import IMPORTING, ROOT, Project

STUDIES = ("convergence", "box", "lshape")
TABLES = [f"results/{study}/eigenvalues.csv" for study in STUDIES]
QUICK = ["--seconds-between-status-checks=1", "--latency-wait=3"]
QUICK_SLURM = [*QUICK, "--slurm-init-seconds-before-status-checks=1"]


def tables(project):
    return [project.contents(study) for study in STUDIES]


def jobs(finished):
    return finished.read_text().splitlines() if finished.exists() else []


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    project = Project.checkout(tmp_path_factory.mktemp("local") / "checkout")
    project.run(*TABLES)
    return tables(project)


def test_the_slurm_profile_gives_the_local_results_in_few_jobs(slurm, project, local):
    before = len(jobs(slurm))
    project.run(*TABLES, "--profile", "profiles/slurm", *QUICK_SLURM, cores=None)
    assert tables(project) == local
    assert 0 < len(jobs(slurm)) - before <= 12
    assert all("JobState=COMPLETED" in job for job in jobs(slurm)[before:])


def test_the_generic_profile_does_too_from_an_installed_package(slurm, tmp_path, local):
    before, project = len(jobs(slurm)), Project.installed(tmp_path)
    project.command("run", *TABLES, "--profile", "profiles/generic", *QUICK)
    assert tables(project) == local
    assert 0 < len(jobs(slurm)) - before <= 12
    assert all("JobState=COMPLETED" in job for job in jobs(slurm)[before:])


@pytest.mark.parametrize("profile", ["slurm", "generic"])
def test_a_job_that_dies_is_retried_with_more_memory_and_time(slurm, tmp_path, profile):
    project = Project.installed(tmp_path)
    (project.folder / "mine.yaml").write_text("studies: {s: {kind: convergence, sizes: 64}}")
    script = project.library / "eigensweep/workflow/scripts/convergence_trials.py"
    script.write_text(
        """import os, subprocess
with open("requests", "a") as file:
    subprocess.run(["squeue", "-h", "-o", "%m %l", "-j", os.environ["SLURM_JOB_ID"]], stdout=file)
if len(open("requests").readlines()) == 1:
    os.kill(os.getpid(), 9)
"""
        + script.read_text()
    )
    options = QUICK_SLURM if profile == "slurm" else QUICK
    project.command("run", "mine.yaml", "results/s/summary.csv", f"--profile={profile}", *options)
    lines = (project.folder / "requests").read_text().splitlines()
    first, second = (
        [int(word.rstrip("M").split(":")[0]) for word in line.split()] for line in lines
    )
    assert second[0] == pytest.approx(2 * first[0], abs=1)
    assert second[1] > first[1]
    assert project.table("s/summary.csv")["trials"].tolist() == [30]


def test_a_full_disk_loses_nothing(tmp_path, local):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", tmp_path], check=True)
    try:
        project = Project.checkout(tmp_path / "checkout")
        run = project.start(*TABLES)
        while len(project.finished_blocks()) < 3 and run.poll() is None:
            time.sleep(0.01)
        subprocess.run(["dd", "if=/dev/zero", f"of={tmp_path}/filler"], capture_output=True)
        output = run.communicate(timeout=120)[0]
        assert run.returncode != 0
        assert "disk is full" in output or "No space left" in output
        (tmp_path / "filler").unlink()
        finished = project.finished_blocks()
        project.run(*TABLES)
        assert tables(project) == local
        assert finished.items() <= project.finished_blocks().items()
    finally:
        subprocess.run(["umount", "--lazy", tmp_path])


def test_a_controller_that_times_out_gets_no_job_twice(slurm, tmp_path):
    before, project = len(jobs(slurm)), Project.empty(tmp_path)
    project.write("mine.yaml", "studies: {s: {kind: convergence, sizes: 64}}")
    project.write(
        "bin/squeue",
        f"""#!/bin/sh
echo >> {tmp_path}/asked
if [ $(wc -l < {tmp_path}/asked) -le 3 ]; then
    echo "slurm_load_jobs error: Socket timed out on send/recv operation" >&2
    exit 1
fi
exec {shutil.which("squeue")} "$@"
""",
    )
    (tmp_path / "bin/squeue").chmod(0o755)
    words = "mine.yaml", "results/s/summary.csv", "--profile=generic", *QUICK, "--latency-wait=0"
    project.command("run", *words, variables={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert len((tmp_path / "asked").read_text()) > 3
    assert len(jobs(slurm)) - before == 1


def test_a_rule_of_the_users_runs_on_the_cluster_beside_imported_ones(slurm, tmp_path):
    project = Project.empty(tmp_path)
    project.write("Snakefile", IMPORTING)
    words = "--profile", ROOT / "profiles/generic", *QUICK, "lines.txt"
    project.command(*words, module="snakemake")
    assert (tmp_path / "lines.txt").read_text().split() == ["3"]


def test_jobs_run_a_users_python_as_it_was_when_the_run_began(slurm, tmp_path):
    local, project = (Project.empty(tmp_path / name) for name in ("local", "cluster"))
    for each in (local, project):
        each.write("mine.yaml", "studies: {s: {kind: convergence, sizes: 64, kernel: my.py:eta}}")
        each.write("my.py", "from beside import eta")
        each.write("beside.py", "eta = lambda r: 1 - r")
    local.command("run", "mine.yaml", "results/s/summary.csv")
    project.write("bin/sbatch", f'#!/bin/sh\nrm -f beside.py\nexec {shutil.which("sbatch")} "$@"\n')
    (project.folder / "bin/sbatch").chmod(0o755)
    words = "mine.yaml", "results/s/summary.csv", "--profile=generic", *QUICK
    project.command("run", *words, variables={"PATH": f"{project.folder}/bin:{os.environ['PATH']}"})
    assert not (project.folder / "beside.py").exists()
    assert project.contents("s")["summary.csv"] == local.contents("s")["summary.csv"]
