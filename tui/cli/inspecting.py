"""The commands that look inside a model: stats, ngrams and find."""

from dataclasses import asdict

import click

from tui.cli import output
from tui.cli.command import command
from tui.cli.parameters import base_option, json_flag, open_model, refuse_unused, takes_source
from tui.cli.scoring import Logarithms
from tui.workbench.models.recipe import NGRAM_OPTIONS, Recipe
from tui.workbench.text.figures import ABSENT, counted, number

_LABELS_SHOWN = 8
_NGRAMS_ON_A_TERMINAL = 20


@command("stats", "quoth stats shakespeare")
@takes_source()
@json_flag
def stats(recipe: Recipe, as_json: bool) -> None:
    """Show a model's size and settings."""
    model = open_model(recipe)
    found, labels = model.stats(), model.labels
    if as_json:
        output.records([asdict(found) | {"labels": labels}])
        return
    rows = [
        ["model", f"order {found.order}, {found.smoothing}, {found.tokenizer} tokenizer"],
        ["sentences", number(found.sentences)],
        ["tokens", number(found.tokens)],
        ["vocabulary", number(found.vocabulary)],
        *([f"{order}-grams", number(size)] for order, size in enumerate(found.ngrams, 1)),
    ]
    if found.weights:
        rows.append(["weights", model.describe_weights()])
    if labels:
        more = f" and {len(labels) - _LABELS_SHOWN:,} more" * (len(labels) > _LABELS_SHOWN)
        rows.append(["labels", ", ".join(list(labels)[:_LABELS_SHOWN]) + more])
    output.table(rows)


@command(
    "ngrams",
    "quoth ngrams romeo -n 2 --top 10",
    "quoth ngrams romeo -n 2 --sentence 'Thou art a villain.'",
)
@takes_source()
@click.option("-n", "length", type=int, metavar="ORDER", help="Default: the model's order.")
@click.option("--top", type=int, metavar="N", help="Default: 20 on a terminal, else all.")
@click.option("--sentence", metavar="TEXT", help="List this sentence's n-grams instead.")
@base_option
@json_flag
def ngrams(
    recipe: Recipe,
    length: int | None,
    top: int | None,
    sentence: str | None,
    base: str,
    as_json: bool,
) -> None:
    """List n-grams, the most frequent first.

    The columns, tab-separated: count, log-probability of the last token, the n-gram.
    """
    if sentence is not None and top is not None:
        raise click.UsageError("--top cannot go with --sentence, whose n-grams are all listed")
    model = open_model(recipe)
    if (
        length is not None
        and length > model.order
        and model.options
        and "order" not in recipe.options
    ):
        model = model.refit(order=length, progress=output.progress)
    if top is None and output.is_terminal():
        top = _NGRAMS_ON_A_TERMINAL
    found = (
        model.ngrams(length, top) if sentence is None else model.sentence_ngrams(sentence, length)
    )
    logs = Logarithms(base)
    if as_json:
        output.records(logs.record(ngram._asdict()) for ngram in found)
    else:
        output.columns(
            (ABSENT if count is None else str(count), logs.text(log10), " ".join(tokens))
            for tokens, count, log10, _ in found
        )


@command("find", "quoth find shakespeare 'wherefore art thou'")
@takes_source()
@click.argument("text")
@click.option("--top", type=int, default=20, metavar="N", help="Places to show. Default: 20.")
@json_flag
def find(recipe: Recipe, text: str, top: int, as_json: bool) -> None:
    """Show where a phrase occurs, whatever its case and punctuation."""
    unused = NGRAM_OPTIONS | {"min_count", "max_vocabulary", "vocabulary"}
    refuse_unused({*recipe.options, *recipe.given} & unused, "find searches the text itself")
    found = open_model(recipe, for_writing=True).find(text, top)
    if as_json:
        output.records(asdict(place) | {"count": found.count} for place in found.occurrences)
    else:
        output.text(f"{o.before}[{o.match}]{o.after}  ({o.place})" for o in found.occurrences)
    shown = f"; --top shows more than {top}" * (found.count > top)
    output.note(counted(found.count, "occurrence") + shown)


COMMANDS = [stats, ngrams, find]
