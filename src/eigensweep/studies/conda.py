"""Jobs in the workflow's conda environment, for `--sdm conda`."""

from pathlib import Path

from eigensweep.places import PACKAGE, STATE, WORKFLOW

PYTHON = "3.12"


def _pins() -> list[str]:
    return (WORKFLOW / "envs" / "requirements.txt").read_text().splitlines()


def environment_file() -> str:
    """Snakemake moves this file before it reads it, so it cannot just refer to the pins."""
    head = "# `make docs` writes this file from requirements.txt.\nchannels:\n  - conda-forge\n"
    packages = f"dependencies:\n  - python={PYTHON}\n  - pip\n  - pip:\n"
    return head + packages + "".join(f"      - {pin}\n" for pin in _pins())


def environment_versions() -> dict[str, str]:
    """The versions that jobs will find there, which cache keys must then use."""
    from packaging.requirements import Requirement

    python = {"python_version": PYTHON, "python_full_version": f"{PYTHON}.0"}
    return {
        pin.name: next(iter(pin.specifier)).version
        for pin in map(Requirement, _pins())
        if pin.marker is None or pin.marker.evaluate(python)
    }


def library_alone() -> Path:
    """A folder that holds this package and none of the libraries installed beside it."""
    link = STATE.resolve() / "library" / PACKAGE.name
    if link.resolve() != PACKAGE.resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(PACKAGE.resolve())
    return link.parent
