"""Draws drafts until enough of them are good."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import compress, islice

import numpy as np

from lm.arrays import Floats, Mask
from lm.completion.completer import Completer
from lm.errors import LmError, OptionError
from lm.index.provenance import Provenance
from lm.ngrams.backoff import Backoff, log10
from lm.options import MAX_BEAM, MAX_SENTENCES, check_range
from lm.progress import Progress
from lm.text.codec import Codec
from lm.writing import drafts, finishing
from lm.writing.beam import most_likely
from lm.writing.chain import Chain
from lm.writing.drafts import Drafter, Drafts
from lm.writing.editor import NEVER_ENDED, REPEATS, WRONG_LENGTH, Editor, Length, Sentence
from lm.writing.sampling import Sampling

_MOST_DRAFTS_AT_ONCE = 30_000
# The search gives up, and returns the best that it found, when good drafts are rarer than this.
_DRAFTS_TO_BEGIN_WITH = 3_000
_DRAFTS_FOR_EACH_GOOD_ONE = 300


@dataclass(frozen=True)
class Request:
    prefix: str
    about: str | None
    sampling: Sampling
    length: Length
    sentences: int  # in each line
    beam: int | None
    allow_copies: bool

    def __post_init__(self) -> None:
        check_range("the number of sentences in a line", self.sentences, 1, MAX_SENTENCES)
        if self.about is not None and (self.prefix or self.beam is not None):
            raise OptionError("a sentence about a word cannot also have a prefix or a beam")
        if self.beam is not None:
            check_range("the beam's width", self.beam, 1, MAX_BEAM)


def random_numbers(seed: int | None) -> "np.random.Generator":
    if seed is not None and seed < 0:
        raise OptionError(f"the seed must not be negative, as {seed} is")
    return np.random.default_rng(seed)


class Writer:
    """The completer and the index are slow to build, so each comes as a function to call."""

    def __init__(
        self,
        codec: Codec,
        backoff: Backoff,
        completer: Callable[[], Completer],
        provenance: Callable[[], Provenance | None],
    ) -> None:
        self._codec = codec
        self._backoff = backoff
        self._completer = completer
        self.editor = Editor(codec, backoff.trie, provenance)
        self._chain = lru_cache(3)(lambda sampling, backwards: Chain(backoff, sampling, backwards))

    def generate(
        self, count: int, request: Request, random: "np.random.Generator", progress: Progress
    ) -> list[Sentence]:
        check_range("the number of sentences", count * request.sentences, 0, MAX_SENTENCES)
        write = partial(self._write, request=request, random=random, progress=progress)
        if request.beam is not None:
            lines = self._most_likely(count, request.beam, request)
        else:
            lines = write(count, self._drafter(request))
            if request.prefix and _copies(lines):  # the corpus may go on from it in only one way
                looser = write(count, self.after(request.prefix, request.sampling, loosely=True))
                lines = min(lines, looser, key=_copies)
        if request.sentences == 1:
            return lines
        rest = request.sentences - 1
        more = iter(write(len(lines) * rest, self._drafter(replace(request, prefix=""))))
        return [self._paragraph([first, *islice(more, rest)]) for first in lines]

    def _paragraph(self, sentences: list[Sentence]) -> Sentence:
        finish = str if self._codec.tokenizer.verbatim else finishing.with_stop
        copied = None if sentences[0].copied is None else any(part.copied for part in sentences)
        return Sentence(" ".join(finish(part.text) for part in sentences), copied)

    def _drafter(self, request: Request) -> Drafter:
        if request.about is None:
            return self.after(request.prefix, request.sampling)
        return self.around(drafts.anchors_of(request.about, self._completer()), request.sampling)

    def after(self, prefix: str, sampling: Sampling, loosely: bool = False) -> Drafter:
        openings = drafts.openings_of(prefix, self._completer()) if prefix else [drafts.FRESH]
        scores = log10(np.array([opening.probability for opening in openings]))
        weights = sampling.weights(scores, np.zeros(len(scores), np.int32))
        chain = self._chain(sampling, False)
        return drafts.after(openings, weights, chain, self._codec, self._backoff.trie, loosely)

    def around(self, anchors: list[list[int]], sampling: Sampling) -> Drafter:
        forwards, backwards = self._chain(sampling, False), self._chain(sampling, True)
        return drafts.around(anchors, forwards, backwards, self._backoff.trie)

    def _write(
        self,
        count: int,
        drafter: Drafter,
        request: Request,
        random: "np.random.Generator",
        progress: Progress,
    ) -> list[Sentence]:
        length, allow_copies = request.length, request.allow_copies
        good: list[Sentence] = []
        flawed: list[tuple[float, Sentence]] = []
        seen: set[str] = set()
        drawn = 0
        pace = self.editor.pace(length)
        while missing := count - len(good):
            allowance = _DRAFTS_TO_BEGIN_WITH + _DRAFTS_FOR_EACH_GOOD_ONE * len(good)
            if drawn >= allowance and (len(flawed) >= missing or not (good or flawed)):
                break
            progress("Writing", len(good), count)
            drafts_a_good_one = (drawn + 1) / (len(good) + 1) if drawn else 1 if allow_copies else 5
            size = min(int(1.05 * missing * drafts_a_good_one) + 10, _MOST_DRAFTS_AT_ONCE)
            batch = drafter(size, pace, random)
            drawn += size
            penalties, copied = self.editor.judge(batch, length, not allow_copies)
            if penalties.min() >= NEVER_ENDED and pace.free_steps == pace.most_steps:
                pace, drawn = self.editor.pace(length, wind_up=True), 0
                continue
            # Flawed drafts are worth finishing only while they may turn out to be needed.
            wanted = int(np.count_nonzero(penalties == 0)) if drawn == size else 0
            sentences, penalties = self._best(batch, penalties, copied, wanted or missing + 10)
            if not allow_copies:
                penalties += REPEATS * _already_seen(sentences, seen)
            good += compress(sentences, (penalties == 0).tolist())
            flawed += ((penalties[row], sentences[row]) for row in penalties.nonzero()[0].tolist())
            del good[count:]
            flawed = sorted(flawed, key=lambda pair: pair[0])[: count - len(good)]
        return _enough([*good, *(sentence for _, sentence in flawed)], count, length)

    def _most_likely(self, count: int, width: int, request: Request) -> list[Sentence]:
        """Copies are marked, but stay: the likeliest sentence usually is one."""
        check_range("the number of sentences from a beam", count, 1, MAX_BEAM)
        completer, length = self._completer(), request.length
        openings = drafts.openings_of(request.prefix, completer)
        most_tokens = self.editor.pace(length).most_steps
        found = most_likely(openings, completer, max(width, 2 * count), length.least, most_tokens)
        penalties, copied = self.editor.judge(found, length, not request.allow_copies)
        sentences, _ = self._best(found, penalties * (penalties >= WRONG_LENGTH), copied, MAX_BEAM)
        return _enough(list(dict.fromkeys(sentences))[:count], 1, length)

    def _best(
        self, batch: Drafts, penalties: Floats, copied: Mask | None, count: int
    ) -> tuple[list[Sentence], Floats]:
        chosen = penalties.argsort(kind="stable")[:count]
        chosen = chosen[penalties[chosen] < WRONG_LENGTH]
        texts, mended = self.editor.finish(batch, chosen)
        marks = [None] * len(texts) if copied is None else copied[chosen].tolist()
        return list(map(Sentence, texts, marks)), penalties[chosen] + mended


def _already_seen(sentences: list[Sentence], seen: set[str]) -> Mask:
    """Also adds them."""
    repeats = np.zeros(len(sentences), np.bool_)
    for row, (text, _) in enumerate(sentences):
        repeats[row] = text in seen
        seen.add(text)
    return repeats


def _copies(sentences: list[Sentence]) -> int:
    return sum(bool(sentence.copied) for sentence in sentences)


def _enough(sentences: list[Sentence], count: int, length: Length) -> list[Sentence]:
    if len(sentences) < count:
        span = f"{length.least} to {length.most}" if length.most else f"{length.least} or more"
        raise LmError(f"found no sentence of {span} words: widen the limits")
    return sentences
