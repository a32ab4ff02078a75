"""What has been said so far. It keeps only the latest output, and paints only what shows."""

from collections import deque
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from tui.app.painting import Drawn
from tui.workbench.drawing.lines import Line, Span, muted, with_footnote
from tui.workbench.events import Output
from tui.workbench.generating.generator import LINES_KEPT

ROWS_KEPT = 5000
_WHILE_EMPTY = {
    1: [muted("Quoth learns from a text, and then talks")],
    2: [muted("and writes in its voice.")],
    4: [muted("F1 has things to try.")],
}


class Transcript(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "choose(-1)"),
        Binding("down", "choose(1)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.outputs: deque[Output] = deque()
        self._drawn: deque[list[Line]] = deque()  # for each output
        self._rows: list[tuple[Output, Line]] = []
        self._chosen: Output | None = None
        self._columns = 0

    @property
    def chosen_number(self) -> int | None:
        """Of the line that the person has picked out, if any."""
        return self._chosen.number if self._chosen and self.has_focus else None

    @property
    def is_last_cut_off(self) -> bool:
        return bool(self._drawn) and len(self._drawn[-1]) > self.size.height > 0

    def add(self, output: Output) -> None:
        self.outputs.append(output)
        self._drawn.append(output.draw(self._columns) if self._columns else [])
        while len(self.outputs) > LINES_KEPT or (
            sum(map(len, self._drawn)) > ROWS_KEPT and len(self.outputs) > 1
        ):
            self.outputs.popleft()
            self._drawn.popleft()
        if output.number is not None:
            self._chosen = output
        self._lay_out()
        self._scroll_to_the_end()

    def clear(self) -> None:
        self.outputs.clear()
        self._drawn.clear()
        self._lay_out()

    def _lay_out(self) -> None:
        self._rows = []
        before = None
        for output, lines in zip(self.outputs, self._drawn, strict=True):
            if output is self._chosen and self.has_focus and lines:
                lines = with_footnote(lines, output.footnote, self._columns)
            if before and _needs_gap(before, output):
                self._rows.append((output, []))
            self._rows += [(output, line) for line in lines]
            before = output
        self.virtual_size = Size(0, len(self._rows))
        self.refresh()

    def _scroll_to_the_end(self) -> None:
        self.scroll_end(animate=False, immediate=True, force=True, x_axis=False)

    def on_resize(self) -> None:
        columns = self.scrollable_content_region.width - 2  # a margin each side
        if columns != self._columns and columns > 8:
            self._columns = columns
            self._drawn = deque(output.draw(columns) for output in self.outputs)
            self._lay_out()
        self._scroll_to_the_end()

    def render_line(self, y: int) -> Strip:
        row, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        line: Line = []
        marked = False
        if row < len(self._rows):
            output, line = self._rows[row]
            marked = output is self._chosen and self.has_focus and bool(line)
        elif not self._rows:
            line = _WHILE_EMPTY.get(row, [])
        drawn = Drawn(lambda _: [[Span("▌" if marked else " ", "key"), *line]])
        return Visual.to_strips(self, drawn, width, 1, self.visual_style, pad=True)[0]

    def action_choose(self, step: int) -> None:
        numbered = [output for output in self.outputs if output.number is not None]
        place = numbered.index(self._chosen) + step if self._chosen in numbered else -1
        if 0 <= place < len(numbered):
            self._choose(numbered[place])
        else:
            self.scroll_relative(y=step, animate=False)

    def _choose(self, chosen: Output | None) -> None:
        self._chosen = chosen
        self._lay_out()
        if rows := [row for row, (output, _) in enumerate(self._rows) if output is chosen]:
            top = min(max(self.scroll_offset.y, rows[-1] + 1 - self.size.height), rows[0])
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def on_click(self, event: events.Click) -> None:
        row = event.y + self.scroll_offset.y
        if row < len(self._rows) and self._rows[row][0].number is not None:
            self._choose(self._rows[row][0])

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.set_class(not self.is_vertical_scroll_end, "-scrolled-back")

    def watch_has_focus(self, has_focus: bool) -> None:
        """Only a chosen line shows its seed, and that may take a row."""
        super().watch_has_focus(has_focus)
        was_at_the_end = self.is_vertical_scroll_end
        self._lay_out()
        if was_at_the_end:
            self._scroll_to_the_end()


def _needs_gap(before: Output, after: Output) -> bool:
    is_an_answer = before.kind == "echo" or after.follows_on
    return not is_an_answer and not before.kind == after.kind == "note"
