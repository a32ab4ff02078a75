"""Array idioms that NumPy lacks. A run is a slice of a flat array; `bounds` holds their edges."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# Elements in one piece of bulk work: enough to hide Python's cost, few enough to stay in cache.
BLOCK = 1 << 17


def bounds_of(lengths: Ints | Mask) -> Ints:
    """[2, 3] -> [0, 2, 5]"""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=bounds[1:])
    return bounds


def spread(starts: Ints, lengths: Ints) -> Ints:
    """The indices in each run, end to end: starts [10, 20], lengths [2, 1] -> [10, 11, 20]."""
    bounds = bounds_of(lengths)
    indices: Ints = (starts - bounds[:-1]).repeat(lengths)
    indices += np.arange(bounds[-1])
    return indices


def run_bounds(values: Ints) -> Ints:
    """The edges of the runs of equal values: [7, 7, 9] -> [0, 2, 3]."""
    edges = np.ones(len(values) + 1, np.bool_)
    np.not_equal(values[1:], values[:-1], out=edges[1:-1])
    return edges.nonzero()[0]


def run_numbers(bounds: Ints) -> Ints:
    """The run that each element is in: [0, 2, 3] -> [0, 0, 1]."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Non-negative keys, sorted, and the stable permutation that sorts them."""
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > 63:
        order = keys.argsort(kind="stable")
        return keys.take(order), order
    # Sorting keys with their index packed in is five times as fast as argsort.
    packed = np.left_shift(keys, index_bits, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << index_bits) - 1)
    packed >>= index_bits
    return packed, order


def largest(values: Floats | Ints, count: int) -> Ints:
    """The indices of the largest values, largest first, and the earliest among equals."""
    if len(values) <= count:
        return (-values).argsort(kind="stable")
    # The cut-off of a sample is a floor under the true one, and leaves little to sort.
    sample = values[:: max(1, min(32, len(values) // (8 * count)))]
    floor = np.partition(sample, -count)[-count]
    chosen: Ints = np.concatenate(
        [(values > floor).nonzero()[0], (values == floor).nonzero()[0][:count]]
    )
    return chosen[(-values[chosen]).argsort(kind="stable")[:count]]


def blocks(start: int, stop: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(first, min(first + size, stop)) for first in range(start, stop, size))


def blocks_of_runs(bounds: Ints, size: int = BLOCK) -> list[slice]:
    """Slices of about `size` elements that cut no run in two."""
    cuts = bounds[bounds.searchsorted(np.arange(bounds[0], bounds[-1], size))]
    return [slice(*pair) for pair in pairwise(sorted({*cuts.tolist(), int(bounds[-1])}))]


def scramble(values: Ints) -> NDArray[np.uint64]:
    """A one-to-one mixing of 64-bit values, so that sums of them make good hashes."""
    mixed = values.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    mixed ^= mixed >> np.uint64(29)
    return mixed


def hash_runs(values: Ints, bounds: Ints) -> NDArray[np.int64]:
    """A 64-bit hash of each non-empty run."""
    places = spread(np.ones(len(bounds) - 1, np.int64), bounds[1:] - bounds[:-1])
    terms = scramble(values.astype(np.uint64, copy=False) ^ scramble(places.view(np.uint64)))
    return np.add.reduceat(terms, bounds[:-1]).view(np.int64)
