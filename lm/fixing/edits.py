"""A corrected line, and what changed in it."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple

import regex

# Replace `line[start:stop]` by this text. A plain tuple, since Korean makes one for each space.
Edit = tuple[int, int, str]


class Change(NamedTuple):
    """`text[start:stop]` of the corrected line stands where `was` was typed. One may be empty."""

    start: int
    stop: int
    was: str


@dataclass(frozen=True)
class Fixed:
    text: str
    changes: tuple[Change, ...]  # from left to right


def apply_edits(line: str, edits: Iterable[Edit]) -> Fixed:
    """The edits are in order, and do not overlap."""
    pieces: list[str] = []
    changes = []
    done = growth = 0
    for start, stop, text in edits:
        pieces += (line[done:start], text)
        changes.append(Change(start + growth, start + growth + len(text), line[start:stop]))
        done, growth = stop, growth + len(text) - (stop - start)
    return Fixed("".join([*pieces, line[done:]]), tuple(changes))


def before_composing(line: str, edits: Iterable[Edit]) -> list[Edit]:
    """From edits of a line's composed form to edits of the line as it was typed."""
    typed = regex.findall(r"\X", line)
    composed = (len(unicodedata.normalize("NFC", grapheme)) for grapheme in typed)
    place_of = dict(
        zip(accumulate(composed, initial=0), accumulate(map(len, typed), initial=0), strict=True)
    )
    form: Literal["NFC", "NFD"] = "NFD" if unicodedata.is_normalized("NFD", line) else "NFC"
    return [
        (place_of[start], place_of[stop], unicodedata.normalize(form, text))
        for start, stop, text in edits
        if start in place_of and stop in place_of
    ]
