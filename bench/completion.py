"""Completion beside presage, and the slowest keystrokes."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import lm
from bench import inputs
from bench.inputs import Unavailable
from bench.measure import Row, duration, medians, run, seconds, versus

_PRESAGE = """<Presage>
<PredictorRegistry><PREDICTORS>{predictors}</PREDICTORS></PredictorRegistry>
<ContextTracker><ONLINE_LEARNING>{learning}</ONLINE_LEARNING></ContextTracker>
<Selector><SUGGESTIONS>5</SUGGESTIONS><REPEAT_SUGGESTIONS>no</REPEAT_SUGGESTIONS></Selector>
<Predictors>
<DefaultSmoothedNgramPredictor><DBFILENAME>presage.db</DBFILENAME></DefaultSmoothedNgramPredictor>
<UserSmoothedNgramPredictor><DBFILENAME>presage-user.db</DBFILENAME></UserSmoothedNgramPredictor>
</Predictors>
</Presage>"""
_FIXED = "DefaultSmoothedNgramPredictor"
_LEARNING = f"{_FIXED} UserSmoothedNgramPredictor DefaultRecencyPredictor"


def typing_test() -> tuple[list[str], list[str]]:
    """Lower case and without punctuation. Passages are held out, so there is something to learn."""
    lines = [
        re.sub(r"[^a-z]+", " ", re.sub("['’]", "", x.lower())).strip() for x in inputs.shakespeare()
    ]
    training = [line for number, line in enumerate(lines) if line and number % 10_000 >= 150]
    return training, [line for number, line in enumerate(lines) if line and number % 10_000 < 150]


def english() -> Iterator[Row]:
    if not shutil.which("presage_simulator"):
        raise Unavailable("presage is missing: run bench/install-peers")
    training, test = typing_test()
    Path("typed-training.txt").write_text("\n".join(training))
    Path("typed.txt").write_text("\n".join(test))
    for order in (1, 2, 3):
        run(
            "text2ngram",
            "-n",
            order,
            "-l",
            "-f",
            "sqlite",
            "-o",
            "presage.db",
            "typed-training.txt",
        )
    model = lm.train(training)
    for learn in (False, True):
        theirs, each_prediction = _simulate_presage(learn)
        ours = model.keystrokes(test, learn=learn)
        job = f"Keystroke savings, {ours.words:,} words, learning {'on' if learn else 'off'}"
        lead = f"{100 * (ours.savings - theirs):+.1f} points"
        yield Row(job, f"{ours.savings:.1%}", f"presage {theirs:.1%}", lead)
        if not learn:
            typed = [line[:size] for line in test[::10] for size in range(len(line))]
            (total,) = medians(partial(list, map(model.complete, typed)), runs=1)
            yield versus(
                "One completion: Shakespeare", total / len(typed), "presage", each_prediction
            )


def blend() -> Iterator[Row]:
    training, test = typing_test()
    found = lm.train(training).evaluate(test)
    ours, theirs = found.blend_scores.perplexity_known or 0, found.perplexity_known or 0
    job = "Perplexity of the blend: Shakespeare, known words"
    yield Row(job, f"{ours:.1f}", f"Kneser-Ney {theirs:.1f}", f"{1 - ours / theirs:.0%} lower")


def _simulate_presage(learn: bool) -> tuple[float, float]:
    """Its savings, and its time for a prediction, of which it makes one before each key."""
    settings = {"predictors": _LEARNING if learn else _FIXED, "learning": "yes" if learn else "no"}
    Path("presage.xml").write_text(_PRESAGE.format(**settings))
    start = perf_counter()
    report = run("presage_simulator", "--quiet", "--config", "presage.xml", "typed.txt")
    elapsed = perf_counter() - start
    counts = {name: int(count) for name, count in re.findall(r"\b(k[isn])\s*:\s*(\d+)", report)}
    keys = counts["ki"] + counts["ks"]
    return 1 - keys / counts["kn"], elapsed / keys


def korean() -> Iterator[Row]:
    model = inputs.review_model()
    model.warm_up()
    # Each input is new, so that no answer comes from a cache.
    reviews = [line for line in inputs.reviews()[::1000] if len(line.split()) > 3][:101]
    openings = [" ".join(line.split()[:2]) for line in reviews]
    long_line = " ".join(inputs.reviews()[:400])[:10_000]
    for name, lines in {
        "an empty prefix": [f"{words} " for words in openings],
        "one letter": [f"{words} ㅇ" for words in openings],
        "a slip": [f"{words} {words.split()[0][::-1]}ㅆ" for words in openings],
        "a 10,000-character line": [f"{long_line} {words} 재" for words in openings],
        "each key of 50 reviews": [
            line[:size] for line in inputs.reviews()[7::4000] for size in range(len(line))
        ],
    }.items():
        times = [seconds(partial(_keystroke, model, line)) for line in lines]
        figures = f"median {duration(median(times))}, most {duration(max(times))}"
        yield Row(f"Keystroke on 200,000 reviews: {name}", figures)
    yield Row("Keystroke savings: reviews, held out", f"{model.keystrokes().savings:.1%}")


def _keystroke(model: lm.Model, typed: str) -> None:
    model.complete(typed)
    model.ghost(typed)
