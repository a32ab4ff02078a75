"""What comes back at the next start. A damaged file costs only the settings."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from corpora import CorpusError, home
from lm import LmError, Options
from lm.files.atomic import replacing
from tui.workbench.recipe import Recipe

MODES = ("write", "chat", "score")
WORDS_FILE = "words.json"

Controls = dict[str, Any]  # keywords of `Model.generate`: only those that the person has set


@dataclass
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
            controls = {name: value + 0 for name, value in stored["controls"].items()}
            mode = MODES[MODES.index(stored["mode"])]
            return cls(recipe, mode, str(stored["theme"]), controls)
        except (AttributeError, KeyError, LmError, TypeError, ValueError):
            return cls()

    def save(self) -> None:
        write_private("settings.json", asdict(self))


def anchored(recipe: Recipe, names: set[str]) -> Recipe:
    """With whole paths, so that it means the same from any folder. `names` are the catalog's."""

    def anchor(source: str) -> str:
        return source if source in names else str(Path(source).expanduser().absolute())

    mix_on = recipe.mix_on and anchor(recipe.mix_on)
    return replace(recipe, sources=tuple(map(anchor, recipe.sources)), mix_on=mix_on)


def read_private(name: str) -> Any:
    """None if the file is missing or damaged."""
    try:
        return json.loads((home.data_folder(create=False) / name).read_bytes())
    except (CorpusError, OSError, ValueError):
        return None


def write_private(name: str, value: object) -> None:
    with replacing(home.data_folder() / name, private=True) as stream:
        stream.write(json.dumps(value, indent=1).encode())
