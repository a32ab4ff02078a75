"""Links each n-gram to its suffix, which is the child of its parent's suffix by its last word.

Those look-ups land all over the level below. So they are grouped by where they land, and each
group is answered from a hash table of just that part of the level.
"""

from itertools import pairwise

import numpy as np

from lm import spill
from lm.arrays import BLOCK, Ints, blocks
from lm.keytable import MISSING, KeyTable
from lm.ngrams.runs import Slices, by_range, halves, run_length
from lm.parallel import run_shards

_WORD_BITS = 0xFFFFFFFF


def suffix_links(keys: Ints, level_bounds: list[int]) -> Ints:
    """For each node of a `Trie`, the longest known n-gram that ends it; MISSING for a unigram."""
    suffixes = spill.zeros(len(keys), np.int32)
    levels = [slice(*pair) for pair in pairwise(level_bounds)]
    suffixes[levels[0]] = MISSING
    for level in levels[1:2]:
        suffixes[level] = halves(keys[level])[1]
    for below, level in pairwise(levels[1:]):
        if level.stop > level.start:
            _link(keys, suffixes, below, level)
    return suffixes


def _link(keys: Ints, suffixes: Ints, below: slice, level: slice) -> None:
    own_keys, links = keys[level], suffixes[level]
    wanted = spill.zeros(len(links), np.int64)
    runs = list(blocks(0, len(links), run_length(len(links))))

    def ask(run: slice) -> None:
        """Until the answers come, `links` says who asked."""
        high, low = halves(wanted[run])
        high[:], low[:] = suffixes.take(own_keys[run] >> 32), np.arange(len(low), dtype=np.int32)
        wanted[run].sort()
        links[run] = low
        low[:] = own_keys[run].take(links[run])  # the cast leaves the word

    def answer(group: tuple[slice, Slices]) -> None:
        """Each answer takes its question's place."""
        nodes, questions = group
        table = KeyTable(keys[nodes], are_distinct=True)
        for part in questions.split(BLOCK):
            places = part.places()
            asked = wanted.take(places)
            found = table.find(asked)
            lacking = (found < 0).nonzero()[0]
            found += nodes.start
            found[lacking] = _shorter_suffixes(keys, suffixes, asked.take(lacking))
            wanted[places] = found

    def deliver(run: slice) -> None:
        links[run][links[run].astype(np.intp)] = wanted[run]

    run_shards(ask, runs)
    cuts = np.array(sorted({MISSING, *(keys[below][BLOCK::BLOCK] >> 32).tolist(), below.start}))
    firsts = keys[below].searchsorted(cuts << 32) + below.start
    parts = (slice(*pair) for pair in pairwise(firsts.tolist()))
    run_shards(answer, zip(parts, by_range(wanted, runs, cuts), strict=True))
    run_shards(deliver, runs)


def _shorter_suffixes(keys: Ints, suffixes: Ints, wanted: Ints) -> Ints:
    """A pruned model may have an n-gram without its suffix."""
    found = np.empty(len(wanted), np.int32)
    pending = np.arange(len(wanted))
    while len(pending):
        found[pending] = places = keys[:-1].searchsorted(wanted)
        lacking = keys.take(places) != wanted
        pending, wanted = pending[lacking], wanted[lacking]
        wanted = suffixes.take(wanted >> 32).astype(np.int64) << 32 | wanted & _WORD_BITS
    return found
