"""The tables, figures and report. Their paths hold no key, so their manifests do."""

import sys
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from eigensweep.cache.blocks import Block, share_jobs
from eigensweep.cache.keys import code_key, digest, snapshot
from eigensweep.cache.manifest import STUDY_MANIFESTS, checksum, read_manifest, study_manifests
from eigensweep.places import RESULTS, STYLE

if TYPE_CHECKING:
    from eigensweep.studies.base import Study

Studies = Mapping[str, "Study"]
Blocks = Mapping[str, list[Block]]


class Output(NamedTuple):
    """What one script writes into a study's folder, or with no study into the results folder."""

    script: str
    study: str

    @property
    def manifest(self) -> Path:
        return RESULTS / self.study / STUDY_MANIFESTS[0] / f"{self.script}.json"

    def has(self, key: str) -> bool:
        """Its files need only exist: an edit by hand is no reason to make one again."""
        found, names = read_manifest(self.manifest)
        return found == key and all((RESULTS / self.study / name).exists() for name in names)


def style_snapshot() -> list[str]:
    return [snapshot(STYLE.read_bytes(), ".mplstyle")] if STYLE.is_file() else []


def blocks_of(study: "Study", blocks: Blocks) -> list[Block]:
    used = (b for c in study.computations() for b in blocks[c.key] if b.first < c.count)
    return list({block.path: block for block in used}.values())


def output_keys(studies: Studies, blocks: Blocks) -> tuple[dict[Output, str], set[Output]]:
    """The key of every output, and those that are due to be made."""
    keys: dict[Output, str] = {}
    due: set[Output] = set()

    def add(output: Output, settings: object, sources: list[Output], forced: bool = False) -> None:
        keys[output] = digest(code_key(output.script), settings, [(s, keys[s]) for s in sources])
        if forced or not due.isdisjoint(sources) or not output.has(keys[output]):
            due.add(output)

    for name, study in studies.items():
        computed = [c.key for c in study.computations()]
        settings = study.model_dump(), study.sources(), study.readings(), computed
        damaged = any(block.is_doubtful for block in blocks_of(study, blocks))
        add(tables := Output(f"{study.kind}_tables", name), settings, [], damaged)
        for script in study.figure_scripts():
            add(Output(script, name), style_snapshot(), [tables])
    for place in dict.fromkeys(name * (study.report == "own") for name, study in studies.items()):
        add(Output("write_report", place), None, reported_in(place, studies, keys))
    return keys, due


def reported_in(place: str, studies: Studies, outputs: Iterable[Output]) -> list[Output]:
    """What the report in this study's folder, or with no study the shared one, is made from."""
    names = [place] if place else [name for name in studies if studies[name].report == "shared"]
    return [o for o in outputs if o.study in names and o.script != "write_report"]


def missing_jobs(studies: Studies, blocks: Blocks, due: set[Output], cores: int) -> dict[str, list]:
    """The blocks of each job, by study, so that asking for one study runs little of another."""
    jobs, seen = {}, set()
    for name, study in studies.items():
        needed = blocks_of(study, blocks) if Output(f"{study.kind}_tables", name) in due else []
        jobs[name] = share_jobs((b for b in needed if not b.is_ready and b.path not in seen), cores)
        seen |= {block.path for block in needed}
    return jobs


def protect(files: Iterable[str], is_due: bool) -> None:
    """Snakemake deletes outputs before it makes them: stop it at any that is not ours to lose."""
    for file in filter(Path.exists, map(Path, files)):
        written = (
            read_manifest(path).files.get(file.name) for path in study_manifests(file.parent)
        )
        content, sums = file.read_bytes() if file.is_file() else b"", list(filter(None, written))
        if checksum(content) in sums:
            continue
        if not sums or (is_due and file.suffix != ".csv"):
            raise FileExistsError(f"a result would replace your own {file}. Move it, and run again")
        copy = file.parent / "edited" / f"{file.stem}-{zlib.crc32(content):08x}{file.suffix}"
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(content)
            print(f"{file} has been edited. Your version is kept as {copy}.", file=sys.stderr)
