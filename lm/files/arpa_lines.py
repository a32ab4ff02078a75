"""Cuts an ARPA file into headings and blocks of lines, and a block into its fields."""

import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lm.arrays import Floats, Ints, Mask
from lm.files.kinds import ARPA_OPENING, LOG10_OF_ZERO
from lm.options import MAX_ORDER, MAX_TOKEN_BYTES
from lm.text.spans import Spans

_BLOCK_BYTES = 1 << 20
_MAX_LINE_BYTES = MAX_TOKEN_BYTES * (MAX_ORDER + 1)
_HEADING = re.compile(rb"[ \t]*(\\(?:data\\|end\\|\d{1,9}-grams:))[ \t\r]*\n")


class BadLine(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


class Block(NamedTuple):
    line: int  # the number of its first line
    text: bytes  # whole lines
    heading: str | None = None  # such as \2-grams: if that is all the block is


class Entries(NamedTuple):
    lines: Ints
    log10: Floats
    weights: Floats
    words: Spans  # every entry's first word, then every entry's second, and so on


def read_blocks(stream: BufferedIOBase) -> Iterator[Block]:
    line = 1
    while text := stream.read(_BLOCK_BYTES):
        rest = stream.readline(_MAX_LINE_BYTES)
        if len(rest) == _MAX_LINE_BYTES:
            raise BadLine(line + text.count(b"\n"), f"it is over {_MAX_LINE_BYTES:,} bytes long")
        text = (text + rest).removeprefix(b"\xef\xbb\xbf")
        if line == 1 and (opening := ARPA_OPENING.search(text)):  # a preamble may quote headings
            line, text = 1 + text.count(b"\n", 0, opening.start()), text[opening.start() :]
        for heading, piece in _split_at_headings(text if text.endswith(b"\n") else text + b"\n"):
            yield Block(line, piece, heading)
            line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == 10))
    yield Block(max(1, line - 1), b"")  # so that a file that stops short is reported at its end


def _split_at_headings(text: bytes) -> Iterator[tuple[str | None, bytes]]:
    done = position = 0
    while (backslash := text.find(b"\\", position)) >= 0:
        start, position = text.rfind(b"\n", 0, backslash) + 1, text.find(b"\n", backslash) + 1
        if heading := _HEADING.match(text, start):
            yield None, text[done:start]
            yield heading[1].decode(), heading[0]
            done = position
    yield None, text[done:]


def parse_entries(block: Block, order: int) -> Entries:
    fields, line_ends = Spans.by_line(block.text)
    widths = np.diff(line_ends, prepend=0)
    filled = (widths > 0).nonzero()[0]
    lines, widths = filled + block.line, widths.take(filled)
    firsts = line_ends.take(filled) - widths
    has_weight = widths == order + 2
    require(
        has_weight | (widths == order + 1),
        lines,
        f"expected a log-probability, {order} word{'s' * (order > 1)} and perhaps a back-off",
    )
    log10 = _numbers(fields.take(firsts), lines)
    require(log10 <= 1e-4, lines, "a log-probability must be a number that is not above 0")
    weighted = has_weight.nonzero()[0]
    weights = np.zeros(len(lines), np.float32)
    weights[weighted] = _numbers(fields.take(firsts[weighted] + order + 1), lines[weighted])
    require(weights < -LOG10_OF_ZERO, lines, "a back-off must be a number below 99")
    words = fields.take((firsts + np.arange(1, order + 1)[:, None]).ravel())
    return Entries(lines, np.minimum(log10, 0), weights, words)


def require(holds: Mask, lines: Ints, problem: str) -> None:
    if not holds.all():
        raise BadLine(int(lines[holds.argmin()]), problem)


def _numbers(fields: Spans, lines: Ints) -> Floats:
    if not len(fields):
        return np.zeros(0, np.float32)
    # Arrow parses the fields where they lie, if what is between them is marked as null.
    offsets = np.column_stack([fields.starts, fields.starts + fields.lengths]).astype(np.int32)
    every_other = pa.py_buffer(b"\x55" * (len(fields) // 4 + 1))
    strings = pa.StringArray.from_buffers(
        2 * len(fields) - 1, pa.py_buffer(offsets), pa.py_buffer(fields.data), every_other
    )
    try:
        parsed = strings.cast(pa.float32())
    except pa.ArrowInvalid:
        if len(fields) == 1:
            text = fields.joined()[:-1][:40].decode(errors="replace")
            raise BadLine(int(lines[0]), f"{text!r} is not a number") from None
        halves = np.array_split(np.arange(len(fields)), 2)
        return np.concatenate([_numbers(fields.take(half), lines[half]) for half in halves])
    return np.frombuffer(parsed.buffers()[1], np.float32)[: len(parsed) : 2]
