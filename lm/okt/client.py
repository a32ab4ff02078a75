"""Split space-separated chunks of Korean text into morphemes, as konlpy's `Okt` does.

Importing this starts nothing. Java starts, in a worker process, when a call first needs it.
Every function may be called from any thread.
"""

import os
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from lm.okt.memory import Memo, Recent
from lm.okt.process import Supervisor
from lm.okt.segments import ASK_JAVA, Tagged, mend_emoji, segments
from lm.progress import Progress, silent

_STAGE = "Splitting Korean words"
_REPORT_SECONDS = 0.04

_supervisor = Supervisor()
_recent = Recent()
_open_memo = lru_cache(maxsize=16)(Memo)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_supervisor.reset_after_fork)


def split_chunks(
    chunks: Sequence[str], *, memo: Path | None = None, progress: Progress = silent
) -> list[list[str]]:
    """Each chunk's morphemes, which join to give the chunk back. A chunk holds no whitespace.

    Java's answers are added to the file `memo` as they come, so that an interrupted job resumes.
    `progress` is called several times a second, and cancels the job by raising.
    """
    return [[piece for piece, _ in pieces] for pieces in _Job(chunks, memo, progress).run()]


def tag_chunks(chunks: Sequence[str]) -> list[list[tuple[str, str]]]:
    """The pieces that `split_chunks` gives, each with its part of speech."""
    return list(_Job(chunks, None, silent).run())


def stop() -> None:
    """End the worker now. A call that still needs it raises LmError; a later one starts anew."""
    _supervisor.stop()


class _Job:
    """One call: list the texts that Java must analyse, get their shapes, and cut the chunks."""

    def __init__(self, chunks: Sequence[str], memo: Path | None, progress: Progress) -> None:
        self._chunks = chunks
        self._memo = _open_memo(memo) if memo else None
        self._progress = progress
        self._stops = _supervisor.stops
        self._shapes: dict[str, str] = {}
        self._missing: dict[str, None] = {}  # a set that keeps its order
        self._done = 0
        self._next_report = 0.0

    def run(self) -> Iterator[Tagged]:
        self._list_texts()
        if self._memo and self._missing:
            for shapes in self._memo.unread():
                self._learn(shapes)
                if not self._missing:
                    break
        for shapes in _supervisor.shapes(list(self._missing), self._stops, self._tick):
            if self._memo:
                self._memo.add(shapes)
            self._learn(shapes)
        yield from map(self._cut, self._chunks)
        self._progress(_STAGE, len(self._chunks), len(self._chunks))

    def _list_texts(self) -> None:
        for chunk in self._chunks:
            for text, tag in segments(chunk):
                self._tick()
                if tag != ASK_JAVA:
                    continue
                if shape := _recent.get(text):
                    self._shapes[text] = shape
                else:
                    self._missing[text] = None

    def _learn(self, shapes: dict[str, str]) -> None:
        _recent.update(shapes)
        for text, shape in shapes.items():
            if text in self._missing:
                self._shapes[text] = shape
                del self._missing[text]
        share = len(self._shapes) / (len(self._shapes) + len(self._missing))
        self._done = int(share * len(self._chunks))
        self._tick()

    def _cut(self, chunk: str) -> Tagged:
        pieces = []
        start = 0
        for text, kind in segments(chunk):
            self._tick()
            morphemes = _morphemes(self._shapes[text]) if kind == ASK_JAVA else [(kind, len(text))]
            for tag, length in morphemes:
                pieces.append((chunk[start : start + length], tag))
                start += length
        return mend_emoji(chunk, pieces)

    def _tick(self) -> None:
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._progress(_STAGE, self._done, len(self._chunks))


@lru_cache(maxsize=2048)
def _morphemes(shape: str) -> list[tuple[str, int]]:
    """`Noun:2,Josa:1` as tags and lengths."""
    parts = (part.partition(":") for part in shape.split(","))
    return [(tag, int(length)) for tag, _, length in parts]
