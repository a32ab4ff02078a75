"""What comes back at the next start. A damaged file costs only the settings."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from corpora import CorpusError, home
from lm import LmError, Options
from lm.files.atomic import replacing
from lm.options import check_choice
from tui.workbench.models.recipe import Recipe

MODES = ("write", "chat", "score", "verse")
WORDS_FILE = "words.json"

Controls = dict[str, Any]  # steering keywords: only those that the person has set

_SWITCHES = ("allow_copies", "allow_addresses")
# Version 0.1 could store these beside a beam, which now refuses them.
_UNUSED_BY_A_BEAM = ("temperature", "top_k", "top_p", "sentences")


@dataclass(frozen=True)
class Settings:
    recipe: Recipe = field(default_factory=Recipe)
    mode: str = MODES[0]
    theme: str = ""
    controls: Controls = field(default_factory=dict)

    @classmethod
    def load(cls) -> "Settings":
        stored = read_private("settings.json")
        try:
            fields = stored["recipe"]
            fields["sources"] = tuple(map(str, fields["sources"]))
            fields["mix"] = fields["mix"] and tuple(fields["mix"])
            recipe = Recipe(**fields)
            Options(**recipe.options)
            check_choice("mode", stored["mode"], MODES)
            return cls(recipe, stored["mode"], str(stored["theme"]), _controls(stored["controls"]))
        except (AttributeError, KeyError, LmError, TypeError, ValueError):
            return cls()

    def save(self) -> None:
        write_private("settings.json", asdict(self))


def _controls(stored: dict[str, Any]) -> Controls:
    """Raises TypeError for a value of the wrong kind."""

    def checked(name: str, value: Any) -> Any:
        if name == "avoid":
            return list(map(str.strip, value))
        return bool(value) if name in _SWITCHES else value + 0

    unused = _UNUSED_BY_A_BEAM if "beam" in stored else ()
    return {name: checked(name, value) for name, value in stored.items() if name not in unused}


def anchored(recipe: Recipe, names: set[str]) -> Recipe:
    """With whole paths, so that it means the same from any folder. `names` are the catalog's."""

    def anchor(source: str) -> str:
        return source if source in names else str(Path(source).expanduser().absolute())

    return replace(
        recipe,
        sources=tuple(map(anchor, recipe.sources)),
        mix_on=recipe.mix_on and anchor(recipe.mix_on),
        vocabulary=recipe.vocabulary and str(Path(recipe.vocabulary).expanduser().absolute()),
    )


def read_private(name: str) -> Any:
    """None if the file is missing or damaged."""
    try:
        return json.loads((home.data_folder(create=False) / name).read_bytes())
    except (CorpusError, OSError, ValueError):
        return None


def write_private(name: str, value: object) -> None:
    with replacing(home.data_folder() / name, private=True) as stream:
        stream.write(json.dumps(value, indent=1).encode())
