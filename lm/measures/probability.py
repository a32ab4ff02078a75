"""The probability of one word or phrase after another."""

from itertools import groupby

import numpy as np

from lm.arrays import Ints
from lm.errors import OptionError
from lm.fit import Fit
from lm.fitting import for_order
from lm.text.codec import Codec
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import END, MARKERS, START


def phrase_probability(fit: Fit, phrase: str, given: str, at_start: bool) -> float:
    """A phrase of several tokens has the product of their probabilities.

    Here, as in a textbook, `<s>`, `</s>` and `<unk>` are the markers. A token with a joiner is
    taken as `ngrams` lists it.
    """
    # Punctuation touches the word before it, as it would in a sentence.
    touches = not fit.codec.tokenizer.verbatim and phrase[:1] in ",.;:!?…)"
    ids = _ids(fit.codec, given + ("" if touches else " ") + phrase)
    starts = int(np.append(ids == START, False).argmin())
    at_start = at_start or starts > 0
    known = max(len(_ids(fit.codec, given)) - starts, 0) + at_start
    ids = np.concatenate([[START] * at_start, ids[starts:], [END]])
    if len(ids) - 1 <= known:
        raise OptionError("give a word to find the probability of")
    backoff = fit.backoff if at_start else for_order(fit, known + 1).backoff
    scores, _ = backoff.walk(ids.astype(np.int32), anchored=False)
    return float(10 ** scores[known:-1].sum(dtype=np.float64))


def _ids(codec: Codec, text: str) -> Ints:
    runs = groupby(text.split(" "), lambda word: word in MARKERS or JOINER in word)
    return np.concatenate(
        [
            codec.vocabulary.ids_of_names(list(run))
            if named
            else codec.encode([" ".join(run)])[:-1]
            for named, run in runs
        ]
    )
