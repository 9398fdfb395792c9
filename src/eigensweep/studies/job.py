"""The script's side of a step: what it is told, what it may read and how it delivers."""

import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

from eigensweep import __version__
from eigensweep.io.receipts import Delivery, folder_of, is_whole, read_files, withdraw
from eigensweep.places import PACKAGE
from eigensweep.studies.keys import code_key, source_stamp
from eigensweep.studies.locks import announce_job
from eigensweep.studies.steps import in_words

FORMAT_VERSION = 1
FINISHED = "Finished."


class Job:
    def __init__(self, order: dict[str, Any]) -> None:
        self.spec: dict[str, Any] = order["spec"]
        self.receipt = Path(order["receipt"])
        self.folder = folder_of(self.receipt)
        self.task = f"writing {self.folder}"
        self._blocks: dict[str, list[str]] = order["blocks"]
        self.delivery = Delivery(self.receipt, order["key"])

    def items(self, noun: str = "trial") -> Iterator[int]:
        """The numbers in this block. A failure is reported under the number reached."""
        first, last = self.spec["items"]
        given = in_words(self.spec["parameters"])
        for item in range(first, last + 1):
            self.task = f"{noun} {item} with {given}"
            yield item

    def cached(self, key: str) -> list[bytes]:
        """The files of a cache entry that this step needs, in the order of their items."""
        blocks = (read_files(Path(receipt)) for receipt in self._blocks[key])
        return [content for block in blocks for content in block.values()]

    def needed(self) -> list[bytes]:
        """The files of all the cache entries that this step needs."""
        return [content for key in self._blocks for content in self.cached(key)]

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            self.delivery.write(name, content)

    def renew_study(self) -> None:
        """Clear what earlier settings left in the study's folder, and record the present ones."""
        for receipt in list(self.receipt.parent.glob("*.json")):
            withdraw(receipt)
        record = {"format_version": FORMAT_VERSION, "package_version": __version__}
        record |= {"config": self.spec["config"]}
        self.write({"study.json": json.dumps(record, indent=2).encode() + b"\n"})


def job_script(work: Callable[[Job], None]) -> NoReturn:
    """Do `work` for each step of the order on standard input, deliver what it writes, and exit."""
    job = None
    try:
        announce_job()
        *riders, leader = json.load(sys.stdin)["steps"]
        # On a retry, some riders may be done.
        for order in [*(r for r in riders if not is_whole(Path(r["receipt"]), r["key"])), leader]:
            job = Job(order)
            _take_step(job, work)
    except Exception as error:
        traceback.print_exc()
        sys.exit(f"Failed at {job.task if job else 'starting'}: {error or type(error).__name__}")
    print(FINISHED, file=sys.stderr, flush=True)
    # Everything is on disk, and tearing down the libraries would take longer than many jobs.
    os._exit(0)


def _take_step(job: Job, work: Callable[[Job], None]) -> None:
    try:
        is_touched = "code" in job.spec and job.spec["stamp"] != source_stamp()
        if is_touched and code_key(PACKAGE / job.spec["source"]) != job.spec["code"]:
            raise ValueError(
                "the numerical code or libraries differ from those that this run was planned "
                "with. If you edited them meanwhile, run again."
            )
        work(job)
        job.task = f"writing {job.folder}"
        if "code" not in job.spec:
            withdraw(job.receipt)
        job.delivery.commit()
    finally:
        job.delivery.discard()
