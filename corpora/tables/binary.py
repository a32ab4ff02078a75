"""Parquet files and Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa

from corpora import limits
from corpora.batches import Batches
from corpora.errors import CorpusError, NoTextError, explained
from corpora.reading import Reading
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
        # Times would need a time-zone database, and hold no text.
        leaves = [table.schema.column(at) for at in range(len(table.schema))]
        columns = [
            leaf.path
            for leaf in leaves
            if leaf.logical_type.type not in ("TIMESTAMP", "TIME", "DATE")
            and leaf.physical_type != "INT96"
        ]
        batches = table.iter_batches(256, columns=columns, use_threads=False)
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
            records = batch.to_pylist()
        yield from records


def read_workbook(reading: Reading, file: io.BufferedIOBase) -> Batches:
    """Every visible sheet that names a text column, or failing that every one with text."""
    reading.report.detect("format", "Excel workbook")
    _check_workbook(reading, file)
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


def _check_workbook(reading: Reading, file: io.BufferedIOBase) -> None:
    """The library holds a sheet as a full grid, however few of its cells are filled."""
    damage = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
    with (
        explained(f"{reading.name} is not a readable workbook", *damage),
        zipfile.ZipFile(file) as archive,
    ):
        parts = archive.infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise NoTextError(
                f"{reading.name} is an archive or a document; unpack it or save it as text",
                "binary files",
            )
        size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
        reading.check_unpacked(size)
        reading.check_whole(size, "an unpacked workbook")
        for part in parts:
            if "sheets/" in part.filename and _area(archive.read(part)) > limits.SHEET_CELLS:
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
