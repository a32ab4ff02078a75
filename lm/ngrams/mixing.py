"""Mixes models into one back-off model, so that a mixture is scored, saved and exported like any.

Every n-gram that any part lists gets exactly the weighted sum of the parts' probabilities.
Each context's back-off weight is then set so that its distribution sums to 1.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from lm import spill
from lm.arrays import Floats, Ints
from lm.ngrams.backoff import Backoff, exp10, log10
from lm.ngrams.trie import Trie
from lm.parallel import run_shards
from lm.text.vocabulary import START, UNKNOWN

_ROUNDING = 1e-7


class Component(NamedTuple):
    backoff: Backoff
    own_ids: Ints  # for each word of the mixture, its id in this part

    def probabilities(self, rows: Ints) -> Floats:
        """A word that only other parts know has probability 0 here."""
        own = self.own_ids.take(rows[:, -self.backoff.trie.order :])
        is_known = (own[:, -1] != UNKNOWN) | (rows[:, -1] == UNKNOWN)
        probabilities: Floats = exp10(self.backoff.last_word_log10(own)) * is_known
        return probabilities


def mix_backoffs(trie: Trie, parts: Sequence[Component], weights: Sequence[float]) -> Backoff:
    """`trie` holds every part's n-grams, and the weights sum to 1."""
    return _normalised(
        trie, lambda nodes, rows: np.dot(weights, [part.probabilities(rows) for part in parts])
    )


def adapt(counts: Ints, whole: Backoff) -> Backoff:
    """Witten-Bell smoothing of a few counts, with a larger model in place of the lower order.

    The counts dominate in the contexts that they have; elsewhere the larger model is unchanged.
    """
    trie = Trie(whole.trie.keys, whole.trie.level_bounds, counts)

    def listed(nodes: slice, rows: Ints) -> Floats:
        family = trie.parents[nodes] - trie.parents[nodes.start]
        own = counts[nodes] * (rows[:, -1] != START)
        followers = np.maximum(np.bincount(family, own > 0), 1).take(family)
        totals = np.bincount(family, own).take(family)
        probabilities: Floats = (own + followers * exp10(whole.log10[nodes])) / (totals + followers)
        return probabilities

    return _normalised(trie, listed)


def with_probabilities(trie: Trie, probabilities: Floats) -> Backoff:
    """With the weights under which every distribution sums to 1."""
    return _normalised(trie, lambda nodes, rows: probabilities[nodes])


def _normalised(trie: Trie, listed: Callable[[slice, Ints], Floats]) -> Backoff:
    """From the probabilities of whole families of nodes, which are also given as rows of words."""
    mixed = Backoff(
        trie, spill.zeros(len(trie), np.float32), spill.zeros(trie.context_count, np.float32)
    )

    def fill(order: int, nodes: slice) -> None:
        rows = trie.rows(order, np.arange(nodes.start, nodes.stop))
        probabilities = listed(nodes, rows)
        mixed.log10[nodes] = log10(probabilities)
        if order > 1:
            contexts, family = np.unique(trie.parents[nodes], return_inverse=True)
            left = 1 - np.bincount(family, probabilities)
            left_below = 1 - np.bincount(family, exp10(mixed.last_word_log10(rows[:, 1:])))
            weights = left / np.maximum(left_below, _ROUNDING)
            has_room = np.minimum(left, left_below) > _ROUNDING
            mixed.weights[contexts] = log10(np.where(has_room, weights, 0))

    for order in range(1, trie.order + 1):
        run_shards(partial(fill, order), trie.families(trie.level(order)))
    return mixed
