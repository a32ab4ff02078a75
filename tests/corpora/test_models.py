import bz2
import gzip
import io
import lzma
import sys

import pytest

import corpora
from tests.corpora.helper import refusal

HEADER = "\\data\\\nngram 1=3\n"
ARPA = HEADER + "\n\\1-grams:\n-99\t<s>\n-0.3\tfox\n-0.3\t</s>\n\n\\end\\\n"
MODELS = {
    "plain": ARPA.encode(),
    "xz": lzma.compress(ARPA.encode()),
    "bzip2": bz2.compress(ARPA.encode()),
    "from Windows": ("\n" + ARPA).replace("\n", "\r\n").encode("utf-8-sig"),
    "preamble": f"Made from the fables.\n# Order 1\n{ARPA}".encode(),
    "long": (
        "Made from the fables.\n" + ARPA.replace("-0.3\tfox\n", "-5\tfox\n" * 30_000)
    ).encode(),
    "saved": b"\x89QUOTH\r\n and the rest",
}


@pytest.mark.parametrize("pattern", ["", "/*"])
def test_model_files_are_skipped_and_counted(save, tmp_path, pattern):
    text = save("red fox", "d/a.txt")
    save(ARPA, "d/m.ARPA")
    save(gzip.compress(ARPA.encode()), "d/sub/m.Arpa.gz")
    save("damaged", "d/m.quoth")
    corpus = corpora.load(f"{tmp_path}/d{pattern}")
    assert (list(corpus), corpus.paths) == (["red fox"], [text])
    assert corpus.notes == ["left out: model files (3)"]
    text.unlink()
    assert "holds a model" in refusal(f"{tmp_path}/d{pattern}")


@pytest.mark.parametrize("form", MODELS)
def test_a_model_is_never_read_as_text(save, monkeypatch, form):
    path = save(MODELS[form], "d/model")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(MODELS[form])))
    for message in (refusal("-"), refusal(path), refusal(path, verbatim=True)):
        assert "name a plain or gzipped ARPA file" in message
    save("red fox", "d/a.txt")
    corpus = corpora.load(path.parent)
    assert (list(corpus), corpus.notes) == (["red fox"], ["left out: model files (1)"])


@pytest.mark.parametrize("quoted", [HEADER, ARPA + "That is all\n"])
def test_notes_that_quote_a_model_are_text(read, quoted):
    assert read("A model starts so\n" + quoted)[0] == "A model starts so"


def test_a_kenlm_binary_is_named(save):
    path = save(b"mmap lm http://kheafield.com/code format version 5\n\0\0", "a.binary")
    assert "is a KenLM binary model" in refusal(path)
