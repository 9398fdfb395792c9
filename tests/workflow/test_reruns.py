import shutil

import pytest
from PIL import Image
from project import Project

SWEEP = {"kind": "convergence", "sizes": [32, 512]}
SUMMARY = "results/sweep/summary.csv"


def test_nothing_that_leaves_the_numbers_alone_reruns_a_trial(project):
    project.configure(studies={"sweep": SWEEP})
    project.run()
    trials, everything = project.stamps(), project.stamps("**/*")
    assert len(trials) == 60

    assert "Nothing to be done" in project.run()
    for file in project.folder.rglob("*"):
        if file.is_file() and not {"results", ".snakemake"} & set(file.parts):
            file.touch()
    project.edit("src/eigensweep/metrics.py", "import numpy as np", "import numpy as np  # a note")
    project.edit("src/eigensweep/metrics.py", "Distances between", "Gaps between")
    moved = Project(project.folder.rename(project.folder.with_name("moved")))
    assert "Nothing to be done" in moved.run()
    assert "Nothing to be done" in moved.run("--workflow-profile=none")
    assert moved.stamps("**/*") == everything

    moved.configure(studies={"renamed": dict(reversed(SWEEP.items()))})
    moved.run("results/renamed/summary.csv")
    assert moved.stamps() == trials
    assert moved.contents("renamed")["summary.csv"] == moved.contents("sweep")["summary.csv"]


def test_more_trials_or_sizes_run_only_the_new_ones(project):
    project.configure(studies={"sweep": {"kind": "convergence"}}, sizes=[32, 64])
    project.run(SUMMARY)
    first, tables = project.stamps(), project.contents("sweep")

    project.run(SUMMARY, "--config", "trials=40")
    assert project.table("sweep/summary.csv")["trials"].tolist() == [40, 40]
    project.run(SUMMARY, "--config", "trials=40", "sizes=[32,48,64]")
    most = project.stamps()
    assert len(most) == 120
    assert first.items() <= most.items()

    project.run(SUMMARY, "--config", "trials=7")
    assert project.table("sweep/trials.parquet")["seed"].tolist() == [*range(7)] * 2
    project.run(SUMMARY)
    assert project.stamps() == most
    assert project.contents("sweep") == tables


def test_going_back_to_a_bandwidth_computes_nothing_and_gives_the_same_files(project):
    project.configure(studies={"sweep": SWEEP, "box": {"kind": "modes", "size": 200}})

    def run(factor):
        project.run("--config", f"bandwidth_factor={factor}")
        return [project.contents(study) for study in ("sweep", "box", ".")]

    first, second = run(1), run(1.2)
    cache = project.stamps()
    assert all(
        a[name] != b[name]
        for a, b in zip(first, second, strict=True)
        for name in a
        if "exact" not in name
    )
    assert run(1) == first
    assert project.stamps() == cache


def test_plotting_code_redraws_and_numerical_code_recomputes(project):
    project.configure(studies={"sweep": SWEEP}, trials=3)
    project.run()
    before, errors = project.stamps("**/*.*"), project.table("sweep/trials.parquet")

    project.edit("src/eigensweep/plots/style.py", "#0072B2", "#111111")
    project.run()
    after = project.stamps("**/*.*").items() - before.items()
    changed = {
        name for name, _ in after if not name.startswith("logs") and ".manifests" not in name
    }
    assert changed == {"sweep/convergence.png", "sweep/convergence.pdf", "report.pdf"}

    project.edit(
        "src/eigensweep/metrics.py", "(product - product.T)", "(2 * (product - product.T))"
    )
    project.run(SUMMARY)
    doubled = project.table("sweep/trials.parquet")["commutator_error"]
    assert doubled.tolist() == pytest.approx(2 * errors["commutator_error"])


def test_nothing_stale_stays_when_snakemake_has_forgotten_everything(project):
    project.configure(studies={"sweep": {"kind": "modes", "size": 200}})
    project.run()
    (project.results / "sweep/notes.txt").write_text("mine")
    kept = {"notes.txt", "study.json", "data.zip", "eigenvalues.csv"}

    shutil.rmtree(project.folder / ".snakemake")
    project.configure(studies={"sweep": SWEEP}, trials=3)
    project.run(SUMMARY)
    assert set(project.contents("sweep")) == kept | {
        "trials.parquet",
        "summary.csv",
        "rates.csv",
        "eigenspaces.csv",
        "extrapolation.csv",
    }
    epsilon = project.table("sweep/summary.csv")["epsilon"]

    shutil.rmtree(project.folder / ".snakemake")
    project.run(SUMMARY, "--config", "bandwidth_factor=2")
    assert project.table("sweep/summary.csv")["epsilon"].tolist() == pytest.approx(2 * epsilon)


def test_one_core_or_two_give_the_same_numbers(project):
    large = {"kind": "modes", "size": 70_000, "bandwidth_factor": 0.45}
    project.configure(studies={"sweep": SWEEP, "large": large})
    outcomes = []
    for cores in (1, 2):
        project.run(SUMMARY, "results/large/eigenvalues.csv", cores=cores)
        outcomes.append([project.contents(study) for study in ("sweep", "large")])
        shutil.rmtree(project.results)
    assert outcomes[0] == outcomes[1]


def test_an_edit_to_the_trial_script_recomputes_every_trial(project):
    project.configure(studies={"sweep": SWEEP}, trials=3)
    project.run(SUMMARY)
    edit = 'run_trial(problem, seed, limit) | {"mean_degree": -1.0}'
    project.edit("scripts/convergence_trials.py", "run_trial(problem, seed, limit)", edit)
    project.run(SUMMARY, "--no-hooks", "--config", "trials=5")
    assert project.table("sweep/trials.parquet")["mean_degree"].tolist() == [-1] * 10


def test_figures_follow_a_matplotlibrc_and_never_an_edited_table(project):
    project.configure(studies={"sweep": SWEEP}, trials=3)
    project.run()
    before, summary = project.contents("sweep"), project.results / "sweep/summary.csv"
    summary.write_text(mine := summary.read_text().replace(",", ";").replace("512", "999"))
    for name in ("sweep/convergence.png", "report.pdf"):
        (project.results / name).unlink()
    project.run()
    assert project.contents("sweep") == before | {"summary.csv": mine.encode()}
    assert "999" not in project.report_text()

    project.write("matplotlibrc", "savefig.dpi: 50\naxes.prop_cycle: cycler(color=['00ff00'])")
    project.run("--config", "trials=4")
    picture = Image.open(project.results / "sweep/convergence.png").convert("RGB")
    assert picture.width == 335
    assert any(green > 200 > 100 > red for _, (red, green, _) in picture.getcolors(10**6))
    assert project.table("sweep/summary.csv")["trials"].tolist() == [4, 4]
    assert [path.read_text() for path in project.results.glob("sweep/edited/*")] == [mine]
