"""Where each token of a text ranks among the model's guesses."""

import numpy as np

from lm.arrays import Ints
from lm.keytable import MISSING, distinct
from lm.ngrams.backoff import Backoff
from lm.ngrams.trie import Trie
from lm.text.vocabulary import END, START, UNKNOWN


def ranks_of_tokens(backoff: Backoff, ids: Ints, depth: int) -> Ints:
    """From 0 for the first guess; `depth` for a token that is not among that many guesses.

    Backing off scales all unlisted words alike, so the best guesses after a context are among
    the likeliest children of it and of its shorter contexts.
    """
    trie = backoff.trie
    contexts = trie.contexts_along(ids)[1]  # by order and token
    longest = contexts.max(axis=0).astype(np.int64)
    firsts, situations = distinct(longest)
    contexts = contexts[:, firsts].T  # by situation and order
    is_known = contexts >= 0
    is_known[:, 0] = True

    # One spare, in case <unk> is among them.
    places = trie.child_bounds[contexts + 1][..., None] + np.arange(depth + 1)
    exists = (places < trie.child_bounds[contexts + 2][..., None]) & is_known[..., None]
    guesses = np.where(
        exists, trie.words[backoff.likeliest_first.take(places, mode="clip")], UNKNOWN
    )
    guesses = np.sort(guesses.reshape(len(contexts), -1), axis=1)
    is_guess = (np.diff(guesses, prepend=MISSING) > 0) & (guesses != UNKNOWN) & (guesses != START)

    rows, words = is_guess.nonzero()[0], guesses[is_guess]
    histories = _words_of(trie, longest[firsts])
    scores = backoff.last_word_log10(np.column_stack([histories.take(rows, axis=0), words]))
    table = np.full(guesses.shape, -np.inf, np.float32)
    table[is_guess] = scores
    order_of_guesses = (-table).argsort(axis=1, kind="stable")[:, :depth]
    best = np.take_along_axis(np.where(table > -np.inf, guesses, MISSING), order_of_guesses, axis=1)
    hits = best[situations] == ids[:, None]
    return np.where(hits.any(axis=1), hits.argmax(axis=1), depth)


def _words_of(trie: Trie, contexts: Ints) -> Ints:
    """A row for each context, with END before those that are short."""
    rows = np.empty((len(contexts), trie.order - 1), np.int32)
    for column in reversed(range(trie.order - 1)):
        rows[:, column] = np.where(contexts < 0, END, trie.words[contexts])
        contexts = np.where(contexts < 0, contexts, trie.parents[contexts])
    return rows
