"""What can go wrong with a source. Each message is one line for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

NO_TEXT_COLUMN = "files with no text column"


class CorpusError(Exception):
    """A source cannot be found or read."""

    def __init__(self, message: str) -> None:
        # File names and other libraries' messages can hold line breaks and escape sequences.
        super().__init__(one_line(message))


class DownloadError(CorpusError):
    """A catalog corpus could not be downloaded."""


class NoTextError(CorpusError):
    """A file is of a kind that holds no text for us. A folder skips such files."""

    def __init__(self, message: str, kind: str = NO_TEXT_COLUMN) -> None:
        super().__init__(message)
        self.kind = kind


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text).strip()


@contextmanager
def explained(failure: str, *kinds: type[Exception]) -> Iterator[None]:
    """Report the system's errors, and a library's `kinds`, as `failure: reason`."""
    expected: tuple[type[Exception], ...] = (OSError, *kinds)
    try:
        yield
    except expected as error:
        raise CorpusError(f"{failure}: {getattr(error, 'strerror', None) or error}") from error
