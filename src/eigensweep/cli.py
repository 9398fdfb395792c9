"""The `eigensweep` command. It imports little until it knows what is asked."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from eigensweep import __version__
from eigensweep.places import CONFIG, WORKFLOW

# With one of these, the user has said where jobs run and how many at once.
_PLACEMENT = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")


def main() -> None:
    parser = _parser()
    words = sys.argv[1:]
    try:
        # Snakemake's options pass as they are: argparse would take their values for the config.
        if words[:1] == ["run"] and not {"-h", "--help"} & set(words):
            run(words[1:])
        arguments = vars(parser.parse_args(words or ["--help"]))
        arguments.pop("action")(**arguments)
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="eigensweep", description="Experiments with graph Laplacians."
    )
    parser.add_argument("--version", action="version", version=f"eigensweep {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    command = commands.add_parser(
        "run",
        help="run the studies of a config, computing only what is missing",
        usage="eigensweep run [CONFIG] [Snakemake options]",
        description="Run the studies of a config into results/, by default on all cores.",
        epilog="For example: eigensweep run --config trials=40 --cores 2",
    )
    command.add_argument(
        "config",
        nargs="?",
        metavar="CONFIG",
        help=f"a YAML file; by default {CONFIG} if it exists, or else the shipped studies",
    )
    command = commands.add_parser("init", help="write a commented config and the profiles to edit")
    command.set_defaults(action=init)
    return parser


def run(words: list[str]) -> NoReturn:
    options = [f"--snakefile={WORKFLOW / 'Snakefile'}"]
    if words and Path(words[0]).suffix.lower() in (".yaml", ".yml", ".json"):
        from eigensweep.io.settings import read_settings

        file, *words = words
        # Snakemake reads it first, and would not name the line of a mistake, or take it empty.
        if read_settings(Path(file)):
            options.insert(0, f"--configfile={file}")
    if not any(word.startswith(_PLACEMENT) for word in words):
        options.append("--cores=all")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options, *words])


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
