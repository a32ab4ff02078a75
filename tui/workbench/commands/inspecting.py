"""Commands that look inside the model and its corpus."""

from corpora import Corpus
from lm import OptionError
from tui.workbench import charts, modes, survey, trie_walk
from tui.workbench.commands.command import Call, Command
from tui.workbench.figures import number, percent
from tui.workbench.lines import Drawing, Span, definitions, heading, muted, paragraph, stacked
from tui.workbench.slot import Loaded

_ROWS = 10
_WIDEST_FIGURES = 40


def _stats(call: Call) -> None:
    models = call.session.models()
    drawings = []
    for loaded in models:
        loaded.survey.measure(call.progress)
        parts = [_narrow(stacked(figure.draw for figure in loaded.survey.figures()))]
        if weights := loaded.model.describe_weights():
            parts.append(paragraph(muted("weights "), Span(weights)))
        drawings.append(stacked(parts))
    call.session.show(modes.for_each(models, drawings))


def _narrow(draw: Drawing) -> Drawing:
    return lambda columns: draw(min(columns, _WIDEST_FIGURES))


def _glossary(call: Call) -> None:
    figures = call.session.main.require().survey.figures()
    call.session.show(definitions([(one.name.strip(), one.meaning) for one in figures]))


def _charts(call: Call) -> None:
    found = call.session.main.require().survey
    found.draw_charts(call.progress)
    for chart in found.charts():
        parts = [heading(chart.title), paragraph(muted(chart.meaning)), chart.draw]
        call.session.show(stacked(parts))


def _top(call: Call) -> None:
    order = call.count(call.model.order, call.model.order)
    call.session.show(survey.most_frequent(call.model, order, _ROWS))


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
    call.session.show(modes.for_each(models, drawings))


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
    models = call.session.models()
    drawings = []
    for loaded in models:
        found = loaded.model.evaluate(_text_for(loaded, call), progress=call.progress)
        rows = [
            ("perplexity", number(found.perplexity)),
            ("known words only", number(found.perplexity_known)),
            ("unknown words", percent(found.oov_rate)),
            ("tokens", number(found.tokens)),
            ("bits a character", number(found.bits_per_character)),
            ("first guess right", percent(found.accuracy[0])),
            ("among first five", percent(found.accuracy[1])),
        ]
        drawings.append(_narrow(stacked(survey.Figure(*row, "").draw for row in rows)))
    call.session.show(modes.for_each(models, drawings))


def _keystrokes(call: Call) -> None:
    loaded = call.session.main.require()
    found = loaded.model.keystrokes(_text_for(loaded, call), progress=call.progress)
    detail = f": {number(found.keys)} keys in place of {number(found.characters)}"
    call.session.show(paragraph(Span(f"{percent(found.savings)} saved", "figure"), Span(detail)))


COMMANDS = [
    Command("stats", "", "Show the model's figures", _stats),
    Command("glossary", "", "Say what each figure means", _glossary),
    Command("charts", "", "Draw perplexity by order, Zipf and more", _charts),
    Command("top", "[ORDER]", "List the most frequent n-grams", _top),
    Command("trie", "[CONTEXT]", "List what followed a context", _trie),
    Command("prob", "TEXT", "The last word's probability after the rest", _probability),
    Command("find", "TEXT", "Find a phrase in the corpus", _find),
    Command("rank", "TEXT | TEXT", "Say which sentence is likelier", _rank),
    Command("eval", "[SOURCE]", "Evaluate on held-out text, or on another", _evaluate),
    Command("keystrokes", "[SOURCE]", "Measure the keys that completion saves", _keystrokes),
]
