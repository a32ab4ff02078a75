"""Tells which tokenizer made an ARPA file's words, since the file does not say."""

import numpy as np
import regex

from lm.arrays import Floats, Mask
from lm.text.tokenizers import BY_NAME, ESCAPED_JOINER, JOINER, Tokenizer, has_letters, is_turkish
from lm.text.vocabulary import Vocabulary

# Fewer joined tokens than this, or rarer ones, are stray emoticons.
_FEWEST_JOINED = 5
_LEAST_SHARE = 0.01
_JOINED = regex.compile(rf"{JOINER}[^{JOINER}]+{JOINER}?|[^{JOINER}]+{JOINER}")
_STOPS = ".,;:!?"
_UNCUT = regex.compile(rf".{JOINER}.|\A{JOINER}+\Z|\p{{L}}[{_STOPS}]+\Z")
_GRAPHEME = regex.compile(r"\X")


def recognise(vocabulary: Vocabulary, shares: Floats | None = None) -> Tokenizer:
    """All but `whitespace` mark spacing, fold case and cut off stops.

    `shares` is each token's probability, for a file that another program may have written.
    """
    if JOINER.encode() not in vocabulary.blob:
        return BY_NAME["whitespace"]
    tokens = vocabulary.tokens

    def are_many(chosen: Mask) -> bool:
        if shares is None:
            return bool(chosen.mean() > _LEAST_SHARE)
        return bool(chosen.sum() >= _FEWEST_JOINED and shares[chosen].sum() > _LEAST_SHARE)

    is_joined = np.array([JOINER in token and bool(_JOINED.fullmatch(token)) for token in tokens])
    has_stops = shares is None and vocabulary.ids_of(JOINER + stop for stop in _STOPS).any()
    if not (has_stops or are_many(is_joined)) or sum(map(_is_raw, tokens)) >= is_joined.sum():
        return BY_NAME["whitespace"]
    is_part = is_joined.copy()  # of a word
    is_part[is_joined] = [
        ESCAPED_JOINER not in tokens[token] and bool(has_letters(tokens[token]))
        for token in is_joined.nonzero()[0].tolist()
    ]
    if not (is_part.any() if shares is None else are_many(is_part)):
        # Under `words`, İ becomes an i with a combining dot.
        text = " ".join(tokens)
        return BY_NAME["turkish" if "\u0307" not in text and is_turkish(text) else "words"]
    parts = (tokens[token].strip(JOINER) for token in is_part.nonzero()[0].tolist())
    return BY_NAME["chars" if all(map(_GRAPHEME.fullmatch, parts)) else "okt"]


def _is_raw(token: str) -> bool:
    return token != token.lower() or (not token.isalpha() and bool(_UNCUT.search(token)))
