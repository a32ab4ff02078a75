"""The prose of a Markdown file, without its code, markup and link targets."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.reading import Reading

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n\w+ ?[:=].*\n(?:.*\n){0,200}?\1\n")
_BARE_ADDRESS = re.compile(r"\bhttps?://[^\s<>]*[^\s<>.,;:!?)]")
# What note-taking apps add to Markdown: task boxes, call-outs, footnote marks and formulas.
_EXTENSIONS = re.compile(
    r"\A\[(?:[ xX]|!\w+)\]\s|\A\[\^\w+\]: |\[\^\w+\]|\$\$[^$]{1,2000}\$\$"
    r"|!\[\[[^\[\]]{1,200}\]\]|\[\[(?:[^\[\]|]{1,200}\|)?(?P<shown>[^\[\]|]{1,200})\]\]"
)
_GAP_BEFORE_A_STOP = re.compile(r" (?=[.,](?:\s|$))")  # where code or an address was


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code = self._in_code or tag in ("script", "style", "pre")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = self._in_code and tag not in ("script", "style", "pre")

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self.pieces.append(data)


def paragraphs_of(reading: Reading, text: str) -> Iterator[list[str]]:
    """The lines of each paragraph, heading, list item and table cell."""
    if front := _FRONT_MATTER.match(text):
        reading.report.drop("blocks of front matter", front[0])
        text = text[front.end() :]
    # Inline markup is parsed a paragraph at a time, so that the work can be cancelled.
    blocks = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
    inlines = MarkdownIt("commonmark").enable("strikethrough")
    references: dict[str, object] = {}
    for token in blocks.parse(text, references):
        if token.type in ("fence", "code_block"):
            reading.report.drop("code blocks", token.content)
        elif token.type == "html_block":
            html = _VisibleText()
            html.feed(token.content)
            html.close()
            yield [" ".join("".join(html.pieces).split())]
        elif token.type == "inline":
            (inline,) = inlines.parseInline(
                _EXTENSIONS.sub(r"\g<shown>", token.content), references
            )
            prose = "".join(_prose(reading, child) for child in inline.children or [])
            prose, addresses = _BARE_ADDRESS.subn("", prose)
            reading.report.drop("link targets", count=addresses)
            yield _GAP_BEFORE_A_STOP.sub("", prose).split("\n")


def _prose(reading: Reading, token: Token) -> str:
    if token.type in ("text", "text_special"):
        return token.content
    if token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
        return "\n"
    if token.type == "code_inline":
        reading.report.drop("code spans", token.content)
    elif token.type == "image":
        reading.report.drop("images", token.content)
    elif token.type == "link_open" and token.markup != "autolink":
        reading.report.drop("link targets", str(token.attrs["href"]))
    return ""
