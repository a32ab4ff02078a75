"""Mixes models into one back-off model, so that a mixture is scored, saved and exported like any.

Every n-gram that any part lists gets exactly the weighted sum of the parts' probabilities.
Each context's back-off weight is then set so that its distribution sums to 1.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, blocks
from lm.ngrams.backoff import Backoff, exp10, log10
from lm.ngrams.trie import Trie
from lm.parallel import run_shards
from lm.text.vocabulary import UNKNOWN


class Part(NamedTuple):
    backoff: Backoff
    own_ids: Ints  # for each word of the mixture, its id in this part

    def probabilities(self, rows: Ints) -> Floats:
        """A word that only other parts know has probability 0 here."""
        own = self.own_ids.take(rows[:, -self.backoff.trie.order :])
        is_known = (own[:, -1] != UNKNOWN) | (rows[:, -1] == UNKNOWN)
        probabilities: Floats = exp10(self.backoff.last_word_log10(own)) * is_known
        return probabilities


def mix_backoffs(trie: Trie, parts: Sequence[Part], weights: Sequence[float]) -> Backoff:
    """`trie` holds every part's n-grams, and the weights sum to 1."""
    mixed = Backoff(trie, np.empty(len(trie), np.float32), np.zeros(trie.context_count, np.float32))

    def fill(order: int, nodes: slice) -> None:
        rows = trie.rows(order, np.arange(nodes.start, nodes.stop))
        listed = np.dot(weights, [part.probabilities(rows) for part in parts])
        mixed.log10[nodes] = log10(listed)
        if order > 1:
            contexts, family = np.unique(trie.parents[nodes], return_inverse=True)
            left = 1 - np.bincount(family, listed)
            left_below = 1 - np.bincount(family, exp10(mixed.last_word_log10(rows[:, 1:])))
            # What is within rounding of nothing is nothing.
            has_room = (left > 1e-7) & (left_below > 1e-7)
            mixed.weights[contexts] = log10(
                np.where(has_room, left / np.maximum(left_below, 1e-7), 0)
            )

    run_shards(partial(fill, 1), blocks(0, trie.edges[1]))
    for order in range(2, trie.order + 1):
        run_shards(partial(fill, order), trie.families(trie.level(order)))
    return mixed
