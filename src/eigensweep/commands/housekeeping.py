"""`eigensweep status`, `clean` and `init`."""

import shutil
from pathlib import Path

from eigensweep.cache.housekeeping import status_rows, unused_entries
from eigensweep.config.files import read_assignments
from eigensweep.places import CONFIG, SNAPSHOTS, WORKFLOW
from eigensweep.studies.base import Study
from eigensweep.studies.kinds import load_studies, resolve, stored_configs


def _other_studies(listed: set[str]) -> dict[str, Study]:
    """Those in the results folder that the config does not list, as they were last run."""
    studies: dict[str, Study] = {}
    for name, config in stored_configs():
        try:
            studies |= {} if name in listed else resolve({"studies": {name: config}})
        except ValueError as error:
            print(f"{name} cannot be run again, so no cache entry counts as its own: {error}.")
    return studies


def status(files: list[Path], config: list[str], cores: int) -> None:
    studies, cores = load_studies(files, read_assignments(config)), max(cores, 1)
    rows = [["study", "cached", "jobs to run", "time"], *status_rows(studies, cores)]
    if others := _other_studies(set(studies)):
        rows += [["also in results/:", "", "", ""], *status_rows(others, cores)[:-1]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"Times are estimates for {cores} core{'s' * (cores > 1)}.")


def clean(files: list[Path], delete: bool) -> None:
    configs = [load_studies([file]) for file in files] or [load_studies()]
    others = _other_studies({name for config in configs for name in config})
    unused = unused_entries([*configs, others], delete)
    if delete:
        shutil.rmtree(SNAPSHOTS, ignore_errors=True)
    for entry, sizes in unused.items():
        print(f"{entry}  {len(sizes):,} files, {sum(sizes) / 1e6:,.2f} MB")
    total = sum(map(sum, unused.values())) / 1e6
    summary = (
        f"{len(unused):,} unused cache entr{'y' if len(unused) == 1 else 'ies'}, {total:,.2f} MB"
    )
    ending = f"Removed {summary}." if delete else f"{summary}. To remove them, add --delete."
    print(ending if unused else "Every cache entry is in use.")


def init() -> None:
    sources = [*(WORKFLOW / "config").rglob("*"), *(WORKFLOW / "profiles").rglob("*")]
    for source in sorted(filter(Path.is_file, sources)):
        target = source.relative_to(WORKFLOW)
        if target.exists():
            print(f"Kept  {target}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            print(f"Wrote {target}")
    print(f"Edit {CONFIG}, then: eigensweep run")
