"""Commands that choose the voice, and how the model is trained."""

from dataclasses import replace

from lm import LmError, OptionError, Options
from lm.options import MAX_ORDER, SMOOTHINGS, TOKENIZERS, check_choice, with_changes
from tui.workbench.commands.command import Call, SlashCommand, among, value
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.events import UiAction
from tui.workbench.models import arguments, voices
from tui.workbench.models.option_table import OFF, OPTIONS, is_on
from tui.workbench.session import Session
from tui.workbench.status import is_plain, picking_controls
from tui.workbench.text.figures import counted

_CHOSEN = ("order", "smoothing")  # with either, lines are plain samples of that model
REMARKS = {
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
    steps = [value(one, REMARKS.get(one, "")) for one in STEPS[option]]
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
    call.session.main.require()
    was_plain = is_plain(call.session)
    if (is_on(call.text) if call.text else not was_plain) != was_plain:
        (_write_at_its_best if was_plain else _sample_plainly)(call.session)


def _sample_plainly(session: Session) -> None:
    """Choosing an order, even the one in use, is what asks for it."""
    model, recipe = session.main.require().model, session.recipe
    if model.options is None and not recipe.is_mixture:
        raise LmError(f"{recipe.name} holds only its n-grams, so it has one way of writing")
    chosen = session.last_plain_options or {"order": model.order}
    session.open(replace(recipe, options=with_changes(recipe.options, chosen)))


def _write_at_its_best(session: Session) -> None:
    recipe = session.recipe
    if picking := picking_controls(session.settings.controls):
        name = picking[0].replace("_", "-")
        raise OptionError(f"{name} works on the plain n-grams only: give /{name} off first")
    if not (chosen := recipe.options.keys() & _CHOSEN):
        raise LmError(f"{recipe.name} was saved with an order or a smoothing, so it stays plain")
    options = with_changes(recipe.options, dict.fromkeys(chosen))
    session.last_plain_options = {
        name: was for name, was in recipe.options.items() if options.get(name) != was
    }
    session.open(replace(recipe, options=options))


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


COMMANDS = [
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
]
