"""Commands and groups whose --help ends in an example."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from corpora.built_in import CORPORA
from lm.options import is_verbatim
from tui.cli.parameters import SourceOption
from tui.workbench.models.recipe import flag_of, saved_model_path

_READING = ("split", "column", "encoding", "layout", "skip_bad_lines")


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        _refuse_reading_options_with_no_text(ctx.params)
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        every = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        for title, shared in (("Options", False), ("Source options", True)):
            options = (p for p in every if isinstance(p, SourceOption) == shared)
            if rows := [row for option in options if (row := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_examples(self, formatter)


class Group(click.Group):
    """Runs its first command where the arguments name none."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = (*self.commands, *(flag for option in self.get_params(ctx) for flag in option.opts))
        if not ctx.resilient_parsing and not (args and args[0] in own):
            self.check_unnamed(args[0] if args else "")
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)

    def check_unnamed(self, first_argument: str) -> None:
        if first_argument and not first_argument.startswith("-"):
            raise click.NoSuchCommand(first_argument, possibilities=self.commands)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_examples(self, formatter)


def unread_options(sources: Iterable[str]) -> set[str]:
    """The reading options that none of these sources has a use for."""
    unread = set(_READING)
    for source in sources:
        if source.lower() in CORPORA:
            unread &= {"column", "encoding", "skip_bad_lines"}
        elif not saved_model_path(source):
            return set()
    return unread


def _refuse_reading_options_with_no_text(given: dict[str, Any]) -> None:
    named = given.get("source") or ()
    sources = [*([named] if isinstance(named, str) else named), *given.get("others", ())]
    if not sources or given.get("file") or given.get("mix_on"):
        return
    asked = {name for name in _READING if given.get(name) not in (None, False, "auto")}
    if given.get("vocabulary"):  # a list of words has an encoding too
        asked -= {"encoding", "skip_bad_lines"}
    if is_verbatim(given.get("tokenizer", ""), given.get("split")):  # names a KenLM-style model
        asked.remove("split")
    if asked and (unused := asked & unread_options(sources)):
        kind = "a model" if saved_model_path(sources[0]) else "built in, so it needs none"
        raise click.UsageError(f"{flag_of(min(unused))} is for text, and {sources[0]} is {kind}")


def _write_examples(command: click.Command, formatter: click.HelpFormatter) -> None:
    with formatter.section("Example"):
        formatter.write("".join(f"  {line}\n" for line in (command.epilog or "").splitlines()))


def command(name: str, *examples: str, **settings: Any) -> Callable[[Any], click.Command]:
    return click.command(name, cls=Command, epilog="\n".join(examples), **settings)
