"""What Java has already answered: in this process, and in a memo file that outlives it.

Both map a text to its shape (see `worker`). A memo is a log with a line for each batch: a
checksum, then texts and shapes in turn, all separated by spaces. A line is added in one write and
checked on its own, so writers need no lock and damage costs only the lines that it touches.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import xxhash

# Seeds the checksums. Raise it when a text's shape could change, and old memos are ignored.
_MEMO_VERSION = 1
_LONGEST_LINE = 1 << 20
# For each of two generations: some 600,000 ordinary words, in about 70 MB.
_GENERATION_CHARACTERS = 3_000_000


class Recent:
    """The shapes found most lately. Threads share it unlocked: a race can only lose entries."""

    def __init__(self) -> None:
        self._newer: dict[str, str] = {}
        self._older: dict[str, str] = {}
        self._characters = 0

    def get(self, text: str) -> str | None:
        return self._newer.get(text) or self._older.get(text)

    def update(self, shapes: dict[str, str]) -> None:
        if self._characters >= _GENERATION_CHARACTERS:
            self._older, self._newer, self._characters = self._newer, {}, 0
        self._newer.update(shapes)
        self._characters += sum(map(len, shapes))


class Memo:
    """A memo file. It only saves time, so a file that cannot be read or written is no error."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._inode = 0
        self._read_to = 0

    def unread(self) -> Iterator[dict[str, str]]:
        """The batches after those read before, so that a job of many calls reads each once."""
        with suppress(OSError), self._path.open("rb") as file:
            status = os.fstat(file.fileno())
            if status.st_ino == self._inode and status.st_size >= self._read_to:
                file.seek(self._read_to)
            self._inode = status.st_ino
            for line in iter(partial(file.readline, _LONGEST_LINE), b""):
                self._read_to = file.tell()
                checksum, _, record = line.rstrip(b"\n").partition(b" ")
                words = record.decode().split() if checksum == _checksum(record) else []
                yield dict(zip(words[::2], map(sys.intern, words[1::2]), strict=True))

    def add(self, shapes: dict[str, str]) -> None:
        record = " ".join(map(" ".join, shapes.items())).encode()
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self._path, "ab", buffering=0, opener=partial(os.open, mode=0o600)) as file:
                self._path.chmod(0o600)
                # The line break comes first, to end whatever a killed writer left unfinished.
                file.write(b"\n%b %b" % (_checksum(record), record))


def _checksum(record: bytes) -> bytes:
    return xxhash.xxh3_64_hexdigest(record, seed=_MEMO_VERSION).encode()
