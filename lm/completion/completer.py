"""Ranks whole words by the model, for what has been typed so far."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.completion.classes import WordClasses
from lm.completion.corrections import Corrector
from lm.completion.predictor import Predictor
from lm.completion.recent import RecentWords, words_in
from lm.completion.typed import LineReader, Typed
from lm.fit import Fit
from lm.ngrams.backoff import Backoff, exp10
from lm.ragged import Ragged
from lm.text.capitals import capitalise
from lm.text.vocabulary import END, FIRST_WORD, START, UNKNOWN
from lm.words.keys import keystrokes
from lm.words.lexicon import Lexicon

_RECENT_WEIGHT = 0.15
_SPARE_CANDIDATES = 30  # rescored exactly, where a word's first token gives only an estimate
_LEAST_RANKED = 6  # so that the ghost text reuses the ranking that the list needed
_CHARACTERS_REMEMBERED = 300  # of the line itself
_LOG10_OF_CONFIDENT = np.log10(0.4)
_LONGEST_GHOST = 10  # tokens


@dataclass(frozen=True)
class Completion:
    text: str  # the whole line once accepted
    probability: float  # given the line so far, the letters of a half-typed word included
    word: str  # what to show in a list
    corrected: bool = False  # it replaces a word that looks mistyped


class Suggestion(NamedTuple):
    word: str
    tokens: Sequence[int]
    probability: float


class Completer:
    def __init__(self, lexicon: Lexicon, backoff: Backoff, classes: WordClasses | None) -> None:
        self.lexicon = lexicon
        self.codec = lexicon.codec
        self.backoff = backoff
        self._predictor = Predictor(backoff, classes)
        self.reader = LineReader(lexicon, backoff)
        self._matches = lru_cache(2)(self._best_matches)

    @classmethod
    def of(cls, fit: Fit) -> "Completer":
        return cls(fit.lexicon, fit.backoff, fit.classes)

    def complete(self, line: str, count: int, recent: RecentWords | None) -> list[Completion]:
        typed = self.reader.read(unicodedata.normalize("NFC", line))
        suggestions = self.suggest(typed, count + 1, recent)
        if names := self._new_words_in_line(typed, suggestions):
            share = 0.5 if suggestions else 1.0
            suggestions = [
                *(Suggestion(name, [UNKNOWN], share / len(names)) for name in names),
                *_as_shares(suggestions, 2.0),
            ]
        corrected = not suggestions and bool(typed.fragment)
        if corrected:
            suggestions = self._corrections(typed, count)
        touches = typed.fragment or self.reader.leads_into_a_word(typed.head)
        space = " " if typed.head[-1:].strip() and not touches else ""
        found = []
        for word, tokens, probability in suggestions:
            written = self._as_written(typed, word)
            if written != typed.fragment:
                text = typed.head + space + written
                found.append(Completion(text, probability, written, corrected))
            elif len(suggestions) < count or probability >= suggestions[count - 1].probability:
                # The word is whole already, so what is left to offer is the next one.
                after = Typed(typed.head + written + " ", "", [*typed.history, *tokens])
                for follower in self.suggest(after, count, recent):
                    text, both = after.head + follower.word, probability * follower.probability
                    found.append(Completion(text, both, f"{written} {follower.word}"))
        return sorted(found, key=lambda completion: -completion.probability)[:count]

    def _new_words_in_line(self, typed: Typed, found: list[Suggestion]) -> list[str]:
        """Words earlier in the line that the model lacks and the fragment could become."""
        earlier = typed.head[-_CHARACTERS_REMEMBERED:]
        if not typed.fragment or f" {keystrokes(typed.fragment)}" not in f" {keystrokes(earlier)}":
            return []
        keys, offered = keystrokes(typed.fragment), {one.word for one in found}
        return [
            word
            for word in dict.fromkeys(words_in(earlier))
            if keystrokes(word).startswith(keys)
            and word not in offered
            and self.lexicon.find(word) is None
        ]

    def ghost(self, line: str, recent: RecentWords | None) -> str:
        """What to show after the cursor: the best completion, run on while the model is sure."""
        line = unicodedata.normalize("NFC", line)
        best = self.complete(line, 1, recent)
        if not best or not best[0].text.startswith(line):
            return ""
        history = self.reader.history(best[0].text)
        tokens: list[int] = []
        whole = 0  # how many of the tokens make whole words
        while len(tokens) < _LONGEST_GHOST:
            scores = self.backoff.log10_after(history + tokens)
            token = int(scores.argmax())
            continues_word = self.codec.is_word[token] and self.codec.joins_left[token]
            if not continues_word and not (tokens and self.codec.joins_right[tokens[-1]]):
                whole = len(tokens)
            if token < FIRST_WORD or scores[token] < _LOG10_OF_CONFIDENT or token in tokens:
                break
            tokens.append(token)
        run_on = self.codec.decode(np.array([*tokens[:whole], END]), opens_sentence=False)[0]
        space = " " if run_on and not self.codec.joins_left[tokens[0]] else ""
        return best[0].text[len(line) :] + space + run_on

    def suggest(
        self, typed: Typed, count: int, recent: RecentWords | None = None
    ) -> list[Suggestion]:
        """The likeliest words that the fragment could become, itself included."""
        keys = keystrokes(typed.fragment)
        history = tuple(typed.history[-self.backoff.trie.order :])
        found, total = self._matches(history, keys, max(count, _LEAST_RANKED))
        found = found[:count]
        if recent:
            found, total = self._favour(recent, typed, found, total, count)
        # Without letters to go on, punctuation and the sentence's end keep their share.
        return _as_shares(found, total if keys else 1.0)

    def _best_matches(
        self, history: tuple[int, ...], keys: str, count: int
    ) -> tuple[list[Suggestion], float]:
        matches = self.lexicon.beginning_with(keys)
        words: slice | Ints = matches
        if len(by_initials := self.lexicon.with_initials(keys)):
            elsewhere = (by_initials < matches.start) | (by_initials >= matches.stop)
            words = np.concatenate([np.arange(matches.start, matches.stop), by_initials[elsewhere]])
        return self._rank(history, words, count)

    def _rank(
        self,
        history: Sequence[int],
        words: slice | Ints,
        count: int,
        likelihoods: Floats | None = None,
    ) -> tuple[list[Suggestion], float]:
        """The best of some words, and the probability of them all."""
        lexicon, following = self.lexicon, self._predictor.after(history)
        estimates = following.take(lexicon.first_tokens[words])
        if self.codec.tokenizer.cuts_words:
            estimates *= lexicon.shares[words]
        if likelihoods is not None:
            estimates *= likelihoods
        spare = _SPARE_CANDIDATES if self.codec.tokenizer.cuts_words else 0
        best = largest(estimates, count + spare)
        chosen = best + words.start if isinstance(words, slice) else words[best]
        if spare:
            exact = self._after_first_token(history, lexicon.words.take(chosen))
            exact *= following.take(lexicon.first_tokens[chosen])
            estimates[best] = exact if likelihoods is None else exact * likelihoods[best]
            order = largest(estimates[best], count)
            best, chosen = best[order], chosen[order]
        rows = [lexicon.words.row(word) for word in chosen.tolist()]
        found = [
            Suggestion(self.codec.spell(row), row, probability)
            for row, probability in zip(rows, estimates[best].tolist(), strict=True)
        ]
        return found, float(estimates.sum())

    def _after_first_token(self, history: Sequence[int], words: Ragged) -> Floats:
        """The probability of the rest of each word's tokens, and of the word stopping there."""
        context = history[max(0, len(history) - self.backoff.trie.order + 1) :]
        rows = Ragged.side_by_side(Ragged.of([context] * len(words)), words)
        scores, _ = self.backoff.walk(rows.closed(), anchored=False)
        firsts = rows.bounds[:-1] + np.arange(len(rows)) + len(context)
        scores[firsts] = 0
        totals = np.add.reduceat(scores, np.column_stack([firsts, firsts + words.lengths]).ravel())
        return exp10(totals[::2]) * self.lexicon.ends_word[words.values[words.bounds[1:] - 1]]

    def _favour(
        self,
        recent: RecentWords,
        typed: Typed,
        found: list[Suggestion],
        total: float,
        count: int,
    ) -> tuple[list[Suggestion], float]:
        following = self._predictor.after(typed.history)
        before = words_in(typed.head[-60:])[-1:] if len(typed.history) > 1 else []
        favoured = recent.likeliest("".join(before), keystrokes(typed.fragment), 4 * count)
        # A few words are little evidence, but enough to put a new name ahead of rare words.
        weight = _RECENT_WEIGHT * len(recent) / (len(recent) + 50)
        mixed = {
            keystrokes(word): Suggestion(word, tokens, (1 - weight) * probability)
            for word, tokens, probability in found
        }
        for word, probability in favoured.items():
            known = mixed.get(keystrokes(word)) or self._typed_word(word, following, 1 - weight)
            mixed[keystrokes(word)] = known._replace(
                probability=known.probability + weight * probability
            )
        ranked = sorted(mixed.values(), key=lambda suggestion: -suggestion.probability)
        return ranked[:count], (1 - weight) * total + weight * sum(favoured.values())

    def _typed_word(self, word: str, following: Floats, weight: float) -> Suggestion:
        listed = self.lexicon.find(word)
        if listed is None:
            return Suggestion(word, [UNKNOWN], 0.0)
        tokens = self.lexicon.words.row(listed)
        probability = float(following[tokens[0]] * self.lexicon.shares[listed])
        return Suggestion(self.lexicon.spell(listed), tokens, weight * probability)

    @cached_property
    def corrector(self) -> Corrector:
        alone = self.backoff.distribution([]).take(self.lexicon.first_tokens)
        return Corrector(self.lexicon, alone * self.lexicon.shares)

    def _corrections(self, typed: Typed, count: int) -> list[Suggestion]:
        words, likelihoods = self.corrector.near(keystrokes(typed.fragment))
        return _as_shares(*self._rank(typed.history, words, count, likelihoods))

    def _as_written(self, typed: Typed, word: str) -> str:
        """The word with the letters already typed left as they are."""
        fragment = typed.fragment
        if self.codec.tokenizer.verbatim:
            return word
        if fragment and word.lower().startswith(fragment.lower().replace("’", "'")):
            rest = word[len(fragment) :]
            if len(fragment) > 1 and fragment.isupper():
                return fragment + rest.upper()
            # The rest of `NASA` keeps its capitals only after `N`, not after `n`.
            return fragment + (rest if word.startswith(fragment) else rest.lower())
        opens = fragment[:1].isupper() if fragment else typed.history == [START]
        return capitalise(word) if opens else word


def _as_shares(found: list[Suggestion], total: float) -> list[Suggestion]:
    return [
        Suggestion(word, tokens, min(1.0, probability / total))
        for word, tokens, probability in found
        if probability > 0
    ]
