"""Ways to draft sentences: from nothing, after a prefix, or around a word."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from lm.arrays import Floats, Ints, Mask
from lm.completion.completer import Completer
from lm.completion.typed import Typed
from lm.errors import LmError, OptionError
from lm.ngrams.trie import Trie
from lm.ragged import Ragged
from lm.text.codec import Codec
from lm.text.vocabulary import END, FIRST_WORD, START, UNKNOWN
from lm.writing.chain import Chain, Pace

_ENDINGS_CONSIDERED = 20
_LIKELY_ENOUGH_TO_BE_WHOLE = 0.02  # a typed word's share among the words that it could become
_PARTICLES = [*"이가은는을를의에도만와과로랑", "으로", "에서", "에게", "이랑"]
_QUOTES = tuple("\"'“‘«「『")
_ENDS_IN_A_MARK = regex.compile(r"(?r)[^\p{L}\p{N}]\p{M}*\Z")


class Opening(NamedTuple):
    """The start of a sentence that is already written."""

    text: str
    history: list[int]  # the tokens of its last sentence, from START
    probability: float = 1.0
    touches_next: bool = False  # no space comes after it, as after `(`


FRESH = Opening("", [START])


@dataclass(frozen=True)
class Drafts:
    tokens: Ragged  # what was drawn
    finished: Mask  # the walk reached the sentence's edge
    openings: Sequence[Opening]
    opened_by: Ints  # for each draft, which of the openings it follows

    def whole(self) -> Ragged:
        """With the tokens of the openings."""
        if self.openings == [FRESH]:
            return self.tokens
        typed = Ragged.of([opening.history[1:] for opening in self.openings])
        return Ragged.side_by_side(typed.take(self.opened_by), self.tokens)


# Makes this many drafts.
Drafter = Callable[[int, Pace, "np.random.Generator"], Drafts]


def openings_of(prefix: str, completer: Completer) -> list[Opening]:
    """The prefix itself or, if it stops in mid-word, the ways to finish that word."""
    if not prefix.strip():
        return [Opening(prefix, [START])]
    composed = unicodedata.normalize("NFC", prefix)
    typed = completer.reader.read(composed)
    endings = _endings(prefix, typed, completer) if typed.fragment else []
    if endings:
        return endings
    history = completer.reader.history(composed)
    touches_next = completer.reader.leads_into_a_word(composed)
    if touches_next and (prefix.endswith(_QUOTES) or not _has_words(history, completer)):
        history = [START]  # what is quoted is a sentence of its own
    return [Opening(prefix, history, touches_next=touches_next)]


def _has_words(history: list[int], completer: Completer) -> bool:
    return UNKNOWN in history or bool(completer.codec.is_word.take(history).any())


def _endings(prefix: str, typed: Typed, completer: Completer) -> list[Opening]:
    fold = str if completer.codec.tokenizer.verbatim else str.lower
    fragment = fold(typed.fragment).replace("’", "'")
    shouts = fold is not str and typed.fragment.isupper() and len(fragment.strip("'")) > 1
    endings = []
    for word, tokens, probability in completer.suggest(typed, 5 * _ENDINGS_CONSIDERED):
        if fold(word) == fragment and probability >= _LIKELY_ENOUGH_TO_BE_WHOLE:
            return []
        if fold(word).startswith(fragment):
            rest = word[len(fragment) :].upper() if shouts else word[len(fragment) :]
            endings.append(Opening(prefix + rest, [*typed.history, *tokens], probability))
    return endings[:_ENDINGS_CONSIDERED]


def may_follow(opening: Opening, codec: Codec) -> Mask:
    """The tokens that can come next: some text must, after a space it stands apart, and after
    a mark it is a word."""
    after_mark = not codec.tokenizer.verbatim and _ENDS_IN_A_MARK.match(opening.text)
    if not opening.text[-1:].strip():
        allowed = ~codec.joins_left
    elif after_mark or opening.history[-1] == UNKNOWN:
        allowed = codec.begins_word.copy()
    else:
        allowed = np.ones(len(codec.vocabulary), np.bool_)
    allowed[:FIRST_WORD] = False
    return allowed


def after(
    openings: Sequence[Opening],
    weights: Floats,
    chain: Chain,
    codec: Codec,
    trie: Trie,
    loosely: bool,
) -> Drafter:
    """Loosely, the first token needs to follow only the opening's last one."""
    remembered = slice(-1 if loosely else 0, None)

    def draft(count: int, pace: Pace, random: "np.random.Generator") -> Drafts:
        shares = random.multinomial(count, weights / weights.sum())
        steps = [
            chain.first_steps(
                trie.contexts(opening.history[remembered]),
                may_follow(opening, codec),
                share,
                random,
            )
            for opening, share in zip(openings, shares, strict=True)
            if share
        ]
        shuffled = random.permutation(count)
        firsts, states = (np.concatenate(column)[shuffled] for column in zip(*steps, strict=True))
        rest, finished = chain.walk(states, pace, random)
        tokens = Ragged.side_by_side(Ragged(firsts, np.arange(count + 1)), rest)
        return Drafts(tokens, finished, openings, np.arange(len(openings)).repeat(shares)[shuffled])

    return draft


def anchors_of(word: str, completer: Completer) -> list[list[int]]:
    """The tokens of a word or phrase, in each form that a sentence about it may hold."""
    if not word.strip():
        raise OptionError("give a word to write about")
    word = unicodedata.normalize("NFC", word.strip())
    forms = [word]
    # Where particles are tokens of their own, the walk adds them.
    if not completer.codec.tokenizer.cuts_words and "가" <= word[-1] <= "힣":
        forms += [word + particle for particle in _PARTICLES]
    tokens_of = completer.reader.tokens_of
    anchors = [[token for chunk in form.split() for token in tokens_of(chunk)] for form in forms]
    known = [anchor for anchor in anchors if anchor and UNKNOWN not in anchor]
    if not known:
        near = ", ".join(found.word for found in completer.complete(word, 3, None))
        raise LmError(f"the model does not know {word!r}" + (f": try {near}" if near else ""))
    return known


def around(anchors: list[list[int]], forwards: Chain, backwards: Chain, trie: Trie) -> Drafter:
    middles = Ragged.of(anchors)
    states = forwards.states_at(np.array([trie.contexts(anchor)[-1] for anchor in anchors]))

    def draft(count: int, pace: Pace, random: "np.random.Generator") -> Drafts:
        chosen = random.integers(len(anchors), size=count)
        right, ended = forwards.walk(states[chosen], pace, random)
        right = Ragged.side_by_side(middles.take(chosen), right)
        leading = backwards.states_at(_leading_nodes(right, trie))
        left, started = backwards.walk(leading, pace, random)
        tokens = Ragged.side_by_side(left.mirrored(), right)
        return Drafts(tokens, started & ended, [FRESH], np.zeros(count, np.intp))

    return draft


def _leading_nodes(rows: Ragged, trie: Trie) -> Ints:
    """The longest known context with which each row begins."""
    ids = np.append(rows.closed(), [END] * trie.order)
    starts = rows.bounds[:-1] + np.arange(len(rows))
    nodes: Ints = ids[starts]
    for order in range(2, trie.order):
        longer = trie.find(order, nodes, ids[starts + order - 1])
        nodes = np.where((longer >= 0) & (trie.orders_of(nodes) == order - 1), longer, nodes)
    return nodes
