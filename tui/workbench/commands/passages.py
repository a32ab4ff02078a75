"""Commands that act on what was written: a line, a scene, a poem or the conversation."""

from dataclasses import replace
from pathlib import Path

from corpora import home
from lm import LmError
from tui.workbench import modes
from tui.workbench.commands.command import Call, SlashCommand, among
from tui.workbench.drawing.lines import Span, muted, paragraph, stacked
from tui.workbench.events import Output, UiAction
from tui.workbench.models.arguments import path_of
from tui.workbench.session import Session
from tui.workbench.storage.history import append
from tui.workbench.text.plain import plain

TEXT_FILES = (".txt", ".md")
_WHOLES = ("all", "chat")


def _again(call: Call) -> None:
    modes.write(call.session, call.passage().prompt, call.progress)


def _explain(call: Call) -> None:
    passage = call.passage()
    number, recipe = passage.number, passage.recipe
    fitting = (one for one in call.session.models() if one.recipe.sources == recipe.sources)
    if (loaded := next(fitting, None)) is None:
        raise LmError(f"line {number} came from {recipe.name}: open that to explain it")
    rows = []
    for part in passage.parts:
        runs = loaded.model.explain(part.text)
        shaded = [Span(run.text, f"run{index % 3}") for index, run in enumerate(runs)]
        rows.append(paragraph(*shaded, margin=passage.margin))
        for run, span in zip(runs, shaded, strict=True):
            quoted = Span(run.text.strip(), span.role)
            rows.append(paragraph(quoted, muted(f" ← {run.place}"), margin=[muted("   • ")]))
    call.session.tell(Output("result", stacked(rows), number))


def _named_text(call: Call) -> tuple[str, str]:
    generator = call.session.generator
    if call.text == "chat":
        return "the conversation", generator.conversation()
    if call.text == "all":
        return generator.whole()
    passage = call.passage()
    return passage.name, passage.text


def _safe(text: str) -> str:
    return "\n".join(map(plain, text.split("\n")))


def _copy(call: Call) -> None:
    name, text = _named_text(call)
    call.session.tell(UiAction("copy", _safe(text)))
    if call.session.interactive:
        call.session.note(f"Sent {name} to the terminal's clipboard.")


def _repeat(call: Call) -> None:
    passage = call.passage()
    if passage.why_unrepeatable:
        raise LmError(f"line {passage.number} {passage.why_unrepeatable}")
    command = passage.shell_command()
    call.session.tell(Output("result", paragraph(Span(command, "typed")), text=command))
    if call.session.interactive:
        call.session.tell(UiAction("copy", plain(command)))
        call.session.note("Also sent to the terminal's clipboard.")


def _save(call: Call) -> None:
    first, _, rest = call.text.partition(" ")
    which, file = (
        (first, rest.strip()) if first.isdecimal() or first in _WHOLES else ("", call.text)
    )
    save(call.session, *_named_text(replace(call, text=which)), path_of(file) if file else None)


def save(session: Session, name: str, text: str, file: Path | None) -> None:
    """Adds to the file, or else to the saved lines. A blank line comes before several."""
    path = file or home.data_folder() / "saved.txt"
    held = _text_of(path)
    before = "\n" * (not held.endswith("\n")) + "\n" * ("\n" in text) if held else ""
    append(path, f"{before}{_safe(text)}\n".encode(), 0o666 if file else 0o600)
    session.note(f"Added {name} to {path}")


def _text_of(path: Path) -> str:
    """Refuses a file that one more line could damage."""
    if path.suffix.lower() not in TEXT_FILES or (path.exists() and not path.is_file()):
        raise LmError(f"lines are saved only to a file named {' or '.join(TEXT_FILES)}")
    try:
        return path.read_bytes().decode() if path.exists() else ""
    except UnicodeDecodeError:
        raise LmError(f"{path} is not in UTF-8, so it is left alone") from None


COMMANDS = [
    SlashCommand("again", "[LINE]", "Draw a line again with a new seed", _again),
    SlashCommand("explain", "[LINE]", "Show where a line's pieces came from", _explain),
    SlashCommand("copy", "[LINE|all|chat]", "Copy it to the clipboard", _copy, among(*_WHOLES)),
    SlashCommand("save", "[LINE|all|chat] [FILE]", "Add it to a text file", _save, among(*_WHOLES)),
    SlashCommand("repeat", "[LINE]", "Show the shell command that repeats a line", _repeat),
]
