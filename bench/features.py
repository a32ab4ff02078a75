"""Each feature that has no peer, from Python and as a command, on Shakespeare."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import corpora
import lm
from bench import inputs
from bench.measure import QUOTH, Row, alone, duration, medians, run, versus
from lm.options import SMOOTHINGS

_COMMANDS = [
    "generate shakespeare -n 5",
    "complete shakespeare 'wherefore art th'",
    "chat shakespeare",
    "repl shakespeare",
    "score shakespeare",
    "prob shakespeare art --given thou",
    "tokenize shakespeare",
    "stats shakespeare",
    "ngrams shakespeare --top 10",
    "find shakespeare 'my lord'",
    "eval shakespeare",
    "compare shakespeare",
    "train shakespeare -o bard.quoth",
    "corpora preview shakespeare",
    "corpora",
    "cache",
    "--help",
]


def from_python() -> Iterator[Row]:
    bard, lines = inputs.bard(), inputs.shakespeare()
    romeo, sample = lm.train(corpora.load("romeo")), lines[::20]
    bard.save("bard.quoth")
    saved = lm.load("bard.quoth")
    sentence = bard.generate(seed=0)[0].text
    slips = cycle(["wherefroe", "villian", "daugther", "honuor", "gentelman"])
    jobs = {
        "Read the 38 plays": lambda: list(corpora.load("shakespeare")),
        "Train on them": lambda: lm.train(lines),
        **{f"Refit as {name}": partial(bard.refit, smoothing=name) for name in SMOOTHINGS[1:]},
        "Refit at order 2": lambda: bard.refit(order=2),
        "Prune 0,1": lambda: bard.refit(prune=[0, 1]),
        "Limit the vocabulary": lambda: bard.refit(max_vocabulary=5000),
        "Label Juliet": lambda: bard.refit(label="Juliet"),
        "Add 5% more text to a saved model": lambda: saved.add(sample),
        "Mix with romeo, learning the weights": lambda: lm.mix([bard, romeo], sample=sample),
        "Held-out perplexity": bard.evaluate,
        "Accuracy on 5% of the text": lambda: bard.evaluate(sample).accuracy,
        "Bits a character on it": lambda: romeo.evaluate(sample).bits_per_character,
        "Score a sentence by token": lambda: bard.score_tokens([sentence]),
        "Rank 10 sentences": lambda: bard.rank(lines[:10]),
        "List the top 100 trigrams": lambda: list(bard.ngrams(3, 100)),
        "Generate after a prefix": lambda: bard.generate(prefix="wherefore art th"),
        "Generate with top-p": lambda: bard.generate(top_p=0.8),
        "Generate about a word": lambda: bard.generate(about="sword"),
        "Generate by beam search": lambda: bard.generate(prefix="My lord", beam=8),
        "Correct a slip": lambda: bard.complete(next(slips)),
        "Find a phrase": lambda: bard.find("my good lord"),
        "Explain a sentence": lambda: bard.explain(sentence),
    }
    for job, work in jobs.items():
        yield alone(job, work)


def against_nltk() -> Iterator[Row]:
    from nltk.lm import KneserNeyInterpolated
    from nltk.lm.preprocessing import padded_everygram_pipeline

    lines = inputs.shakespeare_tokens().training

    def theirs() -> None:
        KneserNeyInterpolated(3).fit(*padded_everygram_pipeline(3, [x.split() for x in lines]))

    ours, other = medians(lambda: lm.train(lines, tokenizer="whitespace"), theirs, runs=1)
    yield versus("Train in Python: Shakespeare, order 3 (one run)", ours, "nltk.lm", other)


def commands() -> Iterator[Row]:
    for command in _COMMANDS:
        call = partial(run, QUOTH, *shlex.split(command), stdin=b"Thou art a villain.\n")
        with patch.dict(os.environ):
            cold, warm = medians(partial(_in_a_new_home, call), call, runs=3)
        yield Row(f"`quoth {command}`", f"{duration(cold)} cold, {duration(warm)} warm")


def _in_a_new_home(call: partial[str]) -> None:
    os.environ["QUOTH_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
    call()
