"""CSV and TSV. A record is a row, which may take several lines."""

import csv
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, chain, islice, pairwise

import numpy as np
import pyarrow as pa

from corpora import limits
from corpora.filtering.batches import RawBatch, Records, selected, text_column
from corpora.filtering.lines import RawLines
from corpora.reading import BLOCK_BYTES, Reading
from corpora.tables.delimited import Dialect, split_rows
from corpora.tables.rows import SAMPLE_ROWS, Row, find_start, is_blank

RawRow = tuple[bytes, Row]


def delimited_records(
    reading: Reading, mark: bytes, blocks: Iterator[RawLines], dialect: Dialect
) -> Records:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    rows = _rows(reading, blocks, dialect)
    first = list(islice(rows, SAMPLE_ROWS))
    filled = [at for at, (_, row) in enumerate(first) if not is_blank(row)]
    if not filled:
        return Records(_batches(chain(first, rows), slice(None), dialect.delimiter), mark)
    start = find_start([first[at][1] for at in filled], reading.options.column)
    top = filled[start.row]
    body = first[top + start.headed :]
    width = len(first[top][1]) if start.headed else dialect.width
    names = [name.strip() for name in first[top][1]] if start.headed else [""] * width
    names = [name or str(number) for number, name in enumerate(names, 1)]
    sample = {name: [row[at] for _, row in body if at < len(row)] for at, name in enumerate(names)}
    at = names.index(text_column(reading, sample, headed=start.headed))
    # In the last column, a delimiter that nobody quoted is part of the text.
    cells = slice(at, None if at == width - 1 else at + 1)
    if start.headed and (not start.named or (reading.options.column or "").isdecimal()):
        reading.report.remark(f"took '{dialect.delimiter.join(first[top][1])[:70]}' as the header")
    if start.row:
        reading.report.remark(f"rows above the table are not records ({start.row})")
    head = b"".join([mark, *(raw for raw, _ in first[: top + start.headed])])
    return Records(_batches(chain(body, rows), cells, dialect.delimiter), head)


def _rows(reading: Reading, blocks: Iterator[RawLines], dialect: Dialect) -> Iterator[RawRow]:
    unclaimed: deque[bytes] = deque()

    def texts() -> Iterator[str]:
        for lines in blocks:
            unclaimed.extend(lines.raw[a:b] for a, b in pairwise(lines.bounds.tolist()))
            yield from lines.first(len(lines))

    for row in split_rows(reading, texts(), dialect):
        raw = unclaimed.popleft()
        if breaks := "".join(row).count("\n"):
            raw = b"".join([raw, *(unclaimed.popleft() for _ in range(breaks))])
        yield raw, row


def _batches(rows: Iterator[RawRow], cells: slice, delimiter: str) -> Iterator[RawBatch]:
    while True:
        raws, texts, size = [], [], 0
        for raw, row in rows:
            text = delimiter.join(row[cells])
            raws.append(raw)
            texts.append(text if text.strip() or not is_blank(row) else None)
            if (size := size + len(raw)) > 4 * BLOCK_BYTES:
                break
        if not raws:
            return
        bounds = np.array([0, *accumulate(map(len, raws))])
        select = partial(selected, b"".join(raws), bounds)
        yield RawBatch(len(raws), partial(pa.array, texts, pa.string()), select)
