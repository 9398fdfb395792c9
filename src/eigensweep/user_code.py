"""Run a user's own Python from its *definition*: a text with its source and all that it imports.

A definition travels like any other setting, so a job never reads the user's files. Each has its own
modules, which lets two folders, or two states of one file, use the same names in one process.
"""

import builtins
import hashlib
import json
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np


def define(name: str, file: str, sources: Mapping[str, str]) -> str:
    """Of `name` in `file`. The `sources` are by their paths from that file's folder."""
    return json.dumps({"name": name, "file": file, "sources": sources}, sort_keys=True)


def is_python(definition: str) -> bool:
    return definition.startswith("{")


class UserCode:
    """One function or class. It is also the finder and loader of its own modules."""

    def __init__(self, definition: str) -> None:
        parts = json.loads(definition)
        self.name, self.file, self.sources = parts["name"], parts["file"], parts["sources"]
        self.package = f"eigensweep_user_{hashlib.sha256(definition.encode()).hexdigest()[:16]}"
        self.paths = {_module(path): path for path in self.sources}
        sys.meta_path.insert(0, self)
        with self.reported():
            module = import_module(f"{self.package}.{_module(self.file)}")
        if not callable(found := getattr(module, self.name, None)):
            raise ValueError(f"{self.file} defines no function or class {self.name!r}")
        self.object = found

    def __str__(self) -> str:
        return f"{self.file}:{self.name}"

    @contextmanager
    def reported(self, hint: str = "") -> Iterator[None]:
        """Turn any exception into one line, with the place in the user's files where it arose."""
        try:
            # A NaN that reaches the result is refused, and any other is no concern.
            with np.errstate(all="ignore"):
                yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename in self.sources]
            cause = f"{type(error).__name__}: {' '.join(str(error).split()).rstrip('.')}"
            hint = f". {hint}" * bool(
                hint and isinstance(error, TypeError | ValueError | IndexError)
            )
            raise ValueError(f"{[self, *own][-1]}: {cause}{hint}") from error

    def number(self, argument: Any) -> float:
        """Call it, for one finite number."""
        with self.reported():
            result = self.object(argument)
        if (result := self.checked(result, "its result")).ndim:
            raise ValueError(
                f"{self} should return one number, not an array of shape {result.shape}"
            )
        return float(result)

    def at_rows(self, rows: np.ndarray) -> np.ndarray:
        """Call it on a copy of these distances or points, for a finite number at each."""
        with self.reported(f"It is given one array, here of shape {rows.shape}"):
            result = self.object(rows.copy())
        result, count = self._real(result, "its result"), len(rows)
        if result.shape not in ((), (count,), (count, 1)):
            raise ValueError(
                f"{self} should return an array of shape ({count},), not {result.shape}"
            )
        result = np.broadcast_to(result.ravel(), count)
        if not (is_finite := np.isfinite(result)).all():
            first = is_finite.argmin()
            where = ", ".join(f"{x:.3g}" for x in np.ravel(rows[first]))
            raise ValueError(f"{self} should be finite, and is {result[first]} at ({where})")
        return result

    def require_pointwise(self, rows: np.ndarray) -> None:
        """It gets its arguments in batches, so it may not divide by their sum, or be random."""
        whole, part = self.at_rows(rows), slice(len(rows) // 3, len(rows) // 3 + 7)
        if np.abs(self.at_rows(rows[part]) - whole[part]).max() > 1e-6 * np.abs(whole).max():
            raise ValueError(
                f"{self} gives other values for a part of the same array. Each should depend on "
                "its own argument alone; there is no need to normalise them"
            )

    def checked(self, result: Any, what: str) -> np.ndarray:
        if not np.isfinite(array := self._real(result, what)).all():
            raise ValueError(f"{self}: {what} should be finite, and has NaN or infinity")
        return array

    def _real(self, result: Any, what: str) -> np.ndarray:
        try:
            array = np.asarray(result)
        except ValueError:
            array = np.asarray(None)
        if array.dtype.kind not in "biuf":
            raise ValueError(f"{self}: {what} should be real numbers, not {result!r:.40}")
        return array.astype(float, copy=False)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        top, _dot, inside = name.partition(".")
        if top != self.package:
            return None
        is_file = not self.paths.get(inside, "/__init__.py").endswith("/__init__.py")
        if inside and not any(f"{known}.".startswith(f"{inside}.") for known in self.paths):
            return None
        return ModuleSpec(name, self, is_package=not is_file)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if path := self.paths.get(module.__name__.partition(".")[2]):
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(compile(self.sources[path], path, "exec"), vars(module))

    def _import(
        self, name: str, scope: Any = None, local: Any = None, items: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not any(known.partition(".")[0] == top for known in self.paths):
            return __import__(name, scope, local, items, level)
        module = __import__(f"{self.package}.{name}", scope, local, items)
        return module if items else sys.modules[f"{self.package}.{top}"]


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace(".", "_").replace("/", ".")


@cache
def user_code(definition: str) -> UserCode:
    return UserCode(definition)
