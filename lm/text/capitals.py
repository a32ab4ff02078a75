"""Counts ignore case. This remembers which tokens the text writes with capitals."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress

import numpy as np

from lm.arrays import Ints, Mask
from lm.text.tokenizers import JOINER, clean
from lm.text.vocabulary import UNKNOWN, Vocabulary

ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "st", "prof", "vs", "etc", "e", "g")  # e.g. and i.e.
_OPENERS = "\"'“([.?!—-"
_ENGLISH_I = ("I", "I'm", "I'll", "I've", "I'd")


@dataclass(frozen=True)
class Capitals:
    """One entry for each form of a token that has a capital, such as `Romeo` or `NASA`."""

    forms: bytes = b""  # space-separated
    uses: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    # The uses that tell: not those of a capital that merely opens a sentence.
    votes: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    usual: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))  # outvotes lower case

    @classmethod
    def decide(
        cls, seen: Iterable[tuple[str, int, int]], vocabulary: Vocabulary, token_counts: Ints
    ) -> "Capitals":
        """From (form, uses, votes) triples, in which a form may recur."""
        uses: Counter[str] = Counter()
        votes: Counter[str] = Counter()
        for form, form_uses, form_votes in seen:
            uses[form] += form_uses
            votes[form] += form_votes
        forms = sorted(uses, key=lambda form: (votes[form], form))  # the strongest is applied last
        use_counts = np.array([uses[form] for form in forms], np.int32)
        vote_counts = np.array([votes[form] for form in forms], np.int32)
        ids = vocabulary.ids_of(form.lower() for form in forms)
        in_lower_case = token_counts - np.bincount(ids, use_counts, len(vocabulary))
        usual = vote_counts > in_lower_case[ids]
        return cls(" ".join(forms).encode(), use_counts, vote_counts, usual)

    @classmethod
    def merge(
        cls, parts: "Sequence[Capitals]", vocabulary: Vocabulary, token_counts: Ints
    ) -> "Capitals":
        seen = (
            triple
            for part in parts
            for triple in zip(part._forms(), part.uses.tolist(), part.votes.tolist(), strict=True)
        )
        return cls.decide(seen, vocabulary, token_counts)

    def within(self, vocabulary: Vocabulary) -> "Capitals":
        forms = self._forms()
        kept = vocabulary.ids_of(form.lower() for form in forms) != UNKNOWN
        blob = " ".join(compress(forms, kept)).encode()
        return Capitals(blob, self.uses[kept], self.votes[kept], self.usual[kept])

    def _forms(self) -> list[str]:
        return self.forms.decode(errors="replace").split()

    def spell(self, vocabulary: Vocabulary) -> list[str]:
        """Every token in its usual form."""
        forms = [form for form, usual in zip(self._forms(), self.usual, strict=True) if usual]
        if vocabulary.ids_of(["the", "and"]).any():
            forms += _ENGLISH_I
        spelled = vocabulary.tokens.copy()
        ids = vocabulary.ids_of(form.lower() for form in forms).tolist()
        for token, form in zip(ids, forms, strict=True):
            if token != UNKNOWN:
                spelled[token] = form
        return spelled


def capital_forms(chunk: str, tokens: str, uses: int, openings: int) -> list[tuple[str, int, int]]:
    """The tokens of one chunk that had capitals, as `Capitals.decide` takes them."""
    written = "".join(clean(chunk))
    found = []
    position = 0
    for token in tokens.split():
        piece = token.strip(JOINER)
        original = written[position : position + len(piece)]
        if original != piece and original.lower() == piece:
            may_just_open = original == capitalise(piece)
            opened = uses if position and written[position - 1] in _OPENERS else openings
            votes = uses - opened if may_just_open else uses
            found.append((token.replace(piece, original), uses, votes))
        position += len(piece)
    return found


def may_close_a_sentence(chunk: str) -> bool:
    """So that a capital after it proves nothing. The empty chunk is a line's end."""
    return chunk.rstrip("\"'”’)")[-1:] in ".?!:" and chunk[:-1].lower() not in ABBREVIATIONS


@lru_cache(1 << 14)
def capitalise(word: str) -> str:
    """As at the start of a sentence: `'tis` becomes `'Tis`, and `iPhone` stays."""
    if not word.islower():
        return word
    first = 1 if word[0] == "'" else 0
    return word[:first] + word[first].title() + word[first + 1 :]
