"""A one-line editor with ghost text, which keeps an IME's cursor in the right place."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from tui.app.painting import content
from tui.workbench.drawing.lines import Span
from tui.workbench.text.keyboard import LONGEST_LINE, one_line
from tui.workbench.text.plain import plain

_EDITING = {
    "left": "cursor_left",
    "right": "cursor_right",
    "ctrl+left,alt+left": "cursor_word_left",
    "ctrl+right,alt+right": "cursor_word_right",
    "home,ctrl+a": "to_start",
    "end,ctrl+e": "to_end",
    "backspace": "delete_left",
    "delete": "delete_right",
    "ctrl+w,alt+backspace": "delete_word_left",
    "ctrl+u": "delete_to_start_of_line",
    "ctrl+k": "delete_to_end_of_line",
    "ctrl+z": "undo",
}


class LineInput(TextArea, inherit_bindings=False):
    """Enter, Tab, Up and Down are left to the bindings of whatever holds it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding(*pair) for pair in _EDITING.items()]

    def __init__(self, hint: str = "") -> None:
        super().__init__(highlight_cursor_line=False, max_checkpoints=20)
        self.cursor_blink = False  # blinking would keep an idle connection busy
        self.match_cursor_bracket = False
        self.hint(hint)

    def hint(self, text: str) -> None:
        if self.placeholder != (hint := content([Span(text)])):
            self.placeholder = hint

    def put(self, text: str) -> None:
        self.replace(plain(text), (0, 0), self.document.end)
        self.action_to_end()

    def show_ghost(self, ghost: str) -> None:
        self.suggestion = plain(ghost) if self.text and self.cursor_at_end_of_text else ""

    def action_to_start(self) -> None:
        self.move_cursor((0, 0))

    def action_to_end(self) -> None:
        self.move_cursor(self.document.end)

    def on_text_area_selection_changed(self) -> None:
        if not self.cursor_at_end_of_text:
            self.suggestion = ""

    async def on_key(self, event: events.Key) -> None:
        """Runs a key's action at once. If the key were left to bubble up to its binding, those
        behind it would overtake it, when a slow link delivers several together."""
        event.prevent_default()
        event.stop()
        character = event.character or ""
        if event.is_printable or character > "\x9f":  # also the joiner within an emoji
            self._type(character)
        elif active := self.screen.active_bindings.get(event.key):
            await self.app.run_action(active.binding.action, active.node)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        self._type(event.text.strip("\r\n"))

    def _type(self, text: str) -> None:
        if len(self.text) - len(self.selected_text) + len(text) > LONGEST_LINE:
            self.notify(f"A line has at most {LONGEST_LINE:,} characters.", severity="warning")
        else:
            self.replace(one_line(text), *self.selection, maintain_selection_offset=False)
