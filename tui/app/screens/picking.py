"""A screen with a line to type in, and under it a list that Up and Down move through."""

from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType

from tui.app.screens.overlay import Overlay
from tui.app.widgets.line_input import LineInput
from tui.app.widgets.menu import Menu

Result = TypeVar("Result")


class Picking(Overlay[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
        Binding("enter", "pick"),
    ]

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.input = LineInput(hint)
        self.menu = Menu(focusable=False)
        self._listed_for: str | None = None

    def list_for(self, text: str) -> None:
        raise NotImplementedError

    def pick(self, row: int | None) -> None:
        raise NotImplementedError

    def catch_up(self) -> None:
        """A key can come before the message about the edit ahead of it."""
        if self.input.text != self._listed_for:
            self._listed_for = self.input.text
            self.list_for(self.input.text)

    def on_mount(self) -> None:
        self.catch_up()

    def on_text_area_changed(self) -> None:
        self.catch_up()

    def action_move(self, rows: int) -> None:
        self.catch_up()
        self.menu.move(rows)

    def action_pick(self) -> None:
        self.catch_up()
        self.pick(self.menu.highlighted)

    def on_option_list_option_selected(self) -> None:
        self.pick(self.menu.highlighted)
