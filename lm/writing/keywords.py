"""Which words of a message are worth answering."""

import numpy as np
import regex

from lm.arrays import Floats
from lm.completion.completer import Completer
from lm.completion.recent import words_in
from lm.ngrams.backoff import log10
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import UNKNOWN

Keywords = dict[tuple[int, ...], float]  # each word's tokens, and how much it tells

# In powers of ten of rarity.
_FOR_A_KOREAN_NOUN = 1.5
_MOST_THAT_A_STEM_PREFERS_JOINING = 0.7  # a morpheme that prefers it more is an ending

# Not a lone letter, a number or ㅋㅋ.
_is_substantial = regex.compile(r"[^\W\dㄱ-ㅣ]{2}").search


class KeywordPicker:
    def __init__(self, completer: Completer) -> None:
        self._completer = completer
        self._codec = completer.codec
        self._trie = trie = completer.backoff.trie
        particles = self._codec.vocabulary.ids_of(JOINER + particle for particle in "이가를의")
        self._particles = particles[particles != UNKNOWN]
        self._rarity: Floats = -np.maximum(completer.backoff.log10[trie.level(1)], -9)
        if trie.counts is not None:
            counts = trie.counts[trie.level(1)]
            self._rarity = -log10((counts + 0.5) / counts.sum())

    def pick(self, message: str) -> Keywords:
        """The known words, the most telling first."""
        found = {}
        for word in message.split() if self._codec.tokenizer.verbatim else words_in(message):
            for tokens in self._stems(word):
                worth = float(self._rarity[list(tokens)].max())
                worth += _FOR_A_KOREAN_NOUN * self._takes_a_particle(tokens[0])
                found[tokens] = worth if _is_substantial(self._codec.spell(tokens)) else worth / 4
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def _stems(self, word: str) -> list[tuple[int, ...]]:
        """The word if it is known. In Korean, its morphemes less the particles and endings."""
        reader, listed = self._completer.reader, self._completer.lexicon.find(word)
        tokens, is_known = reader.tokens_of(word), listed is not None
        if listed is not None and UNKNOWN in tokens:  # it is known in another case
            return [tuple(self._completer.lexicon.words.row(listed))]
        if self._codec.tokenizer.name != "okt":
            return [tokens] if is_known else []
        pieces = (token.strip(JOINER) for token in reader.tokenize(word))
        alone = self._codec.vocabulary.ids_of(pieces).tolist()
        if is_known and not self._takes_a_particle(tokens[0]):
            return [tokens]  # a verb, say, which means little without its ending
        return [
            (stem,)
            for stem, token in zip(alone, tokens, strict=True)
            if self._codec.is_word[stem]
            and self._rarity[stem] - self._rarity[token] < _MOST_THAT_A_STEM_PREFERS_JOINING
        ]

    def _takes_a_particle(self, token: int) -> bool:
        if self._trie.order == 1:
            return False
        followers = self._trie.find(2, np.full(len(self._particles), token), self._particles)
        return bool((followers >= 0).any())
