"""What else the writer of a chunk (what stands between two spaces) could have meant by it."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex

from lm.arrays import largest
from lm.completion.loose import split_elision
from lm.fixing.slips import Neighbours, log10_of_slip
from lm.fixing.spacing import has_hangul
from lm.ngrams.backoff import Backoff, exp10, log10
from lm.text.tokenizers import UNSPACED_SCRIPTS
from lm.text.vocabulary import FIRST_WORD, UNKNOWN
from lm.words.forms import WordForms
from lm.words.keys import keystrokes
from lm.words.lexicon import Lexicon
from lm.words.spelling import Speller

LOG10_OF_IMPOSSIBLE = -12.0  # in place of -inf, so that the rest of a line still counts

# The log10 odds that a word has each fault. They are tuned, and so also make up for the speller,
# which overrates near misses.
_SLIP = 0.0
_SLIP_INTO_ANOTHER_WORD = -0.6
_SLIP_IN_A_SHORT_WORD = -0.5  # besides those
_SLIP_IN_WHAT_MAY_BE_A_NAME = -2.0  # likewise
_SLIP_IN_KOREAN = -3.0
_MISSING_SPACE = -1.8
_NEXT_MISSING_SPACE = -0.5
_STRAY_SPACE = -2.5

_MOST_THAT_CONTEXT_ADDS = 3.5  # log10; a reading further behind is not worth scoring
_LOG10_OF_MANY_NEW_WORDS = -0.7
_CAUTION = 3
_SPELLER_ORDER = 6
_WORDS_CONSIDERED = 100_000  # the likeliest; a rare word is seldom what a slip meant
_KOREAN_WORDS_CONSIDERED = 10_000
_SHORT_WORD = 3
_LONGEST_WORD = 24
_LONGEST_RUN = 500  # of words without their spaces

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’-]\p{L}[\p{L}\p{M}]*)*")
_NOT_PROSE = regex.compile(r"[\d@#/\\=<>`]|\w[._:(]\w")  # a number, an address or code
# A lone jamo is slang, and a run of a script without spaces is no word.
_NO_SLIP_TO_FIND = regex.compile(f"[ㄱ-ㅣ{UNSPACED_SCRIPTS}]")
_MARKS = regex.compile(r"['-]")
_PUNCTUATION = "\"'“”‘()[].,;:!?…"


class Alternative(NamedTuple):
    """`chunk[start:stop]` could be `text`."""

    start: int
    stop: int
    text: str
    log10: float  # the odds of it, apart from what the model makes of the two chunks' tokens
    only_opening: bool  # it has a capital, so in mid-sentence it is a name


class Reader:
    def __init__(self, lexicon: Lexicon, backoff: Backoff) -> None:
        self._tokenizer = lexicon.codec.tokenizer
        unigrams = np.maximum(backoff.log10[backoff.trie.level(1)], LOG10_OF_IMPOSSIBLE)
        alone = np.maximum(log10(lexicon.probabilities(backoff)), LOG10_OF_IMPOSSIBLE)
        order = largest(alone, len(alone))
        spelled = lexicon.spell_many(order)
        words = self._fold("\n".join(spelled)).split("\n") if spelled else []
        self._names = {word for word, usual in zip(words, spelled, strict=True) if word != usual}
        # Backwards, so that the likeliest of two spellings stays.
        self._log10_of = dict(zip(words[::-1], alone.take(order[::-1]).tolist(), strict=True))
        self._without_apostrophes = {word.replace("'", "") for word in words if "'" in word}
        self._targets = [
            word
            for rank, word in enumerate(words[:_WORDS_CONSIDERED])
            if len(word) <= _LONGEST_WORD
            and (rank < _KOREAN_WORDS_CONSIDERED or not has_hangul(word))
        ]
        self._keys = [keystrokes(word) for word in self._targets]
        self._neighbours = Neighbours(self._keys)
        # Good-Turing: new words are about as likely as the rarest known ones together.
        known = unigrams[FIRST_WORD:]
        self._log10_of_new = math.log10(
            exp10(known[known < known.min(initial=0) + 0.15]).sum() or 1
        )
        # A small corpus lacks even common words, which the speller cannot know to be common.
        self._log10_of_new += _CAUTION * max(0, self._log10_of_new - _LOG10_OF_MANY_NEW_WORDS)
        self._log10_of_unknown = float(unigrams[UNKNOWN])

    def _fold(self, word: str) -> str:
        return self._tokenizer.lower(word).replace("’", "'")

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._targets, _SPELLER_ORDER)

    @cached_property
    def _forms(self) -> WordForms:
        return WordForms(self._targets)

    def readings(self, chunks: Sequence[str]) -> list[list[Alternative]]:
        suspects = [[] if _NOT_PROSE.search(c) else list(_WORD.finditer(c)) for c in chunks]
        words = {self._fold(found[0]) for in_chunk in suspects for found in in_chunk}
        surcharges = self._surcharges([word for word in words if word not in self._log10_of])
        meanings = {word: self._meanings(word, surcharges.get(word, 0.0)) for word in words}
        return [
            [
                reading
                for found in in_chunk
                for meant, log10 in meanings[self._fold(found[0])]
                if (reading := self._as_typed(found, meant, log10))
            ]
            for in_chunk in suspects
        ]

    def joined(self, left: str, right: str) -> float | None:
        """The odds that the space between two chunks cuts a word, as in an `Alternative`."""
        if not (left[-1].isalpha() and right[0].islower()):
            return None
        word = self._fold(left + right).strip(_PUNCTUATION)
        if word not in self._log10_of or _NOT_PROSE.search(left + right):
            return None
        halves = [self._fold(half).strip(_PUNCTUATION) for half in (left, right)]
        new = [half for half in halves if half not in self._log10_of]
        return _STRAY_SPACE - sum(self._surcharges(new).values())

    def _surcharges(self, new_words: list[str]) -> dict[str, float]:
        """What each costs beyond the unknown token, which stands for all new words at once."""
        if self._tokenizer.cuts_words or not new_words:  # then the tokens spell the word
            return {}
        as_form = np.array([self._forms.like(word).get(word, 0.0) for word in new_words])
        chances = exp10(self._speller.log10(new_words).astype(np.float64))
        chances += as_form / len(self._targets)
        costs = self._log10_of_new + log10(chances + 1e-300)
        return dict(zip(new_words, (costs - self._log10_of_unknown).tolist(), strict=True))

    def _meanings(self, word: str, surcharge: float) -> list[tuple[str, float]]:
        own = self._log10_of.get(word)
        keys = keystrokes(word)
        is_korean = keys != word
        if (is_korean and own is not None) or _NO_SLIP_TO_FIND.search(word):
            return []
        if own is None and (word in self._without_apostrophes or self._is_elided(word)):
            return []
        slip = _SLIP if own is None else _SLIP_INTO_ANOTHER_WORD
        if is_korean:
            slip = _SLIP_IN_KOREAN
        elif len(keys) <= _SHORT_WORD:
            slip += _SLIP_IN_A_SHORT_WORD
        least = (self._log10_of_unknown + surcharge if own is None else own) - slip
        least -= _MOST_THAT_CONTEXT_ADDS
        found = (
            [] if own is not None or is_korean or self._tokenizer.cuts_words else self._splits(word)
        )
        marks = _MARKS.findall(word)
        for neighbour in self._neighbours.of(keys) if len(keys) <= _LONGEST_WORD else ():
            meant = self._targets[neighbour]
            if meant == word or (alone := self._log10_of[meant]) - 1 < least:
                continue
            log10 = log10_of_slip(keys, self._keys[neighbour])
            if log10 is None or alone + log10 < least or _MARKS.findall(meant) != marks:
                continue
            if _WORD.fullmatch(meant):
                found.append((meant, slip + log10))
        return [(meant, log10 - surcharge) for meant, log10 in sorted(found)]

    def _is_elided(self, word: str) -> bool:
        return split_elision(word)[1] in self._log10_of

    def _splits(self, run: str) -> list[tuple[str, float]]:
        """The likeliest way to cut a run into known words, and every way to cut it in two."""
        if len(run) > _LONGEST_RUN:
            return []
        log10_of = self._log10_of
        best = {0: (0.0, "")}  # by how much is cut
        for start in range(len(run)):
            if start in best:
                so_far, words = best[start]
                for stop in range(start + 1, min(start + _LONGEST_WORD, len(run)) + 1):
                    if (word := run[start:stop]) in log10_of:
                        cut = (so_far + log10_of[word], f"{words} {word}")
                        best[stop] = max(best.get(stop, cut), cut)
        if len(run) not in best:
            return []
        halves = (
            f"{run[:cut]} {run[cut:]}"
            for cut in best
            if run[:cut] in log10_of and run[cut:] in log10_of
        )
        return [
            (words, _MISSING_SPACE + (words.count(" ") - 1) * _NEXT_MISSING_SPACE)
            for words in {best[len(run)][1][1:], *halves}
            if not regex.search(r" ['-]|['-] ", words)
        ]

    def _as_typed(self, found: "regex.Match[str]", meant: str, log10: float) -> Alternative | None:
        """With the capitals and apostrophes of what was typed."""
        typed = found[0]
        has_capital = typed[0] != typed[0].lower()
        if meant.replace(" ", "") == self._fold(typed) and len(typed) == len(self._fold(typed)):
            letters = iter(typed)
            text = " ".join("".join(islice(letters, len(word))) for word in meant.split())
        elif typed[1:] != typed[1:].lower() or (has_capital and meant in self._names):
            return None
        else:
            text = meant.replace("'", "’") if "’" in typed else meant
            text = self._tokenizer.upper(text[0]) + text[1:] if has_capital else text
        if typed[1:] != typed[1:].lower() and text.count(" ") < 2:  # iPhone, NASA
            return None
        log10 += has_capital * _SLIP_IN_WHAT_MAY_BE_A_NAME
        return Alternative(*found.span(), text, log10, has_capital)
