"""The smoothings. Each says how much of its count an n-gram keeps, and from that

    P(word | context) = kept / total + (what is left over) * P(word | shorter context)

where `total` is the context's count plus any `reserve`. Below the unigrams, all words are equal.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from lm import spill
from lm.arrays import Floats, Ints, blocks
from lm.ngrams.trie import Trie
from lm.options import Options
from lm.text.vocabulary import START

DEFAULT_DISCOUNTS = (0.5, 1.0, 1.5)
STUPID_FACTOR = 0.4


@dataclass(frozen=True)
class ContextKind:
    order: int
    opens_sentence: bool  # the context reaches back to START, so no longer one exists


class MaximumLikelihood:
    """Every n-gram keeps its whole count. The other smoothings override what differs."""

    is_probability = True
    # Its lower orders are only steps in backing off, not the answer for a shorter context.
    needs_full_context = False

    def __init__(self, trie: Trie, options: Options) -> None:
        assert trie.counts is not None
        self.trie = trie
        self.raw_counts = self.counts = trie.counts  # a smoothing may put others in `counts`
        self.options = options
        self.order, self.vocabulary_size = trie.order, trie.level_bounds[1]
        self.notes = [] if self.is_probability else ["these scores are not probabilities"]

    def formulas(self) -> "MaximumLikelihood":
        """Just `kept` and `reserve`, small enough to send to another machine."""
        light = copy(self)
        del light.trie, light.raw_counts, light.counts
        light.options = replace(self.options, vocabulary=None)
        return light

    def kept(self, counts: Ints, kind: ContextKind) -> Floats:
        return counts.astype(np.float64)

    def reserve(self, distinct_followers: Floats) -> Floats | float:
        return 0.0

    def is_full(self, kind: ContextKind) -> bool:
        return kind.opens_sentence or kind.order == self.order


class WittenBell(MaximumLikelihood):
    def reserve(self, distinct_followers: Floats) -> Floats:
        return distinct_followers


class AddK(MaximumLikelihood):
    """(count + k) / (total + k V): the lower orders keep nothing, and so are uniform."""

    needs_full_context = True

    def kept(self, counts: Ints, kind: ContextKind) -> Floats:
        return counts * float(self.is_full(kind))

    def reserve(self, distinct_followers: Floats) -> float:
        return self.options.k * (self.vocabulary_size - 1)


class Interpolated(MaximumLikelihood):
    """An order keeps its weight's share of the weights up to it."""

    def kept(self, counts: Ints, kind: ContextKind) -> Floats:
        weights = with_floor(self.options.weights or (), self.order)
        highest = self.order if kind.opens_sentence else kind.order
        own, reachable = sum(weights[kind.order : highest + 1]), sum(weights[: highest + 1])
        return counts * (own / reachable if reachable else 1.0)


class StupidBackoff(MaximumLikelihood):
    """The factor for each step down is folded into the lower orders, so that it also applies
    after a context that was never seen."""

    is_probability = False
    needs_full_context = True

    def kept(self, counts: Ints, kind: ContextKind) -> Floats:
        steps_down = 0 if self.is_full(kind) else self.order - kind.order
        return counts * STUPID_FACTOR**steps_down


class KneserNey(MaximumLikelihood):
    """Modified Kneser-Ney, with the adjusted counts and discounts that lmplz uses."""

    def __init__(self, trie: Trie, options: Options) -> None:
        super().__init__(trie, options)
        self.counts = continuation_counts(trie, self.raw_counts)
        self._discounts: list[Floats] = []
        by_default = []
        for order in range(1, trie.order + 1):
            estimated = estimate_discounts(counts_of_counts(trie, self.counts, order))
            self._discounts.append(np.array([0, *(estimated or DEFAULT_DISCOUNTS)]))
            if not estimated:
                by_default.append(str(order))
        if by_default:
            self.notes.append(
                f"too little text to estimate discounts at order {', '.join(by_default)}: "
                "used the default discounts 0.5, 1, 1.5"
            )

    def kept(self, counts: Ints, kind: ContextKind) -> Floats:
        return counts - self._discounts[kind.order - 1].take(counts, mode="clip")


BY_NAME: dict[str, type[MaximumLikelihood]] = {
    "kneser-ney": KneserNey,
    "witten-bell": WittenBell,
    "interpolated": Interpolated,
    "add-k": AddK,
    "stupid-backoff": StupidBackoff,
    "mle": MaximumLikelihood,
}


def with_floor(weights: Sequence[float], order: int) -> list[float]:
    """Interpolation weights with the uniform floor's in front."""
    return [0.0] * (order + 1 - len(weights)) + list(weights)


def continuation_counts(trie: Trie, counts: Ints) -> Ints:
    """How many different tokens stand before each n-gram.

    Computed as the count less each longer n-gram's repeats. That leaves the raw count where
    nothing can stand before (at the top order, and after START), and needs no singletons.
    """
    suffixes, adjusted = trie.suffixes, spill.copy(counts)
    for block in blocks(trie.level_bounds[1], len(trie)):
        repeated = (counts[block] > 1).nonzero()[0]
        np.add.at(adjusted, suffixes[block].take(repeated), 1 - counts[block].take(repeated))
    return adjusted


def counts_of_counts(trie: Trie, counts: Ints, order: int) -> list[int]:
    """How many n-grams of one order have the count 1, 2, 3 and 4."""
    level = counts[trie.level(order)]
    parts = [level[block] for block in blocks(0, len(level))]
    found = [sum(int(np.count_nonzero(part == count)) for part in parts) for count in (1, 2, 3, 4)]
    found[0] += trie.omitted[order - 1]
    if order == 1 and 1 <= counts[START] <= 4:
        found[counts[START] - 1] -= 1
    return found


def estimate_discounts(having: Sequence[int]) -> list[float] | None:
    """Chen and Goodman's D1, D2 and D3+, or None where the counts cannot give them."""
    if not all(having[:3]):
        return None
    y = having[0] / (having[0] + 2 * having[1])
    discounts = [k - (k + 1) * y * having[k] / having[k - 1] for k in (1, 2, 3)]
    return discounts if min(discounts) > 0 else None
