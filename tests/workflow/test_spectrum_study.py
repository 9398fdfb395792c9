import networkx as nx
import numpy as np
import pytest

import eigensweep as es
from eigensweep.studies.kinds import resolve

CUBE = """OFF
8 6 0
0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n1 0 1\n1 1 1\n0 1 1
4 0 3 2 1\n4 4 5 6 7\n4 0 1 5 4\n4 1 2 6 5\n4 2 3 7 6\n4 3 0 4 7
"""


def test_a_file_with_faces_stands_for_its_surface(project):
    project.write("cube.off", CUBE)
    project.command("spectrum", "--points", "cube.off", "--eigenvectors", "10")
    study = es.load(project.results / "cube-spectrum")
    expected = [0] + [4.166] * 3 + [11.5] * 3 + [14.14] * 2 + [2 * np.pi**2]
    assert study["eigenvalues"]["eigenvalue"].tolist() == pytest.approx(expected, rel=2e-3)
    assert study["eigenvectors"].shape == (8, 11)
    assert study["summary"]["method"][0] == "mesh"


def test_a_network_and_a_cloud_get_clusters_by_id_scored_against_their_labels(project):
    graph = nx.planted_partition_graph(3, 80, 0.3, 0.005, seed=0)
    edges = "".join(f"0{a} 0{b}\n" for a, b in graph.edges)
    project.write("net.txt", f"900 901\n{edges}")
    project.write("groups.txt", "".join(f"0{node} g{node // 80}\n" for node in graph))
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 1500)
    radii = np.repeat([1, 2], [500, 1000])
    rows = zip(radii * np.cos(angles), radii * np.sin(angles), radii, strict=True)
    project.write("rings.csv", "x,y,label\n" + "".join(f"{x},{y},r{r}\n" for x, y, r in rows))
    project.configure(
        studies={
            "net": {"kind": "spectrum", "graph": "net.txt", "labels": "groups.txt"},
            "rings": {"kind": "spectrum", "points": "rings.csv", "eigenvectors": 6},
        }
    )
    project.run()
    net, rings = (es.load(project.results / name) for name in ("net", "rings"))
    expected = np.linalg.eigvalsh(nx.normalized_laplacian_matrix(graph).toarray())[:12]
    assert net["eigenvalues"]["eigenvalue"].tolist() == pytest.approx(expected, abs=1e-8)
    clusters = net["clusters"].set_index("id")["cluster"]
    assert (clusters["900"], clusters["00"], clusters.max()) == (0, clusters["079"], 3)
    assert rings["eigenvalues"]["eigenvalue"][:4].tolist() == pytest.approx(
        [0, 0, 0.25, 0.25], 1e-3
    )
    assert rings["clusters"]["cluster"].tolist() == (3 - radii).tolist()
    assert net["summary"]["adjusted_rand"][0] == rings["summary"]["adjusted_rand"][0] == 1
    assert "2 nodes of the smallest components are left out" in " ".join(
        project.report_text().split()
    )


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({}, "either points or graph"),
        ({"points": "swiss_roll", "graph": "karate"}, "not both"),
        ({"points": "gone.csv"}, "no such file"),
        ({"graph": "karate", "clusters": 99}, "only 68"),
        ({"points": "swiss_roll", "dimension": 4}, "3 coordinates"),
    ],
)
def test_a_config_that_cannot_work_is_refused(entry, message):
    with pytest.raises(ValueError, match=message):
        resolve({"studies": {"s": {"kind": "spectrum", **entry}}})
