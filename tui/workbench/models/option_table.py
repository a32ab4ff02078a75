"""The options that go with a SOURCE. The command line and the slash commands both parse by it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from corpora.options import LAYOUTS, SPLITS
from lm import OptionError
from lm.options import SMOOTHINGS, TOKENIZERS, check_choice
from tui.workbench.models.recipe import flag_of

Value = TypeVar("Value")

OFF = "off"


def parsed(name: str, text: str, kind: Callable[[str], Value]) -> Value:
    try:
        return kind(text)
    except OptionError:
        raise
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        wanted = "numbers with commas between" if kind in (_integers, _numbers) else wanted
        raise OptionError(f"{name} takes {wanted}, not {text!r}") from None


def is_on(text: str) -> bool:
    check_choice("setting", text, ("on", OFF))
    return text == "on"


def share(text: str) -> float:
    """From `0.25` or `25%`."""
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ValueError(f"{text!r} is not a share, such as 0.25 or 25%") from None


def _integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(",")))


class RecipeOption(NamedTuple):
    name: str  # of a field of `Recipe` or of `lm.Options`
    kind: Callable[[str], Any]  # `is_on` for a flag that takes no value
    metavar: str
    help: str
    choices: Sequence[str] = ()

    @property
    def flag(self) -> str:
        return flag_of(self.name)

    def parse(self, text: str) -> Any:
        if self.choices:
            check_choice(self.name, text, self.choices)
        return parsed(self.flag, text, self.kind)


def _one_of(name: str, metavar: str, choices: Sequence[str], lead: str = "") -> RecipeOption:
    listed = f"{lead}{choices[0]} (the default), {', '.join(choices[1:])}."
    return RecipeOption(name, str, metavar, listed, choices)


TRAINING = [
    RecipeOption("order", int, "N", "Tokens in the longest n-gram. Default: 3."),
    _one_of("smoothing", "NAME", SMOOTHINGS),
    RecipeOption(
        "weights", _numbers, "W,W,W", "For interpolated, lowest order first. Default: learned."
    ),
    RecipeOption("k", float, "K", "The k of add-k. Default: 1."),
    RecipeOption(
        "prune",
        _integers,
        "N,N,N",
        "Drop n-grams seen at most N times, lowest order first; the last N repeats.",
    ),
    RecipeOption("max_ngrams", int, "N", "Keep only the N most useful n-grams."),
    RecipeOption("min_count", int, "N", "Treat rarer words as unknown."),
    RecipeOption("max_vocabulary", int, "N", "Know only the N commonest words."),
    RecipeOption("vocabulary", str, "FILE", "Know all the words in this file, and no others."),
    RecipeOption("drop_shorter_than", int, "N", "Skip sentences of fewer words."),
    RecipeOption("label", str, "NAME", "A voice: a speaker, a play, positive or negative."),
    _one_of("tokenizer", "NAME", TOKENIZERS),
]
READING = [
    RecipeOption("split", str, "HOW", "auto, lines or sentences.", SPLITS),
    RecipeOption("column", str, "NAME", "The text column of a table, by name or number."),
    RecipeOption("encoding", str, "NAME", "The files' encoding, where it is misread."),
    _one_of("layout", "KIND", LAYOUTS, "What the text is: "),
    RecipeOption(
        "skip_bad_lines", is_on, "", "Leave out lines that cannot be read, and count them."
    ),
]
OPTIONS = {
    option.flag.removeprefix("--"): option
    for option in (
        *TRAINING,
        *READING,
        RecipeOption(
            "counts", is_on, "", "The source has a line of n-gram<TAB>count for each n-gram."
        ),
        RecipeOption("mix", _numbers, "W,W", "Mix the sources' models by weight."),
        RecipeOption("mix_on", str, "FILE", "Mix them by weights learned on this text."),
    )
}
