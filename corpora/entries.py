"""The catalog: the corpora that come with Quoth, and those that the user has added."""

import glob
import os
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path

from corpora import built_in, remembered
from corpora.corpus import Corpus
from corpora.errors import CorpusError
from corpora.files import expanded, find_documents
from corpora.options import ReadOptions
from corpora.reading import plain_name
from corpora.report import Progress, Report

_NAME = re.compile(r"\w[\w .-]{0,59}")


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    language: str  # "" where unknown
    size: str  # in words: "38 plays", "1.2 MB"
    source: str  # for the user's own, its path
    licence: str
    ready: bool  # it opens with no download, and its files are still there
    own: bool
    synthetic: bool = False  # written by a model, not by people


def catalog() -> list[Entry]:
    given = map(_built_in_entry, built_in.CORPORA.values())
    return [*given, *map(_own_entry, remembered.read_all().values())]


def _built_in_entry(corpus: built_in.BuiltIn) -> Entry:
    facts = (corpus.description, corpus.language, corpus.size, corpus.source, corpus.licence)
    return Entry(corpus.name, *facts, corpus.is_ready(), own=False, synthetic=corpus.synthetic)


def _own_entry(corpus: remembered.Remembered) -> Entry:
    """Folders are not walked, so that the catalog stays quick."""
    path = Path(corpus.path)
    try:
        if path.is_file():
            size = path.stat().st_size
            shown = f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:,.1f} kB"
            kind, ready = "file", True
        elif path.is_dir():
            kind, shown, ready = "folder", "", True
        else:
            matches = glob.iglob(corpus.path, recursive=True)  # noqa: PTH207
            kind, shown, ready = "files", "", any(matches)
    except OSError:
        kind, shown, ready = "files", "", False
    description = f"Your own {kind}" if ready else "Your own text, no longer at its path"
    return Entry(corpus.name, description, "", shown, corpus.path, "", ready, own=True)


def add(
    path: str | os.PathLike[str],
    name: str | None = None,
    *,
    split: str = "auto",
    column: str | None = None,
    encoding: str | None = None,
    layout: str = "auto",
    skip_bad_lines: bool = False,
) -> Entry:
    """Remember a file, folder or pattern under a name, if it has text. Nothing is copied.

    Adding the same path again changes its options. With no name, a free one is made from the
    file's.
    """
    options = ReadOptions(split, column, encoding, layout=layout, skip_bad_lines=skip_bad_lines)
    given = os.fspath(path)
    documents = find_documents(given, Report())
    if not documents:
        raise CorpusError(f"no file or folder '{given}'")
    if not Corpus(given, documents, options).preview(1).sentences:
        raise CorpusError(f"{given} has no text")
    location = os.path.abspath(expanded(given))  # noqa: PTH100
    with remembered.editing() as corpora:

        def is_free(name: str) -> bool:
            holder = corpora.get(remembered.key(name))
            taken = holder is not None and holder.path != location
            return not taken and remembered.key(name) not in built_in.CORPORA

        if name is None:
            stem = _name_for(Path(location))
            name = next(filter(is_free, chain([stem], (f"{stem}-{n}" for n in count(2)))))
        name = unicodedata.normalize("NFC", name.strip())
        if not _NAME.fullmatch(name):
            raise CorpusError(
                f"'{name}' cannot be a name; use up to 60 letters, digits and hyphens"
            )
        if not is_free(name):
            raise CorpusError(f"the name '{name}' is taken; choose another")
        corpus = corpora[remembered.key(name)] = remembered.Remembered(name, location, options)
    return _own_entry(corpus)


def _name_for(path: Path) -> str:
    for part in (plain_name(path).stem, path.parent.name):
        if words := re.findall(r"\w+", unicodedata.normalize("NFC", part)):
            return "-".join(words)[:50]
    return "text"


def remove(name: str) -> None:
    """Forget one of the user's corpora. Its files stay as they are."""
    if remembered.key(name) in built_in.CORPORA:
        raise CorpusError(f"'{name}' comes with Quoth and cannot be removed")
    with remembered.editing() as corpora:
        if not corpora.pop(remembered.key(name), None):
            raise unknown_name(name, "no corpus")


def fetch(name: str, progress: Progress | None = None) -> Entry:
    """Download a corpus now, if it needs that."""
    if known := built_in.CORPORA.get(remembered.key(name)):
        known.documents(progress)
    for entry in catalog():
        if remembered.key(entry.name) == remembered.key(name):
            return entry
    raise unknown_name(name, "no corpus")


def unknown_name(name: str, missing: str) -> CorpusError:
    """The error for a name that stands for nothing, with the nearest that do."""
    from rapidfuzz import fuzz, process

    names = [entry.name for entry in catalog()]
    folder = os.path.dirname(name)  # noqa: PTH120
    with suppress(OSError, ValueError):
        beside = islice(expanded(folder or ".").iterdir(), 5_000)
        names += [str(Path(folder, path.name)) for path in beside if path.name[0] != "."]
    nearest = process.extract(
        name,
        names,
        scorer=fuzz.ratio,
        processor=lambda text: Path(text).name.lower(),
        score_cutoff=60,
        limit=3,
    )
    if not nearest:
        return CorpusError(
            f"{missing} named '{name}'; the catalog has {', '.join(built_in.CORPORA)}"
        )
    return CorpusError(
        f"{missing} named '{name}'; did you mean {' or '.join(match[0] for match in nearest)}?"
    )
