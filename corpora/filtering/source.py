"""Opens a file, or standard input, as records."""

import io
import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from corpora.documents import Document
from corpora.errors import CorpusError, NoTextError, explained
from corpora.files import expanded
from corpora.filtering.batches import Records
from corpora.filtering.lines import RawLineReader, RawLines, gathered
from corpora.options import ReadOptions
from corpora.reading import ZIP_START, Reading, plain_name
from corpora.report import Report
from corpora.sources import standard_input

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_JSON = (".json", ".jsonl", ".ndjson")
_PARQUET_START = (b"PAR1\x15", b"PAR1\x19")
_SAMPLE_LINES = 300
_JSON_OPENING = re.compile(r'\[\s*[\[{"]|\{\s*"')


class RecordFile(ExitStack):
    """Plain lines, JSON Lines, CSV or Parquet, perhaps compressed.

    A pipe can be `read` only once, unless it is kept for `rereading`.
    """

    def __init__(
        self, source: str | os.PathLike[str], options: ReadOptions, *, rereading: bool = False
    ) -> None:
        super().__init__()
        self.name = "standard input" if source == "-" else os.fspath(source)
        self._options = options
        self._suffix = plain_name(Path(source)).suffix.lower()
        self._reports: list[Report] = []
        if source == "-":
            self._file = standard_input()
        else:
            self._file = self.enter_context(Document(expanded(self.name), self.name).open())
        if rereading and not self._file.seekable():
            self._file = self._kept(iter(self._file.read1, b""))
        self._start = self._file.tell() if self._file.seekable() else None

    def notes(self) -> list[str]:
        """On the first reading, which is the one that takes the texts."""
        return self._reports[0].notes() if self._reports else []

    def lines(self) -> RawLineReader:
        """As plain lines, whatever they hold."""
        return RawLineReader(*self._begin())

    def _begin(self) -> tuple[Reading, bytes, Iterator[bytes]]:
        if self._start is not None:
            self._file.seek(self._start)
        self._reports.append(Report())
        reading = Reading(self.name, self._file, self._options, self._reports[-1])
        chunks = gathered(reading)
        return reading, next(chunks, b""), chunks

    def read(self) -> Records:
        reading, start, chunks = self._begin()
        if start.startswith(_PARQUET_START) or self._suffix == ".parquet":
            from corpora.filtering.parquet import parquet_records

            in_place = self._start == 0 and not reading.packed
            file = self._file if in_place else self._kept(chain([start], chunks))
            reading.size = file.seek(0, os.SEEK_END)
            return parquet_records(reading, file)
        if start.startswith(ZIP_START):
            raise NoTextError(
                f"{self.name} is not text, JSON Lines, CSV or Parquet; save it as one of those"
            )
        reader = RawLineReader(reading, start, chunks)
        return self._of_lines(reading, reader.mark, iter(reader))

    def _of_lines(self, reading: Reading, mark: bytes, blocks: Iterator[RawLines]) -> Records:
        opening = next(blocks, None)
        if opening is None:
            return Records(iter(()), mark)
        blocks = chain([opening], blocks)
        column, declared = self._options.column, _DELIMITERS.get(self._suffix)
        sample = opening.first(_SAMPLE_LINES)
        may_be_json = not declared and (column or self._options.split != "lines")
        if self._suffix in _JSON or may_be_json:
            blocks = _unless_one_json_value(self.name, sample, blocks)
        if self._suffix in _JSON or (may_be_json and _are_json(sample)):
            from corpora.filtering.json_lines import json_batches

            return Records(json_batches(reading, blocks), mark)
        if column or declared:
            from corpora.filtering.delimited import delimited_records
            from corpora.tables.delimited import find_dialect

            if dialect := find_dialect(reading, sample, declared):
                return delimited_records(reading, mark, blocks, dialect)
        return Records((lines.as_batch(RawLines.bare) for lines in blocks), mark, is_table=False)

    def _kept(self, pieces: Iterator[bytes]) -> io.BufferedReader:
        """In a nameless file, which the system frees however the process ends."""
        with explained(f"cannot keep a copy of {self.name}"):
            copy = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            copy.writelines(pieces)
            copy.seek(0)
            return self.enter_context(open(copy.fileno(), "rb", closefd=False))


def _unless_one_json_value(
    name: str, sample: list[str], blocks: Iterator[RawLines]
) -> Iterator[RawLines]:
    """Refuses JSON whose lines are not its records: an array, or an indented value."""
    text = "\n".join(sample).strip()
    if not _JSON_OPENING.match(text):
        return blocks
    try:
        end = json.JSONDecoder(parse_int=str).raw_decode(text)[1]
    except json.JSONDecodeError as error:
        if error.pos < len(text):  # it is wrong, and not only longer than the sample
            return blocks
        end = error.pos
    except RecursionError:
        return blocks
    is_array = text.startswith("[")
    if "\n" not in text[:end]:
        if not is_array or end < len(text):
            return blocks
        ahead = list(islice(blocks, 3))  # the only line so far may be the first of many
        if sum(bool(line.strip()) for part in ahead for line in part.first(_SAMPLE_LINES)) > 1:
            return chain(ahead, blocks)
    what, query = ("one JSON array", ".[]") if is_array else ("indented JSON", ".")
    raise CorpusError(
        f"{name} is {what}, not JSON Lines with a record on each line; jq -c '{query}' converts it"
    )


def _are_json(lines: list[str]) -> bool:
    """Whether most of the first lines are each a JSON object."""
    filled = [line for line in lines if line.strip()][:20]
    return 2 * sum(map(_is_an_object, filled)) > len(filled)


def _is_an_object(line: str) -> bool:
    try:
        return line.lstrip().startswith("{") and bool(json.loads(line, strict=False))
    except (ValueError, RecursionError):
        return False
