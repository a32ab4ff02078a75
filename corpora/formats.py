"""Handing a file to the reader for its format, known by its first bytes or its name."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain

from corpora import limits
from corpora.batches import Batches
from corpora.decoding import line_blocks, lines_of, sample_lines, text_chunks
from corpora.errors import NoTextError
from corpora.exports.guessing import ChatLog, find_chat
from corpora.models import (
    KENLM_BINARY_START,
    SAVED_MODEL_START,
    is_arpa,
    kenlm_refusal,
    model_refusal,
)
from corpora.reading import BLOCK_BYTES, ZIP_START, Reading
from corpora.tables.delimited import find_dialect, read_delimited
from corpora.text.items import cleaned
from corpora.text.reader import read_paragraphs, read_text, read_verbatim, shows_a_play

_DECLARED_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_MARKDOWN = (".md", ".markdown", ".mdown")
_JSON = (".json", ".jsonl", ".ndjson")
_HTML = (".html", ".htm", ".xhtml")
_SUBTITLES = (".srt", ".vtt", ".ass", ".ssa")
_ZIPPED = (".xlsx", ".docx", ".epub", ".zip")
# Their markup would be read as if it were words.
_UNSUPPORTED = (
    *(".css", ".doc", ".hwp", ".ipynb", ".odt", ".pdf"),
    *(".rtf", ".svg", ".tar", ".tgz", ".xls", ".xml"),
)
_UNSUPPORTED_START = re.compile(rb"%PDF-|\{\\rtf|(?s:.{257})ustar")
_XML_START = re.compile(rb"\s*<\?xml ")
_HTML_START = re.compile(rb"(?is)\s*(?:<[?!](?!doctype)[^>]*>\s*){0,9}<(?:!doctype html|html[\s>])")
_SUBTITLES_START = re.compile(
    rb"\s*(?:WEBVTT\b|\[Script Info\]|\d+\s+\d+:\d\d:\d\d[,.]\d+ --> |\{\d+\}\{\d+\})"
)
_JSON_START = re.compile(
    rb'\s*(?:\[\s*){0,3}\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*(?:,\s*"|\]\s*\Z)'
)
_JSON_IN_A_SCRIPT = re.compile(rb"\s*window\.YTD\.[\w.]+ ?=")  # in a Twitter archive


def read_file(reading: Reading, suffix: str) -> Batches:
    """The file's sentences. `suffix` is its name's, without that of any compression."""
    chunks = reading.chunks()
    start = next(chunks, b"")
    chunks = chain([start], chunks)
    if start.startswith(SAVED_MODEL_START):
        raise model_refusal(reading.name)
    if start.startswith(KENLM_BINARY_START):
        raise kenlm_refusal(reading.name)
    if suffix in _UNSUPPORTED or _UNSUPPORTED_START.match(start):
        raise _unsupported(reading)
    is_parquet = start.startswith((b"PAR1\x15", b"PAR1\x19")) or suffix == ".parquet"
    if is_parquet or start.startswith(ZIP_START) or suffix in _ZIPPED:
        from corpora.tables.binary import read_parquet

        file: io.BufferedIOBase = reading.file
        if reading.packed:
            file = io.BytesIO(reading.whole(chunks, "a compressed table, document or book"))
        return read_parquet(reading, file) if is_parquet else _read_zipped(reading, file)
    chunks = text_chunks(reading, chunks, legacy=not reading.options.verbatim)
    return _read_characters(reading, chunks, suffix)


def _unsupported(reading: Reading) -> NoTextError:
    return NoTextError(
        f"{reading.name} is in a format that Quoth does not read; unpack it, or save it as plain"
        " text",
        "files in other formats",
    )


def zipped_format(archive: zipfile.ZipFile) -> str | None:
    """The format that this zip file is the wrapping of, or None if it is a folder of files."""
    names = archive.namelist()
    if "META-INF/container.xml" in names:
        return "epub"
    if any(re.match(r"xl/(?:workbook|sharedStrings)\.", name) for name in names):
        return "xlsx"
    if any(re.fullmatch(r"word/document\d*\.xml", name) for name in names):
        return "docx"
    return None if {"[Content_Types].xml", "mimetype"}.isdisjoint(names) else "other"


def _read_zipped(reading: Reading, file: io.BufferedIOBase) -> Batches:
    with reading.unzipped(file) as archive:
        match zipped_format(archive):
            case "xlsx":
                from corpora.tables.binary import read_workbook

                yield from read_workbook(reading, file, archive)
            case "docx":
                from corpora.markup.word import paragraphs_of_document

                yield from _read_document(reading, paragraphs_of_document(reading, file, archive))
            case "epub":
                from corpora.markup.epub import paragraphs_of_book

                yield from _read_document(reading, paragraphs_of_book(reading, archive))
            case _:
                raise _unsupported(reading)


def _read_characters(reading: Reading, chunks: Iterator[bytes], suffix: str) -> Batches:
    start = next(filter(None, chunks), b"")
    if script := _JSON_IN_A_SCRIPT.match(start):
        start, suffix = b" " * script.end() + start[script.end() :], ".json"
    chunks = chain([start], chunks)
    if is_arpa(start):
        raise model_refusal(reading.name)
    unnamed = suffix not in _DECLARED_DELIMITERS and not reading.options.verbatim
    if suffix in _JSON or ((unnamed or reading.options.column) and _JSON_START.match(start)):
        from corpora.tables.records import read_json, read_json_lines

        if _is_json_lines(start):
            return read_json_lines(reading, line_blocks(reading, chunks))
        return read_json(reading, chunks)

    blocks = line_blocks(reading, chunks)
    if suffix in _HTML or _HTML_START.match(start):
        return _read_html(reading, _whole_text(reading, blocks, "a web page"))
    if suffix in _SUBTITLES or (unnamed and _SUBTITLES_START.match(start)):
        from corpora.exports.captions import read_subtitles

        return read_subtitles(reading, _whole_text(reading, blocks, "subtitles"))
    if _XML_START.match(start):
        raise _unsupported(reading)
    return _read_lines(reading, blocks, suffix)


def _is_json_lines(start: bytes) -> bool:
    """Whether the first line is a whole value, and more follows."""
    first, *rest = re.split(rb"[\r\n]", start.strip(), maxsplit=1)
    try:
        json.loads(first, strict=False, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return bool(rest)


def _whole_text(reading: Reading, blocks: Iterator[bytes], what: str) -> str:
    return reading.whole(map(cleaned, blocks), what, limits.MARKUP_BYTES).decode()


def _read_lines(reading: Reading, blocks: Iterator[bytes], suffix: str) -> Batches:
    """A table, a chat log, Markdown or plain text."""
    options = reading.options
    first = next(blocks, b"")
    if len(first) < BLOCK_BYTES // 2:  # A last line with no line end is a block of its own.
        first += next(blocks, b"")
    blocks = chain([first], blocks)
    sample = sample_lines(first)
    markdown = suffix in _MARKDOWN
    declared = _DECLARED_DELIMITERS.get(suffix)
    dialect = None if markdown else find_dialect(reading, sample, declared)
    chat = None if dialect and (declared or dialect.named) else _chat_in(reading, sample, markdown)
    if dialect and (options.column or not (chat and chat.certain)):
        return read_delimited(reading, blocks, dialect)
    reading.report.detect("format", "Markdown" if markdown else "plain text")
    subject = "some of the files have" if reading.optional else f"{reading.name} has"
    if options.column:
        reading.report.remark(f"{subject} no columns, so all of that text was read")
    if options.verbatim:
        return read_verbatim(reading, blocks)
    if chat:
        from corpora.exports.logs import read_log

        return read_log(reading, chain.from_iterable(map(lines_of, map(cleaned, blocks))), chat)
    if options.layout == "chat":
        reading.report.remark(f"{subject} no lines that start with a sender's name")
    if markdown and not _is_to_be_a_play(reading, sample):
        from corpora.markup.markdown import paragraphs_of

        text = _whole_text(reading, blocks, "Markdown")
        return read_paragraphs(reading, paragraphs_of(reading, text))
    return read_text(reading, blocks)


def _chat_in(reading: Reading, sample: list[str], markdown: bool) -> ChatLog | None:
    options = reading.options
    if options.layout == "chat" and not options.verbatim:
        return find_chat(sample, is_known=True)
    if options.layout != "auto" or options.split == "lines" or options.verbatim or markdown:
        return None
    chat = find_chat(sample, is_known=False)
    return chat if chat and (chat.log.is_timed or not shows_a_play(sample)) else None


def _is_to_be_a_play(reading: Reading, sample: list[str]) -> bool:
    layout = reading.options.layout
    return layout == "play" or (layout == "auto" and shows_a_play(sample))


def _read_html(reading: Reading, page: str) -> Batches:
    from corpora.exports.pages import read_page
    from corpora.markup.html import paragraphs_in, parsed

    reading.report.detect("format", "HTML")
    root = parsed(reading, page)
    return read_page(reading, root) or _read_document(reading, paragraphs_in(root, reading.report))


def _read_document(reading: Reading, paragraphs: Iterable[list[str]]) -> Batches:
    """A play or a chat in a document is read as it would be in plain text."""
    paragraphs = list(paragraphs)
    text = cleaned("".join("\n".join(lines) + "\n\n" for lines in paragraphs).encode())
    if reading.options.layout == "chat":
        return _read_lines(reading, iter([text]), "")
    if _is_to_be_a_play(reading, sample_lines(text)):
        return read_text(reading, iter([text]))
    return read_paragraphs(reading, paragraphs)
