"""Embed a block of a graph's nodes, a share at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.io.arrays import read_weights
from eigensweep.io.tables import number_parquet
from eigensweep.studies.roles.settings import NODES_PER_SHARE, Waves


def main(settings: Waves, shares: Iterable[int], weights: Path) -> Files:
    waves = settings.on(settings.graph(read_weights(weights)))
    for share in shares:
        nodes = np.arange(share * NODES_PER_SHARE, min((share + 1) * NODES_PER_SHARE, waves.size))
        columns = dict(zip(waves.names, waves.embedding(nodes).T, strict=True))
        yield f"share={share}.parquet", number_parquet(columns)


if __name__ == "__main__":
    write_blocks(main, Waves, "share of nodes")
