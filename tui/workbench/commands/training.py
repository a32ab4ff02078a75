"""Commands that choose the corpus and the model."""

from collections.abc import Iterator
from dataclasses import replace

import corpora
from lm import LmError, OptionError, Options
from lm.files.kinds import saves_as_arpa
from lm.options import MAX_ORDER, SMOOTHINGS, TOKENIZERS, check_choice, check_weights, with_changes
from tui.workbench import previews
from tui.workbench.commands import passages
from tui.workbench.commands.command import Call, SlashCommand, among, file_names, value
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.events import Changed, UiAction
from tui.workbench.figures import counted
from tui.workbench.lines import stacked
from tui.workbench.models import arguments, voices
from tui.workbench.models.option_table import OFF, OPTIONS, READING, is_on, parsed
from tui.workbench.recipe import Recipe, saved_model_path
from tui.workbench.session import Session
from tui.workbench.status import is_plain, picking_controls

_CHOSEN = ("order", "smoothing")  # with either, lines are plain samples of that model
_REMARKS = {
    "1": "single words, with no context",
    "2": "one word of context",
    "3": "two words of context",
    "5": "close to reciting the corpus",
    "kneser-ney": "usually predicts best",
    "witten-bell": "backs off by how varied a context is",
    "interpolated": "a weighted mix of all the orders",
    "add-k": "adds to every count, as in the textbook",
    "stupid-backoff": "scores, but not probabilities",
    "mle": "plain counts: the unseen is impossible",
    "auto": "chosen by the text's script",
    "words": "words and punctuation",
    "turkish": "words, with Turkish capitals",
    "okt": "Korean morphemes",
    "chars": "single characters",
    "whitespace": "whatever stands between spaces",
}
STEPS = {
    "order": tuple(map(str, range(1, MAX_ORDER + 1))),
    "smoothing": SMOOTHINGS,
    "tokenizer": TOKENIZERS,
}


def current_values(session: Session) -> dict[str, str]:
    """Of the model in use, or of the one on its way."""
    recipe, loaded = session.recipe, session.main.loaded
    order, smoothing = Options.order, Options.smoothing
    if loaded and loaded.recipe.sources == recipe.sources and not session.main.coming:
        order = loaded.measurements.stats.order
        smoothing = smoothing if recipe.is_mixture else loaded.measurements.stats.smoothing
    return {
        "order": str(recipe.options.get("order", order)),
        "smoothing": recipe.options.get("smoothing", smoothing),
        "tokenizer": recipe.tokenizer,
        "label": recipe.options.get("label") or OFF,
    }


def values_of(session: Session, option: str) -> list[Choice]:
    if option == "label":
        return _voices(session)
    steps = [value(one, _REMARKS.get(one, "")) for one in STEPS[option]]
    return [*steps, value(OFF, "let Quoth choose")] if option in _CHOSEN else steps


def _voices(session: Session) -> list[Choice]:
    found = voices.voices_of(session.main.loaded.model) if session.main.loaded else []
    return [
        Choice(OFF, "Everyone", None, "the whole corpus"),
        *(
            Choice(one.label, one.name, None, counted(one.sentences, "sentence"), one.kind)
            for one in found
        ),
    ]


def _talk(call: Call) -> None:
    session = call.session
    if not call.text and session.interactive and len(call.model.labels) > 1:
        session.tell(UiAction("choose", "talk"))
        return
    session.change_settings(mode="chat")
    if call.text:
        recipe = arguments.with_options(session.recipe, {"label": call.text})
        if recipe != session.recipe:
            session.open(recipe)


def _plain(call: Call) -> None:
    """Choosing an order, even the one in use, is what asks for plain sampling."""
    session = call.session
    loaded, recipe = session.main.require(), session.recipe
    chosen = [name for name in _CHOSEN if name in recipe.options]
    if is_on(call.text) if call.text else not is_plain(session):
        if not is_plain(session):
            again = session.last_plain_options or {"order": loaded.model.order}
            session.open(replace(recipe, options=with_changes(recipe.options, again)))
    elif picking := sorted(picking_controls(session.settings.controls)):
        name = picking[0].replace("_", "-")
        raise OptionError(f"{name} works on the plain n-grams only: give /{name} off first")
    elif chosen:
        options = with_changes(recipe.options, dict.fromkeys(chosen))
        lost = {name: was for name, was in recipe.options.items() if options.get(name) != was}
        session.last_plain_options = lost
        session.open(replace(recipe, options=options))
    elif is_plain(session):
        raise LmError(f"{recipe.name} was saved with an order or a smoothing, so it stays plain")


def _option(name: str, usage: str, summary: str) -> SlashCommand:
    def run(call: Call) -> None:
        call.session.open(arguments.with_options(call.session.recipe, {name: call.text}))

    return SlashCommand(name, usage, summary, run, lambda session, _: values_of(session, name))


def _set(call: Call) -> None:
    name, _, text = call.text.removeprefix("--").partition(" ")
    check_choice("option", name, list(OPTIONS))
    if not text.strip():
        raise OptionError(f"give {name} a value, or {OFF}")
    call.session.open(arguments.with_options(call.session.recipe, {name: text.strip()}))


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
        yield from (value(f"--{option} {one}", _REMARKS.get(one, "")) for one in others)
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
    SlashCommand(
        "plain",
        "[on|off]",
        "Sample the n-grams plainly, or write at its best",
        _plain,
        among("on", OFF),
    ),
    _option("order", "N|off", "Set the tokens in the longest n-gram"),
    _option("smoothing", "NAME|off", "Set how unseen n-grams get a chance"),
    _option("tokenizer", "NAME", "Set how text is cut into tokens"),
    SlashCommand(
        "talk", "[NAME]", "Choose whom to talk to", _talk, lambda session, _: _voices(session)
    ),
    _option("label", "NAME|off", "Choose a voice: a speaker, a play, positive"),
    SlashCommand(
        "set",
        "OPTION VALUE",
        "Set any training option, such as prune 0,1",
        _set,
        lambda session, typed: (value(f"{name} ", one.help) for name, one in OPTIONS.items()),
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
