"""Sentences and paragraphs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lm.errors import LmError, OptionError
from lm.options import MAX_BEAM, MAX_SENTENCES, check_range
from lm.progress import Progress, silent
from lm.writing import rules
from lm.writing.drafts import FRESH, Opening, Sentence
from lm.writing.finishing import with_stop
from lm.writing.steering import Steering
from lm.writing.voice import Voice
from lm.writing.walks import Phrases
from lm.writing.writer import Brief, Line, write

_LINES_REMEMBERED = 50
_USES_A_SENTENCE = 8  # a subject needs so many to give each sentence something else to say


def generate(
    voice: Voice,
    count: int,
    opening: Opening,
    about: Phrases,
    steering: Steering,
    random: "np.random.Generator",
    progress: Progress,
) -> list[Sentence]:
    check_range("the number of sentences", count * steering.sentences, 0, MAX_SENTENCES)
    if steering.beam is not None:
        check_range("the number of sentences from a beam", count, 1, MAX_BEAM)
        if about or steering.sentences > 1:
            raise OptionError("a beam finds single sentences, and cannot be given a subject")
    lines = first_sentences(voice, count, opening, about, steering, random, progress)
    if steering.sentences == 1:
        return voice.sentences(lines, steering)
    paragraphs = []
    for done, line in enumerate(lines):
        progress("Writing", done, count)
        paragraphs.append(paragraph(voice, go_on(voice, line, about, steering, random), steering))
    return paragraphs


def first_sentences(
    voice: Voice,
    count: int,
    opening: Opening,
    about: Phrases,
    steering: Steering,
    random: "np.random.Generator",
    progress: Progress,
) -> list[Line]:
    is_said = any(_holds(opening.history, phrase) for phrase in about)
    brief = voice.brief(for_each_sentence(steering, opening), opening, () if is_said else about)
    if steering.beam is not None:
        brief = replace(brief, best_first=True, draws_once=True)
    lines = write(brief, count, random, progress)
    if len(lines) < (count if steering.beam is None else 1):
        raise nothing_found(steering)
    return lines


def nothing_found(steering: Steering) -> LmError:
    return LmError(f"found no sentence of {steering.describe_limits()}: widen the limits")


def for_each_sentence(steering: Steering, opening: Opening = FRESH) -> Steering:
    """With a share of the line's characters, less a space and a stop."""
    if steering.max_chars is None or steering.sentences == 1:
        return steering
    typed = len(opening.text)
    return replace(
        steering, max_chars=max(typed + (steering.max_chars - typed) // steering.sentences - 1, 1)
    )


def go_on(
    voice: Voice, first: Line, about: Phrases, steering: Steering, random: "np.random.Generator"
) -> list[Line]:
    """A whole paragraph: the rest is on its first sentence's subject, and under its label."""
    if steering.sentences > 1 and not about:
        about = _subject(voice, first, steering.sentences)
    lines = [first]
    while left := steering.sentences - len(lines):
        each = steering
        if steering.max_chars is not None:
            room = steering.max_chars - sum(len(line.text) + 2 for line in lines) - 1
            each = replace(steering, max_chars=max((room - 2 * (left - 1)) // left, 1))
        briefs = (following(voice, voice.brief(each, FRESH, one), lines) for one in (about, ()))
        tries = (line for brief in briefs for line in write(brief, 1, random, silent))
        best = next(tries, None)
        if best is not None and best.is_flawed and about:  # the subject has run out
            best = min([best, *tries], key=lambda line: line.is_flawed)
        if best is None:
            raise nothing_found(steering)
        lines.append(best)
    return lines


def following(voice: Voice, brief: Brief, lines: list[Line]) -> Brief:
    """For a line that keeps to the label of those before it, and uses none of their pieces."""
    said = {line.text for line in lines}
    wanted = [rules.of_text(brief.finisher, lambda text: text not in said)]
    wanted.append(rules.no_piece_of(lines[-_LINES_REMEMBERED:]))
    if (splicer := voice.splicer) and not lines[0].drafts.are_walks:
        wanted.append(partial(splicer.is_in_group, int(splicer.groups_of(lines[0].draft)[0])))
    return replace(brief, wanted=[*brief.wanted, *wanted])


def paragraph(voice: Voice, lines: list[Line], steering: Steering) -> Sentence:
    sentences = voice.sentences(lines, steering)
    if len(sentences) == 1:
        return sentences[0]
    finish = str if voice.fit.codec.tokenizer.verbatim else with_stop
    copied = None if sentences[0].copied is None else any(part.copied for part in sentences)
    return Sentence(" ".join(finish(part.text) for part in sentences), copied)


def _subject(voice: Voice, line: Line, sentences: int) -> Phrases:
    """Its most telling word of which the corpus has enough to say."""
    uses, worths, _ = voice.subjects
    tokens = voice.model_ids.take(line.draft.whole().values)
    plenty = np.minimum(uses.take(tokens) / (_USES_A_SENTENCE * sentences), 1)
    merits = worths.take(tokens) * plenty * (uses.take(tokens) > 1)
    return [[int(tokens[merits.argmax()])]] if merits.any() else []


def _holds(history: tuple[int, ...], phrase: Sequence[int]) -> bool:
    return any(history[at : at + len(phrase)] == tuple(phrase) for at in range(len(history)))
