"""Runs a program on a real pseudo-terminal, types into it and reads what it paints."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

QUOTH = (sys.executable, "-m", "tui")
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07|[=>])")
# An installed program has its bytecode; without it the source would be compiled at every start.
_NOT_INHERITED = ("COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "TMUX", "PYTHONDONTWRITEBYTECODE")


def _take_the_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job would pass on ignoring it


class Terminal:
    def __init__(
        self,
        command: Sequence[str],
        size: tuple[int, int] = (80, 24),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.received = b""  # since the last keys were typed
        self.everything = b""
        self._keyboard, self._screen = os.openpty()
        self.resize(*size)
        self._modes = termios.tcgetattr(self._screen)
        inherited = {
            name: value for name, value in os.environ.items() if name not in _NOT_INHERITED
        }
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=self._screen,
            stdout=self._screen,
            stderr=self._screen,
            env={**inherited, "TERM": "xterm-256color", **(environment or {})},
            start_new_session=True,
            preexec_fn=_take_the_terminal,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self) -> None:
        """As when a connection drops."""
        for descriptor in (self._keyboard, self._screen):
            with suppress(OSError):
                os.close(descriptor)
        self._keyboard = self._screen = -1

    def resize(self, columns: int, rows: int) -> None:
        fcntl.ioctl(self._keyboard, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys: str | bytes) -> None:
        self.received = b""
        os.write(self._keyboard, keys.encode() if isinstance(keys, str) else keys)

    @property
    def text(self) -> str:
        """What was received, without its escape sequences."""
        return _ESCAPES.sub("", self.received.decode(errors="replace"))

    @property
    def is_restored(self) -> bool:
        left = self.everything.rfind(b"\x1b[?1049l") >= self.everything.rfind(b"\x1b[?1049h")
        return left and termios.tcgetattr(self._screen) == self._modes

    def read(self, seconds: float) -> bytes:
        """Whatever comes first within this time."""
        if self._keyboard < 0 or not select.select([self._keyboard], [], [], seconds)[0]:
            return b""
        data = os.read(self._keyboard, 1 << 16)
        if b"\x1b[6n" in data:  # prompt_toolkit asks where the cursor is
            os.write(self._keyboard, b"\x1b[1;1R")
        self.received += data
        self.everything += data
        return data

    def expect(self, pattern: str, seconds: float = 30) -> float:
        """Reads until the text matches. Returns the moment at which it did."""
        deadline = time.perf_counter() + seconds
        while not re.search(pattern, self.text):
            gone = self.process.poll() is not None
            if not self.read(0.05) and (gone or time.perf_counter() > deadline):
                raise TimeoutError(f"{pattern!r} never came; the last text was {self.text[-2000:]}")
        return time.perf_counter()

    def settle(self, quiet_seconds: float = 0.3) -> None:
        while self.read(quiet_seconds):
            pass

    def wait(self, seconds: float = 30) -> int:
        """For the exit code."""
        deadline = time.perf_counter() + seconds
        while self.process.poll() is None and time.perf_counter() < deadline:
            if not self.read(0.01):
                time.sleep(0.005)
        self.settle(0)
        return self.process.wait(0)
