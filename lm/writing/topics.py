"""What else the corpus speaks of where it speaks of some words."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, largest, sort_with_order, spread
from lm.text.structure import PARAGRAPH
from lm.writing.material import Material

_WORDS_IN_A_PASSAGE = 150
_PASSAGES = 40
_USES_TO_BE_SURE = 3.0  # what a word is taken to have elsewhere, so that one use proves little
_MOST_USES_THAT_TELL = 20_000


class Topic(NamedTuple):
    lift: Floats  # for each token: the log of how much likelier it is here than elsewhere
    sentences: Ints  # one from each of the passages that are most about it
    weights: Floats  # of those


class Topics:
    def __init__(self, material: Material) -> None:
        self._material = material
        words = material.words
        if (material.opens == PARAGRAPH).all():  # items, such as reviews, in no order
            self._passages = words.sentences
        else:
            self._passages = np.arange(len(words), dtype=np.int32) // _WORDS_IN_A_PASSAGE
        count = int(self._passages.max(initial=0)) + 1
        self._bounds = self._passages.searchsorted(np.arange(count + 1))

    @cached_property
    def _by_stem(self) -> tuple[Ints, Ints]:
        stems, places = sort_with_order(self._material.words.stems)
        return stems.searchsorted(np.arange(len(self._material.grammar.counts) + 1)), places

    def uses(self, tokens: Sequence[int]) -> Ints:
        """The words that begin with any of these tokens, in order."""
        bounds, places = self._by_stem
        firsts = bounds.take(tokens)
        return np.sort(places.take(spread(firsts, bounds.take(np.add(tokens, 1)) - firsts)))

    def of(self, keywords: Sequence[Sequence[int]]) -> Topic:
        """Each keyword is the tokens of its forms."""
        words, counts = self._material.words, self._material.grammar.counts
        scores = np.zeros(len(self._bounds) - 1, np.float32)
        for tokens in keywords:
            if 0 < counts.take(tokens).sum() < _MOST_USES_THAT_TELL:
                holding = self._passages.take(self.uses(tokens))
                scores[holding] += np.log(1 + len(scores) / len(holding))
        found = scores.nonzero()[0]
        sizes = self._bounds.take(found + 1) - self._bounds.take(found)
        best = largest(scores.take(found) - np.log(sizes + 5), _PASSAGES)
        found, sizes = found.take(best), sizes.take(best)
        weights = np.exp((scores.take(found) - scores.max()) / 2, dtype=np.float64)
        stems = words.stems.take(spread(self._bounds.take(found), sizes))
        seen, which = np.unique(stems, return_inverse=True)
        here = np.bincount(which, weights.repeat(sizes))
        expected = (counts.take(seen) + _USES_TO_BE_SURE) * here.sum() / max(len(words), 1)
        lift = np.zeros(len(counts), np.float32)
        lift[seen] = np.log1p(here / expected / _USES_TO_BE_SURE)
        lift *= self._material.grammar.is_content
        return Topic(lift, words.sentences.take(self._bounds.take(found)), weights)
