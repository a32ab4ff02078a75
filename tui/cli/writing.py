"""The commands that write: generate, complete, chat, scene and verse."""

import functools
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

import corpora
from lm.verse import FORMS
from tui.cli import output
from tui.cli.command import command
from tui.cli.parameters import (
    Command,
    check_one_standard_input,
    json_flag,
    open_model,
    seed_option,
    stack,
    takes_source,
)
from tui.workbench.models.recipe import NGRAM_OPTIONS, Recipe, flag_of
from tui.workbench.text.figures import percent

if TYPE_CHECKING:
    from lm import Model, Sentence

_OPTIONAL_STEERING = ("temperature", "min_words", "sentences")  # whose default is not None


_about_option = click.option("--about", metavar="WORD", help="Write about this word.")
_explain_flag = click.option(
    "--explain", is_flag=True, help="Show the corpus runs that each line is made of."
)
_avoid_options = stack(
    click.option("--avoid", multiple=True, metavar="WORD", help="Never write it. May be repeated."),
    click.option("--avoid-file", multiple=True, metavar="FILE", help="Words to avoid, one a line."),
)
_steering_options = stack(
    click.option("--temperature", type=float, metavar="T", help="Below 1 is safer, above wilder."),
    click.option("--top-k", type=int, metavar="K", help="Draw among the K likeliest tokens."),
    click.option("--top-p", type=float, metavar="P", help="Draw among the likeliest, to share P."),
    click.option("--min-words", type=int, metavar="N", help="The least words in a sentence."),
    click.option("--max-words", type=int, metavar="N", help="The most words in a sentence."),
    click.option("--max-chars", type=int, metavar="N", help="The most characters in a line."),
    click.option("--sentences", type=int, metavar="N", help="Make each line a paragraph of N."),
    _avoid_options,
    click.option("--allow-copies", is_flag=True, help="Do not check that sentences are new."),
    click.option(
        "--allow-addresses",
        is_flag=True,
        help="Let the corpus's links, e-mail addresses, phone numbers and @handles through.",
    ),
)


def _takes_steering(run: Command) -> Command:
    """Gives a command those of the steering options that were given, as `lm` takes them."""

    @functools.wraps(run)
    def with_steering(*arguments: Any, **given: Any) -> Any:
        given["avoid"] = _words_to_avoid(given["avoid"], given.pop("avoid_file"))
        unset = {name for name in _OPTIONAL_STEERING if given[name] is None}
        return run(*arguments, **{name: given[name] for name in given if name not in unset})

    return _steering_options(with_steering)


def _words_to_avoid(words: Sequence[str], files: Sequence[str]) -> list[str]:
    if "-" in files:
        raise click.UsageError("--avoid-file takes a file, not standard input")
    lines = (line for file in files for batch in corpora.read_lines(file) for line in batch)
    return [*words, *(word for line in lines for word in re.split(r"[,;\t]", line))]


@command(
    "generate",
    "quoth generate shakespeare -n 5 --prefix 'Thou art' --seed 1",
    "quoth generate reviews --label positive --about 배우",
)
@takes_source()
@click.option("-n", "count", type=int, default=1, metavar="N", help="How many lines. Default: 1.")
@click.option(
    "--prefix", metavar="TEXT", help="Begin with this text; a half-typed word is finished."
)
@_about_option
@seed_option
@_takes_steering
@click.option("--beam", type=int, metavar="N", help="Search for the likeliest, N paths at a time.")
@_explain_flag
@json_flag
def generate(recipe: Recipe, count: int, explain: bool, as_json: bool, **given: Any) -> None:
    """Write new sentences.

    With --order or --smoothing, they are samples of that very model.
    """
    if given["beam"] is not None and given["seed"] is not None:
        raise click.UsageError("a beam draws nothing, so it takes no --seed")
    model = open_model(recipe, for_writing=explain or not given["allow_copies"])
    _print(model, model.generate(count, progress=output.progress, **given), explain, as_json)


def _print(model: "Model", sentences: "list[Sentence]", explain: bool, as_json: bool) -> None:
    if explain:
        for sentence in sentences:
            _explain(model, sentence, as_json)
    elif as_json:
        output.records(sentence._asdict() for sentence in sentences)
    else:
        output.text(sentence.text for sentence in sentences)
    if not as_json:
        _note_copies([sentence.copied for sentence in sentences])


def _note_copies(marks: list[bool | None]) -> None:
    if copied := [str(line) for line, mark in enumerate(marks, 1) if mark]:
        listed = ", ".join(copied[:10]) + ", ..." * (len(copied) > 10)
        output.note(f"{len(copied)} of {len(marks)} copied from the corpus (line {listed})")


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
        output.table(
            ([percent(one.probability), one.text + "  (a guess)" * one.guessed] for one in found),
            align=">",
        )
    if not found:
        output.note("no word begins like that")


@command("chat", "echo 'Do you love me?' | quoth chat romeo --label Juliet")
@takes_source()
@_about_option
@seed_option
@_takes_steering
@json_flag
def chat(recipe: Recipe, as_json: bool, **given: Any) -> None:
    """Answer each line of standard input in the corpus's voice."""
    check_one_standard_input(recipe, "-")
    conversation = open_model(recipe, for_writing=True).chat(**given)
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


@command("scene", "quoth scene romeo Romeo Juliet --about night --seed 1")
@takes_source()
@click.argument("first", metavar="LABEL")
@click.argument("second", metavar="LABEL")
@click.option("--turns", type=int, default=6, metavar="N", help="How many. Default: 6.")
@_about_option
@seed_option
@_takes_steering
@json_flag
def scene(recipe: Recipe, as_json: bool, **given: Any) -> None:
    """Let two speakers answer each other."""
    if "label" in recipe.options:
        raise click.UsageError("a scene names its two speakers after the SOURCE, not with --label")
    speeches = open_model(recipe, for_writing=True).scene(progress=output.progress, **given)
    if as_json:
        output.records(speech._asdict() for speech in speeches)
    else:
        output.text(f"{speech.speaker}: {speech.text}" for speech in speeches)
        _note_copies([speech.copied for speech in speeches])


@command(
    "verse",
    "quoth verse shakespeare --form sonnet --about night --seed 1",
    "quoth verse shakespeare --prefix 'My lord, I' --rhyme day",
)
@takes_source()
@click.option(
    "--form",
    type=click.Choice(FORMS),
    default=FORMS[0],
    metavar="NAME",
    help=f"{FORMS[0]} (the default), {', '.join(FORMS[1:])}.",
)
@click.option("-n", "count", type=int, default=1, metavar="N", help="How many poems. Default: 1.")
@click.option("--prefix", default="", metavar="TEXT", help="Finish this first line in metre.")
@_about_option
@click.option("--rhyme", metavar="WORD", help="The first line rhymes with this word.")
@seed_option
@_avoid_options
@_explain_flag
@json_flag
def verse(
    recipe: Recipe,
    count: int,
    explain: bool,
    as_json: bool,
    avoid_file: Sequence[str],
    **given: Any,
) -> None:
    """Write lines that scan and rhyme."""
    if unused := sorted(NGRAM_OPTIONS & recipe.options.keys()):
        raise click.UsageError(f"verse is cut from the text, so it takes no {flag_of(unused[0])}")
    given["avoid"] = _words_to_avoid(given["avoid"], avoid_file)
    model = open_model(recipe, for_writing=True)
    for number, poem in enumerate(model.verse(count, progress=output.progress, **given)):
        if as_json:
            _print(model, [poem], explain, as_json)
        else:
            lines = poem.text.split("\n")
            output.lines([""] * (number > 0 and len(lines) > 1))
            _print(model, [poem._replace(text=line) for line in lines], explain, as_json)


COMMANDS = [generate, complete, chat, scene, verse]
