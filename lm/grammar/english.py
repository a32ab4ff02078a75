"""English clauses, told by how they open."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask
from lm.grammar.clauses import Clauses, Grammar
from lm.grammar.english_words import PERSONS, Role, among, ids_of, learn_roles
from lm.grammar.words import COLON, COMMA, RUNS_ON, SENTENCE_END, Marks, Runs, Words, shifted


class Mood(IntEnum):
    FRAGMENT = 0  # such as `my lord`, `in the morning` or `which he took`
    STATEMENT = 1
    PAST_STATEMENT = 2
    COMMAND = 3
    QUESTION = 4


class Link(IntEnum):
    NONE = 0
    COORDINATE = 1
    SUBORDINATE = 2
    FRONTED = 3  # a subordinate clause that waits for its main one


_SUBJECTS = (Role.SUBJECT, Role.SUBJECT_OR_OBJECT)
_AUXILIARIES = (Role.MODAL, Role.AUXILIARY, Role.PAST_AUXILIARY)
_FINITE = (*_AUXILIARIES, Role.SUBJECT_AND_VERB, Role.PRESENT_VERB, Role.PAST_VERB)
_EMBEDDING = (Role.SUBORDINATOR, Role.THAT, Role.WH, Role.SUBJECT, Role.SUBJECT_AND_VERB)
_SHARE_TO_COMMAND = 0.01
_ASIDE_WORDS = 3  # a clause this short before a comma may be an aside: `I think,`


# In log odds of making sense, as blind readers rated such joins.
_EASE_OF_A_CONJUNCTION = -0.4
_EASE_OF_A_CONDITION = -0.6  # what follows `if ...` has to follow from it
_EASE_WITH_NO_PAUSE = -0.8
_EASE_OF_A_NOUN_SUBJECT = -0.3  # which is also the likeliest to be misread
_EASE_OF_A_LOOSE_PHRASE = -0.6  # `The soldier that fought,` wants a verb, as `My lord,` does not
_EASE_OF_ANY_UNIT = -0.9  # it reads well, but two sentences side by side are less of a new line
_EASE_OF_A_QUESTION = 0.4


class Parse(NamedTuple):
    """Words divided into phrases at pauses and conjunctions, with an entry for each phrase."""

    phrases: Runs
    links: Ints
    moods: Ints
    has_noun_subject: Mask
    is_finite: Mask  # for each word: it is a verb with a tense


class English(Grammar):
    def __init__(self, marks: Marks, words: Words) -> None:
        super().__init__(marks, words)
        self.roles = learn_roles(marks, words)
        self.is_content &= (self.roles == Role.OTHER) | (self.roles >= Role.BASE_VERB)
        # A verb that never opens a sentence gives no commands.
        openers = np.bincount(words.stems[words.pauses_before >= COLON], minlength=len(self.roles))
        self._commands = openers > _SHARE_TO_COMMAND * self.counts + 1
        self._persons = np.zeros(len(self.roles), np.uint8)
        for bit, listed in enumerate(PERSONS):
            self._persons[ids_of(marks.codec, listed)] = 1 << bit

    def clauses(self, words: Words) -> Clauses:
        follows_a_quote = shifted(words.quoted, 1) & (words.pauses_before >= COMMA)
        opens_unit = (words.pauses_before >= COLON) | follows_a_quote
        units = Runs.opening_at(opens_unit)
        phrases, links, moods, has_noun_subject, is_finite = self.parse(words)
        starts, stops = phrases.starts, phrases.stops
        before = words.pauses_before.take(starts)
        asks = words.asks.take(units.stop_of(starts) - 1)
        is_clause = moods != Mood.FRAGMENT
        is_main = is_clause & (links <= Link.COORDINATE)
        is_last = stops == units.stop_of(starts)
        goes_on = (stops - starts > _ASIDE_WORDS) & ~is_finite.take(stops, mode="clip")
        is_swappable = is_main & (is_last | goes_on)
        is_swappable |= is_clause & (links == Link.SUBORDINATE) & is_last
        is_swappable &= (moods == Mood.QUESTION) == asks

        # What the unit has said before each phrase, were it to stop there.
        numbers = np.arange(len(starts))
        first = Runs.opening_at(opens_unit.take(starts)).start_of(numbers)
        last_main = np.maximum.accumulate(np.where(is_main, numbers, -1))
        last_fronted = np.maximum.accumulate(np.where(links == Link.FRONTED, numbers, -1))
        is_complete = shifted((last_main >= first) & (last_main > last_fronted), 1)
        is_waiting = shifted((last_fronted >= first) & (last_fronted > last_main), 1)
        opens_well = (before == SENTENCE_END) | is_main | is_clause & (links == Link.FRONTED)
        # After a comma, a bare main clause may follow `if ...` or `my lord`, but not another.
        is_bare = (links == Link.NONE) & (before == COMMA)
        can_lead = shifted(opens_well.take(first), 1) & (is_complete != is_bare)

        ease = _EASE_OF_A_CONJUNCTION * (links != Link.NONE) + _EASE_OF_A_CONDITION * is_waiting
        ease += _EASE_WITH_NO_PAUSE * (before == RUNS_ON) + _EASE_OF_A_QUESTION * asks
        ease += _EASE_OF_A_NOUN_SUBJECT * has_noun_subject
        first_roles = self.roles.take(words.stems.take(starts.take(shifted(first, 1))))
        dangles = among(first_roles, Role.DETERMINER, Role.DEMONSTRATIVE, Role.WH, Role.THAT)
        is_long = starts - starts.take(shifted(first, 1)) > _ASIDE_WORDS + 1
        ease += _EASE_OF_A_LOOSE_PHRASE * (~is_complete & ~is_waiting) * (dangles + is_long * 1.0)

        # `..., and he went home` can stand alone, and so can what comes before it.
        is_a_statement = (moods == Mood.STATEMENT) | (moods == Mood.PAST_STATEMENT)
        stands_alone = (
            is_swappable & is_a_statement & (links == Link.COORDINATE) & (before == COMMA)
        )
        can_stop = is_complete & ~shifted(asks, 1) & (stands_alone | follows_a_quote.take(starts))

        # Any other whole unit can be followed by a clause in its own mood.
        ends_unit = opens_unit.take(starts) & shifted(opens_well.take(first), 1) & is_complete
        is_attested = (
            can_lead & is_swappable & (before < SENTENCE_END) & ~follows_a_quote.take(starts)
        )
        own_link = np.where(before == COMMA, Link.COORDINATE, Link.NONE)
        own_kinds = own_link * len(Mood) + shifted(moods.take(last_main), 1)
        kinds = (links * len(Mood) + moods) * is_swappable
        lead_kinds = np.where(is_attested, kinds, own_kinds * (ends_unit & (before != COLON)))
        lead_ease = np.where(is_attested, ease / 2, _EASE_OF_ANY_UNIT)

        def at_starts(values: Ints | Floats | Mask) -> Any:
            spread = np.zeros(len(words), values.dtype)
            spread[starts] = values
            return spread

        so_far = ((is_complete + 2 * is_waiting) * ~opens_unit.take(starts)).astype(np.uint8)
        link = links.take(phrases.of_word) * ~at_starts(np.ones(len(starts), np.bool_))
        return Clauses(
            Runs.opening_at(opens_unit | at_starts(stands_alone & can_stop)),
            kinds=at_starts(kinds),
            lead_kinds=at_starts(lead_kinds),
            can_stop=at_starts(can_stop),
            ease=at_starts((ease / 2).astype(np.float32)),
            lead_ease=at_starts(lead_ease.astype(np.float32)),
            joints=(words.forms, shifted(words.forms, -1), shifted(words.forms, -2)),
            states=so_far.take(phrases.of_word) * 8 + link * 2 + phrases.seen_before(is_finite),
            outlooks=(asks + 2 * is_clause).astype(np.uint8).take(phrases.of_word),
            agreement=self._persons.take(words.stems),
        )

    def parse(self, words: Words) -> Parse:
        roles, before = self.roles.take(words.stems), words.pauses_before
        previous = shifted(roles, 1) * (before == RUNS_ON)
        following = shifted(roles, -1) * (words.pauses == RUNS_ON)
        is_finite = among(roles, *_FINITE) & ~among(previous, Role.DETERMINER, Role.PREPOSITION)
        is_finite |= (roles == Role.BASE_VERB) & among(previous, *_SUBJECTS)
        # With no comma before it, a conjunction opens a clause only if a subject follows it.
        is_joined = among(roles, Role.COORDINATOR, Role.SUBORDINATOR)
        is_joined &= among(following, Role.SUBJECT, Role.SUBJECT_AND_VERB)
        is_joined &= ~among(previous, Role.COORDINATOR, Role.THAT, Role.ADVERB)
        phrases = Runs.opening_at((before >= COMMA) | is_joined)
        starts, stops = phrases.starts, phrases.stops

        def role_at(places: Ints) -> Ints:
            return roles.take(places, mode="clip") * (places < stops)

        is_coordinate = role_at(starts) == Role.COORDINATOR
        bodies = starts + is_coordinate
        is_subordinate = role_at(bodies) == Role.SUBORDINATOR
        is_fronted = is_subordinate & (is_coordinate | (before.take(starts) >= COLON))
        links = np.select(
            [is_fronted, is_subordinate, is_coordinate],
            [Link.FRONTED, Link.SUBORDINATE, Link.COORDINATE],
        )
        bodies = bodies + is_subordinate
        bodies = bodies + (role_at(bodies) == Role.ADVERB)
        first, second = role_at(bodies), role_at(bodies + 1)
        verbs = _next_place(is_finite, bodies)

        asks = words.asks.take(stops - 1)
        is_question = (first == Role.WH) & (asks | among(second, *_AUXILIARIES))
        is_question |= among(first, *_AUXILIARIES) & (asks | among(second, *_SUBJECTS))
        by_pronoun = among(first, *_SUBJECTS, Role.DEMONSTRATIVE) & (verbs - bodies <= 2)
        by_noun = among(first, Role.DETERMINER, Role.DEMONSTRATIVE, Role.OTHER) & ~by_pronoun
        by_noun &= verbs < _next_place(among(roles, *_EMBEDDING), bodies + 1)
        # Any other verb after a noun may be a participle, unless it takes an object.
        has_object = among(role_at(verbs + 1), Role.DETERMINER, Role.OBJECT)
        by_noun &= among(role_at(verbs), *_AUXILIARIES) | has_object & (first != Role.OTHER)
        is_statement = (verbs < stops) & (by_pronoun | by_noun | (first == Role.SUBJECT_AND_VERB))
        is_past = among(role_at(verbs), Role.PAST_VERB, Role.PAST_AUXILIARY)
        is_command = (first == Role.BASE_VERB) & ~is_subordinate & (stops - bodies > 1)
        is_command &= self._commands.take(words.stems.take(bodies, mode="clip"))
        is_command &= ~among(second, *_AUXILIARIES, Role.SUBJECT, Role.PRESENT_VERB)
        moods = np.select(
            [is_question, is_statement & is_past, is_statement, is_command],
            [Mood.QUESTION, Mood.PAST_STATEMENT, Mood.STATEMENT, Mood.COMMAND],
        )
        return Parse(phrases, links.astype(np.uint8), moods.astype(np.uint8), by_noun, is_finite)

    def word_classes(self, words: Words) -> Ints:
        """`is`, `do` and `have` each call for something else, so each is a class of its own."""
        roles = self.roles.take(words.stems)
        is_auxiliary = among(roles, Role.AUXILIARY, Role.PAST_AUXILIARY)
        return np.where(is_auxiliary, len(Role) + words.stems, roles)

    def asks(self, words: Words) -> bool | None:
        parse = self.parse(words)
        mains = parse.moods[(parse.moods != Mood.FRAGMENT) & (parse.links <= Link.COORDINATE)]
        if len(mains):
            return bool(mains[-1] == Mood.QUESTION)
        # `Is the king`, which has not come to its question mark yet.
        opening = self.roles.take(words.stems[parse.phrases.starts[-1] :][:1])
        return True if among(opening, Role.MODAL, Role.AUXILIARY).any() else None


def _next_place(flags: Mask, places: Ints) -> Ints:
    """The first flagged word at or after each place, or the number of words."""
    flagged = np.append(flags.nonzero()[0], len(flags))
    return flagged.take(flagged.searchsorted(places), mode="clip")
