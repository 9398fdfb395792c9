"""What is cached, what would run, and what is no longer used."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.blocks import cut_into_blocks, job_cost
from eigensweep.cache.costs import Cost, expected_seconds, in_time_units
from eigensweep.cache.lock import BUSY, claim_folder
from eigensweep.cache.manifest import read_manifest
from eigensweep.cache.outputs import Studies, blocks_of, missing_jobs, output_keys
from eigensweep.places import CACHE, LOGS


def status_rows(studies: Studies, cores: int) -> list[list[str]]:
    """A row for each study and one for all: the items cached, the jobs to run and their time."""
    blocks = cut_into_blocks(c for study in studies.values() for c in study.computations())
    due, rows = output_keys(studies, blocks)[1], []
    every = [Cost() for output in due if not output.study]

    def forecast(jobs: list[Cost]) -> list[str]:
        time = in_time_units(expected_seconds(jobs, cores))
        return [str(len(jobs)), f"about {time}" if jobs else "up to date"]

    for name, missing in missing_jobs(studies, blocks, due, cores).items():
        sizes = [(b.last + 1 - b.first, b.is_ready) for b in blocks_of(studies[name], blocks)]
        cached = f"{sum(n for n, ready in sizes if ready):,} of {sum(n for n, _ in sizes):,}"
        every += (jobs := [*map(job_cost, missing), *(Cost() for o in due if o.study == name)])
        rows.append([name, cached, *forecast(jobs)])
    return [*rows, ["all, with the report", "", *forecast(every)]]


def unused_entries(configs: Iterable[Studies], delete: bool) -> dict[Path, list[int]]:
    """The sizes of the files that jobs wrote, for each cache entry that no study uses."""
    if delete and not claim_folder():
        raise ValueError(BUSY)
    used = {c.key for config in configs for study in config.values() for c in study.computations()}
    unused, key = {}, "[0-9a-f]" * 20
    for entry in sorted([*CACHE.glob(f"*/{key}/"), *CACHE.glob(f"*/m=*/{key}/")]):
        if entry.name not in used and (files := _written(entry)):
            unused[entry] = [file.stat().st_size for file in files]
            for file in [*files, *LOGS.glob(f"*/*{entry.name}*.log")] if delete else []:
                file.unlink()
            for folder in sorted(entry.glob("**/"), reverse=True) if delete else []:
                with contextlib.suppress(OSError):  # it holds something of the user's
                    folder.rmdir()
    return unused


def _written(entry: Path) -> list[Path]:
    files = [*entry.glob("*/.snakemake_timestamp"), *entry.glob("*/.*.part")]
    for path in entry.rglob("*.json"):
        if names := read_manifest(path).files:
            files += [path, *filter(Path.exists, map(path.with_name, names))]
    return list(set(files))
