"""The model pane: its figures, and its charts where there is room."""

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll

from tui.app.widgets.canvas import Canvas
from tui.app.widgets.menu import Menu
from tui.workbench.drawing.lines import Drawing, Span, heading, muted, paragraph, stacked
from tui.workbench.models.measurements import Figure
from tui.workbench.session import Session

_ROWS_FOR_CHARTS = 20


class ModelPane(Vertical):
    def __init__(self, session: Session) -> None:
        super().__init__(id="model", classes="pane")
        self.menu = Menu(id="figures")
        self.menu.fill([paragraph(muted("No model yet."))])
        self.figures: list[Figure] = []
        self._charts = Canvas()
        self._scroller = VerticalScroll(self._charts, id="charts")
        self._session = session
        self.border_title = "Model"

    def compose(self) -> ComposeResult:
        yield self.menu
        yield self._scroller

    def on_resize(self) -> None:
        self.set_class(self.size.height >= _ROWS_FOR_CHARTS, "-tall")
        self.show_model()

    def show_model(self) -> None:
        loaded = self._session.main.loaded
        if loaded is None:
            return
        if (figures := loaded.measurements.figures()) != self.figures:
            self.figures = figures
            self.menu.fill(figure.draw for figure in figures)
        self.border_title = "Model of a sample" if loaded.is_sample else "Model"
        if not self.has_class("-tall"):
            return
        charts = loaded.measurements.charts()[:-1]  # the figures show the n-grams by order already
        parts = [stacked([paragraph(), heading(chart.title), chart.draw]) for chart in charts]
        self._charts.show(stacked(parts))
        if not loaded.measurements.charts_are_wanted:
            self._session.want_charts()

    def explanation(self) -> Drawing | None:
        if self.menu.highlighted is None or not self.figures:
            return None
        figure = self.figures[self.menu.highlighted]
        return paragraph(Span(figure.name.strip(), "heading"), muted(" · "), Span(figure.meaning))
