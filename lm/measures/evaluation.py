"""How well a model predicts a text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lm.arrays import Ints, blocks_of_runs
from lm.completion.blend import blended
from lm.errors import LmError
from lm.fit import Fit
from lm.measures import tables
from lm.measures.accuracy import ranks_of_tokens
from lm.measures.scores import Scores, score_ids
from lm.parallel import map_shards
from lm.progress import Progress
from lm.text.text import Text
from lm.text.vocabulary import FIRST_WORD, UNKNOWN
from lm.training import changed_options, chosen_sentences, fit_text, refit
from lm.words.spelling import Speller


class Evaluation:
    """Each figure is computed when first asked for. Those that need probabilities are None under
    stupid backoff, and infinite when some sentence has probability 0."""

    def __init__(self, fit: Fit, text: Text) -> None:
        if not len(text):
            raise LmError("there is no text to evaluate on")
        self._fit = fit
        self._text = text
        self._ids = text.ids_for(fit.codec.vocabulary)
        self.scores: Scores = score_ids(fit, self._ids)
        self.weights = tables.describe_weights(fit)
        self.sentences = len(text)
        self.tokens = len(self._ids)  # sentence ends included
        self.perplexity = self.scores.perplexity
        self.perplexity_known = self.scores.perplexity_known
        self.oov_rate = self.scores.oov_rate
        self.zero_sentences = self.scores.zero_sentences

    def __repr__(self) -> str:
        return f"<Evaluation: perplexity {self.perplexity}, {self.oov_rate:.2%} unknown>"

    def cross_entropy(self, base: int = 2) -> float | None:
        """For each token; in base 2 it is in bits."""
        return None if self.perplexity is None else math.log(self.perplexity, base)

    @cached_property
    def blend_scores(self) -> Scores:
        """Of the same text under completion's blend, which takes far longer."""
        return score_ids(blended(self._fit), self._ids)

    @cached_property
    def matched(self) -> list[float]:
        """For each order from 1, the share of tokens whose longest known n-gram has that order.
        Unknown words make up the rest."""
        counts = np.zeros(self._fit.backoff.trie.order + 1)
        for ids in self._shards():
            orders = self._fit.backoff.walk(ids)[1]
            counts += np.bincount(orders[ids != UNKNOWN], minlength=len(counts))
        return (counts[1:] / self.tokens).tolist()  # type: ignore[no-any-return]

    @cached_property
    def accuracy(self) -> tuple[float, float]:
        """How often the next token is the model's first guess, and among its first five."""
        backoff = self._fit.backoff
        _ = backoff.likeliest_first  # once, before the threads want it
        ranks = np.concatenate(
            list(map_shards(lambda ids: ranks_of_tokens(backoff, ids, 5), self._shards()))
        )
        return float((ranks < 1).mean()), float((ranks < 5).mean())

    @cached_property
    def bits_per_character(self) -> float | None:
        """With each unknown word also paying for its spelling, so that tokenizers compare."""
        if self.perplexity is None:
            return None
        known, theirs = self._fit.codec.vocabulary, self._text.codec.vocabulary
        unknown = ((known.translate(theirs) == UNKNOWN) & (self._text.counts > 0)).nonzero()[0]
        words = [theirs.tokens[token] for token in unknown.tolist()]
        spellings = (
            Speller(known.tokens[FIRST_WORD:], order=4).log10(words) if words else np.zeros(0)
        )
        log10 = self.scores.log10.sum() + spellings @ self._text.counts[unknown]
        return float(-log10 * math.log2(10) / count_characters(self._text))

    def _shards(self) -> Iterator[Ints]:
        return (self._ids[block] for block in blocks_of_runs(self._text.bounds, 1 << 16))


@dataclass(frozen=True)
class Comparison:
    order: int
    smoothing: str
    training: Evaluation
    held_out: Evaluation


def own_text(fit: Fit) -> Text:
    """The sentences that the model was trained on."""
    if fit.text is None:
        raise LmError("this model does not hold its training text: give a text to evaluate on")
    chosen = chosen_sentences(fit.text, fit.options) if fit.options else None
    return fit.text if chosen is None else fit.text.select(chosen)


def split(fit: Fit) -> tuple[Text, Text]:
    """The corpus less a tenth, and the sentences of that tenth that the options ask for."""
    if fit.text is None or fit.options is None:
        raise LmError("no text can be held out from this model: give a text to evaluate on")
    chosen = chosen_sentences(fit.text, fit.options)
    held = fit.text.held_out()
    tested = held if chosen is None else held & chosen
    if not tested.any() or (held if chosen is None else held[chosen]).all():
        raise LmError("there are too few different sentences to hold some out")
    return fit.text.select(~held), fit.text.select(tested)


def fit_without_held_out(fit: Fit, progress: Progress) -> tuple[Fit, Text]:
    training, held_out = split(fit)
    return fit_text(training, changed_options(fit, {}), progress), held_out


def compare(
    fit: Fit,
    orders: Sequence[int],
    smoothings: Sequence[str],
    test: Text | None,
    progress: Progress,
) -> Iterator[Comparison]:
    """On the test text, or else on a held-out tenth. The text is counted once."""
    if fit.text is None or fit.options is None:
        raise LmError("comparing needs the training text: give the corpus, not a saved model")
    training, held_out = split(fit) if test is None else (fit.text, test)
    plans = [
        changed_options(fit, {"order": order, "smoothing": smoothing})
        for order in orders
        for smoothing in smoothings
    ]
    counting = changed_options(
        fit, {"order": max(orders), "smoothing": "mle", "prune": (), "max_ngrams": None}
    )
    counted = fit_text(training, counting, progress)
    trained_on = own_text(counted)
    for number, options in enumerate(plans):
        progress("Comparing", number, len(plans))
        rival = refit(counted, options)
        yield Comparison(
            options.order,
            options.smoothing,
            Evaluation(rival, trained_on),
            Evaluation(rival, held_out),
        )


def count_characters(text: Text) -> int:
    """With one for each space between words and one for each line's end."""
    codec = text.codec
    lengths = np.array([len(token) for token in codec.vocabulary.tokens])
    # A token brings a space after it. A joiner is no character, and stands for a missing space.
    widths = lengths + 1 - 2 * (codec.joins_left.astype(np.int64) + codec.joins_right)
    widths[:FIRST_WORD] = 0
    return int(widths @ text.counts) + int(np.count_nonzero(np.diff(text.bounds) == 1))
