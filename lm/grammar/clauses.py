"""What a grammar says of each place between two words, and the grammar that needs no language."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints, Mask
from lm.grammar.words import COMMA, SENTENCE_END, STOP, Marks, Runs, Words, shifted


@dataclass(frozen=True, eq=False)
class Clauses:
    """The arrays have one entry for each word, and speak of the place just before it."""

    units: Runs  # stretches that can stand alone as a line: sentences, or whole reviews
    # A clause starts here, and another of the same kind could take its place. 0 if none does.
    kinds: Ints
    lead_kinds: Ints  # the kind of clause that can follow the unit up to here, or 0
    can_stop: Mask  # or can end a line, though no mark that closes a sentence is here
    ease: Floats  # how readily that clause makes sense after another, in log odds
    lead_ease: Floats  # and the unit up to here before another
    # The words that two clauses should share to take each other's place, most telling first.
    joints: tuple[Ints, Ints, Ints]
    states: Ints  # how far the sentence has come, judged by the words before alone; under 64
    outlooks: Ints  # and what is still to come; under 4, and odd in a question
    # Flags of the word itself that a line keeps to, such as its person. The lowest two clash.
    agreement: Ints


class Grammar:
    """For any language: a clause starts after a pause, and its first word tells its kind."""

    def __init__(self, marks: Marks, words: Words) -> None:
        self.marks = marks
        self.counts = np.bincount(words.stems, minlength=len(marks.pause))
        # The commonest words, which make up half of any text, say little of its subject.
        ranked = np.sort(self.counts)[::-1]
        common = ranked[ranked.cumsum().searchsorted(len(words) / 2)]
        self.is_content: Mask = marks.begins_word & (self.counts < max(common, 3))

    def clauses(self, words: Words) -> Clauses:
        before = words.pauses_before
        units = Runs.opening_at(before == SENTENCE_END)
        phrases = Runs.opening_at(before >= COMMA)
        places = np.arange(len(words))
        is_last = phrases.stop_of(places) == units.stop_of(places)
        asks = words.asks.take(units.stop_of(places) - 1)
        opener = np.where(before >= STOP, 1, 2 + words.forms.astype(np.int64))
        kinds = (2 * opener + asks) * ((before >= STOP) | (before >= COMMA) & is_last)
        return Clauses(
            units,
            kinds=kinds,
            lead_kinds=kinds * (before < SENTENCE_END),
            can_stop=np.zeros(len(words), np.bool_),
            ease=np.zeros(len(words), np.float32),
            lead_ease=np.zeros(len(words), np.float32),
            joints=(words.forms, shifted(words.forms, -1), shifted(words.forms, -2)),
            states=(phrases.start_of(places) > units.start_of(places)).astype(np.uint8),
            outlooks=asks.astype(np.uint8),
            agreement=np.zeros(len(words), np.uint8),
        )

    def word_classes(self, words: Words) -> Ints:
        """Words of one class can go on in the same ways. An unknown word's is that of nouns."""
        return (self.counts.take(words.stems) > 1) * words.stems

    def asks(self, words: Words) -> bool | None:
        """Whether a sentence that starts with these words is a question; None if it may be."""
        return None
