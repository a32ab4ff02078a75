import math

import numpy as np
import pytest

import corpora
import lm
from lm.text.vocabulary import START
from tests.lm.oracle import Naive, random_corpus

SMOOTHINGS = ["kneser-ney", "witten-bell", "interpolated", "add-k", "stupid-backoff", "mle"]


def token_probabilities(model, lines):
    return [10**token.log10 for line in model.score_tokens(lines) for token in line]


def assert_sums_to_one(model):
    backoff = model.fit.backoff
    histories = [[], [START], [0], [0, 3]]
    for order in range(1, model.order):
        level = backoff.trie.level(order)
        histories += backoff.trie.rows(order, np.arange(level.start, level.stop)).tolist()
    totals = [backoff.distribution(history).sum() for history in histories]
    assert totals == pytest.approx([1] * len(totals), abs=1e-5)


def test_the_hand_worked_model(foxes):
    assert foxes.stats().ngrams == [7, 6, 6]
    assert foxes.probability("zebra") == pytest.approx(1 / 12)
    assert foxes.probability("red", given="") == pytest.approx(7 / 12)
    assert foxes.score(["red fox runs"]).log10[0] == pytest.approx(-0.805929, abs=1e-6)
    assert len(foxes.notes) == 1
    assert "default discounts" in foxes.notes[0]


@pytest.mark.parametrize("order", [1, 2, 3, 5, 8])
@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_every_smoothing_agrees_with_the_textbook(smoothing, order):
    lines = random_corpus(order)
    extra = {
        "add-k": {"k": 0.3},
        "interpolated": {"weights": list(range(1, order + 1 + order % 2))},
    }.get(smoothing, {})
    model = lm.train(lines, order=order, smoothing=smoothing, tokenizer="whitespace", **extra)
    naive = Naive(lines, order, smoothing, **extra)
    probes = lines[:10] + random_corpus(100 + order, words=14)
    expected = [probability for line in probes for probability in naive.line(line)]
    assert token_probabilities(model, probes) == pytest.approx(expected, rel=2e-5)
    if smoothing != "stupid-backoff":
        assert_sums_to_one(model)


@pytest.mark.parametrize("prune", [(0, 1), (0, 0, 2), (0, 1, 1, 3), (2,)])
@pytest.mark.parametrize("smoothing", ["kneser-ney", "witten-bell"])
def test_pruning_agrees_with_the_textbook(smoothing, prune):
    lines = random_corpus(7, sentences=200, words=70)
    options = {"order": 4, "smoothing": smoothing, "tokenizer": "whitespace"}
    naive = Naive(lines, 4, smoothing, prune=prune)
    probes = random_corpus(8, words=80)
    expected = [probability for line in probes for probability in naive.line(line)]
    for model in (
        lm.train(lines, prune=prune, **options),
        lm.train(lines, **options).refit(prune=prune),
    ):
        assert token_probabilities(model, probes) == pytest.approx(expected, rel=2e-5)
        assert model.stats().ngrams[1:] == [
            sum(len(ngram) == length and naive.survives(ngram) for ngram in naive.counts)
            for length in (2, 3, 4)
        ]
        assert_sums_to_one(model)


def test_pruning_everything_away_leaves_a_unigram_model_that_works():
    model = lm.train(["red fox runs", "blue hen walks"], prune=[0, 5])
    assert model.stats().ngrams == [9, 0, 0]
    assert_sums_to_one(model)
    assert model.generate(2, seed=1)[0].text
    assert model.complete("re")[0].text == "red"


def test_a_text_of_many_shards_is_counted_exactly():
    lines = random_corpus(3, sentences=60_000, words=300)
    naive = Naive(lines, 3)
    model = lm.train(lines, tokenizer="whitespace")
    for order in (2, 3):
        counted = {tuple(row.tokens): row.count for row in model.ngrams(order)}
        assert counted == {ngram: n for ngram, n in naive.counts.items() if len(ngram) == order}
    probes = random_corpus(4, sentences=5, words=320)
    expected = [probability for line in probes for probability in naive.line(line)]
    assert token_probabilities(model, probes) == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_another_smoothing_or_a_lower_order_needs_only_the_counts(smoothing, tmp_path):
    lines = random_corpus(5)
    extra = {"weights": [0.4, 0.6]} if smoothing == "interpolated" else {}
    lm.train(lines, order=4).save(tmp_path / "m.quoth")
    refitted = lm.load(tmp_path / "m.quoth").refit(order=2, smoothing=smoothing, **extra)
    direct = lm.train(lines, order=2, smoothing=smoothing, **extra)
    assert np.array_equal(refitted.score(lines).log10, direct.score(lines).log10)


def test_a_higher_order_needs_the_text(foxes, tmp_path):
    assert foxes.refit(order=4).stats().ngrams == [7, 6, 6, 4]
    foxes.save(tmp_path / "m.quoth")
    with pytest.raises(lm.LmError, match="needs the training text"):
        lm.load(tmp_path / "m.quoth").refit(order=4)


@pytest.mark.parametrize(("smoothing", "expected"), [("add-k", 2 / 8), ("stupid-backoff", 1 / 2)])
def test_a_short_context_is_answered_at_its_own_order(foxes, smoothing, expected):
    model = foxes.refit(smoothing=smoothing)
    assert model.probability("fox", given="red") == pytest.approx(expected)


@pytest.mark.parametrize("keep_text", [True, False])
def test_learned_weights_beat_other_weights_on_new_text(bard_lines, tmp_path, keep_text):
    training, test = bard_lines[:20_000:2], bard_lines[1:20_000:2]
    lm.train(training).save(tmp_path / "m.quoth", keep_text=keep_text)
    counts = lm.load(tmp_path / "m.quoth")
    learned = counts.refit(smoothing="interpolated")
    weights = learned.stats().weights
    assert sum(weights) == pytest.approx(1)
    for index in range(4):
        for factor in (0.5, 2):
            other = [w * factor if i == index else w for i, w in enumerate(weights)]
            rival = counts.refit(smoothing="interpolated", weights=other)
            assert learned.perplexity(test) < rival.perplexity(test) < math.inf


@pytest.mark.parametrize("limit", [{"min_count": 2}, {"max_vocabulary": 2}])
def test_a_vocabulary_limit_makes_rare_words_unknown(limit):
    model = lm.train(["red fox runs", "red hen runs"], smoothing="mle", **limit)
    assert model.stats().vocabulary == 2
    assert model.probability("zebra", given="red") == pytest.approx(1)
    assert model.score(["red fox runs"]).oov[0] == 1
    assert not any("unk" in sentence.text for sentence in model.generate(20, seed=1))


@pytest.mark.parametrize(
    "options",
    [
        {"order": 0},
        {"order": 17},
        {"smoothing": "magic"},
        {"tokenizer": "magic"},
        {"smoothing": "mle", "weights": [1, 1, 1]},
        {"split": "sentences"},
        {"smoothing": "interpolated", "weights": [1, 1]},
        {"smoothing": "interpolated", "weights": [1, -1, 1]},
        {"smoothing": "interpolated", "weights": [1, math.nan, 1]},
        {"smoothing": "add-k", "k": 0},
        {"prune": [1, 0]},
        {"prune": [0, 0, 0, 0]},
    ],
)
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(lm.OptionError):
        lm.train(["red fox"], **options)


@pytest.mark.parametrize("lines", [[], [""], ["  ", "\t"]])
@pytest.mark.parametrize("tokenizer", ["auto", "whitespace"])
def test_an_empty_corpus_is_refused(lines, tokenizer):
    with pytest.raises(lm.LmError, match="no text"):
        lm.train(lines, tokenizer=tokenizer)


def test_the_command_lines_options_are_keywords(tmp_path):
    (tmp_path / "text.txt").write_text("Red fox. Red hen.\n\nRed owl.\n")
    corpus = corpora.load(tmp_path / "text.txt")
    as_kenlm = lm.train(corpus, tokenizer="whitespace", split="lines", weights=[1, 1, 1]).stats()
    assert (as_kenlm.sentences, as_kenlm.tokens, as_kenlm.smoothing) == (3, 6, "interpolated")
    assert lm.train(corpus, split="lines").stats().sentences == 2
    with pytest.raises(lm.OptionError, match=r"corpora\.load"):
        lm.train("text.txt")


@pytest.mark.parametrize("option", [{"prune": 1}, {"weights": "0.2,0.3,0.5"}])
def test_an_option_that_takes_a_list_says_so(option):
    with pytest.raises(lm.OptionError, match="list of numbers"):
        lm.train(["red fox"], **option)
