"""The prose of a Markdown file, without its code, markup and link targets."""

import re
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.reading import Reading
from corpora.report import Report

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n\w+ ?[:=].*\n(?:.*\n){0,200}?\1\n")
_BARE_ADDRESS = re.compile(r"\bhttps?://[^\s<>]*[^\s<>.,;:!?)]")
# What note-taking apps add to Markdown: task boxes, call-outs, footnote marks and formulas.
_EXTENSIONS = re.compile(
    r"\A\[(?:[ xX]|!\w+)\]\s|\A\[\^\w+\]: |\[\^\w+\]|\$\$[^$]{1,2000}\$\$"
    r"|!\[\[[^\[\]]{1,200}\]\]|\[\[(?:[^\[\]|]{1,200}\|)?(?P<shown>[^\[\]|]{1,200})\]\]"
)
_GAP_BEFORE_A_STOP = re.compile(r" (?=[.,](?:\s|$))")  # where code or an address was
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HIDDEN = {"pre": "code blocks", "script": "scripts and styles", "style": "scripts and styles"}
_BREAKING_TAG = re.compile(r"br|p|div|li|d[dt]|t[dh]|h\d|summary")
_MARKUP = "HTML tags and comments"


class _VisibleText(HTMLParser):
    """The words of an HTML block. All else in it is reported."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._report = report
        self._hidden_by = ""  # the open tag whose text is not prose

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self._hidden_by:
            return
        if tag in _HIDDEN:
            self._hidden_by = tag
        self._report.drop(_HIDDEN.get(tag, _MARKUP), self.get_starttag_text() or "")
        if _BREAKING_TAG.fullmatch(tag):
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = ""

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.pieces.append(data)

    def handle_comment(self, data: str) -> None:
        self._report.drop(_MARKUP, data)

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def paragraphs_of(reading: Reading, text: str) -> Iterator[list[str]]:
    """The lines of each paragraph, heading, list item and table cell."""
    if front := _FRONT_MATTER.match(text):
        reading.report.drop("blocks of front matter", front[0])
        text = text[front.end() :]
    # Inline markup is parsed a paragraph at a time, so that the work can be cancelled.
    settings = {"maxNesting": 100, "inline_definitions": True}
    blocks = MarkdownIt("commonmark", settings).enable("table").disable("inline")
    inlines = MarkdownIt("commonmark").enable("strikethrough")
    references: dict[str, object] = {}
    lines: list[str] = []
    for token in blocks.parse(text, references):
        if token.type in ("fence", "code_block"):
            reading.report.drop("code blocks", token.content)
        elif token.type == "table_open" and token.map:
            lines = lines or text.split("\n")
            _count_overflow(reading, lines[slice(*token.map)])
        elif token.type == "definition":
            reading.report.drop("link definitions", f"{token.meta['label']} {token.meta['url']}")
        elif token.type == "html_block":
            html = _VisibleText(reading.report)
            html.feed(token.content)
            html.close()
            yield [" ".join("".join(html.pieces).split())]
        elif token.type == "inline":
            (inline,) = inlines.parseInline(
                _EXTENSIONS.sub(partial(_shown, reading), token.content), references
            )
            prose = "".join(_prose(reading, child) for child in inline.children or [])
            prose, addresses = _BARE_ADDRESS.subn("", prose)
            reading.report.drop("link targets", count=addresses)
            yield _GAP_BEFORE_A_STOP.sub("", prose).split("\n")


def _count_overflow(reading: Reading, table: list[str]) -> None:
    """Markdown shows no more cells in a row than the header has."""
    header, *rows = (_CELL_BORDER.split(line.strip(" \t>").removeprefix("|")) for line in table)
    width = len(header) - (not header[-1])
    for cell in filter(str.strip, (cell for row in rows for cell in row[width:])):
        reading.report.drop("cells beyond a table's header", cell)


def _shown(reading: Reading, extension: re.Match[str]) -> str:
    if extension[0].startswith("$$"):
        reading.report.drop("formulas", extension[0])
    elif extension[0].startswith("!"):
        reading.report.drop("images", extension[0])
    elif "|" in extension[0]:
        reading.report.drop("link targets", extension[0])
    return extension["shown"] or ""


def _prose(reading: Reading, token: Token) -> str:
    if token.type in ("text", "text_special"):
        return token.content
    if token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
        return "\n"
    if token.type == "code_inline":
        reading.report.drop("code spans", token.content)
    elif token.type == "html_inline" and not token.content.startswith("</"):
        reading.report.drop(_MARKUP, token.content)
    elif token.type == "image":
        reading.report.drop("images", token.content)
    elif token.type == "link_open" and token.markup != "autolink":
        reading.report.drop("link targets", str(token.attrs["href"]))
    return ""
