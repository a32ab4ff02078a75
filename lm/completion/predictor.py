"""The next token's probabilities as completion sees them."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from lm.arrays import Floats
from lm.completion.classes import WordClasses
from lm.ngrams.backoff import Backoff

_WEIGHT_OF_CLASSES = 0.37


class Predictor:
    """The model's own or, given word classes, a weighted geometric mean of the two."""

    def __init__(self, backoff: Backoff, classes: WordClasses | None) -> None:
        self._backoff = backoff
        self._classes = classes
        # The history stays the same while a word is typed.
        self._after: Callable[[tuple[int, ...]], Floats] = lru_cache(8)(self._compute)

    def after(self, history: Sequence[int]) -> Floats:
        """Shared between callers, so not to be changed."""
        return self._after(tuple(history[-self._backoff.trie.order :]))

    def _compute(self, history: tuple[int, ...]) -> Floats:
        if self._classes is None:
            return self._backoff.distribution(history)
        scores = self._backoff.log10_after(history) * np.float32(
            (1 - _WEIGHT_OF_CLASSES) * np.log(10)
        )
        scores += self._classes.log10_after(history) * np.float32(_WEIGHT_OF_CLASSES * np.log(10))
        probabilities: Floats = np.exp(scores, out=scores)
        probabilities /= probabilities.sum()
        return probabilities
