"""Textual's terminal driver, with a keyboard reader that suits a remote terminal."""

import codecs
import os
import select
import signal
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from tui.workbench.text.keyboard import whole_characters

_TICK_SECONDS = 0.03
_TICKS_AFTER_INPUT = 10  # long enough to tell a lone Esc from the start of a sequence


class TolerantDriver(LinuxDriver):
    """Textual's own reader ends the app at a byte that is not UTF-8, wakes ten times a second,
    and spins once the terminal is gone."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._stop_reader, self._stop_writer = os.pipe()

    def disable_input(self) -> None:
        if self._key_thread is not None and self._key_thread.is_alive():
            os.write(self._stop_writer, b".")
        super().disable_input()

    def run_input_thread(self) -> None:
        parser = XTermParser(self._debug)
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        ticks = 0
        while True:
            watched = [self.fileno, self._stop_reader]
            ready, _, _ = select.select(watched, [], [], _TICK_SECONDS if ticks else None)
            if self._stop_reader in ready:
                os.read(self._stop_reader, 1)
                return
            if ready and not (data := self._read()):
                os.kill(os.getpid(), signal.SIGHUP)  # not every shell passes it on
                return
            ticks = _TICKS_AFTER_INPUT if ready else ticks - 1
            text = whole_characters(decoder.decode(data)) if ready else ""
            for event in [*(parser.feed(text) if text else ()), *parser.tick()]:
                self.process_message(event)

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 1 << 16)
        return b""
