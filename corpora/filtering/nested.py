"""Finds the text in records that may nest, as JSON's and Parquet's do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from corpora import limits
from corpora.errors import NoTextError
from corpora.filtering.batches import text_column
from corpora.reading import Reading
from corpora.tables.records import as_cell

Path = tuple[str, ...]


def text_path(reading: Reading, records: Iterable[Any]) -> Path:
    """The keys that lead to the text, told from some of the records."""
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
