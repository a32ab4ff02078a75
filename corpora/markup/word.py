"""A Word document: its body, tables, text boxes and notes, with tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from corpora import limits
from corpora.errors import explained
from corpora.reading import Reading, unzipping

_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT = qn("w:t")
_FOR_OLDER_VERSIONS = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_PROSE = {
    qn("w:del"): "tracked deletions",
    qn("w:moveFrom"): "tracked deletions",
    qn("w:rt"): "readings of characters",
    qn("m:oMath"): "formulas",
}
_NOTES = ("footnotes", "endnotes")
_MARGINS = ("header", "footer", "comments")


def paragraphs_of_document(
    reading: Reading, file: io.BufferedIOBase, archive: zipfile.ZipFile
) -> Iterator[list[str]]:
    reading.report.detect("format", "Word document")
    parts = archive.infolist()
    markup = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    reading.check_whole(markup, "a Word document's unpacked text", limits.WORD_BYTES)
    reading.check_whole(sum(part.file_size for part in parts), "an unpacked Word document")
    damage = (OpcError, KeyError, ValueError, SyntaxError)
    with explained(f"{reading.name} is not a readable document", *damage), unzipping(reading.name):
        document = docx.Document(file)  # type: ignore[arg-type]
        roots = [document.element]
        for link in document.part.rels.values():
            kind = link.reltype.rpartition("/")[2]
            if kind in _NOTES:
                roots.append(parse_xml(link.target_part.blob))
            elif kind in _MARGINS:
                lines = map(" ".join, _paragraphs(reading, parse_xml(link.target_part.blob)))
                if text := " ".join(lines):
                    reading.report.drop("headers, footers and comments", text)
    for root in roots:
        yield from _paragraphs(reading, root)


def _paragraphs(reading: Reading, root: Any) -> Iterator[list[str]]:
    for element in list(root.iter(_FOR_OLDER_VERSIONS, *_NOT_PROSE)):
        if element.tag in _NOT_PROSE and (text := "".join(_own_text(element))):
            reading.report.drop(_NOT_PROSE[element.tag], text)
        element.getparent().remove(element)
    root.extend(list(root.iter(qn("w:txbxContent"))))  # A text box is moored in mid-sentence.
    for paragraph in root.iter(qn("w:p")):
        pieces = paragraph.iter(_TEXT, *_CHARACTERS)
        text = "".join(_CHARACTERS.get(piece.tag) or piece.text or "" for piece in pieces)
        for stanza in text.split("\n\n"):
            if lines := [" ".join(line.split()) for line in stanza.split("\n") if line.strip()]:
                yield lines


def _own_text(element: Any) -> Iterator[str]:
    return (piece.text or "" for piece in element.iter(_TEXT, qn("w:delText"), qn("m:t")))
