"""Which known words a typed one could be a slip for, and how likely each slip is."""

import math
from collections.abc import Iterable

from rapidfuzz.distance import OSA, Prefix

from lm.words.keys import without_accents

_KINDS_OF_SLIP = 4  # a key left out, added, or changed, and two keys swapped
_KEYS = 26
_LIKELY_KEYS = 6  # beside any one key, or a vowel as it is
_LOG10_OF_NO_ACCENTS = 0.0  # against one slip, somewhere in the word
_LOG10_OF_A_SECOND_SLIP = -4.0
_SHORTEST_WITH_A_SLIP = 3  # nearly any two letters are one slip from some word
_SHORTEST_WITH_TWO_SLIPS = 7
_KEYBOARDS = (
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ", "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ", "ㅋㅌㅊㅍㅠㅜㅡ"),
)
_ALIKE = ("aeiouy", "csz", "ㅂㅃ", "ㅈㅉ", "ㄷㄸ", "ㄱㄲ", "ㅅㅆ", "ㅐㅒㅔㅖ")


def _confusable_pairs() -> set[str]:
    places = {
        key: (board, row, column + row / 2)
        for board, rows in enumerate(_KEYBOARDS)
        for row, keys in enumerate(rows)
        for column, key in enumerate(keys)
    }
    neighbours = {
        one + other
        for one, (board, row, column) in places.items()
        for other, place in places.items()
        if board == place[0] and abs(row - place[1]) <= 1 and abs(column - place[2]) <= 1
    }
    return neighbours | {one + other for group in _ALIKE for one in group for other in group}


_CONFUSABLE = _confusable_pairs()


def log10_of_slip(typed: str, meant: str) -> float | None:
    """log10 P(typed | meant, and it was mistyped), both as keys. None if they are too far apart."""
    if typed == without_accents(meant):
        return _LOG10_OF_NO_ACCENTS
    if len(typed) < _SHORTEST_WITH_A_SLIP:
        return None
    somewhere = -math.log10(_KINDS_OF_SLIP * len(meant))
    if OSA.distance(typed, meant) > 1:
        is_long = len(meant) >= _SHORTEST_WITH_TWO_SLIPS
        return somewhere + _LOG10_OF_A_SECOND_SLIP if is_long else None
    place = Prefix.similarity(typed, meant)
    if len(typed) > len(meant):
        intended = meant[max(0, place - 1) : place + 1]
    elif len(typed) == len(meant) and typed[place + 1 :] == meant[place + 1 :]:
        intended = meant[place]
    else:  # left out or swapped, so no wrong key was chosen
        return somewhere
    wrong = typed[place]
    is_likely = any(wrong == key or wrong + key in _CONFUSABLE for key in intended)
    return somewhere + math.log10((1 / _KEYS + is_likely / _LIKELY_KEYS) / 2)


class Neighbours:
    """Two words are one slip apart only if they are alike once each has lost at most one key."""

    def __init__(self, keys_of_words: Iterable[str]) -> None:
        self._words: dict[str, list[int]] = {}
        for word, keys in enumerate(keys_of_words):
            for shortened in _shortenings(keys):
                self._words.setdefault(shortened, []).append(word)

    def of(self, keys: str) -> set[int]:
        found = map(self._words.get, _shortenings(keys))
        return {word for words in found if words for word in words}


def _shortenings(keys: str) -> list[str]:
    keys = without_accents(keys)
    return [keys[:place] + keys[place + 1 :] for place in range(len(keys) + 1)]
