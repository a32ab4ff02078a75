"""`corpora` and `lm` cannot import each other, so each tells a model from text by itself."""

import pytest

import corpora
import lm
from corpora.models import is_named_as_model
from lm.files.kinds import is_model_file, kind_by_content


@pytest.mark.parametrize("kind", ["quoth", "arpa", "kenlm"])
def test_both_know_a_model_by_its_content(tmp_path, kind):
    path = tmp_path / "renamed.txt"
    if kind == "kenlm":
        path.write_bytes(b"mmap lm format version 5\n\0")
    else:
        lm.train(["Thou art late."]).save(tmp_path / f"saved.{kind}")
        (tmp_path / f"saved.{kind}").rename(path)
    assert kind_by_content(path) == kind
    with pytest.raises(corpora.CorpusError, match=r"holds a model|binary model"):
        list(corpora.load(path))


@pytest.mark.parametrize("name", ["a.quoth", "a.ARPA", "a.arpa.gz", "a.gz", "a.lm", "a.txt"])
def test_both_know_a_model_by_the_same_names(tmp_path, name):
    path = tmp_path / name
    path.write_text("Thou art late.")
    assert is_named_as_model(path) == is_model_file(path)
