"""The two results that docs/tutorial.md reproduces."""

import math
from collections import Counter
from itertools import chain

import pytest

import corpora
import lm

THIRDS = {"smoothing": "interpolated", "weights": [1, 1, 1]}


def test_training_perplexities_of_the_2017_article(reviews_2017):
    counts = lm.train(reviews_2017, smoothing="mle", tokenizer="whitespace")
    models = [counts.refit(order=1), counts.refit(order=2), counts, counts.refit(**THIRDS)]
    found = [model.evaluate_training().perplexity for model in models]
    assert found == pytest.approx([1279.075, 83.894, 10.351, 21.884], rel=1e-3)


def test_the_slips_behind_two_published_figures(reviews_2017):
    """A sentence's first bigram was divided by the count of `*`; the unigram term was lost."""
    model = lm.train(reviews_2017, order=3, smoothing="mle", tokenizer="whitespace")
    # The article put two `*` before a sentence, where Quoth has one <s>. Some reviews have a `*`.
    openings = [row for row in model.ngrams(2) if row.tokens[0] == "<s>"]
    trigrams = Counter()
    for row in chain(openings, model.ngrams(3)):
        padded = ["*", *("*" if token == "<s>" else token for token in row.tokens)]
        trigrams[tuple(padded[-3:])] += row.count
    unigrams, bigrams, contexts = Counter(), Counter(), Counter()
    for (a, b, c), count in trigrams.items():
        unigrams[c] += count
        bigrams[b, c] += count
        contexts[a, b] += count
    bigram_log = mixed_log = 0
    for (a, b, c), count in trigrams.items():
        slipped = bigrams[b, c] / unigrams[b]
        bigram_log += count * math.log(slipped)
        mixed_log += count * math.log((slipped + count / contexts[a, b]) / 3)
    found = [math.exp(-log / unigrams.total()) for log in (bigram_log, mixed_log)]
    assert found == pytest.approx([52.45, 14.98], rel=1e-3)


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
