"""Time and memory as the input grows. The large texts are sampled from the reviews' bigrams.

Memory is anonymous memory, which leaves out the pages of mapped files. Each job is run once.
"""

import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

import lm
from bench import inputs
from bench.against_kenlm import AS_KENLM
from bench.inputs import Unavailable
from bench.measure import QUOTH, Row, duration, versus
from lm.arrays import bounds_of
from lm.text.reading import read_text
from lm.text.vocabulary import END

_SHARE_FROM_THE_UNIGRAMS = 0.2
_LINES_AT_ONCE = 20_000


def write_sampled_text(path: Path, tokens: int) -> None:
    """Each word is one that followed the word before it somewhere, or else any word of the text."""
    text = read_text(inputs.review_tokens().training, "whitespace")
    words = text.ids[text.ids != END]
    followers = np.roll(text.ids, -1)[text.ids.argsort(kind="stable")]
    firsts = bounds_of(text.counts)
    chance = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as stream:
        while tokens > 0:
            lines, last = np.arange(_LINES_AT_ONCE), np.full(_LINES_AT_ONCE, END)
            steps = []
            while len(lines):
                last = followers[chance.integers(firsts[last], firsts[last + 1])]
                steps.append((lines, last))
                lines, last = lines[last != END], last[last != END]
            line_of, ids = map(np.concatenate, zip(*steps, strict=True))
            ids = ids[line_of.argsort(kind="stable")]
            redrawn = (ids != END) & (chance.random(len(ids)) < _SHARE_FROM_THE_UNIGRAMS)
            ids[redrawn] = chance.choice(words, np.count_nonzero(redrawn))
            stream.write("\n".join([*text.codec.decode(ids), ""]))
            tokens -= len(ids) - _LINES_AT_ONCE


def _time_and_peak(*command: object) -> tuple[float, int]:
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                used = process.memory_info()
                peak = max(peak, used.rss - getattr(used, "shared", 0))
            time.sleep(0.01)
        if process.returncode:
            raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, peak


def _train(path: Path, *options: object) -> tuple[float, int]:
    Path("big.quoth").unlink(missing_ok=True)
    return _time_and_peak(QUOTH, "train", path, *options, "-o", "big.quoth")


def _figures(elapsed: float, peak: int) -> str:
    return f"{duration(elapsed)}, {peak / 2**20:,.0f} MB"


def _sampled(millions: int) -> Path:
    write_sampled_text(path := Path("sampled.txt"), millions * 10**6)
    return path


def _job(millions: int, memory: str | None) -> str:
    ngrams = sum(lm.load("big.quoth", mapped=True).stats().ngrams)
    limit = f"within {memory}" if memory else "no limit"
    return f"Train on {millions}M sampled tokens, order 5 ({ngrams / 1e6:.0f}M n-grams), {limit}"


def large_corpora() -> Iterator[Row]:
    times: dict[str | None, list[float]] = {None: [], "400M": []}
    for millions in (5, 50):
        path = _sampled(millions)
        for memory, found in times.items():
            limit = ("--memory", memory) if memory else ()
            elapsed, peak = _train(path, *AS_KENLM, "--order", 5, *limit)
            yield Row(_job(millions, memory), _figures(elapsed, peak))
            found.append(elapsed)
    growth = (f"{large / small:.1f}x" for small, large in times.values())
    yield Row("Growth in time from 5M to 50M tokens: no limit; within 400M", "; ".join(growth))
    yield from _beside_kenlm(13, "400M")


def two_hundred_million() -> Iterator[Row]:
    """Takes a quarter of an hour, and 50 GB of disk."""
    return _beside_kenlm(200, "2G")


def _beside_kenlm(millions: int, memory: str) -> Iterator[Row]:
    """build_binary is told to work in a mapped file, which keeps it within the limit too."""
    if not shutil.which("lmplz"):
        raise Unavailable("lmplz is missing: run bench/install-peers")
    path = _sampled(millions)
    ours = _train(path, *AS_KENLM, "--order", 5, "--memory", memory)
    job = _job(millions, memory)
    Path("big.quoth").unlink()
    files = ("--text", path, "--arpa", "big.arpa", "-T", ".")
    times, peaks = zip(
        _time_and_peak("lmplz", "-o", 5, "-S", memory, "--discount_fallback", *files),
        _time_and_peak("build_binary", "-w", "mmap", "probing", "big.arpa", "big.bin"),
        strict=True,
    )
    for file in (path, "big.arpa", "big.bin"):
        Path(file).unlink()
    theirs = f"lmplz + build_binary {_figures(sum(times), max(peaks))}"
    yield replace(versus(job, ours[0], "", sum(times)), quoth=_figures(*ours), peer=theirs)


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
            figures.append(_figures(*_train(Path(f"line-{size}.txt"))))
        yield Row(f"{job}; a tenth of it", "; ".join(figures))
