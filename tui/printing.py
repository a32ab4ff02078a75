"""Standard output and standard error, as the CLI and the piped REPL both write them."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from tui.workbench.text.plain import plain


def print_lines(texts: Iterable[str]) -> bool:
    """Returns False once the reader has all it wants, as with `| head`."""
    try:
        with standard_output() as stream:
            stream.writelines(f"{text}\n" for text in texts)
    except BrokenPipeError:
        return False
    return True


@contextmanager
def standard_output() -> Iterator[TextIO]:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "standard output is closed")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
        raise


def print_note(text: str) -> None:
    """A note that has nowhere to go is dropped: it is neither data nor a reason to stop."""
    if sys.stderr is None:  # `print` would take that to mean standard output
        return
    try:
        print(f"quoth: {plain(text)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """What is still buffered would only fail again at exit."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
