"""Tells whether a finished line holds a word or phrase that the user wants kept out.

Lines and entries are cut alike, into whole words, marks, and the single characters of scripts
whose words run together. An entry matches where all its pieces stand in a row.
"""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import islice

import regex

from lm.text.tokenizers import UNSPACED_SCRIPTS

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[\p{{Hangul}}{UNSPACED_SCRIPTS}]]"
_PIECE = regex.compile(rf"(?V1){_LETTER}+|[^\s\p{{Pd}}]")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe0f]|(?<=i)\u0307")  # the dot is what folding leaves of İ
_INSIDE_KOREAN = regex.compile(r"(?<=[가-힣])[가-힣]")
_LOOKALIKES = str.maketrans("’‘ʼı", "'''i")

_FIRST_SYLLABLE, _FINALS, _VOWELS = ord("가"), 28, 21
_ENDING_FINALS = (0, 4, 8, 16, 17, 20)  # none, ㄴ, ㄹ, ㅁ, ㅂ, ㅆ
_MERGED_VOWELS = {0: (1,), 8: (9,), 11: (10,), 13: (14,), 18: (0, 4), 20: (6,)}  # 하 해, 보 봐 ...


def avoider(words: Sequence[str]) -> Callable[[str], bool]:
    """A test for lines. Case, spacing and hyphens make no difference."""
    entries = {form for word in words for form in _forms(_pieces(_folded(word))) if form}
    lengths: dict[str, set[int]] = {}  # of the entries that begin with each piece
    for entry in entries:
        lengths.setdefault(entry[0], set()).add(len(entry))

    def holds_one(line: str) -> bool:
        text = _folded(line)
        pieces = _pieces(text)
        return any(
            pieces[first : first + length] in entries and not _is_chance(text, first, length)
            for first, piece in enumerate(pieces)
            if piece in lengths
            for length in lengths[piece]
            if first + length <= len(pieces)
        )

    return holds_one


def _folded(text: str) -> str:
    text = text.casefold()
    if text.isascii():
        return text
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).translate(_LOOKALIKES)


def _pieces(text: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(text))


def _is_chance(text: str, first: int, length: int) -> bool:
    """Inside a Korean word, a match counts only as part of a compound: 영화 is in 공포영화, but
    not in 반영 화면, nor 개 in 소개."""
    found = list(islice(_PIECE.finditer(text), first, first + length))
    start, stop = found[0].start(), found[-1].end()
    return bool(_INSIDE_KOREAN.match(text, start)) and (length == 1 or " " in text[start:stop])


def _forms(entry: tuple[str, ...]) -> list[tuple[str, ...]]:
    """A Korean verb in its dictionary form stands for its stem, into whose last syllable an ending
    may merge: 지루하다 is also in 지루한 and 지루했다. One syllable alone is in too much."""
    if len(entry) < 3 or entry[-1] != "다" or not "가" <= entry[-2] <= "힣":
        return [entry]
    opening, final = divmod(ord(entry[-2]) - _FIRST_SYLLABLE, _FINALS)
    if final:
        return [entry[:-1]]
    initial, vowel = divmod(opening, _VOWELS)
    return [
        (*entry[:-2], chr(_FIRST_SYLLABLE + (initial * _VOWELS + merged) * _FINALS + ending))
        for merged in (vowel, *_MERGED_VOWELS.get(vowel, ()))
        for ending in _ENDING_FINALS
    ]
