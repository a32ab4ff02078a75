"""A list to search and choose from: the command palette, a theme, a voice, a rival model."""

from collections.abc import Callable, Sequence
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList

from tui.app.painting import content
from tui.app.screens.picking import Picking
from tui.workbench.drawing.lines import Drawing, Span, cut, fit, muted
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.text.figures import width

_MOST_ROWS = 200  # of one group
_WIDEST_NAME = 40
_ROWS_OF_EACH = 5  # where several groups share the list, until something is typed


class Chooser(Picking[str]):
    """Its result is the `line` of the choice taken."""

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        current: str = "",
        on_highlight: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__("Type to search")
        self._title = title
        self._choices = choices
        self._rows: list[Choice | str] = []  # a string is a group's heading
        self._current = current
        self._on_highlight = on_highlight

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            yield from (self.input, self.menu)
            dialog.border_title = content([Span(self._title)])
            dialog.border_subtitle = content([muted("Enter chooses · Esc closes")])

    def list_for(self, text: str) -> None:
        words = text.casefold().split()
        start = "".join(words[:1]).lstrip("/")
        is_crowded = not words and len({one.group for one in self._choices} - {""}) > 1
        most = _ROWS_OF_EACH if is_crowded else _MOST_ROWS
        self._rows = []
        found = (one for one in self._choices if _matches(one, words))
        for group, members in groupby(found, lambda one: one.group):
            listed = sorted(
                members, key=lambda one: not one.label.casefold().lstrip("/").startswith(start)
            )
            shown = [one for at, one in enumerate(listed) if at < most or one.line == self._current]
            self._rows += [group] * bool(group) + shown
            if more := len(listed) - len(shown):
                self._rows.append(Choice("", f"{more:,} more…", None, "type to search", group))
        choices = {row: one for row, one in enumerate(self._rows) if isinstance(one, Choice)}
        names = min(max((width(one.label) for one in choices.values()), default=0), _WIDEST_NAME)
        current = [row for row, one in choices.items() if one.line == self._current and not text]
        self.menu.fill(
            (_drawing(row, names) for row in self._rows),
            next(iter(current or choices), 0),
            headings=set(range(len(self._rows))) - choices.keys(),
        )

    def _choice(self, row: int | None) -> Choice | None:
        found = None if row is None else self._rows[row]
        return found if isinstance(found, Choice) else None

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if self._on_highlight and self.is_active and (one := self._choice(self.menu.highlighted)):
            self._on_highlight(one.label)

    def pick(self, row: int | None) -> None:
        if (choice := self._choice(row)) and choice.line:
            self.finish(choice.line)
        elif choice and choice.group and not self.input.text:  # the rest of its group
            self.input.put(f"{choice.group} ")


def _matches(choice: Choice, words: list[str]) -> bool:
    """A group's name finds all of it. A count of sentences is not searched."""
    searched = (choice.label if choice.group else f"{choice.label} {choice.remark}").casefold()
    return all(word in searched or word == choice.group for word in words)


def _drawing(row: Choice | str, names: int) -> Drawing:
    if isinstance(row, str):
        return lambda columns: [fit([Span(row.capitalize(), "heading")], columns)]
    indent = "  " * bool(row.group)
    name = cut([Span(row.label, "figure" if row.line else "muted")], names)
    line = [*fit([Span(indent), *name], names + 4), muted(row.remark)]
    return lambda columns: [fit(line, columns)]
