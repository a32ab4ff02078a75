"""Finds, runs, completes and lists the commands."""

from lm import OptionError
from tui.workbench.commands import (
    applying,
    general,
    inspecting,
    passages,
    sources,
    steering,
    training,
    writing,
)
from tui.workbench.commands.command import Call, SlashCommand, value
from tui.workbench.drawing.lines import (
    Drawing,
    Span,
    definitions,
    heading,
    muted,
    paragraph,
    stacked,
)
from tui.workbench.drawing.suggestions import Choice, Offer
from tui.workbench.events import Output
from tui.workbench.jobs import Job
from tui.workbench.session import Session

_MOST_CHOICES = 200
_ECHOED = [*applying.COMMANDS, *inspecting.COMMANDS]  # their answers need the question above them


def _help(call: Call) -> None:
    if call.text:
        command = find(call.text.removeprefix("/"))
        call.session.show(definitions([(command.usage, command.summary)]))
    else:
        call.session.show(reference())


_HELP = SlashCommand(
    "help",
    "[COMMAND]",
    "List the commands",
    _help,
    lambda session, typed: (value(name, command.summary) for name, command in COMMANDS.items()),
)
GROUPS = {
    "Writing": writing.COMMANDS,
    "Verse": writing.VERSE_COMMANDS,
    "What was written": passages.COMMANDS,
    "Steering": steering.COMMANDS,
    "Voice and model": training.COMMANDS,
    "Corpora": sources.COMMANDS,
    "Putting it to work": applying.COMMANDS,
    "Looking inside": inspecting.COMMANDS,
    "General": [_HELP, *general.COMMANDS],
}
COMMANDS: dict[str, SlashCommand] = {one.name: one for group in GROUPS.values() for one in group}


def reference() -> Drawing:
    parts = []
    for title, commands in GROUPS.items():
        rows = [(command.usage, command.summary) for command in commands]
        parts += [paragraph(), heading(title), definitions(rows)]
    return stacked(parts[1:])


def is_command(line: str) -> bool:
    """Two slashes begin text that begins with one."""
    return line.startswith("/") and not line.startswith("//")


def _named(name: str) -> list[SlashCommand]:
    """The command of that name, or else all whose names begin so."""
    if name in COMMANDS:
        return [COMMANDS[name]]
    return [command for command in COMMANDS.values() if command.name.startswith(name)]


def find(name: str) -> SlashCommand:
    found = _named(name.lower())
    if len(found) == 1:
        return found[0]
    from difflib import get_close_matches

    near = [one.name for one in found if name] or get_close_matches(name, COMMANDS)
    advice = "try " + " or ".join(f"/{one}" for one in near[:4]) if near else "/help lists them"
    raise OptionError(f"there is no command /{name}: {advice}")


def is_urgent(line: str) -> bool:
    found = _named(line[1:].partition(" ")[0]) if is_command(line) else []
    return len(found) == 1 and found[0].urgent


def is_unfinished(line: str) -> bool:
    """Whether it names a command that needs an argument, and gives none."""
    command = COMMANDS.get(line[1:].rstrip())
    return command is not None and command.needs_argument


def run(session: Session, line: str, job: Job) -> None:
    name, _, text = line[1:].partition(" ")
    command = find(name)
    if command.needs_argument and not text.strip():
        raise OptionError(f"usage: {command.usage}")
    if text.strip() and not command.arguments:
        raise OptionError(f"/{command.name} takes nothing after it")
    if command in _ECHOED:
        session.tell(Output("echo", paragraph(Span(f"/{command.name} ", "key"), muted(text))))
    command.run(Call(session, command.name, text.strip(), job))


def suggest(session: Session, line: str) -> Offer:
    name, space, typed = line[1:].partition(" ")
    if not space:
        named = sorted(COMMANDS.values(), key=lambda command: command.name != name)
        found = [
            Choice(f"/{one.name}" + " " * bool(one.arguments), f"/{one.name}", None, one.summary)
            for one in named
            if one.name.startswith(name.lower())
        ]
    elif len(commands := _named(name)) == 1:
        found = choices(session, commands[0], typed)[:_MOST_CHOICES]
        if not found:
            usage = Choice(line, commands[0].usage, None, commands[0].summary)
            return Offer([usage])
    else:
        return Offer()
    best = found[0].line if found and name else ""
    return Offer(found, best[len(line) :].rstrip() if best.startswith(line) else "")


def choices(session: Session, command: SlashCommand, typed: str) -> list[Choice]:
    """Those that begin with what is typed, and then those that only contain it."""
    wanted = typed.casefold()
    found: list[Choice] = []
    with session.guarded():
        found += command.choices(session, typed) if command.choices else ()
    found.sort(key=lambda choice: not choice.line.casefold().startswith(wanted))
    return [
        choice._replace(line=f"/{command.name} {choice.line}")
        for choice in found
        if wanted in choice.line.casefold()
    ]
