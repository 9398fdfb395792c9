"""Receipts: the record, written last, of which files a step made and under which key."""

import json
import os
import shutil
import tempfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

STUDY_RECEIPTS = ".receipts"


@dataclass(frozen=True)
class Receipt:
    key: str | None
    """None until every file is in place."""
    files: dict[str, list[int]]
    """The size and CRC-32 of each file, by name."""


def read_receipt(path: Path) -> Receipt:
    """A missing or damaged receipt vouches for nothing."""
    try:
        return Receipt(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return Receipt(None, {})


def folder_of(receipt: Path) -> Path:
    return receipt.parents[1] if receipt.parent.name == STUDY_RECEIPTS else receipt.parent


def is_whole(path: Path, key: str) -> bool:
    """Whether the receipt has this key, and each of its files is there at full length."""
    receipt, folder = read_receipt(path), folder_of(path)
    try:
        return receipt.key == key and all(
            os.stat(f"{folder}/{name}").st_size == size  # noqa: PTH116  (Path is ten times slower)
            for name, (size, _) in receipt.files.items()
        )
    except OSError:
        return False


def read_files(path: Path) -> dict[str, bytes]:
    """The content of a receipt's files. A damaged one voids the receipt."""
    contents = {}
    for name, (_, checksum) in read_receipt(path).files.items():
        file = folder_of(path) / name
        contents[name] = file.read_bytes()
        if zlib.crc32(contents[name]) != checksum:
            path.unlink()
            raise ValueError(f"{file} is damaged. Run the same command again to recompute it.")
    if not contents:
        raise ValueError(f"{path} is damaged. Run the same command again to recompute it.")
    return contents


def withdraw(path: Path) -> None:
    """Remove a receipt and the files that it lists, and nothing that a user put beside them."""
    for name in read_receipt(path).files:
        (folder_of(path) / Path(name).name).unlink(missing_ok=True)
    path.unlink(missing_ok=True)


class Delivery:
    """Files that appear whole, with their receipt, or not at all."""

    def __init__(self, receipt: Path, key: str) -> None:
        self.receipt, self.key = receipt, key
        self.files: dict[str, list[int]] = {}
        receipt.parent.mkdir(parents=True, exist_ok=True)
        prefix = f".partial-{receipt.stem}."
        for abandoned in receipt.parent.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        self.staging = Path(tempfile.mkdtemp(prefix=prefix, dir=receipt.parent))

    def write(self, name: str, content: bytes) -> None:
        (self.staging / f"{name}.part").write_bytes(content)
        self.files[name] = [len(content), zlib.crc32(content)]

    def commit(self) -> None:
        # Written before anything moves, so that a full disk cannot stop this halfway.
        listing, final = self._draft("listing", None), self._draft("final", self.key)
        # Listed first, so that files left by a crash at this point can still be withdrawn.
        listing.replace(self.receipt)
        for name in self.files:
            (self.staging / f"{name}.part").replace(folder_of(self.receipt) / name)
        final.replace(self.receipt)

    def discard(self) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)

    def _draft(self, name: str, key: str | None) -> Path:
        draft = self.staging / name
        draft.write_text(json.dumps(asdict(Receipt(key, self.files))))
        return draft
