"""An EPUB book: a zip file of web pages, with a list of the order to read them in."""

import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree

from corpora.decoding import decoded, text_chunks
from corpora.errors import NoTextError, explained
from corpora.markup.html import paragraphs_in, parsed
from corpora.reading import Reading, unzipping

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def paragraphs_of_book(reading: Reading, book: zipfile.ZipFile) -> Iterator[list[str]]:
    reading.report.detect("format", "EPUB")
    pages = [part for part in book.infolist() if part.filename.endswith(("ml", "htm", "opf"))]
    reading.check_whole(sum(page.file_size for page in pages), "an unpacked book")
    with explained(f"{reading.name} is not a readable book", KeyError, ElementTree.ParseError):
        chapters = _chapters(reading, book)
    for chapter in chapters:
        with unzipping(reading.name):
            chunks = iter([book.read(chapter)])
        page = decoded(reading, b"".join(text_chunks(reading, chunks, legacy=True)))
        yield from paragraphs_in(parsed(reading, page), reading.report)
        reading.tick()


def _chapters(reading: Reading, book: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    def elements(part: str, tag: str) -> list[dict[str, str]]:
        with unzipping(reading.name):
            root = ElementTree.fromstring(book.read(part))
        return [element.attrib for element in root.iterfind(f".//{{*}}{tag}")]

    package = next(iter(elements(_CONTAINER, "rootfile")), {})["full-path"]
    links = {item["id"]: unquote(item["href"]) for item in elements(package, "item")}
    paths = dict.fromkeys(
        posixpath.normpath(posixpath.join(posixpath.dirname(package), links[entry["idref"]]))
        for entry in elements(package, "itemref")
    )
    locked = elements(_ENCRYPTION, "CipherReference") if _ENCRYPTION in book.namelist() else []
    if any(unquote(part["URI"]) in paths for part in locked):
        raise NoTextError(
            f"{reading.name} is copy-protected, so its text cannot be read", "locked books"
        )
    return [book.getinfo(path) for path in paths]
