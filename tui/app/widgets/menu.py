"""A list of drawings to choose from."""

from collections.abc import Collection, Iterable

from textual import events
from textual.style import Style
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tui.app.painting import Drawn
from tui.workbench.drawing.lines import Drawing

_HIGHLIGHTED = "option-list--option-highlighted"


class Menu(OptionList):
    def __init__(self, *, id: str | None = None, focusable: bool = True) -> None:
        super().__init__(id=id, compact=True)
        self.can_focus = focusable

    def fill(
        self,
        rows: Iterable[Drawing],
        highlighted: int | None = None,
        headings: Collection[int] = (),
    ) -> None:
        """The highlight stays where it was, unless it is given a place."""
        place = (self.highlighted or 0) if highlighted is None else highlighted
        self.set_options(
            [Option(Drawn(row), disabled=at in headings) for at, row in enumerate(rows)]
        )
        self.highlighted = min(place, self.option_count - 1) if self.option_count else None

    def get_visual_style(self, *component_classes: str, partial: bool = False) -> Style:
        """Without colour the highlight is reversed, which a stylesheet cannot ask for here."""
        style = super().get_visual_style(*component_classes, partial=partial)
        lit = self.has_focus or not self.can_focus
        if lit and self.app.current_theme.ansi and _HIGHLIGHTED in component_classes:
            return style + Style(reverse=True)
        return style

    def on_click(self, event: events.Click) -> None:
        """A click can carry the row of a list that has since been replaced or covered."""
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()

    def move(self, rows: int) -> None:
        """Over the headings."""
        places = [place for place, option in enumerate(self.options) if not option.disabled]
        if self.highlighted in places:
            step = places.index(self.highlighted) + rows
            self.highlighted = places[min(max(step, 0), len(places) - 1)]
