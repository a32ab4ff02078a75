"""What it costs to spell out a word that the model does not know."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Floats, Ints
from lm.ngrams.counting import count_ngrams
from lm.ngrams.estimation import estimate
from lm.ngrams.smoothing import KneserNey
from lm.options import Options
from lm.text.codec import sentence_bounds
from lm.text.text import Text
from lm.text.vocabulary import END, FIRST_WORD, UNKNOWN, Vocabulary

_OPTIONS = Options(order=4)
_CODE_POINTS = 0x110000


def spelling_log10(known: Vocabulary, words: Sequence[str]) -> Floats:
    """Each word's log10 probability under a character model of the known words."""
    if not words:
        return np.zeros(0)
    examples = _code_points(known.tokens[FIRST_WORD:] or [""])
    alphabet = np.setdiff1d(examples, [ord(" ")])
    id_of = np.full(_CODE_POINTS, UNKNOWN, np.int32)
    id_of[alphabet] = FIRST_WORD + np.arange(len(alphabet))
    id_of[ord(" ")] = END
    ids = id_of[examples]
    counts = np.bincount(ids, minlength=FIRST_WORD + len(alphabet))
    trie = count_ngrams(ids, counts, _OPTIONS.thresholds)
    speller = estimate(KneserNey(trie, _OPTIONS))

    ids = id_of[_code_points(words)]
    # An unknown character could be any of them.
    scores = speller.walk(ids)[0] - (ids == UNKNOWN) * np.log10(_CODE_POINTS)
    return np.add.reduceat(scores, sentence_bounds(ids)[:-1])


def _code_points(words: Sequence[str]) -> Ints:
    return np.frombuffer(" ".join([*words, ""]).encode("utf-32-le"), np.uint32)


def count_characters(text: Text) -> int:
    """With one for each space between words and one for each line's end."""
    codec = text.codec
    lengths = np.array([len(token) for token in codec.vocabulary.tokens])
    # A token brings a space after it. A joiner is no character, and stands for a missing space.
    widths = lengths + 1 - 2 * (codec.joins_left.astype(np.int64) + codec.joins_right)
    widths[:FIRST_WORD] = 0
    return int(widths @ text.counts) + int(np.count_nonzero(np.diff(text.bounds) == 1))
