"""Parquet. The rows that are kept are written as Parquet, with every column as it was."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from corpora.errors import explained
from corpora.filtering.batches import RawBatch, Records
from corpora.filtering.nested import Path, text_at, text_path
from corpora.reading import BLOCK_BYTES, Reading
from corpora.tables.binary import timeless
from corpora.tables.rows import SAMPLE_ROWS

_BATCH_BYTES = 8 << 20
_MOST_ROWS = 1 << 16


@dataclass(frozen=True)
class ParquetRecords(Records):
    schema: Any = None

    @contextmanager
    def writer(self, stream: BinaryIO) -> Iterator[Callable[[Any], object]]:
        with pq.ParquetWriter(stream, self.schema, compression="zstd") as writer:
            yield lambda rows: len(rows) and writer.write_batch(rows)


def parquet_records(reading: Reading, file: io.BufferedIOBase) -> Records:
    unreadable = partial(
        explained, f"{reading.name} is not a readable Parquet file", pa.ArrowException, ValueError
    )
    with unreadable():
        table = pq.ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False)
        sample = next(table.iter_batches(SAMPLE_ROWS), None)
        parts = table.iter_batches(SAMPLE_ROWS) if sample else ()
        path = text_path(reading, ((iter(_as_python(part)), part.nbytes) for part in parts))
    rows_a_batch = _BATCH_BYTES * len(sample) // max(sample.nbytes, 1) if sample else 1

    def batches() -> Iterator[RawBatch]:
        size = 0
        with unreadable():
            for batch in table.iter_batches(min(max(rows_a_batch, 1), _MOST_ROWS)):
                reading.check_unpacked(size := size + batch.nbytes)
                yield RawBatch(len(batch), partial(_texts, batch, path), batch.filter)

    return ParquetRecords(batches(), is_binary=True, schema=table.schema_arrow)


def _texts(batch: Any, path: Path) -> Any:
    column = batch.column(path[0])
    if column.type in (pa.string(), pa.large_string()):
        return column.cast(pa.string()).fill_null("")
    return pa.array([text_at(row, path) for row in _as_python(batch.select(path[:1]))], pa.string())


def _as_python(batch: Any) -> list[Any]:
    return list(batch.cast(pa.schema(map(timeless, batch.schema))).to_pylist())
