"""Manifests: which files a job wrote and under which key. Only these are ever deleted."""

import json
import os
import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

Files = Iterable[tuple[str, bytes]]
"""The name and the content of each."""
BLOCK_MANIFEST = "manifest.json"
# Where a study's folder has its manifests, and where one of format version 1 does.
STUDY_MANIFESTS = (".manifests", ".receipts")


class Manifest(NamedTuple):
    key: str | None
    files: dict[str, list[int]]
    """The size and CRC-32 of each file, by name."""


def checksum(content: bytes) -> list[int]:
    return [len(content), zlib.crc32(content)]


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return Manifest(None, {})


def study_manifests(folder: Path) -> list[Path]:
    return [path for name in STUDY_MANIFESTS for path in (folder / name).glob("*.json")]


def write_files(folder: Path, files: Files, manifest: Path, key: str) -> None:
    """Nothing moves into place until all is on the disk, and the manifest moves first."""
    manifest.parent.mkdir(parents=True, exist_ok=True)
    sums, drafts = {}, {manifest: manifest.with_suffix(".part")}
    try:
        for name, content in files:
            sums[name], drafts[folder / name] = checksum(content), folder / f".{name}.part"
            drafts[folder / name].write_bytes(content)
        drafts[manifest].write_text(json.dumps({"key": key, "files": sums}))
        for path, draft in drafts.items():
            draft.replace(path)
    except BaseException:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
        raise


def withdraw(manifest: Path, folder: Path) -> None:
    """Remove a manifest, and those of its files that are still as they were written."""
    for name, sums in read_manifest(manifest).files.items():
        if (file := folder / Path(name).name).is_file() and checksum(file.read_bytes()) == sums:
            file.unlink()
    manifest.unlink(missing_ok=True)


def staged(block: Path) -> Path:
    """Where a block is made and kept until read, as Snakemake deletes a failed job's outputs."""
    return block.with_name(f".{block.name}")


def is_whole(block: Path) -> bool:
    """Whether each of a block's files is there at full length."""
    files = read_manifest(block / BLOCK_MANIFEST).files
    sizes = {file.name: file.stat().st_size for file in os.scandir(block)} if files else {}
    return bool(files) and all(sizes.get(name) == size for name, (size, _) in files.items())


def read_block(block: Path) -> list[bytes]:
    """The content of a block's files, in order. Damage voids the block, which is then remade."""
    shutil.rmtree(staged(block), ignore_errors=True)
    files = read_manifest(block / BLOCK_MANIFEST).files
    contents = {name: (block / name).read_bytes() for name in files}
    damaged = [block / name for name in files if checksum(contents[name]) != files[name]]
    if damaged or not files:
        (block / BLOCK_MANIFEST).unlink(missing_ok=True)
        raise ValueError(f"{[*damaged, block][0]} is damaged. Run again to recompute it")
    return list(contents.values())


def read_entries(blocks: Iterable[Path]) -> Iterable[list[bytes]]:
    """The files of each computation in turn, from a list of their blocks."""
    entries: list[list[Path]] = []
    for block in blocks:
        if not entries or block.parent != entries[-1][0].parent or block == entries[-1][0]:
            entries.append([])
        entries[-1].append(block)
    return ([file for block in entry for file in read_block(block)] for entry in entries)
