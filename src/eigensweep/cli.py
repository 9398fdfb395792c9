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
    config_help = f"a YAML file; by default {CONFIG} if it exists, or else the shipped studies"
    command.add_argument("config", nargs="?", metavar="CONFIG", help=config_help)
    command = commands.add_parser("init", help="write a commented config and the profiles to edit")
    command.set_defaults(action=init)

    command = commands.add_parser("status", help="show what is cached, what would run and how long")
    command.add_argument("file", nargs="?", type=Path, metavar="CONFIG", help=config_help)
    command.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="as for run")
    command.add_argument("--cores", "-c", type=int, default=os.cpu_count(), help="for the times")
    command.set_defaults(action=status)

    command = commands.add_parser(
        "clean", help="list the cache entries that the config does not use"
    )
    command.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="CONFIG",
        help="keep what any of these uses; by default, what `run` alone uses",
    )
    command.add_argument("--delete", action="store_true", help="remove the entries too")
    command.set_defaults(action=clean)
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
    words = [
        _shipped_profile(word, before) for before, word in zip(["", *words], words, strict=False)
    ]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options, *words])


def _shipped_profile(word: str, before: str) -> str:
    """Let `--profile slurm` and `--profile profiles/slurm` work in a folder that has no copy."""
    if word.startswith("--profile="):
        return f"--profile={_shipped_profile(word.partition('=')[2], '--profile')}"
    name = word.removeprefix("profiles/").rstrip("/")
    if before != "--profile" or name not in ("slurm", "generic") or Path(word).exists():
        return word
    return str(own if (own := Path("profiles", name)).exists() else WORKFLOW / own)


def status(file: Path | None, config: list[str], cores: int) -> None:
    from eigensweep.io.settings import read_assignments
    from eigensweep.studies import housekeeping
    from eigensweep.studies.config import load_studies
    from eigensweep.studies.plan import Plan

    plan = Plan(load_studies([file] if file else [], read_assignments(config)))
    print(housekeeping.status(plan, max(cores, 1)))


def clean(files: list[Path], delete: bool) -> None:
    from eigensweep.studies import housekeeping
    from eigensweep.studies.config import load_studies
    from eigensweep.studies.plan import Plan

    configs = [load_studies([file]) for file in files] or [load_studies()]
    print(housekeeping.clean(map(Plan, configs), delete))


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
