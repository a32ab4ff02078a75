"""The REPL pane: the modes, the transcript and the prompt."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from tui.app import keys
from tui.app.painting import content
from tui.app.widgets.bars import ButtonBar, tab
from tui.app.widgets.prompt_area import PromptArea
from tui.app.widgets.transcript import Transcript
from tui.workbench import modes
from tui.workbench.commands import steering
from tui.workbench.drawing.lines import Span, muted, width_of
from tui.workbench.session import Session
from tui.workbench.text.figures import width

_HINT = "Tab completes · / begins a command"
_MORE = Span("PgUp or Ctrl+F shows the rest", "warn")


class ReplPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("enter", "screen.pane('repl')"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(id="repl", classes="pane")
        self.transcript = Transcript()
        self.prompt_area = PromptArea(session)
        self._modes = ButtonBar(id="modes")
        self._session = session
        self._subtitle = content([])
        self.border_title = "REPL"

    def compose(self) -> ComposeResult:
        yield self._modes
        yield self.transcript
        yield self.prompt_area

    def on_resize(self) -> None:
        self._show_modes()
        self.call_after_refresh(self.show_hints)

    def show_settings(self) -> None:
        self._show_modes()
        self.show_hints()
        self.prompt_area.suggest()

    def _show_modes(self) -> None:
        """With the steering too, where there is room: the pane may have no frame to show it."""
        settings = self._session.settings
        tabs = [
            (tab(key.shown, key.label, key.label.lower() == settings.mode), key.action)
            for key in keys.MODES
        ]
        room = self._modes.content_size.width - sum(width_of(look) for look, _ in tabs)
        controls = steering.describe(settings.controls)
        fitting = (text for text in (controls, controls and "steered") if width(text) < room)
        shown = next(fitting, "")
        self._modes.show_buttons([*tabs, ([Span(" " * (room - width(shown)) + shown, "warn")], "")])

    def show_hints(self) -> None:
        controls = steering.describe(self._session.settings.controls)
        hint = muted(f"{controls} · /reset" if controls else _HINT)
        subtitle = content([_MORE if self.transcript.is_last_cut_off else hint])
        if subtitle != self._subtitle:  # setting it repaints the whole pane
            self.border_subtitle = self._subtitle = subtitle
        self.prompt_area.prompt.hint(modes.hint(self._session))

    def action_page(self, direction: int) -> None:
        rows = max(self.transcript.size.height - 1, 1)
        self.transcript.scroll_relative(y=direction * rows, animate=False)

    def on_key(self, event: events.Key) -> None:
        """Typing in the transcript goes to the prompt."""
        if event.is_printable and event.character:
            self.screen.set_focus(self.prompt_area.prompt)
            self.prompt_area.prompt.insert(event.character)
