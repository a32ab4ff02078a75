"""What it costs to spell out a word that the model does not know."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Floats, Ints
from lm.ngrams.counting import count_ngrams
from lm.ngrams.estimation import estimate
from lm.ngrams.smoothing import KneserNey
from lm.options import Options
from lm.text.codec import sentence_bounds
from lm.text.vocabulary import END, FIRST_WORD, UNKNOWN
from lm.words.characters import SPACE, code_points

_CODE_POINTS = 0x110000


class Speller:
    """A character model of the known words, in which each word counts once."""

    def __init__(self, words: Sequence[str], order: int) -> None:
        examples = _spelled(words or [""])
        alphabet = np.setdiff1d(examples, [SPACE])
        self._id_of = np.full(_CODE_POINTS, UNKNOWN, np.int32)
        self._id_of[alphabet] = FIRST_WORD + np.arange(len(alphabet))
        self._id_of[SPACE] = END
        ids, options = self._id_of[examples], Options(order=order)
        counts = np.bincount(ids, minlength=FIRST_WORD + len(alphabet))
        self._backoff = estimate(KneserNey(count_ngrams(ids, counts, options.thresholds), options))

    def log10(self, words: Sequence[str]) -> Floats:
        if not words:
            return np.zeros(0)
        ids = self._id_of[_spelled(words)]
        # An unknown character could be any of them.
        scores = self._backoff.walk(ids)[0] - (ids == UNKNOWN) * np.log10(_CODE_POINTS)
        return np.add.reduceat(scores, sentence_bounds(ids)[:-1])


def _spelled(words: Sequence[str]) -> Ints:
    return code_points(" ".join([*words, ""]))
