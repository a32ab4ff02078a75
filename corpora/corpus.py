"""A corpus: sentences with labels, read afresh from its files each time."""

import io
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xxhash

from corpora.documents import Document
from corpora.errors import NO_TEXT_COLUMN, NoTextError, explained
from corpora.options import Options
from corpora.reading import BLOCK_BYTES, Reading, plain_name
from corpora.report import Preview, Progress, Report

if TYPE_CHECKING:
    import pyarrow as pa

_READING_LIBRARIES = ("chardet", "markdown_it", "pyarrow", "python_calamine")
_PREVIEW_BYTES = 2 * BLOCK_BYTES


class Corpus:
    """Made by `corpora.load`. Iterating gives the sentences, none with a line break."""

    def __init__(
        self,
        name: str,
        documents: Sequence[Document],
        options: Options,
        progress: Progress | None = None,
        found: Report | None = None,
        quiet: bool = False,
    ) -> None:
        """`found` tells of finding the files. A `quiet` corpus has no notes on reading them."""
        self.name = name
        self.notes: list[str] = []  # filled by a full read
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
        self.notes = (self._found if self._quiet else report).notes()

    def read_as(self, options: Mapping[str, Any]) -> "Corpus":
        """The same files under other reading options. `lm.train` hands its keywords on here."""
        changed = replace(self._options, **options)
        return Corpus(self.name, self._documents, changed, self._progress, self._found, self._quiet)

    def fingerprint(self) -> str:
        """Changes whenever the sentences or their labels could."""
        digest = xxhash.xxh3_128(repr((self._options, _library_stamps())).encode())
        for module in sorted(Path(__file__).parent.rglob("*.py")):
            digest.update(module.read_bytes())
        for document in self._documents:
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
        sizes = [document.size() for document in self._documents]
        done, total = 0, sum(sizes)
        refusals = []
        for document, size in zip(self._documents, sizes, strict=True):
            with document.open() as file:

                def tick(file: io.BufferedReader = file, done: int = done) -> None:
                    self._tell(min(done + file.tell(), total), total)

                reading = Reading(
                    document.name, file, self._options, report, tick, document.optional, size
                )
                started = False
                try:
                    for batch in _read_document(document, reading):
                        started = True
                        tick()
                        yield batch
                except NoTextError as refusal:
                    if started or not document.optional:
                        raise
                    report.drop(refusal.kind, document.name)
                    refusals.append(refusal)
            done += size
        if refusals and len(refusals) == len(self._documents):
            raise refusals[0]
        # The column's name may be mistyped, though the folder's prose was read.
        lacking = [refusal for refusal in refusals if refusal.kind == NO_TEXT_COLUMN]
        if lacking and self._options.column:
            report.remark(str(lacking[0]))
        self._tell(total, total)

    def _tell(self, done: int, total: int) -> None:
        if self._progress:
            self._progress("reading", done, total)


def _read_document(document: Document, reading: Reading) -> Iterator["pa.RecordBatch"]:
    from corpora.batches import as_document, strings, with_column

    if document.shakespeare:
        from corpora.plays.shakespeare import read_shakespeare

        return read_shakespeare(reading)
    from corpora.formats import read_file

    batches = as_document(read_file(reading, plain_name(Path(document.name)).suffix.lower()))
    if label := document.label:
        return (with_column(batch, "label", strings([label] * len(batch))) for batch in batches)
    return batches


def _library_stamps() -> list[int]:
    """When each library was installed: an upgrade shows, at no cost of importing it."""
    specs = filter(None, map(find_spec, _READING_LIBRARIES))
    return [Path(spec.origin).stat().st_mtime_ns for spec in specs if spec.origin]
