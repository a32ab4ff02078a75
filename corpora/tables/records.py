"""JSON, JSON Lines and Parquet: records that may nest. A column is a path of keys."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from corpora import limits
from corpora.batches import Batches
from corpora.decoding import decoded, lines_of
from corpora.errors import CorpusError, NoTextError
from corpora.exports.records import find_export, read_export
from corpora.reading import Reading
from corpora.tables.columns import choose, is_text, names_text
from corpora.tables.rows import SAMPLE_ROWS, Row, cell_batches, first_rows, read_rows

Path = tuple[str, ...]

_BARE = "value"  # the column of a record that is just a string


def json_in(reading: Reading, chunks: Iterator[bytes]) -> Any:
    text = decoded(reading, reading.whole(chunks, "one JSON document"))
    values = list(_json_values(reading, text))
    return values[0] if len(values) == 1 else values


def read_json(reading: Reading, chunks: Iterator[bytes]) -> Batches:
    reading.report.detect("format", "JSON")
    top = json_in(reading, chunks)
    if export := find_export(top, reading.options.column):
        return read_export(reading, top, export)
    if isinstance(top, dict) and isinstance(top.get("columns"), list) and _is_grid(top.get("data")):
        top = [top["columns"], *top["data"]]
    if _is_grid(top):
        rows = ([as_cell(value) for value in row] for row in top)
        return read_rows(reading, first_rows(rows), rows)
    return read_records(reading, _members(_by_record(top)))


def read_json_lines(reading: Reading, blocks: Iterator[bytes]) -> Batches:
    reading.report.detect("format", "JSON Lines")
    lines = enumerate(chain.from_iterable(map(lines_of, blocks)))
    values = (value for before, line in lines for value in _json_values(reading, line, before))
    return read_records(reading, values)


_DECODER = json.JSONDecoder(
    strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None
)
_SPACE = re.compile(r"[\s\ufeff\x1a]*")


def _json_values(reading: Reading, text: str, lines_before: int = 0) -> Iterator[Any]:
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = _DECODER.raw_decode(text, space.end())
        except RecursionError:
            raise _too_deep(reading) from None
        except json.JSONDecodeError as error:
            raise CorpusError(
                f"{reading.name} is not valid JSON: {error.msg.removesuffix(' at')} at line"
                f" {lines_before + error.lineno:,}, column {error.colno:,}"
            ) from None
        yield value


def _too_deep(reading: Reading) -> CorpusError:
    return CorpusError(
        f"{reading.name} nests over {limits.JSON_DEPTH} levels deep, which is the limit"
    )


def _is_grid(value: Any) -> bool:
    """Whether this is a list of rows, each a list of plain values."""
    if not value or not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return False
    plain = not any(isinstance(cell, list | dict) for row in value for cell in row)
    return plain and len(set(map(len, value))) == 1


def _by_record(top: Any) -> Any:
    """A table that is stored by column, as data frames write it, turned into its records."""
    if not isinstance(top, dict) or len(top) < 2:
        return top
    columns = []
    for column in top.values():
        if isinstance(column, dict) and all(map(str.isdigit, column)):
            column = list(column.values())
        if not isinstance(column, list) or any(isinstance(cell, list | dict) for cell in column):
            return top
        columns.append(column)
    if len(set(map(len, columns))) > 1:
        return top
    return [dict(zip(top, row, strict=True)) for row in zip(*columns, strict=True)]


def _is_keyed_list(value: dict[str, Any]) -> bool:
    """Whether an object's keys are the ids of its members, and not the names of its fields."""
    keys = list(islice(value, 20))
    if keys and all(not is_text(key) for key in keys):
        return True
    shapes = [value[key].keys() if isinstance(value[key], dict) else None for key in keys]
    alike = len(keys) > 1 and bool(shapes[0]) and all(shape == shapes[0] for shape in shapes)
    return alike and not any(map(names_text, keys))


def _members(value: Any) -> Iterable[Any]:
    if isinstance(value, dict) and _is_keyed_list(value):
        return value.values()
    return value if isinstance(value, list) else [value]


def as_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):  # Older Parquet writers do not mark their strings as such.
        with suppress(UnicodeDecodeError):
            return value.decode()
    return "" if value is None or isinstance(value, list | dict | bytes) else str(value)


def read_records(reading: Reading, records: Iterable[Any]) -> Batches:
    records = iter(records)
    first = list(islice(records, SAMPLE_ROWS))
    if export := find_export(first, reading.options.column):
        yield from read_export(reading, chain(first, records), export)
        return
    sample: defaultdict[Path, Row] = defaultdict(list)
    _gather(reading, first, (), sample, depth=0)
    if not sample:
        if any(first):
            raise NoTextError(f"{reading.name} holds no text")
        return
    paths = {".".join(path) or _BARE: path for path in sample}
    choice = choose(reading, {name: sample[path] for name, path in paths.items()})
    text_path = paths[choice.text]
    beside = tuple(paths[name] if name else None for name in choice.beside)
    above = ("",) * len(beside)
    cells = _cells(reading, chain(first, records), text_path, beside, above, depth=0)
    yield from cell_batches(reading, cells, choice)


def _gather(reading: Reading, value: Any, path: Path, sample: dict[Path, Row], depth: int) -> None:
    if depth > limits.JSON_DEPTH:
        raise _too_deep(reading)
    value = _joined(value)
    if isinstance(value, dict) and not _is_keyed_list(value):
        for key, field in value.items():
            _gather(reading, field, (*path, key), sample, depth + 1)
    elif isinstance(value, list | dict):
        for member in islice(_members(value), SAMPLE_ROWS):
            _gather(reading, member, path, sample, depth + 1)
    elif len(sample[path]) < SAMPLE_ROWS:
        sample[path].append(as_cell(value))


def _joined(value: Any) -> Any:
    """Chat exports store a message with links or bold words as a list of its pieces."""
    if not isinstance(value, list) or not 0 < len(value) < 100:
        return value
    marked = [piece for piece in value if not isinstance(piece, str)]
    if marked and all(
        isinstance(piece, dict) and {"type", "text"} <= piece.keys() <= _PIECE_KEYS
        for piece in marked
    ):
        return "".join(
            piece if isinstance(piece, str) else as_cell(piece["text"]) for piece in value
        )
    return value


_PIECE_KEYS = {"type", "text", "href", "user_id", "language", "document_id", "collapsed"}


def _cells(
    reading: Reading,
    values: Iterable[Any],
    text: Path,
    beside: tuple[Path | None, ...],
    above: tuple[Any, ...],
    depth: int,
) -> Iterator[tuple[Any, ...]]:
    """Each text at the end of a path, with the fields `beside` it or in a record around it.

    The third field is a conversation's thread. Where no path leads to one, each inner list is one.
    """
    if depth > limits.JSON_DEPTH:
        raise _too_deep(reading)
    inner = tuple(path[1:] if path and path[:1] == text[:1] else None for path in beside)
    here = [(at, path) for at, path in enumerate(beside) if path and inner[at] is None]
    for value in values:
        if not text:
            value = _joined(value) if depth else value
        if isinstance(value, dict) and text and text[0] in value:
            found = list(above)
            for at, path in here:
                found[at] = _field(value, path)
            field = value[text[0]]
            if len(text) == 1 and isinstance(field, str):
                yield field, *found
            else:
                yield from _cells(reading, [field], text[1:], inner, tuple(found), depth + 1)
        elif isinstance(value, list) or (isinstance(value, dict) and _is_keyed_list(value)):
            listed = (*above[:2], *(thread or object() for thread in above[2:]))
            yield from _cells(reading, _members(value), text, beside, listed, depth + 1)
        else:
            yield "" if text else as_cell(value), *above


def _field(value: Any, path: Path) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return as_cell(value)
