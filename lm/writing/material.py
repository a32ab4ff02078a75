"""A corpus as the writer sees it: words and clauses, and quick sums over any span of them."""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of, scramble
from lm.grammar.languages import grammar_of
from lm.grammar.words import COMMA, SEMICOLON, SENTENCE_END, STOP, Marks, Words, shifted
from lm.text.addresses import in_address
from lm.text.text import Text

# In log odds that a line makes sense, as blind readers rated pieces with each of these.
_FOR_A_WORD = -0.06
_FOR_A_CONTENT_WORD = -0.06
_FOR_A_RUN_OF_WORDS = -0.3
_FOR_A_THIRD_PERSON = -0.3  # which the other piece is unlikely to explain
THIRD_PERSONS = 0b11100
# Stock phrases make sense most easily, so variety has to be paid for: by each word that a
# reader is unlikely to have met yet.
_FOR_A_FRESH_WORD = 0.1
_WORDS_IN_A_SITTING = 3000
_MOST_TOKENS_IN_A_WORD = 4  # more is Korean typed without its spaces
_SHARE_OF_AN_EVERYDAY_WORD = 1 / 1500
_BARE_ENDINGS_TO_BE_A_HABIT = 0.1
_SHARE_TO_CLOSE_BARE = 0.15  # of a word's uses; else its sentence may have been cut short


class Material:
    """It holds no reference to its text, so that it is freed along with it."""

    def __init__(self, text: Text) -> None:
        self.bounds, self.opens = text.bounds, text.structure.opens
        self.line_ends = text.structure.line_ends
        columns = list(text.labels.columns.values())
        # For each sentence, a number for its first label.
        self.speakers = columns[0].codes if columns else np.zeros(len(text), np.int32)
        self.marks = Marks(text.codec)
        self.in_address = in_address(text.codec, text.ids)
        self.words = Words.of(text.ids, self.marks, self.in_address)
        self.grammar = grammar_of(self.marks, self.words)
        self.clauses = self.grammar.clauses(self.words)

    @cached_property
    def freshness(self) -> Floats:
        """For each token that begins a word: how much likelier than the average word it is to be
        new to a reader."""
        counts, words = self.grammar.counts, max(len(self.words), 1)
        chances = np.exp(-counts * _WORDS_IN_A_SITTING / words)
        return (chances - chances @ counts / words) * self.marks.begins_word

    @cached_property
    def word_classes(self) -> Ints:
        return self.grammar.word_classes(self.words)

    @cached_property
    def can_close(self) -> Mask:
        """For each word: a line may end with it."""
        words = self.words
        closers = self.marks.pause.take(words.ids.take(words.stops - 1))
        has_mark = self.marks.pause.take(words.ids.take(words.letter_stops)) % SENTENCE_END
        is_last = words.pauses == SENTENCE_END
        is_bare = is_last & (closers == 0) & (has_mark == 0)
        is_habit = is_bare.sum() > _BARE_ENDINGS_TO_BE_A_HABIT * is_last.sum()
        is_closed = (words.pauses >= SEMICOLON) & (np.maximum(closers, has_mark) >= SEMICOLON)
        is_closed |= shifted(self.clauses.can_stop, -1)
        if not is_habit:
            return is_closed
        closes = np.bincount(words.endings, words.pauses >= STOP) / np.bincount(words.endings).clip(
            1
        )
        is_whole = ~is_bare | (closes.take(words.endings) >= _SHARE_TO_CLOSE_BARE)
        return is_closed | is_last & (closers != COMMA) & is_whole  # type: ignore[no-any-return]

    def holding(self, tokens: Mask) -> Mask:
        """The words that have one of these tokens, given for each place in the text."""
        found = np.zeros(len(self.words), np.bool_)
        places = tokens.nonzero()[0]
        owners = np.maximum(self.words.firsts.searchsorted(places, "right") - 1, 0)
        found[owners[places < self.words.stops.take(owners)]] = True
        return found

    def mentions(self, phrases: Sequence[Sequence[int]]) -> Ints:
        """The words at which the text has one of these rows of tokens, in order."""
        words, found = self.words, [np.zeros(0, np.intp)]
        for phrase in phrases:
            places = (words.stems == phrase[0]).nonzero()[0]
            for offset, token in enumerate(phrase[1:], 1):
                places = places[words.ids.take(words.firsts[places] + offset, mode="clip") == token]
            found.append(places)
        return np.sort(np.concatenate(found))

    def has_quote(self, starts: Ints, stops: Ints) -> Mask:
        """Inside the span. One after its last word is simply left behind."""
        return self._quotes_before.take(starts) < self._quotes_before.take(stops - 1)

    def is_plain(self, starts: Ints, stops: Ints) -> Mask:
        """Has only everyday words, speaks of nobody absent, and asks nothing."""
        words, counts = self.words, self.grammar.counts
        is_telling = self.grammar.is_content & (counts < _SHARE_OF_AN_EVERYDAY_WORD * len(words))
        flags = is_telling.take(words.stems) | (self.clauses.agreement & THIRD_PERSONS > 0)
        before = bounds_of(flags | words.asks)
        return before.take(starts) == before.take(stops)  # type: ignore[no-any-return]

    def merits(self, starts: Ints, stops: Ints) -> Floats:
        """How readily each span goes with any other."""
        return (self._merit_before.take(stops) - self._merit_before.take(starts)).astype(np.float32)

    def agreement(self, starts: Ints, stops: Ints) -> Ints:
        """The flags of all the words of each span."""
        counts = (self._flags_before.take(stops) - self._flags_before.take(starts)).view(np.uint8)
        return np.packbits(counts > 0, bitorder="little")

    def subjects(self, starts: Ints, stops: Ints) -> Ints:
        """Two columns of bits for each span: a Bloom filter of its content words."""
        running = self._subjects_before
        return running.take(stops, axis=0) ^ running.take(starts, axis=0)

    @cached_property
    def _quotes_before(self) -> Ints:
        return bounds_of(self.words.quoted)

    @cached_property
    def _merit_before(self) -> Floats:
        words, grammar = self.words, self.grammar
        of_stem = _FOR_A_WORD + _FOR_A_CONTENT_WORD * grammar.is_content
        of_stem += _FOR_A_FRESH_WORD * self.freshness
        merits = of_stem.take(words.stems)
        merits[self.clauses.agreement & THIRD_PERSONS > 0] += _FOR_A_THIRD_PERSON
        merits[words.letter_stops - words.firsts > _MOST_TOKENS_IN_A_WORD] += _FOR_A_RUN_OF_WORDS
        return np.append(0, merits.cumsum())

    @cached_property
    def _flags_before(self) -> Ints:
        """Eight running counts in one number, a byte each."""
        bytes_of = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.int64)
        return bounds_of(bytes_of.take(self.clauses.agreement))

    @cached_property
    def _subjects_before(self) -> Ints:
        hashes = scramble(np.arange(len(self.grammar.is_content), dtype=np.int64))
        shifts = np.column_stack([hashes >> np.uint64(58), hashes & np.uint64(63)])
        bits = (np.uint64(1) << shifts) * self.grammar.is_content[:, None]
        running = np.zeros((len(self.words) + 1, 2), np.uint64)
        np.bitwise_xor.accumulate(bits.take(self.words.stems, axis=0), out=running[1:])
        return running


_of_text: WeakKeyDictionary[Text, Material] = WeakKeyDictionary()


def material_of(text: Text) -> Material:
    """Shared by all the voices of one corpus."""
    if (material := _of_text.get(text)) is None:
        material = _of_text[text] = Material(text)
    return material
