"""F1: what this is, the keys and the commands."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from tui.app import keys
from tui.app.screens.overlay import Overlay
from tui.app.widgets.bars import KeyBar
from tui.app.widgets.canvas import Canvas
from tui.workbench.commands import table
from tui.workbench.lines import Span, definitions, heading, paragraph, stacked

_ABOUT = (
    "Quoth counts which words follow which in a text, and guesses from that what comes next. "
    "The order is how many words it takes in at once: 1 babbles, 3 improvises, 5 recites."
)
_TO_TRY = [
    ("wherefore art th", "Watch the completions, then press Enter"),
    ("/about moon", "Then Ctrl+O shows whose words it stitched together"),
    ("/label Juliet", "Then F3, to talk to her"),
    ("/compare --order 1", "See what context is worth"),
    ("/open reviews", "Korean movie reviews: type 정말 재"),
]


class HelpScreen(Overlay[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1", "close")]

    def compose(self) -> ComposeResult:
        sections = {
            "Things to try": _TO_TRY,
            "At the prompt": keys.AT_THE_PROMPT,
            "Anywhere": [(key.spelled, key.meaning) for key in keys.MAIN],
            "In the corpus pane": keys.IN_THE_CORPUS_PANE,
        }
        parts = [paragraph(Span(_ABOUT))]
        for title, rows in sections.items():
            parts += [paragraph(), heading(title), definitions(rows)]
        text = stacked([*parts, paragraph(), table.reference()])
        with VerticalScroll(Canvas(text), classes="page") as page:
            page.border_title = "Help"
        yield KeyBar([keys.CLOSE, keys.SCROLL])
