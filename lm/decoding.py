"""A model one word at a time, as a speech decoder or a single question needs it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from lm.errors import OptionError
from lm.ngrams.backoff import Backoff
from lm.ngrams.stepping import State
from lm.text.codec import Codec
from lm.text.vocabulary import END, FIRST_WORD, MARKERS, START, UNKNOWN

_MOST_REMEMBERED = 1 << 16
_AS_SPACES = str.maketrans("\t\r\n\0", "    ")  # where `Spans` splits


class Decoder:
    def __init__(self, codec: Codec, backoff: Backoff) -> None:
        self._tokenizer = codec.tokenizer
        self.walk = backoff.stepper.walk
        self._opening = backoff.stepper.state_after([START])
        self._vocabulary = codec.vocabulary
        self._remembered: dict[str, Sequence[int]] = {}

    @cached_property
    def _id_of(self) -> dict[str, int]:
        tokens = self._vocabulary.tokens
        return dict(zip(tokens[FIRST_WORD:], range(FIRST_WORD, len(tokens)), strict=True))

    def start(self, in_sentence: bool = False) -> State:
        return () if in_sentence else self._opening

    def advance(self, state: State, word: str) -> tuple[float, State]:
        scores, state = self.walk(state, self._remembered.get(word) or self._ids_of_word(word))
        return sum(scores, 0.0), state

    def end(self, state: State) -> float:
        return self.walk(state, (END,))[0][0]

    def knows(self, word: str) -> bool:
        ids = self._remembered.get(word) or self._ids_of_word(word)
        return bool(ids) and UNKNOWN not in ids

    def encode(self, text: str) -> list[int]:
        """As `Codec.encode` does for one line, without the END."""
        if not isinstance(text, str):
            raise OptionError(f"sentences must be strings, not {type(text).__name__}")
        if not text.isprintable():
            text = text.encode(errors="replace").decode().translate(_AS_SPACES)
        chunks = text.split(" ")
        if self._tokenizer.verbatim:
            return self._ids_of_tokens(chunks)
        ids = [self._remembered.get(chunk) for chunk in chunks]
        if None in ids:  # in one call, since Okt answers from another process
            new = [chunk for chunk, known in zip(chunks, ids, strict=True) if known is None]
            found = map(self._learn, new, self._tokenizer.tokenize(new))
            ids = [next(found) if known is None else known for known in ids]
        return list(chain.from_iterable(ids))  # type: ignore[arg-type]

    def _ids_of_tokens(self, tokens: Iterable[str]) -> list[int]:
        id_of = self._id_of.get
        return [id_of(token, UNKNOWN) for token in tokens if token]

    def _ids_of_word(self, word: str) -> Sequence[int]:
        """A marker by itself is the marker, as decoders written for KenLM expect."""
        if word in MARKERS and word not in self._id_of:
            return (MARKERS.index(word),)
        return self._remember(word, self.encode(word))

    def _learn(self, chunk: str, tokens: str) -> Sequence[int]:
        ids = self._ids_of_tokens(tokens.split(" "))
        return ids if chunk in MARKERS else self._remember(chunk, ids)

    def _remember(self, word: str, ids: list[int]) -> Sequence[int]:
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.clear()
        self._remembered[word] = ids
        return ids
