"""Opening a source: a catalog name, a remembered name, a file, a folder, a pattern or `-`."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import cast

from corpora import built_in, remembered
from corpora.corpus import Corpus
from corpora.documents import Document, PipeCopy
from corpora.entries import unknown_name
from corpora.errors import CorpusError, explained
from corpora.files import expanded, find_documents
from corpora.options import ReadOptions
from corpora.reading import BLOCK_BYTES, Reading, plain_name
from corpora.report import Progress, Report

_STANDARD_INPUT = "standard input"


def load(
    source: str | os.PathLike[str],
    *,
    split: str = "auto",
    column: str | None = None,
    encoding: str | None = None,
    verbatim: bool = False,
    layout: str = "auto",
    skip_bad_lines: bool = False,
    progress: Progress | None = None,
) -> Corpus:
    """Find a source's files, downloading them if need be. They are read when iterated.

    A name in the catalog comes before a file of that name; a path object is always a path.
    """
    options = ReadOptions(
        "lines" if verbatim else split, column, encoding, verbatim, layout, skip_bad_lines
    )
    given = os.fspath(source)
    found = Report()
    if isinstance(source, str):
        if source == "-":
            return _spooled(standard_input(), _STANDARD_INPUT, options, progress)
        if corpus := _named(source, options, progress):
            return corpus
    path = expanded(given)
    if documents := find_documents(given, found):
        name = plain_name(Path(os.path.abspath(path))).name  # noqa: PTH100
        return Corpus(name or given, documents, options, progress, found)
    if given and os.path.exists(path):  # noqa: PTH110
        with Document(path, given).open() as pipe:
            return _spooled(pipe, given, options, progress)
    raise unknown_name(given, "no corpus or file")


def _named(name: str, options: ReadOptions, progress: Progress | None) -> Corpus | None:
    found = Report()
    is_file = os.path.lexists(name)
    if is_file:
        found.remark(f"read the corpus '{name}'; for the file or folder of that name, use ./{name}")
    if known := built_in.CORPORA.get(name if is_file else name.lower()):
        # These files need no telling how they were saved.
        options = replace(options, column=None, encoding="utf-8")
        return Corpus(known.name, known.documents(progress), options, progress, found, quiet=True)
    own = remembered.find(name, strict=not is_file)
    if not own:
        return None
    if not (documents := find_documents(own.path, found)):
        raise CorpusError(f"the corpus '{name}' was at {own.path}, which is gone; add it again")
    return Corpus(own.name, documents, options.over(own.options), progress, found)


def standard_input() -> io.BufferedReader:
    if sys.stdin is None or sys.stdin.closed:
        raise CorpusError("standard input is closed")
    stream = sys.stdin.buffer
    if not isinstance(stream, io.BufferedReader):
        # A stand-in, such as a test runner's, may have no buffer to peek into.
        return _Unowned(cast(io.RawIOBase, stream))
    if os.name == "nt" and not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        return io.BufferedReader(_Pipe(stream.fileno(), closefd=False))
    return stream


class _Pipe(io.FileIO):
    def seekable(self) -> bool:
        """Windows says that a pipe can seek, and then does not move."""
        return False


class _Unowned(io.BufferedReader):
    def close(self) -> None:
        """The stream is not ours to close."""


def _spooled(
    pipe: io.BufferedReader, name: str, options: ReadOptions, progress: Progress | None
) -> Corpus:
    """What can be read only once, kept in a private file for as long as the corpus lives."""
    failure = f"cannot keep a temporary copy of {name}"
    with explained(failure):
        spool = PipeCopy()
    while True:
        with explained(failure):
            spool.append(block := pipe.read1(BLOCK_BYTES))
        if not block:
            return Corpus(name, [Document(Path(name), name, spool=spool)], options, progress)
        if progress:
            progress("reading", spool.size(), None)


def read_lines(
    source: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    skip_bad_lines: bool = False,
    on_note: Callable[[str], None] | None = None,
) -> Iterator[list[str]]:
    """The lines of a file or of `-`, as they stand and as soon as they arrive, in batches."""
    from corpora.decoding import line_blocks, lines_of, text_chunks

    options = ReadOptions(encoding=encoding, verbatim=True, skip_bad_lines=skip_bad_lines)
    name = _STANDARD_INPUT if source == "-" else os.fspath(source)
    opened = (
        nullcontext(standard_input()) if source == "-" else Document(expanded(name), name).open()
    )
    with opened as file:
        reading = Reading(name, file, options, Report())
        chunks = text_chunks(reading, reading.chunks(), legacy=True)
        yield from map(lines_of, line_blocks(reading, chunks))
    if on_note:
        for note in reading.report.notes():
            on_note(note)
