"""`eigensweep modes`, `spectrum`, `embed` and the like: one study of one file, with no config."""

import itertools
import re
import shlex
from pathlib import Path
from typing import Any, NoReturn

from eigensweep.commands.run import run
from eigensweep.config.files import default_files, is_generated, read_settings, write_settings
from eigensweep.continuum.connections import CONNECTIONS
from eigensweep.places import RESULTS
from eigensweep.studies.kinds import resolve, stored_configs


def run_single(
    entry: dict[str, Any], subject: str, name: str | None, cores: str | None
) -> NoReturn:
    """`entry` is the study as a config would list it."""
    entry = entry | {"report": "own"}
    defaults = list(map(read_settings, default_files()))
    if entry["kind"] == "modes" and _suits_voronoi(entry, defaults):
        entry["connect"] = "voronoi"
    stem = re.sub(r"[^\w.]+", "-", Path(Path(subject).name.removesuffix(".gz")).stem)[:60]
    first = name or f"{stem.strip('.-') or 'my'}-{entry['kind']}"
    config = resolve(*defaults, {"studies": {first: entry}})[first].model_dump(mode="json")
    stored = dict(stored_configs())
    for candidate in itertools.chain([first], (f"{first}-{n}" for n in itertools.count(2))):
        if not (obstacle := _obstacle(candidate, entry, config, stored.get(candidate, {}))):
            break
        if name:
            raise ValueError(f"{obstacle}. Use `eigensweep run`, or another --name")
    write_settings(file := Path(f"{candidate}.yaml"), {"studies": {candidate: entry}})
    print(f"Wrote {file}. After editing it: eigensweep run {shlex.quote(str(file))}")
    print(f"The results and the report go to {RESULTS / candidate}.", flush=True)
    run([f"--configfile={file}", *([f"--cores={cores}"] if cores else [])])


def _suits_voronoi(entry: dict[str, Any], defaults: list[dict[str, Any]]) -> bool:
    """It gives the true eigenvalues, but options such as a kernel ask for another graph."""
    # The shipped config sets a bandwidth, so of a config's defaults only `connect` counts.
    is_chosen = any("connect" in settings for settings in (*defaults, entry))
    if is_chosen or entry.keys() & CONNECTIONS["voronoi"].ignored:
        return False
    try:
        resolve(*defaults, {"studies": {"modes": entry | {"connect": "voronoi"}}})
    except ValueError:
        return False
    return True


def _obstacle(name: str, entry: dict, config: dict, stored: dict) -> str:
    """What would be lost if the study took this name; nothing if it is this study's already."""
    if (file := Path(f"{name}.yaml")).exists():
        if not is_generated(file):
            return f"{file} holds your own settings"
        if read_settings(file)["studies"].get(name, {}) | {"report": "own"} != entry:
            return f"{file} holds the settings of another file or other options"
    if any(config.get(key) != value for key, value in stored.items() if key != "report"):
        return f"{RESULTS / name} holds the results of another file or other options"
    return ""
