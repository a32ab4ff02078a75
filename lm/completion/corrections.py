"""Finds the words that a mistyped one is near."""

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.words.lexicon import Lexicon
from lm.words.remembering import remembering

_WORDS_CONSIDERED = 20_000  # the likeliest; a rare word is seldom what a slip meant
_COST_OF_A_SLIP = 0.003
_COST_OF_BEING_UNFINISHED = 0.1


class Corrector:
    def __init__(self, lexicon: Lexicon, word_probabilities: Floats) -> None:
        self._words = largest(word_probabilities, _WORDS_CONSIDERED)
        self._keys = lexicon.keys_of_many(self._words)
        self._beginnings: dict[int, list[str]] = {}
        self.near = remembering(self._near, 4)  # the list and the ghost text both ask

    def _near(self, keys: str) -> tuple[Ints, Floats]:
        """Words within a slip or two, whole or begun, and how likely each is to be typed so."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import cdist

        if not 3 <= len(keys) <= 40:
            return self._words[:0], np.zeros(0)
        if len(keys) not in self._beginnings:
            self._beginnings[len(keys)] = [word[: len(keys)] for word in self._keys]
        most = 1 if len(keys) < 6 else 2
        whole, begun = (
            cdist([keys], choices, scorer=OSA.distance, score_cutoff=most)[0]
            for choices in (self._keys, self._beginnings[len(keys)])
        )
        found = (np.minimum(whole, begun) <= most).nonzero()[0]
        likelihoods = np.maximum(
            _COST_OF_A_SLIP ** whole[found],
            _COST_OF_BEING_UNFINISHED * _COST_OF_A_SLIP ** begun[found],
        )
        return self._words[found], likelihoods
