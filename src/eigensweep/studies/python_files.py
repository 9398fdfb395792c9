"""From `my.py:name` in a config to the definition that jobs and keys get."""

import ast
import re
import tokenize
from collections.abc import Iterator
from pathlib import Path

from eigensweep.geometry.domains import domain
from eigensweep.geometry.own import OwnDomain
from eigensweep.geometry.spacing import doubt
from eigensweep.studies.sources import once, once_a_run, reading_line
from eigensweep.user_code import define, user_code


def names_python(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r".+\.py(:\s*\w*)?", value.strip()))


def python_name(value: str) -> str:
    """`value` as the config keeps it, once its file is known to exist."""
    file, _, name = value.strip().rpartition(".py")
    file, name = f"{file}.py", name.lstrip(": ")
    if not Path(file).expanduser().is_file():
        raise ValueError(f"there is no file {file}, looking from {Path.cwd()}")
    if not name:
        raise ValueError(f"add the name of a function or class in it, as in {file}:name")
    # In a table, a spreadsheet would take such a name for a formula.
    return f"{'./' * file.startswith(('=', '+', '-', '@'))}{file}:{name}"


def python_file(value: str) -> Path:
    return Path(value.rpartition(":")[0]).expanduser()


@once_a_run
def python_definition(value: str) -> str:
    file = python_file(value)
    sources, waiting = {}, [Path(file.name)]
    while waiting:
        if (path := waiting.pop()).as_posix() not in sources:
            sources[path.as_posix()], tree = _read(file.parent / path)
            waiting += [p for p in _imported(tree, path) if (file.parent / p).is_file()]
    return define(value.rpartition(":")[2], file.name, sources)


@once_a_run
def python_reading(value: str, is_domain: bool) -> str:
    """Which files were read, and for a domain what it says of itself."""
    code = user_code(definition := python_definition(value))
    others = ", ".join(path for path in code.sources if path != code.file)
    summary, reason = "a function", ""
    if is_domain and isinstance(shape := domain(definition), OwnDomain):
        summary = f"a domain of dimension {shape.dimension} and volume {shape.volume:.4g}"
        reason = doubt(shape)
    summary += f", with {others}" * bool(others) + f". Check it: {reason}" * bool(reason)
    return reading_line(value, summary)


@once
def _read(path: Path) -> tuple[str, ast.Module]:
    try:
        with tokenize.open(path) as file:
            source = file.read()
        return source, ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno or 1}: SyntaxError: {error.msg}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not text in UTF-8") from None
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _imported(tree: ast.Module, path: Path) -> Iterator[Path]:
    """Every file that its import statements could run, from the folder of the first file."""
    for node in ast.walk(tree):
        names: list[list[str]] = []
        if isinstance(node, ast.Import):
            names = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = [*path.parts[: -node.level], *filter(None, (node.module or "").split("."))]
            names = [[*start, alias.name] for alias in node.names]
        for parts in names:
            for place in (Path(*parts[: depth + 1]) for depth in range(len(parts))):
                yield from (place.with_suffix(".py"), place / "__init__.py")
