"""Let short steps share a job, since starting one takes longer than many of them.

Snakemake sees only a batch's leader. The others run before it in the same process, each with its
own key and receipt, so the leader's receipt shows that all are done. Batches are made afresh for
every run and leave no mark on the cache.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from eigensweep.studies.steps import BLOCK_SECONDS, Cost, Step


def batches(steps: Iterable[Step], cores: int) -> Iterator[Step]:
    """The leaders, with their riders and their joint cost, for steps that have yet to be cached."""
    groups = defaultdict(list)
    for step in steps:
        if step.cost.threads == 1 and step.cost.work_seconds < BLOCK_SECONDS / 4:
            groups[step.rule, *(need.receipt for need in step.needs)].append(step)
    for group in groups.values():
        for *riders, leader in _shared_out(group, cores):
            cost = _joint([step.cost for step in (*riders, leader)])
            yield replace(leader, riders=riders, cost=cost)


def _shared_out(steps: list[Step], cores: int) -> list[list[Step]]:
    """Into even batches that keep the cores busy, but none much shorter than its own start."""
    whole = _joint([step.cost for step in steps])
    rounds = math.ceil(whole.work_seconds / BLOCK_SECONDS / cores)
    count = min(len(steps), cores * rounds, math.ceil(2 * whole.work_seconds / whole.start_seconds))
    parts: list[list[Step]] = [[] for _ in range(count)]
    loads = [0.0] * count
    for step in sorted(steps, key=lambda step: -step.cost.work_seconds):
        lightest = loads.index(min(loads))
        parts[lightest].append(step)
        loads[lightest] += step.cost.work_seconds
    return parts


def _joint(costs: list[Cost]) -> Cost:
    return Cost(
        work_seconds=sum(cost.work_seconds for cost in costs),
        memory_mb=max(cost.memory_mb for cost in costs),
        disk_mb=sum(cost.disk_mb for cost in costs),
        start_seconds=max(cost.start_seconds for cost in costs),
    )
