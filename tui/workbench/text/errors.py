"""Failures as one line for a person to read."""

from corpora import CorpusError
from lm import LmError
from tui.workbench.text.plain import plain

# Failures that are not bugs.
EXPECTED = (CorpusError, LmError, OSError, MemoryError)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory: use --prune 0,1, a lower --order or less text"
    if isinstance(error, OSError) and error.strerror:
        return plain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    if isinstance(error, EXPECTED):
        return plain(str(error))
    return plain(f"unexpected {error!r}; QUOTH_DEBUG=1 shows where")
