"""A better guess at the next token than the n-gram model's own, and a slower one.

It multiplies the model's probabilities by what else is known: the classes of the last two words,
the word two places back, and the words that the sentence has used. Then it mixes in what follows
the longest contexts that the text holds. tests/lm/test_completion_blend.py states it plainly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from lm.arrays import Floats, Ints, Mask
from lm.errors import LmError
from lm.fit import Fit
from lm.ngrams.backoff import Backoff, exp10, log10
from lm.options import Options
from lm.text.vocabulary import END, START, UNKNOWN
from lm.words.classes import word_classes

# Exponents, fitted for likelihood on two novels that the benchmark does not type.
WEIGHT_OF_MODEL = 0.65
WEIGHT_OF_UNIGRAMS = 0.3
WEIGHTS_OF_CLASSES = (0.14, 0.25, 0.22)
WEIGHT_OF_SKIP_GRAMS = 0.2
WEIGHT_OF_USED_WORDS = 0.4
LOG10_OF_A_COMMON_WORD = -1.75  # only rarer ones are likelier for having been used
SKIP_GRAM_DISCOUNT = 0.9
# Of a place where the text has a context longer than the model's.
GROWTH_WITH_LENGTH = 2.0  # its weight is multiplied by this for each token more
DOUBT_FOR_EACH_FOLLOWER = 12.0  # the weight that stays with the rest of the blend
LONGEST_CONTEXT = 12  # longer ones count no more
_MOST_PLACES = 5_000
_LEAST_TOKENS = 5_000
_TOKENS_REMEMBERED = 100  # of a sentence


def can_blend(fit: Fit) -> bool:
    """Only the default smoothing: whoever chooses another wants to see what it does."""
    is_default = fit.method == Options.smoothing and fit.complete_counts is not None
    return is_default and fit.backoff.trie.order >= 3 and (fit.tokens or 0) >= _LEAST_TOKENS


class Blend:
    def __init__(self, fit: Fit) -> None:
        if not can_blend(fit):
            raise LmError(
                f"the blend needs a Kneser-Ney model of order 3 or more, trained on at least "
                f"{_LEAST_TOKENS:,} tokens, with no label, pruning or limit on its words"
            )
        self._fit = fit
        self.classes = word_classes(fit.codec, fit.backoff)
        self._unigrams = fit.backoff.log10[: len(fit.codec.vocabulary)]
        self._if_used = WEIGHT_OF_USED_WORDS * np.maximum(
            LOG10_OF_A_COMMON_WORD - self._unigrams, 0
        )
        self._if_used[~fit.codec.begins_word] = 0
        self._skip_lift: Callable[[int], tuple[Ints, Floats]] = lru_cache(256)(
            partial(_log10_lift_two_after, fit.backoff)
        )

    def after(self, history: Sequence[int]) -> Floats:
        """The probability of every token. The history is a sentence so far, from START or not."""
        own = self._fit.backoff.log10_after(history)
        scores = WEIGHT_OF_MODEL * own + WEIGHT_OF_UNIGRAMS * self._unigrams
        for weight, classes in zip(WEIGHTS_OF_CLASSES, self.classes, strict=True):
            scores += weight * classes.after(history)
        if len(history) > 1:
            words, lift = self._skip_lift(history[-2])
            scores[words] += WEIGHT_OF_SKIP_GRAMS * lift
            used = list({*history[:-1]} - {history[-1]})
            scores[used] += self._if_used.take(used)
        blend = exp10(scores)
        followers, weights = self._after_long_contexts(history)
        doubt = DOUBT_FOR_EACH_FOLLOWER * max(len(set(followers.tolist())), 1)
        # The unknown word keeps the model's probability, so that the two perplexities compare.
        blend[UNKNOWN] = 0
        known = 1 - exp10(own[UNKNOWN])
        share = known / (doubt + weights.sum())
        blend *= share * doubt / blend.sum()
        np.add.at(blend, followers, share * weights)
        blend[UNKNOWN] = 1 - known
        return blend

    def _after_long_contexts(self, history: Sequence[int]) -> tuple[Ints, Floats]:
        """The next token at each place where the text has more of the history than the model can
        see, and the weight of that place."""
        fit, least = self._fit, self._fit.backoff.trie.order
        context = np.array(history[-LONGEST_CONTEXT:], np.intp)
        is_word = fit.codec.is_word.take(context[-least:])
        if fit.text is None or len(context) < least or not is_word.any():
            return context[:0], np.zeros(0, np.float32)
        # The index knows only words. Punctuation and the rest of the context are checked here.
        places = fit.index.occurrences(context[-least:][is_word])
        places = places[:: 1 + len(places) // _MOST_PLACES]
        nexts = fit.index.places.take(places) + least - is_word.argmax()
        before = fit.text.ids.take(nexts[:, None] - 1 - np.arange(len(context)), mode="wrap")
        agrees = before == np.where(context == START, END, context)[::-1]
        lengths = np.logical_and.accumulate(agrees, axis=1).sum(axis=1)
        is_long = lengths >= least
        weights = GROWTH_WITH_LENGTH ** (lengths[is_long] - least)
        return fit.text.ids.take(nexts[is_long]), weights.astype(np.float32)

    def rough_log10(self, ids: Ints) -> Floats:
        """Of each token of some phrases, from the model and the classes alone. It is quick, since
        it does not make them sum to 1."""
        alone = self._unigrams.take(ids)
        own = self._fit.backoff.walk(ids, anchored=False)[0]
        scores = WEIGHT_OF_MODEL * own + (1 - WEIGHT_OF_MODEL) * alone
        for weight, classes in zip(WEIGHTS_OF_CLASSES, self.classes, strict=True):
            scores += weight * classes.along(ids) * (ids != UNKNOWN)
        return scores

    def log10_of_tokens(self, ids: Ints, anchored: bool | Mask) -> Floats:
        """The arguments are those of `Backoff.walk`."""
        chances = np.empty(len(ids), np.float32)
        starts = iter(np.broadcast_to(anchored, int((ids == END).sum())).tolist())
        history: list[int] | None = None
        for place, token in enumerate(ids.tolist()):
            if history is None:
                history = [START] * next(starts)
            chances[place] = self.after(history)[token] if history else exp10(self._unigrams[token])
            history = None if token == END else [*history[-_TOKENS_REMEMBERED:], token]
        return log10(chances)


@dataclass(frozen=True, eq=False)
class _BlendedBackoff(Backoff):
    blend: Blend

    def walk(self, ids: Ints, anchored: bool | Mask = True) -> tuple[Floats, Ints]:
        return self.blend.log10_of_tokens(ids, anchored), super().walk(ids, anchored)[1]


def blended(fit: Fit) -> Fit:
    """For scoring only: its walk through a text gives the blend's probabilities."""
    own = fit.backoff
    backoff = _BlendedBackoff(own.trie, own.log10, own.weights, Blend(fit))
    return replace(fit, backoff=backoff, method="blend")


def _log10_lift_two_after(backoff: Backoff, word: int) -> tuple[Ints, Floats]:
    """The words seen two places after this one, and how much likelier than the others they are."""
    trie = backoff.trie
    children = trie.children(word)
    first, stop = trie.keys.searchsorted((children.start << 32, children.stop << 32))
    words, seen = np.unique(trie.words[first:stop], return_counts=True)
    expected = (SKIP_GRAM_DISCOUNT * len(words) + 1) * exp10(backoff.log10.take(words))
    return words, np.log10(1 + (seen - SKIP_GRAM_DISCOUNT) / expected, dtype=np.float32)
