"""Compact files beside KenLM's smallest, and pruning to a budget beside pruning by thresholds."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import lm
from bench import inputs
from bench.against_kenlm import require_kenlm
from bench.measure import Row, duration, medians, run, seconds


def _samples() -> Iterator[tuple[str, list[str], list[str], int]]:
    """The name, the text to train on, the text to hold out, and the order."""
    plays = inputs.shakespeare_tokens()
    yield "Shakespeare", plays.training, plays.test[len(plays.test) * 2 // 3 :], 3
    reviews = inputs.review_tokens()
    yield "reviews", reviews.training, reviews.test, 4


def compact() -> Iterator[Row]:
    require_kenlm()
    for name, training, held_out, order in _samples():
        model = lm.train(training, order=order, tokenizer="whitespace")
        model.save("whole.arpa")
        run("build_binary", "-q", 8, "-b", 8, "-a", 22, "trie", "whole.arpa", "small.trie")
        theirs, ngrams = Path("small.trie").stat().st_size, sum(model.stats().ngrams)
        arpa = lm.load("whole.arpa", tokenizer="whitespace")
        for source, whole in (("counts", model), ("ARPA", arpa)):
            whole.save("small.quoth", compact=True)
            ours = Path("small.quoth").stat().st_size
            change = lm.load("small.quoth").perplexity(held_out) / whole.perplexity(held_out) - 1
            (opening,) = medians(lambda: lm.load("small.quoth"), runs=3)
            yield Row(
                f"Compact file from {source}: {name}, order {order}",
                f"{ours / 1e6:.2f} MB, perplexity {change:+.2%}, "
                f"opens at {ngrams / opening / 1e6:.0f}M n-grams a second",
                f"KenLM's 8-bit trie {theirs / 1e6:.2f} MB",
                f"{theirs / ours:.1f}x",
            )


def pruning() -> Iterator[Row]:
    for name, training, held_out, order in _samples():
        model = lm.train(training, order=order, tokenizer="whitespace")
        model.save("whole.arpa")
        arpa = lm.load("whole.arpa", tokenizer="whitespace")
        for thresholds in ((0, 0, 1), (0, 1), (0, 2), (0, 5)):
            rival = model.refit(prune=thresholds)
            budget, theirs = sum(rival.stats().ngrams), rival.perplexity(held_out)
            prune = partial(model.refit, max_ngrams=budget)
            ours = prune().perplexity(held_out)
            from_arpa = arpa.refit(max_ngrams=budget).perplexity(held_out)
            yield Row(
                f"Perplexity with {budget:,} n-grams: {name}, order {order}",
                f"{ours:.1f} in {duration(seconds(prune))}; from ARPA {from_arpa:.1f}",
                f"`--prune {','.join(map(str, thresholds))}` {theirs:.1f}",
                f"{ours / theirs - 1:+.1%}",
            )
