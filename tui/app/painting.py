"""The one way by which text reaches the screen: never as markup, and with no control character."""

from rich.segment import Segment
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual

from tui.workbench.drawing.lines import Drawing, Line, Span
from tui.workbench.text.plain import plain

_STYLES = {
    "muted": "dim",
    "number": "dim",
    "heading": "bold $text-accent",
    "typed": "bold $text-primary",
    "figure": "bold",
    "chosen": "bold",
    "key": "bold $text-accent",
    "tab": "bold reverse $text-accent",
    "bar": "$text-primary",
    "thin": "$text-secondary",
    "good": "$text-success",
    "warn": "$text-warning",
    "bad": "$text-error",
    "changed": "bold underline $text-success",
    "surprise0": "$ink-0 on $shade-0",
    "surprise1": "$ink-1 on $shade-1",
    "surprise2": "$ink-2 on $shade-2",
    "surprise3": "bold $ink-3 on $shade-3",
    "run0": "underline $text-accent",
    "run1": "$text-primary",
    "run2": "bold $text-secondary",
}


def content(line: Line) -> Content:
    return Content.assemble(*((plain(text), _STYLES.get(role, "")) for text, role in line))


class Drawn(Visual):
    """A drawing as something that any widget can show, at whatever width it has."""

    def __init__(self, draw: Drawing) -> None:
        self.draw = draw

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        def segment(span: Span) -> Segment:
            own = options.get_style(_STYLES[span.role]) if span.role in _STYLES else Style()
            return Segment(plain(span.text), (style + own).rich_style)

        lines = self.draw(width)[:height]
        return [Strip(map(segment, line)).simplify().crop(0, width) for line in lines]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return len(self.draw(width))
