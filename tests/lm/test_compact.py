import random
from pathlib import Path

import numpy as np
import pytest

import lm
from lm.files import planes
from lm.files.container import read_container, write_container
from tests.lm.oracle import random_corpus
from tests.lm.test_pruning import exported, without_some_suffixes


def shipped(model, tmp_path, **how):
    notes = model.save(tmp_path / "small.quoth", compact=True, **how)
    return lm.load(tmp_path / "small.quoth"), notes


def ngrams_of(model):
    trie = model.fit.backoff.trie
    return trie.keys.tolist(), trie.suffixes.tolist(), np.array(trie.counts).tolist()


@pytest.mark.parametrize("seed", range(18))
def test_counts_give_back_the_very_model(seed, tmp_path):
    model = lm.train(
        random_corpus(seed),
        order=1 + seed % 5,
        smoothing=lm.options.SMOOTHINGS[seed % 6],
        tokenizer=["words", "chars", "whitespace"][seed // 6],
        **[{}, {"min_count": 8}, {"vocabulary": ["w0", "w1", "w3", "new"]}, {}][seed % 4],
    )
    opened, notes = shipped(model, tmp_path, keep_text=seed % 2 == 0)
    probes = random_corpus(seed + 50, words=15)
    assert (notes, ngrams_of(opened)) == ([], ngrams_of(model))
    assert opened.score(probes).log10.tolist() == model.score(probes).log10.tolist()
    assert (opened.stats(), opened.options) == (model.stats(), model.options)
    assert opened.complete("w1 w") == model.complete("w1 w")
    assert opened.has_text == (seed % 2 == 0)


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_so_do_counts_without_the_ngrams_seen_once(seed, tmp_path):
    lines = random_corpus(seed, sentences=200, words=30)
    options = {"order": 3 + seed % 3, "smoothing": lm.options.SMOOTHINGS[seed % 6]}
    prune = [(0, 1), (0, 0, 1)][seed // 6]
    for model in (lm.train(lines, prune=prune, **options), lm.train(lines, **options)):
        model.refit(prune=prune).save(tmp_path / "plain.quoth")
        plain = lm.load(tmp_path / "plain.quoth")
        opened, notes = shipped(plain, tmp_path)
        assert (notes, ngrams_of(opened)) == ([], ngrams_of(plain))
        assert opened.score(lines).log10 == pytest.approx(plain.score(lines).log10, abs=1e-5)


@pytest.mark.parametrize("kind", ["arpa", "holes", "mixture", "pruned", "budget", "zeros"])
def test_other_models_are_rounded_slightly(kind, bard_lines, tmp_path):
    training, probes = bard_lines[:600], bard_lines[600:1600]
    model = lm.train(training, order=4)
    if kind == "zeros":
        model, probes = model.refit(smoothing="mle"), training
    model = {
        "holes": lambda: without_some_suffixes(model, tmp_path),
        "mixture": lambda: lm.mix([model, lm.train(bard_lines[-600:])], [3, 1]),
        "pruned": lambda: model.refit(prune=(0, 0, 2)),
        "budget": lambda: model.refit(max_ngrams=3000),
    }.get(kind, lambda: exported(model, tmp_path))()
    opened, notes = shipped(model, tmp_path)
    assert "rounded" in notes[0]
    assert ngrams_of(opened) == ngrams_of(model)
    assert opened.perplexity(probes) == pytest.approx(model.perplexity(probes), rel=0.002)
    for name in ("log10", "weights"):
        values = (getattr(one.fit.backoff, name) for one in (opened, model))
        np.testing.assert_allclose(*values, atol=0.1)


def test_files_that_were_shipped_keep_their_scores():
    """Both hold the model of `red fox runs` and `red hen runs`, and one only its counts."""
    for name in ("version-2-counts.quoth", "version-2-quantised.quoth"):
        model = lm.load(Path(__file__).parent / "fixtures" / name)
        assert model.score(["Red fox runs"]).log10[0] == pytest.approx(-0.805929, abs=1e-6)


@pytest.mark.parametrize("from_counts", [True, False])
def test_spoilt_contents_under_a_right_checksum_open_or_are_refused(tmp_path, from_counts):
    model = lm.train(random_corpus(0))
    shipped(model if from_counts else exported(model, tmp_path), tmp_path)
    facts, packed = read_container(tmp_path / "small.quoth", mapped=False)
    chance, refused = random.Random(0), 0
    for _ in range(50):
        name = chance.choice([name for name, (_, length) in facts["compact"].items() if length])
        array = planes.unpack(packed[name], *facts["compact"][name])
        array.view(np.uint8)[chance.randrange(array.nbytes)] ^= 1 << chance.randrange(8)
        spoilt = planes.pack(array)[: chance.choice([None, None, None, -3])]
        write_container(tmp_path / "bad.quoth", facts, packed | {name: spoilt}, private=False)
        try:
            assert not np.isnan(lm.load(tmp_path / "bad.quoth").score(random_corpus(1)).log10).any()
        except lm.ModelFileError:
            refused += 1
    assert 15 < refused < 50
