"""What other libraries write is read back with the same ids and numbers."""

import csv

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from pypcd4 import Encoding, PointCloud
from scipy import io, sparse

import eigensweep as es

WORDS = ["007", "7", "NA", "null", "Zoë", "東京", "x-1", "a.b", "1e5", "O'Neil", "n1", "n2", "TRUE"]
PHRASES = [*WORDS, "New York", "Smith, J.", "a;b"]
FEW = settings(max_examples=12)


@st.composite
def graphs(draw, names):
    """Connected, with weights that span many orders of magnitude."""
    ids = draw(st.lists(st.sampled_from(names), min_size=3, unique=True))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    graph = nx.compose(nx.path_graph(len(ids)), nx.gnp_random_graph(len(ids), 0.3, seed=rng))
    for *_, values in graph.edges(data=True):
        values["weight"] = float(rng.choice([1e-5, 2.0, 3e20, rng.lognormal(0, 9)]))
    return nx.relabel_nodes(graph, dict(enumerate(ids)))


def assert_same(found, graph, weight="weight", ids=None):
    ids = ids or list(map(str, graph))
    assert sorted(found.ids) == sorted(ids)
    order = list(map(found.ids.index, ids))
    expected = nx.to_numpy_array(graph, weight=weight)
    np.testing.assert_allclose(found.weights.toarray()[order][:, order], expected, rtol=1e-15)


@st.composite
def csv_options(draw):
    separator = draw(st.sampled_from(",;\t| "))
    return {
        "sep": separator,
        "decimal": draw(st.sampled_from(".,")) if separator == ";" else ".",
        "index": draw(st.booleans()),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])),
        "encoding": draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])),
        "lineterminator": draw(st.sampled_from(["\n", "\r\n"])),
    }


@FEW
@pytest.mark.parametrize("form", ["gml", "graphml", "gexf", "pajek"])
@given(graphs(PHRASES), st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph]), st.booleans())
def test_networkx_markup(tmp_path, form, graph, kind, packed):
    getattr(nx, f"write_{form}")(kind(graph), path := tmp_path / f"g.{form}{'.gz' * packed}")
    assert_same(es.read_graph(path), graph)


@given(
    graphs(WORDS),
    st.sampled_from([True, False, ["weight"]]),
    st.sampled_from(" ,\t;"),
    st.sampled_from([nx.Graph, nx.DiGraph]),
)
def test_networkx_edge_lists(tmp_path, graph, data, delimiter, kind):
    nx.write_edgelist(kind(graph), path := tmp_path / "g.txt", delimiter=delimiter, data=data)
    assert_same(es.read_graph(path), graph, "weight" if data else None)


@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("data", [True, False])
def test_networkx_grids(tmp_path, delimiter, data):
    graph = nx.grid_2d_graph(3, 4)
    nx.write_edgelist(graph, path := tmp_path / "g.txt", delimiter=delimiter, data=data)
    assert_same(es.read_graph(path), graph)


@given(graphs(PHRASES), csv_options(), st.booleans())
def test_pandas_edge_lists(tmp_path, graph, options, weighted):
    table = nx.to_pandas_edgelist(graph).iloc[:, : 2 + weighted]
    table.to_csv(path := tmp_path / "g.csv", **options)
    assert_same(es.read_graph(path), graph, "weight" if weighted else None)


@given(graphs(PHRASES) | graphs(range(20)), csv_options())
def test_pandas_adjacency_tables(tmp_path, graph, options):
    nx.to_pandas_adjacency(graph).to_csv(path := tmp_path / "g.csv", **options | {"index": True})
    assert_same(es.read_graph(path), graph)


@FEW
@pytest.mark.parametrize("form", ["g.parquet", "g.xlsx"])
@given(graphs(PHRASES), st.booleans())
def test_pandas_binary_graphs(tmp_path, form, graph, as_matrix):
    table = (nx.to_pandas_adjacency if as_matrix else nx.to_pandas_edgelist)(graph)
    (table.to_excel if form == "g.xlsx" else table.to_parquet)(tmp_path / form)
    assert_same(es.read_graph(tmp_path / form), graph)


@given(
    graphs(range(20)),
    st.sampled_from(["general", "symmetric"]),
    st.sampled_from(["csr", "coo", "csc"]),
    st.booleans(),
)
def test_scipy_matrices(tmp_path, graph, symmetry, form, flag):
    matrix, numbers = nx.to_scipy_sparse_array(graph, format=form), list(map(str, range(21)))
    io.mmwrite(tmp_path / "g.mtx", matrix.toarray() if flag else matrix, symmetry=symmetry)
    assert_same(es.read_graph(tmp_path / "g.mtx"), graph, ids=numbers[1 : len(graph) + 1])
    sparse.save_npz(tmp_path / "g.npz", matrix, compressed=flag)
    assert_same(es.read_graph(tmp_path / "g.npz"), graph, ids=numbers[: len(graph)])


@FEW
@given(graphs(WORDS), st.sampled_from(["sum", "mean", "max"]))
def test_directed_data_are_alike_in_every_format(tmp_path, graph, merge):
    directed = nx.DiGraph(list(graph.edges(data=True)))
    a, b, weight = next(iter(graph.edges(data="weight")))
    directed.add_edge(b, a, weight=3 * weight)
    graph[a][b]["weight"] *= {"sum": 4, "mean": 2, "max": 3}[merge]
    writers = {
        "g.txt": nx.write_weighted_edgelist,
        "g.gml": nx.write_gml,
        "g.graphml": nx.write_graphml,
        "g.gexf": nx.write_gexf,
        "g.net": nx.write_pajek,
        "g.csv": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
        "g.mtx": lambda g, path: io.mmwrite(path, nx.to_scipy_sparse_array(g, list(graph))),
    }
    for name, write in writers.items():
        write(directed, tmp_path / name)
        with pytest.raises(ValueError, match="Set merge"):
            es.read_graph(tmp_path / name)
        ids = [str(i + 1) for i in range(len(graph))] if name == "g.mtx" else None
        assert_same(es.read_graph(tmp_path / name, merge=merge), graph, ids=ids)


@st.composite
def frames(draw):
    # A column that is half numbers is taken for a coordinate with slips, and refused.
    ids = [*draw(st.lists(st.sampled_from(PHRASES), unique=True)), "c1", "c2", "c3", "c4"]
    rng, width = np.random.default_rng(draw(st.integers(0, 99))), draw(st.integers(2, 9))
    points = rng.normal(size=(len(ids), width)) * 10.0 ** rng.integers(-9, 9, width)
    frame = pd.DataFrame(points, pd.Index(ids, name=draw(st.sampled_from([None, "id", "cell"]))))
    return frame.add_prefix("pc").assign(label=rng.choice(["T cell", "B"], len(ids)))


def assert_same_points(cloud, frame, index):
    assert cloud.ids == (list(frame.index) if index else [str(i + 1) for i in range(len(frame))])
    np.testing.assert_allclose(cloud.points, frame.iloc[:, :-1], rtol=1e-15)
    assert (cloud.columns, list(cloud.colors)) == (list(frame)[:-1], list(frame["label"]))


@given(frames(), csv_options(), st.sampled_from(["p.csv", "p.csv.gz"]))
def test_pandas_points(tmp_path, frame, options, name):
    frame.to_csv(tmp_path / name, **options)
    assert_same_points(es.read_points(tmp_path / name), frame, options["index"])


@FEW
@given(frames(), st.booleans())
def test_binary_points(tmp_path, frame, index):
    frame.to_parquet(tmp_path / "p.parquet", index=index)
    frame.to_excel(tmp_path / "p.xlsx", index=index)
    for name in ("p.parquet", "p.xlsx"):
        assert_same_points(es.read_points(tmp_path / name), frame, index)
    np.save(tmp_path / "p.npy", points := frame.iloc[:, :-1].to_numpy())
    np.savetxt(tmp_path / "p.txt", points, header=" ".join(frame.columns[:-1]) * index)
    sparse.save_npz(tmp_path / "p.npz", sparse.csr_array(points))
    for name in ("p.npy", "p.txt", "p.npz"):
        assert np.asarray(es.read_points(tmp_path / name)).tolist() == points.tolist()


@settings(max_examples=4)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("m.ply", {"encoding": "binary"}),
        ("m.ply", {"encoding": "ascii", "vertex_normal": True}),
        ("m.obj", {"include_normals": True}),
        ("m.off", {}),
        ("m.stl", {}),
        ("m.STL", {"file_type": "stl_ascii"}),
    ],
)
@given(st.integers(0, 99), st.integers(4, 50))
def test_trimesh_surfaces(tmp_path, name, options, seed, size):
    mesh = trimesh.convex.convex_hull(np.random.default_rng(seed).normal(size=(size, 3)))
    mesh.export(tmp_path / name, **options)
    found = es.read_points(tmp_path / name)
    assert len(found.points) == len(mesh.vertices)
    np.testing.assert_allclose(found.points[found.faces], mesh.triangles, atol=1e-6)


@settings(max_examples=4)
@pytest.mark.parametrize("encoding", [Encoding.ASCII, Encoding.BINARY, Encoding.BINARY_COMPRESSED])
@given(st.integers(0, 99))
def test_scans(tmp_path, encoding, seed):
    points = np.random.default_rng(seed).normal(size=(40, 4)).astype(np.float32).round(2)
    points[7] = np.nan
    PointCloud.from_xyzi_points(points).save(tmp_path / "s.pcd", encoding)
    found = es.read_points(tmp_path / "s.pcd")
    np.testing.assert_allclose(found.points, np.delete(points, 7, axis=0)[:, :3], atol=1e-6)
    assert "1 empty point dropped; not used: `intensity`" in found.summary
