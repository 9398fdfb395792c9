"""The `eigensweep` command. It imports little until it knows what is asked."""

import argparse
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from eigensweep import __version__
from eigensweep.places import CONFIG, WORKFLOW


class _Single(NamedTuple):
    """A command that runs one study."""

    kind: str
    key: str
    """The config key that its argument sets, if it has one. Every other key is an option."""
    purpose: str
    subject: str
    defaults: Mapping[str, list[str]] = {}
    """Where the command's differ from a config's."""
    chosen: Mapping[str, str] = {}
    """In words, those that depend on the other options."""


_GRAPH = "a table of edges, a network or matrix file, or a built-in name such as houses"
_SHAPE = "a WKT, GeoJSON, .shp, airfoil or vertex-list file, or a built-in name such as disk"
_POINTS = "a table or array of points, a mesh or a scan, or a built-in name such as swiss_roll"
_SINGLE = {
    "modes": _Single(
        "modes",
        "domain",
        "draw the eigenvectors of a shape",
        _SHAPE,
        chosen={"connect": "voronoi, unless another option needs radius"},
    ),
    "spectrum": _Single("spectrum", "", "find the spectrum of a cloud, a mesh or a network", ""),
    "embed": _Single(
        "embedding", "points", "draw points in few dimensions", _POINTS, {"method": ["auto"]}
    ),
    "roles": _Single("roles", "graph", "find the structural roles of a graph's nodes", _GRAPH),
    "kernels": _Single("kernels", "graph", "compute a graph's kernels and distances", _GRAPH),
}
# The options that take several values.
_LISTS = ("show", "beta", "columns", "method", "neighbors", "scales", "sample_points")


def main() -> None:
    try:
        _dispatch(sys.argv[1:])
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _dispatch(words: list[str]) -> None:
    # Snakemake's options pass as they are: argparse would take their values for configs.
    if words[:1] == ["run"] and not {"-h", "--help"} & set(words):
        from eigensweep.commands.run import run

        run(words[1:])
    arguments = vars(_parser().parse_args(words or ["--help"]))
    if single := _SINGLE.get(command := arguments.pop("command")):
        from eigensweep.commands.single import run_single

        name, cores = arguments.pop("name"), arguments.pop("cores")
        entry = {key: value for key, value in arguments.items() if value}
        subject = entry.get(single.key) or entry.get("points") or entry.get("graph", "")
        run_single({"kind": single.kind, **entry}, subject, name, cores)
    from eigensweep.commands import housekeeping

    getattr(housekeeping, command)(**arguments)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="eigensweep", description="Experiments with graph Laplacians."
    )
    parser.add_argument("--version", action="version", version=f"eigensweep {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", dest="command", required=True)
    configs: dict[str, Any] = {"nargs": "*", "type": Path, "metavar": "CONFIG"}
    default = f"by default {CONFIG} if it exists, or else the shipped studies"
    command = commands.add_parser(
        "run",
        help="run the studies of a config, computing only what is missing",
        usage="eigensweep run [CONFIG ...] [Snakemake options]",
        description="Run the studies of a config into results/, by default on all cores.",
        epilog="For example: eigensweep run --config trials=40 --cores 2",
    )
    command.add_argument("files", help=f"YAML files; {default}", **configs)

    # The schema has what the config models say of each key, and is far quicker to load.
    schema = json.loads((WORKFLOW / "config/schema.json").read_bytes())
    kinds = (
        kind["properties"]
        for kind in schema["properties"]["studies"]["additionalProperties"]["oneOf"]
    )
    keys = {rules["kind"]["const"]: rules for rules in kinds}
    for verb, single in _SINGLE.items():
        about = f"{single.purpose.capitalize()}. Leaves NAME.yaml, to grow into a sweep."
        command = commands.add_parser(verb, help=single.purpose, description=about)
        if single.key:
            command.add_argument(single.key, metavar=single.key.upper(), help=single.subject)
        command.add_argument("--name", help="Of the study and its folder in results/.")
        for key, rule in keys[single.kind].items():
            if key not in ("kind", "report", single.key):
                usual = {**single.defaults, **single.chosen}.get(key, rule.get("default"))
                _add_option(command, key, rule | {"default": usual})
        command.set_defaults(**single.defaults)
        command.add_argument("--cores", "-c", help="By default all.")

    commands.add_parser("init", help="write a commented config and the profiles to edit")

    command = commands.add_parser("status", help="show what is cached, what would run and how long")
    command.add_argument("files", help=f"YAML files; {default}", **configs)
    command.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="as for run")
    command.add_argument("--cores", "-c", type=int, default=os.cpu_count(), help="for the times")

    command = commands.add_parser("clean", help="list the cache entries that no study uses")
    command.add_argument("files", help=f"keep what any of these uses too; {default}", **configs)
    command.add_argument("--delete", action="store_true", help="remove the entries too")
    return parser


def _add_option(command: argparse.ArgumentParser, key: str, rule: dict[str, Any]) -> None:
    one, default = rule.get("anyOf", [rule])[0], rule.get("default")
    meaning = rule["description"] + (f" One of {', '.join(one['enum'])}." if "enum" in one else "")
    if default and one.get("type") != "boolean":
        meaning += (
            f" By default {' '.join(map(str, default)) if isinstance(default, list) else default}."
        )
    shape: dict[str, Any] = {"nargs": "+"} if key in _LISTS else {}
    if one.get("type") == "boolean":
        shape = {"action": "store_const", "const": "true"}
    command.add_argument(f"--{key.replace('_', '-')}", help=meaning.replace("%", "%%"), **shape)
