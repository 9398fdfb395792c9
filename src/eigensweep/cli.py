"""The `eigensweep` command. It imports little until it knows what is asked."""

import argparse
import gc
import os
import re
import runpy
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

from eigensweep import __version__
from eigensweep.places import CONFIG, WORKFLOW

# With one of these, the user has said where jobs run and how many at once.
_PLACEMENT = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")

_GRAPH = "an edge list, .mtx, .graphml, .gml or .npz file, or a built-in name such as houses"
# For each command: the kind of study, the key of its argument, two lines of help, and its options.
_SINGLE_STUDIES = {
    "modes": (
        "modes",
        "domain",
        "draw the eigenvectors of a shape",
        "a WKT, GeoJSON or vertex-list file, or a built-in name such as disk",
        {
            "size": "the number of points; 8192 by default",
            "show": "which eigenvectors, counted from 1",
            "boundary": "neumann or dirichlet",
        },
    ),
    "embed": (
        "embedding",
        "points",
        "lay curved data flat",
        "a table of points as text, .parquet or .npy, or a built-in name such as swiss_roll",
        {
            "method": "unfolding (the default), hessian, laplacian, diffusion, lle or isomap",
            "columns": "the coordinates, by name or by number from 1",
            "id_column": "likewise, the ids",
            "color_column": "likewise, what to colour by",
        },
    ),
    "roles": (
        "roles",
        "graph",
        "find the structural roles of a graph's nodes",
        _GRAPH,
        {"labels": "a file of nodes and their known roles", "clusters": "how many roles"},
    ),
    "kernels": (
        "kernels",
        "graph",
        "compute a graph's forest kernels and distances",
        _GRAPH,
        {"beta": "one or more values of beta in (I + beta L)^-1; 1 by default"},
    ),
}


def main() -> None:
    parser = _parser()
    words = sys.argv[1:]
    gc.set_threshold(10**5)  # most of a short run is imports, which leave little garbage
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
    for verb, (kind, key, purpose, given, options) in _SINGLE_STUDIES.items():
        command = commands.add_parser(
            verb,
            help=purpose,
            description=f"{purpose.capitalize()}. Leaves NAME.yaml, to grow into a sweep.",
        )
        command.add_argument("subject", metavar=key.upper(), help=given)
        command.add_argument("--name", help="of the study and its folder in results/")
        for option, meaning in options.items():
            many = "+" if option in ("show", "beta", "columns", "method") else None
            command.add_argument(f"--{option.replace('_', '-')}", nargs=many, help=meaning)
        command.add_argument("--cores", "-c", default="all", help="by default all")
        command.set_defaults(action=partial(run_one, kind, key))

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
    # In this process, which may have loaded the libraries and read the user's file already.
    sys.argv = ["snakemake", *options, *words]
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    sys.exit()


def run_one(
    kind: str, key: str, subject: str, name: str | None, cores: str, **options: object
) -> NoReturn:
    from eigensweep.io.settings import write_settings
    from eigensweep.studies.config import resolve

    stem = re.sub(r"\W+", "-", Path(subject).name.partition(".")[0]).strip("-")[:60]
    name = name or f"{stem or 'my'}-{kind}"
    study = {"kind": kind, key: subject} | {k: value for k, value in options.items() if value}
    resolve(settings := {"studies": {name: study}})
    write_settings(file := Path(f"{name}.yaml"), settings)
    print(f"Wrote {file}. After editing it: eigensweep run {shlex.quote(str(file))}", flush=True)
    run([str(file), f"--cores={cores}"])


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

    plan = Plan(load_studies([file] if file else [], read_assignments(config)), max(cores, 1))
    print(housekeeping.status(plan))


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
