"""Telling saved models from text, so that nothing is trained on one as if it were prose."""

import re
from pathlib import Path

from corpora.errors import NoTextError

MODEL_FILES = "model files"
SAVED_MODEL_START = b"\x89QUOTH\r\n"
KENLM_BINARY_START = b"mmap lm "

_SAMPLE_BYTES = 1 << 17
_ARPA_HEADER = re.compile(rb"(?<![^\r\n])\\data\\\s+ngram\s+1\s*=")
_ARPA_LINE = re.compile(rb"\\(?:data\\|\d+-grams:|end\\)|ngram\s+\d+\s*=|-\d[\d.e+-]*[ \t]|0[ \t]")


def is_named_as_model(path: Path) -> bool:
    return path.name.lower().endswith((".arpa", ".arpa.gz", ".quoth"))


def is_arpa(start: bytes) -> bool:
    """Under a preamble, the model must be most of the lines: notes may quote a header."""
    sample = start[:_SAMPLE_BYTES].lstrip()
    if b"\\data\\" not in sample or not (header := _ARPA_HEADER.search(sample)):
        return False
    if not header.start():
        return True
    lines = list(filter(None, sample.splitlines()))
    in_model = sum(bool(_ARPA_LINE.match(line)) for line in lines)
    to_the_end = len(start) > _SAMPLE_BYTES or lines[-1].strip() == b"\\end\\"
    return to_the_end and in_model > len(lines) / 2


def model_refusal(name: str) -> NoTextError:
    return NoTextError(
        f"{name} holds a model, not text; to use it, name a plain or gzipped ARPA file, or a"
        " .quoth file, as the source",
        MODEL_FILES,
    )


def kenlm_refusal(name: str) -> NoTextError:
    return NoTextError(
        f"{name} is a KenLM binary model, which only KenLM reads; name the ARPA file that it was"
        " built from",
        MODEL_FILES,
    )
