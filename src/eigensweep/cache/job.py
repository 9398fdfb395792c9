"""A script's side of a job: it gets its settings as JSON on standard input, and yields files."""

import fcntl
import json
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eigensweep.cache import manifest
from eigensweep.cache.keys import code_key, source_stamp
from eigensweep.cache.lock import lock
from eigensweep.places import RECORD

Script = Callable[..., manifest.Files]


@contextmanager
def _reported(task: Callable[[], str]) -> Iterator[None]:
    """One line for the terminal, and the traceback for the log."""
    try:
        yield
    except Exception as error:
        print(cause := f"Failed at {task()}: {error or type(error).__name__}", flush=True)
        traceback.print_exc()
        sys.exit(cause)


@_reported(lambda: "the start")
def _start() -> tuple[Any, dict[str, Any]]:
    lock("jobs.lock", fcntl.LOCK_SH)  # the next run waits for this job, should it outlive its own
    job = json.load(sys.stdin)
    if job["stamp"] != source_stamp() and job["code"] != code_key(Path(sys.argv[0]).stem):
        raise ValueError("the code or libraries have changed since this run began. Run again")
    paths = job["input"].items()
    return job["work"], {n: Path(p) if isinstance(p, str) else [*map(Path, p)] for n, p in paths}


def write_blocks(main: Script, settings: type, noun: str) -> None:
    """Run `main(settings, items, **input)` for each block. A failure names the item reached."""
    (blocks, inputs), task = _start(), ""

    def items(first: int, last: int, given: dict[str, Any]) -> Iterator[int]:
        nonlocal task
        for item in range(first, last + 1):
            task = f"{noun} {item} with " + ", ".join(f"{k}={v}" for k, v in given.items())
            yield item

    with _reported(lambda: task or f"the first {noun}"):
        for path, key, first, last, given in blocks:
            if not manifest.is_whole(folder := manifest.staged(Path(path))):
                shutil.rmtree(folder, ignore_errors=True)
                files = main(settings(**given), items(first, last, given), **inputs)
                manifest.write_files(folder, files, folder / manifest.BLOCK_MANIFEST, key)
            shutil.copytree(folder, path, copy_function=_link, dirs_exist_ok=True)


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # some file systems have no hard links
        shutil.copy2(source, target)


def write_output(main: Script, study: Any = None) -> None:
    """Run `main(**input)`. Given a `study`'s model, pass it first, and renew its folder."""
    (path, key, config, readings), inputs = _start()
    folder = Path(path).parents[1]
    with _reported(lambda: f"writing {folder}"):
        for old in manifest.study_manifests(folder) if study else []:
            manifest.withdraw(old, folder)
        files = main(study.model_construct(**config), **inputs) if study else main(**inputs)
        manifest.write_files(folder, _with_readings(files, readings), Path(path), key)


def _with_readings(files: manifest.Files, readings: list[str]) -> manifest.Files:
    """Only the run has seen the user's files, so what it read of them joins the record here."""
    for name, content in files:
        if name == RECORD and readings:
            record = json.loads(content) | {"read": readings}
            content = json.dumps(record, indent=2).encode() + b"\n"
        yield name, content
