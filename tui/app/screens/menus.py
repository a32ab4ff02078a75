"""The lists that the chooser offers, all drawn from the table of commands."""

from typing import Any

from textual.app import App

from tui.app import keys
from tui.app.screens.chooser import Chooser
from tui.workbench.commands import table, training
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.session import Session

_SCREENS = (
    "help",
    "pane('corpus')",
    "pane('model')",
    "charts",
    "trie",
    "compare",
    "full",
    "choose('theme')",
)
_TITLES = {"compare": "Compare with", "talk": "Talk to", "label": "Voice"}


def palette() -> Chooser:
    """A choice is an action of the main screen, or a command. An unfinished one ends in a space."""
    screens = [
        Choice(key.action, key.label, None, f"{key.meaning} ({key.spelled})")
        for key in keys.MAIN
        if key.action in _SCREENS
    ]
    commands = [
        Choice(f"/{one.name}" + " " * one.needs_argument, f"/{one.name}", None, one.summary)
        for one in table.COMMANDS.values()
    ]
    return Chooser("Commands", [*screens, *commands])


def values_of(app: App[Any], session: Session, name: str) -> Chooser:
    choices = table.choices(session, table.COMMANDS[name], "")
    if name == "theme":
        current = f"/theme {app.theme}"
        return Chooser("Theme", choices, current, lambda theme: setattr(app, "theme", theme))
    value = training.current_values(session).get("label" if name == "talk" else name)
    current = f"/{name} {value}"
    return Chooser(_TITLES.get(name, name.title()), choices, current)
