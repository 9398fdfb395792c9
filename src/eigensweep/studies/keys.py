"""Cache keys: a hash of everything that can change a result, and of nothing else."""

import ast
import hashlib
import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from eigensweep.places import PACKAGE

# The libraries whose release can change a number or a figure: import name to distribution.
LIBRARIES = {
    name: name
    for name in (
        "numpy",
        "scipy",
        "numba",
        "pyamg",
        "shapely",
        "pandas",
        "matplotlib",
        "seaborn",
        "typst",
    )
} | {"skfem": "scikit-fem", "sklearn": "scikit-learn", "networkx": "networkx"}
# Filled before any key is made, if jobs will run with other libraries than this process has.
JOB_VERSIONS: dict[str, str] = {}
_STATEMENT_LISTS = ("body", "orelse", "finalbody", "handlers", "cases")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def array_digest(*arrays: Any) -> str:
    """Of their shapes and values."""
    content = (hashlib.sha256(array.tobytes()).hexdigest() for array in arrays)
    return digest([array.shape for array in arrays], *content)


@cache
def source_stamp() -> str:
    """Changes with any file of the package, or with the Python. Far quicker than `code_key`."""
    return digest(sys.prefix, sorted(path.stat().st_ctime_ns for path in PACKAGE.rglob("*.py")))


@cache
def code_key(source: Path) -> str:
    """A hash of this source, all that it imports from the package, and the libraries they use."""
    source_stamp()  # before any source is read
    seen: dict[Path, str] = {}
    libraries = set()
    waiting = [source]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen[path], imports = _read(path)
            libraries |= {name.partition(".")[0] for name in imports} & LIBRARIES.keys()
            # Importing a module runs its package's __init__ too.
            packages = (name.rpartition(".")[0] for name in imports)
            waiting += filter(None, map(module_path, {*imports, *packages}))
    return digest(sorted(seen.values()), {name: _version(name) for name in libraries})


@cache
def module_path(name: str) -> Path | None:
    """The source of one of the package's own modules."""
    top, *inside = name.split(".")
    if top != "eigensweep" or not inside:
        return None
    place = PACKAGE.joinpath(*inside)
    return next(filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py")), None)


@cache
def _version(name: str) -> str:
    from importlib.metadata import version

    return JOB_VERSIONS.get(LIBRARIES[name]) or version(LIBRARIES[name])


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    """A hash of the code without its comments, docstrings and layout, and what it imports."""
    tree = ast.parse(path.read_bytes(), path)
    imports = []
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = path.parents[node.level - 1] if node.level else None
            base = parents.relative_to(PACKAGE.parent).parts if parents else ()
            module = ".".join(filter(None, (*base, node.module)))
            imports += [module, *(f"{module}.{alias.name}" for alias in node.names)]
        for field in _STATEMENT_LISTS:
            if statements := getattr(node, field, None):
                statements[:] = [item for item in statements if not _is_docstring(item)]
                nodes += statements
    return digest(_spelled(tree)), imports


def _spelled(node: object) -> str:
    """A syntax tree as text. Unlike `ast.unparse`, it is the same in every version of Python."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # some versions put empty pieces into f-strings
        return f"f{_spelled([part for part in node.values if getattr(part, 'value', 0) != ''])}"
    if isinstance(node, ast.AST):
        fields = (f"{name}={_spelled(value)}" for name, value in ast.iter_fields(node) if value)
        return f"{type(node).__name__}({','.join(fields)})"
    return f"[{','.join(map(_spelled, node))}]" if isinstance(node, list) else ascii(node)


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
