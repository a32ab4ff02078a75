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
from tui.workbench.drawing.lines import Span, definitions, heading, paragraph, stacked

_ABOUT = (
    "Quoth learns from a text which words follow which. Then it talks, finishes your lines and "
    "writes verse in that text's voice. All that it says is pieced together from the text."
)
_TO_TRY = [
    ("/talk Juliet", "Then say something. Ctrl+F gives the two of you the whole screen"),
    ("/sonnet love", "A sonnet on a subject. Ctrl+Y copies it"),
    ("/scene Romeo Juliet", "Two voices answer each other"),
    ("/open reviews", "Korean film reviews: type 정말 ㅈㅁ, and press Enter"),
    ("/add", "Your own text. With a chat export, you can talk to a friend's voice"),
    ("/about moon", "Then Ctrl+O shows whose words it stitched together"),
    ("/compare --order 2", "Beside it, plain n-grams: each word depends only on the one before"),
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
