"""What the screens that open over the main one share."""

from pathlib import Path
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from tui.workbench.events import Changed

Result = TypeVar("Result")


class Overlay(ModalScreen[Result]):
    CSS_PATH = Path(__file__).with_name("overlay.tcss")
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "close")]

    def changed(self, event: Changed) -> None:
        """Called when the session has changed."""

    def finish(self, result: Result | None = None) -> None:
        """A second Enter or Esc may be on its way already, and must not close another screen."""
        if self.is_active:
            self.dismiss(result)

    def action_close(self) -> None:
        self.finish()
