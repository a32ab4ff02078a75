"""Puts in the spaces that a Korean line lacks, and takes out those that cut a word."""

from collections.abc import Sequence

import numpy as np
import regex

from lm.arrays import Ints, Mask, spread
from lm.fixing.edits import Edit
from lm.fixing.gaps import MARGIN, GapModel, with_margins
from lm.words.characters import LINE_END, SPACE, code_points

_CLEAR_LOG_ODDS = 2.0
_DOUBT = 0.3  # in spaces: even a line that lacks no clear one may lack another
_CAUTION = 1.5
_LOG_ODDS_OF_A_STRAY_SPACE = -5.5
_LEANING = 0.15  # log odds towards a space, since even careful writers leave some out
# Addresses, code, and what has no Hangul between two letters or digits, such as 10,000 and CG.
_STAYS_WHOLE = regex.compile(
    r"(?:https?://[^\s/]+/|(?<!\w)[@#])\S+|`[^`\n]+`|[^\W\p{Hangul}][^\s\p{Hangul}]*[^\W\p{Hangul}]"
)
_BLANKS = code_points("\t\n\r\xa0\u200b\u3000")

has_hangul = regex.compile("[가-힣]").search


def respace(model: GapModel, lines: Sequence[str]) -> list[list[Edit]]:
    """Each line's edits. The lines are composed, and hold no line break."""
    text = with_margins(lines)
    codes = code_points(text)
    odds = model.log_odds(codes[codes != SPACE]) + _LEANING
    places = (codes != SPACE).nonzero()[0][MARGIN:-MARGIN]  # of the character after each gap
    widths = np.diff(places, prepend=MARGIN - 1) - 1  # the spaces typed in each gap
    left, right = codes.take(places - widths - 1), codes.take(places)
    starts = np.cumsum([MARGIN, *(len(line) + MARGIN for line in lines)])
    owners = starts.searchsorted(places, side="right") - 1

    is_open = (widths == 0) & ~np.isin(left, _BLANKS) & ~np.isin(right, _BLANKS)
    spans = np.array([found.span() for found in _STAYS_WHOLE.finditer(text)], int).reshape(-1, 2)
    firsts, stops = places.searchsorted(spans[:, 0] + 1), places.searchsorted(spans[:, 1])
    is_open[spread(firsts, stops - firsts)] = False
    # A writer who typed most of the clear spaces probably meant to leave out the doubtful ones.
    lacking = np.bincount(owners, is_open & (odds > _CLEAR_LOG_ODDS)) + _DOUBT
    typed = np.bincount(owners, (widths > 0) & (left != LINE_END) & (right != LINE_END))
    is_added = is_open & (odds + _CAUTION * np.log(lacking / (lacking + typed)).take(owners) > 0)
    is_stray = (widths == 1) & (odds < _LOG_ODDS_OF_A_STRAY_SPACE)
    is_stray &= _is_syllable(left) & _is_syllable(right)

    gaps = (is_added | is_stray).nonzero()[0]
    stops = places.take(gaps) - starts.take(owners.take(gaps))
    edits: list[list[Edit]] = [[] for _ in lines]
    for line, stop, added in zip(
        *(a.tolist() for a in (owners[gaps], stops, is_added[gaps])), strict=True
    ):
        edits[line].append((stop, stop, " ") if added else (stop - 1, stop, ""))
    return edits


def _is_syllable(codes: Ints) -> Mask:
    return (ord("가") <= codes) & (codes <= ord("힣"))
