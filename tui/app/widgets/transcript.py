"""What has been said so far. It keeps only the latest replies, and paints only what shows."""

from collections import deque
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from tui.app.painting import Drawn
from tui.workbench.author import LINES_KEPT
from tui.workbench.events import Reply
from tui.workbench.lines import Line, Span, muted, text_of

ROWS_KEPT = 5000
_WHILE_EMPTY = {
    1: [muted("Quoth learns which words follow which")],
    2: [muted("in a text, and then writes more.")],
    4: [muted("F1 has things to try.")],
}


class Transcript(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "choose(-1)"),
        Binding("down", "choose(1)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.replies: deque[Reply] = deque()
        self._heights: deque[int] = deque()
        self._rows: list[tuple[Reply, Line]] = []
        self._chosen: Reply | None = None
        self._columns = 0

    @property
    def chosen_number(self) -> int | None:
        """Of the line that the person has picked out, if any."""
        return self._chosen.number if self._chosen and self.has_focus else None

    def add(self, reply: Reply) -> None:
        self._append(reply)
        while len(self.replies) > LINES_KEPT or (
            len(self._rows) > ROWS_KEPT and len(self.replies) > 1
        ):
            self.replies.popleft()
            del self._rows[: self._heights.popleft()]
        if reply.number is not None:
            self._chosen = reply
        self._rows_changed()

    def clear(self) -> None:
        self._redraw([])

    def _append(self, reply: Reply) -> None:
        lines = reply.draw(self._columns) if self._columns else []
        # A last row that holds only a seed, far to the right, is gap enough.
        spaced = not self._rows or text_of(self._rows[-1][1]).startswith(" " * 16)
        if not spaced and _needs_gap(self.replies[-1], reply):
            lines = [[], *lines]
        self.replies.append(reply)
        self._heights.append(len(lines))
        self._rows += [(reply, line) for line in lines]

    def _redraw(self, replies: list[Reply]) -> None:
        self.replies, self._heights, self._rows = deque(), deque(), []
        for reply in replies:
            self._append(reply)
        self._rows_changed()

    def _rows_changed(self) -> None:
        self.virtual_size = Size(0, len(self._rows))
        self.scroll_end(animate=False, immediate=True, force=True, x_axis=False)
        self.refresh()

    def on_resize(self) -> None:
        columns = self.scrollable_content_region.width - 2  # a margin each side
        if columns != self._columns and columns > 8:
            self._columns = columns
            self._redraw(list(self.replies))
        else:
            self._rows_changed()

    def render_line(self, y: int) -> Strip:
        row, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        line: Line = []
        marked = False
        if row < len(self._rows):
            reply, line = self._rows[row]
            marked = reply is self._chosen and self.has_focus and bool(line)
        elif not self._rows:
            line = _WHILE_EMPTY.get(row, [])
        drawn = Drawn(lambda _: [[Span("▌" if marked else " ", "key"), *line]])
        return Visual.to_strips(self, drawn, width, 1, self.visual_style, pad=True)[0]

    def action_choose(self, step: int) -> None:
        written = [reply for reply in self.replies if reply.number is not None]
        place = written.index(self._chosen) + step if self._chosen in written else -1
        if not 0 <= place < len(written):
            self.scroll_relative(y=step, animate=False)
            return
        self._chosen = written[place]
        rows = [row for row, (reply, _) in enumerate(self._rows) if reply is self._chosen]
        top = min(max(self.scroll_offset.y, rows[-1] + 1 - self.size.height), rows[0])
        self.scroll_to(y=top, animate=False)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        row = event.y + self.scroll_offset.y
        if row < len(self._rows) and self._rows[row][0].number is not None:
            self._chosen = self._rows[row][0]
            self.refresh()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()


def _needs_gap(before: Reply, after: Reply) -> bool:
    return before.kind != "echo" and not before.kind == after.kind == "note"
