"""Chat beside cobe, and verse."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import lm
from bench import inputs
from bench.measure import QUOTH, Row, alone, duration, run, seconds, versus
from lm.ragged import Ragged
from lm.text.structure import TURN
from lm.training import fit_text

_MESSAGES = 100
_HELD_OUT = 2000
_CHOICES = 10


def english() -> Iterator[Row]:
    from cobe.brain import Brain

    bard, lines = inputs.bard(), inputs.shakespeare()
    bard.save("bard.quoth", keep_text=True)
    times = _reply_times(lm.load("bard.quoth"), lines)
    brain = Brain("cobe.db")
    brain.start_batch_learning()
    for line in lines[::10]:  # it answers for a fixed time, however much it knows
        brain.learn(line)
    brain.stop_batch_learning()
    theirs = statistics.median(seconds(partial(brain.reply, line)) for line in lines[:5])
    yield versus(
        "A reply: Shakespeare, saved with its text", statistics.median(times), "cobe", theirs
    )
    yield Row("The slowest reply in twenty: Shakespeare", duration(np.quantile(times, 0.95)))
    yield Row("The true reply ranks first among ten: Shakespeare", f"{true_reply_first(bard):.1%}")


def korean() -> Iterator[Row]:
    times = _reply_times(inputs.review_model(), inputs.reviews())
    yield Row("A reply: reviews", duration(statistics.median(times)))
    yield Row("The slowest reply in twenty: reviews", duration(np.quantile(times, 0.95)))


def verse() -> Iterator[Row]:
    bard = inputs.bard()
    bard.verse(1, "sonnet")
    yield alone("A sonnet", partial(bard.verse, 1, "sonnet"), runs=21)
    command = partial(run, QUOTH, "verse", "shakespeare", "--form", "sonnet")
    yield alone("`quoth verse --form sonnet`, cached", command)
    for path in Path("cache").glob("shakespeare.*.quoth"):
        path.unlink()
    yield alone("`quoth verse --form sonnet`, the first time", command, runs=1)


def _reply_times(model: lm.Model, lines: list[str]) -> list[float]:
    model.warm_up()
    messages = [line for line in lines[:: len(lines) // (3 * _MESSAGES)] if len(line.split()) < 15]
    return [seconds(partial(model.chat(seed).reply, line)) for seed, line in enumerate(messages)]


def true_reply_first(model: lm.Model) -> float:
    """The message and its reply are both held out. The nine others are held-out replies too."""
    text, random = model.fit.text, np.random.default_rng(0)
    assert text is not None
    replies = random.choice((text.structure.opens == TURN).nonzero()[0], _HELD_OUT, replace=False)
    kept = np.ones(len(text), np.bool_)
    kept[replies] = kept[replies - 1] = False
    rest = lm.Model(fit_text(text.select(kept), lm.Options()))
    sentences = Ragged.of_sentences(text.ids)
    messages = text.codec.decode(sentences.take(replies - 1).closed())
    answers = Ragged.of_sentences(text.ids_for(rest.fit.codec.vocabulary)).take(replies)
    replier, wins = rest._engines.replier, 0
    for number, message in enumerate(map(replier.reader.read, messages)):
        cues = replier.cues(message, [keyword for keyword in message.keywords if keyword.forms])
        merits = replier.suitability(cues, answers.take((number + np.arange(_CHOICES)) % _HELD_OUT))
        wins += merits[0] > merits[1:].max()
    return wins / _HELD_OUT
