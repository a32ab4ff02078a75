"""Finds the space-separated words in a buffer of UTF-8, with no Python object for a word."""

import re
from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, blocks, bounds_of, hash_runs, scramble, spread
from lm.errors import LmError
from lm.options import MAX_TOKEN_BYTES

# Ends each line of a buffer. The spaces make the newline a word of its own, the sentence end.
LINE_END = " \n "
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_WORDS_IN_A_BLOCK = 1 << 15
_GAPS = b" \t\r\0"  # where lmplz splits
_LONGEST_UNCUT = MAX_TOKEN_BYTES // 2  # tokenizing can make a word longer
_LONG_RUN = re.compile(b"(?<![^%b\n])[^%b\n]{%d,}" % (_GAPS, _GAPS, _LONGEST_UNCUT + 1))
_PIECE = re.compile(f".{{1,{_LONGEST_UNCUT // 4}}}")  # a character has up to four bytes


@dataclass(frozen=True)
class Spans:
    data: Ints  # bytes, with some to spare at the end
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, buffer: bytes) -> "Spans":
        return cls._between(buffer, _GAPS)._filled()

    @classmethod
    def by_line(cls, buffer: bytes) -> "tuple[Spans, Ints]":
        """The words of whole lines, and how many there are up to the end of each line."""
        spans = cls._between(buffer, _GAPS + b"\n")
        line_ends = (spans.data.take(spans.starts + spans.lengths) == 10).nonzero()[0] + 1
        words = spans._filled()
        return words, line_ends if words is spans else bounds_of(spans.lengths > 0).take(line_ends)

    @classmethod
    def _between(cls, buffer: bytes, gap_bytes: bytes) -> "Spans":
        closing = b"" if buffer[-1:] in gap_bytes else b" "
        data = np.frombuffer(b"".join((b" ", buffer, closing, b"........")), np.uint8)
        is_gap = data == gap_bytes[0]
        for byte in gap_bytes[1:]:
            if byte in buffer:
                is_gap |= data == byte
        gaps = is_gap.nonzero()[0]
        starts = gaps[:-1] + 1
        return cls(data, starts, gaps[1:] - starts)

    def _filled(self) -> "Spans":
        if np.count_nonzero(self.lengths) == len(self):
            return self
        return self.take((self.lengths > 0).nonzero()[0])

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, indices: Ints) -> "Spans":
        return Spans(self.data, self.starts.take(indices), self.lengths.take(indices))

    def joined(self) -> bytes:
        """The words, each followed by one space."""
        if len(self) > _WORDS_IN_A_BLOCK:  # each byte takes 16 more on its way
            parts = blocks(0, len(self), _WORDS_IN_A_BLOCK)
            return b"".join(
                Spans(self.data, self.starts[p], self.lengths[p]).joined() for p in parts
            )
        widths = self.lengths + 1
        data = self.data.take(spread(self.starts, widths))
        data[widths.cumsum() - 1] = 32
        return data.tobytes()

    def fingerprints(self) -> Ints:
        """A 64-bit key for each word: its bytes where they fit, else a hash of them."""
        eight_bytes_at: Ints = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        keys = eight_bytes_at[self.starts]
        keys &= _LOW_BYTES.take(self.lengths, mode="clip")
        long = (self.lengths > 8).nonzero()[0]
        if len(long):
            starts, lengths = self.starts.take(long), self.lengths.take(long)
            # The first eight bytes, the length, the last eight, and any that lie between.
            hashes = scramble(keys.take(long)) + lengths.view(np.uint64)
            hashes = scramble(scramble(hashes) ^ eight_bytes_at[starts + lengths - 8])
            longer = (lengths > 16).nonzero()[0]
            if len(longer):
                _check_length(int(lengths.max()))
                pieces = (lengths.take(longer) - 9) >> 3
                offsets = spread(np.ones_like(pieces), pieces) << 3
                between = eight_bytes_at[starts.take(longer).repeat(pieces) + offsets]
                hashes[longer] += hash_runs(between, bounds_of(pieces)).view(np.uint64)
            keys[long] = hashes
        return keys.view(np.int64)


def with_long_runs_cut(buffer: bytes) -> bytes:
    """Puts spaces into what is too long to be a word, so that any text can be scored."""
    step = _LONGEST_UNCUT // 2  # a long run covers a whole step
    if all(buffer.find(b" ", at, at + step) >= 0 for at in range(0, len(buffer) - step + 1, step)):
        return buffer
    return _LONG_RUN.sub(lambda run: " ".join(_PIECE.findall(run[0].decode())).encode(), buffer)


def _check_length(length: int) -> None:
    if length > MAX_TOKEN_BYTES:
        limit = f"the limit is {MAX_TOKEN_BYTES:,}"
        raise LmError(f"the text has {length:,} bytes without a space; {limit}")
