"""Finds the text in records that may nest, as JSON's and Parquet's do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from corpora import limits
from corpora.errors import NoTextError
from corpora.filtering.batches import text_column
from corpora.reading import Reading
from corpora.tables.records import as_cell
from corpora.tables.rows import SAMPLE_ROWS

Path = tuple[str, ...]

_BYTES_SEARCHED = 64 * limits.MB  # which wait in memory until the text is found


def text_path(reading: Reading, parts: Iterable[tuple[Iterator[Any], int]]) -> Path:
    """The keys that lead to the text, told from the first records that have any.

    Each part is some records and their size in bytes. With no records at all, the path is empty.
    """
    failure, searched = None, 0
    for records, size in parts:
        while sample := list(islice(records, SAMPLE_ROWS)):
            try:
                return _path_in(reading, sample)
            except NoTextError as error:
                failure = failure or error
        if (searched := searched + size) > _BYTES_SEARCHED and failure:
            raise NoTextError(f"{failure} (in its first {_BYTES_SEARCHED // limits.MB} MB)")
    if failure:
        raise failure
    return ()


def _path_in(reading: Reading, records: list[Any]) -> Path:
    sample: defaultdict[Path, list[str]] = defaultdict(list)
    for record in records:
        for path, value in _leaves(record, (), limits.JSON_DEPTH):
            sample[path].append(as_cell(value))
    if not sample:
        raise NoTextError(f"{reading.name} holds no text")
    paths = {".".join(path) or "value": path for path in sample}
    return paths[text_column(reading, {name: sample[path] for name, path in paths.items()})]


def text_at(record: Any, path: Path) -> str:
    """Where the path leads through a list, each of its texts is a line."""
    if isinstance(record, list):
        return "\n".join(text_at(member, path) for member in record)
    if path:
        return text_at(record.get(path[0]), path[1:]) if isinstance(record, dict) else ""
    return as_cell(record).encode(errors="replace").decode()  # JSON can spell a lone surrogate


def _leaves(value: Any, path: Path, depth: int) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict) and depth:
        for key, field in value.items():
            yield from _leaves(field, (*path, key), depth - 1)
    elif isinstance(value, list) and depth:
        for member in value:
            yield from _leaves(member, path, depth - 1)
    else:
        yield path, value
