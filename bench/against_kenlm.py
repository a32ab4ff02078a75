"""Training, ARPA files and scoring, beside KenLM."""

import shutil
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

import lm
from bench import inputs
from bench.inputs import Sample, Unavailable, count_words
from bench.measure import QUOTH, Row, medians, run, seconds, versus

AS_KENLM = ("--tokenizer", "whitespace", "--split", "lines")


def reviews() -> Iterator[Row]:
    return _rows(inputs.review_tokens())


def shakespeare() -> Iterator[Row]:
    return _rows(inputs.shakespeare_tokens())


def python_source() -> Iterator[Row]:
    return _rows(inputs.python_source())


def require_kenlm() -> None:
    if not shutil.which("lmplz"):
        raise Unavailable("lmplz is missing: run bench/install-peers")


def _rows(sample: Sample) -> Iterator[Row]:
    require_kenlm()
    for order in (3, 5):
        name = f"{sample.name}, order {order}"
        yield from _training(sample, order, name)
        yield from _scoring(sample, name)


def _lmplz(sample: Sample, order: int, memory: str) -> None:
    files = ("--text", sample.path, "--arpa", "k.arpa", "-T", ".")
    run("lmplz", "-o", order, "-S", memory, "--discount_fallback", *files)


def _quoth(sample: Sample, order: int, output: str) -> None:
    Path(output).unlink(missing_ok=True)
    run(QUOTH, "train", sample.path, *AS_KENLM, "--order", order, "-o", output)


def _training(sample: Sample, order: int, name: str) -> Iterator[Row]:
    lmplz = min(
        (partial(_lmplz, sample, order, size) for size in ("200M", "500M", "2G")), key=seconds
    )
    estimate, build, train, export, answer, load = medians(
        lmplz,
        lambda: run("build_binary", "probing", "k.arpa", "k.bin"),
        lambda: _quoth(sample, order, "q.quoth"),
        lambda: _quoth(sample, order, "q.arpa"),
        lambda: run(QUOTH, "prob", "k.arpa", "the"),
        lambda: lm.load("k.arpa"),
    )
    size = f"{count_words(sample.training) / 1e6:.1f}M tokens"
    yield versus(f"Text to model: {name}, {size}", train, "lmplz + build_binary", estimate + build)
    yield versus(f"Text to ARPA: {name}", export, "lmplz", estimate)
    yield versus(f"ARPA to model, `lm.load`: {name}", load, "build_binary", build)
    yield versus("The same as a whole process, `quoth prob`", answer, "build_binary", build)
    ngrams = sum(lm.load("q.quoth").stats().ngrams)
    ours, theirs = (Path(file).stat().st_size / ngrams for file in ("q.quoth", "k.bin"))
    yield Row(
        f"Bytes an n-gram: {name}", f"{ours:.1f}", f"KenLM {theirs:.1f}", f"{theirs / ours:.2f}x"
    )


def _scoring(sample: Sample, name: str) -> Iterator[Row]:
    import kenlm

    model, peer, lines = lm.load("q.quoth"), kenlm.Model("k.bin"), sample.test
    np.testing.assert_allclose(model.score(lines).log10, list(map(peer.score, lines)), rtol=1e-3)
    ours, first, theirs = medians(
        lambda: model.score(lines),
        lambda: lm.load("q.quoth").score(lines),
        lambda: [peer.score(line) for line in lines],
        runs=7,
    )
    size = f"{count_words(lines) / 1e6:.2f}M tokens"
    yield versus(f"Score {size}: {name}", ours, "kenlm", theirs)
    yield versus("The same with loading, as a first call", first, "kenlm, loaded", theirs)
    if model.order == 3:
        one, other = cycle(lines), cycle(lines)
        ours, theirs = medians(
            lambda: model.score([next(one)]), lambda: peer.score(next(other)), runs=999
        )
        yield versus(f"Score one sentence: {name}", ours, "kenlm", theirs)
