"""The Python that runs the jobs: this one, or with `--sdm conda` the workflow's environment's."""

import os
import shlex
import sys
from collections.abc import Iterable
from enum import Enum
from pathlib import Path

from eigensweep.cache.keys import JOB_VERSIONS
from eigensweep.places import PACKAGE, STATE, WORKFLOW

PYTHON = "3.12"
# Runs the script named next. A short job is mostly imports, which leave little garbage to look
# for, and tearing the libraries down again gains nothing: together a sixth of the shipped run.
_LAUNCH = (
    "import gc, os, runpy, sys; gc.set_threshold(10**5); del sys.argv[0]; "
    "runpy.run_path(sys.argv[0], run_name='__main__'); os._exit(0)"
)


def pins() -> list[str]:
    return (WORKFLOW / "envs" / "requirements.txt").read_text().splitlines()


def _versions() -> dict[str, str]:
    """The versions that jobs will find there, which cache keys must then use."""
    from packaging.requirements import Requirement

    python = {"python_version": PYTHON, "python_full_version": f"{PYTHON}.0"}
    return {
        pin.name: next(iter(pin.specifier)).version
        for pin in map(Requirement, pins())
        if pin.marker is None or pin.marker.evaluate(python)
    }


def _library_alone() -> Path:
    """A folder that holds this package and none of the libraries installed beside it."""
    link = STATE.resolve() / "library" / PACKAGE.name
    if link.resolve() != PACKAGE:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(PACKAGE)
    return link.parent


def python_command(deployment: Iterable[Enum]) -> str:
    """For a shell. Call it before any key is made, since keys hold the jobs' library versions."""
    python, paths = sys.executable, [str(PACKAGE.parent), os.getenv("PYTHONPATH")]
    if any(method.name == "CONDA" for method in deployment):
        JOB_VERSIONS.update(_versions())
        python, paths = "python", [str(_library_alone())]
    path = shlex.quote(os.pathsep.join(filter(None, paths)))
    return f'PYTHONPATH={path} {shlex.quote(python)} -P -c "{_LAUNCH}"'
