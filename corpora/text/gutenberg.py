"""Removing Project Gutenberg's headers, licences and footers, in their old and new forms."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora.reading import Reading

_BOILERPLATE_BYTES = 40_000  # The longest header, and the longest licence, are half of this.

_HEADER_END = re.compile(
    rb"\n *\*+ ?(?:START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,200}\*+)?"
    rb"|END\*? ?THE SMALL PRINT|\* *SMALL PRINT! Ver\.).*(?=\n)",
    re.IGNORECASE,
)
_END = re.compile(
    r"\n[ *]*+END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?(?:PROJECT GUTENBERG|ETEXT\b)", re.IGNORECASE
)
_LICENCE_START = re.compile(rb"START(?:: FULL LICENSE|\*\*THE SMALL PRINT)")
_LICENCE = re.compile(
    r"(?s:.*)(?:gutenberg|e-?text|licen[cs]e)(?:.*+\n)(?>(?:.++\n)*)", re.IGNORECASE
)
_CREDITS = re.compile(
    r"\s*(?:(?:This )?e-?(?:text|book|file) (?:was )?)?"
    r"(?:produced|prepared|scanned|transcribed|typed) (?:by|from) (?:.+\n){1,8}",
    re.IGNORECASE,
)
_INSERTS = re.compile(r"<<THIS ELECTRONIC VERSION[^>]{0,900}>>|\[Illustration[^\]]{0,900}\]")
_TITLE = re.compile(r"^Title: *(.+)", re.MULTILINE)
_REASON = "lines of Project Gutenberg's header and licence"


class Book(NamedTuple):
    title: str
    text: str


def is_gutenberg(first_block: bytes) -> bool:
    """Whether the header is at the top, or else the licence at the end. Any text may quote them."""
    top = b"\n" + first_block[:_BOILERPLATE_BYTES]
    if b"gutenberg" in top[:1_000].lower() and _HEADER_END.search(top):
        return True
    return bool(_LICENCE_START.search(first_block[-_BOILERPLATE_BYTES:]))


def books(reading: Reading, blocks: Iterable[bytes]) -> Iterator[Book]:
    """Only the books' own text. Several may follow one another in a file."""

    def drop(boilerplate: str) -> str:
        reading.report.drop(_REASON, boilerplate, len(re.findall(r"\S.*", boilerplate)))
        return found[-1].strip() if (found := _TITLE.findall(boilerplate)) else ""

    title, first = "", True
    for text, header_end in _between_headers(reading, blocks):
        start = credits.end() if not first and (credits := _CREDITS.match(text)) else 0
        end = _footer_start(text)
        resume = len(text)
        if header_end and end == len(text) and len(text) < (_BOILERPLATE_BYTES if first else 2_000):
            end = start  # Files of the early 2000s close the small print, and then mark the start.
        elif not header_end and (licence := _LICENCE.match(text, end)):
            resume = licence.end()
        drop(text[:start])
        book = text[start:end] + "\n" + text[resume:]
        for insert in _INSERTS.findall(book):
            reading.report.drop("Project Gutenberg's notices and illustrations", insert)
        if book.strip():
            yield Book(title, _INSERTS.sub("", book))
        title, first = drop(text[end:resume] + header_end) or title * (not book.strip()), False


def _between_headers(reading: Reading, blocks: Iterable[bytes]) -> Iterator[tuple[str, str]]:
    """The text up to each line that ends a header, with that line; then the rest."""
    held = bytearray(b"\n")
    for block in blocks:
        searched = len(held) - 1
        held += block
        reading.check_whole(len(held), "a book of Project Gutenberg")
        while found := _HEADER_END.search(held, searched):
            yield held[: found.start()].decode() + "\n", found[0].decode()
            held, searched = held[found.end() :], 0
    yield held.decode(), ""


def _footer_start(text: str) -> int:
    """The last end line, and any just above it. An earlier one is quoted by the book."""
    start = len(text)
    for found in reversed(list(_END.finditer(text, max(0, len(text) - 2 * _BOILERPLATE_BYTES)))):
        if start < len(text) and text.count("\n", found.end(), start) > 8:
            break
        start = found.start()
    return start
