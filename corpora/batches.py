"""Sentences and their labels as Arrow batches: a `text` column, then one for each label."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from corpora.reading import BLOCK_BYTES

Batches = Iterator[pa.RecordBatch]


def batch_of(text: Sequence[str] | pa.Array, **labels: Sequence[str] | pa.Array) -> pa.RecordBatch:
    """A sentence without some label has the empty string there."""
    schema = pa.schema(pa.field(name, pa.string(), nullable=False) for name in ("text", *labels))
    return pa.record_batch([strings(column) for column in (text, *labels.values())], schema=schema)


def strings(values: Sequence[str] | pa.Array) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:  # JSON can spell half of a surrogate pair: an emoji cut in two.
        units = (value.encode("utf-16", "surrogatepass") for value in values)
        return pa.array([unit.decode("utf-16", "replace") for unit in units], pa.string())


def split_lines(block: bytes) -> pa.Array:
    """The lines of a checked block, made with no Python object for each."""
    ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
    offsets = np.zeros(len(ends) + 1, np.int32)
    offsets[1:] = ends - np.arange(len(ends))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block.replace(b"\n", b""))]
    return pa.Array.from_buffers(pa.string(), len(ends), buffers)


def tidy_label(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.split()))


def evened(batches: Iterable[pa.RecordBatch]) -> Batches:
    """The same rows in batches of about a block: small ones joined, large ones cut."""
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        if held and batch.schema != held[0].schema:
            yield pa.concat_batches(held)
            held, size = [], 0
        for piece in _cut(batch):
            held.append(piece)
            size += piece.column(0).nbytes
            if size > BLOCK_BYTES // 2:
                yield pa.concat_batches(held) if len(held) > 1 else piece
                held, size = [], 0
    if held:
        yield pa.concat_batches(held)


def _cut(batch: pa.RecordBatch) -> Batches:
    pieces = max(1, round(batch.column(0).nbytes / BLOCK_BYTES))
    rows = max(1, -(-len(batch) // pieces))
    for start in range(0, len(batch), rows):
        yield batch.slice(start, rows)
