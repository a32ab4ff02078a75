"""From tokenized text, or from counts that exist already, to a `Fit`."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from copy import copy
from dataclasses import replace

import numpy as np

from lm import spill
from lm.arrays import Ints, Mask
from lm.errors import LmError, OptionError
from lm.fit import Fit
from lm.ngrams.counting import count_ngrams
from lm.ngrams.estimation import estimate
from lm.ngrams.merging import merge_tries
from lm.ngrams.mixing import adapt
from lm.ngrams.pruning.budget import up_to_order, within_budget
from lm.ngrams.pruning.words import with_words
from lm.ngrams.smoothing import BY_NAME, with_floor
from lm.ngrams.trie import Trie
from lm.ngrams.weights import describe_weights, interpolation_weights
from lm.options import Options, OptionValues
from lm.progress import Progress, silent
from lm.ragged import Ragged
from lm.text.batches import pack
from lm.text.codec import Codec
from lm.text.text import Text
from lm.text.tokenizers import JOINER, Tokenizer
from lm.text.vocabulary import END, FIRST_WORD, MARKERS, START, UNKNOWN, Vocabulary
from lm.words.lexicon import Lexicon

# A label stands alone if it is this large, or this much of the corpus. Leaning would then add
# little but drift: a positive review would wander into a negative one.
_TOKENS_TO_STAND_ALONE = 200_000
_SHARE_TO_STAND_ALONE = 0.25


def fit_text(
    text: Text, options: Options, progress: Progress = silent, executor: Executor | None = None
) -> Fit:
    chosen = chosen_sentences(text, options)
    own = text if chosen is None else text.select(chosen)
    if len(own.ids) == len(own):
        raise LmError("there is no text to learn from")
    is_small = len(own.ids) < min(_TOKENS_TO_STAND_ALONE, _SHARE_TO_STAND_ALONE * len(text.ids))
    # The other smoothings' lower orders are no distributions to fall back on.
    can_lean = options.label and not BY_NAME[options.smoothing].needs_full_context
    if chosen is not None and is_small and can_lean:
        whole = fit_text(text, replace(options, label=None), progress, executor)
        capitals = text.codec_for(chosen).capitals.within(whole.codec.vocabulary)
        return replace(_lean(own, whole, options), codec=whole.codec.with_capitals(capitals))
    fit = _fit_all(own, options, progress, executor)
    return replace(fit, text=text, notes=(*text.notes, *fit.notes))


def chosen_sentences(text: Text, options: Options) -> Mask | None:
    """The sentences that the options ask for; None for all."""
    chosen = text.labels.matching(options.label) if options.label else None
    if options.drop_shorter_than:
        long_enough = text.sum_by_sentence(text.codec.begins_word) >= options.drop_shorter_than
        chosen = long_enough if chosen is None else chosen & long_enough
    return chosen


def _fit_all(text: Text, options: Options, progress: Progress, executor: Executor | None) -> Fit:
    if options.limits_words:
        codec = limited(text.codec, text.counts, options)
        text = replace(text, codec=codec, ids=text.ids_for(codec.vocabulary))
    trie = count_ngrams(text.ids, text.counts, options.thresholds, progress, executor)
    return smooth(text.codec, trie, options, text, progress, executor)


def fit_counts(codec: Codec, trie: Trie, options: Options, progress: Progress = silent) -> Fit:
    """From the complete counts of a text that is not at hand."""
    assert trie.counts is not None
    if options.order > trie.order:
        raise LmError(f"there are counts only up to order {trie.order}")
    trie = trie.up_to(options.order)
    if options.limits_words:
        assert trie.counts is not None
        old, codec = codec, limited(codec, trie.counts[trie.level(1)], options)
        new_ids = codec.vocabulary.translate(old.vocabulary)
        trie = merge_tries([trie], [new_ids], len(codec.vocabulary))
    return smooth(codec, trie, options, None, progress)


def limited(codec: Codec, word_counts: Ints, options: Options) -> Codec:
    """With the tokens that the options leave known."""
    if options.vocabulary is None:
        kept = word_counts >= options.min_count
        by_count = FIRST_WORD + (-word_counts[FIRST_WORD:]).argsort(kind="stable")
        kept[by_count[options.max_vocabulary or len(kept) :]] = False
        kept[:FIRST_WORD] = True
        return codec.take(kept.nonzero()[0])
    listed = listed_tokens(codec.tokenizer, options.vocabulary)
    codec = codec.take(is_listed(codec, listed).nonzero()[0])
    return replace(codec, vocabulary=Vocabulary.union([codec.vocabulary, listed])[0])


def listed_tokens(tokenizer: Tokenizer, words: Iterable[str]) -> Vocabulary:
    """Of words as a person writes them, or as an exported model spells its tokens."""
    names = [word for word in words if word not in (*MARKERS, "<UNK>")]
    cut = [name for name in names if JOINER in name]
    tokens = cut + tokenizer.tokenize([name for name in names if JOINER not in name])
    return Vocabulary.of([pack(tokens)])[0]


def is_listed(codec: Codec, listed: Vocabulary) -> Mask:
    """A list of words says nothing of punctuation, nor of what a token stands next to."""
    if codec.tokenizer.verbatim:
        found: Mask = listed.translate(codec.vocabulary) != UNKNOWN
    else:
        bare = {token.strip(JOINER) for token in listed.tokens}
        found = np.array([token.strip(JOINER) in bare for token in codec.vocabulary.tokens])
        found |= ~codec.is_word
    found[:FIRST_WORD] = True
    return found


def smooth(
    codec: Codec,
    trie: Trie,
    options: Options,
    counted: Text | None,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Fit:
    """`counted` is the text that the trie counts, where it is at hand."""
    counts = trie.counts
    assert counts is not None
    in_use = options
    if options.smoothing == "interpolated" and options.weights is None:
        progress("Learning weights", 0, None)
        held_out = None if counted is None else counted.ids_of(counted.held_out(tenth=1))
        in_use = replace(options, weights=interpolation_weights(trie, counts, held_out))
    progress("Smoothing", 0, len(trie))
    smoothing = BY_NAME[options.smoothing](trie, in_use)
    backoff = estimate(smoothing, progress, executor)
    unigram_counts = counts[trie.level(1)]
    if options.thresholds[0]:
        kept = (unigram_counts > options.thresholds[0]) | (
            np.arange(trie.level_bounds[1]) < FIRST_WORD
        )
        codec = codec.take(kept.nonzero()[0])
    given = with_floor(in_use.weights, trie.order) if in_use.weights else []
    weights = tuple(weight / sum(given) for weight in given)
    learned = [f"learned the weights {describe_weights(weights)}"] if in_use is not options else []
    fit = Fit(
        codec,
        backoff,
        options.smoothing,
        options,
        sentences=int(counts[END]),
        tokens=int(unigram_counts.sum()) - int(counts[START]) - int(counts[END]),
        weights=weights,
        notes=(*smoothing.notes, *learned),
    )
    return pruned(fit, options.max_ngrams, progress)


def pruned(fit: Fit, budget: int | None, progress: Progress) -> Fit:
    if budget is None:
        return fit
    if not fit.is_probability:
        raise OptionError("stupid-backoff scores are not probabilities: prune them with --prune")
    backoff = within_budget(fit.backoff, budget, fit.options is not None, progress)
    return fit if backoff is fit.backoff else replace(fit, backoff=backoff)


def _cut(fit: Fit, options: Options, progress: Progress) -> Fit:
    """A model with no counts to estimate from can only be made smaller."""
    order = fit.backoff.trie.order
    smaller = Options(
        min(options.order, order), max_ngrams=options.max_ngrams, vocabulary=options.vocabulary
    )
    if options != smaller or "smoothing" in options.chosen:
        kind = "an ARPA file" if fit.method == "arpa" else "a mixture"
        raise LmError(
            f"{kind} holds no counts, so it can only be cut: to an order of {order} or lower, "
            "a vocabulary or a number of n-grams"
        )
    if options.vocabulary is not None:
        listed = listed_tokens(fit.codec.tokenizer, options.vocabulary)
        kept = is_listed(fit.codec, listed)
        codec = limited(fit.codec, kept.view(np.uint8), options)
        backoff = with_words(fit.backoff, kept, len(codec.vocabulary) - int(kept.sum()))
        fit = replace(
            fit, codec=codec, backoff=backoff, stored_lexicon=carried_lexicon(codec, [fit])
        )
    if options.chosen and fit.text is not None and not fit.is_chosen:
        fit = replace(fit, has_chosen_part=True)
    if options.order < order:
        fit = replace(fit, backoff=up_to_order(fit.backoff, options.order))
    return pruned(fit, options.max_ngrams, progress)


def _lean(own: Text, whole: Fit, options: Options) -> Fit:
    """A small label's model, which leans on the whole corpus's. Its counts are the label's own."""
    ngrams, _ = whole.backoff.trie.contexts_along(own.ids_for(whole.codec.vocabulary))
    counts = spill.zeros(len(whole.backoff.trie), np.int32)
    np.add.at(counts, ngrams[ngrams >= 0], np.int32(1))
    counts[START] = counts[END]
    return replace(
        whole,
        backoff=adapt(counts, whole.backoff),
        options=options,
        sentences=len(own),
        tokens=len(own.ids) - len(own),
        notes=("this label is small, so its model leans on the whole corpus",),
    )


def changed_options(fit: Fit, changes: OptionValues) -> Options:
    return (fit.options or Options(order=fit.backoff.trie.order)).changed(changes)


def refit(fit: Fit, options: Options, progress: Progress = silent) -> Fit:
    """From the counts where they suffice, else from the text."""
    old = fit.options
    if old is None:
        return _cut(fit, options, progress)
    if options == old:
        if options.chosen == old.chosen:
            return fit
        same = copy(fit)  # with all that it has worked out so far
        vars(same)["options"] = options
        return same
    same_text = not options.label and options.drop_shorter_than == old.drop_shorter_than
    counts_suffice = fit.complete_counts is not None and same_text and options.order <= old.order
    if counts_suffice and not (options.limits_words and fit.text is not None):
        if (counted := fit.text) is None:
            new = fit_counts(fit.codec, fit.backoff.trie, options, progress)
        else:
            if (chosen := chosen_sentences(counted, options)) is not None:
                counted = counted.select(chosen)
            trie = fit.backoff.trie.up_to(options.order)
            new = smooth(fit.codec, trie, options, counted, progress)
        if new.codec is fit.codec:
            known = vars(fit).get("lexicon", fit.stored_lexicon)
            return replace(new, text=fit.text, stored_lexicon=known)
        return replace(new, text=fit.text, stored_lexicon=carried_lexicon(new.codec, [fit]))
    budget = options.max_ngrams
    is_only_smaller = budget and budget <= (old.max_ngrams or budget)
    if fit.text is None and is_only_smaller and options == replace(old, max_ngrams=budget):
        return pruned(replace(fit, options=options), budget, progress)
    if fit.text is None:
        raise LmError(
            "this change needs the training text, which the model does not hold: "
            "use the corpus itself, or a model saved with --keep-text"
        )
    return fit_text(fit.text, options, progress)


def for_order(fit: Fit, order: int) -> Fit:
    """The fit whose n-grams of this order hold the answer for a context that short."""
    is_a_step_down = fit.method in BY_NAME and BY_NAME[fit.method].needs_full_context
    if is_a_step_down and order < fit.backoff.trie.order:
        return refit(fit, changed_options(fit, {"order": order}))
    return fit


def carried_lexicon(codec: Codec, fits: Sequence[Fit]) -> Lexicon | None:
    """The words of some models under a new vocabulary, where they cannot be made from it."""
    if not codec.tokenizer.cuts_words:
        return None
    parts = []
    for fit in fits:
        new_ids: Ints = codec.vocabulary.translate(fit.codec.vocabulary)
        parts.append(Ragged(new_ids.take(fit.lexicon.words.values), fit.lexicon.words.bounds))
    counts = np.concatenate([fit.lexicon.counts for fit in fits])
    return Lexicon.of_uses(codec, Ragged.stack(parts), counts)
