"""Read each of the user's files once in a run."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def user_files(names: Iterable[str], built_in: Collection[str] = ()) -> list[Path]:
    return [Path(name).expanduser() for name in names if name and name not in built_in]


def once(read: Callable[..., T]) -> Callable[..., T]:
    """Remember what `read(name, …)` gives, for as long as this folder is the current one.

    A run then sees one state of each file, even if the file is edited meanwhile.
    """
    remembered = cache(lambda _, *arguments: read(*arguments))

    @wraps(read)
    def reader(*arguments: Any) -> T:
        return remembered(Path.cwd(), *arguments)

    return reader
