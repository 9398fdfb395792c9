"""`eigensweep run`: Snakemake, with the workflow's own files filled in."""

import os
import runpy
import sys
from pathlib import Path
from typing import NoReturn

from eigensweep.config.files import read_settings
from eigensweep.places import RESULTS, SNAKEFILE, WORKFLOW

# With one of these, the user has said where jobs run and how many at once.
_PLACEMENT = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")
# The options of Snakemake whose value may be a YAML or JSON file that is no config.
_TAKE_FILES = ("--profile", "--workflow-profile", "--report-metadata", "--export-cwl")


def run(words: list[str]) -> NoReturn:
    files, rest = [], []
    for before, word in zip(["", *words], words, strict=False):
        option, is_joined, value = word.partition("=")
        if option in ("--configfile", "--configfiles"):
            files += [value] if is_joined else []
        elif before in ("--configfile", "--configfiles") or _is_config(word, before):
            files.append(word)
        elif option == "--profile" and is_joined:
            rest.append(f"--profile={_profile(value)}")
        else:
            rest.append(_profile(word) if before == "--profile" else word)
    # Snakemake would not name the line of a mistake, or take an empty file.
    files = [file for file in files if read_settings(Path(file))]
    # The workflow has a lock of its own. These are here too in case the user's profile lacks them.
    options = ["--configfiles", *files] * bool(files) + [f"--snakefile={SNAKEFILE}", "--nolock"]
    options += [] if {"--ignore-incomplete", "--ii"} & set(rest) else ["--rerun-incomplete"]
    if profile := os.getenv("SNAKEMAKE_PROFILE"):
        os.environ["SNAKEMAKE_PROFILE"] = _profile(profile)
    elif not any(word.startswith(_PLACEMENT) for word in rest):
        options.append("--cores=all")
    # In this process, which may have loaded the libraries and read the user's file already.
    sys.argv = ["snakemake", *options, *rest]
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    sys.exit()


def _is_config(word: str, before: str) -> bool:
    path = Path(word)
    if word.startswith("-") or before in _TAKE_FILES or path.match(f"{RESULTS}/*/study.json"):
        return False
    return path.suffix.lower() in (".yaml", ".yml", ".json") and ("=" not in word or path.exists())


def _profile(given: str) -> str:
    """The shipped `slurm` or `generic`, but only where Snakemake would find none of that name."""
    from platformdirs import site_config_path, user_config_path

    own = Path("profiles", given.removeprefix("profiles/"))
    places = Path(), user_config_path("snakemake"), site_config_path("snakemake")
    if not (WORKFLOW / own).is_dir() or any((place / given).exists() for place in places):
        return given
    return str(own if own.exists() else WORKFLOW / own)
