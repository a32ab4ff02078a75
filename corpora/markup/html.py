"""The words that a browser would show of a web page, paragraph by paragraph."""

import re
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from corpora import limits
from corpora.errors import CorpusError
from corpora.reading import Reading
from corpora.report import Report

_NOT_PROSE = {
    "scripts and styles": "script, style, noscript, template",
    "page titles, menus and controls": (
        "head, title, nav, [role=navigation], button, select, [hidden], iframe, svg"
    ),
    "code blocks": "pre:has(code), .highlight pre",
    "formulas": "math",
    "readings of characters": "rt, rp",
    "marks of pages and notes": (
        ".pagenum, [role=doc-pagebreak], [role=doc-noteref], [epub\\:type~=pagebreak],"
        " [epub\\:type~=noteref], sup:has(a[href^='#'])"
    ),
    "Project Gutenberg's headers and licences": ".pg-boilerplate, #pg-header, #pg-footer",
}
_BLOCKS = frozenset(
    (  # noqa: SIM905
        "address article aside blockquote caption center dd details div dl dt figcaption figure"
        " footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td"
        " th tr ul"
    ).split()
)
# Tags that need no end, and all others.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|br|hr|img|li|d[dt]|t[dhr]|option|input|meta|link|wbr|col|area|source)\b)[a-z]",
    re.IGNORECASE,
)
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:]*+)((?:\s[^<>]*?)?)/>")
_SPACES = re.compile(r"[ \t\n\r\f]+")
_PARAGRAPH_END = "\0"  # which the parser lets into no text


def parsed(reading: Reading, page: str) -> LexborNode:
    page = _SELF_CLOSED.sub(r"<\1\2></\1>", page)  # In XHTML, `<title/>` ends the title.
    depths = accumulate(-1 if slash else 1 for slash in _NESTING_TAG.findall(page))
    if max(depths, default=0) > limits.HTML_DEPTH:  # The parser's time grows as its square.
        raise CorpusError(
            f"{reading.name} nests its tags over {limits.HTML_DEPTH:,} deep, which is the limit"
        )
    root = LexborHTMLParser(page).root
    assert root is not None
    return root


def leave_out(root: LexborNode, selector: str, reason: str, report: Report) -> None:
    for node in reversed(root.css(selector)):  # The inner ones first, so that each counts once.
        if (text := node.text(separator=" ")).strip():
            report.drop(reason, text)
        node.decompose(recursive=False)


def paragraphs_in(root: LexborNode, report: Report) -> Iterator[list[str]]:
    """The lines of each paragraph, heading, list item and table cell."""
    for reason, selector in _NOT_PROSE.items():
        leave_out(root, selector, reason, report)
    for paragraph in re.split(rf"{_PARAGRAPH_END}|\n\s*\n", "".join(_pieces(root))):
        if paragraph := paragraph.strip():
            yield [" ".join(line.split()) for line in paragraph.split("\n")]


def text_of(root: LexborNode) -> str:
    """All the words of a short piece, such as a message."""
    return " ".join("".join(_pieces(root)).replace(_PARAGRAPH_END, " ").split())


def _pieces(root: LexborNode) -> Iterator[str]:
    pending: list[tuple[LexborNode | None, bool]] = [(root, False)]  # None ends a block.
    while pending:
        node, keeps_lines = pending.pop()
        if node is None:
            yield _PARAGRAPH_END
        elif (tag := node.tag) == "-text":
            text = node.text_content or ""
            yield text if keeps_lines else _SPACES.sub(" ", text)
        elif tag == "br":
            yield "\n"
        else:
            if tag in _BLOCKS:
                yield _PARAGRAPH_END
                pending.append((None, False))
            keeps_lines = keeps_lines or tag == "pre"
            children = [(child, keeps_lines) for child in node.iter(include_text=True)]
            pending += reversed(children)
