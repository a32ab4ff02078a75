"""Cuts any iterable of sentences into buffers, so that the whole text is never in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from lm.arrays import Ints
from lm.errors import OptionError
from lm.text.spans import LINE_END
from lm.text.structure import PARAGRAPH

_BATCH_CHARACTERS = 1_000_000


class Batch(NamedTuple):
    buffer: bytes  # each sentence followed by LINE_END
    labels: dict[str, tuple[list[str], Ints]]  # by column: its names, and each sentence's index
    opens: Ints | None = None  # as in a `Structure`
    line_ends: tuple[Ints, Ints] | None = None  # of each line: its sentence, and the chunks so far


def line_of(sentence: str | Sequence[str]) -> str:
    """A sentence may be given as a list of its tokens."""
    if isinstance(sentence, str):
        return sentence
    try:
        line = " ".join(sentence)
    except TypeError:
        wanted = "a sentence must be a string or a list of strings"
        raise OptionError(f"{wanted}, not {sentence!r:.60}") from None
    if line.count(" ") >= len(sentence) > 0 or "\t" in line or "\n" in line:
        raise OptionError(f"a token cannot hold a space, as one does in {sentence!r:.60}")
    return line


def pack(lines: Sequence[str]) -> bytes:
    try:
        buffer = LINE_END.join([*lines, ""]).encode(errors="replace")
    except TypeError:
        return pack(list(map(line_of, lines)))
    if _count_newlines(buffer) != len(lines):
        return pack([line.replace("\n", " ") for line in lines])
    return buffer


def _count_newlines(buffer: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(buffer, np.uint8) == 10))


def line_batches(sentences: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter([sentences] if isinstance(sentences, str) else sentences)
    wanted = 1000
    while lines := list(islice(remaining, wanted)):
        yield lines
        if len(lines) < wanted:
            return
        sample = list(map(line_of, lines[::16]))
        wanted = 1 + _BATCH_CHARACTERS * len(sample) // (sum(map(len, sample)) + 8 * len(sample))


def batches(sentences: Iterable[str]) -> Iterator[Batch]:
    """A source with a `batches()` method gives Arrow batches: a `text` column, labels, and
    perhaps the columns `opens` and `line_ends`."""
    if hasattr(sentences, "batches"):
        return map(from_arrow, sentences.batches())
    return (Batch(pack(lines), {}) for lines in line_batches(sentences))


def from_arrow(batch: Any) -> Batch:
    import pyarrow as pa
    import pyarrow.compute as pc

    ended = pc.binary_join_element_wise(batch["text"], "", LINE_END)
    _, offsets, data = ended.buffers()
    buffer = data[: np.frombuffer(offsets, np.int32)[len(ended)]].to_pybytes() if data else b""
    if _count_newlines(buffer) != len(batch):
        buffer = pack(batch["text"].to_pylist())
    labels, opens, line_ends = {}, None, None
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        if name == "opens" and pa.types.is_uint8(column.type):
            opens = column.fill_null(PARAGRAPH).to_numpy()
        elif name == "line_ends" and pa.types.is_list(column.type):
            line_ends = (pc.list_parent_indices(column).to_numpy(), column.flatten().to_numpy())
        elif name != "text":
            coded = column.fill_null("").dictionary_encode()
            labels[name] = (coded.dictionary.to_pylist(), coded.indices.to_numpy())
    return Batch(buffer, labels, opens, line_ends)
