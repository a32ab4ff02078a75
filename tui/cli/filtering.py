"""The command that keeps part of a text: filter."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from tui.cli import output
from tui.cli.command import command
from tui.cli.parameters import check_one_standard_input, complete_source, open_model, takes_source
from tui.cli.scoring import file_argument, for_the_sources, read_records, record_file
from tui.workbench.models.option_table import share
from tui.workbench.models.recipe import Recipe, saved_model_path
from tui.workbench.text.figures import counted, number

if TYPE_CHECKING:
    from lm import Model


@command(
    "filter",
    "printf 'I love thee.\\nBuy pills now.\\n' | quoth filter romeo --max-perplexity 100",
    "printf 'Sweet nurse!\\nMy liege!\\n' | quoth filter romeo --against shakespeare --keep 50%",
)
@takes_source()
@file_argument
@click.option("--max-perplexity", type=float, metavar="P", help="Keep those up to this perplexity.")
@click.option("--keep", type=share, metavar="SHARE", help="Keep the best share, as 0.25 or 25%.")
@click.option(
    "--against",
    metavar="SOURCE",
    shell_complete=complete_source,
    help="Divide each perplexity by this general model's (Moore-Lewis).",
)
def filter_records(
    recipe: Recipe, file: str, max_perplexity: float | None, keep: float | None, against: str | None
) -> None:
    """Print the lines or records of FILE or standard input that pass, byte for byte.

    It may be text, JSON Lines, CSV or Parquet, and --column names the text of a record. A text of
    several lines is scored line by line.
    """
    from lm.filtering import Sieve, check_filter

    if (max_perplexity is None) == (keep is None):
        raise click.UsageError("give either --max-perplexity or --keep")
    check_filter(max_perplexity, keep)
    check_one_standard_input(replace(recipe, sources=(*recipe.sources, against or "")), file)
    with record_file(recipe, file, rereading=keep is not None) as source:
        model = open_model(for_the_sources(recipe))
        general = _general_model(recipe, model, against).fit if against else None
        sieve = Sieve(model.fit, max_perplexity, keep, general)
        records = read_records(recipe, source)
        if records.is_binary and output.is_terminal():
            raise click.UsageError("the rows that pass are written as Parquet: add > kept.parquet")
        passed = sieve.sift(records.batches, lambda: source.read().batches, lambda b: b.texts())
        with output.data() as stream, records.writer(stream) as write:
            for batch, passes in passed:
                write(batch.select(passes))
                if not output.is_terminal():
                    output.progress("Filtering", sieve.seen, None)
        notes = [*source.notes(), *sieve.notes()]
    measure = "ratio of perplexities" if against else "perplexity"
    highest = f", with a {measure} of at most {number(sieve.highest_kept, 3)}" * bool(sieve.kept)
    whole = counted(sieve.seen, "record" if records.is_table else "line")
    for note in (*notes, f"kept {sieve.kept:,} of {whole}{highest}"):
        output.note(note)


def _general_model(recipe: Recipe, model: "Model", source: str) -> "Model":
    """A saved one as it is. A corpus is trained as the other was, but with all its voices."""
    if saved_model_path(source):
        return open_model(Recipe((source,), tokenizer=recipe.tokenizer))
    options = recipe.options.copy()
    options.pop("label", None)
    options.setdefault("order", model.order)
    like = recipe.following(model.tokenizer)
    general = replace(like, sources=(source,), options=options, mix=None, mix_on=None)
    return open_model(for_the_sources(general))


COMMANDS = [filter_records]
