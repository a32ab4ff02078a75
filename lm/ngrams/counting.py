"""Counts n-grams. A shard takes every n-gram that begins in some ways, so shards share no n-gram,
and merging them is putting them end to end.

The text's positions are divided by their first word. Those of a word that is too frequent for
one shard are divided again by their second word, and so on, so that every shard is small.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lm import spill
from lm.arrays import BLOCK, Ints, blocks, bounds_of, run_bounds
from lm.errors import LmError
from lm.ngrams.runs import Slices, by_range, halves, run_length
from lm.ngrams.sizing import check_size
from lm.ngrams.trie import MAX_NODES, Trie, sort_level, unigram_keys
from lm.parallel import map_shards, run_shards
from lm.progress import Progress, silent
from lm.text.vocabulary import END, START

_HALF = 0xFFFFFFFF


class Level(NamedTuple):
    keys: Ints  # as in a trie, but above bigrams the parent is a place in this shard's last level
    counts: Ints
    omitted: int


class Counted(NamedTuple):
    lowest: int  # the order of the first level; above 2, its parent is the last counted before it
    levels: list[Level]
    positions: int = 0  # of the text, that are now done with


class Shard(NamedTuple):
    lowest: int
    rows: list[Ints]  # for each position: its parent, then its word of each order in turn


class _Group(NamedTuple):
    """Some positions, which have all their words before order `lowest - 1` in common."""

    lowest: int
    parent: int | None  # None for each position's own first word
    sorted_positions: Ints  # each under the word that it was last sorted by
    slices: Slices


def count_shard(shard: Shard | Counted, omit_singletons: Sequence[bool]) -> Counted:
    if isinstance(shard, Counted):
        return shard
    levels = []
    parents, *rows = shard.rows
    columns = np.arange(len(parents))
    in_sentence = np.ones(len(columns), np.bool_)
    for order, words in enumerate(rows, shard.lowest):
        keys, permutation = sort_level(parents, words.take(columns))
        bounds = run_bounds(keys)
        keys, sizes = keys.take(bounds[:-1]), np.diff(bounds)
        goes_on = keys & _HALF != END
        counts, numbers = sizes.astype(np.int32), np.arange(len(keys))
        if omit_singletons[order - 1]:
            kept = sizes > 1
            goes_on &= kept
            keys, counts, numbers = keys.compress(kept), counts.compress(kept), kept.cumsum() - 1
        levels.append(Level(keys, counts, int(np.count_nonzero(in_sentence) - counts.sum())))
        if order < len(omit_singletons):
            parents = numbers.repeat(sizes * goes_on)
            columns = columns.take(permutation.compress(goes_on.repeat(sizes)))
            in_sentence &= words != END
    return Counted(shard.lowest, levels, len(in_sentence))


def count_ngrams(
    ids: Ints,
    word_counts: Ints,
    thresholds: Sequence[int],
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Trie:
    """The trie of a stream of sentences, to the order `len(thresholds)`.

    N-grams that occur once are not stored at the orders that will be pruned.
    """
    order = len(thresholds)
    check_size(ids, thresholds)
    unigram_counts = word_counts.astype(np.int32)
    unigram_counts[START] = unigram_counts[END]
    if order == 1:
        return Trie(unigram_keys(len(word_counts)), [0, len(word_counts)], unigram_counts)

    keys = [spill.Spool(np.int64) for _ in thresholds]
    counts = [spill.Spool(np.int32) for _ in thresholds]
    keys[0].append(unigram_keys(len(word_counts)))
    counts[0].append(unigram_counts)
    omitted, done = [0] * order, 0
    progress("Counting", 0, len(ids))
    text = _Positions(ids, len(word_counts), order)
    count = partial(count_shard, omit_singletons=[threshold > 0 for threshold in thresholds])
    for counted in map_shards(count, text.groups(), executor, prepare=text.shard_of):
        first_parent = 0 if counted.lowest == 2 else len(keys[counted.lowest - 2]) - 1
        for index, level in enumerate(counted.levels, counted.lowest - 1):
            level_keys, first_parent = level.keys + (first_parent << 32), len(keys[index])
            keys[index].append(level_keys)
            counts[index].append(level.counts)
            omitted[index] += level.omitted
        done += counted.positions
        progress("Counting", done, len(ids))
    return _join_levels(keys, counts, omitted)


class _Positions:
    """The token at each position of a text is the second word of one n-gram of each order."""

    def __init__(self, ids: Ints, vocabulary_size: int, order: int) -> None:
        self._ids, self._vocabulary_size, self._order = ids, vocabulary_size, order

    def _words(self, positions: Ints, order: int) -> Ints:
        if order > 1:
            return self._ids[min(order - 2, len(self._ids) - 1) :].take(positions, mode="clip")
        words: Ints = self._ids.take(positions - 1)  # the last END comes round to the front
        words -= (words == END) * np.int32(END - START)
        return words

    def groups(self, within: _Group | None = None) -> Iterator[_Group | Counted]:
        """In the trie's order. A frequent n-gram comes counted, just before those it begins."""
        order = 1 if within is None else within.lowest
        positions, runs, word_counts = self._sorted_by_word(within, order)
        is_frequent = word_counts > BLOCK
        numbers = bounds_of(word_counts)[:-1] // BLOCK
        is_cut = np.append(True, (np.diff(numbers) > 0) | is_frequent[1:] | is_frequent[:-1])
        cuts = np.append(is_cut.nonzero()[0], len(word_counts))
        parent = None if within is None else within.parent
        for word, slices in zip(cuts[:-1].tolist(), by_range(positions, runs, cuts), strict=True):
            if not is_frequent[word]:
                if slices.size:
                    yield _Group(max(order, 2), parent, positions, slices)
                continue
            is_leaf = order == self._order or word == END
            if parent is not None:
                level = Level(np.array([parent << 32 | word]), word_counts[[word]], 0)
                yield Counted(order, [level], slices.size * is_leaf)
            if not is_leaf:
                yield from self.groups(_Group(order + 1, word * (order == 1), positions, slices))

    def _sorted_by_word(self, group: _Group | None, order: int) -> tuple[Ints, list[slice], Ints]:
        """Runs of positions, each under its word of one order; and the words' counts."""
        total = len(self._ids) if group is None else group.slices.size
        if group is None:
            runs = list(blocks(0, total, run_length(total)))
        else:
            parts = group.slices.split(run_length(total))
            edges = bounds_of(np.array([part.size for part in parts])).tolist()
            runs = [slice(*pair) for pair in pairwise(edges)]
        result = spill.zeros(total, np.int64)

        def sort(number: int) -> Ints:
            run = runs[number]
            if group is None:
                positions = np.arange(run.start, run.stop)
            else:
                positions = group.sorted_positions.take(parts[number].places()) & _HALF
            words = self._words(positions, order)
            high, low = halves(result[run])
            high[:], low[:] = words, positions
            result[run].sort()
            return np.bincount(words)

        word_counts = np.zeros(self._vocabulary_size, np.int64)
        for found in map_shards(sort, range(len(runs))):
            word_counts[: len(found)] += found
        return result, runs, word_counts

    def shard_of(self, group: _Group | Counted) -> Shard | Counted:
        if isinstance(group, Counted):
            return group
        values = group.sorted_positions.take(group.slices.places())
        rows, positions = [halves(values)[0].copy()], values & _HALF
        if group.parent is not None:
            rows.insert(0, np.full(len(positions), group.parent, np.int32))
        orders = range(group.lowest + len(rows) - 1, self._order + 1)
        return Shard(group.lowest, [*rows, *(self._words(positions, order) for order in orders)])


def _join_levels(keys: list[spill.Spool], counts: list[spill.Spool], omitted: list[int]) -> Trie:
    level_bounds = bounds_of(np.array([len(level) for level in keys])).tolist()
    if level_bounds[-1] > MAX_NODES:
        raise LmError(f"a model holds at most {MAX_NODES:,} n-grams: use --prune or a lower order")
    all_keys, all_counts = (
        spill.zeros(level_bounds[-1], np.int64),
        spill.zeros(level_bounds[-1], np.int32),
    )

    def join(index: int) -> None:
        level = slice(level_bounds[index], level_bounds[index + 1])
        keys[index].empty_into(all_keys[level])
        if index > 1:
            all_keys[level] += level_bounds[index - 1] << 32
        counts[index].empty_into(all_counts[level])

    run_shards(join, range(len(keys)))
    return Trie(all_keys, level_bounds, all_counts, omitted)
