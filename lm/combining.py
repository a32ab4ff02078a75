"""Makes one model of several: by adding their counts, or by mixing their probabilities."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lm.arrays import Ints
from lm.errors import LmError, OptionError
from lm.fit import Fit
from lm.ngrams.backoff import exp10
from lm.ngrams.merging import merge_tries
from lm.ngrams.mixing import Component, mix_backoffs
from lm.ngrams.trie import Trie
from lm.ngrams.weights import expectation_maximisation
from lm.options import Options, check_weights
from lm.progress import Progress
from lm.text.codec import Codec
from lm.text.text import Text, merge_codecs
from lm.text.vocabulary import UNKNOWN
from lm.training import carried_lexicon, fit_counts, fit_text, pruned


def add_up(sources: Sequence[Fit | Text], options: Options, progress: Progress) -> Fit:
    """The model that training on all the sources' text at once would give."""
    if any(isinstance(source, Fit) and source.options is None for source in sources):
        raise LmError("an ARPA file or a mixture holds no counts to add to: mix it instead")
    texts = [source if isinstance(source, Text) else source.text for source in sources]
    at_hand = [text for text in texts if text is not None]
    if len(at_hand) == len(texts):
        if options.label and not all(text.labels.counts() for text in at_hand):
            raise LmError(
                f"only sentences labelled {options.label!r} would count, and one of the texts "
                "has no labels: mix them instead"
            )
        return fit_text(Text.concatenate(at_hand), options, progress)

    counting = Options(options.order, "mle", drop_shorter_than=options.drop_shorter_than)
    fits = [fit_text(s, counting, progress) if isinstance(s, Text) else s for s in sources]
    if options.label or any(fit.complete_counts is None for fit in fits):
        raise LmError(
            "text can be added to a model that is pruned, labelled or limited in vocabulary "
            "only if it was saved with its text"
        )
    lowest = min(fit.backoff.trie.order for fit in fits)
    if lowest < options.order:
        raise LmError(f"a saved model holds counts only up to order {lowest}")
    codec, trie = _union(fits, [fit.backoff.trie.up_to(options.order) for fit in fits])
    added = fit_counts(codec, trie, options, progress)
    return replace(added, stored_lexicon=carried_lexicon(added.codec, fits))


def mix(fits: Sequence[Fit], weights: Sequence[float]) -> Fit:
    if len(weights) != len(fits):
        raise OptionError(f"{len(fits)} models need {len(fits)} weights, not {len(weights)}")
    check_weights(weights)
    _require_probabilities(fits)
    shares = tuple(weight / sum(weights) for weight in weights)
    codec, union = _union(fits, [fit.backoff.trie for fit in fits])
    parts = [
        Component(fit.backoff, fit.codec.vocabulary.translate(codec.vocabulary)) for fit in fits
    ]
    texts = [fit.text for fit in fits if fit.text is not None]
    sentences = [fit.sentences for fit in fits if fit.sentences is not None]
    all_counted = len(sentences) == len(fits)
    return Fit(
        codec,
        mix_backoffs(union, parts, shares),
        "mixture",
        sentences=sum(sentences) if all_counted else None,
        tokens=sum(fit.tokens or 0 for fit in fits) if all_counted else None,
        weights=shares,
        text=_each_once(texts) if len(texts) == len(fits) else None,
        stored_lexicon=carried_lexicon(codec, fits),
        parts=tuple(fits),
        has_chosen_part=any(fit.is_chosen for fit in fits),
    )


def _each_once(texts: Sequence[Text]) -> Text:
    """Two voices of one corpus each hold all of its text."""
    distinct: list[Text] = []
    for text in texts:
        if not any(map(text.has_sentences_of, distinct)):
            distinct.append(text)
    return distinct[0] if len(distinct) == 1 else Text.concatenate(distinct)


def only_label(fit: Fit, progress: Progress) -> Fit:
    """With nothing in it of the sentences under other labels."""
    parts = tuple(only_label(part, progress) for part in fit.parts)
    if parts != fit.parts:
        return pruned(mix(parts, fit.weights), len(fit.backoff.trie), progress)  # if it was
    if fit.text is None or fit.options is None or not fit.options.label:
        return fit
    own = fit.text.select(fit.text.labels.matching(fit.options.label))
    return fit_text(replace(own, labels=own.labels.in_use()), fit.options, progress)


def learn_weights(fits: Sequence[Fit], sample: Text) -> list[float]:
    """The weights under which a sample is likeliest, leaving out words that no model knows."""
    _require_probabilities(fits)
    rows = []
    for fit in fits:
        ids = sample.ids_for(fit.codec.vocabulary)
        rows.append(exp10(fit.backoff.walk(ids)[0].astype(np.float64)) * (ids != UNKNOWN))
    probabilities = np.array(rows)
    if not probabilities.any():
        raise LmError("the sample has no text to learn the weights from")
    return expectation_maximisation(probabilities[:, probabilities.any(axis=0)])


def _require_probabilities(fits: Sequence[Fit]) -> None:
    if not all(fit.is_probability for fit in fits):
        raise LmError("stupid-backoff scores are not probabilities, so they cannot be mixed")


def _union(fits: Sequence[Fit], tries: Sequence[Trie]) -> tuple[Codec, Trie]:
    counts: list[Ints] = [
        np.zeros(trie.level_bounds[1], np.int32)
        if trie.counts is None
        else trie.counts[trie.level(1)]
        for trie in tries
    ]
    codec, new_ids = merge_codecs([fit.codec for fit in fits], counts)
    return codec, merge_tries(tries, new_ids, len(codec.vocabulary))
