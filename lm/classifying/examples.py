"""Labelled sentences, from a model's text or straight from a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from zlib import crc32

import numpy as np

from lm.arrays import Ints, Mask
from lm.errors import LmError, OptionError
from lm.text.batches import batches
from lm.text.labels import Column, Labels
from lm.text.spans import LINE_END
from lm.text.text import Text

_MOST_CHARACTERS = 12_000_000  # to learn from; more adds time, and little else
_NEEDS_LABELS = (
    "classifying needs text with two labels or more, such as a chat or a table with a label column"
)


class NoLabelsError(LmError):
    """There is nothing to classify by, which `eval` passes over."""


@dataclass(frozen=True, eq=False)
class Examples:
    sentences: list[str]
    labels: Ints  # for each sentence, an index into the names
    names: list[str]  # each is in use

    @classmethod
    def of_text(cls, text: Text | None, by: str | None) -> "Examples":
        if text is None:
            raise NoLabelsError("classifying needs the model's text: save it with --keep-text")
        column = _column(text.labels, by)
        return cls._labelled(text.codec.decode(text.ids), column)

    @classmethod
    def read(cls, sources: Sequence[tuple[str, Iterable[str]]], by: str | None) -> "Examples":
        """From named corpora, untokenized. Sentences with no label take their corpus's name."""
        sentences: list[str] = []
        columns, sizes = [], []
        for name, source in sources:
            for batch in batches(source):
                lines = batch.buffer.decode().split(LINE_END)[:-1]
                sentences += lines
                sizes.append(len(lines))
                columns.append(batch.labels or {"label": ([name], np.zeros(len(lines), np.int32))})
        return cls._labelled(sentences, _column(Labels.concatenate(columns, sizes), by))

    @classmethod
    def _labelled(cls, sentences: list[str], column: Column) -> "Examples":
        is_label = np.array([name != "" for name in column.names], np.bool_)
        return cls(sentences, column.codes, column.names).select(is_label.take(column.codes))

    def held_out(self) -> Mask:
        """A tenth of the sentences, roughly. Repeats fall on one side."""
        return np.array([crc32(text.lower().encode()) % 10 == 0 for text in self.sentences], bool)

    def select(self, kept: Mask) -> "Examples":
        used, labels = np.unique(self.labels[kept], return_inverse=True)
        names = [self.names[label] for label in used.tolist()]
        return Examples(list(compress(self.sentences, kept)), labels.astype(np.int32), names)

    def to_learn_from(self) -> "Examples":
        """Shuffled, and without repeats, which would make held-out lines look easy.

        Where there is too much, the largest labels give up the most.
        """
        if len(self.names) < 2:
            raise NoLabelsError(_NEEDS_LABELS)
        pairs = list(dict.fromkeys(zip(self.sentences, self.labels.tolist(), strict=True)))
        order = np.random.default_rng(0).permutation(len(pairs)).tolist()
        room = [_even_share(self)] * len(self.names)
        sentences, labels = [], []
        for sentence, label in map(pairs.__getitem__, order):
            if room[label] > 0:
                room[label] -= len(sentence)
                sentences.append(sentence)
                labels.append(label)
        return Examples(sentences, np.array(labels, np.int32), self.names)


def _even_share(examples: Examples) -> float:
    """The most characters that any one label may bring."""
    sizes = np.sort(np.bincount(examples.labels, list(map(len, examples.sentences))))
    left = _MOST_CHARACTERS - (sizes.cumsum() - sizes)
    return float((left / np.arange(len(sizes), 0, -1)).max())


def _column(labels: Labels, title: str | None) -> Column:
    """The one named, or else the first with two labels in use."""
    columns = labels.in_use().columns
    if not columns:
        raise NoLabelsError(_NEEDS_LABELS)
    if title is None:
        return max(columns.values(), key=lambda column: len(set(column.names) - {""}) > 1)
    if title not in columns:
        raise OptionError(f"there are no labels called {title!r}: choose from {', '.join(columns)}")
    return columns[title]
