"""Words as they are typed.

`잼` is ㅈㅐㅁ, and so is on the way to `재미`, which is ㅈㅐㅁㅣ. `déjà` may be typed as `deja`.
"""

import unicodedata
from functools import cache

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = ["", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"]
_COMPOUNDS = "ㅘㅙㅚㅝㅞㅟㅢㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ"
_FIRST_HALVES = "ㅗㅗㅗㅜㅜㅜㅡㄱㄴㄴㄹㄹㄹㄹㄹㄹㄹㅂ"
_SECOND_HALVES = "ㅏㅐㅣㅓㅔㅣㅣㅅㅈㅎㄱㅁㅂㅅㅌㅍㅎㅅ"
_TWO_KEYS = dict(zip(_COMPOUNDS, map(str.__add__, _FIRST_HALVES, _SECOND_HALVES), strict=True))
_FIRST_SYLLABLE = ord("가")
_SYLLABLES = [
    initial + _TWO_KEYS.get(vowel, vowel) + _TWO_KEYS.get(final, final)
    for initial in _INITIALS
    for vowel in _VOWELS
    for final in _FINALS
]
_KEYS = dict(enumerate(_SYLLABLES, _FIRST_SYLLABLE)) | str.maketrans(_TWO_KEYS | {"’": "'"})
_FIRST_KEYS = {code: keys[0] for code, keys in enumerate(_SYLLABLES, _FIRST_SYLLABLE)}


def keystrokes(text: str) -> str:
    """The keys that type a text on the two-set keyboard, ignoring Shift."""
    return text.lower() if text.isascii() else text.lower().translate(_KEYS)


def initials(text: str) -> str:
    """`정말` is ㅈㅁ."""
    return text.translate(_FIRST_KEYS)


def could_be_initials(keys: str) -> bool:
    return len(keys) > 1 and all(key in _INITIALS for key in keys)


_WITHOUT_A_DECOMPOSITION = dict(zip("ıøłđħŧ", "ioldht", strict=True)) | {"œ": "oe", "æ": "ae"}
# The accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
_OPTIONAL_MARKS = (range(0x300, 0x370), range(0x591, 0x5BE), range(0x64B, 0x656))


@cache
def _without_accent(character: str) -> str:
    letters = unicodedata.normalize("NFD", character)
    kept = "".join(c for c in letters if not any(ord(c) in marks for marks in _OPTIONAL_MARKS))
    folded = (character if kept == letters else kept).casefold()  # ß is ss, and ς is σ
    return _WITHOUT_A_DECOMPOSITION.get(folded, folded)


def has_accent(character: str) -> bool:
    return _without_accent(character) != character.lower()


def without_accents(keys: str) -> str:
    return keys if keys.isascii() else "".join(map(_without_accent, keys))
