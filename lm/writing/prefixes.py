"""The places in the corpus from which a typed prefix can best go on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lm.arrays import Floats, Ints, Mask, run_bounds
from lm.grammar.words import COLON, RUNS_ON, STOP, Words
from lm.text.vocabulary import END, UNKNOWN
from lm.writing.drafts import Opening
from lm.writing.material import Material
from lm.writing.seams import Pieces

_WORDS_THAT_MATTER = 40
_LONGEST_MATCH = 12
_MOST_PLACES = 3_000  # of those with the same last word, and again of those with one like it

_FOR_A_MATCHED_WORD = 1.0
_MATCHED_WORDS_THAT_HELP = 3
_FOR_THE_SAME_LAST_WORD = 3.0
_FOR_A_LIKE_WORD = 0.8
_FOR_A_LIKE_START = 2.5
_FOR_ANOTHER_NOUN = -3.0
_FOR_THE_SAME_STATE = 3.0
_FOR_THE_WRONG_MARK = -6.0
_FOR_A_CLAUSE_AFTER_A_PAUSE = 1.5


@dataclass(frozen=True, eq=False)
class Fits:
    """The arrays have an entry for each place."""

    typed: int  # words in the prefix's last sentence
    agreement: int  # their flags
    places: Ints  # the word that comes next
    first_tokens: Ints  # where the text goes on: at that word, or at the marks before it
    matched: Ints  # how many words before it are the prefix's last ones
    merits: Floats
    has_marks: Mask  # it goes on with marks
    ends_unit: Mask  # and they end its unit

    def take(self, rows: Ints) -> "Fits":
        arrays: dict[str, Any] = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **{name: array.take(rows) for name, array in arrays.items()})

    def where(self, kept: Mask) -> "Fits":
        return self.take(kept.nonzero()[0])


def endings_after(material: Material, fits: Fits) -> tuple[Fits, Ints]:
    """The places from which the text runs on to a proper end, and where that is."""
    stops = material.clauses.units.stop_of(fits.places)
    can_end = material.can_close.take(stops - 1) & ~material.has_quote(fits.places - 1, stops)
    can_end &= ~fits.ends_unit
    fits = replace(fits, merits=fits.merits + material.merits(fits.places, stops))
    return fits.where(can_end), stops[can_end]


def heads_after(material: Material, fits: Fits, heads: Pieces) -> tuple[Pieces, Fits]:
    """The heads that pass through a place, each now starting with the words that the prefix
    matched there; and those places."""
    stops = material.clauses.units.stop_of(fits.places - fits.ends_unit)
    rows, which = heads.cut_within(fits.places, stops)
    has_text = (heads.cuts.take(rows) > fits.places.take(which)) | fits.has_marks.take(which)
    heads, fits = heads.take(rows[has_text]), fits.take(which[has_text])
    merits = fits.merits + material.merits(fits.places, heads.stops)
    heads = replace(
        heads,
        starts=fits.places - fits.matched,
        merits=merits.astype(np.float32),
        agreement=material.agreement(fits.places, heads.stops) | fits.agreement,
    )
    return heads, fits


def words_typed(material: Material, opening: Opening) -> Words:
    """With an unknown word after them, which stands for whatever comes next."""
    tokens = [*opening.history[1:][-4 * _WORDS_THAT_MATTER :], UNKNOWN, END]
    return Words.of(np.array(tokens, np.int32), material.marks)


def fitting_places(material: Material, opening: Opening) -> Fits | None:
    """None if a new sentence is due."""
    if len(opening.history) == 1 or len(typed := words_typed(material, opening)) == 1:
        return None
    words, clauses, grammar = material.words, material.clauses, material.grammar
    own = grammar.clauses(typed)
    pause = typed.pauses[-2]
    is_open = opening.text[-1:].isalnum() and pause == RUNS_ON  # a mark could still follow

    classes = grammar.word_classes(typed)
    is_alike = material.word_classes[:-1] == classes[-2]
    if pause != RUNS_ON:  # then the clause matters more than its last word
        is_alike = words.pauses[:-1] == pause
    is_nearly_over = is_alike & (words.pauses[1:] >= STOP)  # for a line with one word to go
    is_alike &= clauses.states[1:] == own.states[-1]
    is_same = words.forms[:-1] == typed.forms[-2]
    found = [1 + _spread_out(one) for one in (is_same, is_alike, is_nearly_over)]
    if len(typed) > 2:  # those with the same two words are too good to miss
        found.append(2 + _spread_out(is_same[1:] & (words.forms[:-2] == typed.forms[-3])))
    places = np.sort(np.concatenate(found))
    places = places.take(run_bounds(places)[:-1])
    if not is_open:
        places = places[words.pauses.take(places - 1) == pause]
    places = places[words.sentences.take(places) == words.sentences.take(places - 1)]

    starts = clauses.units.start_of(places - 1)

    def run_back(theirs: Ints, ours: Ints) -> tuple[Ints, Mask]:
        """How many words before each place agree, and whether that is all of both sentences."""
        count, agrees = np.zeros(len(places), np.int32), np.ones(len(places), np.bool_)
        for back in range(1, min(len(typed), _LONGEST_MATCH + 1)):
            agrees &= (places - back >= starts) & (theirs[places - back] == ours[-1 - back])
            count += agrees
        return count, (places - count == starts) & (count == len(typed) - 1)

    matched, from_the_start = run_back(words.forms, typed.forms)
    alike, alike_from_the_start = run_back(material.word_classes, classes)
    has_marks = is_open & (words.stops.take(places - 1) > words.letter_stops.take(places - 1))
    ends_unit = is_open & (clauses.units.start_of(places) == places)
    # After a mark of the corpus's own, its state is that of the next clause.
    states = clauses.states.take(places - has_marks)
    in_state = states == np.where(has_marks, own.states[-2], own.states[-1])

    merits = _FOR_A_MATCHED_WORD * np.minimum(matched, _MATCHED_WORDS_THAT_HELP)
    merits += _FOR_THE_SAME_LAST_WORD * (matched > 0) * (pause == RUNS_ON)
    merits += _FOR_A_LIKE_WORD * np.minimum(alike, _MATCHED_WORDS_THAT_HELP + 1)
    merits += _FOR_A_LIKE_START * alike_from_the_start + _FOR_THE_SAME_STATE * in_state
    # A word that the corpus cannot go on from is likelier a noun than an adjective.
    is_modifier = (material.word_classes.take(places) == classes[-1]) & ~has_marks
    merits += _FOR_ANOTHER_NOUN * (is_modifier & (matched == 0) & (pause == RUNS_ON))
    merits += _FOR_A_CLAUSE_AFTER_A_PAUSE * (clauses.kinds.take(places) > 0) * (pause != RUNS_ON)
    asks = grammar.asks(typed) if pause < COLON else None
    asks_there = clauses.outlooks.take(places - ends_unit) & 1 > 0
    is_wrong = asks_there & ~from_the_start if asks is None else asks_there != asks
    merits += _FOR_THE_WRONG_MARK * is_wrong
    return Fits(
        typed=len(typed) - 1,
        agreement=int(np.bitwise_or.reduce(own.agreement)),
        places=places,
        first_tokens=np.where(has_marks, words.letter_stops[places - 1], words.starts[places]),
        matched=matched,
        merits=merits,
        has_marks=has_marks,
        ends_unit=ends_unit,
    )


def _spread_out(found: Mask) -> Ints:
    places = found.nonzero()[0]
    return places[:: 1 + len(places) // _MOST_PLACES]
