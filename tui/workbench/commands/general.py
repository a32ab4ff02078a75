"""Commands about the session itself."""

from corpora import home
from lm import LmError
from lm.options import check_choice
from tui.workbench.commands.command import Call, Command, among
from tui.workbench.events import Request
from tui.workbench.lines import Span, paragraph, stacked
from tui.workbench.settings import WORDS_FILE, write_private

_LINES_SHOWN = 20


def _theme(call: Call) -> None:
    if not call.session.themes:
        raise LmError("there are no themes here: the terminal's own colours are used")
    check_choice("theme", call.text, call.session.themes)
    call.session.settings.theme = call.text
    call.session.save_settings()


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


def _cancel(call: Call) -> None:
    if not call.session.cancel():
        call.session.note("There is nothing to cancel.")


COMMANDS = [
    Command(
        "theme",
        "NAME",
        "Change the app's colours",
        _theme,
        lambda session, typed: ((name, "") for name in session.themes),
        urgent=True,
    ),
    Command("history", "[clear]", "Show or erase what you typed", _history, among("clear")),
    Command(
        "words",
        "save|forget",
        "Keep or drop the typed words that completion favours",
        _words,
        among("save", "forget"),
    ),
    Command("clear", "", "Clear the transcript", lambda call: call.session.tell(Request("clear"))),
    Command("cancel", "", "Stop the training or the command", _cancel, urgent=True),
    Command("quit", "", "Leave", lambda call: call.session.tell(Request("quit")), urgent=True),
]
