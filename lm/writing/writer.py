"""The one writer: draws drafts from sources, keeps those that meet the rules, and ranks them.

A sentence, a review, a reply, a scene and a sonnet differ only in their briefs.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from lm.arrays import Floats, Mask
from lm.progress import Progress, silent
from lm.writing.drafts import Drafts, Source
from lm.writing.finishing import Finisher

Rule = Callable[[Drafts], Mask]  # which of the drafts meet it
Merit = Callable[[Drafts], Floats]

_MOST_DRAFTS_AT_ONCE = 30_000
# A source is given up when its good drafts are rarer than this.
_DRAFTS_TO_BEGIN_WITH = 3_000
_DRAFTS_FOR_EACH_GOOD_ONE = 300


@dataclass(frozen=True)
class Brief:
    """Where too few drafts meet every rule, those that get furthest make up the rest."""

    sources: Iterable[Source]  # each is tried once those before it have been given up
    finisher: Finisher
    required: Sequence[Rule] = ()  # no line ever breaks these
    wanted: Sequence[Rule] = ()  # breaking one is worse than repeating a line
    polish: Sequence[Rule] = ()
    merits: Sequence[Merit] = ()  # added to the sources' own
    best_first: bool = False  # or else any of the drafts that were worth checking
    least_drafts: int = 10  # worth checking, from each draw
    allow_repeats: bool = False
    draws_once: bool = False  # from a source that would only give the same drafts again


@dataclass(slots=True)
class Line:
    text: str
    drafts: Drafts  # it is one row of these
    row: int
    is_flawed: bool

    @property
    def draft(self) -> Drafts:
        return self.drafts.take(np.array([self.row]))


def write(
    brief: Brief, count: int, random: "np.random.Generator", progress: Progress = silent
) -> list[Line]:
    """`count` lines, or fewer if the required rules leave fewer."""
    good: list[Line] = []
    flawed: list[tuple[tuple[int, int, int], Line]] = []
    times_seen: Counter[str] = Counter()
    rules = [*brief.required, *brief.wanted, *brief.polish]
    serious = len(brief.required) + len(brief.wanted)
    for source in brief.sources:
        drawn, good_before = 0, len(good)
        while missing := count - len(good):
            found = len(good) - good_before
            is_poor = drawn >= _DRAFTS_TO_BEGIN_WITH + _DRAFTS_FOR_EACH_GOOD_ONE * found
            if is_poor and (
                len(flawed) >= missing or drawn > _DRAFTS_FOR_EACH_GOOD_ONE * len(flawed)
            ):
                break
            progress("Writing", len(good), count)
            drafts_a_good_one = (drawn + 1) / (found + 1) if drawn else source.choice
            size = int(1.1 * missing * drafts_a_good_one) + brief.least_drafts * source.choice
            size = min(size, _MOST_DRAFTS_AT_ONCE)
            drafts = _best(source.draft(size, random), size // source.choice, brief, random)
            for met, group in _sift(drafts, rules):
                if met < len(brief.required) or len(good) == count:
                    break
                # Flawed drafts are worth spelling out only once they may be needed.
                if met < len(rules) and (len(good) > good_before and not is_poor):
                    break
                limit = count - len(good) + 10
                group = group.take(np.arange(limit)) if len(group) > 2 * limit else group
                texts = brief.finisher.texts(group)
                lines = map(Line, texts, repeat(group), range(len(texts)), repeat(met < len(rules)))
                if brief.allow_repeats and met == len(rules):
                    good += lines
                for line in lines:
                    repeats = 0 if brief.allow_repeats else times_seen[line.text]
                    times_seen[line.text] += 1
                    if line.is_flawed or repeats:
                        flawed.append(((-min(met, serious), repeats, -met), line))
                    else:
                        good.append(line)
                del good[count:]
            drawn += size
            flawed = sorted(flawed, key=lambda ranked: ranked[0])[: count - len(good)]
            if brief.draws_once:
                break
        else:
            break
    return [*good, *(line for _, line in flawed)]


def _best(drafts: Drafts, count: int, brief: Brief, random: "np.random.Generator") -> Drafts:
    merits = brief.merits
    if not len(drafts) or not (merits or drafts.merits.any()):
        return drafts
    drafts = replace(drafts, merits=sum((merit(drafts) for merit in merits), drafts.merits))
    best = (-drafts.merits).argsort(kind="stable")[:count]
    return drafts.take(best if brief.best_first else random.permutation(best))


def _sift(drafts: Drafts, rules: Sequence[Rule]) -> Iterator[tuple[int, Drafts]]:
    """The drafts grouped by how many of the rules they meet before failing one, the most first."""
    failures = []
    for met, rule in enumerate(rules):
        if not len(drafts):
            break
        passes = rule(drafts)
        failures.append((met, drafts, ~passes))
        drafts = drafts.where(passes)
    if len(drafts):
        yield len(rules), drafts
    for met, tried, failed in reversed(failures):
        if failed.any():
            yield met, tried.where(failed)
