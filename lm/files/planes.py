"""Packs an array small: the first byte of every number, then the second, and so on, by zstd."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lm.arrays import Ints

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LEVEL = 12


def pack(array: NDArray[Any]) -> Ints:
    planes = np.ascontiguousarray(array).view(np.uint8).reshape(len(array), array.itemsize).T
    frames = (zstd.compress(plane.tobytes(), _LEVEL) for plane in planes)
    return np.frombuffer(b"".join(frames), np.uint8)


def unpack(packed: Ints, type_name: str, length: int) -> NDArray[Any]:
    """Never unpacks more than that length needs."""
    array = np.empty(length, type_name)
    rest = packed.tobytes()
    for plane in array.view(np.uint8).reshape(length, array.itemsize).T:
        unpacker = zstd.ZstdDecompressor()
        try:
            data = unpacker.decompress(rest, length + 1)
        except zstd.ZstdError as error:
            raise ValueError(f"an array cannot be unpacked ({error})") from None
        if len(data) != length or not unpacker.eof:
            raise ValueError("an array is not as long as its header says")
        plane[:], rest = np.frombuffer(data, np.uint8), unpacker.unused_data
    return array
