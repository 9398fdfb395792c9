"""Cached computations, cut into blocks that each repay a job, and batches of the short ones."""

import math
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any

from eigensweep.cache.costs import Cost
from eigensweep.cache.keys import code_key, digest
from eigensweep.cache.manifest import BLOCK_MANIFEST, is_whole, staged
from eigensweep.places import CACHE

# Long enough to repay a job's start-up, short enough to lose little in a crash.
BLOCK_SECONDS = 20
MOST_JOBS = 50_000
# Snakemake records a job's whole command once for each of its outputs.
MOST_IN_BATCH = 100


@dataclass(frozen=True)
class Computation:
    """What one script makes of some settings and input files: `count` items of `cost` each."""

    script: str
    settings: Any
    """A dataclass of numbers and text."""
    cost: Cost
    inputs: dict[str, str] = field(default_factory=dict)
    """Paths that change with their content: snapshots and other computations' blocks."""
    count: int = 1
    place: str = "{key}/result"

    @cached_property
    def key(self) -> str:
        return digest(code_key(self.script), vars(self.settings), self.inputs)


@dataclass(frozen=True)
class Block:
    of: Computation
    first: int = 0
    last: int = 0

    @cached_property
    def path(self) -> Path:
        place = self.of.place.format(key=self.of.key, first=self.first, last=self.last)
        return CACHE / self.of.script / place

    @cached_property
    def is_ready(self) -> bool:
        return is_whole(self.path)

    @property
    def is_doubtful(self) -> bool:
        return not self.is_ready and (self.path.exists() or staged(self.path).exists())

    def as_json(self) -> tuple[Any, ...]:
        return str(self.path), self.of.key, self.first, self.last, vars(self.of.settings)

    def set_aside(self) -> None:
        """Take a damaged block out of Snakemake's sight, so that it is made again."""
        if self.path.exists():
            shutil.rmtree(staged(self.path), ignore_errors=True)
            self.path.rename(staged(self.path))


def cut_into_blocks(computations: Iterable[Computation]) -> dict[str, list[Block]]:
    """By key. Cached blocks keep their bounds, so more or fewer items never recompute one."""
    blocks, jobs = {}, 0
    for key, whole in {c.key: c for c in sorted(computations, key=lambda c: c.count)}.items():
        length = max(1, int(BLOCK_SECONDS / whole.cost.seconds))
        if (jobs := jobs + math.ceil(whole.count / length)) > MOST_JOBS:
            raise ValueError(f"it asks for at least {jobs:,} jobs, and the limit is {MOST_JOBS:,}")
        found = Block(whole).path.parent.glob(f"*=*-*/{BLOCK_MANIFEST}")
        done = [tuple(map(int, re.findall(r"\d+", path.parent.name)[:2])) for path in found]
        blocks[key] = [Block(whole, *bounds) for bounds in cover(whole.count, done, length)]
    return blocks


def cover(count: int, done: Iterable[tuple[int, ...]], length: int) -> list[tuple[int, int]]:
    """The first and last item of each block: those `done`, and even pieces of the gaps."""
    bounds, start = [], 0
    for first, last in [*sorted(done), (count, count)]:
        if start <= first and start < count:
            pieces = math.ceil((gap := min(first, count) - start) / length)
            ends = [start + gap * piece // max(pieces, 1) for piece in range(pieces + 1)]
            bounds += [(ends[i], ends[i + 1] - 1) for i in range(pieces)]
            bounds += [(first, last)] * (first < count)
            start = last + 1
    return bounds


def job_cost(blocks: Sequence[Block]) -> Cost:
    """Of one job that makes these blocks, one after another."""
    costs = [(block.of.cost, block.last + 1 - block.first) for block in blocks]
    return max((cost for cost, _ in costs), key=lambda cost: cost.memory_mb)._replace(
        seconds=sum(cost.seconds * items for cost, items in costs),
        disk_mb=sum(cost.disk_mb * items for cost, items in costs),
    )


def share_jobs(blocks: Iterable[Block], cores: int) -> list[list[Block]]:
    """Long blocks alone; short ones in even batches that keep the cores busy and repay a start."""
    groups, jobs = defaultdict(list), []
    for block in sorted(blocks, key=lambda block: -job_cost([block]).seconds):
        if block.of.cost.threads == 1 and job_cost([block]).seconds < BLOCK_SECONDS / 4:
            groups[block.of.script, *block.of.inputs.values()].append(block)
        else:
            jobs.append([block])
    for group in groups.values():
        whole = job_cost(group)
        busy = cores * math.ceil(whole.seconds / BLOCK_SECONDS / cores)
        count = min(len(group), busy, math.ceil(2 * whole.seconds / whole.start_seconds))
        count = max(count, math.ceil(len(group) / MOST_IN_BATCH))
        seats = [*range(count), *reversed(range(count))]  # dealt forth and back, longest first
        jobs += [[b for b, s in zip(group, cycle(seats)) if s == seat] for seat in range(count)]
    return jobs
