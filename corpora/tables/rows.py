"""Rows of cells, from a delimited file or a worksheet: finding the header, taking the text."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter

from corpora.batches import Batches, tidy_label
from corpora.errors import CorpusError
from corpora.exports import turns
from corpora.exports.records import find_export, read_export
from corpora.reading import Reading
from corpora.tables.columns import (
    ChosenColumns,
    choose,
    is_text,
    is_text_name,
    label_rank,
    names_text,
    plain,
    same_name,
    whole_number,
)

Row = list[str]

SAMPLE_ROWS = 300
_TITLE_ROWS = 30  # how far down a header is looked for


@dataclass(frozen=True)
class Start:
    """Where a table begins among its first rows."""

    row: int
    headed: bool
    named: bool = False  # the header names the text column


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def _filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def find_start(rows: list[Row], column: str | None) -> Start:
    """`rows` are the first that are not blank. Titles may stand above the header."""
    fills = Counter(map(_filled, rows))
    usual = max(fills, key=lambda filled: (fills[filled], filled))  # filled cells in a row
    # A header may leave one cell empty, above an index.
    candidates = [
        at
        for at, row in enumerate(rows[:_TITLE_ROWS])
        if _filled(row) >= min(usual, max(2, usual - 1)) and _could_be_header(row)
    ]
    for at in candidates:
        if _names_the_text(rows, at, usual, column):
            return Start(at, headed=True, named=True)
    first = next(at for at, row in enumerate(rows) if _filled(row) >= min(usual, 2))
    full = next((at for at in candidates if _filled(rows[at]) >= usual), None)
    if full is not None and full <= first + 3 and _stands_out(rows, full):
        return Start(full, headed=True)
    return Start(first, headed=False)


def _names_the_text(rows: list[Row], at: int, usual: int, column: str | None) -> bool:
    row = rows[at]
    if usual > 2 and any(_filled(r) >= usual and not _could_be_header(r) for r in rows[:at]):
        return False  # The data has begun already.
    if _filled(row) == 1 and at > 3:
        return False  # In a single column, titles cannot be told from text.
    if any(is_text_name(cell) or (column and same_name(cell, column)) for cell in row):
        return True
    return any(map(names_text, row)) and _stands_out(rows, at)


def _could_be_header(row: Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return all(len(cell) <= 100 and any(map(str.isalpha, cell)) for cell in cells)


def _stands_out(rows: list[Row], at: int) -> bool:
    """Whether a row is unlike those below: words above numbers, or a word above sentences."""
    below = rows[at + 1 :]
    if not below:
        return False
    for number, name in enumerate(rows[at]):
        cells = [row[number].strip() for row in below if number < len(row) and row[number].strip()]
        if not name.strip() or not cells:
            continue
        if name.strip() in cells and len(set(cells)) < len(cells) / 2 and label_rank(name) is None:
            return False
        if is_text(name) and sum(map(is_text, cells)) <= 0.1 * len(cells):
            return True
        if len(rows[at]) > 1 and (plain(name) == "id" or label_rank(name) is not None):
            return True
    cells = [cell for row in below for cell in row if cell.strip()]
    if _filled(rows[at]) == 1 and not _is_field_name("".join(rows[at]).strip(), cells):
        return False
    words = all(
        plain(name).count(" ") == 0 and name.strip()[-1:] not in ".!?"
        for name in rows[at]
        if name.strip()
    )
    return words and sum(" " in cell.strip() for cell in cells) > 0.9 * len(cells)


def _is_field_name(word: str, cells: list[str]) -> bool:
    """Over a single column, a lone word is as likely a short review: `Excellent`."""
    if names_text(word) or label_rank(word) is not None:
        return True
    return word.islower() and len(cells) > 1 and all(cell.strip()[0].isupper() for cell in cells)


def first_rows(rows: Iterator[Row]) -> list[Row]:
    return list(islice((row for row in rows if not is_blank(row)), SAMPLE_ROWS))


def read_rows(
    reading: Reading, first: list[Row], rest: Iterator[Row], delimiter: str = ""
) -> Batches:
    if not first:
        return
    start = find_start(first, reading.options.column)
    for title in first[: start.row]:
        reading.report.drop("rows above the table", " ".join(title))
    header = first[start.row] if start.headed else []
    body = first[start.row + start.headed :]
    width = len(header) or Counter(map(len, body)).most_common(1)[0][0]
    if not delimiter:
        width = max(map(len, first))
    names = _column_names(header, width)
    sample = {
        name: [row[at] for row in body if at < len(row) and row != header]
        for at, name in enumerate(names)
    }
    # Spreadsheets leave whole columns empty.
    used = {name: cells for name, cells in sample.items() if any(cells) or not name.isdigit()}
    choice = choose(reading, used, headed=start.headed)
    reading.report.detect("header", f"row {start.row + 1}" if start.headed else "none")
    if start.headed and not start.named:
        reading.report.drop("header rows", " ".join(header))
    text_at = names.index(choice.text)
    # A conversation's rows gain an empty last cell, to stand for the columns that they lack.
    chosen = itemgetter(text_at, *(names.index(name) if name else -1 for name in choice.beside))
    header_text = header[text_at] if text_at < len(header) else None
    last_used = max(map(names.index, used))

    def fitted(row: Row) -> Row:
        if is_blank(row[width:]):
            return row + [""] * (width - len(row))
        if text_at != last_used:
            raise CorpusError(
                f"{reading.name}: the row '{delimiter.join(row)[:60]}' has {len(row)} cells, not"
                f" {width}; put double quotes around a cell that holds {delimiter!r}"
            )
        return [*row[:text_at], delimiter.join(row[text_at:])]

    def rows() -> Iterator[Row]:
        for row in chain(body, rest):
            if len(row) != width:
                row = fitted(row)
            text = row[text_at]
            if text == header_text and row[: len(header)] == header and width > 1:
                reading.report.drop("repeated header rows")
            elif text or not is_blank(row):
                yield row

    fields = [name.title() for name in names]
    if export := find_export(dict.fromkeys(fields, ""), reading.options.column):
        records = (dict(zip(fields, map(_as_exported, row), strict=False)) for row in rows())
        yield from read_export(reading, records, export)
    else:
        padded = ([*row, ""] for row in rows()) if choice.is_conversation else rows()
        yield from cell_batches(reading, map(chosen, padded), choice)


def _as_exported(cell: str) -> str:
    """Without what saving it again may have changed."""
    return unicodedata.normalize("NFC", cell.strip())


def _column_names(header: Row, width: int) -> list[str]:
    """Distinct names. A column with no header is called by its number."""
    names: dict[str, None] = {}
    for at in range(width):
        name = " ".join(header[at].split()) if at < len(header) else ""
        names[f"{name} ({at + 1})" if name in names else name or str(at + 1)] = None
    return list(names)


def cell_batches(reading: Reading, rows: Iterable[turns.Row], choice: ChosenColumns) -> Batches:
    """Each row has its text, then the cells that `choice.beside` names."""

    def named(label: str) -> str:
        name = whole_number(tidy_label(label))
        return choice.label_names.get(name, name)

    in_turns = choice.is_conversation
    return turns.message_batches(
        reading, rows, in_turns=in_turns, named=named if choice.label else None
    )
