"""One conversation: what has been said in it, and how each reply is put together."""

from collections import deque
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from lm.arrays import Ints
from lm.chat.acts import GREETING, VOCATIVE, compiled
from lm.chat.memory import Memory
from lm.chat.messages import Keyword, gist
from lm.chat.replier import Cues, Replier
from lm.errors import OptionError
from lm.text.avoiding import avoider
from lm.text.capitals import capitalise
from lm.writing import rules
from lm.writing.drafts import FRESH, Opening, Sentence
from lm.writing.finishing import with_stop
from lm.writing.lines import go_on, nothing_found, paragraph
from lm.writing.steering import Steering, SteeringValues
from lm.writing.walks import Phrases
from lm.writing.writer import Brief, Line, write

_REPLIES_REMEMBERED = 50
_KEYWORDS = 3
_LEAST_WORTH = 0.7  # of a word to write about, beside the message's most telling one
_FEWEST_WORDS_OF_A_SENTENCE = 4
_USUAL_WORDS_OF_A_SENTENCE = 11
_DRAFTS_COMPARED = 20
_TURNS_BETWEEN_NAMES = 3


class Chat:
    def __init__(
        self,
        replier: Replier,
        steering: Steering,
        random: "np.random.Generator",
        about: Phrases = (),
        partner: str | None = None,
    ) -> None:
        """`about` is the subject whenever a message gives none. `partner` is who is answered."""
        self._replier = replier
        self._voice = replier.voice
        self._steering = _checked(steering)
        self._random = random
        self._about = about
        self._memory = Memory()
        self._memory.name = partner
        self._said: deque[str] = deque(maxlen=_REPLIES_REMEMBERED)
        self._turns_unnamed = 0

    def reply(self, message: str, **steering: Unpack[SteeringValues]) -> Sentence:
        """Any steering takes the place of the conversation's, for this reply."""
        limits = _checked(Steering(**steering)) if steering else self._steering
        heard = self._replier.reader.read(message)
        is_introduced = self._memory.hear(heard)
        if (word := self._memory.recall(heard)) and (answer := self._echo(word, limits)):
            return Sentence(answer, None if limits.allow_copies else False)
        if is_introduced:
            heard, self._turns_unnamed = heard._replace(act=GREETING), _TURNS_BETWEEN_NAMES
        known = [keyword for keyword in heard.keywords if keyword.forms]
        cues = self._replier.cues(heard, known)
        stock = self._stock_answer(cues, limits)
        if stock and heard.act is not None and heard.act.is_ritual:
            cues = cues._replace(keywords=[], topic=None)
        elif known or not heard.keywords:  # a message of unknown things has changed the subject
            subject = self._memory.subject([keyword for keyword in known if keyword.is_subject])
            if (subject or stock) and subject != known:
                cues = self._replier.cues(heard, subject, cues.evidence)

        words = len(stock.split())
        is_enough = bool(stock) and words >= limits.min_words and limits.sentences == 1
        has_room = (limits.max_words or np.inf) - words >= _FEWEST_WORDS_OF_A_SENTENCE
        openings = [stock] * has_room if is_enough else [*[stock] * has_room, ""]
        for opening in dict.fromkeys(openings):
            if line := self._new_sentence(cues, opening, limits, is_needed=not is_enough):
                more = replace(limits, sentences=max(limits.sentences - bool(opening), 1))
                about = self._subject(cues.keywords)
                lines = [line, *go_on(self._voice, line, about, more, self._random)]
                sentences = [self._voice.sentence(one, limits) for one in lines]
                self.remember(line.text[len(opening) :])
                return sentences[0] if len(lines) == 1 else paragraph(self._voice, sentences)
        if not is_enough:
            raise nothing_found(limits)
        return Sentence(stock, None if limits.allow_copies else True)

    def remember(self, *said: str) -> None:
        """So that it is not said again."""
        self._said.extend(gist(text) for text in said if text)

    def _subject(self, keywords: list[Keyword]) -> Phrases:
        if self._about or not keywords:
            return self._about
        least = _LEAST_WORTH * keywords[0].worth
        telling = [keyword for keyword in keywords[:_KEYWORDS] if keyword.worth >= least]
        return [[token] for keyword in telling for token in keyword.forms]

    def _stock_answer(self, cues: Cues, limits: Steering) -> str:
        source = self._replier.stock_answers(cues, limits.allow_addresses, limits.temperature)
        if source is None:
            return ""
        brief = self._voice.brief_for([source], replace(limits, min_words=1, allow_copies=True))
        is_no_parrot = rules.of_text(
            brief.finisher, lambda text: gist(text) != gist(cues.message.text)
        )
        is_fresh = rules.of_text(brief.finisher, lambda text: gist(text) not in self._said)
        brief = replace(
            brief,
            required=[*brief.required, is_no_parrot, brief.finisher.needs_no_mending],
            wanted=[is_fresh],
            best_first=True,
            draws_once=True,
        )
        found = write(brief, 1, self._random)
        is_ritual = cues.message.act is not None and cues.message.act.is_ritual
        if not found or (found[0].is_flawed and not is_ritual):
            return ""
        self._said.append(gist(found[0].text))
        return self._with_name(found[0].text, limits)

    def _with_name(self, answer: str, limits: Steering) -> str:
        """In place of its `sir`, or else before its mark."""
        self._turns_unnamed += 1
        if (name := self._memory.name) is None or self._turns_unnamed <= _TURNS_BETWEEN_NAMES:
            return answer
        ending = compiled(rf"(?i)(?:,? {VOCATIVE})?(?=[.!?]*$)")
        named = ending.sub(lambda _: f", {name}", answer, count=1)
        if not self._may_say(named, limits):
            return answer
        self._turns_unnamed = 0
        return named

    def _echo(self, word: str, limits: Steering) -> str | None:
        finisher = self._voice.finisher
        answer = capitalise(word) if finisher.codec.capitals.opens_lines else word
        answer = with_stop(answer) if finisher.ends_with_marks else answer
        return answer if limits.min_words == 1 and self._may_say(answer, limits) else None

    def _may_say(self, text: str, limits: Steering) -> bool:
        """For text that no draft has: it holds a word of the person's own."""
        fits = len(text) <= (limits.max_chars or np.inf) and len(text.split()) <= (
            limits.max_words or np.inf
        )
        is_a_number = sum(map(str.isdigit, text)) > 4 and not limits.allow_addresses
        return fits and not is_a_number and not avoider(limits.avoid)(text)

    def _new_sentence(
        self, cues: Cues, stock: str, limits: Steering, is_needed: bool
    ) -> Line | None:
        """Where the stock answer is enough, only a good remark on the subject is added to it."""
        opening = Opening(with_stop(stock) + " ") if stock else FRESH
        if limits.max_chars is not None and limits.sentences > 1:
            limits = replace(limits, max_chars=max(limits.max_chars // limits.sentences, 1))
        limits = replace(limits, usual_words=_USUAL_WORDS_OF_A_SENTENCE + len(stock.split()))
        heard = f" {gist(cues.message.text)} "

        def staleness(text: str) -> tuple[bool, bool]:
            return f" {gist(text)} " in heard, gist(text) in self._said

        finisher = self._voice.finisher
        is_no_echo = rules.of_text(finisher, lambda text: not staleness(text)[0], False)
        is_unsaid = rules.of_text(finisher, lambda text: not staleness(text)[1], False)

        def best(brief: Brief) -> Line | None:
            brief = replace(
                brief,
                required=[*brief.required, self._voice.has_only_own_words],
                wanted=[
                    is_no_echo,
                    is_unsaid,
                    *brief.wanted,
                    partial(self._replier.suits_the_mood, cues),
                ],
                merits=[partial(self._replier.merit, cues)],
                best_first=True,
                least_drafts=_DRAFTS_COMPARED,
            )
            return next(iter(write(brief, 1, self._random)), None)

        about, splicer = self._subject(cues.keywords), self._voice.splicer_for(limits)
        if splicer and not self._about:
            subjects: list[Ints | None] = [cues.topic.mentions] if cues.topic is not None else []
            # A reviewer who has nothing to say of the subject still has an opinion.
            subjects += [None] * (cues.topic is not None and cues.group is not None)
            for mentions in subjects:
                brief = self._voice.brief_for([splicer.remarks(opening, mentions, limits)], limits)
                if (line := best(replace(brief, draws_once=True))) and not line.is_flawed:
                    return line
        if not (is_needed or self._about or (about and not splicer)):
            return None
        found: list[tuple[tuple[bool, bool], Line]] = []
        for subject in [about, ()] if about and is_needed else [about]:
            if line := best(self._voice.brief(limits, opening, subject)):
                found.append((staleness(line.text[len(opening.text) :]), line))
                if not any(found[-1][0]):
                    break
        line = min(found, key=lambda pair: pair[0])[1] if found else None
        return line if is_needed or (line and not line.is_flawed) else None


def _checked(steering: Steering) -> Steering:
    if steering.beam is not None:
        raise OptionError(
            "a beam finds the likeliest sentence whatever was said, so it cannot chat"
        )
    return steering
