"""Ranks the known words that some keys could become, by the model."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.completion.corrections import Corrector
from lm.completion.loose import LooseMatches, split_elision
from lm.completion.typed import Suggestion
from lm.ngrams.backoff import Backoff, exp10
from lm.ragged import Ragged
from lm.words.lexicon import Lexicon

_SPARE_CANDIDATES = 30  # rescored exactly, where a word's first token gives only an estimate
_CHANCE_OF_NO_ACCENT = 0.2
_CHANCE_OF_ANOTHER_ELISION = 0.05  # that `l'école` also stands for `école` and `d'école`

Ranking = tuple[list[Suggestion], float]  # the best few, and the probability of all that matched


class Ranker:
    def __init__(
        self, lexicon: Lexicon, backoff: Backoff, after: Callable[[Sequence[int]], Floats]
    ) -> None:
        self._lexicon, self._backoff, self._after = lexicon, backoff, after
        self._loose = LooseMatches(lexicon)

    def matches(self, history: Sequence[int], keys: str, count: int) -> Ranking:
        found, total = self._whole_words(history, keys, count)
        elision, rest = split_elision(keys)
        if not rest:
            return found, total
        others = [self._whole_words(history, rest, count)] if elision else []
        if len(elided := self._loose.elided.beginning_with(rest)):
            others.append(self._rank(history, elided, count))
        if not others:
            return found, total
        by_word = {one.word.lower(): one for one in found}
        for ranked, of_all in others:
            total += _CHANCE_OF_ANOTHER_ELISION * of_all
            for one in ranked:
                word = elision + split_elision(one.word)[1]
                chance = _CHANCE_OF_ANOTHER_ELISION * one.probability
                by_word.setdefault(word.lower(), Suggestion(word, one.tokens, chance))
        return sorted(by_word.values(), key=lambda one: -one.probability)[:count], total

    def _whole_words(self, history: Sequence[int], keys: str, count: int) -> Ranking:
        exact = self._lexicon.beginning_with(keys)
        by_initials = _outside(exact, self._lexicon.with_initials(keys))
        accented = _outside(exact, self._loose.accented.beginning_with(keys)) if keys else ()
        if not len(by_initials) and not len(accented):
            return self._rank(history, exact, count)
        words = np.concatenate([np.arange(exact.start, exact.stop), by_initials, accented])
        likelihoods = np.ones(len(words), np.float32)
        likelihoods[len(words) - len(accented) :] = _CHANCE_OF_NO_ACCENT
        return self._rank(history, words, count, likelihoods)

    @cached_property
    def corrector(self) -> Corrector:
        return Corrector(self._lexicon, self._lexicon.probabilities(self._backoff))

    def corrections(self, history: Sequence[int], keys: str, count: int) -> Ranking:
        words, likelihoods = self.corrector.near(keys)
        return self._rank(history, words, count, likelihoods)

    def _rank(
        self,
        history: Sequence[int],
        words: slice | Ints,
        count: int,
        likelihoods: Floats | None = None,
    ) -> Ranking:
        lexicon, following = self._lexicon, self._after(history)
        estimates = following.take(lexicon.first_tokens[words])
        if lexicon.codec.tokenizer.cuts_words:
            estimates *= lexicon.shares[words]
        if likelihoods is not None:
            estimates *= likelihoods
        spare = _SPARE_CANDIDATES if lexicon.codec.tokenizer.cuts_words else 0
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
            Suggestion(lexicon.codec.spell(row), row, probability)
            for row, probability in zip(rows, estimates[best].tolist(), strict=True)
        ]
        return found, float(estimates.sum())

    def _after_first_token(self, history: Sequence[int], words: Ragged) -> Floats:
        """The probability of the rest of each word's tokens, and of the word stopping there."""
        context = history[max(0, len(history) - self._backoff.trie.order + 1) :]
        rows = Ragged.side_by_side(Ragged.of([context] * len(words)), words)
        scores, _ = self._backoff.walk(rows.closed(), anchored=False)
        firsts = rows.bounds[:-1] + np.arange(len(rows)) + len(context)
        scores[firsts] = 0
        totals = np.add.reduceat(scores, np.column_stack([firsts, firsts + words.lengths]).ravel())
        return exp10(totals[::2]) * self._lexicon.ends_word[words.values[words.bounds[1:] - 1]]


def _outside(span: slice, words: Ints) -> Ints:
    return words.compress((words < span.start) | (words >= span.stop))
