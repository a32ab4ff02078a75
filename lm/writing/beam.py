"""The most likely ways to finish a sentence, by beam search."""

from collections.abc import Sequence
from math import log10
from typing import NamedTuple

import numpy as np

from lm.arrays import largest
from lm.completion.completer import Completer
from lm.ragged import Ragged
from lm.text.vocabulary import END, FIRST_WORD
from lm.writing.drafts import Drafts, Opening, may_follow


class _Path(NamedTuple):
    cost: float  # minus log10 probability
    opening: int
    tokens: list[int]
    words: int


def most_likely(
    openings: Sequence[Opening],
    completer: Completer,
    width: int,
    least_words: int,
    most_tokens: int,
) -> Drafts:
    """Up to `width` sentences, the likeliest first."""
    begins_word = completer.codec.begins_word
    paths = [
        _Path(-log10(opening.probability), number, [], len(opening.text.split()))
        for number, opening in enumerate(openings)
    ]
    done: list[_Path] = []
    for _ in range(most_tokens):
        longer = []
        for cost, opening, tokens, words in paths:
            following = completer.backoff.distribution(openings[opening].history + tokens)
            if not tokens:
                following *= may_follow(openings[opening], completer.codec)
            elif following[END] > 0 and words >= least_words:
                done.append(_Path(cost - log10(following[END]), opening, tokens, words))
            following[:FIRST_WORD] = 0
            for token in largest(following, width).tolist():
                if following[token] > 0:
                    total = cost - log10(following[token])
                    longer.append(
                        _Path(total, opening, [*tokens, token], words + begins_word[token])
                    )
        done = sorted(done)[:width]
        # A path only gets less likely as it grows.
        ceiling = done[-1].cost if len(done) == width else np.inf
        paths = [path for path in sorted(longer)[:width] if path.cost < ceiling]
        if not paths:
            break
    return Drafts(
        Ragged.of([path.tokens for path in done]),
        np.ones(len(done), np.bool_),
        openings,
        np.array([path.opening for path in done], np.intp),
    )
