"""Run the workflow from Python."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from eigensweep.config.fields import find
from eigensweep.config.files import read_settings
from eigensweep.places import CONFIG, PACKAGE, RESULTS, WORKFLOW
from eigensweep.studies.stored import StoredStudy, load


def run(
    config: Mapping[str, Any] | str | os.PathLike[str],
    folder: str | os.PathLike[str] = ".",
    cores: int | None = None,
    *,
    quiet: bool = False,
) -> dict[str, StoredStudy]:
    """Run the studies of a config, computing only what is missing, and open them.

    Parameters
    ----------
    config : mapping or path
        What a config file holds, such as `{"studies": {"sweep": {"kind": "convergence"}}}`, or
        the file. Ranges, arrays and paths may stand for lists and text.
    folder : path
        Where `results/` goes, and where the config's own paths start. It is made if need be.
    cores : int, optional
        By default all.
    quiet : bool
        Whether to hide the run's progress, which otherwise goes to standard error.

    Returns
    -------
    dict
        What `load` gives for each study, by name.

    Raises
    ------
    ValueError
        If the config or one of its files is refused.
    RuntimeError
        If a job fails.
    """
    (folder := Path(folder)).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "config.json") if isinstance(config, Mapping) else Path(config)
        if isinstance(config, Mapping):
            file.write_text(json.dumps(dict(config), default=_plain, ensure_ascii=False), "utf-8")
        paths = (file, folder / CONFIG, WORKFLOW / CONFIG)
        layers = [read_settings(path) for path in paths if path == file or path.exists()]
        _call(
            ["run", f"--configfile={file.absolute()}", f"--cores={cores or 'all'}"], folder, quiet
        )
    names = next(layer[key] for layer in layers for key in layer if find(key, ["studies"]))
    return {name: load(folder / RESULTS / name) for name in names}


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, range) else str(value)


def _call(words: list[str], folder: Path, quiet: bool) -> None:
    """In a process of its own, since Snakemake takes over logging, signals and the event loop."""
    paths = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.getenv("PYTHONPATH")]))
    lines = []
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "eigensweep", *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        for line in process.stdout or ():
            lines.append(line)
            if not quiet:
                print(line, end="", file=sys.stderr)
    if process.returncode:
        if lines and lines[-1].startswith("Error: "):
            raise ValueError(lines[-1].removeprefix("Error: ").strip())
        raise RuntimeError(f"the run failed. It ended with:\n{''.join(lines[-12:])}")
