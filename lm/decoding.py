"""A model one word at a time, as a speech decoder or a single question needs it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

from lm.errors import OptionError
from lm.ngrams.backoff import Backoff
from lm.ngrams.stepping import State
from lm.ngrams.trie import ROOT
from lm.text.batches import line_of, pack
from lm.text.codec import Codec
from lm.text.vocabulary import END, FIRST_WORD, MARKERS, START, UNKNOWN

_MOST_REMEMBERED = 1 << 16
_CHUNK = re.compile(r"[^ \t\r\n\0]+")  # as `Spans` splits


class Decoder:
    def __init__(self, codec: Codec, backoff: Backoff) -> None:
        self._tokenizer = codec.tokenizer
        self._is_verbatim = codec.tokenizer.verbatim
        self.walk = backoff.stepper.walk
        self._opening = START if backoff.trie.order > 1 else ROOT
        self._state_count = backoff.trie.context_count
        self._vocabulary = codec.vocabulary
        self._remembered: dict[str, Sequence[int]] = {}

    @cached_property
    def _id_of(self) -> dict[str, int]:
        tokens = self._vocabulary.tokens
        return dict(zip(tokens[FIRST_WORD:], range(FIRST_WORD, len(tokens)), strict=True))

    def start(self, in_sentence: bool = False) -> State:
        return ROOT if in_sentence else self._opening

    def advance(self, state: State, word: str) -> tuple[float, State]:
        if not ROOT <= state < self._state_count:
            raise _foreign(state)
        scores, state = self.walk(state, self._ids_of_word(word))
        return sum(scores, 0.0), state

    def end(self, state: State) -> float:
        if not ROOT <= state < self._state_count:
            raise _foreign(state)
        return self.walk(state, (END,))[0][0]

    def knows(self, word: str) -> bool:
        return UNKNOWN not in self._ids_of_word(word)

    def encode(self, text: str) -> list[int]:
        """As `Codec.encode` does for one line, without the END."""
        text = line_of(text)
        if self._is_verbatim and "s>" in text:
            text = self._vocabulary.without_boundaries(pack([text])).decode()
        if text.isprintable():
            chunks = text.split()
        else:
            chunks = _CHUNK.findall(text.encode(errors="replace").decode())
        if self._is_verbatim:
            return self._ids_of_tokens(chunks)
        remembered = self._remembered
        if len(remembered) > _MOST_REMEMBERED:
            remembered = self._remembered = {}  # another thread may be reading the old one
        if new := [chunk for chunk in chunks if chunk not in remembered]:
            # In one call, since Okt answers from another process.
            for chunk, tokens in zip(new, self._tokenizer.tokenize(new), strict=True):
                remembered[chunk] = self._ids_of_tokens(tokens.split())
        return [token for chunk in chunks for token in remembered[chunk]]

    def _ids_of_tokens(self, tokens: Iterable[str]) -> list[int]:
        return list(map(self._id_of.get, tokens, repeat(UNKNOWN)))

    def _ids_of_word(self, word: str) -> Sequence[int]:
        """Decoders written for KenLM expect a marker to be the marker, and "" to be unknown."""
        if word in MARKERS and word not in self._id_of:
            return (MARKERS.index(word),)
        if self._is_verbatim and word in self._id_of:
            return (self._id_of[word],)
        return self._remembered.get(word) or self.encode(word) or (UNKNOWN,)


def _foreign(state: State) -> OptionError:
    return OptionError(f"{state} is no state of this model: take one from its start or advance")
