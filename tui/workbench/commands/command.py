"""What a command is, and what it is given when it runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lm import OptionError
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.generating.passages import Passage
from tui.workbench.jobs import Job
from tui.workbench.models.option_table import parsed
from tui.workbench.session import Session
from tui.workbench.text.paths import beginning_with, last_part

if TYPE_CHECKING:
    from lm import Model


@dataclass(frozen=True)
class Call:
    session: Session
    name: str
    text: str  # what follows the name
    progress: Job

    @property
    def model(self) -> "Model":
        return self.session.main.require().model

    def count(self, default: int, most: int) -> int:
        count = parsed(f"/{self.name}", self.text, int) if self.text else default
        if not 1 <= count <= most:
            raise OptionError(f"/{self.name} takes a number from 1 to {most}")
        return count

    def passage(self) -> Passage:
        """The one with the number given, or else the last."""
        return self.session.generator.passage(
            parsed(f"/{self.name}", self.text, int) if self.text else None
        )


# From the argument so far to whole arguments. The table puts the command's name before each.
Choices = Callable[[Session, str], Iterable[Choice]]


@dataclass(frozen=True)
class SlashCommand:
    name: str
    arguments: str  # as help shows them; optional ones are in brackets
    summary: str
    run: Callable[[Call], None]
    choices: Choices | None = None
    urgent: bool = False  # it does not wait for the lines before it

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.arguments}".rstrip()

    @property
    def needs_argument(self) -> bool:
        return self.arguments[:1] not in ("", "[")


def value(text: str, remark: str = "", group: str = "") -> Choice:
    return Choice(text, last_part(text), None, remark, group)


def file_names(session: Session, typed: str) -> Iterable[Choice]:
    return map(value, beginning_with(typed))


def among(*values: str) -> Choices:
    return lambda session, typed: map(value, values)
