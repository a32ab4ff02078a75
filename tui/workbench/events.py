"""What a session tells the interface on top of it. Events may come from any thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tui.workbench.drawing.lines import Drawing


@dataclass(frozen=True)
class Output:
    """Something for the transcript."""

    kind: Literal["echo", "note", "error", "result"]
    draw: Drawing
    number: int | None = None  # of the generated passage that it shows
    text: str | None = None  # what a pipe gets, where that is less than the drawing
    footnote: str = ""  # its seed, which the app shows only while it is chosen
    follows_on: bool = False  # from the output before it, with no gap between them


@dataclass(frozen=True)
class Changed:
    topic: Literal["status", "model", "figures", "catalog", "settings", "tips"]


@dataclass(frozen=True)
class UiAction:
    """Something that only the interface can do.

    `offer` puts its text at the prompt, and `choose` lists the arguments of the command named.
    `ask` is `choose` unbidden, so it gives way to someone who is typing.
    """

    action: Literal["copy", "clear", "quit", "offer", "browse", "choose", "ask"]
    text: str = ""


@dataclass(frozen=True)
class Failed:
    """The session cannot go on."""

    error: Exception


Event = Output | Changed | UiAction | Failed
Listener = Callable[[Event], None]
