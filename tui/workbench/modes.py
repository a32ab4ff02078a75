"""What Enter does with a line that is no command: write, chat or score."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lm.progress import Progress
from tui.workbench import charts
from tui.workbench.events import Reply
from tui.workbench.figures import number
from tui.workbench.lines import Drawing, Span, fit, muted, paragraph, side_by_side, stacked
from tui.workbench.slot import Loaded
from tui.workbench.written import Ask, Written

if TYPE_CHECKING:
    from tui.workbench.session import Session

HINTS = {
    "write": "Type a few words, or just press Enter",
    "chat": "Say something, and the corpus answers",
    "score": "Type a sentence to see what surprises it",
}


def answer(session: "Session", text: str, progress: Progress) -> None:
    if session.settings.mode == "chat":
        chat(session, text)
    elif session.settings.mode == "score":
        score(session, text, progress)
    else:
        ask = Ask(text if text.strip() else "", controls=session.settings.controls)
        line = write(session, ask, progress)[0]
        ends_in_mid_word = line.text[len(text) :][:1].isalnum()
        session.words.learn(text.rpartition(" ")[0] if ends_in_mid_word else text)


def write(
    session: "Session", ask: Ask, progress: Progress, models: Sequence[Loaded] = ()
) -> list[Written]:
    """A line from each model, all with the same seed."""
    models = models or session.models()
    seed = session.author.next_seed()
    lines = [session.author.write(loaded, ask, seed, progress) for loaded in models]
    _show_lines(session, models, lines)
    return lines


def chat(session: "Session", message: str, *, echo: bool = True) -> None:
    models = session.models()
    if echo and message.strip():
        said = paragraph(Span(message, "typed"), margin=[Span("you ", "key")])
        session.tell(Reply("echo", said))
    _show_lines(session, models, session.author.answer(models, message))
    session.words.learn(message)


def score(session: "Session", text: str, progress: Progress) -> None:
    if not text.strip():
        session.note("Type a sentence to score.")
        return
    models = session.models()
    drawings = [scored(loaded, text) for loaded in models]
    progress("Scoring", 1, 1)
    session.show(for_each(models, drawings))
    session.words.learn(text)


def scored(loaded: Loaded, text: str) -> Drawing:
    """On a Korean model this may wait for Java."""
    (tokens,) = loaded.model.score_tokens([text])
    scores = loaded.model.score([text])
    summary = [f"{number(charts.bits(scores.log10[0]), 1)} bits"]
    if scores.perplexity is not None:
        summary.append(f"perplexity {number(scores.perplexity, 1)}")
    if scores.oov[0]:
        summary.append(f"{scores.oov[0]} unknown")
    return stacked([charts.surprise(text, tokens), paragraph(Span(" · ".join(summary), "figure"))])


def for_each(models: Sequence[Loaded], drawings: Sequence[Drawing]) -> Drawing:
    """Two stand side by side, each under its model's name."""
    if len(drawings) == 1:
        return drawings[0]

    def titled(title: str, draw: Drawing) -> Drawing:
        return lambda columns: [fit([muted(title)], columns), *draw(columns)]

    left, right = map(titled, (loaded.title for loaded in models), drawings)
    return side_by_side(left, right)


def _show_lines(session: "Session", models: Sequence[Loaded], lines: list[Written]) -> None:
    drawing = for_each(models, [line.draw for line in lines])
    session.tell(Reply("result", drawing, lines[0].number, "\t".join(line.text for line in lines)))
