"""What else the corpus speaks of where it speaks of some words."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, largest, sort_with_order, spread
from lm.text.structure import PARAGRAPH
from lm.writing.material import Material

_WORDS_IN_A_PASSAGE = 300
_PASSAGES = 80
_BEST_WORDS = 10  # in an item: enough for two clauses, and little else
_WORDS_AROUND = 10
_USES_TO_BE_SURE = 2.0  # added to both sides of a ratio, so that one use proves little


class Topic(NamedTuple):
    lift: Floats  # for each token: the log of how much likelier it is here than elsewhere
    sentences: Ints  # one from each of the passages that are most about it
    weights: Floats  # of those
    mentions: Ints  # the words, in the passages most about it, at which its first keyword stands


class Topics:
    def __init__(self, material: Material, own_sentences: Mask | None) -> None:
        """Only a voice's own sentences are searched."""
        self._own = own_sentences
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
        words = self._material.words
        own = (
            np.arange(len(words)) if self._own is None else self._own[words.sentences].nonzero()[0]
        )
        stems, order = sort_with_order(words.stems.take(own))
        places = own.take(order).astype(np.int32)
        return stems.searchsorted(np.arange(len(self._material.grammar.counts) + 1)), places

    def uses(self, tokens: Sequence[int]) -> Ints:
        """The words that begin with any of these tokens, in order."""
        bounds, places = self._by_stem
        firsts = bounds.take(tokens)
        return np.sort(places.take(spread(firsts, bounds.take(np.add(tokens, 1)) - firsts)))

    def near(self, tokens: Sequence[int]) -> Floats:
        """For each token: the log of how much likelier it is in a sentence with one of these."""
        words = self._material.words
        places = self.uses(tokens)[:, None] + np.arange(-_WORDS_AROUND, _WORDS_AROUND + 1)
        sentences = words.sentences.take(places, mode="clip")
        is_near = sentences == sentences[:, _WORDS_AROUND, None]
        return self._lift(words.stems.take(places[is_near], mode="clip"), None)

    def _lift(self, stems: Ints, weights: Floats | None) -> Floats:
        grammar = self._material.grammar
        seen, which = np.unique(stems, return_inverse=True)
        here = np.bincount(which, weights)
        expected = grammar.counts.take(seen) * here.sum() / grammar.counts.sum()
        lift = np.zeros(len(grammar.counts), np.float32)
        lift[seen] = np.log((here + _USES_TO_BE_SURE) / (expected + _USES_TO_BE_SURE)).clip(0)
        return lift * grammar.is_content

    def of(self, keywords: Sequence[Sequence[int]]) -> Topic:
        """Each keyword is the tokens of its forms. The most telling come first."""
        words = self._material.words
        scores = np.zeros(len(self._bounds) - 1, np.float32)
        mentions = [self.uses(tokens) for tokens in keywords]
        for holding in filter(len, map(self._passages.take, mentions)):
            scores[holding] += np.log(1 + len(scores) / len(holding))
        found = scores.nonzero()[0]
        sizes = self._bounds.take(found + 1) - self._bounds.take(found)
        best = largest(scores.take(found) - np.abs(np.log(sizes / _BEST_WORDS)), _PASSAGES)
        found, sizes = found.take(best), sizes.take(best)
        weights = np.exp((scores.take(found) - scores.max()) / 2, dtype=np.float64)
        stems = words.stems.take(spread(self._bounds.take(found), sizes))
        lift = self._lift(stems, weights.repeat(sizes))
        is_chosen = np.zeros(len(scores), np.bool_)
        is_chosen[found] = True
        places = np.concatenate([found[:0], *mentions[:1]])
        places = np.sort(places[is_chosen.take(self._passages.take(places))])
        return Topic(lift, words.sentences.take(self._bounds.take(found)), weights, places)
