"""Sources that draft a line from the model itself, a token at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import regex

from lm.arrays import Ints, Mask, run_numbers, spread
from lm.fit import Fit
from lm.ngrams.trie import Trie
from lm.ragged import Ragged
from lm.text.vocabulary import END, FIRST_WORD, START, UNKNOWN
from lm.writing.beam import most_likely
from lm.writing.chain import Chain, Pace
from lm.writing.drafts import Drafter, Drafts, Opening, Source
from lm.writing.sampling import Sampling
from lm.writing.steering import Steering

Phrases = Sequence[Sequence[int]]

_CHAINS_KEPT = 3
_CHOICE = 24
_BEST_WORDS = 8  # a shorter walk is likely a copy, and a longer one rambles
_FOR_A_WORD_OFF = 0.15
_ENDS_IN_A_MARK = regex.compile(r"(?r)[^\p{L}\p{N}]\p{M}*\Z")


class Walker:
    """Its tokens are numbered as the model numbers them."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._codec = fit.codec
        self._backoff = fit.backoff
        self._chains: dict[tuple[Sampling, bool, bool], Chain] = {}

    def sources(
        self, opening: Opening, about: Phrases, steering: Steering, is_plain: bool
    ) -> Iterator[Source]:
        """Unless `is_plain`, the likeliest of several walks is preferred to a fair sample."""
        if steering.beam is not None:
            yield Source(partial(self._searched, opening, steering.beam, steering))
            return
        # A corpus may go on from a prefix in only one way, and a greedy walk goes in circles.
        loosely = [False, True] if len(opening.history) > 1 and not about else [False]
        for wind_up, is_loose in [*((False, is_loose) for is_loose in loosely), (True, False)]:
            pace = self._pace(steering, wind_up)
            if about:
                drafter: Drafter = partial(self._around, opening, about, steering, pace)
            else:
                drafter = partial(self._after, opening, is_loose, steering, pace)
            yield Source(drafter) if is_plain else Source(partial(self._rated, drafter), _CHOICE)

    def _chain(self, steering: Steering, backwards: bool = False) -> Chain:
        key = steering.sampling, backwards, steering.allow_addresses
        if (chain := self._chains.get(key)) is None:
            chain = Chain(self._backoff, steering.sampling, backwards, self._banned(steering))
            self._chains = dict([*self._chains.items(), (key, chain)][-_CHAINS_KEPT:])
        return chain

    def _banned(self, steering: Steering) -> Mask | None:
        if steering.allow_addresses or not self._fit.address_parts.any():
            return None
        return self._fit.address_parts

    def _pace(self, steering: Steering, wind_up: bool) -> Pace:
        tokens_a_word = {"chars": 5, "okt": 2}.get(self._codec.tokenizer.name, 1)
        most = (steering.comfortable_words + 10) * (tokens_a_word + 3)
        free_words = max(steering.min_words, steering.comfortable_words * 3 // 5)
        return Pace(free_words * tokens_a_word if wind_up else most, most)

    def _may_follow(self, opening: Opening) -> Mask:
        """The tokens that can come next: some text must, after a space it stands apart, and after
        a mark it is a word."""
        codec = self._codec
        after_mark = not codec.tokenizer.verbatim and _ENDS_IN_A_MARK.match(opening.text)
        if not opening.text[-1:].strip():
            allowed = ~codec.joins_left
        elif after_mark or opening.history[-1] == UNKNOWN:
            allowed = codec.begins_word.copy()
        else:
            allowed = np.ones(len(codec.vocabulary), np.bool_)
        allowed[:FIRST_WORD] = False
        return allowed

    def _after(
        self,
        opening: Opening,
        loosely: bool,
        steering: Steering,
        pace: Pace,
        count: int,
        random: "np.random.Generator",
    ) -> Drafts:
        """Loosely, the first token needs to follow only the opening's last one."""
        chain = self._chain(steering)
        contexts = self._backoff.stepper.contexts(opening.history[-1 if loosely else 0 :])
        firsts, states = chain.first_steps(contexts, self._may_follow(opening), count, random)
        rest, finished = chain.walk(states, pace, random)
        return Drafts.drawn(
            Ragged.side_by_side(Ragged(firsts, np.arange(count + 1)), rest), finished
        )

    def _around(
        self,
        opening: Opening,
        about: Phrases,
        steering: Steering,
        pace: Pace,
        count: int,
        random: "np.random.Generator",
    ) -> Drafts:
        forwards, backwards = self._chain(steering), self._chain(steering, backwards=True)
        contexts = [self._backoff.stepper.contexts(phrase)[-1] for phrase in about]
        chosen = random.integers(len(about), size=count)
        right, ended = forwards.walk(forwards.states_at(np.array(contexts))[chosen], pace, random)
        right = Ragged.side_by_side(Ragged.of(about).take(chosen), right)
        leading = backwards.states_at(_leading_nodes(right, self._backoff.trie))
        left, started = backwards.walk(leading, pace, random)
        if opening.history[-1] != START:
            left, started = _back_to(left, opening.history[-1]), ended
        return Drafts.drawn(Ragged.side_by_side(left.mirrored(), right), started & ended)

    def _searched(
        self, opening: Opening, width: int, steering: Steering, count: int, _: object
    ) -> Drafts:
        banned, words = self._banned(steering), steering.min_words - len(opening.text.split())
        allowed = np.ones(len(self._codec.vocabulary), np.bool_) if banned is None else ~banned
        found = most_likely(
            self._backoff,
            opening.history,
            (allowed & self._may_follow(opening), allowed),
            self._codec.begins_word,
            max(width, count),
            (words, self._pace(steering, wind_up=False).most_steps),
        )
        return Drafts.drawn(Ragged.of(found), np.ones(len(found), np.bool_))

    def _rated(self, drafter: Drafter, count: int, random: "np.random.Generator") -> Drafts:
        """Each choice is a place where the sentence may lose its thread, so fewer are better."""
        drafts = drafter(count, random)
        scores, _ = self._backoff.walk(drafts.tokens.closed())
        owners = run_numbers(drafts.tokens.bounds + np.arange(len(drafts) + 1))
        words = drafts.tokens.sums(self._codec.begins_word.take(drafts.tokens.values))
        surprise = -np.bincount(owners, np.maximum(scores, -9)) / np.maximum(words, 1)
        return replace(drafts, merits=-surprise - _FOR_A_WORD_OFF * np.abs(words - _BEST_WORDS))


def _back_to(backward_walks: Ragged, token: int) -> Ragged:
    """Each walk as far as it goes before it meets the token; nothing of one that never does."""
    starts, meetings = backward_walks.bounds[:-1], (backward_walks.values == token).nonzero()[0]
    firsts = np.append(meetings, len(backward_walks.values)).take(meetings.searchsorted(starts))
    lengths = (firsts - starts) * (firsts < backward_walks.bounds[1:])
    return Ragged(
        backward_walks.values.take(spread(starts, lengths)), np.append(0, lengths.cumsum())
    )


def _leading_nodes(rows: Ragged, trie: Trie) -> Ints:
    """The longest known context with which each row begins."""
    ids = np.append(rows.closed(), [END] * trie.order)
    starts = rows.bounds[:-1] + np.arange(len(rows))
    nodes: Ints = ids[starts]
    for order in range(2, trie.order):
        longer = trie.find(order, nodes, ids[starts + order - 1])
        nodes = np.where((longer >= 0) & (trie.orders_of(nodes) == order - 1), longer, nodes)
    return nodes
