"""Finds a phrase by its letters, where tokens are no guide to words.

Korean joins endings and particles to a word, and Okt cuts the same letters differently from one
word to the next, so the suffix array would miss most places.
"""

from collections.abc import Iterator

import regex

from lm.arrays import Mask, blocks
from lm.ragged import Ragged
from lm.text.text import Text
from lm.text.tokenizers import UNSPACED_SCRIPTS

_LETTER = r"[\p{L}\p{N}\p{M}]"
# Scripts in which a word need not end at a space.
_RUNS_ON = rf"[\p{{Hangul}}{UNSPACED_SCRIPTS}]"
_SPACED_LETTER = f"(?!{_RUNS_ON}){_LETTER}"
_LETTERS_TO_SIFT_BY = 4
_SENTENCES_AT_ONCE = 20_000

runs_on = regex.compile(_RUNS_ON).search


def scan(text: Text, phrase: str, among: Mask) -> Iterator[tuple[int, "regex.Match[str]"]]:
    """Each match in some of the sentences, with its sentence's number from 0."""
    pattern = _pattern(phrase)
    # Spelling sentences out is the slow part, so only those with the right letters are.
    for letter in list(dict.fromkeys(regex.findall(_RUNS_ON, phrase)))[:_LETTERS_TO_SIFT_BY]:
        among = among & (text.sum_by_sentence(text.codec.holds_any(letter)) > 0)
    numbers = among.nonzero()[0]
    for block in blocks(0, len(numbers), _SENTENCES_AT_ONCE):
        ids = Ragged(text.ids, text.bounds).take(numbers[block]).values
        for number, sentence in zip(numbers[block].tolist(), text.codec.decode(ids), strict=True):
            for match in pattern.finditer(sentence):
                yield number, match


def _pattern(phrase: str) -> "regex.Pattern[str]":
    """`재밌` is found in `꿀재밌다` and `CG` in `CG가`, but `10` is not found in `100`."""
    words = regex.findall(f"{_LETTER}+", phrase)
    before = "" if runs_on(words[0][0]) else f"(?<!{_SPACED_LETTER})"
    after = "" if runs_on(words[-1][-1]) else f"(?!{_SPACED_LETTER})"
    return regex.compile(before + r"[^\p{L}\p{N}]+".join(words) + after, regex.IGNORECASE)
