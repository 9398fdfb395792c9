"""Cache keys: a hash of everything that can change a result, and of nothing else."""

import ast
import hashlib
import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from eigensweep.places import PACKAGE, SCRIPTS, SNAPSHOTS, STATE

# The libraries whose release can change a number or a figure: import name to distribution.
_NAMED_ALIKE = "numpy scipy numba pyamg qdldl shapely pandas networkx matplotlib typst"
LIBRARIES = {name: name for name in _NAMED_ALIKE.split()}
LIBRARIES |= {"skfem": "scikit-fem", "sklearn": "scikit-learn"}
# Filled before any key is made, if jobs will run with other libraries than this process has.
JOB_VERSIONS: dict[str, str] = {}
# Parsing the package takes a sixth of a run with nothing to do, so a run keeps what it found.
PARSED = STATE / "parsed.json"
_OWN_SOURCE = Path(__file__).read_bytes()
_parsed_now: dict[str, tuple[str, list[str]]] = {}


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def snapshot(content: bytes, suffix: str) -> str:
    """Keep what was read from a user's file under its hash, so that no later edit reaches a job."""
    path = SNAPSHOTS / f"{hashlib.sha256(content).hexdigest()[:20]}{suffix}"
    if not path.exists() or path.stat().st_size != len(content):
        SNAPSHOTS.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return str(path)


@cache
def source_stamp() -> str:
    """Changes with any source file, or with the Python. Far quicker than `code_key`."""
    files = [*PACKAGE.rglob("*.py"), *SCRIPTS.glob("*.py")]
    return digest(sys.prefix, sorted(path.stat().st_ctime_ns for path in files))


@cache
def code_key(script: str) -> str:
    """A hash of a script, all that it imports from the package, and the libraries they use."""
    source_stamp()  # before any source is read
    seen: dict[Path, str] = {}
    waiting, libraries = [SCRIPTS / f"{script}.py"], set()
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen[path], imports = _read(path)
            libraries |= {name.partition(".")[0] for name in imports} & LIBRARIES.keys()
            waiting += [file for name in imports for file in _sources(name)]
    return digest(sorted(seen.values()), {name: _version(LIBRARIES[name]) for name in libraries})


@cache
def _sources(module: str) -> list[Path]:
    """The package's own files that importing this name runs, `__init__` files included."""
    top, *inside = module.split(".")
    places = [PACKAGE.joinpath(*inside[: depth + 1]) for depth in range(len(inside))]
    files = (file for place in places for file in (place.with_suffix(".py"), place / "__init__.py"))
    return list(filter(Path.is_file, files)) if top == PACKAGE.name else []


@cache
def _version(distribution: str) -> str:
    from importlib.metadata import version

    return JOB_VERSIONS.get(distribution) or version(distribution)


def keep_parsed() -> None:
    if _parsed_now.keys() != _parsed_earlier().keys():
        PARSED.write_text(json.dumps(_parsed_now))


@cache
def _parsed_earlier() -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return json.loads(PARSED.read_bytes())
    return {}


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    source = path.read_bytes()
    # This module's own source is part of the name, since it says how a file is hashed.
    name = hashlib.sha256(bytes(path) + source + _OWN_SOURCE).hexdigest()
    return _parsed_now.setdefault(name, _parsed_earlier().get(name) or _parse(path, source))


def _parse(path: Path, source: bytes) -> tuple[str, list[str]]:
    """A hash of the code without its comments, docstrings and layout, and what it imports."""
    imports: list[str] = []

    def spelled(node: Any) -> str:
        """Unlike `ast.dump`, this is the same in every version of Python."""
        kind: Any = type(node)  # compared by identity, as this runs for every node of the package
        if kind is ast.Name:
            return node.id
        if kind is list:
            return f"[{','.join([spelled(item) for item in node if not _is_docstring(item)])}]"
        if kind is ast.Constant:
            return ascii(node.value)
        if kind is ast.JoinedStr:  # some versions put empty pieces into f-strings
            return f"f{spelled([part for part in node.values if getattr(part, 'value', 0) != ''])}"
        if not issubclass(kind, ast.AST):
            return ascii(node)
        if kind is ast.Import:
            imports.extend(alias.name for alias in node.names)
        elif kind is ast.ImportFrom:
            start = path.parents[node.level - 1].relative_to(PACKAGE.parent) if node.level else ""
            module = ".".join(filter(None, (*Path(start).parts, node.module)))
            imports.extend(f"{module}.{alias.name}" for alias in node.names)
        spelling = kind.__name__ + "("
        for name in kind._fields:
            if (value := getattr(node, name)) and name != "ctx":
                spelling += f"{name}={spelled(value)},"
        return spelling + ")"

    return digest(spelled(ast.parse(source, path))), imports


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
