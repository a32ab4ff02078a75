"""Judges drafts and turns them into finished text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask
from lm.errors import OptionError
from lm.index.provenance import COPIED_SHARE, Provenance
from lm.ngrams.trie import Trie
from lm.options import MAX_WORDS, check_range
from lm.ragged import Ragged
from lm.text.codec import Codec
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import END, START, UNKNOWN
from lm.writing import finishing
from lm.writing.chain import Pace
from lm.writing.drafts import FRESH, Drafts, Opening

USUAL_MOST_WORDS = 20  # an n-gram model loses its thread in longer sentences
_LEAST_SHARE_IN_VOICE = 0.5
_PAUSES = (",", ";", ":", "—", "--")

# What each flaw adds to a draft's penalty. A copy adds its copied share, from 0.7 to 1.
_CHOPPY = 0.05  # more commas than usual: after each one, the model has forgotten the sentence
_RAMBLES = 0.1
_NEEDED_MENDING = 0.2
REPEATS = 0.5
_OUT_OF_VOICE = 1.6
NEVER_ENDED = 4.0
WRONG_LENGTH = 100.0


class Sentence(NamedTuple):
    text: str
    copied: bool | None  # None where it was not checked


@dataclass(frozen=True)
class Length:
    """In space-separated words, the prefix included."""

    least: int = 1
    most: int | None = None

    def __post_init__(self) -> None:
        check_range("the least number of words", self.least, 1, MAX_WORDS)
        if self.most is not None:
            check_range("the most words", self.most, 1, MAX_WORDS)
            if self.most < self.least:
                raise OptionError("the least number of words is above the most")

    @property
    def comfortable(self) -> int:
        return self.most or self.least + USUAL_MOST_WORDS - 1


class Editor:
    def __init__(
        self, codec: Codec, trie: Trie, provenance: Callable[[], Provenance | None]
    ) -> None:
        self._trie = trie
        self._codec = codec
        self._provenance = provenance

    def pace(self, length: Length, wind_up: bool = False) -> Pace:
        """Winding up is for walks that would not end in time, as greedy ones go in circles."""
        tokens_a_word = {"chars": 5, "okt": 2}.get(self._codec.tokenizer.name, 1)
        most = (length.comfortable + 10) * (tokens_a_word + 3)
        free_words = max(length.least, length.comfortable * 3 // 5)
        return Pace(free_words * tokens_a_word if wind_up else most, most)

    def judge(
        self, drafts: Drafts, length: Length, check_copies: bool
    ) -> tuple[Floats, Mask | None]:
        """A penalty for each draft, 0 if it is good, and which are copies if that is known."""
        codec, tokens = self._codec, drafts.tokens
        spaced = ~codec.joins_left.take(tokens.values)
        spaced[1:] &= ~codec.joins_right.take(tokens.values[:-1])
        firsts = tokens.bounds[:-1].compress(tokens.lengths > 0)
        spaced[firsts] = ~codec.joins_left.take(tokens.values.take(firsts))
        drawn = tokens.sums(spaced)
        typed = np.array([len(opening.text.split()) for opening in drafts.openings])
        words = drawn + typed.take(drafts.opened_by)
        wrong = (words < length.least) | (tokens.lengths == 0)
        if length.most is not None:
            wrong |= (words > length.most) | ~drafts.finished
        penalties = WRONG_LENGTH * wrong + NEVER_ENDED * ~drafts.finished
        if self._leans:
            penalties += _OUT_OF_VOICE * (self._shares_in_voice(tokens) < _LEAST_SHARE_IN_VOICE)
        if not check_copies:  # then the sample is the model's own, long sentences and all
            return penalties, None
        penalties += _RAMBLES * (drawn > length.comfortable) * (2 - 1 / np.maximum(drawn, 1))
        pauses = tokens.sums(self._is_pause.take(tokens.values))
        penalties += _CHOPPY * (pauses > np.maximum(self._pauses_a_word * words, 1))
        provenance = self._provenance()
        if provenance is None:
            return penalties, None
        shares = provenance.copied_shares(drafts.whole())
        copied = shares >= COPIED_SHARE
        return penalties + shares * copied, copied

    def finish(self, drafts: Drafts, chosen: Ints) -> tuple[list[str], Floats]:
        """The text of some drafts, and a penalty for those that had to be mended."""
        tokens = drafts.tokens.take(chosen)
        opens = drafts.openings[0].history == [START]
        texts = self._codec.decode(tokens.closed(), opens)
        typed = [0] * len(texts)
        suspect = tokens.sums(self._has_paired_mark.take(tokens.values)) > 0
        if drafts.openings != [FRESH]:
            openings = [drafts.openings[number] for number in drafts.opened_by[chosen].tolist()]
            texts = [
                self._join(*parts) for parts in zip(openings, _firsts(tokens), texts, strict=True)
            ]
            typed = [len(opening.text) for opening in openings]
            suspect[:] = True
        penalties = np.zeros(len(texts))
        last_tokens = tokens.values.take(tokens.bounds[1:] - 1)
        for row in (
            (self._dangles.take(last_tokens) & drafts.finished[chosen]).nonzero()[0].tolist()
        ):
            texts[row] = texts[row][: typed[row]] + finishing.close(texts[row][typed[row] :])
        for row in (~drafts.finished[chosen]).nonzero()[0].tolist():
            texts[row] += "…"
        for row in suspect.nonzero()[0].tolist():
            if unmatched := finishing.unmatched_marks(texts[row]):
                texts[row] = finishing.mend(texts[row], unmatched, typed[row]) or texts[row]
                # A mark that was typed is no fault of the draft.
                penalties[row] = _NEEDED_MENDING * (unmatched[-1] >= typed[row])
        return texts, penalties

    def _join(self, opening: Opening, first_token: int, text: str) -> str:
        touches = opening.touches_next or self._codec.joins_left[first_token]
        return opening.text + ("" if touches or not opening.text[-1:].strip() else " ") + text

    @cached_property
    def _leans(self) -> bool:
        """A small label's model has n-grams that the label itself never used."""
        counts = self._trie.counts
        return counts is not None and self._trie.order > 1 and not counts[self._trie.level(2)].all()

    def _shares_in_voice(self, tokens: Ragged) -> Floats:
        """The share of each draft's pairs of tokens that the label itself has."""
        assert self._trie.counts is not None
        nodes = self._trie.find(2, np.roll(tokens.values, 1), tokens.values)
        is_own = (nodes >= 0) & (self._trie.counts.take(nodes) > 0)
        is_own[tokens.bounds[:-1]] = False
        return tokens.sums(is_own) / np.maximum(tokens.lengths - 1, 1)

    @cached_property
    def _has_paired_mark(self) -> Mask:
        marks = self._codec.holds_any(finishing.PAIRED_MARKS)
        return marks if self._codec.tokenizer.verbatim else marks & ~self._codec.is_word

    @cached_property
    def _is_pause(self) -> Mask:
        is_pause = np.zeros(len(self._codec.vocabulary), np.bool_)
        is_pause[self._codec.vocabulary.ids_of(JOINER + mark for mark in _PAUSES)] = True
        is_pause[UNKNOWN] = False
        return is_pause

    @cached_property
    def _pauses_a_word(self) -> float:
        if self._trie.counts is None:
            return 1.0
        counts = self._trie.counts[self._trie.level(1)]
        return int(counts[self._is_pause].sum()) / max(
            int(counts[self._codec.begins_word].sum()), 1
        )

    @cached_property
    def _dangles(self) -> Mask:
        """Tokens that need a full stop in their place, or after them, if a sentence ends there."""
        if self._codec.tokenizer.verbatim or not self._ends_sentences_with_marks():
            return self._is_pause
        return self._is_pause | self._codec.is_word

    def _ends_sentences_with_marks(self) -> bool:
        trie = self._trie
        if trie.counts is None or trie.order == 1:
            return False
        endings = trie.edges[1] + (trie.words[trie.level(2)] == END).nonzero()[0]
        bare = trie.counts[endings] @ self._codec.is_word[trie.parents[endings]]
        return bool(10 * bare < trie.counts[endings].sum())


def _firsts(tokens: Ragged) -> list[int]:
    return tokens.values.take(tokens.bounds[:-1]).tolist()  # type: ignore[no-any-return]
