"""Joining lines into the paragraphs of prose and the stanzas of verse."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from corpora.text.layout import Lines, Mask, below
from corpora.text.sentences import STOPS, last_mark

_TURNOVER_WIDTH = 55  # An indented line goes on from a line of verse that is longer than this.

_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)]|(?:CHAPTER|Chapter) [IVXLC\d]+[.:]?) ")
# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_SEAMLESS_BREAK = re.compile(rf"\n(?:(?<=\w-\n)(?=\w)|(?<=[{_UNSPACED}]\n)|(?=[{_UNSPACED}]))")


class Paragraphs:
    """Where each kind of text would end its paragraphs, in the same lines."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        margin = lines.margin()
        fresh = ~below(lines.small)
        indented = below(lines.indent) > lines.indent
        listed = np.fromiter(map(_LIST_ITEM.match, lines.text), np.bool_)
        introduces = lines.ended | np.array([line[-1] == ":" for line in lines.text])
        capitals = lines.capitals
        heading = capitals & ~below(capitals) & ~np.roll(lines.joined, 1) & ~lines.paused
        self._stanza_ends = ~lines.joined | (heading & fresh)
        self._turns_over = indented & (lines.width > _TURNOVER_WIDTH) & lines.joined & ~lines.ended
        self._turns_over |= np.roll(self._turns_over, 1) & ~fresh & lines.joined
        self._list_ends = below(listed) & (
            introduces | listed | (lines.indent > below(lines.indent))
        )
        # A line that stops well short of the margin was ended on purpose.
        short = lines.width < margin * np.where(introduces, 0.75, 0.5)
        self._wrapped_ends = fresh & ((short & ~lines.paused) | (lines.ended & indented))

    def wrapped(self, part: slice) -> list[str]:
        ends = ~self._lines.joined | self._list_ends | self._wrapped_ends
        return [_unwrapped(self._lines.text[run]) for run in _cut(ends, part)]

    def ragged(self, part: slice) -> list[str]:
        """Prose with no margin. A line runs on if a small letter follows, or a stop soon does."""
        lines = self._lines
        last_lines = np.flatnonzero(~lines.joined)
        closes = lines.ended[last_lines[last_lines.searchsorted(np.arange(len(lines.text)))]]
        starts_small = lines.small[np.append(0, last_lines + 1)[:-1]].repeat(
            np.diff(last_lines, prepend=-1)
        )
        runs_on = ~lines.ended & (closes | lines.paused | (below(lines.small) & ~starts_small))
        ends = ~lines.joined | self._list_ends | ~runs_on
        return [_unwrapped(lines.text[run]) for run in _cut(ends, part)]

    def stanzas(self, part: slice) -> list[list[str]]:
        """Each as its lines, of which one that was too long for the page is made whole."""
        text, whole = self._lines.text, ~self._turns_over
        return [
            [_unwrapped(text[line]) for line in _cut(whole, stanza)]
            for stanza in _cut(self._stanza_ends, part)
        ]


def is_punctuated(stanza: list[str]) -> bool:
    """Whether its sentences can be found. A song may have commas, but it leaves its end open."""
    return not last_mark(stanza[-1]).isalnum() or any(last_mark(line) in STOPS for line in stanza)


def _cut(ends: Mask, part: slice) -> Iterator[slice]:
    cuts = (part.start + 1 + np.flatnonzero(ends[part][:-1])).tolist()
    return (slice(*run) for run in pairwise([part.start, *cuts, part.stop]))


def _unwrapped(lines: list[str]) -> str:
    return " ".join(_SEAMLESS_BREAK.sub("", "\n".join(map(str.strip, lines))).split())
