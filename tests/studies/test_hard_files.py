"""Small files of the kinds that are easily misread."""

import json
import math
import pickle
import unicodedata
from decimal import Decimal
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapefile
import shapely

import eigensweep as es
from eigensweep.io.graphs import read_labels
from eigensweep.io.polygons import read_polygon
from eigensweep.studies import sources
from eigensweep.studies.kinds import resolve

INPUTS = Path(__file__).parents[1] / "fixtures/inputs"
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{}</graphml>'
WRITTEN = {
    "capital.graphml": GRAPHML.format(
        '<key id="d" for="edge" attr.name="Weight" attr.type="double"/><graph>'
        '<edge source="a" target="b"><data key="d">2</data></edge>'
        '<edge source="b" target="c"><data key="d">4</data></edge></graph>'
    ),
    "nested.graphml": GRAPHML.format(
        '<graph><node id="a"/><node id="g"><graph><node id="b"/><node id="c"/><node id="d"/>'
        '<edge source="b" target="c"/></graph></node><edge source="a" target="b"/></graph>'
    ),
    "new.gexf": '<gexf xmlns="http://gexf.net/1.3"><graph><nodes><node id="0" label="a"/>'
    '<node id="1" label="b"/><node id="2" label="c"/></nodes><edges><edge source="0" target="1" '
    'weight="2"/><edge source="1" target="2" type="directed" weight="4"/></edges></graph></gexf>',
    "both.csv": "source,target,count,weight\na,b,7,2\nb,c,9,4",
    "incidence.csv": ",dinner,picnic\nann,1,0\nbob,1,1\ncy,0,1",
    "break.csv": 'source,target,note\na,b,"one\ntwo"\nb,c,x',
    "accents.txt": "a Zoë\n" + unicodedata.normalize("NFD", "Zoë b"),
    "fortran.mtx": "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1.5D+02",
    "snap.txt": "# Nodes: 3 Edges: 4\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n2 3\n3\t3\n",
    "titled.csv": "Who wrote to whom,\nfrom,to\nann,bob\nbob,cy",
    "disabled.txt": "1 2\n#2 9\n2 3",
    "bipartite.txt": "% bip unweighted\n1 1\n1 2\n2 1",
    "sections.net": '*Vertices 4\n1 "Sam"\n2 "Sam"\n*Arcs\n1 2\n*Edgeslist\n2 3 4\n',
    "counted.txt": "61 60\n" + "".join(f"{i} {i + 1}\n" for i in range(60)),
    "films.csv": "actor,film\nann,up\nbob,up",
    "flights.csv": "airline,origin,stop,fare\nba,lhr,jfk,2\nba,jfk,sfo,4",
    "square.txt": "0 1 1\n1 0 1\n1 1 0",
    "stray.csv": 'source,target\na,b\nb,"c\nc,d\nd,e',
    "joined.csv": "source,target\na,b\nsource,target\nb,c",
    "page.html": "<!DOCTYPE html>\n<p>a b</p>",
    "net.dot": "digraph G {\n a -> b\n}",
    "net.json": '{"nodes": [1, 2],\n"links": [1, 2]}',
    "picture.png": "\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "net.adjlist": "0 1 2\n1 2 3\n2 3 4",
    "net.lgl": "# a\nb 1\nc 2\n# b\nc 3",
    "dimacs.txt": "c a path\np edge 3 2\ne 1 2\ne 2 3",
    "pointer.csv": "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345",
    "wide.net": "*Vertices 3 2\n*Matrix\n1 1\n1 0",
    "modes.net": "*Vertices 3 2\n*Matrix\n1\n1",
    "drawn.net": '*Vertices 3\n01 "a"\n02 "b"\n03 "c"\n*Edges\n1 2 c Blue\n2 3 2 c Red',
    "relations.net": '*Vertices 3\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "helps"\n2 3',
    "infinite.gml": "graph [ node [ id 1 age -Inf ] node [ id 2 age NaN ] "
    "edge [ source 1 target 2 ] ]",
    "club.graphml": GRAPHML.format(
        '<key id="d" for="node" attr.name="club"/><graph><edge source="a" target="b"/></graph>'
    ),
    "floats.csv": "source,target\n1,2.0\n2,3.0",
    "hub.txt": "hub gate\nhub 1\ngate 1\n1 2",
    "three.txt": "1 2 5\n1 NA 6\n2 3 7",
    "cases.txt": "Ann bob\nbob ann",
    "hex.csv": "color,x,y\nred,0.5,1.5\n#ff0000,2.5,3.5\n#00ff00,4.5,0.5",
    "tags.csv": "#1,0.5,1.5\n#2,2.5,3.5\n#3,4.5,0.5",
    "years.csv": "country,1990,1995,2000\nChad,1.5,2.5,3.5\nPeru,2.5,0.5,1.5",
    "collection.wkt": "GEOMETRYCOLLECTION (POINT (9 9), POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0)))",
    "remarks.dat": "NACA 0012\n1.0 0.0\n0.4 0.1\n0.0 0.0\n0.4 -0.1\n1.0 0.0\n\nDrawn in 1933\n",
}


@pytest.fixture
def file(tmp_path):
    def find(name, text=None):
        if (text := text or WRITTEN.get(name)) is None:
            return INPUTS / name
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return find


@pytest.mark.parametrize(
    ("name", "keys", "expected"),
    [
        ("value.gml", {}, 0.75),
        ("edgeweight.csv", {}, 0.75),
        ("capital.graphml", {}, 0.75),
        ("both.csv", {}, 0.75),
        ("default.graphml", {}, 0.75),
        ("new.gexf", {}, 0.75),
        ("dict2.csv", {}, 0.75),
        ("sourceid.csv", {}, 0.75),
        ("exponent.gml", {}, 150_000),
        ("fortran.mtx", {}, 1 / 150),
        ("matrix.csv", {}, 3),
        ("value.gml", {"weight_column": "none"}, 2),
        ("string.tsv", {"weight_column": "combined_score"}, 6),
        ("directed.csv", {"merge": "sum"}, 1 / 4 + 1 / 2),
        ("directed.csv", {"merge": "mean"}, 1 / 2 + 1 / 2),
        ("directed.csv", {"merge": "max"}, 1 / 3 + 1 / 2),
    ],
)
def test_the_resistance_along_a_path(file, name, keys, expected):
    weights = es.read_graph(file(name), **keys).weights
    found = nx.resistance_distance(nx.Graph(weights), 0, weights.shape[0] - 1, "weight", False)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "ids", "edges"),
    [
        ("nested.graphml", "a|g|b|c|d", "02 23"),
        ("matrix.csv", "a|b|c|d", "01 12 23"),
        ("incidence.csv", "ann|bob|cy|dinner|picnic", "03 13 14 24"),
        ("sourceid.csv", "1|2|3", "01 12"),
        ("genes.csv", "AK3|MD2|TP1", "01 12"),
        ("quoted.csv", "#c|a|b|d", "02 03 12 13"),
        ("mixed.txt", "1|2|3|4|5", "01 12 23 34"),
        ("mixed1.txt", "1|2|3|4|5", "01 12 23 34"),
        ("iso.net", "a|b|c|d", "01 12"),
        ("plain.net", "a|b|c", "01 12"),
        ("sections.net", "Sam (1)|Sam (2)|3|4", "01 12 13"),
        ("modes.net", "1|2|3", "02 12"),
        ("drawn.net", "a|b|c", "01 12"),
        ("three.txt", "NA|1|2|3", "01 12 23"),
        ("hub.txt", "gate|hub|1|2", "01 02 12 23"),
        ("new.gexf", "a|b|c", "01 12"),
        ("blanklast.csv", "a|b|c|d", "01 12 23"),
        ("break.csv", "a|b|c", "01 12"),
        ("twice.gml", "1|2|3", "01 12"),
        ("samelabel.gml", "Sam (1)|Kim|Sam (3)", "01 12"),
        ("tuples.txt", "(0, 0)|(0, 1)|(1, 0)|(1, 1)", "01 02 13 23"),
        ("konect4.txt", "1|2|3", "01 12"),
        ("bipartite.txt", "left 1|left 2|right 1|right 2", "02 03 12"),
        ("accents.txt", "Zoë|a|b", "01 02"),
        ("snap.txt", "1|2|3", "01 12"),
        ("titled.csv", "ann|bob|cy", "01 12"),
        ("disabled.txt", "1|2|3", "01 12"),
    ],
)
def test_the_nodes_and_edges(file, name, ids, edges):
    graph = es.read_graph(file(name))
    assert graph.ids == ids.split("|")
    assert [f"{i}{j}" for i, j in np.argwhere(np.triu(graph.weights.toarray()))] == edges.split()


@pytest.mark.parametrize(
    ("name", "question", "answer", "edges"),
    [
        ("string.tsv", "`coexpression`, `combined_score`.*weight_column", {"weight_column": 4}, 2),
        ("directed.csv", "line 2.*line 3.*3 and 1.*merge", {"merge": "max"}, 2),
        ("films.csv", "header or an edge.*source_column", {"source_column": "actor"}, 2),
        ("films.csv", "header or an edge.*source_column", {"source_column": 1}, 3),
        ("square.txt", "edges or a matrix", {"source_column": 1, "target_column": 2}, 1),
        (
            "flights.csv",
            "`airline`, `origin`, `stop`, `fare`.*source_column and target_column",
            {"source_column": "origin", "target_column": "stop", "weight_column": "fare"},
            2,
        ),
    ],
)
def test_a_choice_is_a_question_that_a_key_settles(file, name, question, answer, edges):
    with pytest.raises(ValueError, match=question):
        es.read_graph(file(name))
    assert es.read_graph(file(name), **answer).weights.nnz == 2 * edges


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tag.txt", "line 1, '#red blue', may be a comment or a row"),
        ("stray.csv", "line 3 opens a quote"),
        ("joined.csv", "line 3.*repeats the header"),
        *((name, "not read.*GraphML") for name in ("page.html", "net.dot", "net.json")),
        *((name, "not read.*GraphML") for name in ("net.adjlist", "net.lgl", "dimacs.txt")),
        *((name, "not read.*GraphML") for name in ("picture.png", "pointer.csv", "faces.obj")),
        ("wide.net", "not 2 × 1, as it declares"),
    ],
)
def test_what_cannot_be_known_is_refused(file, name, message):
    with pytest.raises(ValueError, match=message):
        es.read_graph(file(name))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("value.gml", "3 nodes, 2 edges, weights from `value`"),
        ("snap.txt", "1 loop dropped; 1 one-way edge made two-way"),
        ("both.csv", "weights from `weight`; not used: `count`"),
        ("twice.gml", "1 repeat merged"),
        ("relations.net", "the relations `likes`, `helps` taken together"),
        ("infinite.gml", "nodes' attributes not used: `age`"),
        ("club.graphml", "nodes' attributes not used: `club`"),
        ("floats.csv", "1 node kept apart from a look-alike, as in `2.0`, `2`"),
        ("cases.txt", "1 node kept apart from a look-alike, as in `Ann`, `ann`"),
        ("disabled.txt", "1 line taken for comment"),
        ("titled.csv", "1 line above the table skipped"),
        ("counted.txt", "61 nodes, 60 edges, no weights; the first line taken for the numbers"),
    ],
)
def test_nothing_is_dropped_unmentioned(file, name, line):
    assert line in es.read_graph(file(name)).summary


def test_gephi_names_are_no_roles(file):
    labels = read_labels(file("chain-nodes.csv"), es.read_graph(file("chain.csv")).ids)
    assert labels == ["end", "mid", "mid", "mid", "mid", "end"]


@pytest.mark.parametrize(
    "name", ["tabs.txt", "blanknote.csv", "faces.obj", "verts.off", "cloud.ply", "custid.csv"]
)
def test_sixty_points_however_they_are_saved(file, name):
    cloud = es.read_points(file(name))
    assert cloud.points == pytest.approx(np.loadtxt(file("tabs.txt")), rel=1e-6)
    assert (cloud.faces is None) == (name != "faces.obj")


@pytest.mark.parametrize(
    ("name", "shape"),
    [("xcount.csv", (60, 3)), ("hex.csv", (3, 2)), ("tags.csv", (3, 2)), ("years.csv", (2, 3))],
)
def test_every_row_and_coordinate_is_kept(file, name, shape):
    assert es.read_points(file(name)).points.shape == shape


def test_a_number_that_may_be_an_id_is_a_question(file):
    path = file("account.csv", file("custid.csv").read_text().replace("CustomerID", "account"))
    with pytest.raises(ValueError, match=r"`account`.*id_column"):
        es.read_points(path)
    assert es.read_points(path, id_column="account").ids[0] == "49131"


def test_a_workbook(file):
    expected = pd.read_excel(file("book.xlsx"), engine="openpyxl")
    assert es.read_points(file("book.xlsx")).points.tolist() == expected.to_numpy().tolist()


def test_an_obj_keeps_its_vertices_across_textures_materials_and_objects(file):
    first = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nusemtl a\nf -4/1 -3/1 -2/2 -1/2\n"
    mesh = es.read_points(file("parts.obj", first + "v 0 0 1\nv 9 9 9\nusemtl b\nf 1/2 2/2 5/1"))
    assert mesh.points[:, 0].tolist() == [0, 1, 1, 0, 0, 9]
    assert sorted(map(sorted, mesh.faces.tolist())) == [[0, 1, 2], [0, 1, 4], [0, 2, 3]]


def test_an_off_file_has_any_polygons_and_all_that_it_declares(file):
    corners = "".join(f"{x} {y} 0 9 9 9 1\n" for x, y in ["00", "20", "21", "12", "01", "30"])
    text = f"COFF # a house and a porch\n6 2 0\n\n{corners}5 0 1 2 3 4\n"
    mesh = es.read_points(file("house.off", text + "3 1 5 2 255 0 0\n"))
    assert shapely.area(shapely.polygons(mesh.points[mesh.faces])).sum() == 3.5
    with pytest.raises(ValueError, match="ends before"):
        es.read_points(file("house.off", text))


def test_a_scan_with_blanks_after_its_values(file):
    header = "VERSION .7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 2\nHEIGHT 1\n"
    scan = es.read_points(file("s.pcd", header + "POINTS 2\nDATA ascii\n1 2  3 \n4 5 6 \n"))
    assert scan.points.tolist() == [[1, 2, 3], [4, 5, 6]]


def test_a_gap_is_named_with_its_column(file):
    with pytest.raises(ValueError, match=r"line 3.*'' for a number in `power`"):
        es.read_points(file("cars.csv", "mass,power\n1.5,2.5\n2.5,\n3.5,4.5"))


@pytest.mark.parametrize("index", [[30, 10, 20], range(10, 40, 10)])
def test_parquet_has_an_index_decimals_and_nulls(tmp_path, index):
    columns = {"a": [0.5, 1.5, 4.0], "price": list(map(Decimal, ["1.25", "2.50", "0.75"]))}
    frame = pd.DataFrame(columns | {"kind": pd.Categorical(["u", None, "u"])}, index)
    frame.rename_axis("barcode").to_parquet(tmp_path / "p.parquet")
    cloud = es.read_points(tmp_path / "p.parquet")
    assert (cloud.ids, cloud.colors.tolist()) == (list(map(str, index)), ["u", "", "u"])
    assert cloud.points.tolist() == [[0.5, 1.25], [1.5, 2.5], [4, 0.75]]


@pytest.mark.parametrize(
    ("name", "piece", "area", "line"),
    [
        ("selig.dat", 1, 0.1, "1 line of title"),
        ("remarks.dat", 1, 0.1, "2 lines of title or remarks"),
        ("lednicer.dat", 1, 0.075, "Lednicer"),
        ("island.geojson", 1, 16, "1 other piece with 0.0312% of the area left out"),
        ("island.geojson", 2, 0.005, "1 other piece"),
        ("spike.geojson", 1, 16, "mended"),
        ("touch.geojson", 1, 14, "mended"),
        ("collection.wkt", 1, 16, "1 other shape"),
    ],
)
def test_the_area_of_a_polygon(file, name, piece, area, line):
    wkt = read_polygon(file(name), "none", piece, notes := [])
    assert shapely.from_wkt(wkt).area == pytest.approx(area)
    assert line in notes[0]


def test_degrees_are_projected(file, tmp_path):
    def measure(path, projection="auto"):
        polygon = shapely.from_wkt(read_polygon(path, projection))
        return polygon.area, polygon.bounds[2] - polygon.bounds[0]

    box = shapely.box(7, 45.9, 7.2, 46.1)
    band = math.degrees(math.sin(math.radians(46.1)) - math.sin(math.radians(45.9)))
    on_sphere = pytest.approx((0.2 * band, 0.2 * math.cos(math.radians(45.9))), rel=1e-4)
    planar = pytest.approx((0.04, 0.2))
    assert measure(path := file("alps.json", shapely.to_geojson(box))) == on_sphere
    assert measure(path, "none") == planar
    read_polygon(file("wide.json", shapely.to_geojson(shapely.box(0, 0, 9, 9))), notes=(line := []))
    assert line[0].startswith("4 vertices")  # though the projected sides bend
    assert measure(file("alps.wkt", box.wkt)) == planar
    assert measure(file("alps.wkt", box.wkt), "equal_area") == on_sphere
    metres = box.__geo_interface__ | {"crs": {"properties": {"name": "EPSG:2056"}}}
    assert measure(file("metres.json", json.dumps(metres))) == planar
    assert measure(file("far.json", shapely.to_geojson(shapely.box(0, 0, 2, 500)))) == (1000, 2)
    with shapefile.Writer(str(tmp_path / "alps")) as writer:
        writer.field("name", "C")
        writer.shape(box)
        writer.record("plot")
    assert measure(tmp_path / "alps.shp") == planar
    file("alps.prj", 'GEOGCS["GCS_WGS_1984"]')
    assert measure(tmp_path / "alps.shp") == on_sphere


@pytest.mark.parametrize("name", ["Stars", "stars"])
def test_a_file_goes_before_a_built_in_name(file, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    file(name, "a b\nb c")
    study = resolve({"studies": {"mine": {"kind": "kernels", "graph": name}}})["mine"]
    assert study.load_graph().ids == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("kind", "key", "name", "line"),
    [
        ("roles", "graph", "plain.net", "3 nodes, 2 edges"),
        ("spectrum", "graph", "plain.net", "3 nodes, 2 edges"),
        ("spectrum", "points", "cloud.ply", "60 points"),
        ("embedding", "points", "cloud.ply", "60 points"),
    ],
)
def test_a_study_has_its_line_and_no_job_reads_again(tmp_path, monkeypatch, kind, key, name, line):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / name).write_bytes((INPUTS / name).read_bytes())
    study = resolve({"studies": {"mine": {"kind": kind, key: name}}})["mine"]
    assert study.readings()[0].startswith(f"{name}: {line}")
    expected = study.sources(), study.readings(), [c.key for c in study.computations()]
    sent = pickle.dumps(study)  # as to a job on a cluster
    sources.READ.clear()
    path.unlink()
    study = pickle.loads(sent)
    assert (study.sources(), study.readings(), [c.key for c in study.computations()]) == expected
