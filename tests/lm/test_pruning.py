import random
from itertools import product

import numpy as np
import pytest

import lm
from lm.ngrams.pruning.traffic import Traffic
from lm.text.vocabulary import END, START
from tests.lm.oracle import random_corpus


def assert_sums_to_one(model):
    backoff = model.fit.backoff
    words = range(backoff.trie.level_bounds[1])
    histories = product(words, repeat=min(model.order - 1, 2))
    listed = (row for n in range(1, model.order) for row in model.ngrams(n))
    vocabulary = model.fit.codec.vocabulary
    for history in (*histories, *(vocabulary.ids_of_names(row.tokens).tolist() for row in listed)):
        assert backoff.distribution(history).sum() == pytest.approx(1, abs=1e-4), history


def exported(model, tmp_path):
    model.save(tmp_path / "m.arpa")
    return lm.load(tmp_path / "m.arpa")


def without_some_suffixes(model, tmp_path):
    """As SRILM prunes: a bigram or trigram that is no context may go, whatever ends in it."""
    model.save(tmp_path / "m.arpa")
    sections = [part.split("\n") for part in (tmp_path / "m.arpa").read_text().split("\n\n")]
    chance = random.Random(0)
    for order in (3, 2):
        contexts = {line.split("\t")[1].rpartition(" ")[0] for line in sections[order + 1][1:]}
        heading, *lines = sections[order]
        kept = [x for x in lines if x.split("\t")[1] in contexts or chance.random() < 0.3]
        sections[order], sections[0][order] = [heading, *kept], f"ngram {order}={len(kept)}"
    (tmp_path / "m.arpa").write_text("\n\n".join(map("\n".join, sections)))
    return lm.load(tmp_path / "m.arpa")


@pytest.mark.parametrize("seed", range(15))
def test_any_model_meets_its_budget_and_sums_to_one(seed, tmp_path):
    smoothing = ["kneser-ney", "witten-bell", "interpolated", "add-k", "mle"][seed % 5]
    model = lm.train(random_corpus(seed, words=8), order=2 + seed % 3, smoothing=smoothing)
    if seed >= 10:
        model = lm.mix([model, lm.train(random_corpus(seed + 50, words=9))], [2, 1])
    elif seed >= 5:
        model = exported(model, tmp_path)
    sizes = model.stats().ngrams
    for budget in (sizes[0], sizes[0] + 12, sum(sizes) // 2, sum(sizes) - 1):
        pruned = model.refit(max_ngrams=budget)
        assert sum(pruned.stats().ngrams) == budget
        assert pruned.stats().ngrams[0] == sizes[0]
        if smoothing != "add-k" or seed >= 5:
            assert_sums_to_one(pruned)
    assert model.refit(max_ngrams=sum(sizes)).perplexity("w1 w0") == model.perplexity("w1 w0")


def test_a_file_that_lacks_suffixes_gets_them(tmp_path):
    model = lm.train(random_corpus(3), order=4, tokenizer="whitespace")
    holed, probes = without_some_suffixes(model, tmp_path), random_corpus(4)

    def lacking(model):
        rows = (row.tokens for order in (3, 4) for row in model.ngrams(order))
        return sum(model.ngram(tokens[1:]) is None for tokens in rows)

    pruned = holed.refit(max_ngrams=sum(holed.stats().ngrams) // 2)
    assert lacking(holed) > lacking(pruned) == 0
    assert_sums_to_one(pruned)
    assert pruned.perplexity(probes) < 1.1 * holed.perplexity(probes)


def test_traffic_is_how_often_the_model_writes_each_ngram():
    """Against the stationary distribution over whole histories, worked out with a matrix."""
    backoff = lm.train(random_corpus(0, words=4), order=3).fit.backoff
    trie = backoff.trie
    states = list(product(range(trie.level_bounds[1]), repeat=2))
    moves = np.zeros((len(states), len(states)))
    for (far, near), word in product(states, range(trie.level_bounds[1])):
        following = (END, START) if word == END else (near, word)
        chance = backoff.distribution([far, near])[word]
        moves[states.index((far, near)), states.index(following)] += chance
    shares = np.linalg.matrix_power(moves / moves.sum(axis=1, keepdims=True), 100)[0]
    level = trie.level(3)
    rows = trie.rows(3, np.arange(level.start, level.stop)).tolist()
    wanted = [shares[states.index((a, b))] * backoff.distribution([a, b])[c] for a, b, c in rows]
    assert Traffic(backoff, None).ngrams[level] == pytest.approx(wanted, rel=0.01)


@pytest.fixture(scope="module")
def plays(bard_lines, tmp_path_factory):
    model = lm.train(bard_lines[:20_000])
    return model, exported(model, tmp_path_factory.mktemp("arpa")), bard_lines[20_000:22_000]


@pytest.mark.parametrize(("thresholds", "most"), [((0, 0, 1), 1), ((0, 1), 1), ((0, 3), 0.97)])
def test_it_is_no_worse_than_thresholds_at_the_same_size(plays, thresholds, most):
    model, arpa, held_out = plays
    rival = model.refit(prune=thresholds)
    for source in (model, arpa):
        pruned = source.refit(max_ngrams=sum(rival.stats().ngrams))
        assert pruned.perplexity(held_out) <= most * rival.perplexity(held_out)


def test_a_lower_order_is_nearly_as_good_as_one_trained_so(plays):
    model, arpa, held_out = plays
    for order in (1, 2):
        cut, trained = arpa.refit(order=order), model.refit(order=order)
        assert cut.stats().ngrams == trained.stats().ngrams
        assert cut.perplexity(held_out) < 1.02 * trained.perplexity(held_out)


def test_an_arpa_file_is_cut_to_a_vocabulary(tmp_path):
    whole = exported(lm.train(random_corpus(1), tokenizer="whitespace"), tmp_path)
    cut = whole.refit(vocabulary=["w0", "w1", "w5", "novel"])
    known = {token for order in (1, 2, 3) for row in cut.ngrams(order) for token in row.tokens}
    assert known == {"<unk>", "<s>", "</s>", "w0", "w1", "w5", "novel"}
    assert cut.probability("w1", "w0 w0") == pytest.approx(whole.probability("w1", "w0 w0"))
    assert cut.probability("w2") == cut.probability("<unk>") > whole.probability("w2")
    assert cut.probability("novel") > 0
    assert_sums_to_one(cut)
    assert_sums_to_one(whole.refit(vocabulary=["w0", "w1"], order=2, max_ngrams=9))


def test_a_pruned_model_is_pruned_further_without_its_text(tmp_path):
    lm.train(random_corpus(1), prune=(0, 0, 1)).save(tmp_path / "m.quoth")
    assert sum(lm.load(tmp_path / "m.quoth").refit(max_ngrams=40).stats().ngrams) == 40


def test_what_cannot_be_done_is_refused(foxes, tmp_path):
    with pytest.raises(lm.OptionError, match="words alone"):
        foxes.refit(max_ngrams=6)
    with pytest.raises(lm.OptionError, match="not probabilities"):
        foxes.refit(max_ngrams=10, smoothing="stupid-backoff")
    for change in ({"order": 4}, {"smoothing": "kneser-ney"}, {"prune": [0, 1]}):
        with pytest.raises(lm.LmError, match="holds no counts"):
            exported(foxes, tmp_path).refit(**change)
