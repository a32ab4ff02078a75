import random

import numpy as np
import pytest

import lm
from lm.text.vocabulary import END, START, UNKNOWN
from lm.writing.chain import Chain, Pace
from lm.writing.sampling import Sampling

DRAWS = 40_000


def zipf_lines():
    draw = random.Random(0)
    words, weights = list("abcdefghijkl"), [1 / rank for rank in range(1, 13)]
    return [" ".join(draw.choices(words, weights, k=draw.randint(1, 6))) for _ in range(150)]


def history_of(fit, context):
    return [START, *fit.codec.encode([context])[:-1].tolist()]


def contexts_of(fit, context):
    return fit.backoff.stepper.contexts(history_of(fit, context))


def walked(fit, context, sampling=None, banned=None):
    """How often each token comes next."""
    chain = Chain(fit.backoff, sampling or Sampling(), False, banned)
    states = chain.states_at(np.full(DRAWS, contexts_of(fit, context)[-1]))
    rows, finished = chain.walk(states, Pace(1, 1), np.random.default_rng(0))
    counts = np.bincount(rows.values, minlength=len(fit.codec.vocabulary))
    counts[END] = finished.sum()
    return counts / DRAWS


def scored(fit, context, temperature=1.0):
    weights = fit.backoff.distribution(history_of(fit, context)) ** (1 / temperature)
    weights[[UNKNOWN, START]] = 0
    return weights / weights.sum()


def assert_close(shares, expected):
    assert (abs(shares - expected) <= 4.5 * np.sqrt(expected / DRAWS) + 1e-4).all()


@pytest.mark.parametrize("through_arpa", [False, True])
@pytest.mark.parametrize("temperature", [1, 0.5, 2])
def test_a_pruned_model_is_sampled_by_its_probabilities(tmp_path, through_arpa, temperature):
    model = lm.train(zipf_lines(), order=3, prune=[0, 1, 1])
    if through_arpa:
        model.save(tmp_path / "m.arpa")
        model = lm.load(tmp_path / "m.arpa")
    for context in ("", "a", "b a", "a c", "l k"):
        shares = walked(model.fit, context, Sampling(temperature))
        assert_close(shares, scored(model.fit, context, temperature))


def test_the_one_follower_that_survives_is_not_certain():
    fit = lm.train(["x a", "x a", *(f"x w{n}" for n in range(98))], order=2, prune=[0, 1]).fit
    expected = scored(fit, "x")
    assert expected[history_of(fit, "a")[1]] < 0.02
    assert_close(walked(fit, "x"), expected)
    allowed = np.ones(len(expected), np.bool_)
    chain = Chain(fit.backoff, Sampling(), False)
    firsts, _ = chain.first_steps(contexts_of(fit, "x"), allowed, DRAWS, np.random.default_rng(0))
    assert_close(np.bincount(firsts, minlength=len(expected)) / DRAWS, expected)
    for greedy in Sampling(0), Sampling(top_k=1):
        assert walked(fit, "x", greedy)[expected.argmax()] == 1


@pytest.mark.parametrize("through_arpa", [False, True])
def test_a_whole_model_draws_among_what_followed(tmp_path, through_arpa):
    model = lm.train(["red fox runs", "red fox sits", "a fox naps", "runs"], order=3)
    if through_arpa:
        model.save(tmp_path / "m.arpa")
        model = lm.load(tmp_path / "m.arpa")
    drawn = walked(model.fit, "red fox").nonzero()[0]
    assert {model.fit.codec.vocabulary.tokens[token] for token in drawn} == {"runs", "sits"}


@pytest.mark.parametrize("prune", [[], [0, 1]])
def test_banned_tokens_are_never_drawn(prune):
    fit = lm.train(zipf_lines(), order=3, prune=prune).fit
    banned = np.zeros(len(fit.codec.vocabulary), np.bool_)
    banned[history_of(fit, "a c")[1:]] = True
    for backwards in False, True:
        chain = Chain(fit.backoff, Sampling(), backwards, banned)
        states = chain.states_at(np.arange(fit.backoff.trie.context_count).repeat(5))
        for pace in Pace(9, 9), Pace(0, 9):
            rows, _ = chain.walk(states, pace, np.random.default_rng(0))
            assert len(rows.values) and not banned[rows.values].any()
