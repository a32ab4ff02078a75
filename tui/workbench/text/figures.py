"""Figures and tables as plain text, the same in every interface."""

import math
from collections.abc import Iterable, Sequence

from tui.workbench.text.plain import plain

ABSENT = "-"


def number(value: float | None, decimals: int = 2) -> str:
    if value is None or math.isnan(value):
        return ABSENT
    if isinstance(value, int):
        return f"{value:,}"
    if math.isinf(value):
        return "infinite" if value > 0 else "-inf"
    return f"{value:,.{decimals}f}" if abs(value) < 1e12 else f"{value:.3g}"


def percent(share: float | None, decimals: int = 1) -> str:
    return ABSENT if share is None else f"{share:.{decimals}%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def width(text: str) -> int:
    """In terminal cells. Rich is imported late, so that most commands start without it."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(plain(text))


def table(rows: Iterable[Sequence[str]], align: str = "") -> list[str]:
    """Lines of aligned, safe text. `align` has a `>` for each column that is set to the right."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = []
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - width(cell))
            padded.append(padding + cell if align[column : column + 1] == ">" else cell + padding)
        lines.append("  ".join(padded).rstrip())
    return lines
