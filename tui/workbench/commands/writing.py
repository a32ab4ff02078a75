"""Commands that write lines, scenes and poems."""

from collections.abc import Iterator
from functools import partial

from lm import LmError, OptionError
from lm.options import check_choice
from tui.workbench import modes
from tui.workbench.commands.command import Call, SlashCommand
from tui.workbench.drawing import annotations
from tui.workbench.drawing.suggestions import Choice, listing
from tui.workbench.generating.passages import Prompt
from tui.workbench.models import voices
from tui.workbench.models.arguments import quoted, split_arguments
from tui.workbench.models.option_table import parsed
from tui.workbench.session import Session
from tui.workbench.text.figures import counted

_MOST_LINES = 100
_SUBJECT_AND_START = "WORD [| START]"


def _mode(call: Call) -> None:
    call.session.change_settings(mode=call.name)
    if call.text:
        modes.answer(call.session, call.text, call.progress)


def _generate(call: Call) -> None:
    for _ in range(call.count(5, _MOST_LINES)):
        modes.write(call.session, Prompt(), call.progress)


def _with_start(call: Call, keyword: str) -> dict[str, str]:
    """From `moon | Thou art`, where either side may be missing."""
    word, _, prefix = map(str.strip, call.text.partition("|"))
    return {name: text for name, text in ((keyword, word), ("prefix", prefix)) if text}


def _about(call: Call) -> None:
    modes.write(call.session, Prompt("generate", _with_start(call, "about")), call.progress)


def _verse(form: str, keyword: str, call: Call) -> None:
    prompt = Prompt("verse", {"form": form} | _with_start(call, keyword))
    modes.write(call.session, prompt, call.progress)


def _form(name: str, summary: str) -> SlashCommand:
    return SlashCommand(name, "[WORD] [| START]", summary, partial(_verse, name, "about"))


def _scan(call: Call) -> None:
    if call.text and not call.text.isdecimal():
        call.session.show(annotations.stresses(call.text, call.model.scan(call.text)))
    else:
        call.session.show(modes.scanned(call.session.main.require(), call.passage()))


def _scene(call: Call) -> None:
    names, options = split_arguments(call.text)
    for option in options:
        check_choice("option", option, ("about", "turns"))
    names = names or [voice.label for voice in voices.speakers_of(call.model)[:2]]
    if len(names) != 2:
        raise OptionError("name two speakers, as in /scene Romeo 'Friar Laurence' --about night")
    turns = {"turns": parsed("--turns", options["turns"], int)} if "turns" in options else {}
    modes.write(call.session, Prompt("scene", options | turns, tuple(names)), call.progress)


def _speakers(session: Session, typed: str) -> Iterator[Choice]:
    """For the first name, and then for the second."""
    speakers = voices.speakers_of(session.main.loaded.model) if session.main.loaded else []
    words = [f"{quoted(voice.label)} " for voice in speakers]
    first = next((word for word in words if typed.casefold().startswith(word.casefold())), "")
    for voice, word in zip(speakers, words, strict=True):
        if word != first:
            yield Choice(first + word, voice.name, None, counted(voice.sentences, "sentence"))


def _complete(call: Call) -> None:
    session = call.session
    found = [session.words.complete(loaded.model, call.text) for loaded in session.models()]
    if not any(found):
        raise LmError("no word begins like that")
    session.show(session.for_each_model(list(map(listing, found))))


COMMANDS = [
    SlashCommand("write", "[TEXT]", "Write mode: Enter finishes your line", _mode),
    SlashCommand("chat", "[TEXT]", "Chat mode: the corpus answers you", _mode),
    SlashCommand("score", "[TEXT]", "Score mode: each word's surprise", _mode),
    SlashCommand("generate", "[N]", "Write five fresh lines, or N", _generate),
    SlashCommand("about", _SUBJECT_AND_START, "Grow a sentence around a word", _about),
    SlashCommand("scene", "[NAME NAME]", "Let two voices answer each other", _scene, _speakers),
    SlashCommand("complete", "TEXT", "List the likeliest ways to go on", _complete),
]
VERSE_COMMANDS = [
    SlashCommand("verse", "[TEXT]", "Verse mode: Enter finishes your line in metre", _mode),
    SlashCommand(
        "rhyme",
        _SUBJECT_AND_START,
        "Write a line that rhymes with a word",
        partial(_verse, "line", "rhyme"),
    ),
    _form("couplet", "Write two lines that rhyme"),
    _form("quatrain", "Write four lines, ABAB"),
    _form("sonnet", "Write a sonnet"),
    _form("haiku", "Write a haiku"),
    _form("sijo", "Write a sijo, from Korean text"),
    SlashCommand("scan", "[LINE|TEXT]", "Show the stresses under a line", _scan),
]
