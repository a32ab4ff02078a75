"""What each sentence is labelled with: a speaker and a play, or positive and negative."""

import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from lm.arrays import Ints, Mask
from lm.errors import LmError


class Column(NamedTuple):
    names: list[str]
    codes: Ints  # for each sentence, an index into the names; the name "" is no label


class Labels:
    def __init__(self, columns: Mapping[str, Column]) -> None:
        self.columns = dict(columns)

    @classmethod
    def concatenate(
        cls, parts: Sequence[Mapping[str, tuple[list[str], Ints]]], sizes: Sequence[int]
    ) -> "Labels":
        """Parts need not have the same columns."""
        columns = {}
        for title in dict.fromkeys(title for part in parts for title in part):
            numbers: dict[str, int] = {}
            pieces = []
            for part, size in zip(parts, sizes, strict=True):
                names, codes = part.get(title, ([""], np.zeros(size, np.int32)))
                renumbered = [numbers.setdefault(name, len(numbers)) for name in names]
                pieces.append(np.array(renumbered, np.int32).take(codes))
            columns[title] = Column(list(numbers), np.concatenate(pieces))
        return cls(columns)

    def select(self, sentences: Mask) -> "Labels":
        kept = {
            title: Column(names, codes[sentences]) for title, (names, codes) in self.columns.items()
        }
        return Labels(kept)

    def in_use(self) -> "Labels":
        columns = {}
        for title, (names, codes) in self.columns.items():
            used, renumbered = np.unique(codes, return_inverse=True)
            columns[title] = Column([names[code] for code in used], renumbered.astype(np.int32))
        return Labels(columns)

    def of_sentence(self, sentence: int) -> dict[str, str]:
        found = {title: names[codes[sentence]] for title, (names, codes) in self.columns.items()}
        return {title: name for title, name in found.items() if name}

    def counts(self) -> dict[str, int]:
        """Sentences by label, the most first."""
        counts: dict[str, int] = {}
        for names, codes in self.columns.values():
            for name, count in zip(names, np.bincount(codes).tolist(), strict=False):
                if name and count:
                    counts[name] = max(counts.get(name, 0), count)
        return dict(sorted(counts.items(), key=lambda item: -item[1]))

    def matching(self, label: str) -> Mask:
        """The sentences with this label, in the first column that has it or the one named.

        `Hamlet` is the speaker, and `play=Hamlet` the play.
        """
        title, _, name = label.partition("=")
        titles, wanted = ([title], name) if title in self.columns else (list(self.columns), label)
        for title in titles:
            names, codes = self.columns[title]
            found = np.array([_fold(name) == _fold(wanted) for name in names]).take(codes)
            if found.any():
                return found
        raise LmError(f"no sentence is labelled {label!r}: {self._advice(_fold(wanted))}")

    def name_of(self, label: str) -> str:
        """A label as the corpus spells it."""
        names = self.of_sentence(int(self.matching(label).argmax())).values()
        wanted = {_fold(label), _fold(label.partition("=")[2])}
        return next(name for name in names if _fold(name) in wanted)

    def _advice(self, wanted: str) -> str:
        known = {_fold(name): name for name in self.counts()}
        if not known:
            return "this text has no labels"
        near = [name for name in known if wanted in name][:5] + get_close_matches(wanted, known, 5)
        names = ", ".join(known[name] for name in list(dict.fromkeys(near or known))[:5])
        return f"the nearest are {names}" if near else f"the most used are {names}"


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("’", "'").strip()
