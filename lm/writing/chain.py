"""Random walks on the trie, many at once, drawing among what followed the longest known context.

A pruned model has lost some of those tokens to the back-off, so it draws from all that it knows.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, blocks_of_runs, bounds_of, sort_with_order
from lm.errors import LmError
from lm.ngrams.backoff import Backoff, log10
from lm.ngrams.trie import ROOT, Trie, pack_keys
from lm.parallel import run_shards
from lm.ragged import Ragged
from lm.text.vocabulary import END, START, UNKNOWN
from lm.writing.sampling import Sampling

_LONGEST_WAY_OUT = 12  # tokens
_MANY_WALKERS = 500
_MOST_REDRAWS = 30
_LOG10_OF_NEVER = -99
_JUST_UNDER_ONE = 1 - 1e-6  # so that rounding never lands a draw in the next family


class Pace(NamedTuple):
    """A walk draws freely for some steps, then takes the likeliest way to the sentence's edge."""

    free_steps: int
    most_steps: int


class Chain:
    """A state is a node, stored as its number plus 1 so that ROOT is 0.

    A state's choices are a slice of `_tokens`, each as wide in `_running` as it is likely.
    """

    def __init__(
        self, backoff: Backoff, sampling: Sampling, backwards: bool, banned: Mask | None = None
    ) -> None:
        """`banned` marks the tokens that are never drawn."""
        trie = backoff.trie
        self.stop = START if backwards else END
        if backwards:
            families, nodes = sort_with_order(trie.suffixes + 1)
            tokens = _first_words(backoff).take(nodes)
            scores = _log10_frequencies(backoff).take(nodes)
            self._bounds = bounds_of(np.bincount(families, minlength=trie.context_count + 1))
        else:
            families, tokens, scores = trie.parents, trie.words, backoff.log10
            self._bounds = trie.child_bounds
        self._handicaps = np.zeros(trie.level_bounds[1], np.float32)
        if banned is not None:
            self._handicaps[banned] = -np.inf
        self._handicaps[[UNKNOWN, START, END]] = -np.inf
        self._handicaps[self.stop] = 0

        self._backoff, self._sampling, self._tokens, self._scores = (
            backoff,
            sampling,
            tokens,
            scores,
        )
        self._running = np.zeros(len(trie) + 1)
        run_shards(partial(self._weigh, families), blocks_of_runs(self._bounds))
        self._running.cumsum(out=self._running)
        self._lows = self._running.take(self._bounds)

        # After a choice, the longest n-gram that it ends (or begins) which offers a choice too.
        shorter = trie.parents if backwards else trie.suffixes
        self._states = np.zeros(len(trie) + 1, np.int32)
        for order in range(1, trie.order + 1):
            level = trie.level(order)
            states = self._states[1:][level]
            states[:] = self._states.take(shorter[level] + 1)
            if order < trie.order:
                has_choices = np.diff(self._lows[level.start + 1 : level.stop + 2]) > 0
                np.copyto(states, np.arange(level.start, level.stop) + 1, where=has_choices)
        self._next = self._states[1:].take(nodes) if backwards else self._states[1:]
        self._backs_off = not backwards and _is_pruned(trie)

    def _allowed_scores(self, choices: slice) -> Floats:
        return self._scores[choices] + self._handicaps.take(self._tokens[choices])

    def _weigh(self, families: Ints, block: slice) -> None:
        self._running[1:][block] = self._sampling.weights(
            self._allowed_scores(block), families[block]
        )

    def states_at(self, nodes: Ints) -> Ints:
        return self._states.take(nodes + 1)

    def first_steps(
        self, contexts: Sequence[int], allowed: Mask, count: int, random: "np.random.Generator"
    ) -> tuple[Ints, Ints]:
        """Tokens drawn after the longest of the contexts that has an allowed one, and the states
        that they lead to."""
        for length in range(len(contexts), 0, -1):
            choices, scores = self._choices_after(contexts[:length])
            possible = allowed.take(self._tokens[choices]) & (scores > -np.inf)
            if possible.any():
                choices = choices.compress(possible)
                weights = self._sampling.weights(scores.compress(possible), np.zeros_like(choices))
                running = weights.cumsum()
                targets = random.uniform(0, running[-1] * _JUST_UNDER_ONE, count)
                drawn = choices[running.searchsorted(targets, "right")]
                return self._tokens[drawn], self._next[drawn]
        raise LmError("the model knows no word to write")

    def _choices_after(self, contexts: Sequence[int]) -> tuple[Ints, Floats]:
        """The choices after the last of some ever longer contexts, and their scores."""

        def family(context: int) -> tuple[Ints, Floats]:
            first, stop = self._bounds[context + 1 : context + 3]
            return np.arange(first, stop), self._allowed_scores(slice(first, stop))

        if not self._backs_off:
            return family(contexts[-1])
        choices, scores = family(ROOT)
        for context in contexts[1:]:
            scores += self._backoff.weights[context]
            listed, listed_scores = family(context)
            choices[self._tokens[listed]], scores[self._tokens[listed]] = listed, listed_scores
        return choices, scores

    def walk(self, states: Ints, pace: Pace, random: "np.random.Generator") -> tuple[Ragged, Mask]:
        """The tokens of a walk from each state, and whether it reached the sentence's edge."""
        walkers = np.arange(len(states))
        finished = np.ones(len(states), np.bool_)
        steps: list[tuple[Ints, Ints]] = []
        draw = self._draw_or_back_off if self._backs_off else self._draw
        while len(walkers) and len(steps) < pace.most_steps:
            is_free = len(steps) < pace.free_steps
            choices = draw(states, random) if is_free else self._ways_out[states]
            tokens = self._tokens[choices]
            goes_on = (tokens != self.stop).nonzero()[0]
            walkers, states = walkers.take(goes_on), self._next.take(choices.take(goes_on))
            steps.append((walkers, tokens.take(goes_on)))
        finished[walkers] = False
        all_walkers = np.concatenate([walkers for walkers, _ in steps])
        bounds = bounds_of(np.bincount(all_walkers, minlength=len(finished)))
        step_numbers = np.arange(len(steps)).repeat([len(walkers) for walkers, _ in steps])
        values = np.empty(len(all_walkers), np.int32)
        values[bounds.take(all_walkers) + step_numbers] = np.concatenate(
            [tokens for _, tokens in steps]
        )
        return Ragged(values, bounds), finished

    def _draw(self, states: Ints, random: "np.random.Generator") -> Ints:
        ends = self._running[1:]
        if len(states) < _MANY_WALKERS:
            return ends.searchsorted(self._targets(states, random), "right")
        # Many states have one choice. Searching the rest in order keeps the path in the cache.
        choices = self._bounds.take(states)
        undecided = (self._bounds[1:].take(states) - choices > 1).nonzero()[0]
        targets = self._targets(states.take(undecided), random)
        _, order = sort_with_order((targets * 256).astype(np.int64))
        choices[undecided.take(order)] = ends.searchsorted(targets.take(order), "right")
        return choices

    def _targets(self, states: Ints, random: "np.random.Generator") -> Floats:
        lows = self._lows.take(states)
        widths = self._lows[1:].take(states) - lows
        return lows + widths * random.uniform(0, _JUST_UNDER_ONE, len(states))

    def _draw_or_back_off(self, states: Ints, random: "np.random.Generator") -> Ints:
        """A token that comes from a shorter context, though a longer one lists it, has had its
        chance there: that draw begins again."""
        trie, chances = self._backoff.trie, self._back_off_chances
        choices = np.empty(len(states), np.intp)
        pending = np.arange(len(states))
        for _ in range(_MOST_REDRAWS):
            reached = states.take(pending)
            going = np.arange(len(pending))
            passed = []
            while len(going := going[random.random(len(going)) < chances[reached[going]]]):
                contexts = reached.take(going) - 1
                passed.append((going, contexts))
                reached[going] = trie.suffixes.take(contexts) + 1
            choices[pending] = drawn = self._draw(reached, random)
            is_listed = np.zeros(len(pending), np.bool_)
            for going, contexts in passed:
                keys = pack_keys(contexts, self._tokens[drawn.take(going)])
                is_listed[going] |= (
                    trie.keys.take(trie.keys.searchsorted(keys), mode="clip") == keys
                )
            pending = pending.compress(is_listed)
            if not len(pending):
                return choices
        choices[pending] = self._draw(states.take(pending), random)
        return choices

    @cached_property
    def _back_off_chances(self) -> Floats:
        """For each state, the share of its weight that lies with the shorter contexts."""
        trie, sharpness = self._backoff.trie, self._sampling.sharpness
        widths = np.diff(self._lows)
        states = (np.diff(self._bounds) > 0).nonzero()[0]
        best = np.maximum.reduceat(self._allowed_scores(slice(None)), self._bounds[states])
        totals = np.full(len(widths), -np.inf)  # natural logs
        totals[states] = np.log(10) * log10(widths[states]) + sharpness * best.astype(np.float64)
        chances = np.zeros(len(widths))
        for order in range(1, trie.order):
            level = trie.level(order)
            weights = self._backoff.weights[level].astype(np.float64).clip(_LOG10_OF_NEVER)
            below = sharpness * weights + totals.take(trie.suffixes[level] + 1)
            totals[1:][level] = np.logaddexp(totals[1:][level], below)
            chances[1:][level] = np.exp(below - totals[1:][level])
        return chances

    @cached_property
    def _ways_out(self) -> Ints:
        """For each state, the first choice on its likeliest way to the edge, by value iteration."""
        states = (np.diff(self._bounds) > 0).nonzero()[0]
        firsts = self._bounds[states]
        sizes = np.diff(self._bounds)[states]
        best = np.maximum(np.maximum.reduceat(self._scores, firsts), -1e30)
        # Each step costs a little, so that no way out goes in circles.
        steps = self._scores - best.repeat(sizes) - np.float32(0.3)
        steps += self._handicaps.take(self._tokens)
        is_last = self._tokens == self.stop
        values = np.full(len(self._bounds) - 1, -np.inf, np.float32)
        for _ in range(_LONGEST_WAY_OUT):
            ways = steps + np.where(is_last, np.float32(0), values.take(self._next))
            values[states] = np.maximum.reduceat(ways, firsts)
        # A state with no way out that short takes its likeliest step.
        ways = np.where(np.isinf(values[states]).repeat(sizes), steps, ways)
        good_enough = (ways >= np.maximum.reduceat(ways, firsts).repeat(sizes)).nonzero()[0]
        ways_out = np.zeros(len(values), np.intp)
        ways_out[states] = good_enough[good_enough.searchsorted(firsts)]
        return ways_out


def _is_pruned(trie: Trie) -> bool:
    """In a whole model each use of a context has a token after it, and one before it, unless it
    is at a sentence's edge. Without counts, all that shows is a context with none at all."""
    words = trie.words[: trie.context_count]
    if trie.counts is not None:
        followed = trie.counts[: trie.context_count].sum(where=words != END)
        return bool(trie.counts[trie.level_bounds[1] :].sum() < followed)
    goes_on = (np.diff(trie.child_bounds[1:]) > 0) | (words == END)
    is_led_to = np.bincount(trie.suffixes + 1, minlength=len(words) + 1)[1:] > 0
    for order in range(1, trie.order):
        is_led_to[trie.sentence_openings(order)] = True
    return not (goes_on & is_led_to | (words == UNKNOWN)).all()


def _first_words(backoff: Backoff) -> Ints:
    trie = backoff.trie
    firsts = trie.words.copy()
    for order in range(2, trie.order + 1):
        firsts[trie.level(order)] = firsts.take(trie.parents[trie.level(order)])
    return firsts


def _log10_frequencies(backoff: Backoff) -> Floats:
    """An n-gram's count where it has one, else its probability as a whole."""
    joint, counts = backoff.joint_log10(), backoff.trie.counts
    return joint if counts is None else np.maximum(joint, log10(counts), dtype=np.float32)
