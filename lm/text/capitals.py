"""Counts ignore case. This remembers how the text writes each token, and opens its sentences."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np

from lm.arrays import Ints, Mask
from lm.keytable import KeyTable
from lm.text.tokenizers import BY_NAME, ESCAPED_JOINER, JOINER, Tokenizer, clean
from lm.text.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary

# A token's case. USUAL, which no text holds, leaves it to the voice's habits. Any higher value is
# a hash of another form, such as `iPhone`, and so means the same when texts are joined or cut.
LOWER, CAPITALISED, UPPER, USUAL = range(4)
_OTHER_CASES = range(4, 256)

# Known even to a text that cannot show its own, such as an ARPA file or a few items.
ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "st", "prof", "vs", "etc", "e", "g")  # e.g. and i.e.
_ENGLISH_I = ("I", "I'm", "I'll", "I've", "I'd")
_ENGLISH_WORDS = {"the", "and", "of", "you", "that", "with", "is", "was", "it", "my", "have"}
_TOKENS_TO_TELL_ENGLISH = 200
_TURKISH = BY_NAME["turkish"]
_STOPS_TO_SHOW_A_HABIT = 0.2  # for each line


def _no_counts() -> Ints:
    return np.zeros(0, np.int32)


@dataclass(frozen=True, eq=False)
class Capitals:
    """One entry for each form of a token that has a capital, such as `Romeo` or `NASA`."""

    forms: bytes = b""  # space-separated
    uses: Ints = field(default_factory=_no_counts)
    votes: Ints = field(default_factory=_no_counts)  # the uses that do not merely open a sentence
    usual: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))  # outvotes lower case
    # Four counts of ordinary words: at a line's start in lower case, and with a capital; then
    # likewise after a stop. Empty where nobody counted, as for an ARPA file.
    openings: Ints = field(default_factory=_no_counts)
    abbreviations: bytes = b""  # space-separated: those that the text itself shows
    tokenizer: Tokenizer = BY_NAME["words"]  # which knows a form's lower case; `Codec` sets it

    @classmethod
    def of_chunks(cls, chunks: Iterable[str], tokenized: Iterable[str]) -> "tuple[Capitals, Ints]":
        """The forms in some chunks, not yet counted, and the case of each of the chunks' tokens,
        with a place for END after each chunk."""
        cases = bytearray()
        known: dict[str, int] = {}
        for chunk, tokens in zip(chunks, tokenized, strict=True):
            if chunk == chunk.lower():
                cases += bytes(tokens.count(" ") + 2 if tokens else 1)
                continue
            for form in _as_written(chunk, tokens):
                if form and form not in known:
                    known[form] = _case_of(form)
                cases.append(known[form] if form else LOWER)
            cases.append(LOWER)
        zeros = np.zeros(len(known), np.int32)
        forms = " ".join(known).encode()
        return cls(forms, zeros, zeros, zeros > 0), np.frombuffer(cases, np.uint8)

    @classmethod
    def merge(
        cls, parts: "Sequence[Capitals]", vocabulary: Vocabulary, token_counts: Ints
    ) -> "Capitals":
        listed, entries = Vocabulary.of(part.forms for part in parts)
        uses, votes = (
            np.bincount(entries - FIRST_WORD, np.concatenate(counts)).astype(np.int32)
            for counts in ([part.uses for part in parts], [part.votes for part in parts])
        )
        counted = [part.openings for part in parts if len(part.openings)]
        openings = np.sum(counted, axis=0) if counted else _no_counts()
        forms = " ".join(listed.tokens[FIRST_WORD:]).encode()
        abbreviations = b" ".join(sorted({word for p in parts for word in p.abbreviations.split()}))
        merged = replace(
            parts[0],
            forms=forms,
            uses=uses,
            votes=votes,
            openings=openings,
            abbreviations=abbreviations,
        )
        return merged.elected(vocabulary, token_counts)

    def listed(self) -> list[str]:
        return self.forms.decode(errors="replace").split()

    def tokens_in(self, vocabulary: Vocabulary) -> Ints:
        """The id of each form's token."""
        return vocabulary.ids_of([self.tokenizer.lower(self.forms.decode(errors="replace"))])

    def elected(self, vocabulary: Vocabulary, token_counts: Ints) -> "Capitals":
        """With `usual` decided from the uses and the votes."""
        tokens = self.tokens_in(vocabulary)
        in_lower_case = (token_counts - np.bincount(tokens, self.uses, len(vocabulary)))[tokens]
        is_i = np.isin(tokens, vocabulary.ids_of(map(str.lower, _ENGLISH_I)))
        never_lower = (in_lower_case == 0) & (self.uses > 0)
        return replace(self, usual=(self.votes > in_lower_case) | is_i & never_lower)

    def _keeping(self, kept: Mask) -> "Capitals":
        blob = " ".join(compress(self.listed(), kept.tolist())).encode()
        return replace(
            self, forms=blob, uses=self.uses[kept], votes=self.votes[kept], usual=self.usual[kept]
        )

    def in_use(self) -> "Capitals":
        return self._keeping(self.uses > 0)

    def within(self, vocabulary: Vocabulary) -> "Capitals":
        known = compress(
            self.abbreviations.split(), vocabulary.ids_in(self.abbreviations) != UNKNOWN
        )
        kept = self._keeping(self.tokens_in(vocabulary) != UNKNOWN)
        return replace(kept, abbreviations=b" ".join(known))

    @property
    def opens_lines(self) -> bool:
        """Whether a line begins with a capital."""
        return not len(self.openings) or _mostly(self.openings[:2], bool(self.uses.any()))

    @property
    def follows_stops(self) -> bool:
        """Whether a capital follows a stop inside a line."""
        if not len(self.openings):
            return True
        # Where a text was cut into sentences, the few stops left inside them show no habit.
        is_telling = self.openings[2:].sum() > _STOPS_TO_SHOW_A_HABIT * self.openings[:2].sum()
        return _mostly(self.openings[2:] * is_telling, self.opens_lines)


class FormIndex:
    """Every spelling of every token: the tokens themselves, then the entries of `Capitals`."""

    def __init__(self, capitals: Capitals, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._forms = capitals.listed()
        self.tokens = capitals.tokens_in(vocabulary)  # of each entry

    @cached_property
    def spellings(self) -> list[str]:
        return [*self._vocabulary.tokens, *self._forms, *_ENGLISH_I]

    def usual_spellings(self, capitals: Capitals) -> Ints:
        """Each token's place in `spellings`, by capitals that have these same forms."""
        vocabulary = self._vocabulary
        places = np.arange(len(vocabulary))
        usual = capitals.usual.nonzero()[0]
        usual = usual.take(capitals.votes.take(usual).argsort(kind="stable"))
        places[self.tokens.take(usual)] = len(vocabulary) + usual  # the strongest comes last
        # Where nobody counted, English is known by the words that its text begins with.
        first_seen = vocabulary.tokens[:_TOKENS_TO_TELL_ENGLISH]
        if not len(capitals.openings) and len(_ENGLISH_WORDS.intersection(first_seen)) > 1:
            english_i = len(self.spellings) + np.arange(-len(_ENGLISH_I), 0)
            places[vocabulary.ids_of(map(str.lower, _ENGLISH_I))] = english_i
        places[UNKNOWN] = UNKNOWN
        return places

    @cached_property
    def _table(self) -> KeyTable:
        cases = np.fromiter(map(_case_of, self._forms), np.uint8)
        return KeyTable(self.tokens.astype(np.int64) << 8 | cases)

    def find(self, ids: Ints, cases: Ints) -> tuple[Ints, Ints]:
        """The places that have a known form, and their entries."""
        places = ((cases != LOWER) & (ids != UNKNOWN)).nonzero()[0]
        entries = self._table.find(ids.take(places).astype(np.int64) << 8 | cases.take(places))
        return places.compress(entries >= 0), entries.compress(entries >= 0)


def _mostly(counts: Ints, on_a_tie: bool) -> bool:
    lower, capitalised = counts.tolist()
    return on_a_tie if lower == capitalised else bool(capitalised > lower)


def _case_of(form: str) -> int:
    word = form.strip(JOINER)
    rest = word.removeprefix("'")[1:]
    if rest == rest.lower():
        return CAPITALISED
    if word.isupper():
        return UPPER
    return _OTHER_CASES[zlib.crc32(word.encode()) % len(_OTHER_CASES)]


def _as_written(chunk: str, tokens: str) -> list[str | None]:
    """Each token of a chunk with its capitals, or None if it had none."""
    written = "".join(clean(chunk))
    forms = []
    position = 0
    for token in tokens.split():
        piece = token.strip(JOINER).replace(ESCAPED_JOINER, JOINER)
        # İ is the one letter whose lower case is two characters.
        length = len(piece) - piece.count("İ".lower())
        original = written[position : position + length]
        is_form = original != piece and (
            original.lower() == piece or _TURKISH.lower(original) == piece
        )
        forms.append(token.replace(piece, original) if is_form else None)
        position += length
    return forms


@lru_cache(1 << 14)
def capitalise(word: str, has_dotless_i: bool = False) -> str:
    """As at the start of a sentence: `'tis` becomes `'Tis`, and `iPhone` stays."""
    if not word.islower():
        return word
    first = 1 if word[0] == "'" else 0
    capital = "İ" if has_dotless_i and word[first] == "i" else word[first].title()
    return word[:first] + capital + word[first + 1 :]
