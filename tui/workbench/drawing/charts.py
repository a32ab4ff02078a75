"""Charts made of characters. Each has its numbers too, so that none depends on colour."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tui.workbench.drawing.lines import Drawing, Line, Span, bar, fit, muted
from tui.workbench.text.figures import number, width

_WIDEST = 72
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ZIPF_ROWS = 6


class Bar(NamedTuple):
    name: str
    size: float
    figure: str


class OrderResult(NamedTuple):
    order: int
    training: float | None
    held_out: float | None


def bars(rows: Sequence[Bar]) -> Drawing:
    largest = max((row.size for row in rows), default=0) or 1
    figures = max((len(row.figure) for row in rows), default=0)
    longest = max((width(row.name) for row in rows), default=0)

    def draw(columns: int) -> list[Line]:
        room = min(columns, _WIDEST) - figures - 2
        names = min(longest, room - 4)
        return [
            [
                *fit([Span(row.name)], names),
                Span(" "),
                bar(row.size / largest, room - names),
                Span(row.figure.rjust(figures + 1)),
            ]
            for row in rows
        ]

    return draw


def perplexity_by_order(results: Sequence[OrderResult]) -> Drawing:
    """Two bars an order, on a logarithmic scale."""
    values = [value for result in results for value in result[1:]]
    scale = math.log(max([2.0, *(value for value in values if value and value < math.inf)]))
    figures = max(len(number(value, 1)) for value in values)
    best = min(results, key=lambda result: result.held_out or math.inf)

    def draw(columns: int) -> list[Line]:
        room = max(min(columns, _WIDEST) - figures - 9, 2)

        def row(name: str, value: float | None, role: str, stroke: str) -> Line:
            length = bar(math.log(value or 1) / scale, room, role, stroke)
            return [Span(f"{name:<3}"), length, Span(number(value, 1).rjust(figures + 1))]

        lines = [[Span("━━", "bar"), muted(" held-out  "), Span("──", "thin"), muted(" training")]]
        for result in results:
            wins = result is best and (best.held_out or math.inf) < math.inf
            lines.append(row(str(result.order), result.held_out, "bar", "━"))
            lines[-1].append(Span(" best" * wins, "good"))
            lines.append(row("", result.training, "thin", "─"))
        return lines

    return draw


def zipf(counts: Sequence[int]) -> Drawing:
    """Counts against rank, the largest first. Both axes are logarithmic."""
    top, last = number(int(counts[0])), number(len(counts))
    margin = len(top)

    def draw(columns: int) -> list[Line]:
        room = max(min(columns, _WIDEST) - margin - 1, 2)
        ranks = (round(len(counts) ** (column / (room - 1))) for column in range(room))
        shares = (math.log(counts[rank - 1]) / math.log(max(counts[0], 2)) for rank in ranks)
        heights = [1 + round(share * (8 * _ZIPF_ROWS - 1)) for share in shares]
        lines = []
        for row in reversed(range(_ZIPF_ROWS)):
            label = {_ZIPF_ROWS - 1: top, 0: "1"}.get(row, "")
            cells = "".join(_EIGHTHS[min(max(height - 8 * row, 0), 8)] for height in heights)
            lines.append([muted(label.rjust(margin) + ("┤" if label else "│")), Span(cells, "bar")])
        return [*lines, [muted(" " * (margin + 1) + "rank 1" + last.rjust(room - 6))]]

    return draw


def spelled(tokens: Sequence[str]) -> str:
    """As they stand in text, without the marks that say where no space comes."""
    from lm.text.tokenizers import join_tokens

    return join_tokens(" ".join(tokens))
