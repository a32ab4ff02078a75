"""Split space-separated chunks of Korean text into morphemes."""

import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lm.progress import Progress, silent

_lock = threading.Lock()
_workers: list[subprocess.Popen[bytes]] = []


def split_chunks(
    chunks: Sequence[str], *, memo: Path | None = None, progress: Progress = silent
) -> list[list[str]]:
    """Each chunk's morphemes, which join to give the chunk back."""
    pieces = []
    for done, chunk in enumerate(chunks):
        progress("Splitting Korean words", done, len(chunks))
        pieces.append([piece for piece, _ in _tag(chunk)])
    return pieces


def tag_chunks(chunks: Sequence[str]) -> list[list[tuple[str, str]]]:
    """The pieces that `split_chunks` gives, each with its part of speech."""
    return [list(_tag(chunk)) for chunk in chunks]


def stop() -> None:
    """End the worker now."""
    while _workers:
        _workers.pop().kill()


@cache
def _tag(chunk: str) -> list[tuple[str, str]]:
    with _lock:
        if not _workers:
            command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
            pipe = subprocess.PIPE
            _workers.append(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            )
        worker = _workers[0]
        assert worker.stdin and worker.stdout
        worker.stdin.write(chunk.encode() + b"\n")
        worker.stdin.flush()
        tokens = worker.stdout.readline().decode().split()
    return [(piece, tag) for piece, _, tag in (token.rpartition("/") for token in tokens)]
