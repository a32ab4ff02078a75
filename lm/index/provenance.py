"""Where text comes from: where a phrase occurs, and which runs a sentence is made of."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import regex

from lm.arrays import Ints, Mask
from lm.errors import OptionError
from lm.index.scanning import runs_on, scan
from lm.index.suffix_array import LONGEST_RUN, TextIndex
from lm.text.tokenizers import JOINER, has_letters
from lm.text.vocabulary import END

_CONTEXT_TOKENS = 25  # on each side of a phrase, in a sentence longer than that
_CONTEXT_CHARACTERS = 80  # the same, for a phrase found by its letters


@dataclass(frozen=True)
class Occurrence:
    before: str  # the sentence around the phrase, as the model reads it
    match: str
    after: str
    sentence: int  # counted from 1
    labels: dict[str, str]

    @property
    def place(self) -> str:
        """Such as `Juliet, Romeo and Juliet`."""
        names = [*self.labels.values(), f"sentence {self.sentence:,}"]
        return ", ".join(names[:-1] if len(self.labels) > 1 else names)


@dataclass(frozen=True)
class Found:
    count: int
    occurrences: list[Occurrence]  # the first few


@dataclass(frozen=True)
class Run:
    text: str
    count: int  # how often the corpus has these words in a row
    origin: Occurrence | None  # the first time; None for words that it does not have

    @property
    def place(self) -> str:
        """Such as `Juliet, Romeo and Juliet, and 2 more`."""
        if self.origin is None:
            return "not in the corpus"
        return self.origin.place + (f", and {self.count - 1:,} more" if self.count > 1 else "")


class Provenance:
    def __init__(self, index: TextIndex) -> None:
        self._index = index
        self._text = index.text

    def find(self, phrase: str, limit: int, label: str | None) -> Found:
        codec = self._text.codec
        if not has_letters(phrase):
            raise OptionError("give at least one word to find")
        among = self._text.labels.matching(label) if label else np.ones(len(self._text), np.bool_)
        if codec.tokenizer.cuts_words or runs_on(phrase):
            return self._find_letters(phrase, limit, among)
        words = codec.vocabulary.ids_of_names(
            list(filter(has_letters, codec.token_names([phrase])[0]))
        )
        if len(words) >= LONGEST_RUN:
            raise OptionError(f"a phrase to find has at most {LONGEST_RUN - 1:,} tokens")
        places = self._index.occurrences(words)
        if label:
            sentences = self._text.bounds.searchsorted(self._index.places[places], "right") - 1
            places = places[among[sentences]]
        return Found(len(places), [self._show(place, len(words)) for place in places[:limit]])

    def _find_letters(self, phrase: str, limit: int, among: Mask) -> Found:
        if not self._text.codec.tokenizer.verbatim:
            phrase = unicodedata.normalize("NFC", phrase)
        matches = scan(self._text, phrase, among)
        shown = []
        for sentence, match in islice(matches, limit):
            before, after = match.string[: match.start()], match.string[match.end() :]
            before = "…" * (len(before) > _CONTEXT_CHARACTERS) + before[-_CONTEXT_CHARACTERS:]
            after = after[:_CONTEXT_CHARACTERS] + "…" * (len(after) > _CONTEXT_CHARACTERS)
            labels = self._text.labels.of_sentence(sentence)
            shown.append(Occurrence(before, match[0], after, sentence + 1, labels))
        return Found(len(shown) + sum(1 for _ in matches), shown)

    def explain(self, sentence: str, tokenize: Callable[[str], list[str]]) -> list[Run]:
        """Cuts a sentence, from the left, into the longest runs that the corpus has."""
        words, offsets = self._locate_words(sentence, tokenize)
        starts = np.arange(len(words))
        lengths, _ = self._index.longest_runs(words, starts, np.full(len(words), len(words)))
        runs = []
        start = 0
        while start < len(words):
            stop = start + max(1, int(lengths[start]))
            places = self._index.occurrences(words[start:stop])
            origin = self._show(places[0], stop - start) if len(places) else None
            runs.append(Run(sentence[offsets[start] : offsets[stop]], len(places), origin))
            start = stop
        return runs

    def _locate_words(
        self, sentence: str, tokenize: Callable[[str], list[str]]
    ) -> tuple[Ints, list[int]]:
        """The corpus's ids of the words, and the places at which the sentence can be cut."""
        words, offsets = [], []
        for chunk in regex.finditer(r"[^ \t\r\n\0]+", sentence):
            position = 0
            for number, token in enumerate(filter(has_letters, tokenize(chunk[0]))):
                piece = token.strip(JOINER).lower()
                found = chunk[0].lower().find(piece, position)
                words.append(token)
                offsets.append(chunk.start() + (max(found, position) if number else 0))
                position = found + len(piece) if found >= 0 else position
        return self._text.codec.vocabulary.ids_of(words), [0, *offsets[1:], len(sentence)]

    def _show(self, place: int, length: int) -> Occurrence:
        text = self._text
        start, stop = self._index.places[place], self._index.places[place + length - 1] + 1
        sentence = int(text.bounds.searchsorted(start, side="right")) - 1
        opening, closing = text.bounds[sentence], text.bounds[sentence + 1] - 1
        first, last = max(opening, start - _CONTEXT_TOKENS), min(closing, stop + _CONTEXT_TOKENS)
        up_to_start, up_to_stop, whole = (
            text.codec.decode(np.append(text.ids[first:end], [END]), first == opening)[0]
            for end in (start, stop, last)
        )
        match = up_to_stop[len(up_to_start) :].lstrip()
        before = "…" * int(first > opening) + up_to_stop[: len(up_to_stop) - len(match)]
        after = whole[len(up_to_stop) :] + "…" * int(last < closing)
        return Occurrence(before, match, after, sentence + 1, text.labels.of_sentence(sentence))
