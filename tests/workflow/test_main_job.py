import json

import numpy as np
import pytest
from PIL import Image
from project import Project
from pypdf import PdfReader


def test_the_shipped_studies(project):
    assert f"Results are in {project.results}" in project.run()

    trials, summary = (project.table(f"convergence/{n}") for n in ("trials.parquet", "summary.csv"))
    assert len(project.stamps("cache/convergence_trials/**/*.parquet")) == len(trials) == 180
    assert summary["m"].tolist() == [32, 64, 128, 256, 512, 1024]
    means = trials.groupby("m")["commutator_error"].mean()
    assert summary["commutator_error_mean"].tolist() == pytest.approx(means.tolist())
    slope = np.polyfit(np.log(means.index), np.log(means), 1)[0]
    assert project.table("convergence/rates.csv")["slope"][0] == pytest.approx(slope)
    record = json.loads((project.results / "box/study.json").read_text())
    assert (record["format_version"], record["config"]["size"]) == (2, [2048])

    box = project.table("box/eigenvectors.parquet")
    assert np.ptp(box["q_1"]) == 0
    assert np.corrcoef(box["aligned_2"], np.cos(np.pi * box["x"]))[0, 1] > 0.98
    # The first panel's top right quarter is the missing corner; below it the domain is painted.
    pixels = np.asarray(Image.open(project.results / "lshape/eigenvectors.png").convert("RGB"))
    assert (pixels[100:240, 350:490] == 255).all()
    assert (pixels[300:440, 350:490] < 255).any(axis=2).all()

    assert len(PdfReader(project.results / "report.pdf").pages) <= 4
    text = project.report_text()
    assert f"{slope:.3f}".replace("-", "−") in text
    assert f"falls from {means[32]:.3f}" in text

    project.run("--report", "report.html")
    html = (project.folder / "report.html").read_text()
    assert "The errors against the sample size" in html
    assert "comparison.png" in html


def test_odd_names_sweeps_and_poor_graphs_are_reported_as_they_are(project):
    name = "Bob's_(1) & λ -- 2"
    project.configure(
        bandwidth_factor=[0.2, 1],
        studies={
            name: {"kind": "convergence", "sizes": [40], "trials": 1},
            "2024": {"kind": "modes", "size": 60, "domain": ["box", "lshape"], "show": [2]},
        },
    )
    project.run()
    assert project.table(f"{name}/summary.csv")["bandwidth_factor"].tolist() == [0.2, 1]
    text = project.report_text()
    for words in (name, "no slope can be fitted", "was disconnected in 1", "graph falls into"):
        assert words in text


def test_a_bad_config_stops_the_run_with_one_message(project):
    output = project.run("--config", "trails=3", succeeds=False)
    assert output.count("Error") == 1
    assert "The nearest is 'trials'" in output
    assert not project.results.exists()


def test_the_wheel_runs_in_an_empty_folder(tmp_path):
    project = Project.installed(tmp_path)
    assert "site/eigensweep/workflow/profiles/default" in project.command("run", "--dry-run")
    project.command("init")
    project.configure(studies={"mine": {"kind": "modes", "size": 100}})
    assert "Kept  config/config.yaml" in project.command("init")
    project.command("run")
    assert "Modes of the unit square" in project.report_text()


@pytest.mark.parametrize("profile", ["slurm", "generic"])
def test_the_installed_plugins_know_every_key_of_the_cluster_profiles(project, profile):
    assert "convergence_trials" in project.run(
        "--dry-run", f"--profile=profiles/{profile}", cores=None
    )
