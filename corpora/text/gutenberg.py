"""Removing Project Gutenberg's headers, licences and footers, in their old and new forms."""

import re
from collections.abc import Iterator
from itertools import chain

from corpora.report import Report

_HEADER_BYTES = 40_000  # The longest headers, with the old licence, are under half of this.

_HEADER_END = re.compile(
    rb"^ *\*+ ?(?:START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,200}\*+)?"
    rb"|END\*? ?THE SMALL PRINT|\* *SMALL PRINT! Ver\.).*\n",
    re.IGNORECASE | re.MULTILINE,
)
_FOOTER_START = re.compile(
    rb"^[ *]{0,9}END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?(?:PROJECT GUTENBERG|ETEXT\b)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(
    rb"\s*(?:(?:This )?e-?(?:text|book|file) (?:was )?)?"
    rb"(?:produced|prepared|scanned|transcribed|typed) (?:by|from) (?:.+\n){1,8}",
    re.IGNORECASE,
)
_INSERTS = re.compile(rb"<<THIS ELECTRONIC VERSION[^>]{0,900}>>|\[Illustration[^\]]{0,900}\]")
_TITLE = re.compile(rb"^Title: *(.+)", re.MULTILINE)
_REASON = "lines of Project Gutenberg's header and licence"


def is_gutenberg(first_block: bytes) -> bool:
    start, end = first_block[:_HEADER_BYTES], first_block[-_HEADER_BYTES:]
    if b"gutenberg" not in (start + end).lower():
        return False
    return bool(_HEADER_END.search(start) or _FOOTER_START.search(end))


def title_of(first_block: bytes) -> str | None:
    found = _TITLE.search(first_block, 0, _HEADER_BYTES)
    return found[1].decode(errors="ignore").strip() if found else None


def without_boilerplate(first: bytes, rest: Iterator[bytes], report: Report) -> Iterator[bytes]:
    """Only the books' own text. Several books may follow one another in a file."""

    def drop(lines: bytes) -> None:
        count = sum(1 for line in lines.split(b"\n") if line.strip())
        report.drop(_REASON, lines[:200].decode(errors="ignore"), count)

    in_book = not _HEADER_END.search(first, 0, _HEADER_BYTES)
    for block in chain([first], rest):
        at = 0
        kept = []
        while at < len(block):
            if in_book:
                footer = _FOOTER_START.search(block, at)
                end = footer.start() if footer else len(block)
                kept.append(block[at:end] + (b"\n" if footer else b""))
                in_book = not footer
            else:
                header = _HEADER_END.search(block, at)
                end = header.end() if header else len(block)
                while header and (more := _CREDITS.match(block, end) or _next_marker(block, end)):
                    end = more.end()
                drop(block[at:end])
                in_book = bool(header)
            at = end
        text, inserts = _INSERTS.subn(b"", b"".join(kept))
        report.drop("Project Gutenberg's notices and illustrations", count=inserts)
        yield text


def _next_marker(block: bytes, at: int) -> re.Match[bytes] | None:
    """Files of the early 2000s close the small print, name the book, and then mark its start."""
    marker = _HEADER_END.search(block, at, at + 2_000)
    return marker if marker and not _FOOTER_START.search(block, at, marker.start()) else None
