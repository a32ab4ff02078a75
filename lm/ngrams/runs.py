"""Groups more values than fit in memory by key: sort them a run at a time, and then visit one
range of keys at a time, which is a slice of each run. Both steps go through a file in order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lm.arrays import BLOCK, Ints, bounds_of, spread

_MOST_RUNS = 512  # so that the table of each range's slice of each run stays small


def run_length(total: int) -> int:
    return max(2 * BLOCK, total // _MOST_RUNS)


def halves(values: Ints) -> tuple[Ints, Ints]:
    """The high and the low half of each 64-bit value, as views that can be written."""
    both = values.view(np.int32)
    return both[1::2], both[0::2]


class Slices(NamedTuple):
    starts: Ints
    lengths: Ints

    @property
    def size(self) -> int:
        return int(self.lengths.sum())

    def places(self) -> Ints:
        return spread(self.starts, self.lengths)

    def split(self, size: int) -> "list[Slices]":
        """Into parts of about this size, without cutting a slice."""
        parts = bounds_of(self.lengths)[:-1] // size
        cuts = np.diff(parts).nonzero()[0] + 1
        return list(map(Slices, np.split(self.starts, cuts), np.split(self.lengths, cuts)))


def by_range(values: Ints, runs: list[slice], cuts: Ints) -> Iterator[Slices]:
    """Where the values are whose keys lie from each cut up to the next.

    A value's key is its high half, and within each run the keys ascend.
    """
    edges = np.empty((len(cuts), len(runs)), np.int64)
    for column, run in enumerate(runs):
        edges[:, column] = values[run].searchsorted(cuts.astype(np.int64) << 32) + run.start
    return (Slices(edges[row], edges[row + 1] - edges[row]) for row in range(len(cuts) - 1))
