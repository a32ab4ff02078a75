"""Starts the app or the line REPL, and sees to it that the process ends when they do."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING, NoReturn, Protocol

from lm.files.atomic import remove_drafts
from tui.workbench.models.recipe import Recipe

if TYPE_CHECKING:
    from tui.workbench.session import Session

_SECONDS_TO_LEAVE = 1.2
# NumPy lets go of the interpreter at each call, and by default waits 5 ms to get it back from a
# thread that is training. One completion makes hundreds of calls.
_SWITCH_SECONDS = 0.0002


class Interface(Protocol):
    @property
    def session(self) -> "Session": ...

    def serve(self) -> int:
        """Until the person leaves. Returns the exit code, or raises what ended the session."""

    def leave(self, code: int) -> None:
        """Called from a signal handler."""


def run_app(recipe: Recipe | None) -> int:
    if not (_has_capable_terminal() and sys.stderr.isatty()):  # Textual draws on standard error
        return run_repl(recipe)
    # Textual reads these as it is imported. Kitty's key protocol garbles what an IME commits.
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
    os.environ.setdefault("TEXTUAL_ANIMATIONS", "none")
    gc.disable()  # until the first frame: starting makes many objects, and no garbage
    from tui.app.app import QuothApp

    return _run(QuothApp(recipe))


def run_repl(recipe: Recipe | None) -> int:
    if _has_capable_terminal():
        from tui.repl.interactive import LineRepl

        return _run(LineRepl(recipe))
    from tui.repl.piped import PlainRepl

    return _run(PlainRepl(recipe))


def _has_capable_terminal() -> bool:
    kind = os.environ.get("TERM", "" if os.name == "posix" else "windows")
    attached = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return attached and kind.lower() not in ("", "dumb", "unknown")


def _run(interface: Interface) -> int:
    sys.setswitchinterval(_SWITCH_SECONDS)
    with _leaving_on_signals(interface.leave):
        try:
            code = interface.serve()
        finally:
            stopped = interface.session.close()
    if not stopped:  # Python would wait for a long array operation. No stored file is half written.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        _end_now(code)
    return code


def _end_now(code: int) -> NoReturn:
    """The Java worker follows, as its pipe closes."""
    remove_drafts()
    os._exit(code)


def _leave_soon(code: int) -> None:
    """Ends the process even if tidying up hangs, as writing to a lost terminal can."""
    watchdog = threading.Timer(_SECONDS_TO_LEAVE, _end_now, [code])
    watchdog.daemon = True
    watchdog.start()


@contextmanager
def _leaving_on_signals(leave: Callable[[int], None]) -> Iterator[None]:
    def handle(number: int, frame: FrameType | None) -> None:
        _leave_soon(128 + number)
        leave(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
