"""Telling how each part of a text is laid out, by the shapes of its lines.

Every line votes for or against a layout. A part ends where the votes turn by more than `_LEAD`,
so a few odd lines change nothing. Whatever the result, no word is left out.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpora.text.sentences import CLOSERS, STOPS, last_mark

Mask = NDArray[np.bool_]
Numbers = NDArray[Any]

_LEAD = 24
_NEARBY = 4  # lines on either side
# In columns: the margins that text is wrapped to, and a line that is longer than any of verse.
_NARROWEST, _WIDEST, _LONG = 28, 250, 100

_INNER_END = re.compile(rf"[{STOPS}](?<! \.)(?:[{re.escape(CLOSERS)}]* +\S|(?<![.!?])\w)")
_PAUSES = ",;—，、；،"
_KOREAN_ENDINGS = "다요죠네음함임듯ㅋㅎㅠㅜ~^"  # They show where an item with no stop ends.


class Layout(Enum):
    ITEMS = "one item a line"
    PARAGRAPHS = "one paragraph a line"
    WRAPPED = "hard-wrapped paragraphs"
    VERSE = "verse"
    SONG = "verse, one sentence a line"


class Lines:
    """A text's filled lines, and arrays with one fact about each."""

    def __init__(self, text: str) -> None:
        lines = list(map(str.rstrip, text.split("\n")))
        self.text = list(filter(None, lines))
        shapes = self.text
        if not unicodedata.is_normalized("NFC", text):
            shapes = [unicodedata.normalize("NFC", line) for line in shapes]
        marks = list(map(last_mark, shapes))
        firsts = [line.lstrip(" \t\u3000\"'“‘(")[:1] for line in shapes]
        # Roughly in columns: a Hangul syllable, of three bytes, takes two.
        self.width = np.array([(len(line) + len(line.encode())) // 2 for line in shapes])
        self.indent = np.array([len(line) - len(line.lstrip()) for line in shapes])
        self.ended = _mask(map(STOPS.__contains__, marks))
        self.paused = _mask(map(_PAUSES.__contains__, marks))
        self.small = _mask(map(str.islower, firsts))  # It starts with a small letter.
        self.capitals = _mask(map(str.isupper, shapes))
        uncapitalised = {c for c in set(firsts) if c.isalpha() and c.lower() == c}
        self._caseless = self.capitals | _mask(map(uncapitalised.__contains__, firsts))
        self._closed = _mask(map(_KOREAN_ENDINGS.__contains__, marks))
        self._several = _mask(map(_INNER_END.search, shapes))  # sentences
        steps = np.diff(np.flatnonzero(_mask(lines)), append=2 * len(lines) + 2)
        self.joined: Mask = steps == 1  # No blank line parts it from the next.
        if self.text and not self.joined.any():
            self.joined = steps == 2  # if it is double-spaced
            if self._wrapped_votes().sum() <= 0 and self._verse_votes().sum() <= _LEAD:
                self.joined = steps == 1

    def parts(self, asked: str) -> Iterator[tuple[Layout, slice]]:
        """The layout of each run of lines. `asked` is auto, prose or verse."""
        everything = slice(0, len(self.text))
        wrapped_votes = self._wrapped_votes() * (asked != "verse")
        for wrapped, unwrapped in self._runs(wrapped_votes, everything):
            if wrapped:
                yield Layout.WRAPPED, unwrapped
                continue
            for runs_on, apart in self._runs(self._verse_votes(), unwrapped):
                if runs_on or asked != "auto":
                    lines_run_on = Layout.VERSE if runs_on else Layout.SONG
                    yield Layout.PARAGRAPHS if asked == "prose" else lines_run_on, apart
                    continue
                for paragraphs, part in self._runs(self._paragraph_votes(), apart):
                    short = Layout.SONG if self._is_in_stanzas(part) else Layout.ITEMS
                    yield Layout.PARAGRAPHS if paragraphs else short, part

    def margin(self) -> Numbers:
        """The usual width of the nearest lines that break off in mid-sentence."""
        broken = np.flatnonzero(self.joined & ~self.ended)
        if not len(broken):
            return self.width
        nearby = np.arange(len(broken))[:, None] + np.arange(-_NEARBY, _NEARBY + 1)
        widths = np.sort(self.width[broken].take(nearby, mode="wrap"))
        return np.asarray(np.interp(np.arange(len(self.text)), broken, widths[:, _NEARBY]))

    def might_be_paragraphs(self, part: slice) -> bool:
        """Whether most of these lines are long, and hold several sentences."""
        return bool((self._several & self.ended & (self.width > _LONG))[part].mean() > 0.5)

    def might_be_items(self, part: slice) -> bool:
        """Whether these lines are mostly too short to be paragraphs for sure."""
        return bool(np.median(self.width[part]) <= _WIDEST)

    def _wrapped_votes(self) -> Numbers:
        """For a sentence that breaks off at the margin. Against a line that stops short of it."""
        margin = self.margin()
        at_margin = (abs(self.width - margin) < margin / 4) & (margin >= _NARROWEST)
        goes_on = self._has_stops_nearby
        votes = np.select(
            [
                self.ended & (self.width < 1.25 * margin),
                ~at_margin | self._closed,
                goes_on & below(self.small),
                goes_on & below(self._caseless),
            ],
            [-0.5, -3, 2.5, 1],
            default=-1,
        )
        return np.where(self.width > _WIDEST, -3, votes * self.joined)

    def _verse_votes(self) -> Numbers:
        """For a line that ends with a comma, as items do not. Against one that is complete."""
        votes = np.where(self.paused, 5, np.where(~self.ended & below(self.small), 0, -1))
        return np.where(self.width > _LONG, -3, votes * self.joined)

    def _paragraph_votes(self) -> Numbers:
        """For several finished sentences on a line that is very long or stands alone, by length."""
        alone = ~self.joined & ~np.roll(self.joined, 1)
        set_apart = (self.width > _WIDEST) | (alone & (self.width > _NARROWEST))
        votes = np.where(self.ended & self._several & set_apart, 2, (self.ended & alone) - 1.0)
        return np.asarray(votes * self.width / _WIDEST)

    def _is_in_stanzas(self, part: slice) -> bool:
        """Short lines, most with no stop, in groups of a few."""
        in_groups = 0.5 <= self.joined[part].mean() < 0.9 and not self.joined[part][:-1].all()
        like_verse = (self.width <= _LONG) & ~self.ended
        return bool(in_groups and like_verse[part].mean() > 0.5)

    @cached_property
    def _has_stops_nearby(self) -> Mask:
        stops = np.convolve(self.ended | self._several, np.ones(2 * _NEARBY + 1))
        return stops[_NEARBY:-_NEARBY] > 0

    def _runs(self, votes: Numbers, part: slice) -> Iterator[tuple[bool, slice]]:
        """The part in runs of lines that are for or against, cut only where a sentence may end."""
        cuts = part.start + np.flatnonzero(np.append(True, (self.ended | ~self.joined)[part][:-1]))
        totals = [0, *np.cumsum(np.add.reduceat(votes[: part.stop], cuts)).tolist()]
        places = [*cuts.tolist(), part.stop]
        for start, stop in pairwise(_turning_points(totals)):
            yield totals[stop] > totals[start], slice(places[start], places[stop])


def below(facts: Numbers) -> Numbers:
    """For each line, the fact about the next."""
    return np.roll(facts, -1)


def _mask(facts: Iterable[object]) -> Mask:
    return np.fromiter(facts, np.bool_)


def _turning_points(totals: list[float]) -> list[int]:
    """The two ends, and between them the peaks and troughs that stand `_LEAD` apart."""
    points = [0]
    peak = trough = 0
    rising = None
    for at, total in enumerate(totals):
        peak = at if total >= totals[peak] else peak
        trough = at if total < totals[trough] else trough
        if rising is not True and total - totals[trough] > _LEAD:
            points += [trough] * (rising is False)
            rising, peak = True, at
        elif rising is not False and totals[peak] - total > _LEAD:
            points += [peak] * (rising is True)
            rising, trough = False, at
    return [*points, len(totals) - 1]
