import gzip

import networkx as nx
import pytest
from scipy import io, sparse

from eigensweep.io.graphs import read_graph, read_labels


@pytest.fixture
def file(tmp_path):
    def write(content, name="graph.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def edges(path):
    graph = read_graph(path)
    entries = graph.weights.todok().items()
    return {(graph.ids[i], graph.ids[j]): w for (i, j), w in entries if graph.ids[i] < graph.ids[j]}


@pytest.mark.parametrize(
    "content",
    [
        "007 NA 1.5\nNA b 2\n",
        "# a comment\n\nNA 007 1.5\n007 NA 1.5\nb NA 2\nb b 9",
        "\ufeffMy network;;\r\n;;\r\nFrom;To;Weight\r\n007;NA;1,5\r\nNA;b;2\r\n",
        'Weight,Type,Target,Source\n1.5,x,"NA",007\n2,y,b,NA',
        "source\ttarget\tweight\n007\tNA\t1,5\nNA\tb\t2".encode("utf-16"),
        ",source,target,weight\n4,007,NA,1.5\n9,NA,b,2",
        '"from" "to" "weight"\n"1" "007" "NA" 1.5\n"2" "NA" "b" 2',
        ";;source;target;weight\n;;007;NA;1,5\n;;NA;b;2",
        "007 NA {'kind': 'x', 'weight': 1.5}\r\nNA b {'weight': np.int64(2)}\r\n",
    ],
)
def test_ids_stay_as_typed_however_the_list_is_saved(file, content):
    assert edges(file(content)) == {("007", "NA"): 1.5, ("NA", "b"): 2}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("New York,San Jose\nSan Jose,Oslo", {("New York", "San Jose"), ("Oslo", "San Jose")}),
        ("airport other\n1 2\n2 10", {("1", "2"), ("10", "2")}),
        ("a b\nb c", {("a", "b"), ("b", "c")}),
        ("Source,Target,Type\na,b,Undirected\nb,c,Undirected", {("a", "b"), ("b", "c")}),
        (",source,target\n0,5,6\n1,6,7", {("5", "6"), ("6", "7")}),
        ("a,{B-1}\n{C-2},{B-1}", {("a", "{B-1}"), ("{B-1}", "{C-2}")}),
        ("# tags\n#a #b\n#b #c", {("#a", "#b"), ("#b", "#c")}),
    ],
)
def test_a_header_is_told_from_an_edge(file, content, expected):
    assert set(edges(file(content))) == expected


def test_the_other_formats(file, tmp_path):
    graph = nx.Graph([("1", "2", {"weight": 3.0}), ("2", "3", {"weight": 1.0})])
    nx.write_graphml(graph, tmp_path / "g.GraphML")
    nx.write_gml(graph, tmp_path / "g.gml")
    io.mmwrite(tmp_path / "g.mtx", nx.to_scipy_sparse_array(graph))
    file(gzip.compress(b"1 2 3\n2 3 1"), "g.txt.gz")
    for name in ("g.GraphML", "g.gml", "g.mtx", "g.txt.gz"):
        assert edges(tmp_path / name) == {("1", "2"): 3, ("2", "3"): 1}
    sparse.save_npz(tmp_path / "g.npz", nx.to_scipy_sparse_array(graph))
    assert edges(tmp_path / "g.npz") == {("0", "1"): 3, ("1", "2"): 1}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a b 1\nb a 2", "g", "line 1.*line 2.*two weights"),
        ("a b 1\nb c -2", "g", "line 2.*negative"),
        ("a b 1\nb c x\nc d 1", "g", "line 2.*'x' for a number"),
        ("source,target,weight\n,,(kg)\na,b,1.5", "g", r"line 2.*'\(kg\)' for a number"),
        ("a pp b\nb pp c", "g", "Add a header"),
        ("1 2\n3\n4 5", "g", "line 2"),
        ("a b\nb c 2\nc d 1\nd e 1", "g", "line 1"),
        ("from,to,year\na,b,1999", "g", "is column 'year' a weight"),
        ("1 2 1 5\n2 3 1 6", "g", "Add a header"),
        ("target,weight\na,1\nb,2", "g", "not both a source and a target"),
        ("<graphml", "g.graphml", "gives no graph"),
        ("nonsense", "g.npz", "gives no graph"),
        ("nonsense", "g.mtx", "gives no graph"),
    ],
)
def test_a_fault_is_named(file, content, name, message):
    with pytest.raises(ValueError, match=message):
        read_graph(file(content, name))


def test_labels_follow_their_nodes(file):
    assert read_labels(file("Node,Label\nb,big hub\n007,NA"), ["007", "a", "b"]) == [
        "NA",
        "",
        "big hub",
    ]
    assert read_labels(file("note,role,node\nnew,hub,a"), ["007", "a"]) == ["", "hub"]
    with pytest.raises(ValueError, match=r"line 2.*not in the graph"):
        read_labels(file("a 1\n7 2"), ["007", "a"])
