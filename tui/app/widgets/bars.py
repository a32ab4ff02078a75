"""The rows at the top and the bottom of the screen. Whatever they name can also be clicked."""

from collections.abc import Sequence

from textual import events

from tui.app.keys import Key
from tui.app.widgets.canvas import Canvas
from tui.workbench.drawing.lines import Line, Span, width_of

Button = tuple[Line, str]  # how it looks, and the screen's action that a click runs


class ButtonBar(Canvas):
    _buttons: Sequence[Button] = ()

    def show_buttons(self, buttons: Sequence[Button]) -> None:
        self._buttons = buttons
        line = [span for look, _ in buttons for span in look]
        self.show(lambda columns: [line])

    async def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for look, action in self._buttons:
            edge += width_of(look)
            if event.x < edge:
                if action:
                    await self.app.run_action(action, self.screen)
                return


class KeyBar(ButtonBar):
    """As many keys as fit, by their rank."""

    def __init__(self, keys: Sequence[Key]) -> None:
        super().__init__()
        self._keys = keys

    def offer(self, keys: Sequence[Key]) -> None:
        self._keys = keys
        self.on_resize()

    def on_resize(self) -> None:
        looks = {key: [Span(f" {key.shown}", "key"), Span(f" {key.label} ")] for key in self._keys}
        room, kept = self.content_size.width + 1, set()
        for key in sorted((key for key in self._keys if key.rank), key=lambda key: key.rank):
            room -= width_of(looks[key])
            if room >= 0:
                kept.add(key)
        self.show_buttons([(looks[key], key.action) for key in self._keys if key in kept])


def tab(key: str, label: str, active: bool) -> Line:
    """Reversed when active, which shows without colour too."""
    if active:
        return [Span(f" {key} {label} ", "tab")]
    return [Span(f" {key}", "key"), Span(f" {label} ")]
