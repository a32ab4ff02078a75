"""A corpus: sentences with labels, read afresh from its files each time."""

import io
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xxhash

from corpora.documents import Document
from corpora.errors import NO_TEXT_COLUMN, NoTextError, explained
from corpora.files import find_members
from corpora.options import ReadOptions
from corpora.reading import BLOCK_BYTES, ZIP_START, Reading, plain_name
from corpora.report import Preview, Progress, Report

if TYPE_CHECKING:
    import pyarrow as pa

_READING_LIBRARIES = (
    *("chardet", "docx", "markdown_it", "pyarrow"),
    *("pysubs2", "python_calamine", "selectolax"),
)
_PREVIEW_BYTES = 2 * BLOCK_BYTES


class Corpus:
    """Made by `corpora.load`. Iterating gives the sentences, none with a line break."""

    def __init__(
        self,
        name: str,
        documents: Sequence[Document],
        options: ReadOptions,
        progress: Progress | None = None,
        found: Report | None = None,
        quiet: bool = False,
    ) -> None:
        """`found` tells of finding the files. A `quiet` corpus has no notes on reading them."""
        self.name = name
        self.notes: list[str] = []  # filled by a full read
        self.report = Report()  # likewise
        self._is_part = False
        self._documents = documents
        self._options = options
        self._progress = progress
        self._found = found or Report()
        self._quiet = quiet

    @property
    def paths(self) -> list[Path]:
        """The files that are read. A pipe has none."""
        return [document.path for document in self._documents if not document.spool]

    @property
    def is_piped(self) -> bool:
        """Whether the text came from `-` or another pipe, which cannot be loaded a second time."""
        return any(document.spool for document in self._documents)

    def __iter__(self) -> Iterator[str]:
        for batch in self.batches():
            yield from batch.column("text").to_pylist()

    def batches(self) -> Iterator["pa.RecordBatch"]:
        """About 1 MB of text each. Files of different kinds give different label columns."""
        report = Report()
        yield from self._read(report)
        self._keep(report)

    def _keep(self, report: Report) -> None:
        self.report, self.notes = report, (self._found if self._quiet else report).notes()

    def divided(self, size: int) -> list["Corpus"]:
        """Into whole files of about this many bytes together, for other processes to read."""
        groups: dict[int, list[Document]] = {}
        done = 0
        for document in self._documents:
            groups.setdefault(done // size, []).append(document.anchored())
            done += document.size()
        parts = [Corpus(self.name, documents, self._options) for documents in groups.values()]
        for part in parts:
            part._is_part = len(parts) > 1
        return parts

    def sum_up(self, reports: Sequence[Report]) -> None:
        """Fills `notes` from the reports of the parts that `divided` gave."""
        whole = Report()
        for report in (self._found, *reports):
            whole.absorb(report)
        self._keep(whole)

    def read_as(self, options: Mapping[str, Any]) -> "Corpus":
        """The same files under other reading options. `lm.train` hands its keywords on here."""
        changed = replace(self._options, **options)
        return Corpus(self.name, self._documents, changed, self._progress, self._found, self._quiet)

    def fingerprint(self) -> str:
        """Changes whenever the sentences or their labels could."""
        digest = xxhash.xxh3_128(repr((self._options, _library_stamps())).encode())
        for module in sorted(Path(__file__).parent.rglob("*.py")):
            digest.update(module.read_bytes())
        lists_of_names = dict.fromkeys(filter(None, (one.names for one in self._documents)))
        for document in (*self._documents, *lists_of_names):
            # The name decides the format, and is the title of a play that has none.
            facts = (Path(document.name).name, document.label, document.optional, document.size())
            digest.update(ascii(facts).encode())
            with document.open() as file, explained(f"cannot read {document.name}"):
                while block := file.read(BLOCK_BYTES):
                    digest.update(block)
        return digest.hexdigest()

    def preview(self, n: int = 10) -> Preview:
        """How the corpus is read, from no more than its first megabytes."""
        from corpora.batches import label_names

        report = Report()
        rows: list[dict[str, str]] = []
        size = 0
        with closing(self._read(report)) as batches:
            for batch in batches:
                shown = batch.select(["text", *label_names(batch)])
                rows += shown.slice(0, max(0, n - len(rows))).to_pylist()
                size += batch.column("text").nbytes + len(batch)
                if size > _PREVIEW_BYTES and len(rows) >= n:
                    break
            complete = next(batches, None) is None
        sentences = [row.pop("text") for row in rows]
        files = len(self._documents)
        return Preview(
            self.name, files, report.detected(), sentences, rows, report.dropped(), complete
        )

    def _read(self, report: Report) -> Generator["pa.RecordBatch", None, None]:
        from corpora.batches import evened

        report.absorb(self._found)
        yield from evened(self._read_documents(report))

    def _read_documents(self, report: Report) -> Iterator["pa.RecordBatch"]:
        refusals = []
        count = 0
        for count, (document, reading) in enumerate(self._readings(report), 1):  # noqa: B007
            started = False
            try:
                for batch in _read_document(document, reading):
                    started = True
                    reading.tick()
                    yield batch
            except NoTextError as refusal:
                if started or not document.optional:
                    raise
                report.drop(refusal.kind, document.name)
                refusals.append(refusal)
        if refusals and len(refusals) == count and not self._is_part:
            raise refusals[0]
        # The column's name may be mistyped, though the folder's prose was read.
        lacking = [refusal for refusal in refusals if refusal.kind == NO_TEXT_COLUMN]
        if lacking and self._options.column:
            report.remark(str(lacking[0]))

    def _readings(self, report: Report) -> Iterator[tuple[Document, Reading]]:
        """Each file in turn, opened. A zip file gives those in it."""
        sizes = [document.size() for document in self._documents]
        done, total = 0, sum(sizes)
        names_in = cache(_senders_names)
        for document, size in zip(self._documents, sizes, strict=True):
            with document.open() as file:

                def tick(file: io.BufferedReader = file, done: int = done) -> None:
                    self._tell(min(done + file.tell(), total), total)

                reading = Reading(
                    document.name, file, self._options, report, tick, document.optional, size
                )
                for part, part_reading in _parts(document, reading):
                    part_reading.names = names_in(part.names) if part.names else {}
                    yield part, part_reading
            done += size
        self._tell(total, total)

    def _tell(self, done: int, total: int) -> None:
        if self._progress:
            self._progress("reading", done, total)


def _parts(document: Document, reading: Reading) -> Iterator[tuple[Document, Reading]]:
    """The files in a zip file, or else the file itself. In a folder, a zip file is named so."""
    may_be_zip = not document.optional or document.path.suffix.lower() == ".zip"
    if may_be_zip and reading.start().startswith(ZIP_START):
        from corpora.formats import zipped_format

        with suppress(NoTextError), reading.unzipped(reading.file) as archive:
            if not zipped_format(archive):
                for part in find_members(document, archive, reading.report):
                    assert part.member is not None
                    with part.open() as file:
                        opened = replace(reading, name=part.name, file=file, size=part.size())
                        opened.optional = opened.packed = True
                        opened.allowance = part.member.allowance
                        yield part, opened
                return
        reading.file.seek(0)
    yield document, reading


def _senders_names(document: Document) -> dict[str, str]:
    from corpora.decoding import text_chunks
    from corpora.exports.records import senders_names
    from corpora.tables.records import json_in

    with document.open() as file:
        reading = Reading(document.name, file, ReadOptions(), Report())
        return senders_names(json_in(reading, text_chunks(reading, reading.chunks(), legacy=True)))


def _read_document(document: Document, reading: Reading) -> Iterator["pa.RecordBatch"]:
    from corpora.batches import as_document, label_names, strings, tidy_label, with_column

    if document.shakespeare:
        from corpora.plays.shakespeare import read_shakespeare

        yield from read_shakespeare(reading)
        return
    from corpora.formats import read_file

    for batch in as_document(read_file(reading, plain_name(Path(document.name)).suffix.lower())):
        # A chat in the folder `Ann` also holds what Bob wrote.
        if document.label and not label_names(batch):
            batch = with_column(batch, "label", strings([tidy_label(document.label)] * len(batch)))
        yield batch


def _library_stamps() -> list[int]:
    """When each library was installed: an upgrade shows, at no cost of importing it."""
    specs = filter(None, map(find_spec, _READING_LIBRARIES))
    return [Path(spec.origin).stat().st_mtime_ns for spec in specs if spec.origin]
