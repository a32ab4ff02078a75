"""Jobs that are too large, under a cap on memory and processor time."""

from pathlib import Path

import numpy as np
import pytest

import lm
from tests.tui.command_line import process

CAPS = "ulimit -v 3000000 -t 20"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_arpa_header_that_claims_too_much():
    Path("m.arpa").write_text("\\data\\\nngram 1=5\nngram 2=2000000000\n\n\\1-grams:\n")
    process("stats m.arpa", before=CAPS).assert_fails(1, "GB of memory")


def test_a_token_past_the_limit():
    Path("text.txt").write_text("x" * 5_000_000)
    process("stats text.txt", before=CAPS).assert_fails(1, "without a space")


def test_a_job_that_cannot_fit_is_refused_with_advice_that_works(monkeypatch):
    words = np.random.default_rng(0).integers(0, 5000, (10_000, 100)).astype(str)
    lines = [" ".join(row) for row in words.tolist()]
    monkeypatch.setattr("lm.memory.available_bytes", lambda: 210_000_000)
    stages = set()
    with pytest.raises(lm.LmError, match=r"about [67],\d+,\d+ n-grams.*--prune 0,1.*--order"):
        lm.train(lines, order=8, progress=lambda stage, *_: stages.add(stage))
    assert "Counting" not in stages
    assert lm.train(lines, order=8, prune=[0, 1]).order == 8
    assert lm.train(lines, order=2).order == 2
