import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensweep.io.graphs import read_graph, read_labels
from eigensweep.io.points import read_points
from eigensweep.io.polygons import read_polygon

CELLS = ["0", "1", "2.5", "1,250", "NA", "", "a", "x", "y", "id", "source", "target", "weight"]
CELLS += ["label", "node", '"', '"a b"', "#", "1e999", "{}", "12%"]
LINES = st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=6)
READERS = [read_graph, read_points, read_polygon, lambda path: read_labels(path, ["0", "1", "a"])]


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(LINES, st.sampled_from(",; \t"))
def test_a_jumble_is_read_or_refused_by_name(tmp_path, lines, separator):
    (path := tmp_path / "jumble").write_text("\n".join(map(separator.join, lines)))
    for read in READERS:
        try:
            read(path)
        except ValueError as error:
            assert str(error).startswith(f"{path} gives no ")


@given(
    st.sampled_from([",", ";", "\t", " ", " | "]),
    st.sampled_from(["", "A survey\n\n", "# note\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.booleans(),
    st.integers(3, 60),
)
def test_how_a_table_is_saved_changes_no_point(tmp_path, separator, title, end, commas, size):
    points = np.random.default_rng(size).normal(size=(size, 3)) * [1, 1e4, 1e-7]
    sign = "," if commas and separator != "," else "."
    rows = [[f"{i:03}", *(str(x).replace(".", sign) for x in row)] for i, row in enumerate(points)]
    text = end.join(map(separator.join, [["ID", "x", "y", "z"], *rows]))
    (tmp_path / "saved").write_text(title + text, newline="")
    table = read_points(tmp_path / "saved")
    assert (table.ids, table.points.tolist()) == ([row[0] for row in rows], points.tolist())
