"""Everything that training decides, as plain data. `Model` puts the queries on top of it."""

from dataclasses import dataclass
from functools import cached_property

from lm.arrays import Ints, Mask
from lm.decoding import Decoder
from lm.index.suffix_array import TextIndex
from lm.ngrams.backoff import Backoff
from lm.ngrams.smoothing import BY_NAME
from lm.options import Options
from lm.text.addresses import address_parts, only_in_addresses
from lm.text.codec import Codec
from lm.text.text import Text
from lm.words.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Fit:
    codec: Codec
    backoff: Backoff
    method: str  # a smoothing's name, "mixture", "arpa" or "blend"
    options: Options | None = None  # None for a mixture or an ARPA file
    sentences: int | None = None
    tokens: int | None = None
    weights: tuple[float, ...] = ()  # of the floor and the orders, or of a mixture's parts
    notes: tuple[str, ...] = ()
    text: Text | None = None  # the whole corpus, whatever the options then left out
    stored_lexicon: Lexicon | None = None
    parts: "tuple[Fit, ...]" = ()  # of a mixture, until it is saved
    has_chosen_part: bool = False  # of a mixture

    @property
    def is_chosen(self) -> bool:
        """Whether its order or its smoothing was asked for, so that this very model is wanted."""
        return bool(self.options.chosen) if self.options else self.has_chosen_part

    @property
    def is_probability(self) -> bool:
        return self.method not in BY_NAME or BY_NAME[self.method].is_probability

    @property
    def complete_counts(self) -> Ints | None:
        """The counts, if other models can be made from them."""
        return self.backoff.trie.counts if self.options and self.options.keeps_all_counts else None

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.codec, self.backoff)

    @cached_property
    def lexicon(self) -> Lexicon:
        if self.stored_lexicon is not None:
            return self.stored_lexicon
        if self.codec.tokenizer.cuts_words and self.text is not None:
            return Lexicon.of_text(self.codec, self.text.ids_for(self.codec.vocabulary))
        return Lexicon.of_tokens(self.codec)

    @cached_property
    def index(self) -> TextIndex:
        assert self.text is not None
        return TextIndex(self.text)

    @cached_property
    def address_parts(self) -> Mask:
        """The tokens that would give away part of an address, if they were written or offered."""
        if self.text is not None:
            found = only_in_addresses(self.text.codec, self.text.ids)
            return found.take(self.text.codec.vocabulary.translate(self.codec.vocabulary))
        trie = self.backoff.trie
        pairs = trie.level(2) if trie.order > 1 else slice(0)
        counts = None if trie.counts is None else trie.counts[pairs]
        return address_parts(self.codec, trie.parents[pairs], trie.words[pairs], counts)
