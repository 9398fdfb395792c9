"""From Snakemake's `config` to the studies, with their settings as they were typed.

Snakemake reads 007 as 7, and merges `studies` from several sources where the later should win.
"""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from eigensweep.config.fields import find
from eigensweep.config.files import default_files, read_assignments, read_settings
from eigensweep.config.loading import top_level_keys, without_foreign_keys
from eigensweep.places import CONFIG, WORKFLOW
from eigensweep.studies.base import Study
from eigensweep.studies.kinds import KINDS, load_studies, resolve


class Invocation:
    """A workflow that imports this one gives a whole config, which may have keys of its own."""

    def __init__(self, config: Mapping[str, Any], files: Iterable[str], home: str) -> None:
        self.given, self.files = dict(config), list(map(Path, files))
        self.is_imported = Path(home).resolve() != WORKFLOW

    def studies(self) -> dict[str, Study]:
        if self.is_imported:
            ours = without_foreign_keys(self.given, top_level_keys(KINDS))
            return resolve(read_settings(WORKFLOW / CONFIG), ours)
        parsed = list(map(_as_snakemake_reads, self.files))
        overrides = {
            key: value
            for key, value in self.given.items()
            if not any(key in file and (key == "studies" or file[key] == value) for file in parsed)
        }
        typed = [word for word in sys.argv if "=" in word and word.partition("=")[0] in self.given]
        return load_studies(self.files, overrides | read_assignments(typed))

    def fill(self, config: dict[str, Any]) -> None:
        """Add the keys that come from the default files, for the user's own rules to read."""
        files = [WORKFLOW / CONFIG] if self.is_imported else default_files()
        for layer in map(_as_snakemake_reads, reversed(files)):
            config.update({key: layer[key] for key in layer if not find(key, config)})


def _as_snakemake_reads(file: Path) -> dict[str, Any]:
    typed = read_settings(file)  # which names the line of a mistake
    try:
        return yaml.safe_load(file.read_bytes()) or {}
    except (yaml.YAMLError, ValueError):
        return typed
