"""Moved to lm.words.lexicon."""

from lm.words.lexicon import Lexicon

__all__ = ["Lexicon"]
