"""Commands that choose the corpus and the model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import corpora
from lm import LmError, OptionError, Options
from lm.options import MAX_ORDER, SMOOTHINGS, TOKENIZERS, check_choice, check_weights
from tui.workbench import paths, previews, revising
from tui.workbench.commands.command import Call, Command
from tui.workbench.events import Changed, Request
from tui.workbench.figures import number
from tui.workbench.lines import stacked
from tui.workbench.recipe import Recipe, saved_model_path
from tui.workbench.revising import OFF

if TYPE_CHECKING:
    from tui.workbench.session import Session

_READING_OPTIONS = ("name", "split", "layout", "column", "encoding")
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
    "okt": "Korean morphemes",
    "chars": "single characters",
    "whitespace": "whatever stands between spaces",
}
STEPS = {
    "order": tuple(map(str, range(1, MAX_ORDER + 1))),
    "smoothing": SMOOTHINGS,
    "tokenizer": TOKENIZERS,
}


def current_values(session: "Session") -> dict[str, str]:
    """Of the model in use, or of the one on its way."""
    recipe, loaded = session.recipe, session.main.loaded
    order, smoothing = Options.order, Options.smoothing
    if loaded and loaded.recipe.sources == recipe.sources and not session.main.coming:
        order = loaded.survey.stats.order
        smoothing = smoothing if recipe.is_mixture else loaded.survey.stats.smoothing
    return {
        "order": str(recipe.options.get("order", order)),
        "smoothing": recipe.options.get("smoothing", smoothing),
        "tokenizer": recipe.tokenizer,
        "label": recipe.options.get("label") or OFF,
    }


def values_of(session: "Session", option: str) -> list[tuple[str, str]]:
    """Each with a remark."""
    if option != "label":
        return [(value, _REMARKS.get(value, "")) for value in STEPS[option]]
    labels = session.main.loaded.model.labels if session.main.loaded else {}
    counted = [(name, f"{number(count)} sentences") for name, count in labels.items()]
    return [(OFF, "the whole corpus"), *counted]


def _option(name: str, arguments: str, summary: str) -> Command:
    def run(call: Call) -> None:
        call.session.open(revising.with_options(call.session.recipe, {name: call.text}))

    return Command(name, arguments, summary, run, lambda session, _: values_of(session, name))


def _set(call: Call) -> None:
    name, _, value = call.text.removeprefix("--").partition(" ")
    check_choice("option", name, list(revising.OPTIONS))
    if not value.strip():
        raise OptionError(f"give {name} a value, or {OFF}")
    call.session.open(revising.with_options(call.session.recipe, {name: value.strip()}))


def _revised(call: Call) -> Recipe:
    if any(entry.name == call.text for entry in corpora.catalog()):  # it may have spaces
        return revising.with_sources(call.session.recipe, [call.text])
    return revising.revised(call.session.recipe, call.text)


def _mix(call: Call) -> None:
    words, options = revising.split_arguments(call.text)
    if "mix-on" in options:
        recipe = revising.with_sources(call.session.recipe, words or [*call.session.recipe.sources])
    else:
        if len(words) < 4 or len(words) % 2:
            raise OptionError("give a weight before each source: /mix 70 shakespeare 30 notes.txt")
        weights = tuple(revising.parsed("a weight", word.rstrip("%"), float) for word in words[::2])
        check_weights(weights)
        recipe = replace(revising.with_sources(call.session.recipe, words[1::2]), mix=weights)
    call.session.open(revising.with_options(recipe, options))


def _compare(call: Call) -> None:
    if call.text == OFF:
        call.session.rival.empty()
        call.session.tell(Changed("model"))
    else:
        call.session.compare_with(_revised(call))


def _rivals(session: "Session", typed: str) -> Iterator[tuple[str, str]]:
    if session.rival.recipe:
        yield OFF, "back to one model"
    now = current_values(session)
    for option, values in (("order", STEPS["order"][:5]), ("smoothing", SMOOTHINGS)):
        others = (value for value in values if value != now[option])
        yield from ((f"--{option} {value}", _REMARKS.get(value, "")) for value in others)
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
        call.session.tell(Request("browse"))
        return
    words, options = revising.split_arguments(call.text)
    for option in options:
        check_choice("option", option, _READING_OPTIONS)
    if len(words) != 1:
        raise OptionError("give one file or folder; put quotes around a path that has spaces")
    source = words[0]
    if not saved_model_path(source):  # a model is opened, but the catalog holds only text
        source = corpora.add(source, **options).name
        call.session.tell(Changed("catalog"))
        call.session.note(f"Remembered as {source}. /forget {source} undoes that.")
    call.session.open(revising.with_sources(call.session.recipe, [source]))


def _forget(call: Call) -> None:
    corpora.remove(call.text)
    call.session.tell(Changed("catalog"))
    call.session.note(f"Forgot {call.text}. Its files are as they were.")
    if call.text.casefold() in map(str.casefold, call.session.settings.recipe.sources):
        call.session.settings.recipe = Recipe()
        call.session.save_settings()


def _export(call: Call) -> None:
    loaded, path = call.session.main.require(), revising.path_of(call.text)
    if loaded.is_sample:
        raise LmError("this is a model of a sample: wait for the whole")
    loaded.recipe.check_output(path)
    loaded.model.only_label(progress=call.progress).save(path, progress=call.progress)
    call.session.note(f"Wrote {path}")


def _paths(session: "Session", typed: str) -> Iterator[tuple[str, str]]:
    return ((path, "") for path in paths.beginning_with(typed))


def _sources(session: "Session", typed: str) -> Iterator[tuple[str, str]]:
    yield from ((entry.name, entry.description) for entry in corpora.catalog())
    if typed:
        yield from _paths(session, typed)


def _own(session: "Session", typed: str) -> Iterator[tuple[str, str]]:
    return ((entry.name, entry.source) for entry in corpora.catalog() if entry.own)


COMMANDS = [
    Command(
        "open",
        "SOURCE...",
        "Open a corpus or model; several train as one",
        lambda call: call.session.open(_revised(call)),
        _sources,
    ),
    _option("order", "N", "Set the tokens in the longest n-gram"),
    _option("smoothing", "NAME", "Set how unseen n-grams get a chance"),
    _option("tokenizer", "NAME", "Set how text is cut into tokens"),
    _option("label", "NAME|off", "Choose a voice: a speaker, a play, positive"),
    Command(
        "set",
        "OPTION VALUE",
        "Set any training option, such as prune 0,1",
        _set,
        lambda session, typed: ((f"{name} ", "") for name in revising.OPTIONS),
    ),
    Command("mix", "W SOURCE W SOURCE", "Mix models by weight", _mix),
    Command("compare", "SOURCE|off", "Set a second model beside this one", _compare, _rivals),
    Command("corpora", "", "List the catalog", _catalog),
    Command("preview", "[SOURCE]", "Show sentences as they will be read", _preview, _sources),
    Command("add", "[PATH]", "Remember a file or folder, and open it", _add, _paths),
    Command("forget", "NAME", "Drop your corpus from the list, not the disk", _forget, _own),
    Command("export", "FILE", "Save the model as .quoth or .arpa", _export, _paths),
]
