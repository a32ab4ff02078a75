"""The lines typed in the app and the line REPL. Several copies of Quoth can add to it at once."""

import json
import os
from contextlib import suppress
from pathlib import Path

from corpora import home
from lm.files.atomic import replacing

KEPT = 1000
_NAME = "history.jsonl"


class History:
    """Each line is appended to the file in one write, so copies never mix their lines."""

    def __init__(self) -> None:
        self.lines: list[str] = []  # the oldest first
        self._stored = self._read()

    def _read(self) -> int:
        rows: list[bytes] = []
        with suppress(OSError):
            rows = (home.data_folder(create=False) / _NAME).read_bytes().split(b"\n")
        self.lines = []
        for row in filter(None, rows[-2 * KEPT :]):
            with suppress(ValueError):  # a line cut short by a full disk
                self.lines.append(str(json.loads(row)))
        del self.lines[:-KEPT]
        return len(rows) // 2

    def add(self, line: str) -> None:
        if not line.strip() or self.lines[-1:] == [line]:
            return
        self.lines = [*self.lines[1 - KEPT :], line]
        path = home.data_folder() / _NAME
        append(path, _row(line), 0o600)
        self._stored += 1
        if self._stored > 2 * KEPT:
            self._read()
            self._rewrite()

    def clear(self) -> None:
        self.lines = []
        self._rewrite()

    def _rewrite(self) -> None:
        with replacing(home.data_folder() / _NAME, private=True) as stream:
            stream.writelines(map(_row, self.lines))
        self._stored = len(self.lines)


def _row(line: str) -> bytes:
    """It also begins with a line break, so that a torn line before it spoils only itself."""
    return f"\n{json.dumps(line)}\n".encode()


def append(path: Path, data: bytes, mode: int) -> None:
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        stream.write(data)
