"""What kind of token each id of a vocabulary is, judging by its characters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lm.arrays import Ints, Mask, blocks
from lm.text.tokenizers import JOINER, Tokenizer, has_letters
from lm.text.vocabulary import Vocabulary

_JOINER_BYTES = JOINER.encode()


@dataclass(frozen=True, eq=False)
class TokenKinds:
    tokenizer: Tokenizer
    vocabulary: Vocabulary

    @cached_property
    def characters(self) -> tuple[Ints, Ints]:
        """The code points of all the tokens, a space after each, and the bounds of the tokens."""
        text = self.vocabulary.blob.decode(errors="replace")
        codes = np.frombuffer(text.encode("utf-32-le"), "<i4")
        return codes, np.append(0, (codes == ord(" ")).nonzero()[0] + 1)

    def count_characters(self, test: Callable[[str], object]) -> Ints:
        """How many of each token's characters pass the test."""
        codes, bounds = self.characters
        passes = np.zeros(int(codes.max()) + 1, np.bool_)
        passes[codes] = True  # each distinct character is looked at once
        passes[passes] = [bool(test(chr(code))) for code in passes.nonzero()[0].tolist()]
        counts = np.empty(len(bounds) - 1, np.int32)
        for block in blocks(0, len(counts), 1 << 14):  # or each character would take 12 bytes
            passed = passes.take(codes[bounds[block.start] : bounds[block.stop]])
            counts[block] = np.add.reduceat(passed, bounds[block] - bounds[block.start], dtype=int)
        return counts

    @cached_property
    def is_word(self) -> Mask:
        """Has a letter or a digit."""
        return self.count_characters(has_letters) > 0

    @cached_property
    def joins_left(self) -> Mask:
        return self._has_joiner_at(self.vocabulary.spans.starts)

    @cached_property
    def joins_right(self) -> Mask:
        spans = self.vocabulary.spans
        return self._has_joiner_at(spans.starts + spans.lengths - len(_JOINER_BYTES))

    def _has_joiner_at(self, places: Ints) -> Mask:
        found = np.full(len(places), not self.tokenizer.verbatim)
        for offset, byte in enumerate(_JOINER_BYTES):
            found &= self.vocabulary.spans.data.take(places + offset) == byte
        return found

    @cached_property
    def begins_word(self) -> Mask:
        """Counts as one word of a sentence's length."""
        return self.is_word & ~self.joins_left

    @cached_property
    def is_stop(self) -> Mask:
        """A full stop, question mark or exclamation mark that ends a sentence."""
        stops = np.zeros(len(self.vocabulary), np.bool_)
        tokens = self.vocabulary.tokens
        for token in (~self.is_word & ~self.joins_right).nonzero()[0].tolist():
            mark = tokens[token].strip(JOINER)
            stops[token] = mark in (".", "。", "！", "？") or mark.strip(".…")[-1:] in ("!", "?")
        return stops

    def holds_any(self, characters: str) -> Mask:
        """Which tokens have one of these characters."""
        blob, spans = self.vocabulary.blob, self.vocabulary.spans
        found = np.zeros(len(spans), np.bool_)
        for character in characters:
            gaps = [len(part) for part in blob.split(character.encode())[:-1]]
            places = np.cumsum(np.array(gaps, np.int64) + len(character.encode()))
            found[spans.starts.searchsorted(places, side="right") - 1] = True
        return found
