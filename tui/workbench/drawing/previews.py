"""A corpus before it is trained on: what the catalog says of it, and how it will be read."""

from corpora import Entry, Preview
from corpora.options import LAYOUTS
from tui.workbench.drawing.lines import Drawing, Span, muted, paragraph, stacked
from tui.workbench.text.figures import number

SENTENCES = 8
_LONGEST_SENTENCE = 300


def of_entry(entry: Entry) -> Drawing:
    state = "" if entry.ready or entry.own else "downloaded when chosen"
    facts = [entry.language, entry.size, entry.source, entry.licence, state]
    return stacked(
        [
            paragraph(Span(entry.name, "heading"), muted(" · "), Span(entry.description)),
            paragraph(muted(" · ".join(filter(None, facts)))),
        ]
    )


def layout_offer(preview: Preview) -> str:
    """For text whose layout was judged, how to overrule that."""
    if "layout" not in preview.detected:
        return ""
    return f"To read it another way: --layout {'|'.join(LAYOUTS[1:])}"


def of_sentences(preview: Preview) -> Drawing:
    facts = [f"{aspect}: {value}" for aspect, value in preview.detected.items()]
    facts += [f"{number(preview.files)} files"] * (preview.files > 1)
    parts = [paragraph(Span(preview.name, "heading"), muted(" · ".join(["", *facts])))]
    if preview.dropped:
        where = "" if preview.complete else " of the start"
        counts = ", ".join(f"{one.reason} ({number(one.count)})" for one in preview.dropped)
        parts.append(paragraph(Span(f"Left out{where}: {counts}", "warn")))
    for sentence, labels in zip(preview.sentences, preview.labels, strict=True):
        text = sentence[:_LONGEST_SENTENCE] + "…" * (len(sentence) > _LONGEST_SENTENCE)
        names = ", ".join(filter(None, labels.values()))
        parts.append(paragraph(Span(text), muted(names and f" ← {names}"), margin=[muted("• ")]))
    if offer := layout_offer(preview):
        parts.append(paragraph(muted(offer)))
    return stacked(parts if preview.sentences else [*parts, paragraph(muted("It has no text."))])
