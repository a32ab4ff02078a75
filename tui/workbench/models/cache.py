"""The private cache of trained models. Losing it, or any file in it, costs only time."""

import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import xxhash

import lm
from corpora import CorpusError, home
from lm.files.atomic import replacing
from lm.progress import Progress

if TYPE_CHECKING:
    from lm import Model

_DEFAULT_CAP_MB = 4000
_ABANDONED_AFTER_SECONDS = 3600
# NAME.TEXT.ORDER-SMOOTHING-OPTIONS.quoth for a model, and NAME.SOURCES.memo for Okt's answers.
_FILE_NAME = re.compile(r"([^.]*)\.[0-9a-f]{32}(?:\.(\d+)-([a-z-]+)-[0-9a-f]{32}\.quoth|\.memo)")


@dataclass(frozen=True)
class Item:
    path: Path
    name: str
    holds: str
    size: int
    last_used: float


def size_cap() -> int:
    text = os.environ.get("QUOTH_CACHE_MB") or str(_DEFAULT_CAP_MB)
    if not text.isdecimal():
        raise lm.OptionError(f"QUOTH_CACHE_MB must be a whole number of megabytes, not {text!r}")
    return int(text) * 1_000_000


def folder() -> Path:
    return home.cache_folder(create=False)


def items() -> list[Item]:
    """The most recently used first."""
    found = []
    for path in folder().glob("*"):
        if match := _FILE_NAME.fullmatch(path.name):
            holds = f"order {match[2]}, {match[3]}" if match[2] else "Korean morphemes"
            with suppress(FileNotFoundError):  # another process got there first
                status = path.stat()
                found.append(Item(path, match[1], holds, status.st_size, status.st_mtime))
    return sorted(found, key=lambda item: -item.last_used)


def clear() -> list[Item]:
    removed = items()
    for item in removed:
        item.path.unlink(missing_ok=True)
    _remove_abandoned_drafts(older_than=0)
    _remove_unused_notes()
    return removed


def _remove_abandoned_drafts(older_than: float) -> None:
    """What a killed process left half written."""
    for draft in folder().glob(".*.part"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime >= older_than:
                draft.unlink()


def _remove_unused_notes() -> None:
    for path in folder().glob(".*.notes"):
        if not any(folder().glob(f"*{path.stem}.*.quoth")):
            path.unlink(missing_ok=True)


def _digest(*parts: object) -> str:
    return xxhash.xxh3_128_hexdigest(ascii(parts).encode())


@cache
def _code_version() -> str:
    """Changes whenever lm's code does, so an upgrade never answers from an older cache."""
    files = sorted(Path(lm.__file__).parent.rglob("*.py"))
    return _digest(*((status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)))


class CachedModels:
    """The cached models of one text under one tokenizer.

    `notes` say how the text was read. They can name files, so they are kept beside the models
    and not in them. Getting a model reads them, and putting one writes them.
    """

    def __init__(self, name: str, fingerprints: Iterable[str], tokenizer: str) -> None:
        self._name = re.sub(r"\W+", "-", name)[:40]
        self._key = _digest(*fingerprints, tokenizer, _code_version())
        self._notes_path = folder() / f".{self._key}.notes"
        self.notes: list[str] = []

    def _path(self, options: lm.Options) -> Path:
        model = f"{options.order}-{options.smoothing}-{_digest(options)}"
        return folder() / f"{self._name}.{self._key}.{model}.quoth"

    def memo(self, sources: Iterable[str]) -> Path:
        """Named after the sources, not their text, so that it also serves an edited corpus."""
        with suppress(CorpusError):  # then Okt does without
            home.cache_folder()
        return folder() / f"{self._name}.{_digest(*sources)}.memo"

    def get(self, options: lm.Options) -> "Model | None":
        return self._load(self._path(options))

    def nearest(self) -> "Model | None":
        """Any model here holds the tokens, and that of the highest order the most counts."""
        paths = folder().glob(f"*.{self._key}.*.quoth")
        named = [
            (int(match[2]), path) for path in paths if (match := _FILE_NAME.fullmatch(path.name))
        ]
        return next(
            filter(None, (self._load(path) for _, path in sorted(named, reverse=True))), None
        )

    def _load(self, path: Path) -> "Model | None":
        if not os.access(path, os.R_OK):
            return None
        try:
            self.notes = json.loads(self._notes_path.read_bytes())
        except (OSError, ValueError):
            return None
        try:
            model = lm.load(path, mapped=True)  # a file here is only ever replaced whole
        except lm.ModelFileError:
            with suppress(OSError):
                path.unlink()
            return None
        with suppress(OSError):
            os.utime(path)
        return model

    def put(self, model: "Model") -> str | None:
        """Stores a model within the size cap. Returns a note if it could not."""
        assert model.options is not None
        room = size_cap()
        if model.size > room:
            return f"not cached: the model is over the cache's cap of {room // 1_000_000:,} MB"
        try:
            home.cache_folder()
            _remove_abandoned_drafts(_ABANDONED_AFTER_SECONDS)
            model.save(self._path(model.options), keep_text=True)
            with replacing(self._notes_path, private=True) as stream:
                stream.write(json.dumps(self.notes).encode())
            for item in items():
                room -= item.size
                if room < 0:
                    item.path.unlink(missing_ok=True)
            _remove_unused_notes()
        except (CorpusError, lm.LmError, OSError) as error:
            return f"not cached: {error}"
        return None

    @contextmanager
    def locked(self, progress: Progress) -> Iterator[None]:
        """So that a second process waits for the first one's model, and does not train it again."""
        from filelock import FileLock, Timeout

        with ExitStack() as held:
            while True:
                try:
                    # A few lock files serve all texts, so that they do not pile up.
                    path = home.cache_folder() / f".{self._key[:2]}.lock"
                    held.enter_context(FileLock(path, timeout=0.2, mode=0o600))
                except Timeout:
                    progress("Waiting for another Quoth to train this", 0, None)
                    continue
                except (CorpusError, OSError):
                    pass  # nowhere to cache, so nothing to wait for
                break
            yield
