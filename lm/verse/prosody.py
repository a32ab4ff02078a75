"""The syllables, stresses and rhymes of a corpus's words, and which spans of it keep a metre."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of
from lm.errors import LmError
from lm.grammar.english import English
from lm.grammar.english_words import Role, among
from lm.grammar.korean import Korean
from lm.grammar.words import COMMA, RUNS_ON, Runs, shifted
from lm.text.tokenizers import JOINER
from lm.verse.dictionary import Phones, is_listed, pronunciations, rhymes_of, stresses
from lm.verse.scanning import PENTAMETER, misplaced
from lm.writing.material import Material

NO_RHYME = -1

_LINES_TO_BE_SURE = 3
_SHARE_TO_BE_SURE = 0.75
_MOST_SYLLABLES = 6
# In log odds that a line reads well.
_FOR_A_WEAK_WORD_ON_THE_BEAT = -0.8
_FOR_A_STRONG_WORD_OFF_IT = -0.4
_FOR_A_WORKED_OUT_WORD = -1.5  # which a reader may say otherwise
_FOR_A_BREAK_AT_A_PAUSE = 0.8
_FOR_A_BREAK_OF_THE_AUTHORS = 0.8
_FOR_STARTING_AS_THE_AUTHOR_DID = 0.8
_FOR_A_PRONOUN_AT_A_BREAK = -0.6
_HANGUL = re.compile("[가-힣]+")
_LEADING = (
    *(Role.COORDINATOR, Role.SUBORDINATOR, Role.THAT, Role.WH, Role.SUBJECT, Role.SUBJECT_AND_VERB),
    *(Role.DETERMINER, Role.PREPOSITION, Role.MODAL, Role.AUXILIARY, Role.PAST_AUXILIARY),
    Role.DEMONSTRATIVE,
)
_WEAK = (Role.DETERMINER, Role.PREPOSITION, Role.COORDINATOR)


class Metre(NamedTuple):
    """That of one sentence of a poem."""

    lines: tuple[int, ...]  # syllables in each
    is_iambic: bool = False  # and rhymed
    feet: tuple[int, ...] = ()  # syllables in each, where a word must end with each of them too

    @property
    def syllables(self) -> int:
        return sum(self.lines)


class Prosody:
    def __init__(self, material: Material) -> None:
        self.material = material
        words, codec = material.words, material.marks.codec
        self.is_english = isinstance(material.grammar, English)
        if not self.is_english and not isinstance(material.grammar, Korean):
            raise LmError("verse needs whole sentences of English or Korean, and this has too few")
        if self.is_english and codec.tokenizer.cuts_words:
            raise LmError("English verse needs whole words: use the words tokenizer")
        self._spelled = [_bare(token) for token in codec.vocabulary.tokens]
        self._patterns = self._english_patterns() if self.is_english else self._korean_patterns()
        self.of_token = np.fromiter(map(len, self._patterns), np.int32)
        by_token = bounds_of(self.of_token.take(words.ids))
        is_unknown = material.holding(
            (material.marks.has_letters & (self.of_token == 0))[words.ids]
        )
        # Each word has a syllable at least, so that a count of syllables names one place.
        syllables = np.maximum(by_token.take(words.letter_stops) - by_token.take(words.firsts), 1)
        self.before = bounds_of(syllables)
        self._unknown_before = bounds_of(is_unknown)

    def _korean_patterns(self) -> list[str]:
        return ["0" * len(token) if _HANGUL.fullmatch(token) else "" for token in self._spelled]

    def _english_patterns(self) -> list[str]:
        """The dictionary's, unless the corpus's own verse shows otherwise."""
        known = [list(map(stresses, pronunciations(word))) for word in self._spelled]
        patterns = [options[0] if options else "" for options in known]
        for token, pattern in _shown_by_verse(self.material, patterns, known):
            alike = (one for one in known[token] if len(one) == len(pattern))
            patterns[token] = next(alike, patterns[token] or pattern)
        return patterns

    def syllables(self, starts: Ints, stops: Ints) -> Ints:
        return self.before.take(stops) - self.before.take(starts)

    def keeps(
        self, metre: Metre, starts: Ints, stops: Ints, offsets: Ints | int
    ) -> tuple[Mask, Floats]:
        """Which spans keep the metre when so many syllables come before them, and how well."""
        first = self.before.take(starts) - offsets  # where the sentence would start
        last = self.before.take(stops) - first
        fits = self._unknown_before.take(starts) == self._unknown_before.take(stops)
        merits = np.zeros(len(starts), np.float32)
        if metre.is_iambic:
            faults, strain = (
                sums[first & 1, stops] - sums[first & 1, starts] for sums in self._beats
            )
            fits &= faults == 0
            merits += strain
            opens_line = self._opens_a_line.take(starts) & (first == self.before.take(starts))
            merits += _FOR_STARTING_AS_THE_AUTHOR_DID * opens_line
        line_ends = set(np.cumsum(metre.lines).tolist())
        for end in sorted(line_ends | set(np.cumsum(metre.feet).tolist())):
            rows = (fits & (offsets < end) & (end <= last)).nonzero()[0]
            words = self.before.searchsorted(first.take(rows) + end) - 1
            fits[rows] = self.before.take(words + 1) == first.take(rows) + end
            if end in line_ends:
                fits[rows] &= (self._can_rhyme if metre.is_iambic else self._can_break).take(words)
                merits[rows] += self._break_merits.take(words)
        return fits, merits

    @cached_property
    def _roles(self) -> Ints:
        grammar = self.material.grammar
        return grammar.roles if isinstance(grammar, English) else np.zeros(len(self._spelled), "u1")

    @cached_property
    def _beats(self) -> tuple[Ints, Floats]:
        """Running sums of misplaced stresses and of strain, for sentences that start on an even
        syllable of the text, and on an odd one."""
        faults = np.array([[misplaced(one, start) for one in self._patterns] for start in (0, 1)])
        is_short = self.of_token == 1
        is_strong = is_short & self.material.grammar.is_content
        is_weak = is_short & among(self._roles, *_WEAK)
        strain = np.array(
            [_FOR_A_STRONG_WORD_OFF_IT * is_strong, _FOR_A_WEAK_WORD_ON_THE_BEAT * is_weak]
        )
        strain += _FOR_A_WORKED_OUT_WORD * ~np.fromiter(map(is_listed, self._spelled), np.bool_)
        stems = self.material.words.stems
        cells = [(self.before[:-1] + first & 1) * len(is_short) + stems for first in (0, 1)]
        return (
            np.stack([bounds_of(faults.take(one)).astype(np.int32) for one in cells]),
            np.stack([np.append(0, strain.take(one).cumsum()) for one in cells]),
        )

    @cached_property
    def _can_break(self) -> Mask:
        """No line ends on a word that only leads to the next, as `the` or an adjective does."""
        words = self.material.words
        roles = self._roles.take(words.stems)
        is_leading = among(roles, *_LEADING)
        if self.is_english:
            is_leading |= (roles == Role.OTHER) & (shifted(roles, -1) == Role.OTHER)
            is_leading |= among(shifted(roles, -1), Role.OBJECT, Role.SUBJECT_OR_OBJECT)
        return (words.pauses > RUNS_ON) & ~among(roles, *_WEAK) | ~is_leading

    @cached_property
    def _can_rhyme(self) -> Mask:
        return self._can_break & (self.rhymes[0] != NO_RHYME).take(self.material.words.stems)  # type: ignore[no-any-return]

    @cached_property
    def _opens_a_line(self) -> Mask:
        return shifted(_ends_a_line(self.material), 1)

    @cached_property
    def _break_merits(self) -> Floats:
        merits = _FOR_A_BREAK_AT_A_PAUSE * (self.material.words.pauses >= COMMA)
        is_listed = (self._roles > Role.OTHER) & (self._roles < Role.BASE_VERB)
        merits += _FOR_A_PRONOUN_AT_A_BREAK * is_listed.take(self.material.words.stems)
        return (merits + _FOR_A_BREAK_OF_THE_AUTHORS * _ends_a_line(self.material)).astype("f4")

    @cached_property
    def rhymes(self) -> tuple[Ints, list[str], dict[Phones, int]]:
        """For each token, a number for its rhyme and the sound before that; and those numbers."""
        numbers: dict[Phones, int] = {}
        rhymes, onsets = np.full(len(self._spelled), NO_RHYME), [""] * len(self._spelled)
        for token, (word, pattern) in enumerate(zip(self._spelled, self._patterns, strict=True)):
            found = dict(rhymes_of(word)) if pattern.endswith("1") else {}
            if len(found) == 1:  # a word with two, such as `wind`, may be meant either way
                ((sounds, onsets[token]),) = found.items()
                rhymes[token] = numbers.setdefault(sounds, len(numbers))
        return rhymes, onsets, numbers


def _bare(token: str) -> str:
    """The `whitespace` tokenizer leaves capitals and punctuation on."""
    return token.strip(JOINER + '.,;:?!"()').lower()


def _ends_a_line(material: Material) -> Mask:
    words, found = material.words, np.zeros(len(material.words), np.bool_)
    found[words.firsts.searchsorted(material.line_ends.nonzero()[0], "right") - 1] = True
    return found


def _shown_by_verse(
    material: Material, patterns: list[str], known: list[list[str]]
) -> list[tuple[int, str]]:
    """A word's syllables are what the rest of its line leaves of ten, where lines agree on that."""
    stems, lines = material.words.stems, Runs.opening_at(shifted(_ends_a_line(material), 1, True))
    lengths = np.fromiter(map(len, patterns), np.int32)
    is_doubtful = np.array([len({len(one) for one in options}) != 1 for options in known])
    before, doubts = bounds_of(lengths.take(stems)), bounds_of(is_doubtful.take(stems))
    totals, doubts = np.diff(before.take(lines.bounds)), np.diff(doubts.take(lines.bounds))
    if 2 * np.count_nonzero(abs(totals[doubts == 0] - PENTAMETER) <= 1) <= np.sum(doubts == 0):
        return []  # not pentameter
    # The last word of a line proves nothing, as a line may have a weak ending.
    places = (is_doubtful.take(stems) & (doubts == 1).take(lines.of_word)).nonzero()[0]
    ends_strong = np.array([pattern.endswith("1") for pattern in patterns])
    lasts = lines.stop_of(places) - 1
    places = places[(places < lasts) & ends_strong.take(stems.take(lasts))]
    tokens = stems.take(places)
    left = PENTAMETER - totals.take(lines.of_word.take(places)) + lengths.take(tokens)
    starts_on_beat = (before.take(places) - before.take(lines.start_of(places))) & 1
    votes = np.zeros((len(patterns), _MOST_SYLLABLES + 2, 2), np.int32)
    np.add.at(votes, (tokens, left.clip(0, _MOST_SYLLABLES + 1), starts_on_beat), 1)
    by_count = votes.sum(axis=2)
    counts, most = by_count.argmax(axis=1), by_count.max(axis=1)
    is_sure = (most >= _LINES_TO_BE_SURE) & (most >= _SHARE_TO_BE_SURE * by_count.sum(axis=1))
    return [
        (token, ("0101010"[votes[token, counts[token]].argmax() :])[: counts[token]])
        for token in (is_sure & (counts > 0) & (counts <= _MOST_SYLLABLES)).nonzero()[0].tolist()
    ]
