"""Writes a file so that, whatever fails, it is whole: the old one or the new."""

import glob
import os
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import BinaryIO

from lm.errors import LmError

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

_drafts: set[Path] = set()


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A private file is for its owner alone; any other keeps the permissions it had."""
    target = path.resolve()  # through a symbolic link, not over it
    mode = 0o600 if private else 0o666
    try:
        _remove_abandoned_drafts(target)
        with (
            _draft_of(target) as draft,
            open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream,
        ):
            _hold(stream)
            if not private and target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            if target.exists():  # a power cut must not cost the old file too
                os.fsync(stream.fileno())
            if os.name == "nt":  # Windows renames no open file
                stream.close()
            draft.replace(target)  # while it is still held
    except OSError as error:
        raise LmError(f"cannot write {path}: {error.strerror or error}") from error


def _hold(draft: BinaryIO) -> bool:
    """Whether this process now has the draft to itself, until it closes it or dies."""
    with suppress(ImportError, OSError):
        import fcntl

        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _remove_abandoned_drafts(target: Path) -> None:
    """What kill -9 left of an earlier attempt. An empty one may be about to be held."""
    for draft in target.parent.glob(f".{glob.escape(target.name[:100])}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError), draft.open("r+b") as stream:
            if draft.stat().st_size and _hold(stream):
                draft.unlink()


def remove_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    # Left to itself, such a signal ends Python at once, and no `finally` runs.
    can_catch = threading.current_thread() is threading.main_thread()
    fatal = [
        one for one in _ENDING_SIGNALS if can_catch and signal.getsignal(one) is signal.SIG_DFL
    ]
    _drafts.add(draft)
    try:
        for number in fatal:
            signal.signal(number, _end_without_drafts)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _end_without_drafts(number: int, frame: FrameType | None) -> None:
    remove_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
