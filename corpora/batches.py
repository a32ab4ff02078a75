"""Sentences as Arrow batches: a `text` column, one of strings for each label, and the structure.

The structure is in two columns that a batch may lack. `opens` says what each sentence begins, and
is PARAGRAPH where it is missing. `line_ends` lists after how many of the sentence's chunks (the
runs between spaces) its author ended a line.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from corpora.reading import BLOCK_BYTES
from corpora.structure import DOCUMENT, PARAGRAPH

Batches = Iterator[pa.RecordBatch]


def batch_of(
    text: Sequence[str] | pa.Array,
    opens: Sequence[int] | npt.NDArray[np.uint8] | None = None,
    **labels: Sequence[str] | pa.Array,
) -> pa.RecordBatch:
    """A sentence without some label has the empty string there."""
    schema = pa.schema(pa.field(name, pa.string(), nullable=False) for name in ("text", *labels))
    batch = pa.record_batch([strings(column) for column in (text, *labels.values())], schema=schema)
    return batch if opens is None else with_column(batch, "opens", pa.array(opens, pa.uint8()))


def with_column(batch: pa.RecordBatch, name: str, values: pa.Array) -> pa.RecordBatch:
    """The batch with this column in place of any that has its name."""
    field = pa.field(name, values.type, nullable=False)
    at = batch.schema.get_field_index(name)
    return batch.append_column(field, values) if at < 0 else batch.set_column(at, field, values)


def label_names(batch: pa.RecordBatch) -> list[str]:
    return [field.name for field in batch.schema if field.type == pa.string()][1:]


def openings(batch: pa.RecordBatch) -> npt.NDArray[np.uint8]:
    """A copy of the `opens` column, which the batch may lack."""
    if "opens" in batch.schema.names:
        return np.array(batch["opens"], np.uint8)
    return np.full(len(batch), PARAGRAPH, np.uint8)


def as_document(batches: Iterable[pa.RecordBatch]) -> Batches:
    """The batches that have sentences, the first of which opens a document."""
    for number, batch in enumerate(filter(len, batches)):
        opens = openings(batch)
        if number == 0:
            opens[0] = DOCUMENT
        yield with_column(batch, "opens", pa.array(opens))


def with_line_ends(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Turns the line breaks in the sentences into `line_ends`. One gap parts any two chunks."""
    text = pa.concat_arrays([batch["text"]])  # with buffers of its own, if it was a slice
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int32, len(text) + 1)
    codes = np.frombuffer(data or b"", np.uint8, starts[-1])
    gaps = np.flatnonzero((codes == ord(" ")) | (codes == ord("\n")))
    breaks = np.flatnonzero(codes[gaps] == ord("\n"))  # as places among the gaps
    first_gap = np.searchsorted(gaps, starts)
    first_break = np.searchsorted(breaks, first_gap)
    chunks_before = breaks + 1 - np.repeat(first_gap[:-1], np.diff(first_break))
    line_ends = pa.ListArray.from_arrays(
        first_break.astype(np.int32), chunks_before.astype(np.int32)
    )
    spaced = pa.py_buffer(codes.tobytes().replace(b"\n", b" "))
    text = pc.ascii_rtrim(
        pa.Array.from_buffers(pa.string(), len(text), [None, offsets, spaced]), " "
    )
    return with_column(with_column(batch, "text", text), "line_ends", line_ends)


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
