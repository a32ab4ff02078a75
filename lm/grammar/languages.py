"""Chooses the grammar that suits a text."""

import numpy as np
import regex

from lm.grammar.clauses import Grammar
from lm.grammar.english import English
from lm.grammar.english_words import Role, listed_roles
from lm.grammar.korean import Korean
from lm.grammar.words import Marks, Words

_WORDS_TO_JUDGE_BY = 2000
_SHARE_TO_BE_THE_LANGUAGE = 0.3  # English's listed words make up half of any English text
_HANGUL = regex.compile(r"\p{Hangul}")


def grammar_of(marks: Marks, words: Words) -> Grammar:
    sample = words.stems[:: 1 + len(words) // _WORDS_TO_JUDGE_BY]
    enough = _SHARE_TO_BE_THE_LANGUAGE * len(sample)
    tokens = marks.codec.vocabulary.tokens
    if sum(bool(_HANGUL.search(tokens[stem])) for stem in sample.tolist()) > enough:
        return Korean(marks, words)
    if np.count_nonzero(listed_roles(marks.codec).take(sample) != Role.OTHER) > enough:
        return English(marks, words)
    return Grammar(marks, words)
