"""A widget that shows a drawing."""

from textual.widget import Widget

from tui.app.painting import Drawn
from tui.workbench.drawing.lines import Drawing, stacked


class Canvas(Widget):
    def __init__(self, draw: Drawing | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw or stacked([])

    def show(self, draw: Drawing) -> None:
        """Sends nothing to the terminal if it looks the same as before."""
        width = self.content_size.width
        before, self._draw = self._draw, draw
        if not width:
            self.refresh(layout=self.display)
        elif (old := before(width)) != (new := draw(width)):
            self.refresh(layout=len(old) != len(new) and self.styles.is_auto_height)

    def render(self) -> Drawn:
        return Drawn(self._draw)
