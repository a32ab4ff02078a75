"""A table's text and label cells as batches of sentences."""

from collections.abc import Iterable

import pyarrow as pa

from corpora.batches import Batches, batch_of, strings, tidy_label
from corpora.reading import BLOCK_BYTES, Reading
from corpora.tables.columns import Choice, whole_number
from corpora.text.items import as_sentences, on_one_line, trimmed


def cell_batches(reading: Reading, cells: Iterable[tuple[str, str]], choice: Choice) -> Batches:
    """`cells` has a text and a label for each row."""
    texts: list[str] = []
    labels: list[str] = []
    size = 0
    for text, label in cells:
        texts.append(text)
        labels.append(label)
        size += len(text) + 1
        if size > BLOCK_BYTES // 2:
            yield from _batches(reading, texts, labels, choice)
            texts, labels, size = [], [], 0
    if texts:
        yield from _batches(reading, texts, labels, choice)


def _batches(reading: Reading, texts: list[str], labels: list[str], choice: Choice) -> Batches:
    columns = {"label": _tidy_labels(labels, choice)} if choice.label else {}
    items = batch_of(on_one_line(strings(texts), clean=not reading.options.verbatim), **columns)
    filled = trimmed(items, keep_spaces=reading.options.verbatim)
    reading.report.drop("rows with no text", count=len(items) - len(filled))
    yield from as_sentences(reading, filled)


def _tidy_labels(labels: list[str], choice: Choice) -> pa.Array:
    coded = strings(labels).dictionary_encode()
    names = (whole_number(tidy_label(label)) for label in coded.dictionary.to_pylist())
    return strings([choice.label_names.get(name, name) for name in names]).take(coded.indices)
