"""A trie and its counts as small numbers, which pack well.

What follows `a b` has also followed `b`. So an n-gram is stored as the rank of its suffix among the
children of its parent's suffix, less the rank of its elder sibling. An ARPA file may list an n-gram
without that suffix: such a stray has the gap 0, and its longest known suffix is stored as it is.
"""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Ints, bounds_of
from lm.derived import Arrays
from lm.ngrams.trie import ROOT, Trie, pack_keys, unigram_keys


def encode_trie(trie: Trie) -> Arrays:
    arrays = {}
    suffixes, bounds = trie.suffixes, trie.child_bounds
    for order in range(2, trie.order + 1):
        level, above = trie.level(order), trie.level(order - 1)
        parents, own = trie.parents[level], suffixes[level]
        references = suffixes.take(parents)
        is_stray = trie.parents[own] != references
        regular = (~is_stray).nonzero()[0]
        ranks = (own - bounds.take(references + 1)).take(regular)
        is_eldest = np.diff(parents.take(regular), prepend=ROOT) > 0
        gaps = np.zeros(len(own), np.uint32)
        gaps[regular] = np.where(is_eldest, ranks + 1, np.diff(ranks, prepend=0))
        sizes = np.diff(bounds[above.start + 1 : above.stop + 2])
        room = _room(bounds, suffixes[above])
        arrays[f"sizes.{order}"] = sizes.astype(np.uint32).take(_by_size(room))
        arrays[f"gaps.{order}"] = gaps.take(_by_spacing(room, sizes))
        arrays[f"strays.{order}"] = own[is_stray]
    return arrays


def decode_trie(arrays: Arrays, level_bounds: Sequence[int]) -> Trie:
    trie = Trie(np.empty(level_bounds[-1], np.int64), level_bounds)
    trie.keys[: level_bounds[1]] = unigram_keys(level_bounds[1])
    suffixes = trie.suffixes = np.full(len(trie), ROOT, np.int32)
    bounds = np.zeros(trie.context_count + 2, np.int64)  # as `Trie.child_bounds`
    bounds[1] = level_bounds[1]
    for order in range(2, trie.order + 1):
        level, above = trie.level(order), trie.level(order - 1)
        room = _room(bounds, suffixes[above])
        sizes = _put_back(arrays[f"sizes.{order}"], _by_size(room))
        families = bounds_of(sizes)
        if families[-1] != level.stop - level.start:
            raise ValueError("its sizes cannot be right")
        bounds[above.start + 1 : above.stop + 2] = families + level.start
        gaps = _put_back(arrays[f"gaps.{order}"], _by_spacing(room, sizes))
        running = bounds_of(gaps)
        offsets = bounds.take(suffixes[above] + 1) - 1 - running.take(families[:-1])
        own = running[1:] + offsets.repeat(sizes)
        own[gaps == 0] = arrays[f"strays.{order}"]
        suffixes[level] = own
        parents = np.arange(above.start, above.stop).repeat(sizes)
        trie.keys[level] = pack_keys(parents, trie.words[own])
    return trie


def _room(bounds: Ints, references: Ints) -> Ints:
    """How many children each parent's suffix has, which is the most that it can have itself."""
    return bounds.take(references + 2) - bounds.take(references + 1)


# Numbers that are likely to be alike are stored together, so zstd fits a code to each kind.


def _by_size(room: Ints) -> Ints:
    return _bit_lengths(room).argsort(kind="stable")


def _by_spacing(room: Ints, sizes: Ints) -> Ints:
    return _bit_lengths(room // np.maximum(sizes, 1)).repeat(sizes).argsort(kind="stable")


def _bit_lengths(numbers: Ints) -> Ints:
    exponents: Ints = np.frexp(numbers.astype(np.float32))[1]
    return exponents.astype(np.uint8)


def _put_back(stored: Ints, places: Ints) -> Ints:
    numbers = np.empty(len(places), np.int64)
    numbers[places] = stored
    return numbers


def encode_counts(trie: Trie, counts: Ints) -> Ints:
    """Each count less those of its children, which leaves 0 unless some were pruned."""
    own = counts.copy()
    for order in range(2, trie.order + 1):
        own[trie.level(order - 1)] -= _sums_of_children(trie, counts, order)
    return own


def decode_counts(trie: Trie, own: Ints) -> Ints:
    counts = own.copy()
    for order in range(trie.order, 1, -1):
        counts[trie.level(order - 1)] += _sums_of_children(trie, counts, order)
    return counts


def _sums_of_children(trie: Trie, counts: Ints, order: int) -> Ints:
    level, above = trie.level(order), trie.level(order - 1)
    sums = np.bincount(trie.parents[level] - above.start, counts[level], above.stop - above.start)
    return sums.astype(counts.dtype)
