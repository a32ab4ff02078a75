"""Rules that need to know nothing of the voice but how its tokens are spelled."""

from collections.abc import Callable, Iterable

import numpy as np

from lm.arrays import Ints, Mask, run_numbers, scramble
from lm.index.copies import COPIED_SHARE, copied_shares
from lm.index.suffix_array import TextIndex
from lm.text.addresses import in_address
from lm.text.codec import Codec
from lm.text.vocabulary import END
from lm.writing.drafts import Drafts
from lm.writing.finishing import Finisher
from lm.writing.steering import Steering
from lm.writing.writer import Line, Rule


def words_added(codec: Codec, drafts: Drafts) -> Ints:
    """Space-separated."""
    tokens = drafts.tokens
    spaced = ~codec.joins_left.take(tokens.values)
    follows_a_space = spaced.copy()
    follows_a_space[1:] &= ~codec.joins_right.take(tokens.values[:-1])
    follows_a_space[tokens.bounds[:-1]] = spaced.take(tokens.bounds[:-1])
    return tokens.sums(follows_a_space)


def length_within(codec: Codec, steering: Steering) -> Rule:
    def rule(drafts: Drafts) -> Mask:
        words = words_added(codec, drafts) + len(drafts.opening.text.split())
        fits: Mask = words >= steering.min_words
        if steering.max_words is not None:
            fits &= (words <= steering.max_words) & drafts.finished
        return fits

    return rule


def has_ended(drafts: Drafts) -> Mask:
    return drafts.finished


def of_text(finisher: Finisher, passes: Callable[[str], bool], opening_too: bool = True) -> Rule:
    def rule(drafts: Drafts) -> Mask:
        typed = 0 if opening_too else len(drafts.opening.text)
        return np.array([passes(text[typed:]) for text in finisher.texts(drafts)], np.bool_)

    return rule


def address_tokens(codec: Codec, drafts: Drafts) -> Mask:
    """For each token of the drafts. What they add may make an address of a prefix's last word."""
    whole = drafts.whole()
    closed = whole.closed()
    found = in_address(codec, closed).compress(closed != END)
    typed = len(drafts.opening.history) - 1
    if typed:
        return found[np.arange(len(found)) - whole.bounds[:-1].repeat(whole.lengths) >= typed]
    return found


def no_address(codec: Codec) -> Rule:
    return lambda drafts: drafts.tokens.sums(address_tokens(codec, drafts)) == 0


def not_copied(index: TextIndex) -> Rule:
    return lambda drafts: copied_shares(index, drafts.whole()) < COPIED_SHARE


def ends_with_a_question_mark(is_question_mark: Mask, wanted: bool) -> Rule:
    return lambda drafts: (
        (drafts.tokens.sums(is_question_mark.take(drafts.tokens.values)) > 0) == wanted
    )


def no_piece_of(lines: Iterable[Line]) -> Rule:
    """It neither starts nor ends where one of these did."""
    used = [line.draft.ends[0] for line in lines if not line.drafts.are_walks]
    return lambda drafts: np.isin(drafts.ends, used).sum(axis=1) == 0


def no_phrase_twice(drafts: Drafts) -> Mask:
    """Two pieces that share three tokens in a row are likely to say the same."""
    tokens, owners = drafts.tokens.values.astype(np.int64), run_numbers(drafts.tokens.bounds)
    places = (owners[2:] == owners[:-2]).nonzero()[0]
    phrases = scramble(tokens[places] << 42 ^ tokens[places + 1] << 21 ^ tokens[places + 2])
    keys = np.sort(owners.take(places) << 40 | (phrases >> np.uint64(24)).view(np.int64))
    return np.bincount(keys[1:][keys[1:] == keys[:-1]] >> 40, minlength=len(drafts)) == 0  # type: ignore[no-any-return]


def for_walks(rule: Rule) -> Rule:
    """A rule that pieces of the corpus do not need."""
    return lambda drafts: rule(drafts) if drafts.are_walks else np.ones(len(drafts), np.bool_)


def not_rambling(codec: Codec, steering: Steering) -> Rule:
    return for_walks(lambda drafts: words_added(codec, drafts) <= steering.comfortable_words)


def not_choppy(finisher: Finisher, pauses_a_word: float) -> Rule:
    """After each comma, the model has forgotten the sentence."""

    def rule(drafts: Drafts) -> Mask:
        words = words_added(finisher.codec, drafts) + len(drafts.opening.text.split())
        pauses = drafts.tokens.sums(finisher.is_pause.take(drafts.tokens.values))
        return pauses <= np.maximum(pauses_a_word * words, 1)  # type: ignore[no-any-return]

    return for_walks(rule)
