"""Commands that set how lines are drawn."""

from collections.abc import Callable
from functools import partial

from lm import OptionError
from lm.options import check_choice, check_range
from tui.workbench import modes
from tui.workbench.commands.command import Call, Command, among
from tui.workbench.revising import OFF, parsed
from tui.workbench.settings import Controls
from tui.workbench.written import Ask

_MOST_SENTENCES = 100


def describe(controls: Controls) -> str:
    return " · ".join(
        "copies on" if name == "allow_copies" else f"{name.replace('_', '-')} {value:g}"
        for name, value in controls.items()
    )


def _adopt(call: Call, name: str, value: float | None) -> None:
    """Only once the model has written a line that way, which also shows what it does."""
    session = call.session
    controls = {key: old for key, old in session.settings.controls.items() if key != name}
    if value is not None:
        controls[name] = value
    if session.interactive:
        modes.write(session, Ask(controls=controls), call.progress)
    else:
        call.model.generate(1, **controls)
    session.settings.controls = controls
    session.save_settings()


def _set_number(kind: Callable[[str], float], call: Call) -> None:
    value = None if call.text == OFF else parsed(f"/{call.name}", call.text, kind)
    if call.name == "sentences" and value is not None:
        check_range("the number of sentences", value, 1, _MOST_SENTENCES)
    _adopt(call, call.name.replace("-", "_"), value)


def _control(name: str, kind: Callable[[str], float], summary: str, *examples: str) -> Command:
    return Command(name, "N|off", summary, partial(_set_number, kind), among(*examples, OFF))


def _copies(call: Call) -> None:
    check_choice("setting", call.text, ("on", OFF))
    _adopt(call, "allow_copies", True if call.text == "on" else None)


def _seed(call: Call) -> None:
    first = None if call.text == OFF else parsed("/seed", call.text, int)
    if first is not None and first < 0:
        raise OptionError("the seed must not be negative")
    call.session.author.count_seeds_from(first)
    if call.session.interactive:
        call.session.note("Seeds are random." if first is None else f"Seeds count up from {first}.")


def _reset(call: Call) -> None:
    call.session.settings.controls = {}
    call.session.author.count_seeds_from(None)
    call.session.save_settings()
    call.session.note("Steering is back to its defaults.")


COMMANDS = [
    _control("temperature", float, "Below 1 is safer, above 1 is wilder", "0.5", "0.8", "1.5", "3"),
    _control("top-k", int, "Draw among the N likeliest tokens", "3", "10", "40"),
    _control("top-p", float, "Draw among the likeliest, up to share N", "0.5", "0.9"),
    _control("min-words", int, "The least words in a sentence", "5", "10", "20"),
    _control("max-words", int, "The most words in a sentence", "8", "15", "30"),
    _control("sentences", int, "Write paragraphs of N sentences", "2", "3", "5"),
    _control("beam", int, "Search for the likeliest line, N paths wide", "5", "20"),
    Command("copies", "on|off", "Allow lines that copy the corpus", _copies, among("on", OFF)),
    Command("seed", "N|off", "Count seeds up from N, to repeat a run", _seed),
    Command("reset", "", "Put all steering back to its defaults", _reset),
]
