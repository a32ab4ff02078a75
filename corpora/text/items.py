"""Text that comes one item at a time: the lines of a list, the cells of a table."""

import re

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from corpora.batches import Batches, batch_of, label_names, openings
from corpora.reading import BLOCK_BYTES, Reading
from corpora.structure import NOTHING
from corpora.text.sentences import Splitter

# An item of more characters is a document, not a review or a message, and is split.
LONGEST_ITEM = 1_000

# The rarer line breaks, the no-break space, and the padding and marks that exports leave.
_SPACES = "\v\f\x1c\x1d\x1e\x85\u2028\u2029\xa0\x00\x1a"
_REPLACEMENTS = {**dict.fromkeys(_SPACES, " "), "\ufeff": ""}
_COLOUR_CODE = r"\x1b\[[0-9;]*[mK]"


def cleaned(block: bytes) -> bytes:
    """The block without the invisible marks that are no part of its text."""
    if b"\x1b" in block:
        block = re.sub(_COLOUR_CODE.encode(), b"", block)
    for odd, plain in _REPLACEMENTS.items():
        if _holds(block, odd.encode()):
            block = block.replace(odd.encode(), plain.encode())
    return block


def _holds(block: bytes, character: bytes) -> bool:
    """`character in block`, several times faster for one of more than a byte."""
    if character[0] not in block:
        return False
    codes = np.frombuffer(block, np.uint8)
    starts = np.flatnonzero(codes == character[0])
    for at, code in enumerate(character[1:], 1):
        starts = starts[codes.take(starts + at, mode="clip") == code]
    return len(starts) > 0


def on_one_line(cells: pa.Array, *, clean: bool) -> pa.Array:
    data = cells.buffers()[2].to_pybytes()
    if b"\n" in data or b"\r" in data:
        cells = pc.replace_substring_regex(cells, r"[ \t]*[\n\r]\s*", " ")
    if clean and cleaned(data) != data:
        cells = pc.replace_substring_regex(cells, f"{_COLOUR_CODE}|\ufeff", "")
        cells = pc.replace_substring_regex(cells, f"[{_SPACES}]", " ")
    return cells


def trimmed(items: pa.RecordBatch, *, keep_spaces: bool = False) -> pa.RecordBatch:
    """The items without the space around them, and without the blank ones."""
    text = pc.utf8_trim_whitespace(items.column(0))
    if not keep_spaces:
        items = items.set_column(0, items.field(0), text)
    filled = _byte_lengths(text) > 0
    return items if filled.all() else items.filter(filled)


def as_sentences(reading: Reading, items: pa.RecordBatch) -> Batches:
    """Each item as one sentence, or as several if it is long or the user asked for that."""
    split = reading.options.split
    longest = 0 if split == "sentences" or reading.options.layout == "prose" else LONGEST_ITEM
    whole = split == "lines" or (split == "auto" and reading.options.layout == "items")
    if whole or _byte_lengths(items.column(0)).max(initial=0) <= longest:
        yield items
        return
    sentences: list[str] = []
    rows: list[int] = []
    size, last_row = 0, -1
    texts = items.column(0).to_pylist()
    splitter = Splitter("\n".join(item for item in texts if len(item) > longest))
    for row, item in enumerate(texts):
        if len(item) > longest > 0:
            reading.report.remark(f"items of over {longest:,} characters were split into sentences")
        for sentence in splitter.split(item) if len(item) > longest else [item]:
            if size > BLOCK_BYTES:
                yield _relabelled(sentences, rows, items, last_row)
                sentences, rows, size, last_row = [], [], 0, rows[-1]
            sentences.append(sentence)
            rows.append(row)
            size += len(sentence)
    yield _relabelled(sentences, rows, items, last_row)


def _relabelled(
    sentences: list[str], rows: list[int], items: pa.RecordBatch, last_row: int
) -> pa.RecordBatch:
    indices = pa.array(rows, pa.int64())
    opens = np.where(np.diff(rows, prepend=last_row), openings(items)[rows], NOTHING)
    labels = {name: items[name].take(indices) for name in label_names(items)}
    return batch_of(sentences, opens.astype(np.uint8), **labels)


def _byte_lengths(text: pa.Array) -> npt.NDArray[np.int32]:
    lengths: npt.NDArray[np.int32] = pc.binary_length(text).to_numpy()
    return lengths
