"""Embed one set of points by one method."""

from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.io.arrays import array_bytes
from eigensweep.studies.embedding.settings import Embed
from eigensweep.studies.embedding.solve import embed


def main(settings: Embed, items: Iterable[int], points: Path | None = None) -> Files:
    for _ in items:
        yield "embedding.npz", array_bytes(embed(*settings.cloud(points), settings))


if __name__ == "__main__":
    write_blocks(main, Embed, "embedding")
