"""The `corpora` commands: the catalog, remembered files and previews."""

from dataclasses import asdict
from typing import Any

import click

import corpora
from tui.cli import output
from tui.cli.command import Group, command
from tui.cli.parameters import complete_source, json_flag, reading_options
from tui.workbench.drawing.previews import layout_offer
from tui.workbench.text.figures import number


@command("list", "quoth corpora list")
@json_flag
def list_corpora(as_json: bool) -> None:
    """List the catalog and your remembered files."""
    entries = corpora.catalog()
    if as_json:
        output.records(map(asdict, entries))
        return
    for entry in entries:
        state = "ready" if entry.ready else "missing" if entry.own else "not downloaded"
        facts = ", ".join(filter(None, (entry.language, entry.size, entry.licence, state)))
        output.text([f"{entry.name} ({facts})", f"  {entry.description}", f"  {entry.source}"])


@command("add", "quoth corpora add my-notes.txt --name notes")
@click.argument("path", type=click.Path(readable=False))
@click.option("--name", metavar="NAME", help="Default: the file's name.")
@reading_options
def add_corpus(path: str, name: str | None, **reading: Any) -> None:
    """Remember a file or folder under a name."""
    given = {option: value for option, value in reading.items() if value is not None}
    output.note(f"remembered as {corpora.add(path, name, **given).name}")


@command("remove", "quoth corpora remove notes")
@click.argument("name", shell_complete=complete_source)
def remove_corpus(name: str) -> None:
    """Forget a remembered name. The file stays."""
    corpora.remove(name)
    output.note(f"forgot {name}")


@command("fetch", "quoth corpora fetch nsmc")
@click.argument("name", shell_complete=complete_source)
def fetch_corpus(name: str) -> None:
    """Download a catalog entry now."""
    corpora.fetch(name, output.progress)
    output.note(f"{name} is ready")


@command("preview", "quoth corpora preview romeo")
@click.argument("source", shell_complete=complete_source)
@click.option("-n", "count", type=click.IntRange(0, 10_000), default=10, help="Sentences to show.")
@reading_options
@json_flag
def preview_corpus(source: str, count: int, as_json: bool, **reading: Any) -> None:
    """Show how a source will be read, and what is dropped."""
    given = {option: value for option, value in reading.items() if value is not None}
    found = corpora.load(source, progress=output.progress, **given).preview(count)
    if as_json:
        output.records([asdict(found)])
        return
    output.table([["files", number(found.files)], *map(list, found.detected.items())])
    output.lines(["", "First sentences"])
    for sentence, labels in zip(found.sentences, found.labels, strict=True):
        names = ", ".join(filter(None, labels.values()))
        output.text([f"  {sentence}" + f"  ({names})" * bool(names)])
    where = "" if found.complete else " from the part that was read"
    output.lines(["", f"Dropped{where}" if found.dropped else f"Nothing was dropped{where}"])
    for dropped in found.dropped:
        words = f" ({dropped.words:,} word{'s' * (dropped.words != 1)})" * bool(dropped.words)
        output.text([f"  {dropped.reason}: {dropped.count:,}{words}"])
        output.text(f"    {example}" for example in dropped.examples)
    if offer := layout_offer(found):
        output.lines(["", offer])


COMMANDS = [
    Group(
        "corpora",
        [list_corpora, add_corpus, remove_corpus, fetch_corpus, preview_corpus],
        help="List, remember, download and preview corpora.",
        epilog="quoth corpora",
    ),
]
