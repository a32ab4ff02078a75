"""The REPL pane: the transcript, the prompt and the completions under it."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from tui.app import keys
from tui.app.painting import content
from tui.app.widgets.bars import ButtonBar, tab
from tui.app.widgets.canvas import Canvas
from tui.app.widgets.line_input import LineInput
from tui.app.widgets.transcript import Transcript
from tui.workbench import modes
from tui.workbench.commands import steering, table
from tui.workbench.errors import EXPECTED
from tui.workbench.jobs import Job, Lane
from tui.workbench.lines import Line, Span, fit, muted, side_by_side
from tui.workbench.session import Session
from tui.workbench.suggestions import SHOWN, Offer, listing

_HINT = "Tab completes · / begins a command"


class Editor(Vertical):
    """The prompt, with the history above it and the completions below."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,ctrl+j", "submit"),
        Binding("tab", "take"),
        Binding("up", "step(-1)"),
        Binding("down", "step(1)"),
        Binding("ctrl+d", "leave"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.prompt = LineInput()
        self.offer = Offer()
        self._session = session
        self._list = Canvas(id="completions")
        self._offered_for: str | None = None
        self._marked = 0
        self._steps_back = 0  # into the history
        self._draft = ""
        self._scoring = Lane(session.jobs)

    def compose(self) -> ComposeResult:
        yield self.prompt
        yield self._list

    def on_text_area_changed(self) -> None:
        if self.prompt.text != self._offered_for:
            self._steps_back = 0
            self.suggest()

    def suggest(self) -> None:
        text = self._offered_for = self.prompt.text
        self.offer, self._marked = self._session.suggest(text), 0
        self.prompt.haunt(self.offer.ghost)
        self._scoring.cancel()
        is_sentence = bool(text.strip()) and not table.is_command(text)
        if self._session.settings.mode == "score" and is_sentence and self._session.main.loaded:
            self._scoring.add(partial(self._score, text))
        else:
            self._show_offer()

    def _score(self, text: str, job: Job) -> None:
        """On a thread, since Korean waits for Java. Enter reports whatever goes wrong here."""
        try:
            models = self._session.models()
            drawing = modes.for_each(models, [modes.scored(loaded, text) for loaded in models])
        except EXPECTED:
            return
        self.call_later(
            job.unless_cancelled, self._list.show, lambda room: drawing(room)[-self._rows :]
        )

    @property
    def _rows(self) -> int:
        return self._list.size.height or SHOWN

    @property
    def _first_shown(self) -> int:
        return max(self._marked - self._rows + 1, 0)

    def _show_offer(self) -> None:
        first = self._first_shown
        own = listing(self.offer.suggestions[first : first + SHOWN], self._marked - first)
        rivals = self.offer.rivals
        self._list.show(own if rivals is None else side_by_side(own, listing(rivals)))

    def action_submit(self) -> None:
        self.on_text_area_changed()
        typed = self.prompt.text
        if (
            table.is_command(typed)
            and self.offer.suggestions
            and (self._marked or " " not in typed)
        ):
            self.action_take()
            if table.is_unfinished(self.prompt.text):
                return
        line = self.prompt.text.rstrip() if table.is_command(typed) else typed
        self.prompt.put("")
        self.prompt.history.clear()
        self._steps_back = 0
        self._session.remember(line)
        self._session.submit(line)

    def action_take(self) -> None:
        self.on_text_area_changed()
        if self.offer.suggestions:
            self.prompt.put(self.offer.suggestions[self._marked].line)

    def action_step(self, step: int) -> None:
        self.on_text_area_changed()
        if not self._steps_back and self._marked + step >= 0:
            self._marked = max(min(self._marked + step, len(self.offer.suggestions) - 1), 0)
            line, text = "", self.prompt.text
            if self.offer.suggestions:
                line = self.offer.suggestions[self._marked].line.rstrip()
            ghost = line[len(text) :] if line.startswith(text) else ""
            self.prompt.haunt(ghost if self._marked else self.offer.ghost)
            self._show_offer()
            return
        history = self._session.history.lines
        if not self._steps_back:
            self._draft = self.prompt.text
        self._steps_back = min(self._steps_back - step, len(history))
        self.prompt.put(history[-self._steps_back] if self._steps_back else self._draft)
        self.suggest()

    def action_leave(self) -> None:
        if self.prompt.text:
            self.prompt.action_delete_right()
        else:
            self.app.exit()

    def on_click(self, event: events.Click) -> None:
        row = event.screen_y - self._list.region.y + self._first_shown
        if event.widget is self._list and row < len(self.offer.suggestions):
            self._marked = row
            self.action_take()
        self.prompt.focus()


class ReplPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("enter", "screen.pane('repl')"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(id="repl", classes="pane")
        self.transcript = Transcript()
        self.editor = Editor(session)
        self._modes = ButtonBar(id="modes")
        self._session = session
        self.border_title = "REPL"

    def compose(self) -> ComposeResult:
        yield self._modes
        yield self.transcript
        yield self.editor

    def show_settings(self) -> None:
        settings = self._session.settings
        controls = steering.describe(settings.controls)

        def steered(columns: int) -> list[Line]:
            shown = controls if len(controls) < columns else "steered"
            return [fit([Span(shown.rjust(columns), "warn")], columns)]

        tabs = [
            (tab(key.shown, key.label, key.label.lower() == settings.mode), key.action)
            for key in keys.MODES
        ]
        self._modes.show_buttons(tabs, steered)
        self.border_subtitle = content([muted(f"{controls} · /reset" if controls else _HINT)])
        self.editor.prompt.hint(modes.HINTS[settings.mode])
        self.editor.suggest()

    def action_page(self, direction: int) -> None:
        rows = max(self.transcript.size.height - 1, 1)
        self.transcript.scroll_relative(y=direction * rows, animate=False)

    def on_key(self, event: events.Key) -> None:
        """Typing in the transcript goes to the prompt."""
        if event.is_printable and event.character:
            self.screen.set_focus(self.editor.prompt)
            self.editor.prompt.insert(event.character)
