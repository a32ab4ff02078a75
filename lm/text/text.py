"""A tokenized corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lm import spill
from lm.arrays import Ints, Mask, blocks, blocks_of_runs, bounds_of, scramble
from lm.derived import Indexes
from lm.errors import LmError
from lm.text.capitals import Capitals
from lm.text.codec import Codec, sentence_bounds
from lm.text.habits import with_habits
from lm.text.labels import Labels
from lm.text.structure import Structure
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary


def count_ids(ids: Ints, size: int) -> Ints:
    counts = np.zeros(size, np.int64)
    for block in blocks(0, len(ids), max(size, 1 << 20)):  # bincount copies its input to 64 bits
        counts += np.bincount(ids[block], minlength=size)
    return counts


@dataclass(frozen=True, eq=False)
class Text:
    codec: Codec
    ids: Ints  # int32: every sentence's tokens, each sentence closed by END
    labels: Labels
    stored_structure: Structure | None = None
    notes: tuple[str, ...] = ()  # on how it was read
    cases: Ints | None = None  # uint8, for each id: as `Capitals` has them. None if not known

    @classmethod
    def concatenate(cls, parts: "Sequence[Text]") -> "Text":
        codec, new_ids = merge_codecs([part.codec for part in parts], [p.counts for p in parts])
        pieces = (
            new.take(part.ids[block])
            for new, part in zip(new_ids, parts, strict=True)
            for block in blocks(0, len(part.ids))
        )
        ids = spill.joined(pieces, np.int32)
        columns = [part.labels.columns for part in parts]
        labels = Labels.concatenate(columns, [len(part) for part in parts])
        structure = Structure.concatenate([part.structure for part in parts])
        known = [part.cases for part in parts if part.cases is not None]
        cases = spill.joined(known, np.uint8) if len(known) == len(parts) else None
        return cls(codec, ids, labels, structure, cases=cases)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def indexes(self) -> Indexes:
        return Indexes()

    @cached_property
    def bounds(self) -> Ints:
        return sentence_bounds(self.ids)

    @cached_property
    def structure(self) -> Structure:
        return self.stored_structure or Structure.of(len(self), len(self.ids))

    def has_sentences_of(self, other: "Text") -> bool:
        same_words = self.codec.vocabulary.blob == other.codec.vocabulary.blob
        return same_words and np.array_equal(self.ids, other.ids)

    @cached_property
    def counts(self) -> Ints:
        return count_ids(self.ids, len(self.codec.vocabulary))

    def lengths(self, sentences: slice) -> Ints:
        """In ids, of which END is one."""
        return np.diff(self.bounds[sentences.start : sentences.stop + 1])

    def _blocks(self) -> Iterator[tuple[slice, slice]]:
        """Some ids at a time, and the sentences that they are."""
        for tokens in blocks_of_runs(self.bounds):
            yield tokens, slice(*self.bounds.searchsorted([tokens.start, tokens.stop]).tolist())

    def sum_by_sentence(self, value_of_id: Ints | Mask) -> Ints:
        sums = spill.zeros(len(self), np.int64)
        for tokens, sentences in self._blocks():
            values, starts = value_of_id.take(self.ids[tokens]), self.bounds[sentences]
            sums[sentences] = np.add.reduceat(values, starts - tokens.start, dtype=np.int64)
        return sums

    def tokens_of(self, sentences: Mask) -> Mask:
        chosen = spill.zeros(len(self.ids), np.bool_)
        for tokens, block in self._blocks():
            chosen[tokens] = sentences[block].repeat(self.lengths(block))
        return chosen

    def select(self, sentences: Mask) -> "Text":
        """These sentences, with a vocabulary of only their tokens, and their own capitals."""
        tokens = self.tokens_of(sentences)
        codec = self.codec_for(sentences)
        chosen = Text(
            codec if self.cases is None else codec.with_capitals(codec.capitals.in_use()),
            spill.compress(self.ids, tokens),
            self.labels.select(sentences),
            self.structure.select(sentences, tokens),
            cases=None if self.cases is None else spill.compress(self.cases, tokens),
        )
        return chosen.keep_tokens(chosen.counts > 0)

    def codec_for(self, sentences: Mask) -> Codec:
        """The same vocabulary, with the capitals of these sentences' voice."""
        if self.cases is None:
            return self.codec
        tokens = self.tokens_of(sentences)
        structure = self.structure.select(sentences, tokens)
        ids, cases = spill.compress(self.ids, tokens), spill.compress(self.cases, tokens)
        return with_habits(self.codec, ids, cases, structure)

    def ids_of(self, sentences: Mask) -> Ints:
        return spill.compress(self.ids, self.tokens_of(sentences))

    def keep_tokens(self, kept: Mask) -> "Text":
        """The same sentences, with every other token as UNKNOWN."""
        kept = kept | (np.arange(len(kept)) < FIRST_WORD)
        new_ids = np.where(kept, kept.cumsum() - 1, UNKNOWN).astype(np.int32)
        return replace(
            self, codec=self.codec.take(kept.nonzero()[0]), ids=spill.take(new_ids, self.ids)
        )

    def ids_for(self, vocabulary: Vocabulary) -> Ints:
        return spill.take(vocabulary.translate(self.codec.vocabulary), self.ids)

    def sample(self, count: int) -> list[str]:
        """At most this many sentences, evenly spaced."""
        return self.codec.decode(self.ids_of(np.arange(len(self)) % -(-len(self) // count) == 0))

    def held_out(self, tenth: int = 0) -> Mask:
        """One tenth, roughly, of the sentences, chosen by their characters alone.

        So duplicates fall on one side, and every tokenizer holds out the same sentences.
        """
        byte_values = scramble(np.arange(256, dtype=np.uint64)).view(np.int64)
        byte_values[ord("A") : ord("Z") + 1] = byte_values[ord("a") : ord("z") + 1]
        spans = self.codec.vocabulary.spans
        running = bounds_of(byte_values.take(spans.data))
        token_values = running[spans.starts + spans.lengths] - running[spans.starts]
        joiners = self.codec.joins_left.astype(np.int64) + self.codec.joins_right
        token_values -= joiners * byte_values[list(JOINER.encode())].sum()
        sums = self.sum_by_sentence(token_values)
        hashes = spill.computed(len(sums), np.uint64, lambda block: scramble(sums[block]))
        held: Mask = spill.computed(
            len(sums), np.bool_, lambda block: hashes[block] % np.uint64(10) == tenth
        )
        if not held.any() or held.all():
            held = hashes == hashes.min()
        return held


def merge_codecs(codecs: Sequence[Codec], counts: Sequence[Ints]) -> tuple[Codec, list[Ints]]:
    """One codec for several, given their token counts, and the new ids of each one's tokens."""
    names = sorted({codec.tokenizer.name for codec in codecs})
    if len(names) > 1:
        raise LmError(f"these use different tokenizers ({', '.join(names)}): choose one for all")
    vocabulary, new_ids = Vocabulary.union([codec.vocabulary for codec in codecs])
    totals = np.bincount(np.concatenate(new_ids), np.concatenate(counts)).astype(np.int64)
    capitals = Capitals.merge([codec.capitals for codec in codecs], vocabulary, totals)
    return Codec(codecs[0].tokenizer, vocabulary, capitals), new_ids
