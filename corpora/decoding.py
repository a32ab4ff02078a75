"""Bytes to text. Text travels as valid UTF-8 with LF line ends, which Arrow uses as it stands."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import numpy as np
import pyarrow as pa

from corpora import limits
from corpora.errors import CorpusError, NoTextError
from corpora.reading import Reading

_SAMPLE_BYTES = 1 << 16
# With rarer ones to choose from, a few accented letters are often taken for another alphabet.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 850, 866, 874, 932, 949)),
    *(f"iso8859-{part}" for part in (2, 5, 6, 7, 15)),
    *("koi8-r", "koi8-u", "mac-roman", "mac-cyrillic"),
    *("big5hkscs", "euc_jis_2004", "gb18030", "iso2022_jp_2"),
)
_COMMONEST, _ITS_HEAD_START = "cp1252", 0.02  # A word or two fit many encodings equally well.
_JIS_ESCAPE = b"\x1b$B"  # ISO-2022-JP is otherwise ASCII.
_UTF8_LINE = re.compile(
    rb"(?m)^[^\n\x80-\xff]*+(?>(?:[\xc2-\xf4][\x80-\xbf]{1,3}[^\n\x80-\xff]*+)+)$"
)

# What cannot be decoded becomes invalid UTF-8, so that one check finds the bad lines of any file.
_BAD, _MARK_AS_BAD = "\udc80", "corpora.mark_as_bad"
codecs.register_error(_MARK_AS_BAD, lambda error: (_BAD, getattr(error, "end", 0)))


def text_chunks(reading: Reading, chunks: Iterator[bytes], *, legacy: bool) -> Iterator[bytes]:
    """The text as UTF-8, not yet checked, in pieces that may end anywhere.

    Without `legacy`, no encoding but Unicode's is detected.
    """
    encoding = reading.options.encoding
    if encoding is None:
        # Plain ASCII reads the same in every encoding, so the sample starts where it ends.
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk or (b"\x1b" in chunk and _JIS_ESCAPE in chunk):
                if reading.file.seekable():
                    chunk += next(chunks, b"")
                encoding = _detect(reading, chunk, legacy)
                chunks = chain([chunk], chunks)
                break
            yield chunk
        else:
            reading.report.detect("encoding", "ascii")
            return
    reading.encoding = codecs.lookup(encoding).name
    reading.report.detect("encoding", reading.encoding)
    if reading.encoding in ("utf-8", "utf-8-sig"):
        yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
        yield from chunks
    else:
        yield from _transcoded(reading, chunks)


def _detect(reading: Reading, chunk: bytes, legacy: bool) -> str:
    codes = np.frombuffer(chunk, np.int8)  # signed, so NUL and all that is not ASCII are <= 0
    start = max(0, int((codes <= 0).argmax()) - 1024) // 4 * 4  # whole UTF-16 and UTF-32 units
    sample = chunk[start : start + _SAMPLE_BYTES]
    if _is_mostly_utf8(sample):
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )
    encoding = max(
        guesses,
        key=lambda guess: guess["confidence"] + _ITS_HEAD_START * (guess["encoding"] == _COMMONEST),
    )["encoding"]
    if encoding is None and (legacy or reading.optional):
        raise NoTextError(
            f"{reading.name} does not look like text, or mixes encodings, or has a rare one;"
            " --encoding can name it",
            "binary files",
        )
    if encoding and encoding.startswith("utf"):
        return encoding
    if encoding and legacy:
        reading.report.remark(f"read as {encoding} (--encoding chooses another)")
        return encoding
    return "utf-8"


def _is_mostly_utf8(sample: bytes) -> bool:
    """chardet takes UTF-8 with one stray byte for a legacy encoding, which garbles all the rest."""
    valid = sample.decode(errors="ignore")
    characters = len(valid) - len(valid.encode("ascii", "ignore"))
    stray_bytes = len(sample) - len(valid.encode())
    return characters >= max(1, stray_bytes) and b"\0" not in sample


def _transcoded(reading: Reading, chunks: Iterator[bytes]) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(reading.encoding)(_MARK_AS_BAD)
    guessed = not (reading.options.encoding or reading.encoding.startswith("utf"))
    for number, chunk in enumerate(chain(chunks, [b""])):
        pieces = _cut_at_utf8_lines(chunk, reading.encoding) if guessed else [chunk]
        try:
            text = _BAD.join(decoder.decode(piece, final=not chunk) for piece in pieces)
        except UnicodeError as error:  # UTF-16 with no byte-order mark
            raise CorpusError(f"{reading.name} is not valid {reading.encoding}: {error}") from None
        yield (text if number else text.removeprefix("\ufeff")).encode(errors="surrogatepass")


def _cut_at_utf8_lines(chunk: bytes, encoding: str) -> Iterator[bytes]:
    """A legacy encoding accepts nearly any bytes, so a line of UTF-8 would be garbled unseen."""
    start = 0
    for line in _UTF8_LINE.finditer(chunk):
        with suppress(UnicodeError):
            # Legacy text that is valid UTF-8 by chance spells letters of some other alphabet.
            if len(line[0].decode().encode(encoding)) < len(line[0]):
                yield chunk[start : (start := line.start())]
    yield chunk[start:]


def line_blocks(reading: Reading, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """UTF-8 chunks as checked blocks of whole lines, each line ending in LF."""
    lines = 0
    for block in _whole_lines(reading, _unix_ends(chunks, reading.options.verbatim)):
        offsets = pa.py_buffer(np.array([0, len(block)], np.int32))
        as_string = pa.Array.from_buffers(pa.string(), 1, [None, offsets, pa.py_buffer(block)])
        checked = block
        try:
            as_string.validate(full=True)
        except pa.ArrowInvalid:
            checked = decoded(reading, block, lines).encode()
        lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        yield checked


def decoded(reading: Reading, utf8: bytes, lines_before: int = 0) -> str:
    """The text, or a refusal that names its first bad line, unless those are to be skipped."""
    try:
        return utf8.decode()
    except UnicodeDecodeError as error:
        if not reading.options.skip_bad_lines:
            line = lines_before + utf8.count(b"\n", 0, error.start) + 1
            raise CorpusError(
                f"{reading.name}: line {line:,} is not valid {reading.encoding}, so the file is"
                " damaged or mixes encodings; --encoding names another, and --skip-bad-lines"
                " leaves such lines out"
            ) from None
    good = []
    for raw in utf8.splitlines(keepends=True):
        try:
            good.append(raw.decode())
        except UnicodeDecodeError:
            reason = f"lines that are not valid {reading.encoding}"
            reading.report.drop(reason, raw.decode(errors="replace"))
    return "".join(good)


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
