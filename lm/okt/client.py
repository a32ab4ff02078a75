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
    `progress` counts characters. It is called several times a second, and cancels by raising.
    """
    return [[piece for piece, _ in pieces] for pieces in _Job(chunks, memo, progress).run()]


def tag_chunks(chunks: Sequence[str]) -> list[list[tuple[str, str]]]:
    """The pieces that `split_chunks` gives, each with its part of speech."""
    return list(_Job(chunks, None, silent).run())


def stop() -> None:
    """End the worker now. A call that still needs it raises LmError; a later one starts anew."""
    _supervisor.stop()


class _Job:
    """One call. A scout runs a few batches ahead to keep Java busy, while the chunks are cut."""

    def __init__(self, chunks: Sequence[str], memo: Path | None, progress: Progress) -> None:
        self._chunks = chunks
        self._memo = _open_memo(memo) if memo else None
        self._progress = progress
        self._stops = _supervisor.stops
        self._shapes: dict[str, str] = {}  # empty for a text that Java has yet to answer
        self._done = 0
        self._total = sum(map(len, chunks))
        self._next_report = 0.0

    def run(self) -> Iterator[Tagged]:
        answers = _supervisor.shapes(self._new_texts(), self._stops, self._tick)
        for chunk in self._chunks:
            pieces = []
            start = 0
            for text, kind in segments(chunk):
                self._tick()
                if kind == ASK_JAVA:
                    while not (shape := self._shapes.get(text)):
                        self._learn(next(answers, {}))
                    morphemes = _morphemes(shape)
                else:
                    morphemes = [(kind, len(text))]
                for tag, length in morphemes:
                    pieces.append((chunk[start : start + length], tag))
                    start += length
                self._done += len(text)
            yield mend_emoji(chunk, pieces)
        self._progress(_STAGE, self._done, self._total)

    def _new_texts(self) -> Iterator[str]:
        """Each text that Java must analyse, once. The shapes of the rest are noted on the way."""
        remembered = self._memo.unread() if self._memo else iter(())
        for chunk in self._chunks:
            for text, kind in segments(chunk):
                self._tick()
                if kind == ASK_JAVA and text not in self._shapes:
                    self._shapes[text] = _recent.get(text) or self._recall(text, remembered)
                    if not self._shapes[text]:
                        yield text

    def _recall(self, text: str, remembered: Iterator[dict[str, str]]) -> str:
        for shapes in remembered:
            self._tick()
            _recent.update(shapes)
            if text in shapes:
                return shapes[text]
        return ""

    def _learn(self, shapes: dict[str, str]) -> None:
        self._shapes.update(shapes)
        _recent.update(shapes)
        if self._memo and shapes:
            self._memo.add(shapes)

    def _tick(self) -> None:
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._progress(_STAGE, self._done, self._total)


@lru_cache(maxsize=2048)
def _morphemes(shape: str) -> list[tuple[str, int]]:
    """`Noun:2,Josa:1` as tags and lengths."""
    parts = (part.partition(":") for part in shape.split(","))
    return [(tag, int(length)) for tag, _, length in parts]
