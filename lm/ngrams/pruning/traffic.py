"""How often a model uses each of its n-grams, and the probabilities that suit fewer of them.

All is in shares of the tokens of a long text. The trie must list every n-gram's suffix.
"""

from functools import cached_property

import numpy as np

from lm.arrays import Floats, Ints, Mask
from lm.ngrams.backoff import Backoff, exp10
from lm.ngrams.mixing import with_probabilities
from lm.text.vocabulary import END, START

TINY = 1e-9  # a share of a context's probability that is only rounding
_STEPS_TO_SETTLE = 5  # once the longest contexts are reached
_ROUNDS = 3
_EVERYWHERE = 1e-6  # of the traffic, so that a context which is never reached keeps its numbers


class Traffic:
    """`counts` say how often each history occurs. Without them it is how often the model itself
    would write it. Multiplying out Kneser-Ney's lower orders gives neither."""

    def __init__(self, backoff: Backoff, counts: Ints | None) -> None:
        self.trie = trie = backoff.trie
        self.words = trie.level_bounds[1]
        self.parents = trie.parents[self.words :].astype(np.intp)  # of the nodes after the unigrams
        self.suffixes = trie.suffixes[self.words :].astype(np.intp)
        self.probabilities = exp10(backoff.log10.astype(np.float64))
        self.weights = exp10(backoff.weights.astype(np.float64))
        states = self._settled() if counts is None else self._counted(counts)
        # How often each context is the longest that the model knows, and how often it occurs.
        self._states = states / states.sum() + _EVERYWHERE / len(states)
        self.histories = self._with_longer(self._states)

    def by_context(self, values: Floats) -> Floats:
        """Sums over each family, of a value for each node after the unigrams."""
        return np.bincount(self.parents, values, self.trie.context_count).astype(np.float64)

    @cached_property
    def ngrams(self) -> Floats:
        """How often each n-gram occurs, whichever node gives its last word's probability."""
        return self._with_longer(self._uses(self._states))

    def _counted(self, counts: Ints) -> Floats:
        size = self.trie.context_count
        occurrences = counts[:size] * (self.trie.words[:size] != END)
        longer = np.bincount(self.suffixes[: size - self.words], occurrences[self.words :], size)
        states: Floats = np.maximum(occurrences - longer, 0.0)
        return states

    def _settled(self) -> Floats:
        trie, size = self.trie, self.trie.context_count
        following = np.concatenate([np.arange(size), trie.suffixes[size:]])
        following[trie.words == END] = START
        states: Floats = np.zeros(size)
        states[: self.words] = self.probabilities[: self.words]
        states[[START, END]] = states[END] + TINY, 0
        for _ in range(trie.order + _STEPS_TO_SETTLE):
            states = np.bincount(following, self._uses(states), size) + TINY / size
            states /= states.sum()
        return states

    def _uses(self, states: Floats) -> Floats:
        """How often each node gives the probability of the next token."""
        arriving = self._with_longer(states, self.weights)
        leaving = arriving * self.weights
        asked = np.full(len(self.trie), leaving[: self.words].sum())
        asked[self.words :] = arriving.take(self.parents)
        # A longer context does not back off for a word that it lists itself.
        asked -= np.bincount(self.suffixes, leaving.take(self.parents), len(asked))
        uses: Floats = np.maximum(asked, 0) * self.probabilities
        return uses

    def _with_longer(self, values: Floats, factors: Floats | None = None) -> Floats:
        """Each node's value, plus those of the nodes that end in it, each times its factor."""
        totals = values.copy()
        for order in range(self.trie.order - (len(values) < len(self.trie)), 1, -1):
            level = self.trie.level(order)
            passed = totals[level] if factors is None else totals[level] * factors[level]
            totals[: level.start] += np.bincount(self.trie.suffixes[level], passed, level.start)
        return totals


def refitted(traffic: Traffic, kept: Mask) -> Backoff:
    """Of the models with only these nodes, the nearest to the whole in relative entropy.

    A shorter n-gram now also answers for the longer ones that are gone. Its probability is its
    uses over its chances, which depend on the weights, so a few rounds settle both.
    """
    trie = traffic.trie.keep(kept)
    words, size = trie.level_bounds[1], trie.context_count
    ngrams, histories = traffic.ngrams[kept], traffic.histories[kept[: traffic.trie.context_count]]
    parents, suffixes = trie.parents[words:].astype(np.intp), trie.suffixes[words:].astype(np.intp)
    families = trie.parents + np.intp(1)  # the unigrams are family 0

    def less_longer(values: Floats) -> Floats:
        longer = np.bincount(suffixes[: len(values) - words], values[words:], len(values))
        own: Floats = np.maximum(values - longer, TINY * values)
        return own

    uses = less_longer(ngrams)
    back_offs = np.maximum(histories - np.bincount(parents, ngrams[words:], size), TINY * histories)
    states = np.append(0, less_longer(histories))
    probabilities = traffic.probabilities[kept]
    for _ in range(_ROUNDS):
        left_below = 1 - np.bincount(parents, probabilities.take(suffixes), size)
        leaving = back_offs / np.maximum(left_below, TINY)
        arriving = states + np.bincount(trie.suffixes[:size] + 1, leaving, size + 1)
        offered = arriving.take(families)
        chances = offered - np.bincount(suffixes, leaving.take(parents), len(trie))
        probabilities = uses / np.maximum(chances, TINY * offered)
        totals = np.bincount(families, probabilities, size + 1)
        totals[1:] += back_offs / arriving[1:]
        probabilities /= totals.take(families)
    return with_probabilities(trie, probabilities)
