"""The main screen: it lays out the three panes, and turns keys into commands."""

import time
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from tui.app import keys
from tui.app.widgets.bars import Button, ButtonBar, KeyBar, tab
from tui.app.widgets.canvas import Canvas
from tui.app.widgets.corpus_pane import CorpusPane
from tui.app.widgets.model_pane import ModelPane
from tui.app.widgets.repl_pane import ReplPane
from tui.workbench import interpreter
from tui.workbench.commands import table
from tui.workbench.drawing.lines import Span, width_of
from tui.workbench.events import Changed, Event, Output, UiAction
from tui.workbench.session import Session
from tui.workbench.status import status_line, way_of_writing

_SMALLEST_UNFOLDED = (76, 22)
_WIDE = 120
_CORPUS_COLUMNS = 31  # as in the stylesheet
_WIDEST_HINT = 88
_SECONDS_FOR_A_SECOND_PRESS = 1.5
_TABS = (("repl", "F2", "REPL"), ("corpus", "F5", "Corpus"), ("model", "F6", "Model"))


class MainScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.MAIN)
    AUTO_FOCUS = "LineInput"

    def __init__(self, session: Session, size: Size) -> None:
        super().__init__()
        self.corpus, self.model = CorpusPane(session), ModelPane(session)
        self.repl = ReplPane(session)
        self.prompt = self.repl.prompt_area.prompt
        self._session = session
        self._top, self._hint = ButtonBar(id="top"), Canvas(id="hint")
        self._footer = KeyBar(keys.MAIN)
        self._pane = "repl"
        self._is_full = False  # whether the conversation has the whole screen
        self._interrupted = 0.0
        self.set_classes(self._layout_for(size))  # before mounting, to style only once

    def compose(self) -> ComposeResult:
        yield self._top
        yield Container(self.corpus, self.repl, self.model, id="panes")
        yield self._hint
        yield self._footer

    def on_mount(self) -> None:
        self._arrange()
        self.repl.show_settings()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        """At the start, Textual would style it all again. The first resize is enough."""
        if not self.stack_updates:
            self.stack_updates = 1
            event.prevent_default()

    def on_resize(self) -> None:
        self._arrange()

    def _layout_for(self, size: Size) -> set[str]:
        """Two models side by side need the room of the other panes, unless the screen is wide."""
        width, height = size
        comparing = self._session.rival.loaded is not None
        small = width < _SMALLEST_UNFOLDED[0] or height < _SMALLEST_UNFOLDED[1]
        folded = small or self._is_full or (comparing and width < _WIDE + 30)
        layout = "-folded" if folded else "-wide" if width >= _WIDE else "-medium"
        wanted = {layout, f"-at-{self._pane}" if folded else "-unfolded"}
        wanted |= {"-full"} if self._is_full else set()
        return wanted | ({"-short"} if height < _SMALLEST_UNFOLDED[1] else set())

    def _arrange(self) -> None:
        if self.classes != (wanted := self._layout_for(self.app.size)):
            self.set_classes(wanted)
        width, folded = self.app.size.width, self.has_class("-folded")
        self._hint.styles.width = width if folded else min(width - _CORPUS_COLUMNS, _WIDEST_HINT)
        offered = [key for key in keys.MAIN if not self._has_tabs or "pane" not in key.action]
        if self._is_full:
            offered[offered.index(keys.FULL)] = keys.FULL._replace(label="Panes")
        self._footer.offer(offered)
        self._show_status()

    @property
    def _has_tabs(self) -> bool:
        return self.has_class("-folded") and not (self._is_full and self._pane == "repl")

    def _show_status(self) -> None:
        buttons: list[Button] = [([Span(" Quoth ", "tab"), Span(" ")], "help")]
        if self._has_tabs:
            buttons = [
                (tab(key, label, pane == self._pane), f"pane('{pane}')")
                for pane, key, label in _TABS
            ]
            buttons.append(([Span(" ")], ""))
        session = self._session
        width = self.app.size.width
        way: list[Span] = []
        if session.main.loaded and not (session.status or session.rival.loaded):
            name = way_of_writing(session, briefly=width < _SMALLEST_UNFOLDED[0])
            way = [Span(f" {keys.PLAIN.shown}", "key"), Span(f" {name}")]
        room = width - 1 - width_of(way) - sum(width_of(look) for look, _ in buttons)
        buttons += [(status_line(session, max(room, 2), "Esc"), ""), (way, keys.PLAIN.action)]
        self._top.show_buttons(buttons)

    def receive(self, event: Event) -> None:
        match event:
            case Output(kind):
                self.repl.transcript.add(event)
                self.repl.show_hints()
                if kind == "error" and self.has_class("-folded") and self._pane != "repl":
                    self.action_pane("repl")
            case Changed("status"):
                self._show_status()
                self.corpus.show_choices()
            case Changed("model"):
                self._arrange()
                self.corpus.show_catalog()
                self.model.show_model()
                self.repl.show_settings()
            case Changed("figures"):
                self.model.show_model()
                self._show_hint()
            case Changed("catalog"):
                self.corpus.show_catalog()
            case Changed("settings"):
                self._show_status()
                self.repl.show_settings()
            case Changed("tips"):
                self.repl.prompt_area.suggest()
            case UiAction("clear"):
                self.repl.transcript.clear()
                self.repl.show_hints()
            case UiAction("ask") if self.prompt.text:
                pass
            case UiAction("choose" | "ask", command) if self.is_active:
                self.action_pane("repl")
                self.action_choose(command)
            case UiAction("offer", text) if not self.prompt.text:
                self._offer(text)
            case UiAction("browse"):
                self.action_add()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        panes = (self.corpus, self.model, self.repl)
        pane = next((pane for pane in panes if self.focused in pane.walk_children()), self.repl)
        if pane.id != self._pane:
            self._pane = pane.id or "repl"
            self._arrange()
        self._show_hint()

    def on_option_list_option_highlighted(self) -> None:
        self._show_hint()

    def _show_hint(self) -> None:
        pane = {"corpus": self.corpus, "model": self.model}.get(self._pane)
        drawing = pane.explanation() if isinstance(pane, CorpusPane | ModelPane) else None
        if self._hint.display != (drawing is not None):  # setting it lays out the whole screen
            self._hint.display = drawing is not None
        if drawing is not None:
            self._hint.show(drawing)

    def _offer(self, text: str) -> None:
        self.action_pane("repl")
        self.prompt.put(text)

    def action_pane(self, name: str) -> None:
        first: dict[str, Widget] = {"corpus": self.corpus.entries, "model": self.model.menu}
        self._pane = name
        self._arrange()
        self.set_focus(first.get(name, self.prompt))

    def action_run(self, line: str) -> None:
        interpreter.submit(self._session, line)

    def action_mode(self, mode: str) -> None:
        """F2 is also the REPL's tab, and as that it leaves the mode alone."""
        if not (mode == "write" and self._has_tabs and self._pane != "repl"):
            interpreter.submit(self._session, f"/{mode}")
        self.action_pane("repl")

    def action_on_line(self, command: str) -> None:
        interpreter.submit(self._session, f"/{command} {self.repl.transcript.chosen_number or ''}")
        self.action_pane("repl")

    def action_on_text(self, command: str) -> None:
        """With no line chosen, a conversation or a poem in the making is taken whole."""
        is_whole = self._session.settings.mode in ("chat", "verse")
        which = self.repl.transcript.chosen_number or "all" * is_whole
        interpreter.submit(self._session, f"/{command} {which}")
        self.action_pane("repl")

    def action_full(self) -> None:
        self._is_full = not self._is_full
        self.action_pane("repl")

    def action_escape(self) -> None:
        if not self._session.cancel():
            if self.focused is self.prompt and table.is_command(self.prompt.text):
                self.prompt.put("")
            self.repl.prompt_area.close_list()
            self.action_pane("repl")

    def action_interrupt(self) -> None:
        if self.prompt.text:
            self.prompt.put("")
        elif self._session.cancel():
            return
        elif time.monotonic() - self._interrupted < _SECONDS_FOR_A_SECOND_PRESS:
            self.app.exit(return_code=130)
        else:
            self._interrupted = time.monotonic()
            self._session.note("Ctrl+C again, or Ctrl+Q, leaves.")

    # The other screens are imported when they are first opened, to keep the start quick.

    def action_help(self) -> None:
        from tui.app.screens.help import HelpScreen

        self.app.push_screen(HelpScreen())

    def action_charts(self) -> None:
        from tui.app.screens.charts import ChartsScreen

        if self._session.main.loaded:
            self.app.push_screen(ChartsScreen(self._session))

    def action_trie(self) -> None:
        from tui.app.screens.trie import TrieScreen

        text = "" if table.is_command(self.prompt.text) else self.prompt.text
        if loaded := self._session.main.loaded:
            self.app.push_screen(TrieScreen(self._session, loaded, text))

    def action_add(self) -> None:
        from tui.app.screens.add import AddScreen

        self.app.push_screen(AddScreen(self._session), self._run_at_the_prompt)

    def action_palette(self) -> None:
        from tui.app.screens.menus import palette

        self.app.push_screen(palette(), self._run_at_the_prompt)

    def action_choose(self, command: str) -> None:
        from tui.app.screens.menus import values_of

        self.app.push_screen(values_of(self.app, self._session, command), self._run_chosen)

    def action_compare(self) -> None:
        if self._session.rival.recipe:
            interpreter.submit(self._session, "/compare off")
        else:
            self.action_pane("repl")
            self.action_choose("compare")

    def _run_chosen(self, line: str | None) -> None:
        if line:
            interpreter.submit(self._session, line)
        else:
            self._session.tell(Changed("settings"))  # undoes a theme's preview

    async def _run_at_the_prompt(self, line: str | None) -> None:
        if line is None:
            return
        if not table.is_command(line):
            await self.run_action(line)
        elif line.endswith(" "):
            self._offer(line)
        else:
            self.action_pane("repl")
            interpreter.submit(self._session, line)
