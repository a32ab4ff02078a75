"""The probability of one word or phrase after another."""

from itertools import groupby, takewhile

from lm.errors import OptionError
from lm.fit import Fit
from lm.ngrams.trie import ROOT
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import MARKERS, START
from lm.training import for_order


def phrase_probability(fit: Fit, phrase: str, given: str, at_start: bool) -> float:
    """A phrase of several tokens has the product of their probabilities.

    Here, as in a textbook, `<s>`, `</s>` and `<unk>` are the markers. A token with a joiner is
    taken as `ngrams` lists it.
    """
    # Punctuation touches the word before it, as it would in a sentence.
    touches = not fit.codec.tokenizer.verbatim and phrase[:1] in ",.;:!?…)"
    ids = _ids(fit, given + ("" if touches else " ") + phrase)
    starts = sum(1 for _ in takewhile(START.__eq__, ids))
    at_start = at_start or starts > 0
    known = max(len(_ids(fit, given)) - starts, 0) + at_start
    ids = [START] * at_start + ids[starts:]
    if len(ids) <= known:
        raise OptionError("give a word to find the probability of")
    backoff = fit.backoff if at_start else for_order(fit, known + 1).backoff
    scores, _ = backoff.stepper.walk(ROOT, ids)
    return float(10 ** sum(scores[known:]))


def _ids(fit: Fit, text: str) -> list[int]:
    if "<" not in text and JOINER not in text:
        return fit.decoder.encode(text)
    ids: list[int] = []
    for named, run in groupby(text.split(" "), lambda word: word in MARKERS or JOINER in word):
        words = list(run)
        ids += (
            fit.codec.vocabulary.ids_of_names(words).tolist()
            if named
            else fit.decoder.encode(" ".join(words))
        )
    return ids
