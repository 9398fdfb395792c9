"""The points of a mesh or a scan: PLY, OBJ, OFF and STL through trimesh, and PCD through pypcd4."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from eigensweep.io.files import counted, read_bytes, read_text, require_size, suffix, unused

MESHES = (".ply", ".obj", ".off", ".stl", ".pcd")


def read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    """The vertices in the file's order, any faces as triangles, and notes."""
    kind = suffix(path)
    if kind == ".pcd":
        return _scan(read_bytes(path))
    import trimesh

    content = read_text(path).encode() if kind in (".obj", ".off") else read_bytes(path)
    declared: list[int] = []
    notes: list[str] = []
    if kind == ".obj":
        content, notes = _bare_obj(content)
    elif kind == ".ply":
        header = content.partition(b"end_header")[0].decode("latin-1")
        declared = [int(n) for n in re.findall(r"^element +(?:vertex|face) +(\d+)", header, re.M)]
        require_size(max(declared, default=0))
        properties = re.findall(r"^property .*?(\S+)\s*$", header, re.M)
        notes = [
            unused(
                [p for p in dict.fromkeys(properties) if not re.fullmatch("[xyz]|vertex_ind.*", p)]
            )
        ]
    options: dict[str, Any] = {"maintain_order": True, "fix_texture": False, "skip_materials": True}
    scene = trimesh.load_scene(io.BytesIO(content), kind[1:], process=False, **options)
    parts = list(scene.geometry.values())
    if not parts:
        raise ValueError("it has no vertices")
    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    points = np.vstack([part.vertices for part in parts]).astype(float)
    faces = np.vstack(
        [
            np.reshape(getattr(p, "faces", []), (-1, 3)) + s
            for p, s in zip(parts, starts, strict=False)
        ]
    ).astype(np.int64)
    if any(d > found for d, found in zip(declared, (len(points), len(faces)), strict=False)):
        raise ValueError("it ends before all that its header declares")
    if len(faces) and not 0 <= faces.min() <= faces.max() < len(points):
        raise ValueError("a face names a vertex that it does not have")
    if kind == ".stl":  # which lists each triangle's corners anew
        points, places = np.unique(points + 0.0, axis=0, return_inverse=True)
        faces = places.reshape(-1)[faces]
    return points, faces if len(faces) else None, notes


def _bare_obj(content: bytes) -> tuple[bytes, list[str]]:
    """Only vertices and faces: trimesh cuts a surface where its texture or material changes."""
    lines = re.findall(rb"(?m)^[ \t]*([a-z]+)[ \t]+([^#\n]*)", content.replace(b"\\\n", b" "))
    kept, count = [], 0
    for key, rest in lines:
        if key == b"v":
            count += 1
            kept.append(b"v " + b" ".join(rest.split()[:3]))
        elif key == b"f":
            # A negative index counts back from here, and not, as in trimesh, from the file's end.
            corners = (int(corner.partition(b"/")[0]) for corner in rest.split())
            kept.append(b"f " + b" ".join(b"%d" % (i + (count + 1) * (i < 0)) for i in corners))
    others = {key.decode() for key, _ in lines} - {"v", "f", "g", "o", "s", "mtllib"}
    return b"\n".join(kept), [unused(sorted(others))]


def _scan(content: bytes) -> tuple[np.ndarray, None, list[str]]:
    from pypcd4 import PointCloud

    if not (declared := re.search(rb"(?m)^POINTS +(\d+)", content)):
        raise ValueError("it has no PCD header")
    require_size(int(declared[1]))
    cloud = PointCloud.from_fileobj(io.BytesIO(content))  # type: ignore[arg-type]
    points = cloud.numpy(("x", "y", "z")).astype(float).reshape(-1, 3)
    if len(points) < int(declared[1]):
        raise ValueError("it ends before all that its header declares")
    # A depth camera writes NaN for each pixel at which it saw nothing.
    seen = np.isfinite(points).all(axis=1)
    others = [name for name in cloud.fields if name not in ("x", "y", "z") and name[0] != "#"]
    return points[seen], None, [counted((~seen).sum(), "empty point", "dropped"), unused(others)]
