"""The layout of a .quoth file: a prefix, a JSON header, and aligned arrays."""

import json
import mmap
import os
import shutil
import struct
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash
from numpy.typing import NDArray

from lm.arrays import blocks
from lm.derived import Arrays
from lm.errors import ModelFileError
from lm.files.atomic import replacing
from lm.files.kinds import MAGIC
from lm.memory import fits_in_memory
from lm.parallel import run_shards

FORMAT_VERSION = 2
_PREFIX = struct.Struct("<8sIIQ")  # magic, version, header length, XXH3 of all that follows
_ALIGNMENT = 64
_TYPES = ("|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8")
_BLOCK_BYTES = 8 << 20

Facts = dict[str, Any]


def write_container(path: Path, facts: Facts, arrays: Arrays, private: bool) -> None:
    """Block by block, so an array that is mapped from another file takes no memory."""
    for name, array in arrays.items():
        if array.ndim != 1 or array.dtype.str not in _TYPES:
            raise TypeError(f"{name} cannot be stored: it is not a flat array of numbers")
    listing = [[name, array.dtype.str, len(array)] for name, array in arrays.items()]
    header = json.dumps({"facts": facts, "arrays": listing}, allow_nan=False).encode()
    checksum = xxhash.xxh3_64()
    with replacing(path, private=private) as stream:
        stream.seek(_PREFIX.size)
        for array in (np.frombuffer(header, np.uint8), *arrays.values()):
            padding = bytes(-(stream.tell() + array.nbytes) % _ALIGNMENT)
            for piece in chain(_pieces(array), [padding]):
                stream.write(piece)
                checksum.update(piece)
        stream.seek(0)
        stream.write(_PREFIX.pack(MAGIC, FORMAT_VERSION, len(header), checksum.intdigest()))


def _pieces(array: NDArray[Any]) -> Iterable[memoryview | bytes]:
    slices = blocks(0, len(array), _BLOCK_BYTES // array.itemsize)
    return (np.ascontiguousarray(array[block]).data for block in slices)


def read_container(path: Path, mapped: bool) -> tuple[Facts, Arrays]:
    """Raises ValueError, KeyError or TypeError for a header that is whole but makes no sense."""
    with path.open("rb") as stream:
        prefix = stream.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size:
            raise ModelFileError(f"{path} is damaged: it is cut short")
        _, version, header_length, checksum = _PREFIX.unpack(prefix)
        if version > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has format version {version}, from a newer Quoth: upgrade Quoth to open it"
            )
        data = _map(stream) if mapped else _private_copy(stream, path.parent)
    if version < 1 or xxhash.xxh3_64_intdigest(data[_PREFIX.size :]) != checksum:
        raise ModelFileError(f"{path} is damaged: it is cut short, or its checksum does not match")
    offset = _PREFIX.size + header_length
    header = json.loads(bytes(data[_PREFIX.size : offset]))
    arrays = {}
    for name, type_name, length in header["arrays"]:
        if type_name not in _TYPES or not 0 <= length <= len(data):
            raise ValueError(f"the array {name!r} cannot be as the header says")
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(data, type_name, length, offset)
        offset += arrays[name].nbytes
    return header["facts"], arrays


def _map(stream: BinaryIO) -> memoryview:
    return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))


def _private_copy(stream: BinaryIO, folder: Path) -> memoryview:
    """A mapped file that `cp` overwrites would change its answers, or end in a bus error."""
    size = os.fstat(stream.fileno()).st_size
    if not fits_in_memory(2 * size):
        with tempfile.TemporaryFile(dir=folder if os.access(folder, os.W_OK) else None) as copy:
            stream.seek(0)
            shutil.copyfileobj(stream, copy, _BLOCK_BYTES)
            copy.flush()
            return _map(copy)
    if not hasattr(os, "preadv"):  # Windows
        stream.seek(0)
        return np.fromfile(stream, np.uint8).data.toreadonly()
    data = np.zeros(size, np.uint8).data
    run_shards(
        lambda block: os.preadv(stream.fileno(), [data[block]], block.start),
        blocks(0, size, _BLOCK_BYTES),
    )
    return data.toreadonly()
