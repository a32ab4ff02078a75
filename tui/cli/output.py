"""Data goes to standard output; progress and notes go to standard error."""

import io
import json
import math
import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from tui.printing import print_lines, print_note, standard_output
from tui.workbench.text import figures
from tui.workbench.text.plain import plain

_QUIET_SECONDS = 0.4
_BAR_WIDTH = 20
_NOT_ESCAPED_BY_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class ProgressLine:
    """One line on a terminal, shown only once work has gone on long enough to be noticed."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._shown = 0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if time.monotonic() < self._due or not sys.stderr.isatty():
            return
        self._due = time.monotonic() + 0.1
        if total:
            share = min(done / total, 1)
            text = f"{stage} [{'#' * int(share * _BAR_WIDTH):-<{_BAR_WIDTH}}] {share:.0%}"
        else:
            text = f"{stage}... {done:,}" if done else f"{stage}..."
        self._draw(plain(text)[: shutil.get_terminal_size().columns - 1])

    def _draw(self, text: str) -> None:
        sys.stderr.write(f"\r{' ' * self._shown}\r{text}")
        sys.stderr.flush()
        self._shown = figures.width(text)

    def clear(self) -> None:
        if self._shown:
            self._draw("")


progress = ProgressLine()


def note(text: str) -> None:
    progress.clear()
    print_note(text)


def lines(texts: Iterable[str]) -> None:
    """For lines that are safe already."""
    progress.clear()
    if not print_lines(texts):
        sys.exit(0)


@contextmanager
def data() -> Iterator[BinaryIO]:
    """Standard output for bytes, which reach a file or a pipe unchanged."""
    progress.clear()
    try:
        with standard_output() as stream:
            is_raw = isinstance(stream, io.TextIOWrapper) and not is_terminal()
            yield stream.buffer if is_raw else cast(BinaryIO, _Shown())
    except BrokenPipeError:
        sys.exit(0)


class _Shown(io.RawIOBase):
    """Bytes for a terminal, which must not act on them. Each write is whole lines."""

    def write(self, data: Any) -> int:
        found = bytes(data).decode(errors="replace").replace("\r\n", "\n").removesuffix("\n")
        if len(data):
            columns([line] for line in found.split("\n"))
        return len(data)


def is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def text(texts: Iterable[str]) -> None:
    lines(map(plain, texts))


def columns(rows: Iterable[Sequence[str]]) -> None:
    """Tab-separated, for other programs to read. A last column keeps its own tabs."""
    lines("\t".join(map(plain, "\t".join(row).split("\t"))) for row in rows)


def table(rows: Iterable[Sequence[str]], align: str = "") -> None:
    lines(figures.table(rows, align))


def records(objects: Iterable[Mapping[str, object]]) -> None:
    """One JSON object a line."""
    lines(map(_as_json, objects))


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _as_json(record: Mapping[str, object]) -> str:
    try:
        encoded = _encode(record)
    except ValueError:
        encoded = _encode(_finite(record))
    return _NOT_ESCAPED_BY_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)


def _finite(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
