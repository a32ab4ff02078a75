"""Writes docs/cli.md from the commands' --help. A test fails when the page is out of date."""

from collections.abc import Iterator
from pathlib import Path

import click

from tui.cli.main import quoth

PAGE = Path(__file__).with_name("cli.md")
OPENING = """\
# The command line

Data goes to standard output; progress and notes go to standard error. Output is UTF-8, with
control characters shown as symbols such as `␛`. `--json` keeps them exactly, as escapes, and
gives null for a figure that is infinite or does not exist.

| Exit code | Meaning |
|---|---|
| 0 | Done, or the reader of a pipe left early |
| 1 | A failure, explained in one line |
| 2 | A wrong call |
| 130 | Ctrl+C |

| Variable | Effect |
|---|---|
| `QUOTH_HOME` | Moves all stored state |
| `QUOTH_OFFLINE=1` | Forbids downloads |
| `QUOTH_CACHE_MB` | The cache's cap, 4000 by default. The least recently used files go first |
| `QUOTH_DEBUG=1` | Shows tracebacks |

For shell completion, put `eval "$(_QUOTH_COMPLETE=bash_source quoth)"` in `~/.bashrc`. There are
also `zsh_source` and `fish_source`.

The rest of this page is written from `--help` by `python docs/make_cli_reference.py`.
"""


def contexts(command: click.Command, parent: click.Context | None) -> Iterator[click.Context]:
    context = click.Context(
        command, parent, command.name, terminal_width=96, **command.context_settings
    )
    yield context
    for child in getattr(command, "commands", {}).values():
        yield from contexts(child, context)


def page() -> str:
    sections = []
    blocks = next(c for c in contexts(quoth, None) if c.command.name == "app").get_help()
    shared = next(block for block in blocks.split("\n\n") if block.startswith("Source options:"))
    for context in contexts(quoth, None):
        text = context.get_help().replace(shared, "Source options: see above.")
        sections.append(f"## {context.command_path}\n\n```text\n{text}\n```\n")
    sections.insert(1, f"## Every command that takes a SOURCE\n\n```text\n{shared}\n```\n")
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
