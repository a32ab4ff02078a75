"""The corpus pane: the catalog, and the options that the model is trained with."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList

import corpora
from tui.app.widgets.canvas import Canvas
from tui.app.widgets.menu import Menu
from tui.workbench import interpreter
from tui.workbench.commands import table, training
from tui.workbench.drawing import previews
from tui.workbench.drawing.lines import Drawing, Line, Span, fit, muted, paragraph, spread, stacked
from tui.workbench.session import Session
from tui.workbench.text import paths

_ADD = "Add a file or folder"
_LANGUAGES = {"English": "en", "Korean": "ko"}


class Section(Menu):
    """One of the pane's two lists. Up and Down run on from one into the other."""

    def action_cursor_down(self) -> None:
        if self.highlighted == self.option_count - 1 and self.id == "entries":
            self.screen.focus_next()
        else:
            self.move(1)

    def action_cursor_up(self) -> None:
        if self.highlighted == 0 and self.id == "options":
            self.screen.focus_previous()
        else:
            self.move(-1)


class CorpusPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)"),
        Binding("right", "step(1)"),
        Binding("space", "preview"),
        Binding("delete,backspace", "forget"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(id="corpus", classes="pane")
        self.entries, self.options = Section(id="entries"), Section(id="options")
        self._about = Canvas(id="about")
        self._session = session
        self._remembered: list[corpora.Entry] = []
        self._catalog: list[corpora.Entry] = []  # those, and any other source that is open
        self._values: dict[str, str] = {}
        self._shown: object = None
        self.border_title = "Corpus"

    def compose(self) -> ComposeResult:
        yield from (self.entries, self.options, self._about)

    def on_mount(self) -> None:
        self.show_catalog()

    def show_catalog(self) -> None:
        with self._session.guarded():
            self._remembered = corpora.catalog()
        self.show_choices()

    def show_choices(self) -> None:
        slot = self._session.main
        in_use = slot.loaded.recipe.sources if slot.loaded else ()
        coming = slot.coming.sources if slot.coming else ()
        self._values = training.current_values(self._session)
        listed = {entry.name for entry in self._remembered}
        passing = [
            _unlisted(source)
            for source in dict.fromkeys((*in_use, *coming))
            if source not in listed
        ]
        self._catalog = [*self._remembered, *passing]
        if self._shown == (shown := (self._catalog, in_use, coming, self._values)):
            return
        self._shown = shown
        rows = [_entry_row(one, one.name in in_use, one.name in coming) for one in self._catalog]
        rows.append(lambda columns: [fit([Span("+ ", "key"), Span(_ADD)], columns)])
        used = [row for row, entry in enumerate(self._catalog) if entry.name in (coming or in_use)]
        self.entries.fill(rows, used[0] if used and not self.entries.has_focus else None)
        self.options.fill(_option_row(name, value) for name, value in self._values.items())
        described = (previews.of_entry(one) for one in self._catalog if one.name in in_use)
        self._about.show(stacked(described))

    @property
    def _entry(self) -> corpora.Entry | None:
        row = self.entries.highlighted
        is_entry = self.entries.has_focus and row is not None and row < len(self._catalog)
        return self._catalog[row or 0] if is_entry else None

    @property
    def _option(self) -> str | None:
        return list(self._values)[self.options.highlighted or 0] if self.options.has_focus else None

    def explanation(self) -> Drawing:
        if entry := self._entry:
            keys = "Enter opens · Space previews" + " · Delete forgets" * entry.own
            return stacked([previews.of_entry(entry), paragraph(Span(keys, "bar"))])
        if option := self._option:
            value = self._values[option]
            choices = training.values_of(self._session, option)
            remark = next((choice.remark for choice in choices if choice.line == value), "")
            summary = table.COMMANDS[option].summary
            return stacked(
                [
                    paragraph(Span(option, "heading"), muted(" · "), Span(summary)),
                    paragraph(muted(f"{value}: {remark}")) if remark else stacked([]),
                    paragraph(Span("Left and Right step · Enter lists", "bar")),
                ]
            )
        return paragraph(Span("Your own text: a chat export, a book, a table or a folder."))

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        row = event.option_index
        if event.option_list is self.options:
            await self.screen.run_action(f"choose('{list(self._values)[row]}')")
        elif row < len(self._catalog):
            interpreter.submit(self._session, f"/open {self._catalog[row].name}")
            await self.screen.run_action("pane('repl')")
        else:
            await self.screen.run_action("add")

    def action_step(self, step: int) -> None:
        if option := self._option:
            choices = training.values_of(self._session, option)
            values = training.STEPS.get(option) or [choice.line for choice in choices]
            now = training.current_values(self._session)[option]
            place = values.index(now) + step if now in values else 0
            if 0 <= place < len(values):
                # Not queued, since the next step starts from this one's value.
                interpreter.run(self._session, f"/{option} {values[place]}")

    async def action_preview(self) -> None:
        if entry := self._entry:
            interpreter.submit(self._session, f"/preview {entry.name}")
            if self.screen.has_class("-folded"):
                await self.screen.run_action("pane('repl')")

    def action_forget(self) -> None:
        if entry := self._entry:
            interpreter.submit(self._session, f"/forget {entry.name}")


def _unlisted(source: str) -> corpora.Entry:
    return corpora.Entry(source, "Open, but not in the catalog", "", "", "", "", True, False)


def _entry_row(entry: corpora.Entry, in_use: bool, coming: bool) -> Drawing:
    mark = Span("● ", "key") if in_use else Span("○ " if coming else "  ", "warn")
    state = entry.size if entry.own else ""
    if not entry.ready:
        state = "missing" if entry.own else "download"
    elif entry.synthetic:
        state = "synthetic"
    facts = " ".join(filter(None, [state, _LANGUAGES.get(entry.language, entry.language)]))
    name = [mark, Span(paths.last_part(entry.name), "chosen" * in_use)]
    return lambda columns: [spread(name, [muted(facts)], columns)]


def _option_row(name: str, value: str) -> Drawing:
    def draw(columns: int) -> list[Line]:
        shown = fit([Span(value, "figure")], columns - 13)
        return [[muted(name.ljust(10)), muted("‹"), *shown[:-1], muted("›"), shown[-1]]]

    return draw
