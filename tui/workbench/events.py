"""What a session tells the interface on top of it. Events may come from any thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tui.workbench.lines import Drawing


@dataclass(frozen=True)
class Reply:
    """Something for the transcript."""

    kind: Literal["echo", "note", "error", "result"]
    draw: Drawing
    number: int | None = None  # of the generated line that it shows
    text: str | None = None  # what a pipe gets, where that is less than the drawing


@dataclass(frozen=True)
class Changed:
    topic: Literal["status", "model", "figures", "catalog", "settings"]


@dataclass(frozen=True)
class Request:
    """Something that only the interface can do. `offer` puts its text at the prompt."""

    action: Literal["copy", "clear", "quit", "offer", "browse"]
    text: str = ""


@dataclass(frozen=True)
class Failed:
    """The session cannot go on."""

    error: Exception


Event = Reply | Changed | Request | Failed
Listener = Callable[[Event], None]
