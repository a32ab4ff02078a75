"""The voices that a model can speak in: its corpus's speakers, plays or other labels."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lm import Model

_PLAY_COLUMN = "play"


class ListedLabel(NamedTuple):
    label: str  # as `--label` takes it
    name: str
    kind: str  # such as "speakers" or "plays"
    sentences: int


def voices_of(model: "Model") -> list[ListedLabel]:
    """Kind by kind, and the most talkative first."""
    taken = {"off"}  # a name that means something else is qualified: `play=Hamlet`
    voices = []
    for column, counts in model.labels_by_column.items():
        kind = "speakers" if column == "label" and model.has_turns else f"{column}s"
        for name, count in counts.items():
            label = f"{column}={name}" if name.casefold() in taken else name
            voices.append(ListedLabel(label, name, kind, count))
        taken.update(map(str.casefold, counts))
    return voices


def name_of(model: "Model", label: str) -> str:
    """As the corpus spells it."""
    wanted = label.casefold()
    names = (
        name
        for column, counts in model.labels_by_column.items()
        for name in counts
        if wanted in (name.casefold(), f"{column}={name}".casefold())
    )
    return next(names, label)


def speakers_of(model: "Model") -> list[ListedLabel]:
    """The voices of the first kind."""
    voices = voices_of(model)
    return [voice for voice in voices if voice.kind == voices[0].kind]


def is_chat_log(model: "Model") -> bool:
    return model.has_turns and _PLAY_COLUMN not in model.labels_by_column
