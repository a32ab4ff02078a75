"""A table's cells as batches of sentences."""

from collections.abc import Iterable
from typing import Any

from corpora.batches import Batches, tidy_label
from corpora.exports.turns import as_items, in_turns, item_batches
from corpora.reading import Reading
from corpora.tables.columns import Choice, whole_number

Cells = tuple[Any, ...]  # of one row: its text, then those that `Choice.beside` names


def cell_batches(reading: Reading, rows: Iterable[Cells], choice: Choice) -> Batches:
    def named(label: str) -> str:
        name = whole_number(tidy_label(label))
        return choice.label_names.get(name, name)

    items = in_turns(rows) if choice.is_conversation else as_items(rows)
    return item_batches(reading, items, named if choice.label else None)
