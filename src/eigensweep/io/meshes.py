"""The points of a mesh or a scan: PLY, OBJ, OFF and STL through trimesh, and PCD through pypcd4."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from eigensweep.io.files import counted, read_bytes, read_text, require_size, suffix, unused

MESHES = (".ply", ".obj", ".off", ".stl", ".pcd")
_CUT_SHORT = "it ends before all that its header declares"


def read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    """The vertices in the file's order, any faces as triangles, and notes."""
    match kind := suffix(path)[1:]:
        case "pcd":
            return _scan(read_bytes(path))
        case "obj":
            content, note = _bare_obj(read_text(path).encode())
        case "stl":
            content, note = read_bytes(path), ""
        case _:
            content = _off_as_ply(read_text(path)) if kind == "off" else read_bytes(path)
            kind, note = "ply", _check_ply(content)
    import trimesh

    options: dict[str, Any] = {"maintain_order": True, "fix_texture": False, "skip_materials": True}
    try:
        scene = trimesh.load_scene(io.BytesIO(content), kind, process=False, **options)
    except ValueError as error:
        if "unexpected length" not in str(error):
            raise
        raise ValueError(
            f"{_CUT_SHORT}, or mixes triangles with other faces. Save it as text"
        ) from None
    if not scene.geometry:
        raise ValueError("it has no vertices")
    points, faces = trimesh.util.append_faces(
        [part.vertices for part in scene.geometry.values()],
        [getattr(part, "faces", []) for part in scene.geometry.values()],
    )
    if len(faces) and not 0 <= faces.min() <= faces.max() < len(points):
        raise ValueError("a face names a vertex that it does not have")
    if kind == "stl":  # which lists each triangle's corners anew
        points, places = np.unique(points + 0.0, axis=0, return_inverse=True)
        faces = places.reshape(-1)[faces]
    return points, faces if len(faces) else None, [note]


def _check_ply(content: bytes) -> str:
    """Check the sizes that it declares, and name the properties that are not used."""
    start, _, body = content.partition(b"end_header")
    header = start.decode("latin-1")
    declared = [int(count) for count in re.findall(r"(?m)^element +\S+ +(\d+)", header)]
    require_size(max(declared, default=0))
    if "format ascii" in header and body.rstrip().count(b"\n") < sum(declared):
        raise ValueError(_CUT_SHORT)
    names = dict.fromkeys(re.findall(r"(?m)^property .*?(\S+)\s*$", header))
    return unused([name for name in names if not re.fullmatch("[xyz]|vertex_ind.*", name)])


def _bare_obj(content: bytes) -> tuple[bytes, str]:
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
    return b"\n".join(kept), unused(sorted(others))


def _off_as_ply(text: str) -> bytes:
    """They differ only in the header, and trimesh's OFF reader fails on a pentagon."""
    text = re.sub(r"\n\s+", "\n", re.sub("#.*", "", text)).strip()
    if not (found := re.match(r"[STCN]*OFF\s*(\d+)\s+(\d+).*", text)):
        raise ValueError("it lacks OFF's header")
    axes = "".join(f"property double {axis}\n" for axis in "xyz")
    faces = f"element face {found[2]}\nproperty list int int vertex_indices\n"
    header = f"ply\nformat ascii 1.0\nelement vertex {found[1]}\n{axes}{faces}end_header"
    return (header + text[found.end() :]).encode()


def _scan(content: bytes) -> tuple[np.ndarray, None, list[str]]:
    from pypcd4 import PointCloud

    if not (declared := re.search(rb"(?m)^POINTS +(\d+)", content)):
        raise ValueError("it has no PCD header")
    require_size(int(declared[1]))
    if re.search(rb"(?m)^DATA +ascii", content):  # pypcd4 takes each further blank for a value
        content = b"\n".join(b" ".join(line.split()) for line in content.splitlines())
    cloud = PointCloud.from_fileobj(io.BytesIO(content))  # type: ignore[arg-type]
    points = cloud.numpy(("x", "y", "z")).astype(float).reshape(-1, 3)
    if len(points) < int(declared[1]):
        raise ValueError(_CUT_SHORT)
    # A depth camera writes NaN for each pixel at which it saw nothing.
    seen = np.isfinite(points).all(axis=1)
    others = [name for name in cloud.fields if name not in ("x", "y", "z") and name[0] != "#"]
    return points[seen], None, [counted((~seen).sum(), "empty point", "dropped"), unused(others)]
