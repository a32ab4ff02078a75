"""KenLM as the oracle. These skip where it is not installed; bench/install-peers installs it."""

import shutil
import subprocess

import numpy as np
import pytest

import lm

kenlm = pytest.importorskip("kenlm")


def lmplz(lines, path, *arguments):
    if not shutil.which("lmplz"):
        pytest.skip("lmplz is not on the PATH")
    command = ["lmplz", "-S", "300M", "-T", str(path.parent), "--arpa", str(path), *arguments]
    subprocess.run(command, input="\n".join([*lines, ""]).encode(), capture_output=True, check=True)
    return kenlm.Model(str(path))


def assert_same_scores(model, peer, lines):
    scores = model.score(lines)
    theirs = np.array([peer.score(" ".join(tokens)) for tokens in model.tokenize(lines)])
    assert scores.log10 == pytest.approx(theirs, rel=1e-5)
    assert scores.perplexity == pytest.approx(10 ** (-theirs.sum() / scores.tokens.sum()), rel=2e-6)


@pytest.mark.parametrize(("order", "prune"), [(2, ""), (3, ""), (4, ""), (5, ""), (4, "0 1 2")])
def test_held_out_perplexity_on_the_reviews(reviews_2017, tmp_path, order, prune):
    training, held_out = reviews_2017[:150_000], reviews_2017[150_000:]
    peer = lmplz(
        training, tmp_path / "k.arpa", "-o", str(order), "--prune", *(prune or "0").split()
    )
    thresholds = [int(threshold) for threshold in prune.split()]
    model = lm.train(training, order=order, tokenizer="whitespace", prune=thresholds)
    assert_same_scores(model, peer, held_out)


@pytest.mark.parametrize("prune", ["0", "0 0 1", "0 1 3", "1"])
def test_shakespeare_and_what_lmplz_wrote(bard_lines, tmp_path, prune):
    training, held_out = [*bard_lines[:12_000], "lastword"], bard_lines[12_000:13_000]
    peer = lmplz(training, tmp_path / "k.arpa", "-o", "4", "--prune", *prune.split())
    thresholds = [int(threshold) for threshold in prune.split()]
    model = lm.train(training, order=4, tokenizer="whitespace", prune=thresholds)
    theirs = lm.load(tmp_path / "k.arpa")
    assert model.stats().ngrams == theirs.stats().ngrams
    assert_same_scores(model, peer, held_out)
    assert_same_scores(theirs, peer, held_out)
    assert theirs.generate(prefix="My lord", seed=1)[0].text.startswith("My lord")


@pytest.mark.parametrize(
    "options",
    [
        {"order": 1},
        {"order": 5},
        {"prune": [0, 1]},
        {"min_count": 2},
        {"label": "Juliet"},
        {"smoothing": "add-k"},
        {"smoothing": "interpolated"},
        {"smoothing": "witten-bell"},
    ],
    ids=str,
)
def test_an_export_scores_the_same_in_kenlm(romeo, bard_lines, tmp_path, options):
    model = romeo.refit(**options)
    model.save(tmp_path / "q.arpa")
    assert_same_scores(model, kenlm.Model(str(tmp_path / "q.arpa")), bard_lines[::100])


def test_an_export_steers_pyctcdecode(tmp_path):
    pyctcdecode = pytest.importorskip("pyctcdecode")
    labels = ["", " ", *"abcdefghijklmnopqrstuvwxyz"]
    logits = np.full((7, len(labels)), -20.0)
    for frame, letter in enumerate("red fax"):
        logits[frame, labels.index(letter)] = -0.5
    logits[5, labels.index("o")] = -1.0
    lm.train(["Red fox runs.", "Red hen runs."]).save(tmp_path / "q.arpa")
    assert pyctcdecode.build_ctcdecoder(labels).decode(logits) == "red fax"
    assert (
        pyctcdecode.build_ctcdecoder(labels, str(tmp_path / "q.arpa")).decode(logits) == "red fox"
    )
