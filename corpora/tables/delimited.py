"""CSV and TSV: telling a table from prose, finding its delimiter, and splitting its rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from corpora import limits
from corpora.batches import Batches
from corpora.decoding import lines_of
from corpora.errors import CorpusError
from corpora.reading import Reading
from corpora.tables.columns import are_labels, is_text, label_rank, plain, same_name
from corpora.tables.rows import SAMPLE_ROWS, Row, find_start, first_rows, is_blank, read_rows

_DELIMITERS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
_NO_DELIMITER = "\x1f"  # for a single column, whose commas are part of the text
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*')


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int  # cells in a row
    quoted: bool = True  # False where a double quote is just a character
    named: bool = False  # A header names the text column.


def find_dialect(reading: Reading, sample: list[str], declared: str | None) -> Dialect | None:
    """How the lines split into cells, or None for text that is not a table.

    `declared` is the delimiter that the file's name promises.
    """
    column = reading.options.column
    lines = sample[: SAMPLE_ROWS if declared or column else 100]
    merits: dict[Dialect, tuple[bool, float, bool]] = {}
    for delimiter in _DELIMITERS:
        present = any(delimiter in line for line in lines[:40])
        if not present or not (
            rows := first_rows(split_rows(reading, lines, Dialect(delimiter, 0)))
        ):
            continue
        start = find_start(rows, column)
        rows = rows[start.row :]
        width = len(rows[0]) if start.named else Counter(map(len, rows)).most_common(1)[0][0]
        regular = sum(len(row) == width for row in rows) / len(rows)
        if declared:
            is_table = start.named or delimiter == declared == "\t"
            is_table = is_table or (regular >= 0.6 and not _is_prose(rows, delimiter))
        elif start.named:
            is_table = start.row < 8 and _is_plainly_a_header(rows, delimiter, regular)
        else:
            is_table = regular == 1 and start.row == 0 and not reading.options.verbatim
            is_table = is_table and _has_data_column(rows[start.headed :], delimiter)
            is_table = is_table and not _is_prose(rows, delimiter)
        if column and not declared:
            is_table = is_table or _could_have_column(rows, delimiter, width, column)
        if is_table and width > 1:
            dialect = Dialect(delimiter, width, _uses_quoting(lines, delimiter), start.named)
            merits[dialect] = (start.named, regular, delimiter == declared)
    if merits:
        return max(merits, key=merits.__getitem__)
    top = next(filter(str.strip, lines), "")
    return Dialect(_NO_DELIMITER, 1) if declared or (column and same_name(top, column)) else None


def _could_have_column(rows: list[Row], delimiter: str, width: int, column: str) -> bool:
    """Asking for a column makes a table likelier, but prose may be read beside the tables."""
    if len(rows) < 2 or sum(len(row) >= width for row in rows) < 0.6 * len(rows):
        return False
    if any(same_name(cell, column) for cell in rows[0]):
        return True
    filled = sum(any(map(str.strip, cells)) for cells in zip_longest(*rows, fillvalue=""))
    return filled > 1 and not _is_prose(rows, delimiter)  # An indenting tab makes no column.


def _has_data_column(rows: list[Row], delimiter: str) -> bool:
    """Whether some column is all numbers, dates or codes, or, between tabs, all labels."""
    return len(rows) > 2 and any(
        (all(cells) and not any(map(is_text, cells))) or (delimiter == "\t" and are_labels(cells))
        for cells in zip(*rows, strict=True)
    )


def _is_prose(rows: list[Row], delimiter: str) -> bool:
    """Whether the delimiter is used as punctuation: a space follows it, or it groups digits."""
    if delimiter == "\t":
        return False
    pairs = [(row[at - 1], row[at]) for row in rows for at in range(1, len(row))]
    punctuation = sum(
        after[:1] in (" ", "") or (before[-1:].isdigit() and bool(re.match(r"\d{3}\b", after)))
        for before, after in pairs
        if after or len(rows[0]) == 2
    )
    return punctuation > 0.8 * len(pairs)


def _is_plainly_a_header(rows: list[Row], delimiter: str, regular: float) -> bool:
    """In a file that may be prose, where `Thanks, good review` is no header."""
    names = [name.strip() for name in rows[0]]
    if any(len(name.split()) > 3 or name.endswith((".", "!", "?")) for name in names):
        return False
    familiar = any(plain(name) == "id" or label_rank(name) is not None for name in names)
    if _is_prose(rows, delimiter):
        return familiar and regular >= 0.8 and len(rows) > 2
    return regular >= 0.5 if familiar else regular >= 0.8 and len(rows) > 1


def _uses_quoting(lines: list[str], delimiter: str) -> bool:
    """A writer of quoted TSV would have doubled the quotes inside a cell."""
    if delimiter != "\t":
        return True
    cells = [cell.strip() for line in lines if '"' in line for cell in line.split("\t")]
    doubled = sum(cell.startswith('"') and '""' in cell[1:] for cell in cells)
    bare = sum('"' in cell.replace('""', "")[1:-1] for cell in cells)
    return doubled >= bare


def split_rows(reading: Reading, source: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    """The rows. A quote that does not properly enclose a cell is part of the text."""
    delimiter = dialect.delimiter
    lines = iter(source)
    ahead: deque[str] = deque()  # read while looking for a closing quote, and given back
    wasted = 0  # lines read again, less an allowance for each row: it keeps the time linear
    for fresh in lines:
        if not dialect.quoted or '"' not in fresh:
            yield fresh.split(delimiter)
            continue
        ahead.append(fresh)
        while ahead:
            taken: list[str] = []
            row = _quoted_row(_taking(ahead, lines, taken), delimiter)
            if len(taken) == limits.CELL_LINES and row is None and not _are_rows(taken, dialect):
                raise CorpusError(
                    f"{reading.name}: a quoted cell runs over {limits.CELL_LINES:,} lines, which is"
                    f" the limit, from '{taken[0][:60]}'"
                )
            if row is None or (len(taken) > 1 and _swallows_rows(row, taken, dialect)):
                row = _split_one_line(taken[0], delimiter)
                ahead.extendleft(reversed(taken[1:]))
                wasted += len(taken) - 1
            wasted -= 100
            if wasted > 100 * limits.CELL_LINES:
                raise CorpusError(f"{reading.name}: quotes never close, near '{taken[0][:60]}'")
            wasted = max(wasted, 0)
            yield row


def _are_rows(lines: list[str], dialect: Dialect) -> bool:
    """Whether nearly all of the lines have a row's cells, so that the quote was a stray one."""
    whole = [line.count(dialect.delimiter) >= dialect.width - 1 for line in lines if line]
    return sum(whole) >= 0.9 * len(whole)


def _taking(ahead: deque[str], lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    while len(taken) < limits.CELL_LINES:
        line = ahead.popleft() if ahead else next(lines, None)
        if line is None:
            return
        taken.append(line)
        yield line + "\n"


def _quoted_row(lines: Iterable[str], delimiter: str) -> Row | None:
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return None


def _split_one_line(line: str, delimiter: str) -> Row:
    """A line with a stray quote, or one after a backslash as databases write it."""
    escaped = rf'\\"(?![{delimiter}](?! )|$)'
    cell = rf' *+"((?>(?:[^"\\]++|""|{escaped}|\\)*))" *+(?=[{delimiter}]|$)|([^{delimiter}]*+)'
    cells = re.findall(rf"[{delimiter}](?:{cell})", delimiter + line)
    return [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in cells]


def _swallows_rows(row: Row, lines: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes have joined what are whole rows on their own."""
    delimiters = dialect.width - 1
    if delimiters < 0:
        return dialect.delimiter == "\t" and any("\t" in cell for cell in row)
    if len(row) != dialect.width and not is_blank(row[dialect.width :]):
        return True
    lines = list(filter(None, lines))
    if not delimiters or any(line.count(dialect.delimiter) != delimiters for line in lines):
        return False
    # Commas are common in text, so those lines must also start as rows do, with a number.
    numbered = re.compile(rf"\d+[{dialect.delimiter}](?! |\d{{3}}\b)")
    return dialect.delimiter == "\t" or all(map(numbered.match, lines))


def read_delimited(reading: Reading, blocks: Iterator[bytes], dialect: Dialect) -> Batches:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    separator = _DELIMITERS.get(dialect.delimiter)
    reading.report.detect("format", f"{separator}-separated table" if separator else "one column")
    lines = chain.from_iterable(map(lines_of, blocks))
    top = next(lines, "")
    rows = split_rows(
        reading, lines if _EXCEL_HINT.fullmatch(top) else chain([top], lines), dialect
    )
    return read_rows(reading, first_rows(rows), rows, dialect.delimiter)
