"""One conversation: what has been said in it, and how each reply is put together."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Unpack

import numpy as np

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
from lm.writing.seams import gumbel
from lm.writing.steering import Steering, SteeringValues
from lm.writing.walks import Phrases
from lm.writing.writer import Brief, Line, Rule, write

_REPLIES_REMEMBERED = 50
_KEYWORDS = 3
_LEAST_WORTH = 0.7  # of a word to write about, beside the message's most telling one
_FEWEST_WORDS_OF_A_SENTENCE = 4
_USUAL_WORDS_OF_A_SENTENCE = 11
_DRAFTS_COMPARED = 20
_TURNS_BETWEEN_NAMES = 3
_MOST_CURT_REPLIES = 2  # in a row
_GREETS = r"(?i)\b(?:hello|hi|hey|good (?:morning|afternoon|evening))\b|안녕(?:하세요)?"
_LUCK = {False: 0.3, True: 1.2}  # by whether it is a scene, where few pieces suit
_WORTH_OF_THE_SUBJECT = 6.0


class Chat:
    def __init__(
        self,
        replier: Replier,
        steering: Steering,
        random: "np.random.Generator",
        about: Phrases = (),
        partner: str | None = None,
    ) -> None:
        """`about` is a subject of every reply. With a `partner`, it is a speaker in a scene, who
        always has something to say."""
        self._replier = replier
        self._voice = replier.voice
        self._steering = _checked(steering)
        self._random = random
        subject = Keyword("", [phrase[0] for phrase in about], _WORTH_OF_THE_SUBJECT, True)
        self._about = [subject] if about else []
        self._is_in_a_scene = partner is not None
        self._lines: deque[Line] = deque(maxlen=_REPLIES_REMEMBERED)
        self._memory = Memory()
        self._memory.name = partner
        self._said: deque[str] = deque(maxlen=_REPLIES_REMEMBERED)
        self._turns_unnamed = 0
        self._curt_replies = 0

    def reply(self, message: str, **steering: Unpack[SteeringValues]) -> Sentence:
        """Any steering takes the place of the conversation's, for this reply."""
        limits = _checked(Steering(**steering)) if steering else self._steering
        heard = self._replier.reader.read(message)
        is_introduced = self._memory.hear(heard)
        if (word := self._memory.recall(heard)) and (answer := self._echo(word, limits)):
            return Sentence(answer, None if limits.allow_copies else False)
        if is_introduced:
            heard, self._turns_unnamed = heard._replace(act=GREETING), _TURNS_BETWEEN_NAMES
        known = [*self._about, *(keyword for keyword in heard.keywords if keyword.forms)]
        cues = self._replier.cues(heard, known)
        # In a scene, the stock answer to a line of the play would be the play's next line.
        wants_stock = not self._is_in_a_scene or message.rstrip().endswith("?")
        stock = self._stock_answer(cues, limits) if wants_stock else None
        cues = self._on_the_subject(cues, has_stock=stock is not None)

        text = stock.text if stock else ""
        words = len(text.split())
        is_enough = words >= limits.min_words and limits.sentences == 1
        has_room = (limits.max_words or np.inf) - words >= _FEWEST_WORDS_OF_A_SENTENCE
        is_needed = not is_enough or self._is_in_a_scene or bool(self._about)
        for opening in dict.fromkeys([text] * has_room + [""] * (not is_enough)):
            if line := self._new_sentence(cues, opening, limits, is_needed):
                more = replace(limits, sentences=max(limits.sentences - bool(opening), 1))
                lines = go_on(self._voice, line, self._subject(cues.keywords), more, self._random)
                self.remember(*lines)
                self._curt_replies = 0
                return paragraph(self._voice, lines, limits)
        if stock is None or not is_enough:
            raise nothing_found(limits)
        self._curt_replies += 1
        return stock._replace(copied=None) if limits.allow_copies else stock

    def _on_the_subject(self, cues: Cues, has_stock: bool) -> Cues:
        """With the words that a new sentence should be about."""
        heard, known = cues.message, cues.keywords
        if has_stock and heard.act is not None and heard.act.is_ritual and not self._about:
            return cues._replace(keywords=[], topic=None)
        if heard.keywords and not known:  # the subject has changed to something unknown
            return cues
        # Where nobody answers anybody, the message's own verbs are all that is left to go by.
        verbs = [] if self._voice.has_turns else [one for one in known if not one.is_noun]
        subject = self._memory.subject([*(one for one in known if one.is_noun), *verbs])
        if subject == known or not (subject or has_stock):
            return cues
        return self._replier.cues(heard, subject, cues.evidence)

    def remember(self, *lines: Line) -> None:
        """So that neither they nor their pieces are said again."""
        self._said.extend(gist(line.text[len(line.drafts.opening.text) :]) for line in lines)
        self._lines.extend(lines)

    def _subject(self, keywords: list[Keyword]) -> Phrases:
        if not keywords:
            return ()
        least = _LEAST_WORTH * keywords[0].worth
        telling = [keyword for keyword in keywords[:_KEYWORDS] if keyword.worth >= least]
        return [[token] for keyword in telling for token in keyword.forms]

    def _stock_answer(self, cues: Cues, limits: Steering) -> Sentence | None:
        if (answer := self._best_stock(cues, limits)) is not None:
            named = self._with_name(answer, limits)
            return Sentence(named, named == answer)
        if cues.message.act is not GREETING:
            return None
        # A voice that never greets can still say the greeting back.
        greeting = compiled(_GREETS).search(cues.message.text)
        echo = greeting and self._echo(greeting[0].lower(), limits)
        return Sentence(self._with_name(echo, limits), False) if echo else None

    def _best_stock(self, cues: Cues, limits: Steering) -> str | None:
        source = self._replier.stock_answers(cues, limits.allow_addresses, limits.temperature)
        if source is None:
            return None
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
            return None
        self._said.append(gist(found[0].text))
        return found[0].text

    def _with_name(self, answer: str, limits: Steering) -> str:
        """In place of its `sir`, or else before its mark."""
        self._turns_unnamed += 1
        if (name := self._memory.name) is None or self._turns_unnamed <= _TURNS_BETWEEN_NAMES:
            return answer
        ending = compiled(rf"(?i)(?:,? {VOCATIVE})?(?=[.!?]*$)")
        named: str = ending.sub(lambda _: f", {name}", answer, count=1)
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
        finisher, heard = self._voice.finisher, f" {gist(cues.message.text)} "
        fresh = [
            rules.of_text(finisher, lambda text: f" {gist(text)} " not in heard, False),
            rules.of_text(finisher, lambda text: gist(text) not in self._said, False),
        ]
        apt = [rules.no_piece_of(self._lines)]
        required: list[Rule] = [self._voice.has_only_own_words]
        # A remark on only a part of the message is beside the point, but better than being curt.
        if self._voice.has_turns and not is_needed and self._curt_replies < _MOST_CURT_REPLIES:
            required.append(partial(self._replier.holds_every_noun, cues.message))
        if cues.group is not None and (splicer := self._voice.splicer):
            apt.append(partial(splicer.is_in_group, cues.group))
        luck = partial(gumbel, _LUCK[self._is_in_a_scene] * limits.temperature, self._random)
        flawed = []
        for brief in self._briefs(cues, opening, limits, is_needed):
            brief = replace(
                brief,
                required=[*brief.required, *required],
                wanted=[*fresh, *brief.wanted, *apt],
                merits=[partial(self._replier.merit, cues), lambda some: luck(len(some))],
                best_first=True,
                least_drafts=_DRAFTS_COMPARED,
            )
            for line in write(brief, 1, self._random):
                if not line.is_flawed:
                    return replace(line, is_flawed=brief.allow_repeats)  # a copy is to be marked
                flawed.append(line)
        is_off_the_subject = cues.keywords and not self._voice.has_turns
        if not (flawed and (is_needed or is_off_the_subject)):
            return None
        # The corpus is small. A copy on the subject is better than an echo or a repeat.
        return max(flawed, key=lambda line: [rule(line.draft)[0] for rule in fresh])

    def _briefs(
        self, cues: Cues, opening: Opening, limits: Steering, is_needed: bool
    ) -> Iterator[Brief]:
        """Those that give the best sentences first."""
        voice, about = self._voice, self._subject(cues.keywords)
        splicer = voice.splicer_for(limits)

        def at_clauses(subject: Phrases) -> Brief:
            brief = voice.brief(limits, opening, subject)
            return replace(brief, sources=islice(brief.sources, 1), draws_once=True)

        if splicer and self._about:
            yield at_clauses(self._subject(self._about))
        if splicer and cues.topic is not None:
            remarks = [splicer.remarks(opening, cues.topic.mentions, limits)]
            yield replace(voice.brief_for(remarks, limits), draws_once=True)
            if about and (self._is_in_a_scene or not voice.has_turns):
                yield at_clauses(about)
            if cues.group is not None and (is_needed or not about):  # a reviewer has opinions
                remarks = [splicer.remarks(opening, None, limits)]
                yield replace(voice.brief_for(remarks, limits), draws_once=True)
        if splicer and self._is_in_a_scene:
            yield at_clauses(())
        if about and (is_needed or not (splicer and voice.has_turns)):
            yield voice.brief(limits, opening, about)
        elif about:
            tokens = cues.keywords[0].forms
            if own := self._replier.sentences_about(tokens, opening, limits.allow_addresses):
                brief = voice.brief_for([own], replace(limits, allow_copies=True))
                yield replace(brief, draws_once=True)
        if is_needed:
            yield voice.brief(limits, opening)


def _checked(steering: Steering) -> Steering:
    if steering.beam is not None:
        raise OptionError(
            "a beam finds the likeliest sentence whatever was said, so it cannot chat"
        )
    return steering
