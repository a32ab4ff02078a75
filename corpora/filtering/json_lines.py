"""JSON Lines, a record a line."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.json

from corpora.errors import CorpusError
from corpora.filtering.batches import RawBatch
from corpora.filtering.lines import RawLines
from corpora.filtering.nested import Path, text_at, text_path
from corpora.reading import Reading

_NO_RECORD = object()
_decode = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).decode


def json_batches(reading: Reading, blocks: Iterator[RawLines]) -> Iterator[RawBatch]:
    searched: deque[RawLines] = deque()

    def parts() -> Iterator[tuple[Iterator[Any], int]]:
        for lines in blocks:
            searched.append(lines)
            records = _records(reading, lines, is_sample=True)
            yield (one for one in records if one is not _NO_RECORD), len(lines.raw)

    texts = partial(_texts, reading, text_path(reading, parts()))
    while searched:
        yield searched.popleft().as_batch(texts)
    for lines in blocks:
        yield lines.as_batch(texts)


def _texts(reading: Reading, path: Path, lines: RawLines) -> Any:
    if path and not lines.texts.null_count:
        with suppress(pa.ArrowException):
            if len(texts := _by_arrow(path, lines)) == len(lines):
                return texts
    # Arrow does not say which line is blank or wrong, and takes only a string at the path.
    records = _records(reading, lines, is_sample=False)
    return pa.array((None if r is _NO_RECORD else text_at(r, path) for r in records), pa.string())


def _by_arrow(path: Path, lines: RawLines) -> Any:
    kind = pa.string()
    for key in reversed(path):
        kind = pa.struct([(key, kind)])
    options = pa.json.ParseOptions(pa.schema(kind), unexpected_field_behavior="ignore")
    table = pa.json.read_json(pa.BufferReader(lines.utf8()[0]), parse_options=options)
    for _ in path[1:]:
        table = table.flatten()
    texts = table.column(0).combine_chunks()
    return texts.fill_null("") if texts.null_count else texts


def _records(reading: Reading, lines: RawLines, is_sample: bool) -> Iterator[Any]:
    texts = (text.as_py() for text in lines.texts) if is_sample else lines.texts.to_pylist()
    for number, text in enumerate(texts, lines.before + 1):
        try:
            yield _decode(text) if text and not text.isspace() else _NO_RECORD
        except (ValueError, RecursionError):
            if not reading.options.skip_bad_lines:
                raise CorpusError(
                    f"{reading.name}: line {number:,} is not one whole JSON record;"
                    " --skip-bad-lines leaves such lines out"
                ) from None
            reading.report.drop("lines that are not JSON", text, count=not is_sample)
            yield _NO_RECORD
