"""Files that are large, or say that they are, under a cap on memory and on processor time."""

import gzip
import json
import os
import resource
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
import shapely
from project import ROOT

PROGRAM = """
import eigensweep as es
from pathlib import Path
from eigensweep.config.files import read_settings
from eigensweep.io.polygons import read_polygon
for call in {calls!r}:
    try:
        print(eval(call))
    except ValueError as error:
        print(error)
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory in /proc")


def capped(folder, words, seconds):
    return subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT / "src")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        capture_output=True,
        text=True,
    )


def answers(folder, calls, megabytes=300, seconds=8):
    """What each call gives or raises, in one new process. The caps cover its imports too."""
    done = capped(folder, ["-c", PROGRAM.format(calls=calls)], seconds)
    assert done.returncode == 0, done.stderr
    *lines, peak = done.stdout.splitlines()
    assert len(lines) == len(calls) and int(peak) / 1000 < megabytes
    return lines


def test_a_declared_size_is_refused_before_it_is_allocated(tmp_path):
    for size in (5 * 10**7, 10**30):
        text = f"%%MatrixMarket matrix coordinate real general\n{size} {size} 1\n1 2 1\n".encode()
        (tmp_path / f"{size}.mtx").write_bytes(text)
        (tmp_path / f"{size}.mtx.gz").write_bytes(gzip.compress(text))
        shape = np.array([size, size], dtype=np.int64 if size < 2**63 else float)
        np.savez(tmp_path / f"{size}.npz", format=b"coo", shape=shape, row=[0], col=[1], data=[1])
        with (tmp_path / f"{size}.npy").open("wb") as file:
            header = {"descr": "<f8", "fortran_order": False, "shape": (size, 3)}
            np.lib.format.write_array_header_1_0(file, header)
    block = pa.table({"x": pa.nulls(10**6, pa.float64())})
    pq.write_table(pa.concat_tables([block] * 50), tmp_path / "rows.parquet")
    calls = [
        f"es.read_{'points' if file.suffix in ('.npy', '.parquet') else 'graph'}({file.name!r})"
        for file in tmp_path.iterdir()
    ]
    assert all("declares" in line for line in answers(tmp_path, calls))


def test_a_large_edge_list_takes_a_small_multiple_of_its_size(tmp_path):
    ends = np.random.default_rng(0).integers(100_000, 200_000, size=(2, 14_000_000), dtype=np.int32)
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=" ")
    pyarrow.csv.write_csv(pa.table(list(ends), ["a", "b"]), path := tmp_path / "big.txt", options)
    assert path.stat().st_size == 196e6
    (line,) = answers(tmp_path, ["es.read_graph('big.txt').summary"], 6 * 196, seconds=60)
    path.unlink()
    assert line.startswith("100,000 nodes, 13,98")


def test_one_long_cell_costs_no_more_than_itself(tmp_path):
    rows = [f"{i}.5,{i % 7}.5,{'long' * 5000 if i == 9 else 'short'}" for i in range(20_000)]
    (tmp_path / "p.csv").write_text("\n".join(["x,y,note", *rows]))
    calls = [
        "es.read_points('p.csv').colors.astype(str).shape",
        "len(es.read_points('p.csv', id_column='note').ids[9])",
        "len(es.read_graph('p.csv', source_column='x', target_column=3, weight_column='y').ids)",
    ]
    assert answers(tmp_path, calls) == ["(20000,)", "20000", "20002"]


def test_deep_nesting_and_aliases_get_one_short_line(tmp_path):
    deep = "[" * 10_000 + "]" * 10_000
    (tmp_path / "deep.yaml").write_text(f"custom: {deep}")
    (tmp_path / "deep.json").write_text(f'{{"type": "Polygon", "coordinates": {deep}}}')
    (tmp_path / "deep.gml").write_text("graph [ " + "a [ " * 10_000 + "] " * 10_001)
    levels = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 10)]
    (tmp_path / "wide.yaml").write_text("\n".join(["a0: &a0 [x]", *levels]))
    calls = ["read_settings(Path('deep.yaml'))", "read_polygon(Path('deep.json'))"]
    calls += ["es.read_graph('deep.gml')", "read_settings(Path('wide.yaml'))"]
    *nested, aliases = answers(tmp_path, calls)
    assert all(line.endswith("nested too deeply") and len(line) < 80 for line in nested)
    assert aliases == "wide.yaml, line 1: it stands for over 100,000 values"


def test_thousands_of_huge_embeddings_are_planned_at_once(tmp_path):
    study = {"kind": "embedding", "samples": 10**6, "seed": list(range(2000))}
    (tmp_path / "huge.json").write_text(json.dumps({"studies": {"huge": study}}))
    done = capped(tmp_path, ["-m", "eigensweep", "status", "huge.json"], seconds=8)
    assert "0 of 2,000" in done.stdout, done.stderr


def test_the_limit_on_vertices_is_exact(tmp_path):
    for count in (20_000, 20_001):
        turns = np.exp(2j * np.pi * np.arange(count) / count)
        np.savetxt(tmp_path / f"{count}.txt", np.column_stack([turns.real, turns.imag]))
    calls = [f"read_polygon(Path('{count}.txt'))" for count in (20_000, 20_001)]
    wkt, refusal = answers(tmp_path, calls)
    assert len(shapely.from_wkt(wkt).exterior.coords) == 20_001
    assert "20,001 vertices" in refusal
