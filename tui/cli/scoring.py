"""The commands that ask a model about given text: score, prob and tokenize."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import lm
from corpora.errors import NoTextError
from corpora.options import ReadOptions
from lm.options import is_verbatim
from tui.cli import output
from tui.cli.command import command, unread_options
from tui.cli.parameters import (
    base_option,
    check_one_standard_input,
    json_flag,
    open_model,
    refuse_unused,
    takes_source,
)
from tui.workbench.models.recipe import Recipe
from tui.workbench.text.figures import counted, percent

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
    with open_with_texts(recipe, file, skip_textless=rank) as (model, batches):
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
    unused = {*recipe.options, *recipe.given.keys() & {"vocabulary", "mix", "mix_on"}}
    refuse_unused(unused, "only the tokenizer decides the tokens")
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
def open_with_texts(
    recipe: Recipe, file: str, *, skip_textless: bool = False
) -> "Iterator[tuple[Model, Iterator[Any]]]":
    """The model, and the file's `read_texts`."""
    check_one_standard_input(recipe, file)
    with record_file(recipe, file) as source:
        yield open_model(for_the_sources(recipe)), read_texts(recipe, source, skip_textless)


def read_texts(recipe: Recipe, source: "RecordFile", skip_textless: bool = False) -> Iterator[Any]:
    """The text of each line or record, in Arrow arrays. The notes on the file follow the last."""
    from corpora.filtering.batches import has_text

    records, textless = read_records(recipe, source), 0
    for batch in records.batches:
        texts = batch.texts()
        texts = texts.drop_null() if texts.null_count else texts
        if records.is_table and not (filled := has_text(texts)).all():
            textless += len(texts) - int(filled.sum())
            texts = texts.filter(filled) if skip_textless else texts
        yield texts
    for note in source.notes():
        output.note(note)
    if textless:
        fate = "left out" if skip_textless else "taken as empty"
        output.note(f"{fate}: {counted(textless, 'record')} with no text")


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
    if recipe.column and not records.is_table and not for_the_sources(recipe).column:
        raise click.UsageError(f"--column is for a table, and {source.name} is plain text")
    return records


def for_the_sources(recipe: Recipe) -> Recipe:
    """Without a --column that none of them has, which is then meant for the FILE alone."""
    sources = filter(None, (*recipe.sources, recipe.mix_on))
    if not recipe.column or any(_takes_the_column(recipe, source) for source in sources):
        return recipe
    return replace(recipe, column=None)


def _takes_the_column(recipe: Recipe, source: str) -> bool:
    if recipe.counts or "column" in unread_options([source]):
        return False
    if source == "-" or Path(source).is_fifo():  # looking would use it up
        return True
    try:
        preview = recipe.corpus(source).preview(1)
    except NoTextError:
        return False
    return preview.files > 1 or preview.detected.get("format") not in ("plain text", "Markdown")


def _for_the_file(recipe: Recipe) -> set[str]:
    """The reading options that can only be meant for the FILE."""
    return unread_options(filter(None, (*recipe.sources, recipe.mix_on)))


COMMANDS = [score, prob, tokenize]
