"""Jobs that are large for their cap on memory, or too large."""

import sys
from pathlib import Path

import numpy as np
import pytest

import lm
from tests.tui.command_line import process, quoth

CAPS = "ulimit -v 3000000 -t 20"
AS_KENLM = "--tokenizer whitespace --split lines"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """A million tokens, which make over six million n-grams at order 8."""
    path = tmp_path_factory.mktemp("large") / "text.txt"
    rows = np.random.default_rng(0).integers(0, 5000, (10_000, 100)).tolist()
    path.write_text("\n".join(" ".join(map(str, row)) for row in rows))
    return f"{path} {AS_KENLM}"


def test_an_arpa_header_that_claims_too_much():
    Path("m.arpa").write_text("\\data\\\nngram 1=5\nngram 2=2000000000\n\n\\1-grams:\n")
    process("stats m.arpa", before=CAPS).assert_fails(1, "GB of memory")


def test_a_token_past_the_limit():
    Path("text.txt").write_text("x" * 5_000_000)
    process("stats text.txt", before=CAPS).assert_fails(1, "without a space")


@on_linux
def test_a_job_that_does_not_fit_in_memory_goes_through_the_disk(text):
    """`ulimit -d` counts anonymous memory and not mapped files, as --memory does."""
    capped = process(f"train {text} --order 8 -o capped.quoth", before="ulimit -d 230000")
    assert capped.code == 0, capped.err
    quoth(f"train {text} --order 8 -o free.quoth")
    assert Path("capped.quoth").read_bytes() == Path("free.quoth").read_bytes()


@on_linux
def test_arrow_does_not_take_the_addresses_that_a_job_needs(text):
    result = process(f"train {text} --order 4 -o m.quoth", before="ulimit -v 1500000")
    assert result.code == 0, result.err


def test_a_model_past_the_address_space_is_refused_with_advice_that_works(text, monkeypatch):
    monkeypatch.setattr("lm.ngrams.sizing.free_addresses", lambda: 50 << 20)
    quoth(f"train {text} --order 8 -o m.quoth").assert_fails(1, "ulimit -v leaves 50 MB")
    assert quoth(f"train {text} --order 8 --prune 0,1 -o m.quoth").code == 0
    assert lm.load("m.quoth").order == 8
