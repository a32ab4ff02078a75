"""Commands that set how lines are drawn."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lm import OptionError
from lm.options import check_range
from tui.workbench.commands.command import Call, SlashCommand, among
from tui.workbench.models.option_table import OFF, is_on, parsed
from tui.workbench.storage.settings import Controls

_MOST_SENTENCES = 100


def describe(controls: Controls) -> str:
    def described(name: str, value: Any) -> str:
        if name == "avoid":
            return f"avoid {', '.join(value)}"
        if name.startswith("allow_"):
            return f"{name.removeprefix('allow_')} on"
        return f"{name.replace('_', '-')} {value:g}"

    return " · ".join(described(*control) for control in controls.items())


def _adopt(call: Call, name: str, value: object) -> None:
    """None takes the control away. One that is at odds with the others is refused."""
    from lm.writing.steering import Steering

    controls = {key: old for key, old in call.session.settings.controls.items() if key != name}
    if value is not None:
        controls[name] = value
        Steering(**controls)
        if "beam" in controls and controls.get("sentences", 1) > 1:
            raise OptionError("a beam finds single sentences: give /beam off or /sentences off")
    call.session.change_settings(controls=controls)
    if call.session.interactive:
        call.session.note(f"Steering: {describe(controls) or 'none'}")


def _set_number(kind: Callable[[str], float], call: Call) -> None:
    value = None if call.text == OFF else parsed(f"/{call.name}", call.text, kind)
    if call.name == "sentences" and value is not None:
        check_range("the number of sentences", value, 1, _MOST_SENTENCES)
    _adopt(call, call.name.replace("-", "_"), value)


def _control(name: str, kind: Callable[[str], float], summary: str, *examples: str) -> SlashCommand:
    return SlashCommand(name, "N|off", summary, partial(_set_number, kind), among(*examples, OFF))


def _allow(call: Call) -> None:
    _adopt(call, f"allow_{call.name}", is_on(call.text) or None)


def _avoid(call: Call) -> None:
    """Commas part phrases. Without any, each word counts by itself."""
    given = filter(None, map(str.strip, call.text.split("," if "," in call.text else None)))
    words = list(dict.fromkeys([*call.session.settings.controls.get("avoid", ()), *given]))
    _adopt(call, "avoid", words if words and call.text != OFF else None)


def _seed(call: Call) -> None:
    first = None if call.text == OFF else parsed("/seed", call.text, int)
    if first is not None and first < 0:
        raise OptionError("the seed must not be negative")
    call.session.generator.count_seeds_from(first)
    if call.session.interactive:
        call.session.note("Seeds are random." if first is None else f"Seeds count up from {first}.")


def _reset(call: Call) -> None:
    call.session.change_settings(controls={})
    call.session.generator.count_seeds_from(None)
    call.session.note("Steering is back to its defaults.")


COMMANDS = [
    _control("temperature", float, "Below 1 is safer, above 1 is wilder", "0.5", "0.8", "1.5", "3"),
    _control("top-k", int, "Draw among the N likeliest tokens", "3", "10", "40"),
    _control("top-p", float, "Draw among the likeliest, up to share N", "0.5", "0.9"),
    _control("min-words", int, "The least words in a sentence", "5", "10", "20"),
    _control("max-words", int, "The most words in a sentence", "8", "15", "30"),
    _control("max-chars", int, "The most characters in a line", "80", "140", "280"),
    _control("sentences", int, "Write paragraphs of N sentences", "2", "3", "5"),
    _control("beam", int, "Search for the likeliest line, N paths wide", "5", "20"),
    SlashCommand("avoid", "WORD...|off", "Keep these words out too", _avoid, among(OFF)),
    SlashCommand(
        "addresses",
        "on|off",
        "Allow the corpus's own links and addresses",
        _allow,
        among("on", OFF),
    ),
    SlashCommand("copies", "on|off", "Allow lines that copy the corpus", _allow, among("on", OFF)),
    SlashCommand("seed", "N|off", "Count seeds up from N, to repeat a run", _seed),
    SlashCommand("reset", "", "Put all steering back to its defaults", _reset),
]
