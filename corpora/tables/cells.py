"""A table's cells as batches of sentences."""

from collections.abc import Iterable

from corpora.batches import Batches, tidy_label
from corpora.exports.turns import Row, message_batches
from corpora.reading import Reading
from corpora.tables.columns import Choice, whole_number


def cell_batches(reading: Reading, rows: Iterable[Row], choice: Choice) -> Batches:
    """Each row has its text, then the cells that `choice.beside` names."""

    def named(label: str) -> str:
        name = whole_number(tidy_label(label))
        return choice.label_names.get(name, name)

    in_turns = choice.is_conversation
    return message_batches(reading, rows, in_turns=in_turns, named=named if choice.label else None)
