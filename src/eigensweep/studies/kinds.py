"""The kinds of study, and the studies of a config or of a results folder."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from eigensweep.cache.manifest import read_manifest, study_manifests
from eigensweep.config.fields import find
from eigensweep.config.files import default_files, read_settings
from eigensweep.config.loading import check_names, validated_studies
from eigensweep.places import RESULTS
from eigensweep.studies.base import Study
from eigensweep.studies.convergence.config import Convergence
from eigensweep.studies.embedding.config import Embedding
from eigensweep.studies.kernels.config import Kernels
from eigensweep.studies.modes.config import Modes
from eigensweep.studies.roles.config import Roles
from eigensweep.studies.spectrum.config import Spectrum

KINDS: dict[str, type[Study]] = {
    "convergence": Convergence,
    "modes": Modes,
    "spectrum": Spectrum,
    "embedding": Embedding,
    "roles": Roles,
    "kernels": Kernels,
}


def resolve(*layers: Mapping[str, Any]) -> dict[str, Study]:
    studies = validated_studies(KINDS, layers)
    for name, study in studies.items():
        folder = RESULTS / name
        written = {f for path in study_manifests(folder) for f in read_manifest(path).files}
        for file in study.files():
            if file.resolve().parent == folder.resolve() and file.resolve().name in written:
                raise ValueError(f"{file} is a result of {name!r}. Give this study another name")
    return studies


def load_studies(files: Iterable[Path] = (), overrides: Mapping[str, Any] = {}) -> dict[str, Study]:
    """The shipped config, then the folder's own, then `files`, then `overrides`.

    If several of `files` list studies, all of those run, each under its own file's defaults.
    """
    defaults, given = (list(map(read_settings, paths)) for paths in (default_files(), files))
    listing = [layer for layer in given if any(find(key, ["studies"]) for key in layer)]
    if any(find(key, ["studies"]) for key in overrides):
        listing = []
    groups = [
        resolve(*defaults, *(g for g in given if g is own or g not in listing), overrides)
        for own in listing or [{}]
    ]
    check_names(name for group in groups for name in group)
    return {name: study for group in groups for name, study in group.items()}


def stored_configs() -> Iterator[tuple[str, dict[str, Any]]]:
    """The name and the config of each study in the results folder."""
    for record in sorted(RESULTS.glob("*/study.json")):
        try:
            yield record.parent.name, dict(json.loads(record.read_bytes())["config"])
        except (ValueError, KeyError, TypeError):
            continue  # another program's file
