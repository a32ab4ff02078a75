"""A stream of tokens seen as whole words, each with the punctuation that follows it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from lm.arrays import Ints, Mask, bounds_of, hash_runs, spread
from lm.ragged import Ragged
from lm.text.codec import Codec, sentence_bounds
from lm.text.tokenizers import JOINER, UNSPACED_SCRIPTS
from lm.text.vocabulary import END, FIRST_WORD, UNKNOWN

# The pause after a word, weakest first.
RUNS_ON, COMMA, COLON, SEMICOLON, STOP, SENTENCE_END = range(6)
_PAUSES = {
    COMMA: regex.compile(r"[,，、،—–]|--|^-$"),
    COLON: regex.compile(r"^[:：]$|\w:$"),
    SEMICOLON: regex.compile(r"^[;；؛]$|\w;$"),
    STOP: regex.compile(r"[\p{Sentence_Terminal}…]\W*$"),
}
_DASH = regex.compile(r"(?:[—–]|--)$")
_ASKS = regex.compile(r"[?？؟]\W*$")
_QUOTES = regex.compile(r"""^['`]+$|["“”«»「」『』„_]""")
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")
_Value = TypeVar("_Value", bound=np.generic)


class Marks:
    """What each token of a vocabulary does to the word that it belongs to."""

    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self.has_letters = codec.is_word.copy()
        self.has_letters[:FIRST_WORD] = False
        self.has_letters[UNKNOWN] = True
        self.begins_word = self.has_letters & ~codec.joins_left
        if codec.tokenizer.name == "chars":  # with no spaces to go by, a character is a word
            self.begins_word |= tokens_where(codec, _UNSPACED.search, self.has_letters)
        # The `whitespace` tokenizer leaves punctuation on its word.
        marks = ~self.has_letters | codec.tokenizer.verbatim
        marks[:FIRST_WORD] = False
        self.pause = np.zeros(len(marks), np.uint8)
        for pause, pattern in _PAUSES.items():
            self.pause[tokens_where(codec, pattern.search, marks)] = pause
        self.pause[END] = SENTENCE_END
        self.asks = tokens_where(codec, _ASKS.search, marks)
        self.breaks_off = tokens_where(codec, _DASH.search, marks)
        self.is_quote = tokens_where(codec, _QUOTES.search, marks)
        self.is_sign = (
            marks & codec.joins_right & ~codec.joins_left & ~self.is_quote & (self.pause == 0)
        )


def tokens_where(codec: Codec, holds: Callable[[str], object], among: Mask) -> Mask:
    """`holds` is given each of those tokens without its joiners."""
    text = " ".join(compress(codec.vocabulary.tokens, among.tolist())).replace(JOINER, "")
    found = among.copy()
    found[among] = np.fromiter(map(bool, map(holds, text.split(" "))), np.bool_, among.sum())
    return found


@dataclass(frozen=True, eq=False)
class Words:
    """Every array has one entry for each word. A span of words is `start:stop`."""

    ids: Ints  # the tokens: sentences, each closed by END
    starts: Ints  # where the word starts in `ids`, with any sign before it, such as `$` or `#`
    firsts: Ints  # where its letters start
    letter_stops: Ints  # where its letters stop
    stops: Ints  # where its punctuation stops, short of any quote and of END
    pauses: Ints
    asks: Mask  # a question mark follows
    quoted: Mask  # a quotation mark follows

    @classmethod
    def of(cls, ids: Ints, marks: Marks, unbroken: Mask | None = None) -> "Words":
        """Each run of `unbroken` tokens, such as a link, is one word."""
        begins = marks.begins_word.take(ids)
        is_marked = (~marks.has_letters | (marks.pause > 0)).take(ids)
        if unbroken is not None and unbroken.any():
            begins = np.where(unbroken, ~shifted(unbroken, 1), begins)
            is_marked &= ~unbroken
        firsts, places = begins.nonzero()[0].astype(np.int32), is_marked.nonzero()[0]
        owners = firsts.searchsorted(places, "right") - 1
        # What stands before a sentence's first word belongs to no word.
        ends_before = bounds_of(ids == END)
        is_owned = owners >= 0
        is_owned[is_owned] = ends_before[places[is_owned]] == ends_before[firsts[owners[is_owned]]]
        places, owners = places[is_owned], owners[is_owned]
        tokens = ids.take(places)

        def first_place(among: Mask, default: Ints) -> Ints:
            found = default.copy()
            found[owners[among][::-1]] = places[among][::-1]
            return found

        starts = firsts - marks.is_sign.take(ids[firsts - 1])
        nexts = np.append(starts[1:], np.int32(len(ids)))[: len(firsts)]
        is_mark = ~marks.has_letters.take(tokens)
        strengths = marks.pause.take(tokens)
        strengths *= (strengths != STOP) | ~marks.codec.is_abbreviation.take(ids[places - 1])
        pauses = np.zeros(len(firsts), np.uint8)
        np.maximum.at(pauses, owners, strengths)
        asks, quoted = np.zeros((2, len(firsts)), np.bool_)
        asks[owners[marks.asks.take(tokens)]] = True
        quoted[owners[marks.is_quote.take(tokens)]] = True
        stops = first_place((marks.is_quote.take(tokens) & is_mark) | (tokens == END), nexts)
        return cls(ids, starts, firsts, first_place(is_mark, nexts), stops, pauses, asks, quoted)

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def stems(self) -> Ints:
        """The first token: the word itself or, in Korean, the word less its particles."""
        return self.ids.take(self.firsts)

    @cached_property
    def endings(self) -> Ints:
        """The last token with letters."""
        return self.ids.take(self.letter_stops - 1)

    @cached_property
    def forms(self) -> Ints:
        """A number that equal words share, and others nearly never."""
        forms = self.stems.copy()
        longer = (self.letter_stops - self.firsts > 1).nonzero()[0]
        if len(longer):
            lengths = (self.letter_stops - self.firsts).take(longer)
            tokens = self.ids.take(spread(self.firsts.take(longer), lengths))
            forms[longer] = hash_runs(tokens, bounds_of(lengths)) & 0x3FFFFFFF | 0x40000000
        return forms

    @cached_property
    def pauses_before(self) -> Ints:
        return shifted(self.pauses, 1, SENTENCE_END)

    def by_sentence(self) -> Ragged:
        """Each sentence's `forms`."""
        return Ragged(self.forms, self.firsts.searchsorted(sentence_bounds(self.ids)))

    @cached_property
    def sentences(self) -> Ints:
        """The number of each word's sentence."""
        return bounds_of(self.ids == END).take(self.firsts).astype(np.int32)


def shifted(values: NDArray[_Value], by: int, fill: int = 0) -> NDArray[_Value]:
    """Each word's neighbour's value: that of the word before for 1, and after for -1."""
    moved = np.full(len(values), fill, values.dtype)
    kept = max(len(values) - abs(by), 0)
    if by > 0:
        moved[by:] = values[:kept]
    else:
        moved[:kept] = values[-by:]
    return moved


@dataclass(frozen=True, eq=False)
class Runs:
    """Words divided into runs, such as clauses."""

    bounds: Ints  # run i is the words `bounds[i] : bounds[i + 1]`
    of_word: Ints  # the run that each word is in

    @classmethod
    def opening_at(cls, opens: Mask) -> "Runs":
        bounds = np.append(opens.nonzero()[0], len(opens)).astype(np.int32)
        return cls(bounds, opens.cumsum(dtype=np.int32) - 1)

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    @property
    def stops(self) -> Ints:
        return self.bounds[1:]

    def start_of(self, words: Ints) -> Ints:
        return self.starts.take(self.of_word.take(words))

    def stop_of(self, words: Ints) -> Ints:
        return self.stops.take(self.of_word.take(words))

    def seen_before(self, flags: Mask) -> Mask:
        """For each word, whether an earlier one of its run has the flag."""
        running = flags.cumsum(dtype=np.int32) - flags
        seen: Mask = running > running.take(self.starts).take(self.of_word)
        return seen
