"""Hangul as it is typed: `잼` is ㅈㅐㅁ, and so is on the way to `재미`, which is ㅈㅐㅁㅣ."""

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
