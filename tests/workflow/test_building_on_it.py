"""Users' own rules, workflows and notebooks, and the results that they have stored."""

import re
import runpy
import shutil

import pandas as pd
import pytest
from matplotlib.figure import Figure
from project import IMPORTING, ROOT, Project

import eigensweep as es
from eigensweep.continuum.setup import Problem
from eigensweep.io.tables import read_parquets

VERSION_1 = ROOT / "tests/fixtures/version1"
TABLES = {
    "sweep": ["eigenvalues", "extrapolation", "rates", "summary", "trials"],
    "triangle": ["eigenvalues", "eigenvectors"],
    "flat": ["embedding", "scores"],
    "roles": ["embedding", "roles", "scores"],
    "kernels": [
        *("correlation", "edges", "forest", "forest_distances"),
        *("generalized_distances", "limits", "resistance", "scores"),
    ],
}


def test_the_manuals_own_rule_runs_and_follows_its_params(project):
    page = (ROOT / "docs/development.md").read_text("utf-8")
    rule, script = re.findall(r"```(?:snakemake|python)\n(.*?)```", page, re.DOTALL)[:2]
    project.write("Snakefile", f"{(ROOT / 'Snakefile').read_text()}\n\n{rule}")
    project.write("scripts/enough_points.py", script)

    def least_size(error):
        study = {"kind": "convergence", "sizes": [32, 1024], "trials": 5}
        project.configure(studies={"sweep": study}, custom={"wanted_error": error})
        project.run("results/sweep/enough_points.txt")
        return int((project.results / "sweep/enough_points.txt").read_text())

    assert least_size(0.3) == 1024
    assert least_size(5) == 32


def test_another_workflow_imports_this_one_with_its_own_config(folder):
    folder.write("Snakefile", IMPORTING)
    folder.command("--cores=2", "sweep_all", "lines.txt", module="snakemake")
    assert (folder.folder / "lines.txt").read_text().split() == ["3"]
    assert "(mine)" in folder.report_text()
    assert not (folder.results / "box").exists()
    assert "Nothing to be done" in folder.command("--cores=2", "sweep_all", module="snakemake")


def test_a_script_can_be_imported_and_called():
    main = runpy.run_path(ROOT / "scripts/convergence_trials.py")["main"]
    files = dict(main(Problem(m=50), [3, 4]))
    assert read_parquets(files.values())["seed"].tolist() == [3, 4]


def test_a_notebook_gets_a_refusal_as_an_exception(tmp_path):
    with pytest.raises(ValueError, match="The nearest is 'trials'"):
        es.run({"trails": 3}, tmp_path, quiet=True)


def test_format_version_1_opens_whole():
    studies = {name: es.load(VERSION_1 / "results" / name) for name in TABLES}
    assert {name: list(study) for name, study in studies.items()} == TABLES
    assert all(len(table) for study in studies.values() for table in study.values())
    assert studies["sweep"].config["bandwidth_factor"] == [1, 1.5]
    assert isinstance(studies["sweep"].figure("convergence"), Figure)
    assert studies["flat"]["embedding"]["id"].tolist() == [f"{row:03}" for row in range(40)]
    labels = studies["roles"]["roles"].set_index("node")["label"].to_dict()
    assert labels == {"007": "01", "NA": "NA", "1.50": "01", "=1+1": "", "node": "", "label": ""}
    resistance = studies["kernels"]["resistance"]
    assert resistance.iloc[:, 0].tolist() == resistance.columns[1:].tolist() == list(labels)
    # Across one edge of a cycle of five.
    assert resistance["007"][list(labels).index("NA")] == pytest.approx(4 / 5)


def test_its_config_runs_again_in_place_with_the_same_numbers(tmp_path):
    project = Project.empty(shutil.copytree(VERSION_1, tmp_path / "old"))
    studies = es.run(project.folder / "studies.yaml", project.folder, cores=2, quiet=True)
    for name, study in studies.items():
        assert study.format_version == 2
        for stem, old in es.load(VERSION_1 / "results" / name).items():
            # Later releases may add columns and rows for further measures.
            new = study[stem].iloc[: len(old)]
            new = new if new.columns.has_duplicates else new[old.columns]
            new = new.drop(columns="residual", errors="ignore")
            old = old.drop(columns="residual", errors="ignore")
            pd.testing.assert_frame_equal(new, old, check_dtype=False, rtol=1e-7, atol=1e-9)
        for picture in (project.results / name).glob("*.png"):
            assert study.figure(picture.stem).axes
    assert not list(project.results.glob("*/edited"))
    assert "Removed 5 unused" in project.command("clean", "studies.yaml", "--delete")

    # Its own result is no input for a study.
    words = "kernels", "results/kernels/edges.csv", "--name=kernels", "--weight-column=none"
    assert "is a result of 'kernels'" in project.command(*words, succeeds=False)
