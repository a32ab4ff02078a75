"""A file's lines, both as its own bytes and as UTF-8."""

import codecs
import os
import select
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from corpora import limits
from corpora.decoding import decoded, text_chunks
from corpora.errors import CorpusError
from corpora.filtering.batches import Offsets, RawBatch, selected
from corpora.reading import Reading

_BLOCK_BYTES = 8 << 20
_BYTES_OF_A_BUSY_PIPE = 4096
_SECONDS_FOR_A_BUSY_PIPE = 0.2
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


@dataclass(frozen=True)
class RawLines:
    raw: bytes
    bounds: Offsets  # of the lines in `raw`
    texts: Any  # Arrow strings that lie end to end, each with its line end; null for a bad line
    before: int  # how many lines came before these

    def __len__(self) -> int:
        return len(self.texts)

    def bare(self) -> Any:
        """The texts without their line ends. Arrow's own functions are slow to import."""
        data, offsets = self.utf8()
        is_text, stops = np.ones(len(data), np.bool_), offsets[1:].copy()
        for end in b"\n\r\r" * bool(len(data)):  # Windows can make CR CR LF of CRLF
            ended = ((stops > offsets[:-1]) & (data[stops - 1] == end)).nonzero()[0]
            stops[ended] -= 1
            is_text[stops[ended]] = False
        bounds = np.append(0, (stops - offsets[:-1]).cumsum())
        return _strings(data[is_text], bounds, self.texts.buffers()[0])

    def utf8(self) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
        """All the texts, and their bounds."""
        _, offsets, data = self.texts.buffers()
        bounds = np.frombuffer(offsets, np.int32)[: len(self) + 1]
        return np.frombuffer(data, np.uint8)[: bounds[-1]], bounds

    def first(self, count: int) -> list[str]:
        return [(line or "").rstrip("\r\n") for line in self.texts[:count].to_pylist()]

    def as_batch(self, texts: Any) -> RawBatch:
        """A record for each line. `texts` is a function of these lines."""
        return RawBatch(len(self), partial(texts, self), partial(selected, self.raw, self.bounds))


def gathered(reading: Reading) -> Iterator[bytes]:
    """Large pieces, but from a pipe no later than when it falls silent."""
    held: list[bytes] = []
    size, due = 0, 0.0
    for chunk in reading.chunks():
        due = due if held else time.monotonic() + _SECONDS_FOR_A_BUSY_PIPE
        held.append(chunk)
        size += len(chunk)
        patience = max(due - time.monotonic(), 0) * (size >= _BYTES_OF_A_BUSY_PIPE)
        if size >= _BLOCK_BYTES or not _has_more(reading, patience):
            yield b"".join(held)
            held, size = [], 0
    if held:
        yield b"".join(held)


def _has_more(reading: Reading, seconds: float) -> bool:
    if reading.file.seekable():
        return True
    # Windows can wait only on sockets, so there each chunk of a pipe is passed on as it comes.
    return os.name != "nt" and bool(select.select([reading.file], [], [], seconds)[0])


class RawLineReader:
    """`mark` is the file's byte-order mark, which belongs to no line."""

    def __init__(self, reading: Reading, start: bytes, rest: Iterator[bytes]) -> None:
        self._reading = reading
        self.mark = next((mark for mark in _MARKS if start.startswith(mark)), b"")
        self._encoding = _MARKS.get(self.mark) or reading.options.encoding
        start = start[len(self.mark) :]
        self._settle_encoding(start)
        self._chunks = chain([start], rest)
        opening = start[: 1 << 16].decode(self._encoding or "ascii", "replace")
        has_only_cr = "\r" in opening[:-1] and "\n" not in opening and b"\n" not in start
        self._end = "\r" if has_only_cr else "\n"

    def _settle_encoding(self, raw: bytes) -> None:
        """Plain ASCII reads the same in every encoding, so it settles nothing."""
        reading = self._reading
        if self._encoding is None and not (raw.isascii() and b"\0" not in raw):
            next(text_chunks(reading, iter([raw]), legacy=not reading.options.verbatim))
            self._encoding = reading.encoding
        if self._encoding is not None:
            name = codecs.lookup(self._encoding).name.removesuffix("-sig")
            self._encoding = f"{name}-le" if name in ("utf-16", "utf-32") else name
            reading.encoding = self._encoding

    def __iter__(self) -> Iterator[RawLines]:
        end = self._end.encode(self._encoding or "ascii")
        pending, before = b"", 0
        for chunk in chain(self._chunks, [None]):
            raw = pending + (chunk or b"")
            bounds = _bounds(raw, end, is_last=chunk is None)
            if np.diff(bounds, append=len(raw)).max() > limits.LINE_BYTES:
                raise CorpusError(
                    f"{self._reading.name} has a line of over {limits.LINE_BYTES // limits.MB} MB,"
                    " which is the limit; break it into lines"
                )
            raw, pending = raw[: bounds[-1]], raw[bounds[-1] :]
            if raw:
                yield RawLines(raw, bounds, self._texts(raw, bounds, before), before)
                before += len(bounds) - 1

    def _texts(self, raw: bytes, bounds: Offsets, before: int) -> Any:
        self._settle_encoding(raw)
        encoding = self._encoding or "utf-8"
        if encoding == "utf-8":
            with suppress(pa.ArrowInvalid):
                (texts := _strings(raw, bounds)).validate(full=True)
                return texts
        lines = (raw[start:stop] for start, stop in pairwise(bounds.tolist()))
        return pa.array(map(self._text, lines, count(before)), pa.string())

    def _text(self, line: bytes, before: int) -> str | None:
        try:
            return line.decode(self._encoding or "utf-8")
        except UnicodeDecodeError:
            decoded(self._reading, b"\xff", before)  # which refuses it, or counts it as left out
            return None


def _strings(data: Any, bounds: Offsets, validity: Any = None) -> Any:
    offsets = pa.py_buffer(bounds.astype(np.int32))
    return pa.StringArray.from_buffers(len(bounds) - 1, offsets, pa.py_buffer(data), validity)


def _bounds(raw: bytes, end: bytes, is_last: bool) -> Offsets:
    """Of the whole lines. In UTF-16 and UTF-32 a line's `end` is several bytes."""
    unit = f"<u{len(end)}"
    units = np.frombuffer(raw, unit, len(raw) // len(end))
    bounds = np.append(0, ((units == np.frombuffer(end, unit)).nonzero()[0] + 1) * len(end))
    return np.append(bounds, len(raw)) if is_last and bounds[-1] < len(raw) else bounds
