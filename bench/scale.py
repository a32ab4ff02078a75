"""Time and memory as the input grows. The large texts are sampled from a smoothed model."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import lm
from bench import inputs
from bench.against_kenlm import AS_KENLM
from bench.measure import QUOTH, Row, duration, time_and_peak_bytes
from lm.text.vocabulary import END, FIRST_WORD, START
from lm.writing.chain import Chain, Pace
from lm.writing.sampling import Sampling

_SHARE_FROM_THE_UNIGRAMS = 0.2


def write_sampled_text(path: Path, tokens: int) -> None:
    """From the reviews' bigram model, interpolated with their unigrams."""
    model = lm.train(inputs.review_tokens().training, order=2, tokenizer="whitespace")
    chain = Chain(model.fit.backoff, Sampling(), backwards=False)
    words = model.fit.text.ids[model.fit.text.ids >= FIRST_WORD]
    chance = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as stream:
        while tokens > 0:
            sentences, _ = chain.walk(
                chain.states_at(np.full(20_000, START)), Pace(200, 200), chance
            )
            ids = sentences.closed()
            redrawn = (ids != END) & (chance.random(len(ids)) < _SHARE_FROM_THE_UNIGRAMS)
            ids[redrawn] = chance.choice(words, np.count_nonzero(redrawn))
            stream.write("\n".join([*model.fit.codec.decode(ids), ""]))
            tokens -= len(sentences.values)


def _train(path: Path, *options: object) -> tuple[float, int]:
    Path("big.quoth").unlink(missing_ok=True)
    return time_and_peak_bytes(QUOTH, "train", path, *options, "-o", "big.quoth")


def large_corpora() -> Iterator[Row]:
    sample = inputs.review_tokens()
    _, peak = _train(sample.path, *AS_KENLM, "--order", 5)
    each = peak / inputs.count_words(sample.training)
    yield Row("Peak memory: reviews, order 5", f"{peak / 1e6:.0f} MB, {each:.0f} bytes a token")
    times = []
    for millions in (5, 50):
        write_sampled_text(Path("sampled.txt"), millions * 10**6)
        elapsed, peak = sorted(
            _train(Path("sampled.txt"), *AS_KENLM, "--order", 5) for _ in range(3)
        )[1]
        ngrams = sum(lm.load("big.quoth").stats().ngrams)
        job = f"Train on {millions}M sampled tokens, order 5 ({ngrams / 1e6:.0f}M n-grams)"
        yield Row(job, f"{duration(elapsed)}, {peak / 1e9:.2f} GB")
        times.append(elapsed)
    yield Row("Growth in time from 5M to 50M tokens", f"{times[1] / times[0]:.1f}x")
    elapsed, peak = _train(Path("sampled.txt"), *AS_KENLM, "--order", 5, "--prune", "0,1")
    yield Row("The 50M with `--prune 0,1` (one run)", f"{duration(elapsed)}, {peak / 1e9:.2f} GB")


def long_lines() -> Iterator[Row]:
    prose = " ".join(inputs.shakespeare()) * 5
    hangul = [c for c in "".join(inputs.reviews()[:2000]) if "가" <= c <= "힣"]
    chance = random.Random(0)
    unspaced = "".join("".join(hangul[i : i + 5]) for i in chance.choices(range(40_000), k=6000))
    for job, text in (
        ("A 20 MB line", prose[:20_000_000]),
        ("30,000 unspaced syllables", unspaced),
    ):
        figures = []
        for size in (len(text), len(text) // 10):
            Path(f"line-{size}.txt").write_text(text[:size], encoding="utf-8")
            elapsed, peak = _train(Path(f"line-{size}.txt"))
            figures.append(f"{duration(elapsed)}, {peak / 1e6:.0f} MB")
        yield Row(f"{job}; a tenth of it (one run each)", "; ".join(figures))
