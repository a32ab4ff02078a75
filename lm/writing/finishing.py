"""The last touches that make a drawn sentence read as finished text."""

import regex

from lm.text.tokenizers import WORD

_CLOSERS = dict(zip("([{“「『《〈（\"'", ")]}”」』》〉）\"'", strict=True))
PAIRED_MARKS = "".join(sorted({*_CLOSERS, *_CLOSERS.values()}))
_SMILEY = r"(?<!\S)[:;=]-?[()](?!\w)"
# Words and smileys are matched only to be passed over: the apostrophe of `'tis` is no quote.
_MARK = regex.compile(rf"(?i)(?:{WORD}|{_SMILEY})(*SKIP)(*FAIL)|[{regex.escape(PAIRED_MARKS)}]")


def unmatched_marks(text: str) -> list[int]:
    """The places of the quotes and brackets that have no partner."""
    open_marks: list[int] = []
    strays = []
    for mark in _MARK.finditer(text):
        place, character = mark.start(), mark[0]
        may_open, may_close = character in _CLOSERS, True
        if _CLOSERS.get(character) == character:  # only its neighbours show which way it faces
            before, after = text[:place][-1:].strip(), text[place + 1 : place + 2].strip()
            may_open, may_close = bool(after or not before), bool(before or not after)
        if may_close and open_marks and character == _CLOSERS[text[open_marks[-1]]]:
            open_marks.pop()
        elif may_open:
            open_marks.append(place)
        elif text[place - 1 : place + 1] != "s'":  # the lovers' quarrel
            strays.append(place)
    return sorted(strays + open_marks)


def mend(text: str, unmatched: list[int], typed: int) -> str:
    """Drops unmatched marks, but closes those in the first `typed` characters, which must stay."""
    for place in reversed(unmatched):
        if place < typed:
            text += _CLOSERS.get(text[place], "")
        else:
            before, after = text[:place], text[place + 1 :]
            text = before + (after.lstrip() if before[-1:] in ("", " ") else after)
    return text.rstrip()


def close(text: str) -> str:
    """A speech that was broken off ends with a full stop instead."""
    return text.rstrip(",;:—- ") + "."
