"""The commands that ask a model about given text: score, prob and tokenize."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import lm
from corpora.options import ReadOptions
from lm.options import is_verbatim
from tui.cli import output
from tui.cli.command import command, unread_options
from tui.cli.parameters import (
    base_option,
    check_one_standard_input,
    json_flag,
    open_model,
    takes_source,
)
from tui.workbench.models.recipe import Recipe
from tui.workbench.text.figures import percent

if TYPE_CHECKING:
    from corpora.filtering.batches import Records
    from corpora.filtering.source import RecordFile
    from lm import Model
    from lm.measures.scores import Ranked, Scores, TokenScore

file_argument = click.argument("file", default="-", type=click.Path(readable=False))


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
@file_argument
@click.option("--tokens", is_flag=True, help="Each token's score, matched order and unknown mark.")
@click.option("--rank", is_flag=True, help="Order the lines as alternatives, the likeliest first.")
@click.option("--no-start", is_flag=True, help="A line begins in mid-sentence.")
@click.option("--no-end", is_flag=True, help="Leave out the sentence's end.")
@click.option("--blend", is_flag=True, help="Score by completion's blend: better, and far slower.")
@base_option
@json_flag
def score(
    recipe: Recipe,
    file: str,
    tokens: bool,
    rank: bool,
    no_start: bool,
    no_end: bool,
    blend: bool,
    base: str,
    as_json: bool,
) -> None:
    """Score each line or record of FILE or standard input.

    The columns, tab-separated: log-probability, perplexity, tokens, unknown words, the text.
    In JSON Lines, CSV or Parquet, --column names the text, which is scored line by line.
    """
    from lm.measures.documents import rank_documents, score_document_tokens, score_documents

    if tokens and rank:
        raise click.UsageError("--tokens and --rank cannot be used together")
    logs, ends = Logarithms(base), (not no_start, not no_end)
    with open_with_texts(recipe, file) as (model, batches):
        fit = model.blended_fit if blend else model.fit
        if rank:
            texts = [text for batch in batches for text in batch.to_pylist()]
            _print_ranks(rank_documents(fit, texts, *ends), logs, as_json)
        for batch in batches:
            texts = batch.to_pylist()
            by_token = score_document_tokens(fit, texts, *ends) if tokens else None
            _print_scores(texts, score_documents(fit, batch, *ends), by_token, logs, as_json)


def _print_ranks(ranked: "list[Ranked]", logs: Logarithms, as_json: bool) -> None:
    if as_json:
        output.records(logs.record(asdict(one)) for one in ranked)
    else:
        output.columns([logs.text(one.log10), percent(one.share), one.text] for one in ranked)


def _print_scores(
    lines: list[str],
    scores: "Scores",
    by_token: "list[list[TokenScore]] | None",
    logs: Logarithms,
    as_json: bool,
) -> None:
    arrays = (scores.log10, scores.line_perplexities, scores.tokens, scores.oov)
    rows = zip(*(array.tolist() for array in arrays), lines, strict=True)
    if as_json:
        keys = ("log10", "perplexity", "tokens", "oov", "text")
        records = [logs.record(dict(zip(keys, row, strict=True))) for row in rows]
        for record, scored in zip(records, by_token or (), strict=False):
            record["by_token"] = [logs.record(asdict(token)) for token in scored]
        output.records(records)
        return
    totals = (
        (logs.text(log10), f"{perplexity:.2f}", str(count), str(oov), line)
        for log10, perplexity, count, oov, line in rows
    )
    if by_token is None:
        output.columns(totals)
        return
    for total, scored in zip(totals, by_token, strict=True):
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
@file_argument
@click.option("--tags", is_flag=True, help="Show parts of speech, for the okt tokenizer.")
@json_flag
def tokenize(recipe: Recipe, file: str, tags: bool, as_json: bool) -> None:
    """Show each line of FILE or standard input as the model's tokens."""
    with open_with_texts(recipe, file) as (model, batches):
        if tags and model.tokenizer != "okt":
            raise click.UsageError(f"--tags needs the okt tokenizer, not {model.tokenizer}")
        for batch in batches:
            _print_tokens(model, batch.to_pylist(), tags, as_json)


def _print_tokens(model: "Model", lines: list[str], tags: bool, as_json: bool) -> None:
    records = [{"tokens": tokens} for tokens in model.tokenize(lines)]
    for record, line in zip(records, lines if tags else (), strict=False):
        record["tags"] = [tag for _, tag in lm.tag(line)]
    if as_json:
        output.records(records)
    else:  # token, or token/Tag
        words = (zip(*record.values(), strict=True) for record in records)
        output.text(" ".join(map("/".join, line)) for line in words)


@contextmanager
def open_with_texts(recipe: Recipe, file: str) -> "Iterator[tuple[Model, Iterator[Any]]]":
    """The model, and the text of each of the file's lines or records, in Arrow arrays."""
    check_one_standard_input(recipe, file)
    with record_file(recipe, file) as source:
        model = open_model(recipe)
        batches = (batch.texts() for batch in read_records(recipe, source).batches)
        yield model, (texts.drop_null() if texts.null_count else texts for texts in batches)
        for note in source.notes():
            output.note(note)


def record_file(recipe: Recipe, file: str, *, rereading: bool = False) -> "RecordFile":
    from corpora.filtering.source import RecordFile

    if "layout" in _for_the_file(recipe) and (
        recipe.layout != "auto" or recipe.split == "sentences"
    ):
        flag = "--split sentences" if recipe.layout == "auto" else "--layout"
        raise click.UsageError(f"{flag} is for a corpus, and this text is read line by line")
    options = ReadOptions(
        recipe.split,
        recipe.column,
        recipe.encoding,
        is_verbatim(recipe.tokenizer, recipe.split),
        skip_bad_lines=recipe.skip_bad_lines,
    )
    return RecordFile(file, options, rereading=rereading)


def read_records(recipe: Recipe, source: "RecordFile") -> "Records":
    records = source.read()
    if recipe.column and not records.is_table and "column" in _for_the_file(recipe):
        raise click.UsageError(f"--column is for a table, and {source.name} is plain text")
    return records


def _for_the_file(recipe: Recipe) -> set[str]:
    """The reading options that can only be meant for the FILE."""
    return unread_options(filter(None, (*recipe.sources, recipe.mix_on)))


COMMANDS = [score, prob, tokenize]
