import json
import re
import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from project import ROOT, Project

from eigensweep.commands import single
from eigensweep.geometry.sheets import sheet

PAGES = "".join((ROOT / page).read_text("utf-8") for page in ("README.md", "docs/data.md"))
LINES = re.findall(r"^eigensweep (?:modes|embed|roles|kernels) [^#\n]*[^#\s]", PAGES, re.MULTILINE)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    project = Project.installed(tmp_path_factory.mktemp("commands"))
    (project.folder / "shape.wkt").write_text("POLYGON ((0 0, 4 0, 0 3, 0 0))")
    ring = [[0, 0], [4, 0], [4, 1], [1, 1], [0, 3], [0, 0]]
    (project.folder / "shape.geojson").write_text(
        json.dumps({"type": "Polygon", "coordinates": [ring]})
    )
    np.savetxt(project.folder / "points.csv", sheet("s_curve", 300, 0, 0)[0], delimiter=",")
    nx.write_edgelist(nx.florentine_families_graph(), project.folder / "edges.txt", data=False)
    return project


@pytest.mark.parametrize("line", sorted(set(LINES)))
def test_the_manuals_commands_give_a_figure_and_leave_their_config(installed, line):
    output = installed.command(*shlex.split(line)[1:])
    name = re.search(r"Wrote (.*)\.yaml\.", output)[1]
    assert re.search(rf"  {name}/\w+\.png", output)
    assert name in installed.report_text(name)
    assert "Nothing to be done" in installed.command("run", f"{name}.yaml")


def test_an_edited_config_is_never_overwritten_and_a_bad_file_writes_nothing(installed):
    (installed.folder / "mine.yaml").write_text("trials: 3\n")
    assert "holds your own settings" in installed.command(
        "modes", "disk", "--name", "mine", succeeds=False
    )
    assert (installed.folder / "mine.yaml").read_text() == "trials: 3\n"
    assert "no such file" in installed.command("roles", "missing.txt", succeeds=False)
    assert not (installed.folder / "missing-roles.yaml").exists()


def write_points(folder, name, seed, header="x,y,z"):
    points = sheet("s_curve", 60, 0, seed)[0]
    folder.write(name, "\n".join([header, *(",".join(map(str, row)) for row in points)]))


def test_another_file_or_option_replaces_nothing_and_housekeeping_knows_them_all(folder):
    write_points(folder, "jan/points.csv", 1)
    write_points(folder, "feb/points.csv", 2)
    folder.command("embed", "jan/points.csv", "--method=unfolding")
    first = folder.contents("points-embedding")
    folder.command("embed", "feb/points.csv", "--method=unfolding")
    folder.command("embed", "jan/points.csv", "--method=isomap")
    words = "embed", "feb/points.csv", "--name=points-embedding"
    assert "another file or other options" in folder.command(*words, succeeds=False)
    assert folder.contents("points-embedding") == first
    names = ["points-embedding", "points-embedding-2", "points-embedding-3"]
    assert len({folder.contents(name)["embedding.csv"] for name in names}) == 3
    assert all(name in folder.report_text(name) for name in names)

    status, cached = folder.command("status"), folder.stamps("cache/**/*")
    assert all(re.search(rf"{name} +1 of 1 +0 +up to date", status) for name in names)
    assert "Every cache entry is in use" in folder.command("clean", "--delete")

    write_points(folder, "jan/points.csv", 1, header="east,up,north")
    folder.command("embed", "jan/points.csv", "--method=unfolding")
    assert folder.table("points-embedding/scores.csv")["coordinates"][0] == "east up north"
    assert folder.stamps("cache/**/*") == cached


@pytest.mark.parametrize("file", ["net.2023.txt", "net.2023.txt.gz"])
def test_a_name_keeps_all_of_a_files_stem(folder, monkeypatch, file):
    monkeypatch.chdir(folder.folder)
    monkeypatch.setattr(single, "run", lambda words: None)
    nx.write_edgelist(nx.path_graph(4), file, data=False)
    single.run_single({"kind": "kernels", "graph": file}, file, None, None)
    assert (folder.folder / "net.2023-kernels.yaml").exists()


def test_a_file_of_the_users_in_a_results_place_stops_the_run(folder):
    folder.write("results/report.pdf", "mine")
    folder.write("results/mine/edges.csv", "1,2\n2,3\n")
    assert "your own results/report.pdf" in folder.command("run", succeeds=False)
    words = "kernels", "results/mine/edges.csv", "--name=mine"
    assert "your own results/mine/edges.csv" in folder.command(*words, succeeds=False)
    assert [folder.contents(name) for name in (".", "mine")] == [
        {"report.pdf": b"mine"},
        {"edges.csv": b"1,2\n2,3\n"},
    ]


def test_configs_and_options_come_in_any_order_and_as_typed(folder):
    points = pd.DataFrame(sheet("s_curve", 60, 0, 0)[0], columns=["x", "y", "007"])
    points.to_parquet(folder.folder / "p.parquet")
    folder.write("a.yaml", "trials: 2\nstudies: {a: {kind: convergence, sizes: 32}}")
    folder.write("b.yaml", "trials: 010\nstudies: {b: {kind: convergence, sizes: 32}}")
    folder.write("c.yaml", "studies: {c: {kind: embedding, points: p.parquet}}")
    targets = (f"results/{name}/study.json" for name in "abc")
    words = "a.yaml", "b.yaml", "--config", "id_column=007", "c.yaml"
    folder.command("run", *targets, "--cores", "2", *words)
    assert [folder.table(f"{name}/summary.csv")["trials"][0] for name in "ab"] == [2, 10]
    assert folder.table("c/scores.csv")["coordinates"][0] == "x y"


def test_the_users_own_profile_comes_before_the_shipped_one(folder):
    folder.write("home/snakemake/slurm/config.yaml", "cores: 1\nconfig: [trails=3]\n")
    variables = {"XDG_CONFIG_HOME": str(folder.folder / "home")}
    output = folder.command("run", "--profile", "slurm", variables=variables, succeeds=False)
    assert "trails" in output

    folder.write("mine/config.yaml", "cores: 1\n")
    words = "run", "results/box/study.json", "--config", "size=50"
    assert "Provided cores: 1" in folder.command(*words, variables={"SNAKEMAKE_PROFILE": "mine"})
