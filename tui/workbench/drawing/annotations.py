"""A line with something marked on each word: its surprise, its stresses, its pull or its fix."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from tui.workbench.drawing.charts import spelled
from tui.workbench.drawing.lines import (
    Drawing,
    Line,
    Span,
    fit,
    muted,
    paragraph,
    stacked,
    width_of,
)
from tui.workbench.text.figures import percent, width

if TYPE_CHECKING:
    from lm.classifying.classifier import Classification, Pull
    from lm.fixing.edits import Fixed
    from lm.measures.scores import TokenScore
    from lm.verse.scanning import Scansion

_SURPRISING_BITS = (4, 8, 12)
_NOTICEABLE_PULL = 0.3  # in log odds
_PULLS_NAMED = 4


def interlinear(pairs: Sequence[tuple[Span, Span]], margin: Line | None = None) -> Drawing:
    """Each word over its mark. The margin stands before the first row, and indents the rest."""
    indent = Span(" " * width_of(margin or []))

    def draw(columns: int) -> list[Line]:
        columns -= len(indent.text)
        lines: list[Line] = [[*(margin or [])], [indent]]
        used = 0
        for word, mark in pairs:
            cell = min(max(width(word.text), width(mark.text)), columns)
            if used + cell > columns:
                lines += [[indent], [indent]]
                used = 0
            gap = Span(" " * bool(used))
            lines[-2] += [gap, *fit([word], cell)]
            lines[-1] += [gap, *fit([mark], cell)]
            used += cell + 1
        return lines

    return draw


def bits(log10: float) -> float:
    return abs(log10) * math.log2(10)


def surprise(text: str, scores: "Sequence[TokenScore]") -> Drawing:
    """Each token, shaded, over its surprise in bits. A question mark follows an unknown one's."""
    pairs, place = [], 0
    for score in scores:  # the model folds case, but the capitals are shown as typed
        word, rest = spelled([score.token]), text[place:].lstrip()
        typed = rest[: len(word)] if rest[: len(word)].lower() == word else word
        place = len(text) - len(rest) + len(word)
        size = bits(score.log10)
        figure = (f"{size:.1f}" if size < math.inf else "∞") + "?" * score.oov
        role = f"surprise{sum(size >= step for step in _SURPRISING_BITS)}"
        pairs.append((Span(typed, role), muted(figure)))
    return interlinear(pairs)


def stresses(text: str, scansion: "Scansion", margin: Line | None = None) -> Drawing:
    """`/` under a word is a stressed syllable and `x` an unstressed one. A tick: the line scans."""
    if not scansion.words:
        return paragraph(Span(text), margin=margin)
    starts = [0, *(word.start for word in scansion.words[1:]), len(text)]
    pairs = [
        (Span(text[start:stop].strip()), Span(word.stresses, "bar"))
        for word, (start, stop) in zip(scansion.words, pairwise(starts), strict=True)
    ]
    if scansion.scans:
        word, mark = pairs[-1]
        pairs[-1] = word, mark._replace(text=f"{mark.text} ✓")
    return interlinear(pairs, margin)


def classification(text: str, found: "Classification", pulls: "Sequence[Pull]") -> Drawing:
    """The likeliest label, with the words that pulled most towards it and towards the next."""
    ranked = sorted(pulls, key=lambda pull: -pull.strength)
    strong = [pull for pull in ranked if pull.strength >= _NOTICEABLE_PULL] or ranked[:1]
    line = [Span(f"{found.label} {percent(found.probability, 0)}", "figure")]
    for label in dict.fromkeys([found.label, *(pull.label for pull in strong)]):
        words = [text[pull.start : pull.stop] for pull in strong if pull.label == label]
        if label != found.label:
            line.append(muted(f" · {label}"))
        if words:
            role = "bar" if label == found.label else "warn"
            line += [muted(" ← "), Span(" ".join(words[:_PULLS_NAMED]), role)]
    return paragraph(*line)


def fixes(fixed: "Fixed", margin: Line) -> Drawing:
    """The fixed line with its changes marked, and under it what each changed word was."""
    text, line, listed, done = fixed.text, [], [], 0
    for change in fixed.changes:
        now = text[change.start : change.stop]
        line += [Span(text[done : change.start]), Span(now.replace(" ", "␣"), "changed")]
        if not now:
            line.append(Span("‿", "changed"))
        elif now.strip():
            listed.append(f"{change.was} → {now}")
        done = change.stop
    added = sum(not change.was for change in fixed.changes)
    removed = sum(change.start == change.stop for change in fixed.changes)
    listed += [f"␣ {added} put in"] * bool(added) + [f"‿ {removed} taken out"] * bool(removed)
    summary = muted(" · ".join(listed) or "Nothing to fix.")
    indent = [Span(" " * width_of(margin))]
    marked = paragraph(*line, Span(text[done:]), margin=margin)
    return stacked([marked, paragraph(summary, margin=indent)])
