"""The arguments and options that several commands share."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import click

import corpora
from corpora.options import LAYOUTS, SPLITS
from lm.options import SMOOTHINGS, TOKENIZERS, OptionValues, with_implied_smoothing
from tui.cli import output
from tui.workbench.recipe import SETTINGS, Recipe

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from lm import Model

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class CommaSeparated(click.ParamType[tuple[Any, ...]]):
    name = "list"

    def __init__(self, item: click.ParamType[Any]) -> None:
        self._item = item

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[Any, ...]:
        return tuple(self._item.convert(part.strip(), param, ctx) for part in value.split(","))


class SourceOption(click.Option):
    """Listed apart in --help, since every command that opens a SOURCE has the same ones."""


def complete_source(ctx: click.Context, param: object, typed: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    names = [entry.name for entry in corpora.catalog() if entry.name.startswith(typed)]
    return list(map(CompletionItem, names)) or [CompletionItem(typed, type="file")]


def stack(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(lambda done, add: add(done), decorators[::-1], command)


def _only_one(ctx: click.Context, param: click.Parameter, values: tuple[Any, ...]) -> Any:
    """Left to itself, click keeps the last and ignores the others."""
    if len(values) > 1:
        raise click.UsageError(
            f"{param.opts[0]} was given {len(values)} times, and takes one value"
        )
    return values[0] if values else None


_option = functools.partial(click.option, cls=SourceOption, multiple=True, callback=_only_one)
_flag = functools.partial(click.option, cls=SourceOption, is_flag=True, default=None)
_NUMBERS = CommaSeparated(click.FLOAT)

reading_options = stack(
    _option("--split", type=click.Choice(SPLITS), metavar="HOW", help="auto, lines or sentences."),
    _option("--column", metavar="NAME", help="The text column of a table, by name or number."),
    _option("--encoding", metavar="NAME", help="The files' encoding, where it is misread."),
    _option(
        "--layout",
        type=click.Choice(LAYOUTS),
        metavar="KIND",
        help=f"What the text is: {LAYOUTS[0]} (the default), {', '.join(LAYOUTS[1:])}.",
    ),
    _flag("--skip-bad-lines", help="Leave out lines that cannot be read, and count them."),
)
_source_options = stack(
    _option("--order", type=int, metavar="N", help="Tokens in the longest n-gram. Default: 3."),
    _option(
        "--smoothing",
        type=click.Choice(SMOOTHINGS),
        metavar="NAME",
        help=f"{SMOOTHINGS[0]} (the default), {', '.join(SMOOTHINGS[1:])}.",
    ),
    _option(
        "--weights",
        type=_NUMBERS,
        metavar="W,W,W",
        help="For interpolated, lowest order first. Default: learned.",
    ),
    _option("--add-k", "k", type=float, metavar="K", help="The k of add-k. Default: 1."),
    _option(
        "--prune",
        type=CommaSeparated(click.INT),
        metavar="N,N,N",
        help="Drop n-grams seen at most N times, lowest order first; the last N repeats.",
    ),
    _option("--max-ngrams", type=int, metavar="N", help="Keep only the N most useful n-grams."),
    _option("--min-count", type=int, metavar="N", help="Treat rarer words as unknown."),
    _option("--max-vocabulary", type=int, metavar="N", help="Know only the N commonest words."),
    _option("--vocabulary", metavar="FILE", help="Know all the words in this file, and no others."),
    _option("--drop-shorter-than", type=int, metavar="N", help="Skip sentences of fewer words."),
    _option("--label", metavar="NAME", help="A voice: a speaker, a play, positive or negative."),
    _option(
        "--tokenizer",
        type=click.Choice(TOKENIZERS),
        metavar="NAME",
        help=f"{TOKENIZERS[0]} (the default), {', '.join(TOKENIZERS[1:])}.",
    ),
    reading_options,
    _flag("--counts", help="The source has a line of n-gram<TAB>count for each n-gram."),
    _option(
        "--with",
        "others",
        callback=None,
        metavar="SOURCE",
        shell_complete=complete_source,
        help="Another source to learn from. May be repeated.",
    ),
    _option("--mix", type=_NUMBERS, metavar="W,W", help="Mix the sources' models by weight."),
    _option("--mix-on", metavar="FILE", help="Mix them by weights learned on this text."),
)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
seed_option = click.option("--seed", type=int, metavar="N", help="The same seed, the same text.")
base_option = click.option(
    "--base", type=click.Choice(["10", "2"]), default="10", help="Of the logarithms. Default: 10."
)


def takes_source(*, required: bool = True, many: bool = False) -> Decorator:
    """Gives a command SOURCE and its options as one `recipe`, which is None if none was given."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_recipe(source: Any, others: tuple[str, ...], **rest: Any) -> Any:
            sources = (*(source if many else [source] if source is not None else []), *others)
            if rest["prune"] and sources[-1:] and sources[-1].isdigit():
                raise click.UsageError("--prune takes commas, not spaces: --prune 0,0,1")
            names = {*OptionValues.__annotations__, *SETTINGS}
            given = {name: value for name in sorted(names) if (value := rest.pop(name)) is not None}
            fields = {name: given.pop(name) for name in SETTINGS if name in given}
            options = with_implied_smoothing(cast(OptionValues, given))
            recipe = Recipe(sources or Recipe.sources, options=options, **fields)
            return command(recipe if sources or given or fields else None, **rest)

        argument = click.argument(
            "source", required=required, nargs=-1 if many else 1, shell_complete=complete_source
        )
        return stack(argument, _source_options)(with_recipe)

    return decorate


def open_model(recipe: Recipe, **how: Any) -> "Model":
    """Takes the keywords of `Opener`, and tells the person its notes."""
    from tui.workbench.opening import Opener

    opened = Opener(output.progress, **how).open(recipe)
    for note in opened.notes:
        output.note(note)
    return opened.model


def check_one_standard_input(recipe: Recipe, file: str | None) -> None:
    if file == "-" and "-" in recipe.sources:
        raise click.UsageError("standard input cannot be both the SOURCE and the text")
