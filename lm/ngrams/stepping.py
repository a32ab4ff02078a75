"""Back-off one token at a time, in plain Python. For a few tokens NumPy's calls cost far more."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from lm.arrays import Floats, largest
from lm.ngrams.trie import ROOT, Trie

State = int  # the longest known n-gram that ends the history and can be continued, or ROOT

_MOST_LARGE_FAMILIES = 300
_MOST_NODES_IN_THEM = 300_000
_NODES_A_WALK = 50_000  # a larger trie is walked more often before its tables are built


class Stepper:
    """It reads the trie's tables of children and of suffixes. Until they are worth building, it
    searches for each entry, so that one question never waits for them."""

    def __init__(self, trie: Trie, log10: Floats, weights: Floats) -> None:
        self._trie = trie
        self._arrays = trie.words.data, log10.data, weights.data, trie.context_count
        self._walks_left = 10 + len(trie) // _NODES_A_WALK
        self._large_families: dict[int, dict[int, int]] = {}
        self._tables: tuple[memoryview, memoryview] | None = None

    def walk(self, state: State, tokens: Iterable[int]) -> tuple[list[float], State]:
        """Each token's log10 probability, and the state after the last."""
        words, log10, weights, context_count = self._arrays
        bounds, suffixes = self._tables or self._tables_or_searches()
        large_families, scores = self._large_families, []
        for token in tokens:
            backed_off = 0.0
            while state != ROOT:
                if state in large_families:
                    if node := large_families[state].get(token, 0):
                        break
                else:
                    stop = bounds[state + 2]
                    node = bisect_left(words, token, bounds[state + 1], stop)
                    if node < stop and words[node] == token:
                        break
                backed_off += weights[state]
                state = suffixes[state]
            else:
                node = token
            scores.append(backed_off + log10[node])
            state = node if node < context_count else suffixes[node]
        return scores, state

    def contexts(self, history: Sequence[int]) -> list[int]:
        """The known n-grams that end a history and can be continued: ROOT, then ever longer."""
        found = [self.walk(ROOT, history[max(0, len(history) - self._trie.order + 1) :])[1]]
        _, suffixes = self._tables or self._tables_or_searches()
        while found[-1] != ROOT:
            found.append(suffixes[found[-1]])
        return found[::-1]

    def build_tables(self) -> tuple[memoryview, memoryview]:
        if self._tables is None:
            self._large_families = _largest_families(self._trie)
            self._tables = self._trie.child_bounds.data, self._trie.suffixes.data
        return self._tables

    def _tables_or_searches(self) -> "tuple[memoryview | _Searched, memoryview | _Searched]":
        self._walks_left -= 1
        if self._walks_left < 0:
            return self.build_tables()
        return _Searched(partial(_bound, self._trie)), _Searched(partial(_suffix, self._trie))


def _largest_families(trie: Trie) -> dict[int, dict[int, int]]:
    """Their nodes by word. They are the most often searched, and the slowest to search."""
    bounds = trie.child_bounds[1 : trie.level_bounds[1] + 2]
    sizes = np.diff(bounds)
    parents = largest(sizes, _MOST_LARGE_FAMILIES)
    parents = parents[sizes[parents].cumsum() <= _MOST_NODES_IN_THEM]
    families = zip(
        parents.tolist(), bounds[parents].tolist(), bounds[parents + 1].tolist(), strict=True
    )
    return {
        parent: dict(zip(trie.words[first:stop].tolist(), range(first, stop), strict=True))
        for parent, first, stop in families
    }


class _Searched:
    def __init__(self, search: Callable[[int], int]) -> None:
        self._search = search

    def __getitem__(self, index: int) -> int:
        return self._search(index)


def _bound(trie: Trie, index: int) -> int:
    return int(trie.keys.searchsorted(index - 1 << 32))


def _suffix(trie: Trie, node: int) -> int:
    parent, word = divmod(int(trie.keys[node]), 1 << 32)
    while parent != ROOT:
        parent = _suffix(trie, parent)
        place = int(trie.keys.searchsorted(parent << 32 | word))
        if trie.keys[place] == parent << 32 | word:
            return place
    return ROOT
