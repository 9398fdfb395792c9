"""Threads that never change a result.

Work is cut into spans that depend on its size alone, BLAS runs on one thread inside each, and
partial results are combined in order. So one thread and many round identically.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
Item = TypeVar("Item")

# Nodes per span: enough to dwarf a hand-over between threads, few enough to stay in the cache.
SPAN = 32768

_pool: ContextVar[tuple[ThreadPoolExecutor | None, int]] = ContextVar("pool", default=(None, 0))


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded to be found)

    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """The threads that this job was given, through OMP_NUM_THREADS or threadpoolctl."""
    given = (library.num_threads for library in _blas().lib_controllers)
    return _pool.get()[1] or min(given, default=1)


@contextmanager
def own_threads() -> Iterator[None]:
    """Hand BLAS's threads to `each` for the length of the block."""
    count = thread_count()
    if count == 1 or _pool.get()[1]:
        yield
        return
    with _blas().limit(limits=1), ThreadPoolExecutor(count - 1) as pool:
        token = _pool.set((pool, count))
        try:
            yield
        finally:
            _pool.reset(token)


def each(work: Callable[[Item], T], items: Sequence[Item], least: int = 4) -> list[T]:
    """`work(item)` for every item, in order; shared among the threads if there are enough."""
    pool, count = _pool.get()
    if pool is None or len(items) < least:
        return [work(item) for item in items]

    def share(index: int) -> list[T]:
        first, last = (len(items) * i // count for i in (index, index + 1))
        return [work(item) for item in items[first:last]]

    others = [pool.submit(share, index) for index in range(1, count)]
    token = _pool.set((None, 1))  # the other threads are busy, so work within an item stays here
    try:
        own = share(0)
    finally:
        _pool.reset(token)
    return own + [result for other in others for result in other.result()]


def spans(size: int, length: int = SPAN, first: int = 0) -> list[slice]:
    return [slice(start, min(start + length, size)) for start in range(first, size, length)]
