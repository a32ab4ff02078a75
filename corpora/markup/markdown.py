"""The prose of a Markdown file, without its code, markup and link targets."""

import re
from collections.abc import Iterator
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.markup.html import leave_out, paragraphs_in, parsed
from corpora.reading import Reading

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n\w+ ?[:=].*\n(?:.*\n){0,200}?\1\n")
_BARE_ADDRESS = re.compile(r"\bhttps?://[^\s<>]*[^\s<>.,;:!?)]")
# What note-taking apps add to Markdown: task boxes, call-outs, footnote marks and formulas.
_EXTENSIONS = re.compile(
    r"\A\[(?:[ xX]|!\w+)\]\s|\A\[\^\w+\]: |\[\^\w+\]"
    # Two prices may be written `$$`, so a formula stands alone, or has no space inside its signs.
    r"|(?m:^\$\$[^$]{1,2000}\$\$$)|(?<![$\w])\$\$(?=[^\s$.,;:!?)/–-])[^$]{1,2000}(?<![\s(])\$\$(?![$\w])"
    r"|\$\$ [^$\n\\^]{0,200}[\\^][^$\n]{0,200} \$\$"
    r"|!\[\[[^\[\]]{1,200}\]\]|\[\[(?:[^\[\]|]{1,200}\|)?(?P<shown>[^\[\]|]{1,200})\]\]"
)
_GAP_BEFORE_A_STOP = re.compile(r" (?=[.,](?:\s|$))")  # where code or an address was
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MARKUP = "HTML tags and comments"
_NO_PROSE_START = re.compile(r"\s*<(?:pre|script|style)\b", re.IGNORECASE)
_TAG_OR_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|<[a-zA-Z!?][^<>]*>")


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
            yield from _html_block(reading, token.content)
        elif token.type == "inline":
            (inline,) = inlines.parseInline(
                _EXTENSIONS.sub(partial(_shown, reading), token.content), references
            )
            prose = "".join(_prose(reading, child) for child in inline.children or [])
            prose, addresses = _BARE_ADDRESS.subn("", prose)
            reading.report.drop("link targets", count=addresses)
            yield _GAP_BEFORE_A_STOP.sub("", prose).split("\n")


def _html_block(reading: Reading, html: str) -> Iterator[list[str]]:
    if not _NO_PROSE_START.match(html):  # Such a block is counted whole.
        for markup in _TAG_OR_COMMENT.findall(html):
            reading.report.drop(_MARKUP, markup)
    root = parsed(reading, html)
    leave_out(root, "pre", "code blocks", reading.report)
    return ([" ".join(lines)] for lines in paragraphs_in(root, reading.report))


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
