"""The length of a text in characters."""

import numpy as np

from lm.text.text import Text
from lm.text.vocabulary import FIRST_WORD


def count_characters(text: Text) -> int:
    """With one for each space between words and one for each line's end."""
    codec = text.codec
    lengths = np.array([len(token) for token in codec.vocabulary.tokens])
    # A token brings a space after it. A joiner is no character, and stands for a missing space.
    widths = lengths + 1 - 2 * (codec.joins_left.astype(np.int64) + codec.joins_right)
    widths[:FIRST_WORD] = 0
    return int(widths @ text.counts) + int(np.count_nonzero(np.diff(text.bounds) == 1))
