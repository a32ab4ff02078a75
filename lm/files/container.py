"""The layout of a .quoth file: a prefix, a JSON header, and aligned arrays to map into memory."""

import json
import mmap
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from lm.errors import ModelFileError
from lm.files.atomic import replacing
from lm.files.kinds import MAGIC

FORMAT_VERSION = 1
_PREFIX = struct.Struct("<8sIIQ")  # magic, version, header length, XXH3 of all that follows
_ALIGNMENT = 64
_TYPES = ("|u1", "|b1", "<i4", "<i8", "<f4")

Arrays = dict[str, NDArray[Any]]


def write_container(path: Path, facts: Mapping[str, Any], arrays: Arrays, private: bool) -> None:
    listing = [[name, array.dtype.str, len(array)] for name, array in arrays.items()]
    header = json.dumps({"facts": facts, "arrays": listing}, allow_nan=False).encode()
    checksum = xxhash.xxh3_64()
    with replacing(path, private=private) as stream:
        stream.seek(_PREFIX.size)
        for piece in [memoryview(header), *(np.ascontiguousarray(a).data for a in arrays.values())]:
            stream.write(piece)
            padding = bytes(-stream.tell() % _ALIGNMENT)
            stream.write(padding)
            checksum.update(piece)
            checksum.update(padding)
        stream.seek(0)
        stream.write(_PREFIX.pack(MAGIC, FORMAT_VERSION, len(header), checksum.intdigest()))


def read_container(path: Path) -> tuple[dict[str, Any], Arrays]:
    """Raises ValueError, KeyError or TypeError for a header that is whole but makes no sense."""
    with path.open("rb") as stream:
        prefix = stream.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size:
            raise ModelFileError(f"{path} is damaged: it is cut short")
        data = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    _, version, header_length, checksum = _PREFIX.unpack(prefix)
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{path} has format version {version}, from a newer Quoth: upgrade Quoth to open it"
        )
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
