"""Turns sentences into ids and ids into sentences, for one vocabulary."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lm import spill
from lm.arrays import Ints, Mask, blocks, spread
from lm.keytable import distinct
from lm.text.addresses import in_address
from lm.text.batches import line_of, pack
from lm.text.capitals import ABBREVIATIONS, USUAL, Capitals, FormIndex, capitalise
from lm.text.spans import Spans
from lm.text.token_kinds import TokenKinds
from lm.text.tokenizers import ESCAPED_JOINER, JOINER, Tokenizer, join_tokens
from lm.text.vocabulary import END, FIRST_WORD, UNKNOWN, Vocabulary, escape_markers

_TOKENS_IN_A_BLOCK = 1 << 20
_FEW_BYTES = 2000  # below this, finding the distinct chunks costs more than it saves


def sentence_bounds(ids: Ints) -> Ints:
    """The edges of the sentences in a stream of ids, where END closes each one."""
    if len(ids) <= _TOKENS_IN_A_BLOCK:
        return np.concatenate([[0], (ids == END).nonzero()[0] + 1])
    ends = ((ids[part] == END).nonzero()[0] + (part.start + 1) for part in blocks(0, len(ids)))
    return spill.joined(chain([np.zeros(1)], ends), np.int64)


def token_runs(chunk_tokens: Ints) -> tuple[Ints, Ints]:
    """The start and length of each chunk's tokens, given a sentence for each chunk id."""
    bounds = sentence_bounds(chunk_tokens)
    lengths = np.diff(bounds) - 1
    lengths[END] = 1  # a line's end is an empty sentence, of which the END itself is wanted
    return bounds, lengths


def expand(chunk_ids: Ints, chunk_tokens: Ints) -> Ints:
    """Replaces each chunk by its tokens."""
    starts, lengths = token_runs(chunk_tokens)
    return chunk_tokens.take(spread(starts.take(chunk_ids), lengths.take(chunk_ids)))


def chunk_texts(chunks: Vocabulary) -> list[str]:
    return [""] * FIRST_WORD + chunks.tokens[FIRST_WORD:]


def tokenize_buffer(tokenizer: Tokenizer, buffer: bytes, vocabulary: Vocabulary) -> Ints:
    if tokenizer.verbatim:
        return vocabulary.ids_in(vocabulary.without_boundaries(buffer))
    if len(buffer) < _FEW_BYTES:
        return vocabulary.ids_in(pack(tokenizer.tokenize(buffer.decode().split("\n")[:-1])))
    spans = Spans.of(Vocabulary().blob + buffer)
    firsts, chunk_ids = distinct(spans.fingerprints())
    tokens = tokenizer.tokenize(chunk_texts(Vocabulary(spans.take(firsts).joined())))
    return expand(chunk_ids[FIRST_WORD:], vocabulary.ids_in(pack(tokens)))


@dataclass(frozen=True, eq=False)
class Codec(TokenKinds):
    capitals: Capitals = field(default_factory=Capitals)

    def __post_init__(self) -> None:
        vars(self)["capitals"] = replace(self.capitals, tokenizer=self.tokenizer)

    def encode(self, lines: Sequence[str]) -> Ints:
        """The ids of the lines' tokens, with END after each line."""
        return tokenize_buffer(self.tokenizer, pack(lines), self.vocabulary)

    def token_names(self, lines: Sequence[str]) -> list[list[str]]:
        """Each line's tokens, known or not, spelled as in an exported model."""
        buffer = pack(self.tokenizer.tokenize(list(map(line_of, lines))))
        tokens = Spans.of(self.vocabulary.without_boundaries(buffer)).joined()
        names = escape_markers(b" " + tokens).decode().split("\n")[:-1]
        return [line.split(" ")[1:-1] for line in names]

    def decode(
        self, ids: Ints, opens_sentence: bool = True, cases: Ints | None = None
    ) -> list[str]:
        """Text with its spacing, one string for each END. Its capitals are as `cases` has them, or
        else the voice's usual ones. Either way a line opens as the voice opens its lines."""
        ids = ids.astype(np.intp)
        spellings = self._usual_spellings.take(ids)
        if cases is not None:
            spellings = np.where(cases == USUAL, spellings, ids)
            places, entries = self.form_index.find(ids, cases)
            spellings[places] = len(self.vocabulary) + entries
        is_end = ids == END
        is_spaced = ~(is_end | self.joins_right.take(ids))
        is_spaced[:-1] &= ~(is_end[1:] | self.joins_left.take(ids[1:]))
        pieces = self._pieces.take(2 * spellings + is_spaced)
        if not self.tokenizer.verbatim:
            places = self._opening_words(ids, opens_sentence, cases)
            dotless = repeat(self.tokenizer.has_dotless_i)
            pieces[places] = list(map(capitalise, pieces[places].tolist(), dotless))
        return "".join(pieces.tolist()).split("\n")[:-1]

    def spell(self, ids: Sequence[int]) -> str:
        """A few tokens as they read in the middle of a sentence."""
        spellings, usual = self.form_index.spellings, self._usual_spellings
        tokens = " ".join([spellings[usual[token]] for token in ids])
        return tokens if self.tokenizer.verbatim else join_tokens(tokens)

    def _opening_words(self, ids: Ints, opens_sentence: bool, cases: Ints | None) -> Ints:
        """The places of the words that the voice would capitalise for where they stand."""
        is_end = ids == END
        stops = self.is_stop.take(ids).nonzero()[0]
        is_edge = is_end.copy()
        is_edge[stops] = ~self.is_abbreviation.take(ids.take(stops - 1))
        events = (is_edge | self.is_word.take(ids)).nonzero()[0]
        edges = is_edge.take(events).nonzero()[0]
        # The last END comes round to open the first line.
        edges, places = events.take(edges), events.take(edges + 1, mode="wrap")
        opens = np.where(
            is_end.take(edges),
            opens_sentence and self.capitals.opens_lines,
            self.capitals.follows_stops and (cases is None or cases.take(places) == USUAL),
        )
        found: Ints = places.compress(opens & ~is_edge.take(places))
        return found.compress(~in_address(self, ids).take(found)) if len(found) else found

    def with_capitals(self, capitals: Capitals) -> "Codec":
        """Shares all that is known of the vocabulary alone."""
        codec = copy(self)
        vars(codec)["capitals"] = capitals
        vars(codec).pop("_usual_spellings", None)
        if capitals.abbreviations != self.capitals.abbreviations:
            vars(codec).pop("is_abbreviation", None)
        if capitals.forms != self.capitals.forms:
            vars(codec).pop("form_index", None)
            vars(codec).pop("_pieces", None)
        return codec

    def take(self, ids: Ints) -> "Codec":
        """With no trace of the other tokens, which a saved model must not give away."""
        vocabulary = self.vocabulary.take(ids)
        return Codec(self.tokenizer, vocabulary, self.capitals.within(vocabulary))

    @cached_property
    def form_index(self) -> FormIndex:
        return FormIndex(self.capitals, self.vocabulary)

    @cached_property
    def _usual_spellings(self) -> Ints:
        if self.tokenizer.verbatim:
            return np.arange(len(self.vocabulary))
        return self.form_index.usual_spellings(self.capitals)

    @cached_property
    def _pieces(self) -> NDArray[Any]:
        """Each spelling as it is printed, and then with a space after it."""
        text = "\0".join(self.form_index.spellings)  # no token has a NUL
        if not self.tokenizer.verbatim:
            text = text.replace(JOINER, "").replace(ESCAPED_JOINER, JOINER)
        pieces = np.empty(2 * len(self.form_index.spellings), object)
        pieces[0::2] = text.split("\0")
        pieces[1::2] = (text + " ").replace("\0", " \0").split("\0")
        pieces[2 * END] = "\n"
        return pieces

    @cached_property
    def is_abbreviation(self) -> Mask:
        """A full stop after it ends no sentence."""
        is_abbreviation = np.zeros(len(self.vocabulary), np.bool_)
        is_abbreviation[self.vocabulary.ids_of(ABBREVIATIONS)] = True
        is_abbreviation[self.vocabulary.ids_in(self.capitals.abbreviations)] = True
        is_abbreviation[UNKNOWN] = False
        return is_abbreviation
