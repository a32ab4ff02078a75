"""Styled text as plain data, which the app and the line REPL each paint in their own way."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from tui.workbench.figures import width

_LONGEST_CLUSTER = 8  # characters to a cell, as in an emoji of a family


class Span(NamedTuple):
    text: str
    role: str = ""  # what the text is, such as "muted"; each interface gives it a style


Line = list[Span]
Drawing = Callable[[int], list[Line]]  # from the columns available to lines that fit in them


def muted(text: str) -> Span:
    return Span(text, "muted")


def text_of(line: Line) -> str:
    return "".join(span.text for span in line)


def width_of(line: Line) -> int:
    return sum(width(span.text) for span in line)


def _cut(text: str, columns: int) -> str:
    """The longest beginning that fits."""
    text = text[: _LONGEST_CLUSTER * (columns + 1)]
    if width(text) <= columns:
        return text
    return text[: bisect_right(range(1, len(text)), columns, key=lambda end: width(text[:end]))]


def fit(line: Line, columns: int) -> Line:
    """Exactly this wide: padded, or cut short with an ellipsis."""
    if width_of(line) > columns:
        room, kept = columns - 1, []
        for text, role in line:
            kept.append(Span(_cut(text, room), role))
            room -= width(kept[-1].text)
            if kept[-1].text != text:
                break
        line = [*kept, muted("…")]
    return [*line, Span(" " * (columns - width_of(line)))]


def spread(left: Line, right: Line, columns: int) -> Line:
    """One part at each end of a line. The left one gives way."""
    return [*fit(left, max(columns - width_of(right) - 1, 1)), Span(" "), *right]


def wrap(line: Line, columns: int, margin: Line | None = None) -> list[Line]:
    """Breaks at spaces. The margin stands before the first line, and indents the rest."""
    indent = width_of(margin or [])
    columns = max(columns - indent, 2)
    rows: list[Line] = [[]]
    used = 0
    for word in _words(line):
        needs = width(text_of(word).rstrip(" "))
        if used and used + needs > columns >= needs:
            rows.append([])
            used = 0
        for text, role in word:
            while len(head := _cut(text, max(columns - used, 0))) < len(text.rstrip(" ")):
                rows[-1].append(Span(head, role))
                rows.append([])
                text, used = text[len(head) :], 0
            rows[-1].append(Span(text, role))
            used += width(text)
    margins = [margin or [], *[[Span(" " * indent)]] * (len(rows) - 1)]
    return [[*start, *_tidy(row)] for start, row in zip(margins, rows, strict=True)]


def _words(line: Line) -> list[Line]:
    """Each with the spaces after it. A word may change role in the middle."""
    words: list[Line] = [[]]
    for text, role in line:
        for piece in re.findall(r"[^ ]+ *| +", text):
            words[-1].append(Span(piece, role))
            if piece.endswith(" "):
                words.append([])
    return words


def _tidy(row: Line) -> Line:
    filled = (span for span in row if span.text)
    spans = [
        Span(text_of(list(run)), role) for role, run in groupby(filled, lambda span: span.role)
    ]
    return [*spans[:-1], *(Span(text.rstrip(" "), role) for text, role in spans[-1:])]


def paragraph(*line: Span, margin: Line | None = None) -> Drawing:
    return lambda columns: wrap(list(line), columns, margin)


def heading(text: str) -> Drawing:
    return paragraph(Span(text, "heading"))


def stacked(drawings: Iterable[Drawing]) -> Drawing:
    parts = list(drawings)
    return lambda columns: [line for draw in parts for line in draw(columns)]


def side_by_side(left: Drawing, right: Drawing, gap: str = " │ ") -> Drawing:
    def draw(columns: int) -> list[Line]:
        half = (columns - len(gap)) // 2
        nothing: Line = []
        pairs = zip_longest(left(half), right(half), fillvalue=nothing)
        return [[*fit(one, half), muted(gap), *other] for one, other in pairs]

    return draw


def definitions(rows: Sequence[tuple[str, str]]) -> Drawing:
    """Terms with their meanings: beside them if there is room, or else below."""
    longest = max((width(term) for term, _ in rows), default=0) + 2

    def draw(columns: int) -> list[Line]:
        lines = []
        for term, meaning in rows:
            if longest <= columns // 2:
                lines += wrap([Span(meaning)], columns, fit([Span(term, "key")], longest))
            else:
                lines += wrap([Span(term, "key")], columns)
                lines += wrap([Span(meaning)], columns, [Span("  ")])
        return lines

    return draw


def bar(share: float, columns: int, role: str = "bar", stroke: str = "━") -> Span:
    """Padded to its full width. Any share above nothing shows."""
    halves = max(round(2 * columns * min(share, 1)), 1) if share > 0 else 0
    tip = "╸" if stroke == "━" else "╴"
    return Span((stroke * (halves // 2) + tip * (halves % 2)).ljust(columns)[:columns], role)
