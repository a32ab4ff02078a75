"""What a person can ask of any line, whether it is a sentence, a reply or a scene's turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from lm.errors import OptionError
from lm.options import MAX_BEAM, MAX_SENTENCES, MAX_WORDS, check_range
from lm.writing.sampling import Sampling

USUAL_MOST_WORDS = 20  # an n-gram model loses its thread in longer sentences


class SteeringValues(TypedDict, total=False):
    """The fields of `Steering`, as keyword arguments."""

    temperature: float
    top_k: int | None
    top_p: float | None
    min_words: int
    max_words: int | None
    max_chars: int | None
    sentences: int
    beam: int | None
    avoid: Sequence[str]
    allow_copies: bool
    allow_addresses: bool


@dataclass(frozen=True)
class Steering:
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float | None = None
    min_words: int = 1  # space-separated, in each sentence, a prefix included
    max_words: int | None = None
    max_chars: int | None = None  # in the whole line
    sentences: int = 1  # in each line
    beam: int | None = None
    avoid: Sequence[str] = ()
    allow_copies: bool = False
    allow_addresses: bool = False
    usual_words: int = 18  # the most to aim for, where no limit is given

    def __post_init__(self) -> None:
        check_range("the least number of words", self.min_words, 1, MAX_WORDS)
        if self.max_words is not None:
            check_range("the most words", self.max_words, 1, MAX_WORDS)
            if self.max_words < self.min_words:
                raise OptionError("the least number of words is above the most")
        if self.max_chars is not None:
            check_range("the most characters", self.max_chars, 1, 2**31)
        check_range("the number of sentences in a line", self.sentences, 1, MAX_SENTENCES)
        if self.sampling != Sampling() and self.beam is not None:
            raise OptionError("a beam draws nothing, so it takes no temperature, top-k or top-p")
        if self.beam is not None:
            check_range("the beam's width", self.beam, 1, MAX_BEAM)
        avoid = [self.avoid] if isinstance(self.avoid, str) else self.avoid
        object.__setattr__(self, "avoid", tuple(avoid or ()))

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.temperature, self.top_k, self.top_p)

    @property
    def picks_tokens(self) -> bool:
        """These controls are about the likeliest next tokens, which only the model itself has."""
        return not self.temperature or (self.top_k, self.top_p, self.beam) != (None, None, None)

    @property
    def comfortable_words(self) -> int:
        return self.max_words or self.min_words + USUAL_MOST_WORDS - 1

    def describe_limits(self) -> str:
        least, most = self.min_words, self.max_words
        limits = f"{least} to {most} words" if most else f"{least} or more words"
        limits += f" and at most {self.max_chars} characters" if self.max_chars else ""
        return limits + " without the words to avoid" * bool(self.avoid)


def random_numbers(seed: int | None) -> "np.random.Generator":
    if seed is not None and seed < 0:
        raise OptionError(f"the seed must not be negative, as {seed} is")
    return np.random.default_rng(seed)
