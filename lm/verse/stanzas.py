"""Puts finished sentences together so that their lines rhyme as a scheme asks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lm.verse.prosody import Metre

_TRIED_AT_EACH_PLACE = 300
_FILLINGS_COMPARED = 40
_FOR_NAMING_THE_SUBJECT = 4.0
_FOR_NAMING_IT_AGAIN = -1.5


class Rhyme(NamedTuple):
    sound: int
    onset: str  # the sound before it, which must differ for a true rhyme


class Verses(NamedTuple):
    """One sentence of a poem."""

    lines: tuple[str, ...]
    merit: float
    rhymes: tuple[Rhyme, ...]  # for each of its lines, if they rhyme
    origins: frozenset[int]  # places in the text that stand for its pieces
    names_the_subject: bool


def fill(
    scheme: str,
    plan: Sequence[Metre],
    choices: Sequence[Sequence[Verses]],
    earlier: Sequence[Verses],
) -> list[Verses] | None:
    """`choices` has the sentences for each place of the plan, the best first. The rhymes and the
    pieces of `earlier` ones are not used again."""
    letters = iter(scheme)
    places = ["".join(islice(letters, len(metre.lines))) for metre in plan]
    # A longer sentence sets more rhymes and is scarcer, so it goes first, as a typed one does.
    order = sorted(range(len(plan)), key=lambda place: (-len(places[place]), len(choices[place])))
    by_sound = [_by_last_sound(sentences) for sentences in choices]
    spent = {rhyme.sound for one in earlier for rhyme in one.rhymes}

    def extend(
        chosen: dict[int, Verses], rhymes: dict[str, Rhyme], origins: frozenset[int]
    ) -> Iterator[list[Verses]]:
        if len(chosen) == len(plan):
            yield [chosen[place] for place in range(len(plan))]
            return
        place = order[len(chosen)]
        wanted = rhymes.get(places[place][-1])
        options = choices[place] if wanted is None else by_sound[place].get(wanted.sound, [])
        for one in options[:_TRIED_AT_EACH_PLACE]:
            if origins & one.origins or (more := _with(rhymes, places[place], one, spent)) is None:
                continue
            fillings = extend({**chosen, place: one}, more, origins | one.origins)
            if filling := next(fillings, None):
                yield filling

    used = frozenset(origin for one in earlier for origin in one.origins)
    return max(islice(extend({}, {}, used), _FILLINGS_COMPARED), key=_worth, default=None)


def _worth(stanza: list[Verses]) -> float:
    times = sum(one.names_the_subject for one in stanza)
    bonus = _FOR_NAMING_THE_SUBJECT + _FOR_NAMING_IT_AGAIN * (times - 1) if times else 0
    return sum(one.merit for one in stanza) + bonus


def _by_last_sound(sentences: Sequence[Verses]) -> dict[int, list[Verses]]:
    found = defaultdict(list)
    for one in sentences:
        if one.rhymes:
            found[one.rhymes[-1].sound].append(one)
    return found


def _with(
    rhymes: dict[str, Rhyme], letters: str, one: Verses, spent: set[int]
) -> dict[str, Rhyme] | None:
    """The rhymes once this sentence has these letters; None if it cannot."""
    rhymes = dict(rhymes)
    for letter, rhyme in zip(letters, one.rhymes, strict=False):
        if letter in rhymes:
            if rhyme.sound != rhymes[letter].sound or rhyme.onset == rhymes[letter].onset:
                return None
        elif rhyme.sound in spent or any(rhyme.sound == other.sound for other in rhymes.values()):
            return None
        else:
            rhymes[letter] = rhyme
    return rhymes
