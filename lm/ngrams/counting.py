"""Counts n-grams. A shard takes every n-gram that begins with some words, so shards share no
n-gram, and merging them is putting them end to end."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from lm.arrays import Ints, blocks, blocks_of_runs, bounds_of, run_bounds, scramble
from lm.errors import LmError
from lm.memory import fits_in_memory, require_memory
from lm.ngrams.trie import MAX_NODES, Trie, sort_level, unigram_keys
from lm.parallel import map_shards
from lm.progress import Progress, silent
from lm.text.vocabulary import END, START

_PEAK_BYTES_AN_NGRAM = 32  # measured over counting and smoothing
_PEAK_BYTES_A_TOKEN = 12
_SAMPLE_ONE_IN = 32


class Level(NamedTuple):
    keys: Ints  # as in a trie, but above bigrams the parent is a place in this shard's last level
    counts: Ints
    omitted: int


def count_shard(windows: Ints, omit_singletons: Sequence[bool]) -> list[Level]:
    """The n-grams of order 2 and up. Row k of `windows` is the k-th word from each position."""
    levels = []
    parents = windows[0]
    columns = np.arange(windows.shape[1])
    in_sentence = np.ones(len(columns), np.bool_)
    for order in range(2, len(windows) + 1):
        keys, permutation = sort_level(parents, windows[order - 1].take(columns))
        bounds = run_bounds(keys)
        keys, sizes = keys.take(bounds[:-1]), np.diff(bounds)
        goes_on = keys & 0xFFFFFFFF != END
        counts, numbers = sizes.astype(np.int32), np.arange(len(keys))
        if omit_singletons[order - 1]:
            kept = sizes > 1
            goes_on &= kept
            keys, counts, numbers = keys.compress(kept), counts.compress(kept), kept.cumsum() - 1
        levels.append(Level(keys, counts, int(np.count_nonzero(in_sentence) - counts.sum())))
        if order < len(windows):
            parents = numbers.repeat(sizes * goes_on)
            columns = columns.take(permutation.compress(goes_on.repeat(sizes)))
            in_sentence &= windows[order - 1] != END
    return levels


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
    unigram_counts = word_counts.astype(np.int32)
    unigram_counts[START] = unigram_counts[END]
    if order == 1:
        return Trie(unigram_keys(len(word_counts)), [0, len(word_counts)], unigram_counts)

    count = partial(count_shard, omit_singletons=[threshold > 0 for threshold in thresholds])
    padded = np.concatenate([[END], ids, [END] * order], dtype=np.int32)
    _check_size(padded, len(ids), order, count)

    # Pages that are never written cost nothing, so each level gets room for the most it can hold.
    keys = [unigram_keys(len(word_counts))] + [
        np.empty(len(ids), np.int64) for _ in range(1, order)
    ]
    counts: list[Ints] = [unigram_counts]
    counts += [np.empty(len(ids), np.int32) for _ in range(1, order)]
    sizes, omitted = [len(word_counts)] + [0] * (order - 1), [0] * order
    shards = _shards(padded, unigram_counts, order, progress)
    for levels in map_shards(count, shards, executor):
        first_parent = 0
        for index, level in enumerate(levels, 1):
            place = slice(sizes[index], sizes[index] + len(level.keys))
            np.add(level.keys, first_parent << 32, out=keys[index][place])
            counts[index][place] = level.counts
            first_parent, sizes[index] = place.start, place.stop
            omitted[index] += level.omitted
    return _join_levels(keys, counts, sizes, omitted)


def _windows(padded: Ints, positions: Ints, order: int) -> Ints:
    windows = np.empty((order, len(positions)), np.int32)
    for offset in range(order):
        padded[offset:].take(positions, out=windows[offset], mode="wrap")  # "wrap" skips a copy
    windows[0][windows[0] == END] = START  # one sentence's end is the next one's start
    return windows


def _shards(padded: Ints, unigram_counts: Ints, order: int, progress: Progress) -> Iterator[Ints]:
    total = len(padded) - order - 1
    by_first_word = np.left_shift(padded[:total], 32, dtype=np.int64)
    for block in blocks(0, total):
        by_first_word[block] |= np.arange(block.start, block.stop)
    by_first_word.sort()
    for shard in blocks_of_runs(bounds_of(np.delete(unigram_counts, START))):
        progress("Counting", shard.start, total)
        yield _windows(padded, by_first_word[shard] & 0xFFFFFFFF, order)


def _join_levels(
    keys: list[Ints], counts: list[Ints], sizes: list[int], omitted: list[int]
) -> Trie:
    edges = bounds_of(np.array(sizes)).tolist()
    if edges[-1] > MAX_NODES:
        raise LmError(f"a model holds at most {MAX_NODES:,} n-grams: use --prune or a lower order")
    all_keys, all_counts = np.empty(edges[-1], np.int64), np.empty(edges[-1], np.int32)
    for index, size in enumerate(sizes):
        level = slice(edges[index], edges[index + 1])
        # Each level is let go as soon as it is copied.
        np.add(keys.pop(0)[:size], edges[max(index - 1, 0)] << 32, out=all_keys[level])
        all_counts[level] = counts.pop(0)[:size]
    return Trie(all_keys, edges, all_counts, omitted)


def _check_size(padded: Ints, tokens: int, order: int, count: "partial[list[Level]]") -> None:
    """Estimates the number of n-grams by counting those that begin with a sample of bigrams."""
    if tokens > MAX_NODES:
        raise LmError(f"a model is trained on at most {MAX_NODES:,} tokens")
    if fits_in_memory(tokens * (_PEAK_BYTES_A_TOKEN + (order - 1) * _PEAK_BYTES_AN_NGRAM)):
        return
    sample = []
    for block in blocks(0, tokens):
        pairs = padded[block].astype(np.int64) << 32 | padded[1:][block]
        chosen = scramble(pairs.view(np.uint64)) % np.uint64(_SAMPLE_ONE_IN) == 0
        sample.append(chosen.nonzero()[0] + block.start)
    levels = count(_windows(padded, np.concatenate(sample), order))
    ngrams = _SAMPLE_ONE_IN * sum(len(level.keys) for level in levels)
    require_memory(
        tokens * _PEAK_BYTES_A_TOKEN + ngrams * _PEAK_BYTES_AN_NGRAM,
        f"counting about {ngrams:,} n-grams",
        "drop the rare ones with --prune 0,1 or choose a lower --order",
    )
