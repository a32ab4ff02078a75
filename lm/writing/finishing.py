"""The last touches that make a drawn sentence read as finished text."""

import regex

from lm.text.tokenizers import WORD

_CLOSERS = dict(zip("([{“«「『《〈（【\"'", ")]}”»」』》〉）】\"'", strict=True))
PAIRED_MARKS = "".join(sorted({*_CLOSERS, *_CLOSERS.values()}))
_SMILEY = r"(?<!\S)[:;=]-?[()](?!\w)"
# Words and smileys are matched only to be passed over: the apostrophe of `'tis` is no quote.
_MARK = regex.compile(rf"(?i)(?:{WORD}|{_SMILEY})(*SKIP)(*FAIL)|[{regex.escape(PAIRED_MARKS)}]")
# Any other last mark, such as `~`, `^^` or an emoji, shows where a sentence ends.
_BARE_END = regex.compile(r"""(?r)[\p{L}\p{N}]\p{M}*[%\p{Pe}\p{Pf}"']*\Z""")


def unmatched_marks(text: str) -> list[int]:
    """The places of the quotes and brackets that have no partner."""
    text = text.replace("‘", "'").replace("’", "'")  # as the tokenizer reads them
    open_marks: list[int] = []
    strays = []
    for mark in _MARK.finditer(text):
        place, character = mark.start(), mark[0]
        may_open, may_close = _faces(text, place)
        if may_close and open_marks and character == _CLOSERS[text[open_marks[-1]]]:
            open_marks.pop()
        elif may_open:
            open_marks.append(place)
        elif text[place - 1 : place + 1] != "s'":  # the lovers' quarrel
            strays.append(place)
    return sorted(strays + open_marks)


def _faces(text: str, place: int) -> tuple[bool, bool]:
    """Whether a mark may open, and whether it may close."""
    character = text[place]
    if _CLOSERS.get(character) != character:
        return character in _CLOSERS, True
    # Only its neighbours show which way a straight quote faces: in `boys',` it opens nothing.
    before, after = text[:place][-1:].strip(), text[place + 1 : place + 2].strip()
    may_open = after.isalnum() or not before or (bool(after) and before in _CLOSERS)
    return may_open, bool(before or not after)


def mend(text: str, unmatched: list[int], typed: int) -> str:
    """Drops unmatched marks, but closes those in the first `typed` characters, which must stay."""
    for place in reversed(unmatched):
        if place >= typed:
            before, after = text[:place], text[place + 1 :]
            text = before + (after.lstrip() if before[-1:] in ("", " ") else after)
        elif text[place] == "‘":
            text += "’"
        elif _faces(text, place)[0]:
            text += _CLOSERS[text[place]]
    return text.rstrip()


def close(text: str) -> str:
    """A speech that was broken off ends with a full stop instead."""
    return text.rstrip(",;:—- ") + "."


def with_stop(text: str) -> str:
    """So that the next sentence of a paragraph does not run into this one."""
    return text + "." if _BARE_END.match(text) else text
