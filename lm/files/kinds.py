"""Tells model files from other files. Loads no array library."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader
from pathlib import Path

from lm.errors import LmError, OptionError

MAGIC = b"\x89QUOTH\r\n"
LOG10_OF_ZERO = -99  # an ARPA file has only finite numbers
PREAMBLE_LIMIT = 1 << 16
ARPA_OPENING = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*\\data\\\s+ngram\s+1\s*=\s*\d", re.MULTILINE)
UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)

_KENLM_MAGIC = b"mmap lm "
_UNPACKERS: dict[bytes, Callable[[BufferedReader], BufferedIOBase]] = {
    b"\x1f\x8b": lambda raw: gzip.GzipFile(fileobj=raw),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\0": lzma.LZMAFile,
}
_KENLM_SUFFIXES = (".bin", ".binary", ".klm", ".probing", ".trie")
_PACKED_SUFFIXES = (".7z", ".br", ".bz2", ".lz4", ".xz", ".zip", ".zst")


def named_as_arpa(path: Path) -> bool:
    return path.name.lower().endswith((".arpa", ".arpa.gz"))


def saves_as_arpa(path: Path) -> bool:
    """More names than say ARPA in a source, where `corpus.gz` is text."""
    return path.name.lower().endswith((".arpa", ".lm", ".gz"))


@contextmanager
def unpacked(path: Path) -> Iterator[BufferedIOBase]:
    with path.open("rb") as raw:
        opening = raw.peek(8)
        unpackers = (unpack for magic, unpack in _UNPACKERS.items() if opening.startswith(magic))
        yield next(unpackers, lambda plain: plain)(raw)


def kind_by_content(path: Path, *, preamble: bool = True) -> str | None:
    """One of "quoth", "arpa" and "kenlm", or None for anything else."""
    if not path.is_file():
        return None
    try:
        with unpacked(path) as stream:
            opening = stream.read(PREAMBLE_LIMIT)
    except UNPACKING_ERRORS:
        return None
    if opening.startswith(MAGIC) and isinstance(stream, BufferedReader):  # and so not packed
        return "quoth"
    if opening.startswith(_KENLM_MAGIC):
        return "kenlm"
    found = ARPA_OPENING.search(opening) if preamble else ARPA_OPENING.match(opening.lstrip())
    return "arpa" if found else None


def is_model_file(path: Path) -> bool:
    """Also by name, so that a damaged model is reported, not learned from as if it were text."""
    named_so = named_as_arpa(path) or path.suffix.lower() == ".quoth"
    return path.is_file() and (named_so or kind_by_content(path) is not None)


def check_output(path: Path) -> None:
    """A model is saved only where there is nothing, an empty file or another model."""
    suffix, inner = path.suffix.lower(), Path(path.stem).suffix.lower()
    if suffix in _KENLM_SUFFIXES or (suffix == ".gz" and inner in _KENLM_SUFFIXES):
        raise OptionError(
            f"{path} would be taken for a KenLM binary, which Quoth does not write: name a .quoth "
            "file, or an .arpa file for KenLM's build_binary"
        )
    other_kind = ".quoth" if saves_as_arpa(path) else ".arpa"
    if path.name == "-" or inner == other_kind or suffix in _PACKED_SUFFIXES:
        raise LmError(f"cannot write {path}: name a .quoth, .arpa or .arpa.gz file")
    if not path.parent.is_dir():
        raise LmError(f"cannot write {path}: there is no folder {path.parent}")
    is_empty = path.is_file() and not path.stat().st_size
    # What looks like a preamble may be someone's notes that quote an ARPA header.
    is_model = kind_by_content(path, preamble=saves_as_arpa(path)) in ("quoth", "arpa")
    if path.exists() and not (is_empty or is_model):
        raise LmError(f"{path} exists and is not a model, so it is left alone: choose another name")


def check_contents(is_arpa: bool, keep_text: bool, compact: bool) -> None:
    if is_arpa and (keep_text or compact):
        wish = "keep the text" if keep_text else "be compact"
        raise OptionError(f"only a .quoth file can {wish}, and this would be ARPA")
