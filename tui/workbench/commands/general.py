"""Commands about the session itself."""

from corpora import home
from lm import LmError
from lm.options import check_choice
from tui.workbench.commands.command import Call, SlashCommand, among, value
from tui.workbench.drawing.lines import Span, paragraph, stacked
from tui.workbench.events import UiAction
from tui.workbench.storage.settings import WORDS_FILE, write_private

_LINES_SHOWN = 20


def _theme(call: Call) -> None:
    if not call.session.themes:
        raise LmError("there are no themes here: the terminal's own colours are used")
    check_choice("theme", call.text, call.session.themes)
    call.session.change_settings(theme=call.text)


def _history(call: Call) -> None:
    history = call.session.history
    if call.text:
        check_choice("action", call.text, ["clear"])
        history.clear()
        call.session.note("The history is erased.")
    else:
        call.session.show(stacked(paragraph(Span(line)) for line in history.lines[-_LINES_SHOWN:]))


def _words(call: Call) -> None:
    check_choice("action", call.text, ["save", "forget"])
    if call.text == "save":
        write_private(WORDS_FILE, call.session.words.lines())
        call.session.note("Completion will favour your words at the next start too.")
    else:
        (home.data_folder() / WORDS_FILE).unlink(missing_ok=True)
        call.session.words.forget()
        call.session.note("Completion no longer favours the words that you typed.")


def _clear(call: Call) -> None:
    call.session.generator.clear()
    call.session.tell(UiAction("clear"))


def _cancel(call: Call) -> None:
    if not call.session.cancel():
        call.session.note("There is nothing to cancel.")


COMMANDS = [
    SlashCommand(
        "theme",
        "NAME",
        "Change the app's colours",
        _theme,
        lambda session, typed: map(value, session.themes),
        urgent=True,
    ),
    SlashCommand("history", "[clear]", "Show or erase what you typed", _history, among("clear")),
    SlashCommand(
        "words",
        "save|forget",
        "Keep or drop the typed words that completion favours",
        _words,
        among("save", "forget"),
    ),
    SlashCommand("clear", "", "Clear the transcript, and end the conversation", _clear),
    SlashCommand("cancel", "", "Stop the training or the command", _cancel, urgent=True),
    SlashCommand(
        "quit", "", "Leave", lambda call: call.session.tell(UiAction("quit")), urgent=True
    ),
]
