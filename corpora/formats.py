"""Handing a file to the reader for its format, known by its first bytes or its name."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain

from corpora.batches import Batches
from corpora.decoding import decoded, line_blocks, sample_lines, text_chunks
from corpora.errors import NoTextError
from corpora.models import (
    KENLM_BINARY_START,
    SAVED_MODEL_START,
    is_arpa,
    kenlm_refusal,
    model_refusal,
)
from corpora.reading import BLOCK_BYTES, Reading
from corpora.tables.delimited import find_dialect, read_delimited

_DECLARED_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_MARKDOWN = (".md", ".markdown", ".mdown")
_JSON = (".json", ".jsonl", ".ndjson")
# Their markup would be read as if it were words.
_UNSUPPORTED = (
    ".doc",
    ".docx",
    ".epub",
    ".htm",
    ".html",
    ".hwp",
    ".ipynb",
    ".odt",
    ".pdf",
    ".rtf",
    ".srt",
    ".svg",
    ".vtt",
    ".xls",
    ".xml",
)
_UNSUPPORTED_START = re.compile(rb"%PDF-|\{\\rtf|\s*<(?i:!doctype html|html[ >]|\?xml )")
_JSON_START = re.compile(
    rb'\s*(?:\[\s*){0,3}\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*(?:,\s*"|\]\s*\Z)'
)


def read_file(reading: Reading, suffix: str) -> Batches:
    """The file's sentences. `suffix` is its name's, without that of any compression."""
    chunks = reading.chunks()
    start = next(chunks, b"")
    chunks = chain([start], chunks)
    if start.startswith(SAVED_MODEL_START):
        raise model_refusal(reading.name)
    if start.startswith(KENLM_BINARY_START):
        raise kenlm_refusal(reading.name)
    is_parquet = start.startswith((b"PAR1\x15", b"PAR1\x19")) or suffix == ".parquet"
    if suffix in _UNSUPPORTED or _UNSUPPORTED_START.match(start):
        raise NoTextError(
            f"{reading.name} is in a format that Quoth does not read; save it as plain text",
            "files in other formats",
        )
    if is_parquet or start.startswith(b"PK\x03\x04") or suffix == ".xlsx":
        from corpora.tables.binary import read_parquet, read_workbook

        file: io.BufferedIOBase = reading.file
        if reading.packed:
            file = io.BytesIO(reading.whole(chunks, "a compressed Parquet file or workbook"))
        return read_parquet(reading, file) if is_parquet else read_workbook(reading, file)
    chunks = text_chunks(reading, chunks, legacy=not reading.options.verbatim)
    return _read_characters(reading, chunks, suffix)


def _read_characters(reading: Reading, chunks: Iterator[bytes], suffix: str) -> Batches:
    start = next(filter(None, chunks), b"")
    chunks = chain([start], chunks)
    if is_arpa(start):
        raise model_refusal(reading.name)
    unnamed = suffix not in _DECLARED_DELIMITERS and not reading.options.verbatim
    if suffix in _JSON or ((unnamed or reading.options.column) and _JSON_START.match(start)):
        from corpora.tables.records import read_json, read_json_lines

        if _is_json_lines(start):
            return read_json_lines(reading, line_blocks(reading, chunks))
        return read_json(reading, decoded(reading, reading.whole(chunks, "one JSON document")))

    from corpora.text.reader import read_text, read_verbatim

    blocks = line_blocks(reading, chunks)
    first = next(blocks, b"")
    if len(first) < BLOCK_BYTES // 2:  # A last line with no line end is a block of its own.
        first += next(blocks, b"")
    blocks = chain([first], blocks)
    markdown = suffix in _MARKDOWN
    declared = _DECLARED_DELIMITERS.get(suffix)
    if not markdown and (dialect := find_dialect(reading, sample_lines(first), declared)):
        return read_delimited(reading, blocks, dialect)
    reading.report.detect("format", "Markdown" if markdown else "plain text")
    if reading.options.column:
        subject = "some of the files have" if reading.optional else f"{reading.name} has"
        reading.report.remark(f"{subject} no columns, so all of that text was read")
    if reading.options.verbatim:
        return read_verbatim(reading, blocks)
    return read_text(reading, blocks, markdown=markdown)


def _is_json_lines(start: bytes) -> bool:
    """Whether the first line is a whole value, and more follows."""
    first, *rest = re.split(rb"[\r\n]", start.strip(), maxsplit=1)
    try:
        json.loads(first, strict=False, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return bool(rest)
