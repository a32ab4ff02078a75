"""The next token's probabilities as completion sees them."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from lm.arrays import Floats
from lm.completion.classes import WordClasses
from lm.ngrams.backoff import Backoff, exp10

# Chosen for keystroke savings on passages of Shakespeare that the benchmark does not type.
_WEIGHT_OF_CLASSES = 0.5
_WEIGHT_OF_SKIP_GRAMS = 0.25
_LEAST_SHARE_KEPT = 0.5  # of the n-gram model's probability, so that set phrases survive
_DISCOUNT = 0.8


class Predictor:
    """The model's own or, given word classes, its product with theirs and with skip-grams'."""

    def __init__(self, backoff: Backoff, classes: WordClasses | None) -> None:
        self._backoff = backoff
        self._classes = classes
        # The history stays the same while a word is typed.
        self._after: Callable[[tuple[int, ...]], Floats] = lru_cache(8)(self._blend)
        self._skip_bonus: Callable[[int], Floats] = lru_cache(32)(self._log10_lift_two_after)

    def after(self, history: Sequence[int]) -> Floats:
        """Shared between callers, so not to be changed."""
        return self._after(tuple(history[-self._backoff.trie.order :]))

    def _blend(self, history: tuple[int, ...]) -> Floats:
        own = self._backoff.log10_after(history)
        if self._classes is None:
            return exp10(own)
        scores = (1 - _WEIGHT_OF_CLASSES) * own
        scores += _WEIGHT_OF_CLASSES * self._classes.log10_after(history)
        if len(history) > 1:
            scores += _WEIGHT_OF_SKIP_GRAMS * self._skip_bonus(history[-2])
        blend = exp10(scores)
        blend /= blend.sum()
        np.maximum(blend, _LEAST_SHARE_KEPT * exp10(own), out=blend)
        blend /= blend.sum()
        return blend

    def _log10_lift_two_after(self, word: int) -> Floats:
        """How much likelier each word is two places after this one, up to a common factor."""
        trie = self._backoff.trie
        children = trie.children(word)
        first, stop = trie.keys.searchsorted((children.start << 32, children.stop << 32))
        seen = np.bincount(trie.words[first:stop], minlength=trie.edges[1])
        words = (seen > 0).nonzero()[0]
        expected = (_DISCOUNT * len(words) + 1) * exp10(self._backoff.log10.take(words))
        lift = np.zeros(len(seen), np.float32)
        lift[words] = np.log10(1 + (seen.take(words) - _DISCOUNT) / expected)
        return lift
