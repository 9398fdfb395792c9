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
    project.run()

    def table(name):
        return pd.read_csv(project.results / name, index_col=0, keep_default_na=False)

    roles, resistance = table("r/roles.csv"), table("k/resistance.csv")
    assert set(roles.index) == {*ids, "'=1+1"} - {"=1+1"}
    assert roles.loc["007", "similar_1"] == r"$\bad$"
    assert resistance.loc["007", r"$\bad$"] == 3
    assert resistance.loc["007", "a b"] == np.inf
    assert table("k/scores.csv")[["precision", "recall"]].to_numpy().tolist() == [[1, 1]]
    assert Image.open(project.results / "k/distances.gif").n_frames == 40
    assert "Roles in my #graph.csv" in project.report_text()


def test_a_graph_in_several_jobs_equals_the_library_and_follows_its_file(project):
    graph = nx.barabasi_albert_graph(600, 2, seed=0)
    nx.write_edgelist(graph, project.folder / "graph.txt", data=False)
    project.edit("src/eigensweep/studies/steps.py", "BLOCK_SECONDS = 20", "BLOCK_SECONDS = 0.01")
    project.configure(studies={"r": {"kind": "roles", "graph": "graph.txt", "clusters": 3}})

    def embedding():
        project.run("results/r/embedding.csv")
        return project.table("r/embedding.csv").set_index("node")

    np.testing.assert_allclose(embedding(), es.graphwave(graph), atol=1e-12)
    assert len(project.stamps("cache/*/*/*.json")) == 3
    graph.add_edge(598, 599)
    nx.write_edgelist(graph, project.folder / "graph.txt", data=False)
    np.testing.assert_allclose(embedding(), es.graphwave(graph), atol=1e-12)
