"""The prompt, with the history above it and the completions below."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from lm.progress import silent
from tui.app.widgets.canvas import Canvas
from tui.app.widgets.line_input import LineInput
from tui.workbench import interpreter, modes
from tui.workbench.commands import table
from tui.workbench.drawing import annotations
from tui.workbench.drawing.lines import Drawing, Line, Span, fit, muted, side_by_side
from tui.workbench.drawing.suggestions import SHOWN, Offer, listing
from tui.workbench.jobs import Job, JobQueue
from tui.workbench.session import Session
from tui.workbench.text.errors import EXPECTED
from tui.workbench.text.keyboard import ends_in_half_a_syllable

_TIPS_HEADING = [Span("Things to try", "heading"), muted(" · Down, then Enter")]
_ROWS_OF_STRESSES = 2


class PromptArea(Vertical):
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
        self._moved_to: int | None = None  # the mark, once the person has moved it
        self._shows_tips = False
        self._stresses: Drawing | None = None  # of the typed line, in Verse mode
        self._steps_back = 0  # into the history
        self._draft = ""
        self._annotating = JobQueue(session.jobs)

    def compose(self) -> ComposeResult:
        yield self.prompt
        yield self._list

    def on_resize(self) -> None:
        if self._shows_tips:
            self._show_offer()

    def on_text_area_changed(self) -> None:
        if self.prompt.text != self._offered_for:
            self._steps_back = 0
            self.suggest()

    def suggest(self) -> None:
        session = self._session
        text = self._offered_for = self.prompt.text
        mode = session.settings.mode
        self._shows_tips = not text and bool(session.tips) and mode == "write"
        self.offer = Offer(session.tips) if self._shows_tips else interpreter.suggest(session, text)
        self._moved_to = None
        self.prompt.show_ghost(self.offer.ghost)
        self._annotating.cancel()
        loaded = session.main.loaded
        is_sentence = bool(text.strip() and loaded) and not table.is_command(text)
        if is_sentence and mode == "verse" and loaded and not loaded.is_korean:
            self._annotating.add(partial(self._scan, text))
        else:
            self._stresses = None
        self._place_the_list()
        if is_sentence and mode == "score":
            self._annotating.add(partial(self._score, text))
        else:
            self._show_offer()

    # These two run on a thread, since they may wait for Java or a dictionary. Enter reports
    # whatever goes wrong in them.

    def _score(self, text: str, job: Job) -> None:
        """Learning the labels takes seconds, so the first score does not wait for it."""
        session = self._session
        height = max(self._height - bool(session.rival.loaded), 3)  # two models have titles
        with suppress(*EXPECTED):
            self._deliver(job, self._list.show, modes.scored(session, text, height))
            if not all(loaded.knows_labels.is_set() for loaded in session.models()):
                modes.learn_labels(session, silent)  # not `job`, which the next key cancels
                job.check()
                self._deliver(job, self._list.show, modes.scored(session, text, height))

    def _scan(self, text: str, job: Job) -> None:
        with suppress(*EXPECTED):
            scansion = self._session.main.require().model.scan(text)
            self._deliver(job, self._show_stresses, annotations.stresses(text, scansion))

    def _deliver(self, job: Job, show: Callable[[Drawing], None], drawing: Drawing) -> None:
        self.call_later(job.unless_cancelled, show, drawing)

    def _show_stresses(self, drawing: Drawing) -> None:
        self._stresses = drawing
        self._show_offer()

    # The list

    @property
    def _height(self) -> int:
        return self._list.size.height or SHOWN

    @property
    def _rows_above(self) -> int:
        """Of the list's rows, those that hold no choice."""
        if self._shows_tips:
            return int(self._height > len(self.offer.suggestions))
        return _ROWS_OF_STRESSES if self._stresses else 0

    @property
    def _marked(self) -> int:
        return self._moved_to or 0

    @property
    def _is_closed(self) -> bool:
        """In chat, the ghost text is all that shows until Down is pressed."""
        is_chat = self._session.settings.mode == "chat"
        return is_chat and self._moved_to is None and not table.is_command(self.prompt.text)

    @property
    def _first_shown(self) -> int:
        return max(self._marked - (self._height - self._rows_above) + 1, 0)

    def _place_the_list(self) -> None:
        self.set_class(self._session.settings.mode == "chat", "-chat")
        if self._list.display == self._is_closed:  # setting it lays out the whole screen
            self._list.display = not self._is_closed

    def _show_offer(self) -> None:
        first, stresses, shows_tips = self._first_shown, self._stresses, self._shows_tips
        mark = None if shows_tips and self._moved_to is None else self._marked - first
        shown = self.offer.suggestions[first : first + SHOWN]
        if shows_tips and not self._rows_above:  # no room for their heading
            shown = [tip._replace(label=f"Try: {tip.label}") for tip in shown]
        choices = listing(shown, mark)
        if self.offer.rivals is not None:
            choices = side_by_side(choices, listing(self.offer.rivals))

        def draw(columns: int) -> list[Line]:
            above = stresses(columns)[-_ROWS_OF_STRESSES:] if stresses else []
            if shows_tips and self._rows_above:
                above = [fit(_TIPS_HEADING, columns)]
            return [*above, *choices(columns)]

        self._list.show(draw)

    def close_list(self) -> None:
        if self._moved_to is not None:
            self.suggest()

    # Keys

    def action_submit(self) -> None:
        self.on_text_area_changed()
        if self._enter_takes_the_mark():
            self.action_take()
            if table.is_unfinished(self.prompt.text):
                return
        typed = self.prompt.text
        line = typed.rstrip() if table.is_command(typed) else typed
        self.prompt.put("")
        self.prompt.history.clear()
        self._steps_back = 0
        self._session.remember(line)
        interpreter.submit(self._session, line)

    def _enter_takes_the_mark(self) -> bool:
        typed, mode = self.prompt.text, self._session.settings.mode
        if table.is_command(typed):
            return self._moved_to is not None or " " not in typed
        if self._moved_to is not None:
            return mode != "score"
        return mode in ("write", "verse") and ends_in_half_a_syllable(typed)

    def action_take(self) -> None:
        self.on_text_area_changed()
        if self.offer.suggestions:
            self.prompt.put(self.offer.suggestions[self._marked].line)

    def action_step(self, step: int) -> None:
        self.on_text_area_changed()
        is_unmarked = self._moved_to is None and (self._shows_tips or self._is_closed)
        place = (-1 if is_unmarked else self._marked) + step
        if not self._steps_back and place >= 0:
            self._move_the_mark(place)
        elif self._moved_to is not None and (self._shows_tips or self.has_class("-chat")):
            self.close_list()
        else:
            self._step_through_the_history(step)

    def _move_the_mark(self, place: int) -> None:
        choices, text = self.offer.suggestions, self.prompt.text
        if choices:
            self._moved_to = min(place, len(choices) - 1)
            line = choices[self._marked].line.rstrip()
            ghost = line[len(text) :] if line.startswith(text) else ""
            self.prompt.show_ghost(ghost if self._marked else self.offer.ghost)
            self._place_the_list()
            self._show_offer()

    def _step_through_the_history(self, step: int) -> None:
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
        row = event.screen_y - self._list.region.y - self._rows_above
        if (
            event.widget is self._list
            and 0 <= row < len(self.offer.suggestions) - self._first_shown
        ):
            self._moved_to = row + self._first_shown
            if self._shows_tips:
                self.action_submit()
            else:
                self.action_take()
        self.prompt.focus()
