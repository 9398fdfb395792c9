"""The compiled loops of `runs.RunGraph`.

A run is a pair of slots in an array of running sums. The sums restart every `STRETCH` nodes, so
that their rounding error does not grow with the graph; each restart takes one extra slot.
Indices are unsigned where it matters, which spares Numba's check for negative ones.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64 as unsigned

from eigensweep.compiling import compiled

STRETCH = 512
WINDOW = 32


@compiled
def _node(slot: int) -> int:
    return slot - slot // (STRETCH + 1)


@compiled
def find_runs(
    x: np.ndarray,
    y: np.ndarray,
    z: np.ndarray | None,
    strip_starts: np.ndarray,
    near_starts: np.ndarray,
    near_strips: np.ndarray,
    half_widths: np.ndarray,
    limit: float,
    first: int,
    last: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Offsets and slots of the runs of nodes `first` to `last` − 1, each node included in its own.

    The coordinates have `WINDOW` entries to spare. Two nodes are joined if their
    squared distance is at most `limit`; those beyond a half-width on the first axis cannot be.
    """
    offsets = np.zeros(last - first + 1, np.int64)
    slots = np.empty(32 * (last - first) + 2 * STRETCH, np.uint32)
    used = np.int64(0)  # a literal would have `_scan` compiled twice
    strip = np.searchsorted(strip_starts, first, side="right") - 1
    while strip_starts[strip] < last:
        near = near_strips[near_starts[strip] : near_starts[strip + 1]]
        widths = half_widths[near_starts[strip] : near_starts[strip + 1]]
        lows, ends = strip_starts[near], strip_starts[near + 1]
        node, stop = max(first, strip_starts[strip]), min(last, strip_starts[strip + 1])
        while node < stop:
            node, used = _scan(
                x, y, z, node, stop, lows, ends, widths, limit, slots, used,
                offsets[node - first + 1 :],
            )  # fmt: skip
            if node < stop:
                slots = np.concatenate((slots, slots))
        strip += 1
    return offsets, slots[:used].copy()


@compiled
def _scan(
    x: np.ndarray,
    y: np.ndarray,
    z: np.ndarray | None,
    first: int,
    last: int,
    lows: np.ndarray,
    ends: np.ndarray,
    widths: np.ndarray,
    limit: float,
    slots: np.ndarray,
    used: int,
    offsets: np.ndarray,
) -> tuple[int, int]:
    """Slide a window along each nearby strip. Stops early at a node whose runs may not fit."""
    for node in range(first, last):
        count, px, py, pz = used, x[node], y[node], 0.0 if z is None else z[node]
        for near in range(len(ends)):
            low, end, width = lows[near], ends[near], widths[near]
            while low < end and x[unsigned(low)] - px <= width:
                if count + WINDOW + 2 > len(slots):
                    return node, used
                # A fixed number of distances at once, as bits: this loop runs on vector units.
                joined = behind = 0
                for k in range(WINDOW):
                    j = unsigned(low + k)
                    square = (x[j] - px) ** 2 + (y[j] - py) ** 2
                    if z is not None:
                        square += (z[j] - pz) ** 2
                    joined |= int(square <= limit) << k
                    behind |= int(px - x[j] > width) << k
                length = min(end - low, WINDOW, STRETCH - low % STRETCH)
                joined &= (1 << length) - 1
                # Counting what the window has passed is quicker than a loop with a branch.
                lows[near] += min(trailing_zeros(~behind), length)  # type: ignore[call-arg]
                changes, slot = joined ^ (joined << 1), low + low // STRETCH
                # A run that goes on from the last window is reopened.
                reopens = joined & int(count > used and slots[unsigned(count - 1)] == slot)
                count, changes = count - reopens, changes ^ reopens
                while changes:
                    slots[unsigned(count)] = slot + trailing_zeros(changes)
                    count, changes = count + 1, changes & (changes - 1)
                low += length
        used = offsets[node - first] = count
    return last, used


@compiled
def running_sums(block: np.ndarray, sums: np.ndarray, first: int, last: int) -> None:
    """Fill `sums`, of shape (slots, 4 or more lanes), for whole stretches of nodes."""
    final, lanes = len(block) - 1, sums.shape[1]
    for start in range(first, last, STRETCH):
        slot = start + start // STRETCH
        sums[slot] = 0
        for group in range(0, lanes, 4):
            lane = min(group, lanes - 4)
            # Spare lanes repeat the last vector.
            r0, r1 = block[lane], block[min(lane + 1, final)]
            r2, r3 = block[min(lane + 2, final)], block[min(lane + 3, final)]
            out, s0, s1, s2, s3 = sums[:, lane:], 0.0, 0.0, 0.0, 0.0
            for k in range(min(STRETCH, last - start)):
                j, at = unsigned(start + k), unsigned(slot + k + 1)
                s0, s1, s2, s3 = s0 + r0[j], s1 + r1[j], s2 + r2[j], s3 + r3[j]
                out[at, 0], out[at, 1], out[at, 2], out[at, 3] = s0, s1, s2, s3


@compiled
def neighbor_counts(offsets: np.ndarray, slots: np.ndarray) -> np.ndarray:
    counts = np.full(len(offsets) - 1, -1.0)
    for node in range(len(counts)):
        total = np.int64(0)
        for run in range(offsets[node] // 2, offsets[node + 1] // 2):
            total += np.int64(slots[unsigned(2 * run + 1)]) - np.int64(slots[unsigned(2 * run)])
        counts[node] += total
    return counts


@compiled
def list_neighbors(
    offsets: np.ndarray,
    slots: np.ndarray,
    first: int,
    axes: np.ndarray,
    columns: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Write out every neighbour of each node in turn, with its squared distance."""
    x, y, z = axes[0], axes[1], axes[2]
    count = 0
    for row in range(len(offsets) - 1):
        node = first + row
        px, py, pz = x[node], y[node], z[node]
        for run in range(offsets[row], offsets[row + 1], 2):
            start = _node(np.int64(slots[run]))
            for other in range(start, start + np.int64(slots[run + 1] - slots[run])):
                if other != node:
                    j, at = unsigned(other), unsigned(count)
                    columns[at] = other
                    squares[at] = (x[j] - px) ** 2 + (y[j] - py) ** 2 + (z[j] - pz) ** 2
                    count += 1


@compiled
def mark_chains(offsets: np.ndarray, slots: np.ndarray, marks: np.ndarray) -> None:
    """Add 1 at each run's first slot and take 1 at its last node's: its nodes are connected."""
    for run in range(offsets[-1] // 2):
        marks[slots[unsigned(2 * run)]] += 1
        marks[unsigned(slots[unsigned(2 * run + 1)] - 1)] -= 1


@compiled
def join_chains(
    offsets: np.ndarray, slots: np.ndarray, first: int, chains: np.ndarray, parents: np.ndarray
) -> None:
    """Union-find on the chain of each node and those of its runs; a parent is never larger."""
    for row in range(len(offsets) - 1):
        slot = first + row + (first + row) // STRETCH
        own = chains[slot]
        for run in range(offsets[row], offsets[row + 1], 2):
            if slots[unsigned(run)] > slot:
                break  # the other end of these edges will see them
            other = chains[slots[unsigned(run)]]
            while parents[own] != parents[other]:
                if parents[own] < parents[other]:
                    own, other = other, own
                above = parents[own]
                parents[own] = parents[other]
                own = above if above != own else other
