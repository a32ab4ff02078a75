"""A suffix array over the corpus's words. The copy check, `find` and `explain` all search it.

Punctuation is left out, so a phrase with another comma in it is still the same phrase.
"""

from functools import cached_property, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lm.arrays import Ints, blocks, blocks_of_runs, run_bounds, run_numbers, sort_with_order
from lm.derived import all_below
from lm.parallel import map_shards, run_shards
from lm.text.text import Text
from lm.text.vocabulary import END, UNKNOWN

LONGEST_RUN = 4096  # tokens


class TextIndex:
    def __init__(self, text: Text) -> None:
        self.text = text
        self._indexed = text.codec.is_word.copy()
        self._indexed[END] = True
        words = text.ids.compress(self._indexed.take(text.ids))
        self.suffix_array = text.indexes.get(
            "suffix_array",
            lambda: {"order": sort_suffixes(words)},
            lambda stored: all_below(stored["order"], len(stored["order"])),
        )["order"]
        if len(self.suffix_array) != len(words):  # stored under other Unicode tables
            self.suffix_array = sort_suffixes(words)
        self._sorter = self.suffix_array.astype(np.intp)
        # As big-endian bytes, runs of ids sort as strings do, so NumPy can search for them.
        self._words = np.full(len(words) + LONGEST_RUN, END, ">u4")
        self._words[: len(words)] = words

    @cached_property
    def places(self) -> Ints:
        """Where each indexed token is in the text."""
        return self._indexed.take(self.text.ids).nonzero()[0]

    def _search(self, rows: Ints) -> Ints:
        as_string = f"S{4 * rows.shape[1]}"
        suffixes: Ints = np.ndarray(len(self._sorter), as_string, self._words, strides=(4,))
        return suffixes.searchsorted(rows.view(as_string).ravel(), sorter=self._sorter)

    def occurrences(self, words: Ints) -> Ints:
        """Where a phrase starts, in order, counted in indexed tokens."""
        edges = np.array([[*words, 0], [*words, 0x7FFFFFFF]], ">u4")
        first, stop = self._search(edges)
        return np.sort(self._sorter[first:stop])

    def longest_runs(self, words: Ints, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """How much of each `words[start:stop]` the corpus has in one piece, and where."""
        width = min(int((stops - starts).max(initial=1)), LONGEST_RUN - 1) + 1
        padded = np.concatenate([words, np.full(width, UNKNOWN)]).astype(">u4")
        ours, theirs = sliding_window_view(padded, width), sliding_window_view(self._words, width)
        columns = np.arange(width)

        def search(block: slice) -> Ints:
            rows = ours[starts[block]]
            sizes = np.minimum(stops[block] - starts[block], width - 1)
            rows[columns >= sizes[:, None]] = UNKNOWN  # which the corpus never has
            place = self._search(rows)
            # The longest match is with one of the two neighbours in sorted order.
            neighbours = self._sorter.take([place - 1, place], mode="clip")
            lengths = (theirs[neighbours].view("u4") == rows.view("u4")).argmin(axis=2)
            return np.stack([lengths.max(axis=0), lengths.argmax(axis=0).choose(neighbours)])

        shards = blocks(0, len(starts), 1 + (1 << 19) // width)
        lengths, origins = np.hstack([np.zeros((2, 0), np.intp), *map_shards(search, shards)])
        return lengths, origins


def sort_suffixes(words: Ints) -> Ints:
    """By prefix doubling. Suffixes that agree up to their sentence's end stay in text order."""
    keys, suffixes = sort_with_order(words)
    keys = keys * len(keys) + suffixes * (keys == END)
    ranks = np.empty(len(words), np.int32)
    slots = np.arange(len(words))  # of `suffixes`, those still tied with a neighbour
    bounds = run_bounds(keys)
    compared = 1
    while len(slots):
        sizes = np.diff(bounds)
        ranks[suffixes.take(slots)] = slots.take(bounds[:-1]).repeat(sizes)
        slots = slots.compress((sizes > 1).repeat(sizes))
        bounds = np.concatenate([[0], sizes.compress(sizes > 1).cumsum()])
        keys = run_numbers(bounds) * len(words)
        refine = partial(_refine, suffixes, ranks[compared:], slots, keys)
        run_shards(refine, blocks_of_runs(bounds))
        bounds = run_bounds(keys)
        compared *= 2
    return suffixes.astype(np.int32)


def _refine(suffixes: Ints, later_ranks: Ints, slots: Ints, keys: Ints, block: slice) -> None:
    tied, lowest = suffixes.take(slots[block]), keys[block.start]
    refined, order = sort_with_order(keys[block] - lowest + later_ranks.take(tied))
    suffixes[slots[block]] = tied.take(order)
    keys[block] = refined + lowest
