"""Styled text as plain data, which the app and the line REPL each paint in their own way."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from tui.workbench.text.figures import width
from tui.workbench.text.plain import plain

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text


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


def _to_rich(line: Line) -> "Text":
    from rich.text import Text

    return Text.assemble(*((plain(text), role or "none") for text, role in line))


def _from_rich(text: "Text") -> Line:
    return [
        Span(text.plain[start:end], str(role).removeprefix("none"))
        for start, end, role in text.spans
        if text.plain[start:end]
    ]


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(quiet=True)


def cut(line: Line, columns: int) -> Line:
    """No wider than this. An ellipsis stands for what is left out."""
    if width_of(line) <= columns:
        return line
    text = _to_rich(line)
    text.truncate(max(columns, 1), overflow="ellipsis")
    return _from_rich(text)


def fit(line: Line, columns: int) -> Line:
    """Exactly this wide: cut, or padded."""
    line = cut(line, columns)
    return [*line, Span(" " * (columns - width_of(line)))]


def spread(left: Line, right: Line, columns: int) -> Line:
    """One part at each end of a line. The left one gives way."""
    return [*fit(left, max(columns - width_of(right) - 1, 1)), Span(" "), *right]


def wrap(line: Line, columns: int, margin: Line | None = None, hang: int = 0) -> list[Line]:
    """Breaks at spaces. The margin stands before the first row, and indents the rest, as does
    `hang`."""
    indent = width_of(margin or [])
    columns = max(columns - indent, 2)
    rows = [line]
    if width_of(line) > columns:
        wrapped = _to_rich(line).wrap(_console(), max(columns - hang, 2))
        for row in wrapped:
            row.rstrip()
        rows = list(map(_from_rich, wrapped))
    margins = [margin or [], *[[Span(" " * (indent + hang))]] * (len(rows) - 1)]
    return [[*start, *row] for start, row in zip(margins, rows, strict=True)]


def paragraph(*line: Span, margin: Line | None = None, hang: int = 0) -> Drawing:
    return lambda columns: wrap(list(line), columns, margin, hang)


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


def under_titles(titles: Sequence[str], drawings: Sequence[Drawing]) -> Drawing:
    """Two drawings side by side."""

    def titled(title: str, draw: Drawing) -> Drawing:
        return lambda columns: [fit([muted(title)], columns), *draw(columns)]

    left, right = map(titled, titles, drawings)
    return side_by_side(left, right)


def with_footnote(lines: list[Line], footnote: str, columns: int) -> list[Line]:
    """At the right end of the last line, or under it if there is no room."""
    if not footnote:
        return lines
    *above, last = lines
    if width_of(last) + width(footnote) + 2 > columns:
        above, last = lines, []
    return [*above, spread(last, [muted(footnote)], columns)]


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
