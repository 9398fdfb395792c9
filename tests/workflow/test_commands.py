import json
import re
import shlex

import networkx as nx
import numpy as np
import pytest
from project import ROOT, Project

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
    assert "Nothing to be done" in installed.command("run", f"{name}.yaml")


def test_an_edited_config_is_never_overwritten_and_a_bad_file_writes_nothing(installed):
    (installed.folder / "mine.yaml").write_text("trials: 3\n")
    assert "holds your own settings" in installed.command(
        "modes", "disk", "--name", "mine", succeeds=False
    )
    assert (installed.folder / "mine.yaml").read_text() == "trials: 3\n"
    assert "no such file" in installed.command("roles", "missing.txt", succeeds=False)
    assert not (installed.folder / "missing-roles.yaml").exists()
