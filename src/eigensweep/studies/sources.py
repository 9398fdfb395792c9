"""Read each of the user's files once in a run."""

import itertools
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
READ: dict[tuple[Any, ...], Any] = {}
"""What the readers have given. It travels with a pickled study, so no job reads a file again."""


def user_files(names: Iterable[str], built_in: Collection[str] = ()) -> list[Path]:
    return [Path(name).expanduser() for name in names if name and name not in built_in]


def reading_line(file: str, summary: str, *texts: Iterable[str]) -> str:
    """What was read from a file, and whether the machine can print the `texts` in it."""
    line = f"{file}: {summary}"
    everything = "".join(itertools.chain([line], *texts))
    # Every font has Western letters, and a look at the fonts takes most of a second.
    if everything.isascii() or max(everything) < "\u0180":
        return line
    from eigensweep.io.fonts import fonts_for

    if missing := fonts_for([everything], ["DejaVu Sans"])[1]:
        name = unicodedata.name(missing[0], "unnamed").lower()
        line += (
            f"; no font on this machine has {len(missing):,} of its characters, such as "
            f"{missing[0]} ({name}), which figures and the report show as boxes: install one"
        )
    return line


def once(
    read: Callable[..., T], kept: dict[tuple[Any, ...], Any] | None = None
) -> Callable[..., T]:
    """Remember what `read(name, …)` gives, for as long as this folder is the current one.

    A run then sees one state of each file, even if the file is edited meanwhile.
    """
    remembered = {} if kept is None else kept

    @wraps(read)
    def reader(*arguments: Any) -> T:
        key = (str(Path.cwd()), read.__module__, read.__name__, *arguments)
        if key not in remembered:
            remembered[key] = read(*arguments)
        return remembered[key]

    return reader


def once_a_run(read: Callable[..., T]) -> Callable[..., T]:
    """As `once`, and in the run's jobs on a cluster too. What `read` gives must pickle."""
    return once(read, READ)
