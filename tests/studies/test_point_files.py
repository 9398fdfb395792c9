import numpy as np
import pandas as pd
import pytest

from eigensweep.io.points import read_points

POINTS = [[0.5, 1.0], [1.5, -2.25], [3.0, 4.5]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="points.csv", **options):
        (tmp_path / name).write_text(content, "utf-8")
        return read_points(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    ("content", "ids", "colors"),
    [
        ("0.5 1\n1.5 -2.25\n3 4.5", "1 2 3", None),
        ("ID,x,y,Class\n007,0.5,1,2\nNA,1.5,-2.25,2\n9,3,4.5,7", "007 NA 9", [2, 2, 7]),
        (
            "\ufeffA survey;;\r\n\r\nx;y;species\r\n0,5;1;oak\r\n1,5;-2,25;oak\r\n3;4,5;elm",
            "1 2 3",
            ["oak", "oak", "elm"],
        ),
        (",x,y\n0,0.5,1\n1,1.5,-2.25\n2,3,4.5", "0 1 2", None),
        (",0,1\n7,0.5,1\n1,1.5,-2.25\n4,3,4.5", "7 1 4", None),
        ("x,y,class\nm,s,-\n0.5,1,4\n1.5,-2.25,5\n3,4.5,4", "1 2 3", [4, 5, 4]),
        ("a\t0.5\t1\nb\t1.5\t-2.25\nc\t3\t4.5", "a b c", None),
        ("x,y,r,g,b\n0.5,1,9,8,7\n1.5,-2.25,1,2,3\n3,4.5,5,5,5", "1 2 3", [9, 1, 5]),
    ],
)
def test_ids_and_colours_are_never_coordinates(read, content, ids, colors):
    table = read(content)
    assert table.points.tolist() == POINTS
    assert table.ids == ids.split()
    assert (table.colors if colors is None else table.colors.tolist()) == colors


def test_the_other_formats(read, tmp_path):
    pd.DataFrame(POINTS, ["p", "q", "r"], ["x", "y"]).to_parquet(tmp_path / "p.parquet")
    np.save(tmp_path / "p.npy", POINTS)
    assert read_points(tmp_path / "p.parquet").ids == ["p", "q", "r"]
    for name in ("p.parquet", "p.npy"):
        assert read_points(tmp_path / name).points.tolist() == POINTS
    assert read("0.5 1.5 2.5 117 73 49\n3.5 4.5 5.5 91 87 74", "scan.XYZ").points.shape == (2, 3)


@pytest.mark.parametrize("width", [3, 6000])
@pytest.mark.parametrize("index", [False, True])
def test_pandas_numbering_of_the_columns_is_no_point(tmp_path, width, index):
    points = np.random.default_rng(0).normal(size=(5, width))
    pd.DataFrame(points).to_csv(tmp_path / "p.csv", index=index)
    assert read_points(tmp_path / "p.csv").points.tolist() == points.tolist()


def test_a_gap_in_a_column_that_is_not_used_does_no_harm(read):
    content = "age,x,y\n31,0.5,1\nNA,1.5,-2.25\n47,3,4.5"
    assert read(content, columns=["x", "y"]).points.tolist() == POINTS


def test_a_doubtful_column_must_be_named(read):
    content = "0.5 1 2\n1.5 -2.25 0\n3 4.5 2"
    with pytest.raises(ValueError, match="column 3 has only whole numbers"):
        read(content)
    assert read(content, color_column="3").points.tolist() == POINTS
    assert read(content, columns=["1", "2", "3"]).points.shape == (3, 3)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x,y\n1,2\n3,NA\n5,6\n7,8", {}, "line 3.*'NA' for a number"),
        ("x,y,z\n1,2,3\n4,5\n5,6,7", {}, "line 3"),
        ("x,y\n1,2\n3,4", {"color_column": "kind"}, "no column 'kind', only x, y"),
        ("id,x,y,kind\na,1,2,p\nb,3,4,q\nTotal,4,6,", {}, "line 4.*summary"),
        ("id,x,y,kind\na,1,2,p\nb,3,4,q\nc,4,6", {}, "line 4"),
        ("x,y\n1,2\n3,inf\n5,6\n7,8", {}, "line 3.*'inf' for a number"),
        ("0,1\n0.5,1.0\n1.5,-2.25", {}, "line 1.*may be a point or a header"),
        ("x,y,z\n1,2,NA\n3,4,NA\n5,6,7", {}, "line 2.*'NA' for a number"),
        ("x;y\n1;1.200,5\n3;2.400,5\n5;6", {}, "line 2.*'1.200,5' for a number"),
        ("just words\nand more", {}, "line 2"),
    ],
)
def test_a_fault_is_named(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)
