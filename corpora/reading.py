"""One file being read: its bytes, unpacked and within the limits, and the account of it."""

import io
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from corpora import limits
from corpora.errors import CorpusError, NoTextError, explained
from corpora.options import ReadOptions
from corpora.report import Report

BLOCK_BYTES = 1 << 20
ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")

_PACKED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
_SIGNATURES = {
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\x00": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x50\x2a\x4d\x18": "zstd",  # a skippable frame, which pzstd writes first
    **{b"BZh%d1AY&SY" % level: "bzip2" for level in range(1, 10)},
}


def plain_name(path: Path) -> Path:
    """The file's name without its compression suffix."""
    return Path(path.stem if path.suffix.lower() in _PACKED_SUFFIXES else path.name)


def unzipping(name: str) -> AbstractContextManager[None]:
    damage = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
    return explained(f"{name} is damaged", *damage)


@dataclass
class Reading:
    name: str  # as messages give it
    file: io.BufferedReader
    options: ReadOptions
    report: Report
    # Called between steps of work. It reports progress, and cancels by raising.
    tick: Callable[[], None] = lambda: None
    optional: bool = False  # one of a folder's files, which are too many to name in notes
    size: int = sys.maxsize  # as it is stored, where that is known
    allowance: int = limits.UNPACKED_BYTES  # what it may unpack to, however small it is
    names: Mapping[str, str] = field(default_factory=dict)  # of an export's senders, by their ids
    packed: bool = False  # in a zip file, or found to be compressed once a chunk has been read
    encoding: str = "utf-8"  # as it was found

    def start(self) -> bytes:
        """The first bytes as they are stored, left to be read."""
        with self._guarded():
            return self.file.peek()

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. From a pipe or a terminal, each chunk is what has arrived."""
        start = self.start()
        packing = next((name for sign, name in _SIGNATURES.items() if start.startswith(sign)), None)
        if packing:
            yield from self._unpacked_chunks(packing)
            return
        while start:  # After the end of a terminal's input, another read would wait for more.
            with self._guarded():
                start = self.file.read(BLOCK_BYTES) if self.file.seekable() else self.file.read1()
            self.tick()
            if start:
                yield start

    def _unpacked_chunks(self, packing: str) -> Iterator[bytes]:
        self.packed = True
        self.report.detect("compression", packing)
        stream, error = _unpacker(packing, self.file)
        size = 0
        while True:
            with explained(f"{self.name} is damaged", EOFError, error):
                chunk = stream.read(BLOCK_BYTES)
            if not chunk:
                return
            size += len(chunk)
            if self.file.seekable():
                self.check_unpacked(size, self.file.tell())
            self.tick()
            yield chunk

    def unzipped(self, file: io.BufferedIOBase) -> zipfile.ZipFile:
        """The file as a zip file. No part gives more than its declared size."""
        with unzipping(self.name):
            archive = zipfile.ZipFile(file)
        parts = archive.infolist()
        self.check_unpacked(sum(part.file_size for part in parts))
        usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Others are unpacked with no bound.
        if any(part.flag_bits & 1 or part.compress_type not in usual for part in parts):
            raise NoTextError(
                f"{self.name} has a password or a rare kind of compression; unpack it first",
                "locked zip files",
            )
        return archive

    def check_unpacked(self, size: int, packed_size: int | None = None) -> None:
        """`size` bytes came from so many packed ones, or from the whole file."""
        packed_size = min(packed_size or self.size, self.size)
        if size > max(self.allowance, limits.UNPACKED_RATIO * packed_size):
            raise CorpusError(
                f"{self.name} unpacks to over {limits.UNPACKED_RATIO} times its size, which is"
                " the limit; if it is real text, unpack it or save it as plain text first"
            )

    def whole(self, pieces: Iterator[bytes], what: str, limit: int | None = None) -> bytes:
        """All the pieces at once, for a format that cannot be streamed."""
        held = io.BytesIO()
        for piece in pieces:
            held.write(piece)
            self.check_whole(held.tell(), what, limit)
        return held.getvalue()

    def check_whole(self, size: int, what: str, limit: int | None = None) -> None:
        limit = limit or limits.WHOLE_FILE_BYTES
        if size > limit:
            raise CorpusError(
                f"{self.name} is over {limit // limits.MB} MB, the limit for"
                f" {what}; split it into several files"
            )

    def _guarded(self) -> AbstractContextManager[None]:
        return explained(f"cannot read {self.name}")


def _unpacker(packing: str, file: io.BufferedReader) -> tuple[io.BufferedIOBase, type[Exception]]:
    """A stream of the unpacked bytes, and what it raises on damage."""
    if packing == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        window = zstd.DecompressionParameter.window_log_max
        return zstd.ZstdFile(file, options={window: window.bounds()[1]}), zstd.ZstdError
    import bz2
    import gzip
    import lzma

    if packing == "gzip":
        return gzip.GzipFile(fileobj=file), zlib.error
    return (
        (bz2.BZ2File(file), OSError)
        if packing == "bzip2"
        else (lzma.LZMAFile(file), lzma.LZMAError)
    )
