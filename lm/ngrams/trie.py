"""A trie of n-grams in flat arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from threading import Lock

import numpy as np

from lm import spill
from lm.arrays import Ints, Mask, blocks, blocks_of_runs, sort_with_order
from lm.keytable import MISSING, KeyTable
from lm.memory import fits_in_memory
from lm.ngrams.linking import suffix_links
from lm.text.vocabulary import END, START

ROOT = MISSING  # the empty context, which is also what an unknown one falls back to
MAX_NODES = 2**31 - 1
_SEARCH_COST_IN_INSERTS = 2
_PEAK_BYTES_A_KEY = 100  # in building a hash table, and as much again for others
_FEW = 256  # searches, which are not worth sorting or hashing


def pack_keys(parents: Ints, words: Ints) -> Ints:
    keys = np.left_shift(parents, 32, dtype=np.int64)
    keys |= words
    return keys


class Trie:
    """A node is an n-gram, and its number is its place in `keys`.

    keys     int64, ascending: the parent's number in the high half, the last word in the low.
             So shorter n-grams come first, a node's children are one slice, and a unigram's
             number is its word's id.
    level_bounds
             the nodes of n words are `level_bounds[n - 1] : level_bounds[n]`.
    counts   int32, how often each occurs; START counts the sentences. None for an ARPA model.
    omitted  by order, how many n-grams that occur once were left out, which estimation allows.
    """

    def __init__(
        self,
        keys: Ints,
        level_bounds: Sequence[int],
        counts: Ints | None = None,
        omitted: Sequence[int] = (),
    ) -> None:
        self.keys = keys
        self.level_bounds = [int(edge) for edge in level_bounds]
        self.counts = counts
        self.order = len(level_bounds) - 1
        self.omitted = list(omitted) or [0] * self.order
        halves = keys.view(np.int32)
        self.words, self.parents = halves[0::2], halves[1::2]
        self._tables: dict[int, KeyTable] = {}
        self._searches = [0] * (self.order + 1)
        self._building = [Lock() for _ in level_bounds]

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def sizes(self) -> list[int]:
        return [stop - first for first, stop in pairwise(self.level_bounds)]

    @property
    def context_count(self) -> int:
        """The nodes below the top order, which are the ones that can have children."""
        return self.level_bounds[-2]

    def level(self, order: int) -> slice:
        return slice(self.level_bounds[order - 1], self.level_bounds[order])

    def orders_of(self, nodes: Ints) -> Ints:
        return np.searchsorted(self.level_bounds, nodes, side="right")

    def find(self, order: int, parents: Ints, words: Ints) -> Ints:
        """The child of each parent by each word, among the n-grams of one order, or MISSING."""
        first, stop = self.level_bounds[order - 1], self.level_bounds[order]
        if first == stop:
            return np.full(len(words), MISSING, np.int32)
        if len(words) <= _FEW:
            return self._search(first, stop, pack_keys(parents, words))
        self.expect_searches(order, len(words))
        if table := self._tables.get(order):
            places = table.find(pack_keys(parents, words))
            return places + (first & ~(places >> 31))  # MISSING stays as it is
        wanted, permutation = sort_level(parents, words)  # in order, the path stays in the cache
        nodes = np.empty(len(words), np.int32)
        nodes[permutation] = self._search(first, stop, wanted)
        return nodes

    def _search(self, first: int, stop: int, wanted: Ints) -> Ints:
        places = self.keys[first : stop - 1].searchsorted(wanted) + first
        return np.where(self.keys[places] == wanted, places, MISSING)

    def expect_searches(self, order: int, count: int) -> None:
        """Builds a level's hash table once binary searches would have cost as much."""
        self._searches[order] += count
        level = self.keys[self.level(order)]
        if self._searches[order] * _SEARCH_COST_IN_INSERTS > len(level):
            with self._building[order]:
                if order not in self._tables and fits_in_memory(_PEAK_BYTES_A_KEY * len(level)):
                    self._tables[order] = KeyTable(level, are_distinct=True)

    def find_rows(self, rows: Ints) -> Ints:
        """The node of each row of words, or MISSING."""
        nodes = rows[:, 0]
        for column in range(1, rows.shape[1]):
            found = self.find(column + 1, nodes, rows[:, column])
            nodes = found | nodes >> 31  # MISSING stays MISSING
        return nodes

    def rows(self, order: int, nodes: Ints) -> Ints:
        """The words of n-grams of one order, a row each."""
        rows = np.empty((len(nodes), order), np.int32)
        for column in reversed(range(order)):
            keys = self.keys.take(nodes)
            rows[:, column], nodes = keys & 0xFFFFFFFF, keys >> 32
        return rows

    def contexts_along(self, ids: Ints) -> tuple[Ints, Ints]:
        """By order and token of some sentences: the n-gram that it ends, and that one's context."""
        ngrams = np.full((self.order, len(ids)), MISSING)
        contexts = ngrams.copy()
        ngrams[0] = ids
        opens = np.concatenate([[True], ids[:-1] == END])
        for index in range(1, self.order):
            contexts[index, 1:] = ngrams[index - 1, :-1]
            contexts[index, opens] = START if index == 1 else MISSING
            found = self.find(index + 1, contexts[index], ids)
            ngrams[index] = np.where(contexts[index] < 0, MISSING, found)
        return ngrams, contexts

    def children(self, node: int) -> slice:
        return slice(*self.keys.searchsorted((node << 32, node + 1 << 32)).tolist())

    def sentence_openings(self, order: int) -> slice:
        """The n-grams of one order that begin with START."""
        first, stop = START, START + 1
        for _ in range(order - 1):
            first, stop = self.keys.searchsorted((first << 32, stop << 32)).tolist()
        return slice(first, stop)

    def families(self, nodes: slice) -> list[slice]:
        """Cuts some nodes into blocks that keep siblings together."""
        sample = self.keys[nodes][::4096] >> 32 << 32
        return blocks_of_runs(np.append(self.keys.searchsorted(sample), nodes.stop))

    @cached_property
    def child_bounds(self) -> Ints:
        """The children of node n are `child_bounds[n + 1] : child_bounds[n + 2]`."""
        bounds = np.zeros(self.context_count + 2, np.int64)
        for block in blocks(0, len(self)):
            parents = self.keys[block] >> 32
            sizes = np.bincount(parents - parents[0])
            bounds[parents[0] + 2 : parents[-1] + 3] += sizes
        return bounds.cumsum(out=bounds)

    @cached_property
    def suffixes(self) -> Ints:
        """For each node, the longest known n-gram that ends it; ROOT for a unigram."""
        return suffix_links(self.keys, self.level_bounds)

    def up_to(self, order: int) -> "Trie":
        """The same counts, to a lower order."""
        if order == self.order:
            return self
        stop = self.level_bounds[order]
        counts = None if self.counts is None else self.counts[:stop]
        lower = Trie(self.keys[:stop], self.level_bounds[: order + 1], counts, self.omitted[:order])
        if "suffixes" in vars(self):
            lower.suffixes = self.suffixes[:stop]
        return lower

    def keep(self, kept: Mask) -> "Trie":
        """Without the other nodes. A kept node's parent and word must be kept too."""
        numbers = spill.zeros(len(self) + 1, np.int32)
        numbers[ROOT] = ROOT
        for block in blocks(0, len(self)):
            numbers[block] = kept[block].cumsum() + numbers[block.start - 1]
        level_bounds = [0, *(numbers[edge - 1] + 1 for edge in self.level_bounds[1:])]
        keys = spill.compress(self.keys, kept)
        for block in blocks(0, len(keys)):
            parents, words = keys[block] >> 32, keys[block] & 0xFFFFFFFF
            keys[block] = pack_keys(numbers.take(parents), numbers.take(words))
        if self.counts is None:
            return Trie(keys, level_bounds)
        omitted = self.omitted.copy()
        for index, (first, stop) in enumerate(pairwise(self.level_bounds)):
            for block in blocks(first, stop):
                omitted[index] += int(np.count_nonzero((self.counts[block] == 1) & ~kept[block]))
        return Trie(keys, level_bounds, spill.compress(self.counts, kept), omitted)


def unigram_keys(vocabulary_size: int) -> Ints:
    return np.arange(vocabulary_size) + (ROOT << 32)


def sort_level(parents: Ints, words: Ints) -> tuple[Ints, Ints]:
    """The keys of some n-grams in trie order, and the permutation that sorts them."""
    word_bits = int(words.max(initial=0)).bit_length()
    lowest = int(parents.min()) if len(parents) else 0
    tight, order = sort_with_order((parents.astype(np.int64) - lowest) << word_bits | words)
    return pack_keys((tight >> word_bits) + lowest, tight & ((1 << word_bits) - 1)), order
