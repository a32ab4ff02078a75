"""A list to search and choose from: the command palette, a theme, a label, a rival model."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList

from tui.app.painting import content
from tui.app.screens.picking import Picking
from tui.workbench.figures import width
from tui.workbench.lines import Drawing, Span, fit, muted
from tui.workbench.suggestions import Suggestion

_MOST_ROWS = 200


class Chooser(Picking[str]):
    """Its result is the `line` of the suggestion chosen."""

    def __init__(
        self,
        title: str,
        choices: Sequence[Suggestion],
        current: str = "",
        on_highlight: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__("Type to search")
        self._title = title
        self._choices = self._matches = choices
        self._current = current
        self._on_highlight = on_highlight

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            yield from (self.input, self.menu)
            dialog.border_title = content([Span(self._title)])
            dialog.border_subtitle = content([muted("Enter chooses · Esc closes")])

    def list_for(self, text: str) -> None:
        words = text.casefold().split()
        found = [
            choice
            for choice in self._choices
            if all(word in f"{choice.label} {choice.remark}".casefold() for word in words)
        ]
        start = "".join(words[:1]).lstrip("/")
        found.sort(key=lambda choice: not choice.label.casefold().lstrip("/").startswith(start))
        self._matches = found[:_MOST_ROWS]
        labels = [choice.label for choice in self._matches]
        longest = max(map(width, labels), default=0) + 2

        def row(choice: Suggestion) -> Drawing:
            name = fit([Span(choice.label, "figure")], longest)
            return lambda columns: [fit([*name, muted(choice.remark)], columns)]

        place = labels.index(self._current) if not text and self._current in labels else 0
        self.menu.fill(map(row, self._matches), place)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if self._on_highlight and self.is_active and self.menu.highlighted is not None:
            self._on_highlight(self._matches[self.menu.highlighted].label)

    def pick(self, row: int | None) -> None:
        if row is not None:
            self.finish(self._matches[row].line)
