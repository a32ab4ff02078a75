"""Commands that open, add and export corpora and models."""

from collections.abc import Iterator
from dataclasses import replace

import corpora
from lm import LmError, OptionError
from lm.files.kinds import saves_as_arpa
from lm.options import SMOOTHINGS, check_choice, check_weights
from tui.workbench.commands import passages
from tui.workbench.commands.command import Call, SlashCommand, file_names, value
from tui.workbench.commands.training import REMARKS, STEPS, current_values
from tui.workbench.drawing import previews
from tui.workbench.drawing.lines import stacked
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.events import Changed, UiAction
from tui.workbench.models import arguments
from tui.workbench.models.option_table import OFF, OPTIONS, READING, parsed
from tui.workbench.models.recipe import Recipe, saved_model_path
from tui.workbench.session import Session


def _revised(call: Call) -> Recipe:
    if any(entry.name == call.text for entry in corpora.catalog()):  # it may have spaces
        return arguments.with_sources(call.session.recipe, [call.text])
    return arguments.revised(call.session.recipe, call.text)


def _mix(call: Call) -> None:
    words, options = arguments.split_arguments(call.text)
    if "mix-on" in options:
        recipe = arguments.with_sources(
            call.session.recipe, words or [*call.session.recipe.sources]
        )
    else:
        if len(words) < 4 or len(words) % 2:
            raise OptionError("give a weight before each source: /mix 70 shakespeare 30 notes.txt")
        weights = tuple(parsed("a weight", word.rstrip("%"), float) for word in words[::2])
        check_weights(weights)
        recipe = replace(arguments.with_sources(call.session.recipe, words[1::2]), mix=weights)
    call.session.open(arguments.with_options(recipe, options))


def _compare(call: Call) -> None:
    if call.text == OFF:
        call.session.compare_with(None)
    else:
        call.session.compare_with(_revised(call))


def _rivals(session: Session, typed: str) -> Iterator[Choice]:
    if session.rival.recipe:
        yield value(OFF, "back to one model")
    now = current_values(session)
    for option, values in (("order", STEPS["order"][:5]), ("smoothing", SMOOTHINGS)):
        others = (one for one in values if one != now[option])
        yield from (value(f"--{option} {one}", REMARKS.get(one, "")) for one in others)
    yield from _sources(session, typed)


def _catalog(call: Call) -> None:
    call.session.show(stacked(map(previews.of_entry, corpora.catalog())))


def _preview(call: Call) -> None:
    recipe = _revised(call) if call.text else call.session.recipe
    for source in recipe.sources:
        if saved_model_path(source):
            raise LmError(f"{source} is a model, so it has no sentences to preview")
        preview = recipe.corpus(source, call.progress).preview(previews.SENTENCES)
        call.session.show(previews.of_sentences(preview))


def _add(call: Call) -> None:
    if not call.text:
        call.session.tell(UiAction("browse"))
        return
    words, options = arguments.split_arguments(call.text)
    name = options.pop("name", None)
    for flag in options:
        check_choice("option", flag, ["name", *(one.flag.removeprefix("--") for one in READING)])
    if len(words) != 1:
        raise OptionError("give one file or folder; put quotes around a path that has spaces")
    source = words[0]
    if not saved_model_path(source):  # a model is opened, but the catalog holds only text
        reading = {OPTIONS[flag].name: OPTIONS[flag].parse(text) for flag, text in options.items()}
        source = corpora.add(source, name, **reading).name
        call.session.tell(Changed("catalog"))
        call.session.note(f"Remembered as {source}. /forget {source} undoes that.")
    call.session.open(arguments.with_sources(call.session.recipe, [source]))


def _forget(call: Call) -> None:
    corpora.remove(call.text)
    call.session.tell(Changed("catalog"))
    call.session.note(f"Forgot {call.text}. Its files are as they were.")
    if call.text.casefold() in map(str.casefold, call.session.settings.recipe.sources):
        call.session.change_settings(recipe=Recipe())


def _export(call: Call) -> None:
    path = arguments.path_of(call.text)
    if path.suffix.lower() in passages.TEXT_FILES:
        if path.exists():
            raise LmError(f"{path} exists, so it is left alone: /save all FILE adds to a file")
        passages.save(call.session, *call.session.generator.whole(), path)
        return
    loaded = call.session.main.require()
    if loaded.is_sample:
        raise LmError("this is a model of a sample: wait for the whole")
    loaded.recipe.check_output(path)
    if path.suffix.lower() != ".quoth" and not saves_as_arpa(path):
        raise OptionError("name a .txt file for the text, or a .quoth or .arpa file for the model")
    notes = loaded.model.only_label(progress=call.progress).save(path, progress=call.progress)
    for note in (f"Wrote the model to {path}", *notes):
        call.session.note(note)


def _sources(session: Session, typed: str) -> Iterator[Choice]:
    yield from (value(entry.name, entry.description) for entry in corpora.catalog())
    if typed:
        yield from file_names(session, typed)


def _own(session: Session, typed: str) -> Iterator[Choice]:
    return (value(entry.name, entry.source) for entry in corpora.catalog() if entry.own)


COMMANDS = [
    SlashCommand(
        "open",
        "SOURCE...",
        "Open a corpus or model; several train as one",
        lambda call: call.session.open(_revised(call)),
        _sources,
    ),
    SlashCommand("mix", "W SOURCE W SOURCE", "Mix models by weight", _mix),
    SlashCommand("compare", "SOURCE|off", "Set a second model beside this one", _compare, _rivals),
    SlashCommand("corpora", "", "List the catalog", _catalog),
    SlashCommand("preview", "[SOURCE]", "Show sentences as they will be read", _preview, _sources),
    SlashCommand("add", "[PATH]", "Remember a file or folder, and open it", _add, file_names),
    SlashCommand("forget", "NAME", "Drop your corpus from the list, not the disk", _forget, _own),
    SlashCommand(
        "export", "FILE", "Save the model (.quoth, .arpa) or the text (.txt)", _export, file_names
    ),
]
