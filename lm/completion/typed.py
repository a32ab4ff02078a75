"""Reads a half-typed line. It never starts Java: Korean is cut as the corpus cut it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from lm.ngrams.backoff import Backoff
from lm.ngrams.trie import ROOT
from lm.text.tokenizers import JOINER, clean, has_letters, mark_spacing, word_pieces
from lm.text.vocabulary import END, START, UNKNOWN
from lm.words.lexicon import Lexicon
from lm.words.remembering import remembering

_CHARACTERS_THAT_MATTER = 300
_LONGEST_MORPHEME = 7
_LONGEST_RUN = 40
_LOG10_OF_A_NEW_MORPHEME = -8.0  # and half as much again for each of its letters
# (?r) searches from the end of the line.
_LAST_WORD = regex.compile(
    r"(?r)(?:(?<![\p{L}\p{N}])['’])?[\p{L}\p{N}](?:['’-]?[\p{L}\p{N}\p{M}])*['’-]?\Z"
)
_LAST_CHUNK = regex.compile(r"(?r)[^ \t\r\n\0]+\Z")
_LEADS_INTO_A_WORD = regex.compile(
    r"""(?rx)(?:
        (?<![:;=]-?)\p{Ps} | [\p{Pi}¿¡]       # an opening mark, but no smiley's mouth
      | (?<![^\s\p{Ps}\p{Pi}:])["']+         # a straight quote with nothing to close on
      | (?<=[\p{L}\p{N}])(?:\p{Pd}+|/)       # well- and/
    )\Z"""
)


class Typed(NamedTuple):
    head: str  # the line up to the word being typed
    fragment: str  # that word so far; empty after a space or punctuation
    history: list[int]  # the tokens of the head's last sentence, from START


class Suggestion(NamedTuple):
    word: str
    tokens: Sequence[int]
    probability: float
    corrected: bool = False
    guessed: bool = False


class LineReader:
    def __init__(self, lexicon: Lexicon, backoff: Backoff) -> None:
        self._lexicon = lexicon
        self._codec = lexicon.codec
        self._backoff = backoff
        # A line is read again at every keystroke.
        self.tokens_of = remembering(self._tokens_of, 1 << 14)
        self._context_of = remembering(self._without_unknown_marks, 1 << 14)
        self._closes = remembering(self._usually_ends_a_sentence, 1 << 14)

    def read(self, line: str) -> Typed:
        tail = line[-_CHARACTERS_THAT_MATTER:]
        found = (_LAST_CHUNK if self._codec.tokenizer.verbatim else _LAST_WORD).match(tail)
        fragment = found[0] if found else ""
        if fragment[:1] in ("'", "’"):
            clipped = self._lexicon.beginning_with(self._lexicon.keys(fragment))
            if clipped.start == clipped.stop and not self._codec.tokenizer.verbatim:
                fragment = fragment[1:]  # it was an opening quote
        head = line[: len(line) - len(fragment)]
        if fragment and head[-1:].strip():
            return Typed(head, fragment, self.history(head, word_follows=True))
        return Typed(head, fragment, self.history(head))

    def leads_into_a_word(self, text: str) -> bool:
        """Whether the text ends in a mark that the next word touches, as `(` does."""
        return not self._codec.tokenizer.verbatim and bool(_LEADS_INTO_A_WORD.match(text))

    def history(self, text: str, word_follows: bool = False) -> list[int]:
        # With a word after it, the quote in `"Wh` is read as one that opens.
        stand_in = "x" * (word_follows or self.leads_into_a_word(text))
        chunks = (text[-_CHARACTERS_THAT_MATTER:] + stand_in).split()
        tokens = [token for chunk in chunks for token in self._context_of(chunk)]
        start = stop = len(tokens) - len(stand_in)
        while start > 0 and not self._closes(tokens[start - 1]):
            start -= 1
        while 0 < start < stop and self._codec.joins_left[tokens[start]]:
            start += 1  # the quote in `home."` belongs to the sentence before
        return [START, *tokens[start:stop]]

    def _usually_ends_a_sentence(self, token: int) -> bool:
        if not self._codec.is_stop[token]:
            return False
        scores, _ = self._backoff.stepper.walk(ROOT, (token, END))
        return bool(scores[-1] > np.log10(0.5)) or self._backoff.trie.order == 1

    def _tokens_of(self, chunk: str) -> tuple[int, ...]:
        return tuple(self._codec.vocabulary.ids_of(self.tokenize(chunk)).tolist())

    def _without_unknown_marks(self, chunk: str) -> tuple[int, ...]:
        """An emoji should not make the model forget the words before it."""
        ids = self.tokens_of(chunk)
        if UNKNOWN not in ids or self._codec.tokenizer.verbatim:
            return ids
        pairs = zip(ids, self.tokenize(chunk), strict=False)
        return tuple(number for number, token in pairs if number != UNKNOWN or has_letters(token))

    def tokenize(self, chunk: str) -> list[str]:
        tokenizer = self._codec.tokenizer
        if tokenizer.name == "okt":
            runs = (word_pieces(part) for part in clean(chunk.lower()))
            marked = [mark_spacing([p for run in part for p in self._cut(run)]) for part in runs]
        else:
            marked = tokenizer.tokenize([chunk])
        return [token for tokens in marked for token in tokens.split(" ")]

    def _cut(self, run: str) -> list[str]:
        """As in the corpus where the word is there, else into the likeliest known morphemes."""
        vocabulary = self._codec.vocabulary
        if not has_letters(run):
            return [run]
        if (word := self._lexicon.find(run)) is not None:
            return [
                vocabulary.tokens[token].strip(JOINER) for token in self._lexicon.words.row(word)
            ]
        if len(run) > _LONGEST_RUN:
            return [run[:-_LONGEST_RUN], *self._cut(run[-_LONGEST_RUN:])]
        cuts = [
            (start, stop)
            for stop in range(1, len(run) + 1)
            for start in range(max(0, stop - _LONGEST_MORPHEME), stop)
        ]
        ids = vocabulary.ids_of(JOINER * (start > 0) + run[start:stop] for start, stop in cuts)
        if_new = [_LOG10_OF_A_NEW_MORPHEME * (1 + (stop - start) / 2) for start, stop in cuts]
        scores = np.where(ids == UNKNOWN, if_new, self._backoff.log10[ids])
        best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}  # by how much is cut
        for (start, stop), score in zip(cuts, scores.tolist(), strict=True):
            if stop not in best or best[start][0] + score > best[stop][0]:
                best[stop] = (best[start][0] + score, [*best[start][1], run[start:stop]])
        return best[len(run)][1]
