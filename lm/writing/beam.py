"""The most likely ways to finish a sentence, by beam search."""

from collections.abc import Sequence
from math import log10
from typing import NamedTuple

import numpy as np

from lm.arrays import Mask, largest
from lm.ngrams.backoff import Backoff
from lm.text.vocabulary import END, FIRST_WORD


class _Path(NamedTuple):
    cost: float  # minus log10 probability
    tokens: list[int]
    words: int


def most_likely(
    backoff: Backoff,
    history: Sequence[int],
    allowed: tuple[Mask, Mask],
    begins_word: Mask,
    width: int,
    limits: tuple[int, int],
) -> list[list[int]]:
    """Up to `width` endings, the likeliest first. `allowed` has the tokens that may come first and
    those that may come later; `limits` are the least words and the most tokens."""
    least_words, most_tokens = limits
    paths = [_Path(0, [], 0)]
    done: list[_Path] = []
    for _ in range(most_tokens):
        longer = []
        for cost, tokens, words in paths:
            following = backoff.distribution([*history, *tokens])
            if tokens and following[END] > 0 and words >= least_words:
                done.append(_Path(cost - log10(following[END]), tokens, words))
            following *= allowed[bool(tokens)]
            following[:FIRST_WORD] = 0
            for token in largest(following, width).tolist():
                if following[token] > 0:
                    total = cost - log10(following[token])
                    longer.append(_Path(total, [*tokens, token], words + begins_word[token]))
        done = sorted(done)[:width]
        # A path only gets less likely as it grows.
        ceiling = done[-1].cost if len(done) == width else np.inf
        paths = [path for path in sorted(longer)[:width] if path.cost < ceiling]
        if not paths:
            break
    return [path.tokens for path in done]
