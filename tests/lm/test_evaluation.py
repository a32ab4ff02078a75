import math

import numpy as np
import pytest

import lm
from lm.measures.evaluation import count_characters, split
from lm.text.vocabulary import END, START
from tests.lm.oracle import random_corpus


def test_an_unknown_word_is_marked_and_counted(foxes):
    scores = foxes.score(["red zebra runs"])
    assert (scores.tokens[0], scores.oov[0], scores.oov_rate) == (4, 1, 0.25)
    tokens = foxes.score_tokens(["red zebra runs"])[0]
    assert [(t.token, t.order, t.oov) for t in tokens] == [
        ("red", 2, False),
        ("zebra", 1, True),
        ("runs", 1, False),
        ("</s>", 2, False),
    ]
    assert scores.perplexity == pytest.approx(10 ** (-sum(t.log10 for t in tokens) / 4))
    known = sum(t.log10 for t in tokens if not t.oov)
    assert scores.perplexity_known == pytest.approx(10 ** (-known / 3))
    assert foxes.evaluate(["red zebra runs"]).matched == [0.25, 0.5, 0]


def test_a_zero_probability_is_infinite_and_its_sentences_are_counted(foxes):
    found = foxes.refit(smoothing="mle").evaluate(["red fox runs", "fox red", "hen"])
    assert (found.perplexity, found.cross_entropy(), found.zero_sentences) == (
        math.inf,
        math.inf,
        2,
    )


def test_stupid_backoff_has_no_perplexity(foxes):
    found = foxes.refit(smoothing="stupid-backoff").evaluate(["red fox runs"])
    assert (found.perplexity, found.cross_entropy(), found.bits_per_character) == (None,) * 3
    assert found.accuracy == (1, 1)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "witten-bell"])
def test_accuracy_agrees_with_ranking_every_word(smoothing):
    model = lm.train(
        random_corpus(1, 300, 40), order=4, smoothing=smoothing, tokenizer="whitespace"
    )
    probes = random_corpus(2, 100, 45)
    ranks, history = [], [START]
    for token in model.fit.codec.encode(probes).tolist():
        guesses = END + np.argsort(-model.fit.backoff.distribution(history)[END:], kind="stable")
        ranks.append([*guesses.tolist(), token].index(token))
        history = [START] if token == END else [*history, token]
    expected = np.mean(np.array(ranks) < 1), np.mean(np.array(ranks) < 5)
    assert model.evaluate(probes).accuracy == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("tokenizer", ["words", "chars", "whitespace"])
def test_bits_a_character_charge_for_spelling(tokenizer):
    lines = ['"red fox," it said', "red hen runs"]
    model = lm.train(lines, tokenizer=tokenizer)
    characters = sum(len(line) + 1 for line in lines)
    assert count_characters(model.fit.text) == characters
    bits = -model.score(lines).log10.sum() * math.log2(10)
    assert model.evaluate(lines).bits_per_character == pytest.approx(bits / characters)
    unpaid = -model.score(["red zqxjk"]).log10[0] * math.log2(10)
    assert model.evaluate(["red zqxjk"]).bits_per_character * 10 > unpaid + 5 * 10


def test_duplicates_fall_on_one_side_under_every_tokenizer():
    lines = [f"Line {number}, again." for number in range(300)]
    held_out = []
    for tokenizer in ("words", "chars", "whitespace"):
        sides = split(lm.train(lines + [x.upper() for x in lines], tokenizer=tokenizer).fit)
        training, held = ({line.lower() for line in side.sample(1000)} for side in sides)
        assert held
        assert not training & held
        held_out.append(held)
    assert held_out[0] == held_out[1] == held_out[2]


def test_held_out_evaluation_is_a_second_fit(romeo):
    training, held = (side.sample(10_000) for side in split(romeo.fit))
    expected = lm.train(training).score(held)
    found = romeo.evaluate()
    assert found.perplexity == pytest.approx(expected.perplexity, rel=1e-3)
    assert found.oov_rate > 0
    assert romeo.evaluate_training().perplexity < found.perplexity


def test_too_little_text_to_hold_out_is_said():
    with pytest.raises(lm.LmError, match="too few"):
        lm.train(["red fox", "red fox"]).evaluate()


def test_compare_shows_overfitting(romeo):
    rows = list(romeo.compare([1, 2, 3], ["mle", "kneser-ney"]))
    plain = [row for row in rows if row.smoothing == "mle"]
    assert (
        plain[0].training.perplexity > plain[1].training.perplexity > plain[2].training.perplexity
    )
    assert plain[0].held_out.zero_sentences < plain[2].held_out.zero_sentences
    assert rows[-1].held_out.perplexity == pytest.approx(romeo.evaluate().perplexity)


def test_alternatives_are_ranked():
    model = lm.train(["it is hard to recognize speech", "we recognize speech", "a nice day"])
    best, other = model.rank(["hard to wreck a nice beach", "hard to recognize speech"])
    assert best.text == "hard to recognize speech"
    assert best.share + other.share == pytest.approx(1)
    assert best.share / other.share == pytest.approx(10 ** (best.log10 - other.log10))


def test_ngram_tables(foxes):
    assert [(row.tokens, row.count) for row in foxes.ngrams(2, top=2)] == [
        (["<s>", "red"], 2),
        (["runs", "</s>"], 2),
    ]
    rows = foxes.sentence_ngrams("red zebra", 2)
    assert [(" ".join(row.tokens), row.count) for row in rows] == [
        ("<s> red", 2),
        ("red zebra", 0),
        ("zebra </s>", 0),
    ]
    assert rows[0].log10 == pytest.approx(math.log10(7 / 12))
    assert [row.tokens[-1] for row in foxes.continuations(["<s>", "red"])] == ["fox", "hen"]
    assert foxes.continuations(["zebra"]) == []
    assert foxes.word_counts().tolist() == [2, 2, 1, 1]
