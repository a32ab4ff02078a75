"""How long work reports on itself, and how it is cancelled."""

from collections.abc import Callable

# Called between pieces of work with (stage, done, total or None). To cancel, raise from it:
# the exception reaches the caller unchanged.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """The progress callback that reports nothing and never cancels."""
