"""Parquet files and Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa

from corpora import limits
from corpora.batches import Batches
from corpora.errors import CorpusError, NoTextError, explained
from corpora.reading import Reading, unzipping
from corpora.tables.records import as_cell, read_records
from corpora.tables.rows import Row, find_start, first_rows, read_rows

_CELL_REFERENCE = re.compile(rb"""r=["']([A-Z]{1,7})(\d{1,10})["']""")


def read_parquet(reading: Reading, file: io.BufferedIOBase) -> Batches:
    reading.report.detect("format", "Parquet")
    return read_records(reading, _parquet_records(reading, file))


def _parquet_records(reading: Reading, file: io.BufferedIOBase) -> Iterator[Any]:
    import pyarrow.parquet as pq

    def guarded() -> AbstractContextManager[None]:
        return explained(
            f"{reading.name} is not a readable Parquet file", pa.ArrowException, ValueError
        )

    with guarded():
        table = pq.ParquetFile(file)
        groups = [table.metadata.row_group(at) for at in range(table.num_row_groups)]
        schema = pa.schema(map(timeless, table.schema_arrow))
        batches = table.iter_batches(256, use_threads=False)
    reading.check_unpacked(sum(group.total_byte_size for group in groups))
    size = 0
    while True:
        with guarded():
            batch = next(batches, None)
        if batch is None:
            return
        reading.check_unpacked(size := size + batch.nbytes)
        reading.tick()
        with guarded():
            records = batch.cast(schema).to_pylist()
        yield from records


def timeless(field: pa.Field) -> pa.Field:
    """With times and durations as the numbers they are stored as. Python's types hold too few."""
    kind = field.type
    if pa.types.is_temporal(kind):
        kind = pa.int64() if kind.bit_width == 64 else pa.int32()
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(timeless, kind))
    elif pa.types.is_map(kind):
        kind = pa.map_(timeless(kind.key_field), timeless(kind.item_field))
    elif (
        pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    ):
        kind = pa.large_list(timeless(kind.value_field))
    return field.with_type(kind)


def read_workbook(reading: Reading, file: io.BufferedIOBase, archive: zipfile.ZipFile) -> Batches:
    """Every visible sheet that names a text column, or failing that every one with text."""
    reading.report.detect("format", "Excel workbook")
    _check_workbook(reading, archive)
    sheets = {name: rows for name, rows in _sheets(reading, file) if first_rows(iter(rows))}
    named = {
        name: rows
        for name, rows in sheets.items()
        if find_start(first_rows(iter(rows)), reading.options.column).named
    }
    refusals = []
    for name, sheet in sheets.items():
        try:
            if named and name not in named:
                raise NoTextError(name)
            rows = iter(sheet)
            yield from read_rows(reading, first_rows(rows), rows)
            reading.report.detect("sheet", name)
        except NoTextError as refusal:
            reading.report.drop("sheets with no text column", name)
            refusals.append(refusal)
    if sheets and len(refusals) == len(sheets):
        raise refusals[0]


def _sheets(reading: Reading, file: io.BufferedIOBase) -> list[tuple[str, list[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = []
    file.seek(0)
    with explained(f"{reading.name} is not a readable workbook", CalamineError):
        book = CalamineWorkbook.from_filelike(file)
        for sheet in book.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                reading.report.drop("hidden sheets", sheet.name)
                continue
            rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
            sheets.append((sheet.name, [list(map(_as_shown, row)) for row in rows]))
    return sheets


def _as_shown(value: object) -> str:
    return as_cell(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_workbook(reading: Reading, archive: zipfile.ZipFile) -> None:
    """The library holds a sheet as a full grid, however few of its cells are filled."""
    parts = archive.infolist()
    size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    reading.check_whole(size, "an unpacked workbook")
    with unzipping(reading.name):
        areas = [_area(archive.read(part)) for part in parts if "sheets/" in part.filename]
    if max(areas, default=0) > limits.SHEET_CELLS:
        raise CorpusError(
            f"{reading.name} has a sheet that spans over {limits.SHEET_CELLS:,} cells,"
            " which is the limit; delete the far rows and columns, or save it as CSV"
        )


def _area(sheet: bytes) -> int:
    letters: set[bytes] = set()
    height = 0
    for reference in _CELL_REFERENCE.finditer(sheet):
        letters.add(reference[1])
        height = max(height, int(reference[2]))
    widths = (
        sum((letter - 64) * 26**at for at, letter in enumerate(name[::-1])) for name in letters
    )
    return height * max(widths, default=0)
