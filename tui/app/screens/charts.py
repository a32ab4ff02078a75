"""F7: the model's charts, with room to breathe."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from tui.app import keys
from tui.app.painting import content
from tui.app.screens.overlay import Overlay
from tui.app.widgets.bars import KeyBar
from tui.app.widgets.canvas import Canvas
from tui.workbench.drawing.lines import Line, Span, heading, muted, paragraph, side_by_side, stacked
from tui.workbench.events import Changed
from tui.workbench.session import Session

_COLUMNS_FOR_TWO = 70


class ChartsScreen(Overlay[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f7", "close")]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._canvas = Canvas()
        self._page = VerticalScroll(self._canvas, classes="page")

    def compose(self) -> ComposeResult:
        yield self._page
        yield KeyBar([keys.CLOSE, keys.SCROLL])

    def on_mount(self) -> None:
        self.changed(Changed("model"))

    def changed(self, event: Changed) -> None:
        loaded = self._session.main.loaded
        if loaded is None or event.topic not in ("model", "figures"):
            return
        if event.topic == "model":
            self._session.want_charts()
        curve, zipf, frequent, sizes = (
            stacked([heading(title), paragraph(muted(meaning)), draw, paragraph()])
            for title, meaning, draw in loaded.measurements.charts()
        )
        left, right = stacked([curve, sizes]), stacked([zipf, frequent])

        def draw(columns: int) -> list[Line]:
            roomy = columns >= _COLUMNS_FOR_TWO
            whole = side_by_side(left, right, "    ") if roomy else stacked([left, right])
            return whole(columns)[:-1]

        self._page.border_title = content([Span(f"Charts · {loaded.title}")])
        self._canvas.show(draw)
