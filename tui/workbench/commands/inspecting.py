"""Commands that look inside the model and its corpus."""

from corpora import Corpus
from lm import OptionError
from tui.workbench.commands.command import Call, SlashCommand
from tui.workbench.drawing import charts
from tui.workbench.drawing.lines import (
    Drawing,
    Span,
    definitions,
    heading,
    muted,
    paragraph,
    stacked,
)
from tui.workbench.models import measurements, trie_walk
from tui.workbench.models.slot import Loaded
from tui.workbench.text.figures import number, percent

_ROWS = 10
_WIDEST_FIGURES = 40


def _stats(call: Call) -> None:
    drawings = []
    for loaded in call.session.models():
        loaded.measurements.measure(call.progress)
        parts = [_narrow(stacked(figure.draw for figure in loaded.measurements.figures()))]
        if weights := loaded.model.describe_weights():
            parts.append(paragraph(muted("weights "), Span(weights)))
        drawings.append(stacked(parts))
    call.session.show(call.session.for_each_model(drawings))


def _narrow(draw: Drawing) -> Drawing:
    return lambda columns: draw(min(columns, _WIDEST_FIGURES))


def _glossary(call: Call) -> None:
    figures = call.session.main.require().measurements.figures()
    call.session.show(definitions([(one.name.strip(), one.meaning) for one in figures]))


def _charts(call: Call) -> None:
    found = call.session.main.require().measurements
    found.draw_charts(call.progress)
    for chart in found.charts():
        parts = [heading(chart.title), paragraph(muted(chart.meaning)), chart.draw]
        call.session.show(stacked(parts))


def _top(call: Call) -> None:
    order = call.count(call.model.order, call.model.order)
    call.session.show(measurements.most_frequent(call.model, order, _ROWS))


def _trie(call: Call) -> None:
    node = trie_walk.visit(call.model, trie_walk.path_of(call.model, call.text), _ROWS)
    table = [node.header, *map(node.row, node.children)] if node.children else []
    call.session.show(stacked([node.summary(), *table]))


def _probability(call: Call) -> None:
    given, _, word = call.text.rpartition(" ")
    name = f"P({word} | {given})" if given else f"P({word})"
    models = call.session.models()
    values = [loaded.model.probability(word, given or None) for loaded in models]
    drawings = [paragraph(Span(f"{name} = "), Span(f"{value:.5g}", "figure")) for value in values]
    call.session.show(call.session.for_each_model(drawings))


def _find(call: Call) -> None:
    found = call.model.find(call.text, _ROWS)
    parts = [
        paragraph(
            Span(one.before),
            Span(one.match, "run0"),
            Span(one.after),
            muted(f" ← {one.place}"),
            margin=[muted(" • ")],
        )
        for one in found.occurrences
    ]
    shown = f"; these are the first {len(parts)}" if found.count > len(parts) else ""
    total = f"Found {number(found.count)} time{'s' * (found.count != 1)}{shown}."
    call.session.show(stacked([*parts, paragraph(Span(total, "figure"))]))


def _rank(call: Call) -> None:
    lines = list(filter(None, map(str.strip, call.text.split("|"))))
    if len(lines) < 2:
        raise OptionError("give two sentences or more, with | between them")
    ranked = call.model.rank(lines)
    rows = [charts.Bar(one.text, one.share, percent(one.share)) for one in ranked]
    call.session.show(charts.bars(rows))


def _text_for(loaded: Loaded, call: Call) -> Corpus | None:
    return loaded.recipe.text_for(loaded.model, call.text, call.progress) if call.text else None


def _evaluate(call: Call) -> None:
    drawings = []
    for loaded in call.session.models():
        text = _text_for(loaded, call)
        found = loaded.model.evaluate(text, progress=call.progress)
        rows = [
            ("perplexity", number(found.perplexity)),
            ("known words only", number(found.perplexity_known)),
            ("unknown words", percent(found.oov_rate)),
            ("tokens", number(found.tokens)),
            ("bits a character", number(found.bits_per_character)),
            ("first guess right", percent(found.accuracy[0])),
            ("among first five", percent(found.accuracy[1])),
        ]
        if labelled := loaded.model.label_accuracy(text, progress=call.progress):
            rows.append(("label guessed right", percent(labelled.overall)))
        drawings.append(_narrow(stacked(measurements.Figure(*row, "").draw for row in rows)))
    call.session.show(call.session.for_each_model(drawings))


def _keystrokes(call: Call) -> None:
    loaded = call.session.main.require()
    found = loaded.model.keystrokes(_text_for(loaded, call), progress=call.progress)
    detail = f": {number(found.keys)} keys in place of {number(found.characters)}"
    call.session.show(paragraph(Span(f"{percent(found.savings)} saved", "figure"), Span(detail)))


COMMANDS = [
    SlashCommand("stats", "", "Show the model's figures", _stats),
    SlashCommand("glossary", "", "Say what each figure means", _glossary),
    SlashCommand("charts", "", "Draw perplexity by order, Zipf and more", _charts),
    SlashCommand("top", "[ORDER]", "List the most frequent n-grams", _top),
    SlashCommand("trie", "[CONTEXT]", "List what followed a context", _trie),
    SlashCommand("prob", "TEXT", "The last word's probability after the rest", _probability),
    SlashCommand("find", "TEXT", "Find a phrase in the corpus", _find),
    SlashCommand("rank", "TEXT | TEXT", "Say which sentence is likelier", _rank),
    SlashCommand("eval", "[SOURCE]", "Evaluate on held-out text, or on another", _evaluate),
    SlashCommand("keystrokes", "[SOURCE]", "Measure the keys that completion saves", _keystrokes),
]
