"""The arguments and options that several commands share."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import click

import corpora
from lm.options import OptionValues, with_implied_smoothing
from tui.cli import output
from tui.workbench.models.option_table import OPTIONS, READING, RecipeOption, is_on
from tui.workbench.models.recipe import SETTINGS, Recipe, flag_of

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


def _declared(option: RecipeOption) -> Decorator:
    def only_one(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> Any:
        """Left to itself, click keeps the last and ignores the others."""
        if len(texts) > 1:
            raise click.UsageError(
                f"{option.flag} was given {len(texts)} times, and takes one value"
            )
        return option.parse(texts[0]) if texts else None

    how: dict[str, Any] = {"is_flag": True, "default": None}
    if option.kind is not is_on:
        kind = click.Choice(option.choices) if option.choices else str
        how = {"type": kind, "metavar": option.metavar, "multiple": True, "callback": only_one}
    return click.option(option.flag, option.name, cls=SourceOption, help=option.help, **how)


reading_options = stack(*map(_declared, READING))
_source_options = stack(
    *map(_declared, OPTIONS.values()),
    click.option(
        "--with",
        "others",
        cls=SourceOption,
        multiple=True,
        metavar="SOURCE",
        shell_complete=complete_source,
        help="Another source to learn from. May be repeated.",
    ),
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
    from tui.workbench.models.opening import Opener

    opened = Opener(output.progress, **how).open(recipe)
    for note in opened.notes:
        output.note(note)
    return opened.model


def refuse_unused(unused: set[str], reason: str) -> None:
    if unused:
        name = min(unused - {"smoothing"} or unused)  # which another option may have implied
        raise click.UsageError(f"{reason}, so {flag_of(name)} would do nothing")


def check_one_standard_input(recipe: Recipe, file: str | None) -> None:
    if file == "-" and "-" in recipe.sources:
        raise click.UsageError("standard input cannot be both the SOURCE and the text")
