"""What to offer for the line being typed: the model's words, or commands and their arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.workbench.drawing.lines import Drawing, Line, Span, bar, fit, muted
from tui.workbench.text.figures import percent, width

SHOWN = 5
GUESSED = "guessed"  # the remark on a word that the corpus lacks


class Choice(NamedTuple):
    line: str  # the whole line once it is taken
    label: str
    probability: float | None = None
    remark: str = ""
    group: str = ""  # a heading to list it under


class Offer(NamedTuple):
    suggestions: Sequence[Choice] = ()
    ghost: str = ""  # to show after the cursor
    rivals: Sequence[Choice] | None = None  # the other model's, while two are compared


def listing(suggestions: Sequence[Choice], chosen: int | None = None) -> Drawing:
    """A row each, with a bar for its probability, or else with its remark."""
    longest = max((width(one.label) for one in suggestions), default=0)

    def draw(columns: int) -> list[Line]:
        lines = []
        for index, (_, label, probability, remark, _) in enumerate(suggestions):
            marked = index == chosen
            role = "chosen" if marked else "muted" * (remark == GUESSED)
            line = [Span("▸ " if marked else "  ", "key"), Span(label, role)]
            if probability is None:
                names = min(longest + 4, columns)
                lines.append(fit([*fit(line, names), muted(remark)] if remark else line, columns))
                continue
            room = min(columns, 64) - 7
            names = min(max(longest + 3, room // 3), room - 3)
            length = bar(probability, room - names, "bar" if marked or chosen is None else "thin")
            lines.append([*fit(line, names), length, muted(percent(probability).rjust(7))])
        return lines

    return draw
