"""The files that make up a corpus."""

import io
from dataclasses import dataclass
from pathlib import Path

from corpora.errors import explained


@dataclass(frozen=True)
class Document:
    path: Path
    name: str  # as messages give it
    label: str | None = None  # for all of its sentences
    shakespeare: bool = False  # one of the catalog's plays, whose layout is known
    optional: bool = False  # found in a folder or by a pattern, and skipped if it is not text
    piped: bool = False  # a copy of what could be read only once

    def open(self) -> io.BufferedReader:
        with explained(f"cannot read {self.name}"):
            return self.path.open("rb")

    def size(self) -> int:
        with explained(f"cannot read {self.name}"):
            return self.path.stat().st_size
