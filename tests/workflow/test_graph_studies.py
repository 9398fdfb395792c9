from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
from PIL import Image

import eigensweep as es


def test_both_studies_on_a_file_with_awkward_ids(project):
    ids = ["007", "NA", "=1+1", r"$\bad$", "node", "a b"]
    lines = [f"{a},{b}" for a, b in [*pairwise(ids[:4]), ids[4:]]]
    (project.folder / "my #graph.csv").write_text("\n".join(["source,target", *lines]))
    project.configure(
        graph="my #graph.csv", studies={"r": {"kind": "roles"}, "k": {"kind": "kernels"}}
    )
    output = project.run()

    def table(name):
        return pd.read_csv(project.results / name, index_col=0, keep_default_na=False)

    roles, resistance = table("r/roles.csv"), table("k/resistance.csv")
    assert set(roles.index) == {*ids, "'=1+1"} - {"=1+1"}
    assert roles.loc["007", "similar_1"] == r"$\bad$"
    assert resistance.loc["007", r"$\bad$"] == 3
    assert resistance.loc["007", "a b"] == np.inf
    assert table("k/scores.csv")[["precision", "recall"]].to_numpy().tolist() == [[1, 1]]
    assert Image.open(project.results / "k/distances.gif").n_frames == 40
    stored = es.load(project.results / "k")["resistance"]
    assert stored.iloc[:, 0].tolist() == stored.columns[1:].tolist()
    assert set(stored.columns) == set(es.load(project.results / "r")["roles"]["node"]) == set(ids)
    assert "Roles in my #graph.csv" in project.report_text()
    line = "my #graph.csv: 6 nodes, 4 edges, no weights"
    assert output.count(line) == project.report_text().count(line) == 1
    assert es.load(project.results / "r").record["read"] == [line]


def test_a_graph_in_several_jobs_equals_the_library_and_follows_its_file(project):
    graph = nx.barabasi_albert_graph(600, 2, seed=0)
    nx.write_edgelist(graph, project.folder / "graph.txt", data=False)
    project.edit("src/eigensweep/cache/blocks.py", "BLOCK_SECONDS = 20", "BLOCK_SECONDS = 0.01")
    project.configure(studies={"r": {"kind": "roles", "graph": "graph.txt", "clusters": 3}})

    def embedding():
        project.run("results/r/embedding.csv")
        return project.table("r/embedding.csv").set_index("node")

    np.testing.assert_allclose(embedding(), es.graphwave(graph), atol=1e-12)
    assert len(project.finished_blocks()) == 3
    graph.add_edge(598, 599)
    nx.write_edgelist(graph, project.folder / "graph.txt", data=False)
    np.testing.assert_allclose(embedding(), es.graphwave(graph), atol=1e-12)


def test_labels_edited_during_a_run_never_reach_its_results(project):
    project.write("graph.txt", "1 2\n2 3\n3 4\n")
    project.write("labels.txt", labels := "1 7\n2 8\n3 8\n4 7\n")
    project.configure(
        studies={"r": {"kind": "roles", "graph": "graph.txt", "labels": "labels.txt"}}
    )
    line = "    for share in shares:\n"
    meddling = f"    Path('labels.txt').write_text('1 9\\n2 9')\n{line}"
    project.edit("scripts/roles_block.py", line, meddling)
    project.run("results/r/roles.csv")
    project.write("labels.txt", labels)
    project.run("results/r/roles.csv")
    assert project.table("r/roles.csv")["label"].tolist() == [7, 8, 8, 7]


def test_variants_that_share_a_key_run(folder):
    folder.write("a.wkt", "POLYGON ((0 0, 3 0, 0 2, 0 0))")
    folder.write("b.txt", "3 0\n0 2\n0 0\n")
    shapes = {"kind": "convergence", "domain": ["a.wkt", "b.txt"], "sizes": 100, "trials": 2}
    config = {"studies": {"r": {"kind": "roles", "seed": range(2)}, "c": shapes}}
    studies = es.run(config, folder.folder, quiet=True)
    scores, summary = studies["r"]["scores"], studies["c"]["summary"]
    assert scores["root_seed"].tolist() == [0, 1]
    assert summary["domain"].tolist() == ["a.wkt", "b.txt"]
    assert scores["accuracy"].nunique() == summary["subspace_error_mean"].nunique() == 1
    assert len(folder.finished_blocks()) == 3


def test_a_graph_too_large_for_matrices_gets_its_lists(folder):
    nx.write_edgelist(nx.cycle_graph(3001), folder.folder / "ring.txt", data=False)
    config = {"studies": {"k": {"kind": "kernels", "graph": "ring.txt"}}}
    study = es.run(config, folder.folder, quiet=True)["k"]
    assert list(study) == ["edge_resistances", "missing_links", "nearest"]
    np.testing.assert_allclose(study["edge_resistances"]["resistance"], [3000 / 3001] * 3001)
    nearest = study["nearest"].query("source == '0'")["target"]
    assert set(nearest[:2]) == {"1", "3000"}
    steps = study["missing_links"][["source", "target"]].astype(int).diff(axis=1)["target"]
    assert set(steps % 3001) <= {2, 2999}
    assert "The full matrices would be too large" in folder.report_text()
