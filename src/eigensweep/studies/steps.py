"""Steps: the jobs that a config asks for, each with the key of its result."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import shorten
from typing import Any

from eigensweep.io.receipts import STUDY_RECEIPTS, folder_of, is_whole, read_receipt
from eigensweep.places import CACHE, PACKAGE, RESULTS, WORKFLOW
from eigensweep.studies.keys import code_key, digest, source_stamp

# Long enough to repay a job's start-up, short enough to lose little in a crash.
BLOCK_SECONDS = 20
MOST_JOBS = 50_000


@dataclass(frozen=True)
class Cost:
    work_seconds: float = 1
    memory_mb: float = 400
    threads: int = 1
    disk_mb: float = 0
    start_seconds: float = 0.6

    @property
    def seconds(self) -> float:
        return self.start_seconds + self.work_seconds

    def request_mb(self, attempt: int) -> int:
        """What to ask a scheduler for: a margin over the estimate, doubled on each retry."""
        return math.ceil((1.3 * self.memory_mb + 150) * 2 ** (attempt - 1))

    def request_minutes(self, attempt: int) -> int:
        # The estimates come from one machine, and a busy node may be several times slower.
        return math.ceil((5 + 5 * self.seconds / 60) * 2 ** (attempt - 1))


@dataclass(frozen=True)
class Step:
    rule: str
    """Also the name of its script."""
    wildcards: dict[str, str]
    key: str
    receipt: Path
    spec: dict[str, Any]
    """All that the script is told."""
    cost: Cost = field(default_factory=Cost)
    needs: Sequence["Step"] = ()
    riders: Sequence["Step"] = ()
    """Other steps that the same job takes first."""

    @property
    def cached(self) -> bool:
        return self.receipt.is_relative_to(CACHE)

    @property
    def items(self) -> int:
        first, last = self.spec["items"]
        return last + 1 - first

    @property
    def description(self) -> str:
        return f"{self.rule} ({in_words(self.spec.get('parameters', self.wildcards))})"

    def is_current(self) -> bool:
        if self.cached:
            return is_whole(self.receipt, self.key)
        # A study's files need only exist: an edit by hand is no reason to overwrite one.
        receipt, folder = read_receipt(self.receipt), folder_of(self.receipt)
        return receipt.key == self.key and all((folder / name).exists() for name in receipt.files)


def in_words(parameters: dict[str, Any]) -> str:
    return ", ".join(f"{name}={shorten(str(value), 40)}" for name, value in parameters.items())


def limit_jobs(count: int) -> None:
    if count > MOST_JOBS:
        raise ValueError(
            f"it asks for at least {count:,} jobs, and the limit is {MOST_JOBS:,}. "
            "Use fewer trials, sizes or swept values"
        )


def cached_steps(
    rule: str,
    source: str,
    parameters: dict[str, Any],
    cost: Cost,
    count: int = 1,
    needs: Sequence[Step] = (),
    given: object = None,
) -> list[Step]:
    """Blocks that cover items 0 to `count` − 1 of one cache entry; `cost` is that of one item.

    Blocks already in the cache keep their bounds and only the gaps are cut up, so asking for
    more or fewer items never recomputes one. What is `given`, such as a path, stays out of the key.
    """
    code = code_key(PACKAGE / source)
    key = digest(code, parameters, [step.key for step in needs])
    folder = CACHE / rule / key
    done = [tuple(map(int, path.stem.split("-"))) for path in folder.glob("[0-9]*-[0-9]*.json")]
    length = max(1, int(BLOCK_SECONDS / cost.work_seconds))
    limit_jobs(count // length)
    steps = []
    for first, last in _cover(count, done, length):
        spec: dict[str, Any] = {
            "parameters": parameters,
            "items": [first, last],
            "source": source,
            "code": code,
        }
        spec |= {"given": given, "stamp": source_stamp()}
        wildcards = {"key": key, "block": f"{first}-{last}"}
        items = last + 1 - first
        block_cost = replace(
            cost, work_seconds=cost.work_seconds * items, disk_mb=cost.disk_mb * items
        )
        receipt = folder / f"{first}-{last}.json"
        steps.append(Step(rule, wildcards, key, receipt, spec, block_cost, needs))
    return steps


def _cover(count: int, done: Iterable[tuple[int, ...]], length: int) -> list[tuple[int, int]]:
    blocks, start = [], 0
    for first, last in [*sorted(done), (count, count)]:
        if first < start or start >= count:
            continue
        gap = min(first, count) - start
        pieces = math.ceil(gap / length)
        blocks += [
            (start + gap * i // pieces, start + gap * (i + 1) // pieces - 1) for i in range(pieces)
        ]
        if first < count:
            blocks.append((first, last))
        start = last + 1
    return blocks


def study_step(
    rule: str,
    study: str | None,
    spec: dict[str, Any],
    needs: Sequence[Step],
    cost: Cost | None = None,
) -> Step:
    """A step that writes into a study's folder, or with no study into the results folder."""
    upstream = list(dict.fromkeys(step.key for step in needs))
    key = digest(code_key(WORKFLOW / "scripts" / f"{rule}.py"), spec, upstream)
    receipt = RESULTS / (study or "") / STUDY_RECEIPTS / f"{rule}.json"
    wildcards = {"study": study} if study else {}
    return Step(rule, wildcards, key, receipt, spec, cost or Cost(), needs)
