"""The files that make up a corpus."""

import io
import os
import threading
import weakref
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from corpora.errors import explained
from corpora.reading import unzipping


@dataclass(frozen=True)
class Document:
    path: Path
    name: str  # as messages give it
    label: str | None = None  # for its sentences, unless they have labels of their own
    shakespeare: bool = False  # one of the catalog's plays, whose layout is known
    optional: bool = False  # found in a folder or by a pattern, and skipped if it is not text
    spool: "PipeCopy | None" = None  # read in place of the path, which is a pipe
    member: "Member | None" = None  # read in place of the path, which is inside a zip file
    names: "Document | None" = None  # an export's list of its senders

    def open(self) -> io.BufferedReader:
        if self.member:
            return io.BufferedReader(_Unzipped(self.member, self.name))
        with explained(f"cannot read {self.name}"):
            return io.BufferedReader(_Cursor(self.spool)) if self.spool else self.path.open("rb")

    def anchored(self) -> "Document":
        """The same from any working folder."""
        return replace(self, path=self.path.absolute(), names=self.names and self.names.anchored())

    def size(self) -> int:
        if self.member:
            return self.member.part.compress_size
        with explained(f"cannot read {self.name}"):
            return self.spool.size() if self.spool else self.path.stat().st_size


@dataclass(frozen=True)
class Member:
    archive: zipfile.ZipFile
    part: zipfile.ZipInfo
    allowance: int  # its share of what any file may unpack to, if it is compressed in its turn


class _Unzipped(io.RawIOBase):
    """A member's bytes, with any damage reported under its name."""

    def __init__(self, member: Member, name: str) -> None:
        self._name = name
        with unzipping(name):
            self._file = member.archive.open(member.part)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell()

    def readinto(self, buffer: Any) -> int:
        with unzipping(self._name):
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class PipeCopy:
    """A copy of a pipe. The system frees its nameless file however the process ends."""

    def __init__(self) -> None:
        import tempfile

        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.lock = threading.Lock()  # The file has one position for all its readers.
        weakref.finalize(self, self.file.close)

    def append(self, block: bytes) -> None:
        with open(self.file.fileno(), "ab", closefd=False) as end:
            end.write(block)

    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size


class _Cursor(io.RawIOBase):
    """One reader's place in a spool."""

    def __init__(self, spool: PipeCopy) -> None:
        self._spool = spool
        self._at = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._spool.file.fileno()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._spool.lock:
            self._spool.file.seek(self._at)
            self._at = self._spool.file.seek(offset, whence)
        return self._at

    def readinto(self, buffer: Any) -> int:
        with self._spool.lock:
            self._spool.file.seek(self._at)
            count = self._spool.file.readinto(buffer) or 0
        self._at += count
        return count
