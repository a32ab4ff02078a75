"""Finds the space-separated words in a buffer of UTF-8, with no Python object for a word."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, bounds_of, hash_runs, spread
from lm.errors import LmError
from lm.options import MAX_TOKEN_BYTES

# Ends each line of a buffer. The spaces make the newline a word of its own, the sentence end.
LINE_END = " \n "
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


@dataclass(frozen=True)
class Spans:
    data: Ints  # bytes, with 8 spare spaces at the end
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, buffer: bytes, split_at_newlines: bool = False) -> "Spans":
        """Splits where lmplz does: at space, tab, carriage return and NUL."""
        data = np.frombuffer(b"".join((b" ", buffer, b" " * 8)), np.uint8)
        is_gap = data == 32
        for byte in b"\t\r\0\n" if split_at_newlines else b"\t\r\0":
            if byte in buffer:
                is_gap |= data == byte
        gaps = is_gap.nonzero()[0]
        starts = gaps[:-1] + 1
        lengths = gaps[1:] - starts
        filled = (lengths > 0).nonzero()[0]
        return cls(data, starts.take(filled), lengths.take(filled))

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, indices: Ints) -> "Spans":
        return Spans(self.data, self.starts.take(indices), self.lengths.take(indices))

    def joined(self) -> bytes:
        """The words, each followed by one space."""
        widths = self.lengths + 1
        data = self.data.take(spread(self.starts, widths))
        data[widths.cumsum() - 1] = 32
        return data.tobytes()

    def fingerprints(self) -> Ints:
        """A 64-bit key for each word: its bytes where they fit, else a hash of them."""
        keys = self._eight_bytes(self.starts, self.lengths).view(np.int64)
        long = (self.lengths > 8).nonzero()[0]
        if len(long):
            starts, lengths = self.starts.take(long), self.lengths.take(long)
            if lengths.max() > MAX_TOKEN_BYTES:
                raise LmError(
                    f"the text has {lengths.max():,} bytes without a space; "
                    f"the limit is {MAX_TOKEN_BYTES:,}"
                )
            pieces = (lengths + 7) >> 3
            offsets = spread(np.zeros_like(pieces), pieces) << 3
            values = self._eight_bytes(
                starts.repeat(pieces) + offsets, lengths.repeat(pieces) - offsets
            )
            keys[long] = hash_runs(values, bounds_of(pieces))
        return keys

    def _eight_bytes(self, starts: Ints, lengths: Ints) -> Ints:
        at_every_byte: Ints = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        values = at_every_byte[starts]
        values &= _LOW_BYTES.take(lengths, mode="clip")
        return values
