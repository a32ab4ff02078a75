"""The commands that write: generate, complete and chat."""

import sys
from dataclasses import asdict
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

import corpora
from tui.cli import output
from tui.cli.command import command
from tui.cli.parameters import (
    check_one_standard_input,
    json_flag,
    open_model,
    seed_option,
    takes_source,
)
from tui.workbench.figures import percent
from tui.workbench.recipe import Recipe

if TYPE_CHECKING:
    from lm import Model, Sentence


@command(
    "generate",
    "quoth generate shakespeare -n 5 --prefix 'Thou art' --seed 1",
    "quoth generate reviews --label positive --about 배우",
)
@takes_source()
@click.option("-n", "count", type=int, default=1, metavar="N", help="How many lines. Default: 1.")
@click.option("--prefix", metavar="TEXT", help="Begin with this text, exactly as typed.")
@click.option("--about", metavar="WORD", help="Grow each sentence around this word.")
@seed_option
@click.option("--temperature", type=float, metavar="T", help="Below 1 is safer, above is wilder.")
@click.option("--top-k", type=int, metavar="K", help="Draw among the K likeliest tokens.")
@click.option("--top-p", type=float, metavar="P", help="Draw among the likeliest, up to share P.")
@click.option("--min-words", type=int, metavar="N", help="The least words in a sentence.")
@click.option("--max-words", type=int, metavar="N", help="The most words in a sentence.")
@click.option("--sentences", type=int, metavar="N", help="Make each line a paragraph of N.")
@click.option("--beam", type=int, metavar="N", help="Search for the likeliest, N paths at a time.")
@click.option("--allow-copies", is_flag=True, help="Do not check that sentences are new.")
@click.option("--explain", is_flag=True, help="Show the corpus runs that each line is made of.")
@json_flag
def generate(recipe: Recipe, count: int, explain: bool, as_json: bool, **controls: Any) -> None:
    """Write new sentences."""
    given = {name: value for name, value in controls.items() if value is not None}
    model = open_model(recipe, for_writing=explain or not controls["allow_copies"])
    sentences = model.generate(count, progress=output.progress, **given)
    if explain:
        for sentence in sentences:
            _explain(model, sentence, as_json)
    elif as_json:
        output.records(sentence._asdict() for sentence in sentences)
    else:
        output.text(sentence.text for sentence in sentences)
    copied = [str(line) for line, sentence in enumerate(sentences, 1) if sentence.copied]
    if copied and not as_json:
        listed = ", ".join(copied[:10]) + ", ..." * (len(copied) > 10)
        output.note(f"{len(copied)} of {len(sentences)} copied from the corpus (line {listed})")


def _explain(model: "Model", sentence: "Sentence", as_json: bool) -> None:
    runs = model.explain(sentence.text)
    if as_json:
        output.records([sentence._asdict() | {"runs": [asdict(run) for run in runs]}])
    else:
        output.text([sentence.text])
        output.table(["", run.text.strip(), run.place] for run in runs)


@command("complete", "quoth complete shakespeare 'wherefore art th' -k 3")
@takes_source()
@click.argument("text")
@click.option("-k", "count", type=int, default=5, metavar="N", help="How many. Default: 5.")
@json_flag
def complete(recipe: Recipe, text: str, count: int, as_json: bool) -> None:
    """Suggest the next word, or the rest of a half-typed one."""
    found = open_model(recipe, for_writing=True).complete(text, count)
    if as_json:
        output.records(map(asdict, found))
    else:
        output.table(([percent(one.probability), one.text] for one in found), align=">")
    if not found:
        output.note("no word begins like that")


@command("chat", "echo 'Do you love me?' | quoth chat romeo --label Juliet")
@takes_source()
@seed_option
@json_flag
def chat(recipe: Recipe, seed: int | None, as_json: bool) -> None:
    """Answer each line of standard input in the corpus's voice."""
    check_one_standard_input(recipe, "-")
    conversation = open_model(recipe, for_writing=True).chat(seed)
    if sys.stdin.isatty():
        output.note("type a message and press Enter; Ctrl+D leaves")
    messages = chain.from_iterable(corpora.read_lines("-"))
    for line, reply in enumerate(map(conversation.reply, messages), 1):
        if as_json:
            output.records([reply._asdict()])
        else:
            output.text([reply.text])
            if reply.copied:
                output.note(f"copied from the corpus (line {line})")


COMMANDS = [generate, complete, chat]
