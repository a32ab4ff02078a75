"""Standard output and standard error, as the CLI and the piped REPL both write them."""

import os
import sys
from collections.abc import Iterable

from tui.workbench.plain import plain


def print_lines(texts: Iterable[str]) -> bool:
    """Returns False once the reader has all it wants, as with `| head`."""
    try:
        sys.stdout.writelines(f"{text}\n" for text in texts)
        sys.stdout.flush()
    except OSError as error:
        # What is still buffered would only fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return False
        raise
    return True


def print_note(text: str) -> None:
    print(f"quoth: {plain(text)}", file=sys.stderr)
