"""Text as an array of characters, and hashes of its character n-grams."""

from collections.abc import Iterator

import numpy as np

from lm.arrays import Ints

SPACE, LINE_END = ord(" "), ord("\n")
_ODD_MULTIPLIER = np.uint32(0x9E3779B1)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def ngram_hashes(codes: Ints, longest: int) -> Iterator[Ints]:
    """For each length from 1, a hash of the n-gram that starts at each place where one fits.

    The high bits are the well-mixed ones.
    """
    hashes = np.ones(len(codes), np.uint32)
    for last in range(longest):
        hashes = hashes[: len(codes[last:])]
        hashes = ((hashes ^ hashes >> 15) + codes[last:]) * _ODD_MULTIPLIER
        yield hashes
