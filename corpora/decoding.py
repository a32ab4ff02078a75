"""Bytes to text. Text travels as valid UTF-8 with LF line ends, which Arrow uses as it stands."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from corpora import limits
from corpora.errors import CorpusError, NoTextError
from corpora.reading import Reading

_SAMPLE_BYTES = 1 << 16
# With every encoding to choose from, a few accented letters are often taken for another alphabet.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949", "cp1252")


def text_chunks(reading: Reading, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The text as UTF-8, not yet checked, in pieces that may end anywhere."""
    encoding = reading.options.encoding
    if encoding is None:
        # Plain ASCII reads the same in every encoding, so the sample starts where it ends.
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk:
                if reading.file.seekable():
                    chunk += next(chunks, b"")
                encoding = _detect(reading, chunk)
                chunks = chain([chunk], chunks)
                break
            yield chunk
        else:
            reading.report.detect("encoding", "ascii")
            return
    encoding = codecs.lookup(encoding).name
    reading.report.detect("encoding", encoding)
    if encoding in ("utf-8", "utf-8-sig"):
        yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
        yield from chunks
    else:
        yield from _transcoded(reading, chunks, encoding)


def _detect(reading: Reading, chunk: bytes) -> str:
    import chardet

    codes = np.frombuffer(chunk, np.int8)  # signed, so NUL and all that is not ASCII are <= 0
    start = max(0, int((codes <= 0).argmax()) - 1024) // 4 * 4  # whole UTF-16 and UTF-32 units
    sample = chunk[start : start + _SAMPLE_BYTES]
    encoding = chardet.detect(
        sample,
        include_encodings=_ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise NoTextError(
            f"{reading.name} does not look like text, or mixes encodings, or has a rare one;"
            " --encoding can name it",
            "binary files",
        )
    if not encoding.startswith("utf"):
        reading.report.remark(f"read as {encoding} (--encoding chooses another)")
    return encoding


def _transcoded(reading: Reading, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    lines = 1
    for number, chunk in enumerate(chain(chunks, [b""])):
        try:
            text = decoder.decode(chunk, final=not chunk)
            utf8 = (text if number else text.removeprefix("\ufeff")).encode()
        except UnicodeError as error:
            lines += chunk.count(b"\n", 0, getattr(error, "start", 0))
            where = f"line {lines:,}" if reading.options.encoding else "part of it"
            raise _misencoded(reading, where, encoding) from None
        lines += utf8.count(b"\n")
        yield utf8


def _misencoded(reading: Reading, where: str, encoding: str) -> CorpusError:
    return CorpusError(
        f"{reading.name}: {where} is not valid {encoding}; the file is damaged or mixes"
        " encodings, or --encoding must name the right one"
    )


def line_blocks(reading: Reading, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """UTF-8 chunks as checked blocks of whole lines, each line ending in LF."""
    lines = 0
    for block in _whole_lines(reading, _unix_ends(chunks, reading.options.verbatim)):
        offsets = pa.py_buffer(np.array([0, len(block)], np.int32))
        as_string = pa.Array.from_buffers(pa.string(), 1, [None, offsets, pa.py_buffer(block)])
        try:
            as_string.validate(full=True)
        except pa.ArrowInvalid:
            decoded(reading, block, lines)
        lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        yield block


def decoded(reading: Reading, utf8: bytes, lines_before: int = 0) -> str:
    try:
        return utf8.decode()
    except UnicodeDecodeError as error:
        line = lines_before + utf8.count(b"\n", 0, error.start) + 1
        raise _misencoded(reading, f"line {line:,}", "utf-8") from None


def _unix_ends(chunks: Iterable[bytes], verbatim: bool) -> Iterator[bytes]:
    seen_lf = False
    last_cr = b""  # what became of a CR that ended the last chunk, and may be half of a CRLF
    for chunk in filter(None, chunks):
        seen_lf = seen_lf or b"\n" in chunk
        # To KenLM a lone CR is a space, unless the file knows no other line end.
        lone_cr = b" " if verbatim and seen_lf else b"\n"
        if seen_lf and b"\r" in chunk:
            chunk = _without_doubled_cr(chunk, follows_cr=bool(last_cr))
            if not chunk:
                continue
        if last_cr == b"\n":
            chunk = chunk.removeprefix(b"\n")
        elif not chunk.startswith(b"\n"):
            chunk = last_cr + chunk
        last_cr = lone_cr if chunk.endswith(b"\r") else b""
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", lone_cr)
        yield chunk[:-1] if last_cr == b" " else chunk


def _without_doubled_cr(chunk: bytes, follows_cr: bool) -> bytes:
    """Windows turns a program's own CRLF into CR CR LF, which a chunk may cut anywhere."""
    if follows_cr and chunk[:2] in (b"\r", b"\r\n"):
        chunk = chunk[1:]
    chunk = chunk.replace(b"\r\r\n", b"\r\n")
    return chunk[:-1] if chunk.endswith(b"\r\r") else chunk


def _whole_lines(reading: Reading, chunks: Iterable[bytes]) -> Iterator[bytes]:
    pending: list[bytes | memoryview] = []  # the start of a line that has not ended yet
    length = 0
    for chunk in chunks:
        end = chunk.rfind(b"\n") + 1
        length += chunk.find(b"\n") if end else len(chunk)
        if length > limits.LINE_BYTES:
            raise CorpusError(
                f"{reading.name} has a line of over {limits.LINE_BYTES // limits.MB} MB, which is"
                " the limit; break it into lines"
            )
        if end:
            block = b"".join([*pending, memoryview(chunk)[:end]])
            pending, length = [], len(chunk) - end
            yield block
        pending.append(chunk[end:])
    if length:
        yield b"".join([*pending, b"\n"])


def lines_of(block: bytes) -> list[str]:
    return block.decode().split("\n")[:-1]


def sample_lines(block: bytes, start: int = 0) -> list[str]:
    """Enough lines of a block to tell its layout by."""
    lines = block[start : start + _SAMPLE_BYTES].decode(errors="ignore").split("\n")
    return lines[:-1] or lines
