"""Which words a line is about."""

import re
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Mask
from lm.grammar.english_words import Role, listed_roles
from lm.grammar.words import tokens_where
from lm.ngrams.backoff import Backoff, exp10
from lm.text.codec import Codec
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import UNKNOWN

_PARTICLES = "이가을를은는의도에"
_SHARE_OF_A_NOUN = 0.2  # of its uses that follow a determiner, or that take a particle
_COMMONEST_SUBJECT = 1 / 100  # of all tokens
_USES_OF_A_SMALL_TEXTS_SUBJECT = 10
_WORTH_OF_A_NOUN = 1.5  # in powers of ten of rarity
_TOKENS_OF_AN_ARPA_FILE = 1e6
# Not a lone letter, a number or ㅋㅋ.
_is_substantial = re.compile(r"[^\W\dㄱ-ㅣ]{2}|[가-힣一-鿿]").search


class Subjects(NamedTuple):
    """For each token of a model."""

    uses: Floats
    worths: Floats  # how much it tells of a line's subject
    is_noun: Mask


def subjects_of(codec: Codec, backoff: Backoff) -> Subjects:
    trie, counts = backoff.trie, backoff.trie.counts
    if counts is None:
        uses = (
            exp10(backoff.joint_log10()[: trie.level_bounds[min(2, trie.order)]])
            * _TOKENS_OF_AN_ARPA_FILE
        )
    else:
        uses = counts[: trie.level_bounds[min(2, trie.order)]].astype(np.float64)
    alone = uses[trie.level(1)]
    roles = listed_roles(codec)
    shares = (alone + 0.5) / alone.sum()
    is_subject = tokens_where(codec, _is_substantial, codec.begins_word & (roles == Role.OTHER))
    is_subject &= (shares < _COMMONEST_SUBJECT) | (alone < _USES_OF_A_SMALL_TEXTS_SUBJECT)
    is_noun = np.zeros(len(alone), np.bool_)
    if trie.order > 1:
        level = trie.level(2)
        lefts, rights = trie.parents[level], trie.words[level]
        as_noun = np.bincount(rights, uses[level] * (roles == Role.DETERMINER)[lefts], len(alone))
        as_noun += np.bincount(lefts, uses[level] * _is_particle(codec)[rights], len(alone))
        is_noun = as_noun > _SHARE_OF_A_NOUN * alone
    return Subjects(alone, (_WORTH_OF_A_NOUN * is_noun - np.log10(shares)) * is_subject, is_noun)


def _is_particle(codec: Codec) -> Mask:
    found = np.zeros(len(codec.vocabulary), np.bool_)
    found[codec.vocabulary.ids_of(JOINER + particle for particle in _PARTICLES)] = True
    found[UNKNOWN] = False
    return found
