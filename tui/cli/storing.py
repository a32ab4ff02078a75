"""The commands that keep things: train and cache."""

from contextlib import nullcontext
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from lm.files.kinds import check_contents, saves_as_arpa
from lm.memory import fits_in_memory, limited, parse_size
from tui.cli import output
from tui.cli.command import Group, command
from tui.cli.parameters import (
    json_flag,
    open_model,
    takes_source,
)
from tui.workbench.models.recipe import Recipe, saved_model_path
from tui.workbench.text.figures import megabytes, number

_INDEXING_TAKES = 3  # times the model's size


@command(
    "train",
    "quoth train romeo -o romeo.quoth",
    "quoth train romeo --order 4 --prune 0,0,1 -o romeo.arpa.gz",
)
@takes_source(many=True)
@click.option(
    "-o",
    "--output",
    "target",
    required=True,
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="A .quoth file; or ARPA, if it ends in .arpa, .lm or .gz, or is - for standard output.",
)
@click.option("--keep-text", is_flag=True, help="Store the text too: for find and the copy check.")
@click.option(
    "--compact", is_flag=True, help="A small file for shipping, which expands when opened."
)
@click.option(
    "--memory",
    metavar="SIZE",
    help="The most to use, such as 500M; the rest goes through TMPDIR. Default: what is free.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
@json_flag
def train(
    recipe: Recipe,
    target: Path,
    keep_text: bool,
    compact: bool,
    memory: str | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Train one model on the SOURCEs, and save it.

    A saved model among them adds its counts, as if its text had been given. With --label, the
    file holds nothing of the other sentences.
    """
    from lm.ngrams.sizing import saving_to
    from tui.workbench.models.cluster import connected

    is_piped = str(target) == "-"
    is_arpa = is_piped or saves_as_arpa(target)
    check_contents(is_arpa, keep_text, compact)
    _refuse_unused(recipe, keep_text, scheduler)
    if not is_piped:
        recipe.check_output(target)
    elif as_json:
        raise click.UsageError("--json cannot go with -o -, which prints the model")
    is_full_size = not (
        is_piped or compact or target.suffix == ".gz" or "max_ngrams" in recipe.options
    )
    with limited(None if memory is None else parse_size(memory)):
        connection = connected(scheduler) if scheduler else nullcontext()
        with connection as cluster, saving_to(target if is_full_size else None, as_text=is_arpa):
            model = open_model(recipe, use_cache=False, cluster=cluster)
        model = model.only_label(progress=output.progress)
        if is_piped:
            with output.data() as stream:
                model.save(stream)
            return
        # Without its index, a file's text is indexed when it is first needed.
        if keep_text and not compact and fits_in_memory(_INDEXING_TAKES * model.size):
            model.build_index()
        notes = model.save(target, keep_text=keep_text, compact=compact, progress=output.progress)
    found, size = model.stats(), target.stat().st_size
    if as_json:
        output.records([asdict(found) | {"file": str(target), "bytes": size}])
    kind = "an ARPA file" if is_arpa else "a Quoth model"
    output.note(f"wrote {target}, {kind}: {number(sum(found.ngrams))} n-grams, {megabytes(size)}")
    for note in notes:
        output.note(note)
    if is_arpa and model.tokenizer != "whitespace":
        output.note("its tokens are in lower case: `quoth tokenize` gives other text the same form")


def _refuse_unused(recipe: Recipe, keep_text: bool, scheduler: str | None) -> None:
    if keep_text and recipe.counts:
        raise click.UsageError("--keep-text needs text to keep, and --counts has none")
    if scheduler and recipe.counts:
        raise click.UsageError("--scheduler is for text, so it cannot go with --counts")
    if scheduler and all(map(saved_model_path, recipe.sources)):
        raise click.UsageError(f"--scheduler is for text, and {recipe.name} is a model")


@command("list", "quoth cache list")
@json_flag
def list_cache(as_json: bool) -> None:
    """List what is cached, the most recently used first."""
    from tui.workbench.models import cache

    items = cache.items()
    if as_json:
        output.records(asdict(item) | {"path": str(item.path)} for item in items)
    else:
        output.table(
            (
                [i.name, i.holds, megabytes(i.size), f"{datetime.fromtimestamp(i.last_used):%F %R}"]
                for i in items
            ),
            align="<<>",
        )
    used = megabytes(sum(item.size for item in items))
    output.note(f"{used} of {megabytes(cache.size_cap())} used in {cache.folder()}")


@command("clear", "quoth cache clear")
def clear_cache() -> None:
    """Delete every cached model. Saved models and downloads stay."""
    from tui.workbench.models import cache

    output.note(f"freed {megabytes(sum(item.size for item in cache.clear()))}")


COMMANDS = [
    train,
    Group(
        "cache",
        [list_cache, clear_cache],
        help="List or clear the cache of trained models.",
        epilog="quoth cache",
    ),
]
