"""Some records, and which of a table's columns is their text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from corpora.reading import Reading
from corpora.report import Report
from corpora.tables.columns import Sample, choose

Mask = NDArray[np.bool_]
Offsets = NDArray[np.intp]


@dataclass(frozen=True)
class RawBatch:
    size: int
    # An Arrow array of strings. Null stands for what is no record, such as a table's blank line.
    texts: Callable[[], Any]
    select: Callable[[Mask], Any]  # those records, for the writer

    def __len__(self) -> int:
        return self.size


@dataclass(frozen=True)
class Records:
    batches: Iterator[RawBatch]
    head: bytes = b""  # what stands above the records: a byte-order mark, titles, a header
    is_table: bool = True
    is_binary: bool = False

    @contextmanager
    def writer(self, stream: BinaryIO) -> Iterator[Callable[[Any], object]]:
        def write(records: bytes) -> None:
            stream.write(records)
            stream.flush()  # a reader may be waiting for them

        write(self.head)
        yield write


def selected(raw: bytes, bounds: Offsets, kept: Mask) -> bytes:
    """Record i is `raw[bounds[i] : bounds[i + 1]]`."""
    changes = bounds[np.diff(kept, prepend=False, append=False)].tolist()
    return b"".join([raw[start:stop] for start, stop in list(pairwise(changes))[::2]])


def has_text(texts: Any) -> Mask:
    """Which of an Arrow array's strings are not empty."""
    bounds = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset :][: len(texts) + 1]
    return np.diff(bounds) > 0


def text_column(reading: Reading, sample: Sample, *, headed: bool = True) -> str:
    name = choose(replace(reading, report=Report()), sample, headed=headed).text
    if len(sample) > 1 and not reading.options.column:
        reading.report.remark(f"text from column '{name}' (--column chooses another)")
    return name
