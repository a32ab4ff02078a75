"""Commands that write lines, and those that act on a written line."""

from dataclasses import replace
from pathlib import Path

from corpora import home
from lm import LmError
from tui.workbench import modes
from tui.workbench.commands.command import Call, Command
from tui.workbench.events import Reply, Request
from tui.workbench.history import append
from tui.workbench.lines import Span, muted, paragraph, stacked
from tui.workbench.plain import plain
from tui.workbench.revising import path_of
from tui.workbench.suggestions import listing
from tui.workbench.written import Ask

_MOST_LINES = 100
_TEXT_FILES = (".txt", ".md")


def _mode(call: Call) -> None:
    call.session.settings.mode = call.name
    call.session.save_settings()
    if call.text:
        modes.answer(call.session, call.text, call.progress)


def _generate(call: Call) -> None:
    for _ in range(call.count(5, _MOST_LINES)):
        modes.write(call.session, Ask(controls=call.session.settings.controls), call.progress)


def _write_as(call: Call, ask: Ask) -> None:
    controls = dict(call.session.settings.controls)
    if ask.about:
        controls.pop("beam", None)  # a beam runs only forwards
    modes.write(call.session, replace(ask, controls=controls), call.progress)


def _complete(call: Call) -> None:
    models = call.session.models()
    found = [call.session.words.complete(loaded.model, call.text) for loaded in models]
    if not any(found):
        raise LmError("no word begins like that")
    call.session.show(modes.for_each(models, list(map(listing, found))))


def _again(call: Call) -> None:
    ask = call.line().ask
    if ask.messages:
        modes.chat(call.session, ask.messages[-1], echo=False)
    else:
        _write_as(call, ask)


def _explain(call: Call) -> None:
    line = call.line()
    fitting = (one for one in call.session.models() if one.recipe.sources == line.recipe.sources)
    if (loaded := next(fitting, None)) is None:
        raise LmError(f"line {line.number} came from {line.recipe.name}: open that to explain it")
    runs = loaded.model.explain(line.text)
    shaded = [Span(run.text, f"run{index % 3}") for index, run in enumerate(runs)]
    parts = [paragraph(*shaded, margin=[Span(f"{line.number:>2} ", "number")])]
    for run, span in zip(runs, shaded, strict=True):
        quoted = Span(run.text.strip(), span.role)
        parts.append(paragraph(quoted, muted(f" ← {run.place}"), margin=[muted("   • ")]))
    call.session.tell(Reply("result", stacked(parts), line.number))


def _copy(call: Call) -> None:
    line = call.line()
    call.session.tell(Request("copy", plain(line.text)))
    if call.session.interactive:
        call.session.note(f"Sent line {line.number} to the terminal's clipboard.")


def _repeat(call: Call) -> None:
    line = call.line()
    if line.from_sample:
        raise LmError(f"line {line.number} came from a sample, which only the app trains")
    command = line.command()
    call.session.tell(Reply("result", paragraph(Span(command, "typed")), text=command))
    if call.session.interactive:
        call.session.tell(Request("copy", plain(command)))
        call.session.note("Also sent to the terminal's clipboard.")


def _save(call: Call) -> None:
    first, _, rest = call.text.partition(" ")
    which, name = (first, rest.strip()) if first.isdecimal() else ("", call.text)
    line = replace(call, text=which).line()
    path = path_of(name) if name else home.data_folder() / "saved.txt"
    text = _line_break_for(path) + plain(line.text) + "\n"
    append(path, text.encode(), 0o666 if name else 0o600)
    call.session.note(f"Added line {line.number} to {path}")


def _line_break_for(path: Path) -> str:
    """What the file's last line lacks. Refuses a file that one more line could damage."""
    if path.suffix.lower() not in _TEXT_FILES or (path.exists() and not path.is_file()):
        raise LmError(f"lines are saved only to a file named {' or '.join(_TEXT_FILES)}")
    try:
        held = path.read_bytes().decode() if path.exists() else ""
    except UnicodeDecodeError:
        raise LmError(f"{path} is not in UTF-8, so it is left alone") from None
    return "\n" if held and not held.endswith("\n") else ""


COMMANDS = [
    Command("write", "[TEXT]", "Write mode: Enter finishes your line", _mode),
    Command("chat", "[TEXT]", "Chat mode: the corpus answers you", _mode),
    Command("score", "[TEXT]", "Score mode: each word's surprise", _mode),
    Command("generate", "[N]", "Write five fresh lines, or N", _generate),
    Command(
        "about",
        "WORD",
        "Grow a sentence around a word",
        lambda call: _write_as(call, Ask(about=call.text)),
    ),
    Command("complete", "TEXT", "List the likeliest ways to go on", _complete),
    Command("again", "[LINE]", "Draw a line again with a new seed", _again),
    Command("explain", "[LINE]", "Show where a line's pieces came from", _explain),
    Command("copy", "[LINE]", "Copy a line to the clipboard", _copy),
    Command("save", "[LINE] [FILE]", "Add a line to a text file", _save),
    Command("repeat", "[LINE]", "Show the shell command that repeats a line", _repeat),
]
