"""Large arrays, in memory while there is room and mapped from temporary files when there is not.

Either way they are plain arrays, so the code that fills them block by block is the same. The
files have no name, so nobody else can open them, and they go with the process however it ends.
"""

import errno
import mmap
import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lm.arrays import BLOCK, Ints, Mask, blocks
from lm.errors import LmError
from lm.memory import free_bytes, is_negligible
from lm.parallel import BYTES_A_THREAD, run_shards, thread_count

Array = NDArray[Any]

# A new array costs nothing until it is filled, so several may be promised the same room.
_SHARE_OF_THE_ROOM = 1 / 4


def stays_in_memory(size: float) -> bool:
    if is_negligible(size):
        return True
    return size <= _SHARE_OF_THE_ROOM * (free_bytes() - thread_count() * BYTES_A_THREAD)


def folder() -> Path:
    """/tmp is often held in memory, and /var/tmp never is."""
    if named := os.environ.get("TMPDIR"):
        return Path(named)
    return Path("/var/tmp" if os.access("/var/tmp", os.W_OK) else tempfile.gettempdir())


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOMEM:  # no addresses are left to map the file at
            raise MemoryError from error
        raise LmError(
            f"cannot write a temporary file in {folder()}: {error.strerror} "
            "(TMPDIR names another folder)"
        ) from error


def _mapped(file: IO[bytes], dtype: DTypeLike) -> Array:
    return np.frombuffer(mmap.mmap(file.fileno(), 0), dtype)


def zeros(length: int, dtype: DTypeLike) -> Array:
    size = length * np.dtype(dtype).itemsize
    if stays_in_memory(size):
        return np.zeros(length, dtype)
    with _explained(), tempfile.TemporaryFile(dir=folder()) as file:
        file.truncate(size)
        if hasattr(os, "posix_fallocate"):  # or a full disk would be a bus error later
            os.posix_fallocate(file.fileno(), 0, size)
        return _mapped(file, dtype)


def computed(length: int, dtype: DTypeLike, of_block: Callable[[slice], Any]) -> Array:
    array = zeros(length, dtype)

    def fill(block: slice) -> None:
        array[block] = of_block(block)

    run_shards(fill, blocks(0, length, 2 * BLOCK))
    return array


def copy(values: Array) -> Array:
    return computed(len(values), values.dtype, values.__getitem__)


def take(table: Array, indices: Ints) -> Array:
    return computed(len(indices), table.dtype, lambda block: table.take(indices[block]))


def compress(values: Array, kept: Mask) -> Array:
    result, filled = zeros(int(np.count_nonzero(kept[: len(values)])), values.dtype), 0
    for block in blocks(0, len(values)):
        piece = values[block].compress(kept[block])
        result[filled : filled + len(piece)] = piece
        filled += len(piece)
    return result


def joined(pieces: Iterable[Array], dtype: DTypeLike) -> Array:
    spool = Spool(dtype)
    for piece in pieces:
        spool.append(piece)
    return spool.whole()


class Spool:
    """An array whose length is not known until its last piece has been appended."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._pieces: deque[Array] = deque()
        self._file: IO[bytes] | None = None
        self._length = self._length_that_fitted = 0

    def __len__(self) -> int:
        return self._length

    def __del__(self) -> None:
        if self._file:
            self._file.close()

    def append(self, piece: Array) -> None:
        self._pieces.append(np.ascontiguousarray(piece, self._dtype))
        self._length += len(piece)
        with _explained():
            if not self._file and self._length > self._length_that_fitted * 1.25:
                self._length_that_fitted = self._length
                if not stays_in_memory(self._length * self._dtype.itemsize):
                    self._file = tempfile.TemporaryFile(dir=folder())  # noqa: SIM115
            while self._file and self._pieces:
                self._file.write(self._pieces.popleft().data)
                self._file.flush()

    def whole(self) -> Array:
        """This uses the spool up, as `empty_into` does."""
        if not self._file:
            return self.empty_into(zeros(self._length, self._dtype))
        with _explained(), self._file:
            return _mapped(self._file, self._dtype)

    def empty_into(self, target: Array) -> Array:
        if self._file:
            with _explained(), self._file:
                self._file.seek(0)
                for block in blocks(0, self._length, 8 * BLOCK):
                    self._file.readinto(target[block].data)  # type: ignore[attr-defined]
        filled = 0
        while self._pieces:  # each is let go as soon as it is copied
            piece = self._pieces.popleft()
            target[filled : filled + len(piece)] = piece
            filled += len(piece)
        return target
