import json

import pytest
import shapely

from eigensweep.io.polygons import read_polygon

SHAPE = shapely.Polygon([(0, 0), (2.5, 0), (2.5, 1), (-1, 1.5)])
RING = [[0, 0], [2.5, 0], [2.5, 1], [-1, 1.5], [0, 0]]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "shape").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return read_polygon(tmp_path / "shape", projection="none")

    return read


def features(*geometries):
    listed = [{"type": "Feature", "geometry": g and g.__geo_interface__} for g in geometries]
    return json.dumps({"type": "FeatureCollection", "features": listed})


@pytest.mark.parametrize(
    "content",
    [
        "SRID=4326;polygon z((2.5 1 9,2.5 0 9,\r\n0 0 9,-1 1.5 9,2.5 1 9))",
        'id,WKT\n1,"POLYGON ((0 0, 2.5 0, 2.5 1, -1 1.5, 0 0))"',
        json.dumps({"type": "Polygon", "coordinates": [RING]}),
        json.dumps(RING),
        features(SHAPE, None, shapely.Point(9, 9)),
        "0 0\n2.5 0\n2.5 0\n2.5 1\n-1 1.5\n",
        "\ufeffMy plot, 2024\r\n\r\nX;Y\r\n0;0\r\n;\r\n2,5;0\r\n2,5;1\r\n−1;1,5\r\n0;0\r\n",
        '# corners\nid,y,x\n1,0,0\n2,0,"2,5"\n3,1,2.5\n4,1.5,-1',
        "x\ty\n0\t0\n2,5\t0\n2,5\t1\n-1\t1,5".encode("utf-16"),
        "A 0 0\nB 2.5 0\nC 2.5 1\nD -1 1.5",
        "0, 0\n2.5, 0\n2.5, 1\n-1, 1.5",
        "2.5, 0\n2.5, 1\n-1, 1.5\n0., 0",
    ],
)
def test_every_way_to_save_a_polygon_gives_the_same_one(read, content):
    assert read(content) == read(SHAPE.wkt)
    assert shapely.from_wkt(read(content)).equals(SHAPE)


def test_a_second_ring_of_vertices_is_a_hole(read):
    assert shapely.from_wkt(read("0 0\n4 0\n4 4\n0 4\n0 0\n1 1\n2 1\n2 2\n1 2")).area == 15


@pytest.mark.parametrize("gap", [0, 1e-8])
def test_adjoining_polygons_are_united(read, gap):
    whole = shapely.from_wkt(read(features(shapely.box(0, 0, 1, 1), shapely.box(1 + gap, 0, 3, 1))))
    assert (whole.area, whole.length) == pytest.approx((3, 8))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0 0\n2 2\n2 0\n0 2", r"self-intersection at \(1, 1\)"),
        ("0 0\n1 O\n1 1\n0 1", "line 2, '1 O'"),
        ("O 0\n1 0\n1 1\n0 1", "line 1, 'O 0'"),
        ("0\n1 0\n1 1\n0 1", "line 1, '0'"),
        ("0 0\n1 0\n1 1\ntotal", "line 4"),
        ("0\t0\n1,250\t0\n1,250\t900", "'1,250' may be a decimal or thousands"),
        ("1 0 0\n2 1 0\n3 1 1", "header that names x and y"),
        ("x,y\n#DIV/0!,0\n1,0\n1,1\n0,1", "line 2"),
        ("0 0\n1 1", "under three vertices"),
        ("POLYGON ((0 0, 1 0, 1 1))", "closed"),
        ("POLYGON ((0 0, 1 0, nan 1, 0 0))", "not a finite number"),
        ("POLYGON ((0 0, 1 0, one 1, 0 0))", "not valid.*'one'"),
        ("POLYGON ((0 0, 1 0, 1 1, 0 0))\nPOLYGON ((5 5, 6 5", "brackets"),
        ('{"type": "Point", "coordinates": [0, 0]}', "no polygon"),
        ('{"type": "Polygon"', "line 1"),
        ('{"name": 1}', "not valid GeoJSON"),
        ("", "empty"),
        (bytes(range(256)), "this format is not read"),
    ],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)
