"""The user's own corpora: a name, a path and reading options each, in one JSON file."""

import json
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from corpora import home
from corpora.errors import CorpusError, explained
from corpora.options import ReadOptions


@dataclass(frozen=True)
class Remembered:
    name: str
    path: str  # absolute; a file, a folder or a pattern
    options: ReadOptions


def key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _file() -> Path:
    return home.data_folder(create=False) / "corpora.json"


def read_all() -> dict[str, Remembered]:
    """By `key`. The file is replaced in one step, so reading needs no lock."""
    path = _file()
    if not os.path.exists(path):  # noqa: PTH110
        return {}
    try:
        with explained(f"cannot read {path}"):
            stored = json.loads(path.read_bytes())
        corpora = [
            Remembered(item["name"], item["path"] + "", ReadOptions(**item["options"]))
            for item in stored
        ]
        return {key(corpus.name): corpus for corpus in corpora}
    except (ValueError, TypeError, KeyError, RecursionError):
        raise CorpusError(f"the list of your corpora is damaged; repair or delete {path}") from None


def find(name: str, *, strict: bool) -> Remembered | None:
    """Unless `strict`, a list that cannot be read counts as empty."""
    try:
        return read_all().get(key(name))
    except CorpusError:
        if strict:
            raise
        return None


@contextmanager
def editing() -> Iterator[dict[str, Remembered]]:
    """The corpora by `key`, saved afterwards. One process edits at a time."""
    import filelock

    home.data_folder()
    path = _file()
    with explained(f"cannot save {path}"), filelock.FileLock(path.with_suffix(".lock"), mode=0o600):
        corpora = read_all()
        yield corpora
        with home.replacing(path) as file:
            stored = [asdict(corpus) for corpus in corpora.values()]
            file.write(json.dumps(stored, indent=2).encode())
