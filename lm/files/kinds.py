"""Tells model files from other files. Loads no array library."""

import gzip
import re
import zlib
from pathlib import Path

from lm.errors import LmError

MAGIC = b"\x89QUOTH\r\n"
GZIP_MAGIC = b"\x1f\x8b"
ARPA_SUFFIXES = (".arpa", ".arpa.gz")
LOG10_OF_ZERO = -99  # an ARPA file has only finite numbers
PREAMBLE_LIMIT = 1 << 16
_ARPA_OPENING = re.compile(rb"^(?:\xef\xbb\xbf)?\\data\\\s+ngram\s+1\s*=", re.MULTILINE)


def named_as_arpa(path: Path) -> bool:
    return path.name.lower().endswith(ARPA_SUFFIXES)


def kind_by_content(path: Path, *, preamble: bool = True) -> str | None:
    """Either "quoth" or "arpa", or None for anything else."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as stream:
            opening = stream.read(PREAMBLE_LIMIT)
        if opening.startswith(GZIP_MAGIC):
            with gzip.open(path) as unpacked:
                opening = unpacked.read(PREAMBLE_LIMIT)
        elif opening.startswith(MAGIC):
            return "quoth"
    except (OSError, EOFError, zlib.error):
        return None
    found = _ARPA_OPENING.search(opening) if preamble else _ARPA_OPENING.match(opening.lstrip())
    return "arpa" if found else None


def is_model_file(path: Path) -> bool:
    """Also by name, so that a damaged model is reported, not learned from as if it were text."""
    named_so = named_as_arpa(path) or path.suffix.lower() == ".quoth"
    return path.is_file() and (named_so or kind_by_content(path) is not None)


def check_output(path: Path) -> None:
    """A model is saved only where there is nothing, an empty file or another model."""
    if path.name == "-" or (path.stem.lower().endswith(".arpa") and not named_as_arpa(path)):
        raise LmError(f"cannot write {path}: name a .quoth, .arpa or .arpa.gz file")
    if not path.parent.is_dir():
        raise LmError(f"cannot write {path}: there is no folder {path.parent}")
    is_empty = path.is_file() and not path.stat().st_size
    # What looks like a preamble may be someone's notes that quote an ARPA header.
    is_model = kind_by_content(path, preamble=named_as_arpa(path)) is not None
    if path.exists() and not (is_empty or is_model):
        raise LmError(f"{path} exists and is not a model, so it is left alone: choose another name")
