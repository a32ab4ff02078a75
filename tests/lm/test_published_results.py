"""The two results that docs/tutorial.md reproduces."""

import math
from collections import Counter
from itertools import pairwise

import pytest

import corpora
import lm

THIRDS = {"smoothing": "interpolated", "weights": [1, 1, 1]}


def test_training_perplexities_of_the_2017_article(reviews_2017):
    counts = lm.train(reviews_2017, smoothing="mle", tokenizer="whitespace")
    models = [counts.refit(order=1), counts.refit(order=2), counts, counts.refit(**THIRDS)]
    found = [model.evaluate_training().perplexity for model in models]
    assert found == pytest.approx([1279.075, 83.894, 10.351, 21.884], rel=1e-3)


def test_the_slip_behind_the_published_bigram_figure(reviews_2017):
    """A sentence's first bigram was divided by the count of `*`, not of sentences."""
    sentences = [["*", *line.split(), "STOP"] for line in reviews_2017]
    unigrams = Counter(token for tokens in sentences for token in tokens[1:])
    bigrams = Counter(pair for tokens in sentences for pair in pairwise(tokens))
    log = sum(count * math.log(count / unigrams[first]) for (first, _), count in bigrams.items())
    assert math.exp(-log / unigrams.total()) == pytest.approx(52.45, rel=1e-3)


def test_interpolation_beats_the_plain_trigram_on_held_out_text(reviews_2017):
    plain = lm.train(reviews_2017[:150_000], smoothing="mle", tokenizer="whitespace")
    held_out = reviews_2017[150_000:]
    assert plain.score(held_out).perplexity_known == math.inf
    assert plain.refit(**THIRDS).score(held_out).perplexity_known < 300
    assert plain.refit(smoothing="interpolated").perplexity(held_out) < 300


@pytest.mark.parametrize("edition", [None, "romeo-1998.txt", "romeo-2018.txt"])
def test_art_after_thou(request, edition):
    source = request.getfixturevalue("shared_data") / "plays" / edition if edition else "romeo"
    model = lm.train(corpora.load(source), order=2, smoothing="mle")
    assert model.probability("art", given="thou") == pytest.approx(0.10145, abs=0.005)


def test_short_sentences_can_be_dropped():
    model = lm.train(["Ay, sir!", "No.", "Thou art late."], order=2, drop_shorter_than=3)
    assert model.stats().sentences == 1
    assert model.generate(prefix="Thou", seed=1)[0].text == "Thou art late."
