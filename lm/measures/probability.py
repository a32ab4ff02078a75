"""The probability of one word or phrase after another."""

import numpy as np

from lm.arrays import Ints
from lm.errors import OptionError
from lm.fit import Fit
from lm.fitting import for_order
from lm.text.vocabulary import END, MARKERS, START, UNKNOWN


def phrase_probability(fit: Fit, phrase: str, given: str, at_start: bool) -> float:
    """A phrase of several tokens has the product of their probabilities.

    Here, as in a textbook, `</s>` and `<unk>` can be asked for, and `<s>` can open the context.
    """
    while given.lstrip().startswith(MARKERS[START]):
        given, at_start = given.lstrip().removeprefix(MARKERS[START]), True
    context = fit.codec.encode([given])[:-1]
    ids = np.concatenate([[START] * at_start, _with_phrase(fit, given, phrase), [END]])
    known = len(context) + at_start
    if len(ids) - 1 <= known:
        raise OptionError("give a word to find the probability of")
    backoff = fit.backoff if at_start else for_order(fit, known + 1).backoff
    scores, _ = backoff.walk(ids.astype(np.int32), anchored=False)
    return float(10 ** scores[known:-1].sum(dtype=np.float64))


def _with_phrase(fit: Fit, given: str, phrase: str) -> Ints:
    if phrase in (MARKERS[END], MARKERS[UNKNOWN]):
        ids = fit.codec.encode([given])
        ids[-1] = MARKERS.index(phrase)
        return ids
    # Punctuation touches the word before it, as it would in a sentence.
    touches = not fit.codec.tokenizer.verbatim and phrase[:1] in ",.;:!?…)"
    return fit.codec.encode([given + ("" if touches else " ") + phrase])[:-1]
