"""The probability of one word or phrase after another."""

import numpy as np

from lm.errors import OptionError
from lm.fit import Fit
from lm.fitting import changed_options, refit
from lm.ngrams.smoothing import BY_NAME
from lm.text.codec import sentence_bounds
from lm.text.vocabulary import START


def phrase_probability(fit: Fit, phrase: str, given: str, at_start: bool) -> float:
    """A phrase of several tokens has the product of their probabilities."""
    if not phrase.strip():
        raise OptionError("give a word to find the probability of")
    # Punctuation touches the word before it, as it would in a sentence.
    touches = not fit.codec.tokenizer.verbatim and phrase[0] in ",.;:!?…)"
    ids = fit.codec.encode([given, given + ("" if touches else " ") + phrase])
    bounds = sentence_bounds(ids)
    context_length = int(bounds[1]) - 1 + at_start
    ids = np.concatenate([np.full(int(at_start), START), ids[bounds[1] :]]).astype(np.int32)
    if len(ids) - 1 <= context_length:
        raise OptionError(f"{phrase!r} is no token of its own after {given!r}")
    is_short = not at_start and context_length < fit.backoff.trie.order - 1
    if is_short and fit.method in BY_NAME and BY_NAME[fit.method].needs_full_context:
        fit = refit(fit, changed_options(fit, {"order": context_length + 1}))
    scores, _ = fit.backoff.walk(ids, anchored=False)
    return float(10 ** scores[context_length:-1].sum(dtype=np.float64))
