"""The commands that ask a model about given text: score, prob and tokenize."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import corpora
import lm
from tui.cli import output
from tui.cli.command import command
from tui.cli.parameters import (
    base_option,
    check_one_standard_input,
    json_flag,
    open_model,
    takes_source,
)
from tui.workbench.figures import percent
from tui.workbench.recipe import Recipe

if TYPE_CHECKING:
    from lm import Model

_file_argument = click.argument("file", default="-", type=click.Path(readable=False))


class Logarithms:
    """Shows a log10 in the base that was asked for. JSON always has `log10` too."""

    def __init__(self, base: str) -> None:
        self.name = f"log{base}"
        self._factor = 1 / math.log10(int(base))

    def text(self, log10: float) -> str:
        return f"{log10 * self._factor + 0:.6f}"

    def record(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {self.name: fields["log10"] * self._factor}


@command(
    "score",
    "echo 'Thou art a villain.' | quoth score shakespeare --tokens",
    "printf 'I love thee\\nI thee love\\n' | quoth score shakespeare --rank",
)
@takes_source()
@_file_argument
@click.option("--tokens", is_flag=True, help="Each token's score, matched order and unknown mark.")
@click.option("--rank", is_flag=True, help="Order the lines as alternatives, the likeliest first.")
@base_option
@json_flag
def score(recipe: Recipe, file: str, tokens: bool, rank: bool, base: str, as_json: bool) -> None:
    """Score each line of FILE or standard input.

    The columns, tab-separated: log-probability, perplexity, tokens, unknown words, the line.
    """
    if tokens and rank:
        raise click.UsageError("--tokens and --rank cannot be used together")
    model, batches = _open_with_lines(recipe, file)
    logs = Logarithms(base)
    if rank:
        ranked = model.rank(line for lines in batches for line in lines)
        if as_json:
            output.records(logs.record(asdict(one)) for one in ranked)
        else:
            output.columns([logs.text(one.log10), percent(one.share), one.text] for one in ranked)
        return
    for lines in batches:
        _print_scores(model, lines, logs, tokens, as_json)


def _print_scores(
    model: "Model", lines: list[str], logs: Logarithms, tokens: bool, as_json: bool
) -> None:
    scores = model.score(lines)
    arrays = (scores.log10, scores.line_perplexities, scores.tokens, scores.oov)
    rows = zip(*(array.tolist() for array in arrays), lines, strict=True)
    if as_json:
        keys = ("log10", "perplexity", "tokens", "oov", "text")
        records = [logs.record(dict(zip(keys, row, strict=True))) for row in rows]
        for record, scored in zip(
            records, model.score_tokens(lines) if tokens else (), strict=False
        ):
            record["by_token"] = [logs.record(asdict(token)) for token in scored]
        output.records(records)
        return
    totals = (
        (logs.text(log10), f"{perplexity:.2f}", str(count), str(oov), line)
        for log10, perplexity, count, oov, line in rows
    )
    if not tokens:
        output.columns(totals)
        return
    for total, scored in zip(totals, model.score_tokens(lines), strict=True):
        output.columns([total])
        output.table(
            (
                ["", one.token, logs.text(one.log10), "unknown" if one.oov else f"{one.order}-gram"]
                for one in scored
            ),
            align="<<>",
        )


@command("prob", "quoth prob romeo art --given thou --order 2 --smoothing mle")
@takes_source()
@click.argument("word")
@click.option("--given", metavar="TEXT", help="The words before it. '' is a sentence's start.")
@click.option("--at-start", is_flag=True, help="The given words open a sentence.")
@json_flag
def prob(recipe: Recipe, word: str, given: str | None, at_start: bool, as_json: bool) -> None:
    """Show the probability of a word, alone or after others."""
    model = open_model(recipe)
    probability = model.probability(word, given, at_start=at_start)
    if as_json:
        output.records([{"probability": probability}])
    else:
        output.lines([f"{probability:.6g}"])


@command("tokenize", "echo 'Wherefore art thou Romeo?' | quoth tokenize romeo")
@takes_source()
@_file_argument
@click.option("--tags", is_flag=True, help="Show parts of speech, for the okt tokenizer.")
@json_flag
def tokenize(recipe: Recipe, file: str, tags: bool, as_json: bool) -> None:
    """Show each line of FILE or standard input as the model's tokens."""
    model, batches = _open_with_lines(recipe, file)
    if tags and model.tokenizer != "okt":
        raise click.UsageError(f"--tags needs the okt tokenizer, not {model.tokenizer}")
    for lines in batches:
        records = [{"tokens": tokens} for tokens in model.tokenize(lines)]
        for record, line in zip(records, lines if tags else (), strict=False):
            record["tags"] = [tag for _, tag in lm.tag(line)]
        if as_json:
            output.records(records)
        else:  # token, or token/Tag
            words = (zip(*record.values(), strict=True) for record in records)
            output.text(" ".join(map("/".join, line)) for line in words)


def _open_with_lines(recipe: Recipe, file: str) -> "tuple[Model, Iterator[list[str]]]":
    check_one_standard_input(recipe, file)
    return open_model(recipe), corpora.read_lines(
        file, encoding=recipe.encoding, on_note=output.note
    )


COMMANDS = [score, prob, tokenize]
