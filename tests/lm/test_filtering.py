import random

import numpy as np
import pytest

import lm
from lm.measures import documents
from tests.lm.oracle import Naive, random_corpus


def perplexity(naive, document):
    lines = [line for line in document.split("\n") if line.strip()] or [""]
    return 10 ** -np.log10([chance for line in lines for chance in naive.line(line)]).mean()


@pytest.mark.parametrize("seed", range(6))
def test_it_keeps_what_the_textbook_would(seed, monkeypatch):
    monkeypatch.setattr(documents, "_SHARD_BYTES", 200)
    chance = random.Random(seed)
    corpora = random_corpus(seed), random_corpus(seed + 20, words=15)
    model, general = (lm.train(lines, tokenizer="whitespace") for lines in corpora)
    pool = [*random_corpus(seed + 50, words=15), "", " "]
    texts = [
        "",
        "\n",
        *("\n".join(chance.choices(pool, k=chance.randint(1, 4))) for _ in range(48)),
    ]
    own, other = (np.array([perplexity(Naive(c, 3), text) for text in texts]) for c in corpora)
    against, values = (general, own / other) if seed % 2 else (None, own)
    values[[not text.strip() for text in texts]] = np.nan
    limit = np.nanmedian(values) * 1.0001
    kept = model.filter(iter(texts), max_perplexity=limit, against=against)
    assert list(kept) == [text for text, value in zip(texts, values, strict=True) if value <= limit]
    best = sorted(values.argsort(kind="stable")[: int(0.3 * np.isfinite(values).sum() + 0.5)])
    assert list(model.filter(iter(texts), keep=0.3, against=against)) == [texts[i] for i in best]


def test_a_share_is_exact_among_equals_and_zeros(foxes):
    texts = ["red fox runs ", "zebra", " red fox runs", "red  fox runs", "owl"]
    assert list(foxes.filter(texts, keep=0.4)) == [texts[0], texts[2]]
    assert list(foxes.filter(texts, keep=0.001)) == texts[:1]
    assert list(foxes.refit(smoothing="mle").filter(texts, keep=0.8)) == texts[:4]
    assert list(foxes.filter(texts, keep=1)) == texts
    assert list(foxes.filter([], keep=0.5)) == []


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_a_run_too_long_for_a_word_is_scored_as_unknown_pieces(tokenizer):
    model = lm.train(["red fox runs"], tokenizer=tokenizer)
    texts = ["red " + "é" * 600_000, "red fox"]
    assert model.score(texts).oov.tolist() == [5, 0]
    assert [len(tokens) for tokens in model.score_tokens(texts)] == [7, 3]
    assert list(model.filter(texts, keep=0.5)) == ["red fox"]


@pytest.mark.parametrize(
    "asked",
    [{}, {"keep": 0.5, "max_perplexity": 9}, {"keep": 0}, {"keep": 25}, {"max_perplexity": np.nan}],
)
def test_a_wrong_request_is_refused_at_once(foxes, asked):
    with pytest.raises(lm.OptionError):
        foxes.filter(["red"], **asked)
