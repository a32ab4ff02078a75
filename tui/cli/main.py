"""The entry point: finds the command, and turns every failure into one line and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

import click

import corpora
from lm import OptionError
from tui.cli import (
    applying,
    catalog,
    evaluating,
    filtering,
    inspecting,
    output,
    scoring,
    storing,
    writing,
)
from tui.cli.command import Group, command
from tui.cli.parameters import takes_source
from tui.workbench.models.recipe import Recipe
from tui.workbench.text.errors import describe

FAILURE, WRONG_CALL, INTERRUPTED = 1, 2, 130


class Quoth(Group):
    def check_unnamed(self, first_argument: str) -> None:
        """It is the app's SOURCE, unless it looks more like a mistyped command."""
        if first_argument.isalpha() and not os.path.lexists(first_argument):
            names = [entry.name for entry in corpora.catalog()]
            near = get_close_matches(first_argument, [*self.commands, *names], 1)
            if near and near[0] in self.commands:
                raise click.NoSuchCommand(first_argument, possibilities=near)


@command("app", "quoth", "quoth my-notes.txt --order 2")
@takes_source(required=False)
def app(recipe: Recipe | None) -> int:
    """Open the app. The word `app` may be left out."""
    from tui.launch import run_app

    return run_app(recipe)


@command("repl", "quoth repl romeo", "echo 'Thou art' | quoth repl romeo")
@takes_source(required=False)
def repl(recipe: Recipe | None) -> int:
    """Open the same workbench as a line REPL."""
    from tui.launch import run_repl

    return run_repl(recipe)


@click.group(
    "quoth",
    cls=Quoth,
    commands=[
        app,
        repl,
        *writing.COMMANDS,
        *scoring.COMMANDS,
        *filtering.COMMANDS,
        *applying.COMMANDS,
        *evaluating.COMMANDS,
        *inspecting.COMMANDS,
        *catalog.COMMANDS,
        *storing.COMMANDS,
    ],
    subcommand_metavar="[SOURCE | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="quoth\nquoth generate shakespeare -n 5 --label Juliet",
)
@click.version_option(package_name="quoth", message="quoth %(version)s")
def quoth() -> None:
    """Train an n-gram model on any text; type with it, generate from it and measure it.

    A SOURCE is a catalog name, a file, a folder, a glob, - for standard input, a saved model or
    an ARPA file. A corpus is trained on first use, and cached.
    """


def run(arguments: Sequence[str]) -> int:
    try:
        return quoth.main(arguments, "quoth", standalone_mode=False) or 0
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except click.ClickException as error:
        output.note(" ".join(error.format_message().split()))
        return error.exit_code
    except Exception as error:
        if os.environ.get("QUOTH_DEBUG") == "1":
            raise
        output.note(describe(error))
        return WRONG_CALL if isinstance(error, OptionError) else FAILURE
    finally:
        output.progress.clear()


def _restart_in_utf8_if_typed_so() -> None:
    """A UTF-8 terminal often meets a Latin-1 locale, as over SSH. Starting again puts file names
    right too, which decoding the arguments again would not."""
    typed = b" ".join(map(os.fsencode, sys.argv[1:]))
    as_utf8 = typed.decode(errors="replace")
    if os.fsdecode(typed) != as_utf8 and as_utf8.encode() == typed:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main() -> NoReturn:
    _restart_in_utf8_if_typed_so()
    # Nothing here multiplies large matrices, and starting BLAS's threads slows every start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stderr is None:  # or the next file to be opened would take its place
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Start-up makes many objects and little garbage, and nothing needs collecting at exit.
    gc.set_threshold(50_000)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
