"""Sources that draft a line from two pieces of the corpus, joined where the grammar allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of, largest, run_bounds
from lm.index.copies import COPIED_SHARE
from lm.writing.drafts import Drafter, Drafts, Opening, Source, blend, pooled
from lm.writing.material import Material
from lm.writing.prefixes import Fits, endings_after, fitting_places, heads_after
from lm.writing.seams import Joint, Pieces, Seams, best_partners, find_seams, gumbel
from lm.writing.steering import Steering

_FEWEST_WORDS = 7  # fewer leave little room for two pieces that are both worth reading
_LEAST_CHARACTERS_A_WORD = 3
_CHOICE = 14
_LUCK = 0.35  # in log odds, so that a head does not always get the same tail
_HEADS_FOR_VARIETY = 100  # with fewer clauses to start from, joins within clauses fill in
_HEADS_TO_BE_MIXED = 10  # a smaller part would get no say; a walk gives it its share
_SHARE_TO_KEEP_APART = 0.1  # a label this large, such as a sentiment, is never mixed with another
_PRICES_OF_FRESHNESS = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
# How many fewer fresh words a line may have than as many words of the text. Where the heads are
# few, they recur, and none can be spared.
_FRESH_WORDS_TO_SPARE = 0.45
_HEADS_TO_SPARE_NONE = 1900
_PLACES_AFTER_A_PREFIX = 300
_DRAWS_OF_A_PIECE = 5  # at once
_FOR_THE_SUBJECT_LAST = -1.0  # in a remark
_FOR_USING_A_PIECE_AGAIN = -0.8  # in one batch


class Part(NamedTuple):
    """One voice of a mixture, or the only one."""

    sentences: Mask | None  # None for all
    share: float = 1.0


@dataclass(frozen=True)
class _Order:
    """What one call wants of its drafts."""

    opening: Opening
    typed: int  # words in the opening's last sentence
    least: int  # words to add
    most: int
    luck: float
    allow_copies: bool

    def allows(self, added: Ints, longest_run: Ints) -> Mask:
        fits: Mask = (added >= self.least) & (added <= self.most)
        is_new = longest_run < COPIED_SHARE * (self.typed + added)
        return fits if self.allow_copies else fits & is_new


class Splicer:
    def __init__(self, material: Material, parts: Sequence[Part], is_known: Mask) -> None:
        """`is_known` says which tokens of the text's vocabulary may be written."""
        self.material = material
        self._parts = parts
        self._is_known = is_known
        self._kept: dict[tuple[Joint, bool], list[Seams]] = {}
        self._unusable: dict[tuple[int, bool], Ints] = {}

    @cached_property
    def groups(self) -> Ints:
        """For each sentence. A line takes its pieces from one group."""
        speakers = self.material.speakers
        is_large = np.bincount(speakers) >= _SHARE_TO_KEEP_APART * len(speakers)
        return (is_large.cumsum() * is_large * (len(self._parts) == 1)).take(speakers)  # type: ignore[no-any-return]

    def groups_of(self, drafts: Drafts) -> Ints:
        return self.groups.take(self.material.bounds.searchsorted(drafts.ends[:, 0], "right") - 1)

    def is_in_group(self, group: int, drafts: Drafts) -> Mask:
        return (self.groups_of(drafts) == group) | drafts.are_walks  # type: ignore[no-any-return]

    def is_usable(self, starts: Ints, stops: Ints, addresses: bool, part: int = 0) -> Mask:
        """Which spans of words belong to the voice, and hold nothing that it may not write."""
        if (part, addresses) not in self._unusable:
            material, sentences = self.material, self._parts[part].sentences
            banned = ~self._is_known.take(material.words.ids)
            unusable = material.holding(banned if addresses else banned | material.in_address)
            if sentences is not None:
                unusable |= ~sentences.take(material.words.sentences)
            self._unusable[part, addresses] = bounds_of(unusable)
        before = self._unusable[part, addresses]
        return before.take(starts) == before.take(stops)  # type: ignore[no-any-return]

    def is_own(self, starts: Ints, stops: Ints, addresses: bool) -> Mask:
        """Usable by any of the parts."""
        parts = range(len(self._parts))
        return np.any([self.is_usable(starts, stops, addresses, part) for part in parts], axis=0)  # type: ignore[no-any-return]

    def seams(self, joint: Joint, addresses: bool) -> list[Seams]:
        """One for each part."""

        def own(pieces: Pieces, part: int) -> Pieces:
            kept = pieces.where(self.is_usable(pieces.starts, pieces.stops, addresses, part))
            return kept.set_apart(self.groups.take(kept.sentences))

        if (joint, addresses) not in self._kept:
            heads, tails = find_seams(self.material, joint)
            self._kept[joint, addresses] = [
                Seams(own(heads, part), own(tails, part)) for part in range(len(self._parts))
            ]
        return self._kept[joint, addresses]

    def all_seams(self, joint: Joint) -> Seams:
        """Those of every part together, with no addresses."""
        return Seams(*map(Pieces.concatenate, zip(*self.seams(joint, False), strict=True)))

    def sources(self, opening: Opening, about: Ints | None, steering: Steering) -> Iterator[Source]:
        """The best first. `about` holds words of the text, of which a line must have one."""
        fits = fitting_places(self.material, opening)
        order = _order(opening, 0 if fits is None else fits.typed, steering)
        choice = int(np.clip(_CHOICE / steering.temperature, 1, 4 * _CHOICE))
        addresses = steering.allow_addresses

        def drafter(joint: Joint) -> Drafter:
            drafters, shares = [], []
            every = self.seams(joint, addresses)
            for first, second in product(range(len(every)), repeat=2):
                both = Seams(every[first].heads, every[second].tails)
                if fits is None:
                    drafters.append(self._fresh(both, about, order))
                else:
                    drafters.append(self._after(fits, both, about, order, addresses, first))
                shares.append(self._parts[first].share * self._parts[second].share)
            blended = blend(drafters, shares)
            return (
                blended
                if fits or about is not None
                else partial(self._varied, blended, choice, spare)
            )

        heads = min(len(one.heads) for one in self.seams(Joint.CLAUSE, addresses))
        spare = _FRESH_WORDS_TO_SPARE * (
            1 - _HEADS_TO_SPARE_NONE / max(heads, _HEADS_TO_SPARE_NONE)
        )
        if len(self._parts) > 1 and heads < _HEADS_TO_BE_MIXED:
            return
        share = min(1, heads / _HEADS_FOR_VARIETY) / max(1, steering.temperature)
        if share == 1:
            yield Source(drafter(Joint.CLAUSE), choice)
        else:
            yield Source(
                blend([drafter(Joint.CLAUSE), drafter(Joint.WORD)], [share, 1 - share]), choice
            )
        yield Source(drafter(Joint.WORD), choice)

    def _varied(
        self, drafter: Drafter, choice: int, spare: float, count: int, random: "np.random.Generator"
    ) -> Drafts:
        """Pays just enough for fresh words that the best drafts have about the text's share."""
        drafts = drafter(count, random)
        fresh = drafts.tokens.float_sums(self.material.freshness.take(drafts.tokens.values))
        for price in _PRICES_OF_FRESHNESS:
            merits = drafts.merits + price * fresh
            if fresh.take(largest(merits, count // choice)).sum() >= -spare * (count // choice):
                break
        return replace(drafts, merits=merits)

    def remarks(self, opening: Opening, about: Ints | None, steering: Steering) -> Source:
        """A clause on the subject, joined to one that says so little that it goes with any.

        With no subject, both are of that kind.
        """
        order = _order(opening, 0, steering)
        drafters: list[Drafter] = []
        for (heads, tails), plain in zip(self.seams(Joint.CLAUSE, False), self._plain, strict=True):
            if about is None:
                drafters.append(partial(self._join, plain.heads, plain.tails, order))
                continue
            ending = self.holding(tails, about)
            ending = replace(ending, merits=ending.merits + np.float32(_FOR_THE_SUBJECT_LAST))
            drafters.append(partial(self._join, self.holding(heads, about), plain.tails, order))
            drafters.append(partial(self._join, ending, plain.heads, order))
        return Source(pooled(drafters), _CHOICE // 2)

    @cached_property
    def _plain(self) -> list[Seams]:
        def plain(pieces: Pieces) -> Pieces:
            return pieces.where(self.material.is_plain(pieces.starts, pieces.stops))

        return [
            Seams(plain(heads), plain(tails)) for heads, tails in self.seams(Joint.CLAUSE, False)
        ]

    def _fresh(self, both: Seams, about: Ints | None, order: _Order) -> Drafter:
        heads, tails = both
        if about is None:
            return partial(self._join, heads, tails, order)
        return pooled(
            [
                partial(self._join, self.holding(heads, about), tails, order),
                partial(self._join, self.holding(tails, about), heads, order),
            ]
        )

    def holding(self, pieces: Pieces, about: Ints) -> Pieces:
        """Those that have one of these words."""
        units = self.material.clauses.units
        rows, which = pieces.cut_within(units.start_of(about), units.stop_of(about))
        places = about.take(which)
        is_held = (pieces.starts.take(rows) <= places) & (places < pieces.stops.take(rows))
        return pieces.take(np.unique(rows[is_held]))

    def _join(
        self,
        pieces: Pieces,
        others: Pieces,
        order: _Order,
        count: int,
        random: "np.random.Generator",
    ) -> Drafts:
        """From heads and the tails that suit them, or from tails and the heads that suit them."""
        # Where many lines are wanted of few pieces, each needs more luck to find another partner.
        crowding = count / (_DRAWS_OF_A_PIECE * max(len(pieces), 1))
        count, order = (
            int(count / max(crowding, 1)),
            replace(order, luck=order.luck * (1 + min(crowding, 3))),
        )
        rows = random.integers(max(len(pieces), 1), size=2 * count if len(pieces) else 0)
        rows = rows[pieces.lengths.take(rows) < order.most * COPIED_SHARE][:count]
        drawn = pieces.take(rows)
        found, partners, merits = self._partners(drawn, others, 0, order, random)
        ours, theirs = drawn.take(found), others.take(partners)
        starts, stops = (
            np.column_stack([getattr(ours, edge), getattr(theirs, edge)])
            for edge in ("starts", "stops")
        )
        if not ours.are_heads:
            starts, stops = starts[:, ::-1], stops[:, ::-1]
        return self._drafts(self.material.words.starts.take(starts), stops, merits, order)

    def _partners(
        self,
        drawn: Pieces,
        others: Pieces,
        typed: Ints | int,
        order: _Order,
        random: "np.random.Generator",
    ) -> tuple[Ints, Ints, Floats]:
        """`typed` is how many words at the start of each drawn piece are there already."""
        if not len(others):
            return drawn.cuts[:0], drawn.cuts[:0], drawn.merits[:0]
        candidates = others.neighbours(drawn)
        ours, theirs = drawn.lengths[:, None], others.lengths.take(candidates)
        allowed = order.allows(ours + theirs - np.reshape(typed, (-1, 1)), np.maximum(ours, theirs))
        luck = partial(gumbel, order.luck, random)
        return best_partners(self.material, drawn, others, candidates, allowed, luck)

    def _drafts(self, first_tokens: Ints, stops: Ints, merits: Floats, order: _Order) -> Drafts:
        words = self.material.words
        last_tokens = words.stops.take(stops - 1)
        for places in (first_tokens[:, 0], last_tokens[:, -1]):
            merits = merits + _FOR_USING_A_PIECE_AGAIN * _times_before(places, merits)
        return Drafts.spliced(words.ids, first_tokens, last_tokens, merits, order.opening)

    def _after(
        self, fits: Fits, both: Seams, about: Ints | None, order: _Order, addresses: bool, part: int
    ) -> Drafter:
        """From the places that fit a prefix: on to the sentence's end, or to a seam."""
        material, (heads, tails) = self.material, both
        fits = fits.where(self.is_usable(fits.places - 1, fits.places + 1, addresses, part))
        endings, stops = endings_after(material, fits)
        can_end = order.allows(stops - endings.places, stops - endings.places + endings.matched)
        can_end &= self.is_usable(endings.places, stops, addresses, part)
        if about is not None:
            tails = self.holding(tails, about)
            can_end &= about.searchsorted(endings.places) < about.searchsorted(stops)
        endings, stops = endings.where(can_end), stops[can_end]
        heads, leads = heads_after(material, fits, heads)

        def some(merits: Floats, count: int, random: "np.random.Generator") -> Ints:
            lucky = merits + gumbel(order.luck, random, len(merits))
            best = largest(lucky, _PLACES_AFTER_A_PREFIX)
            return best.take(random.integers(len(best), size=count)) if len(best) else best

        def to_the_end(count: int, random: "np.random.Generator") -> Drafts:
            rows = some(endings.merits, count, random)
            merits = endings.merits.take(rows) + gumbel(order.luck, random, len(rows))
            return self._drafts(endings.first_tokens[rows, None], stops[rows, None], merits, order)

        def to_a_seam(count: int, random: "np.random.Generator") -> Drafts:
            rows = some(heads.merits, count, random)
            typed = leads.matched.take(rows)
            found, partners, merits = self._partners(heads.take(rows), tails, typed, order, random)
            rows, tail_tokens = rows[found], material.words.starts.take(tails.starts.take(partners))
            firsts = np.column_stack([leads.first_tokens.take(rows), tail_tokens])
            lasts = np.column_stack([heads.stops.take(rows), tails.stops.take(partners)])
            return self._drafts(firsts, lasts, merits, order)

        return pooled([to_the_end, to_a_seam])


def _times_before(values: Ints, merits: Floats) -> Ints:
    """For each value, how many equal ones have more merit."""
    order = np.lexsort((-merits, values))
    bounds = run_bounds(values.take(order))
    times = np.empty(len(values), np.intp)
    times[order] = np.arange(len(values)) - bounds[:-1].repeat(np.diff(bounds))
    return times


def _order(opening: Opening, typed: int, steering: Steering) -> _Order:
    most = steering.max_words or max(steering.usual_words, steering.min_words * 3 // 2)
    if steering.max_chars:
        most = min(most, steering.max_chars // _LEAST_CHARACTERS_A_WORD)
    written = len(opening.text.split())
    least = max(steering.min_words, min(_FEWEST_WORDS, most // 2))
    if not typed:  # a whole sentence is due, however much stands before it
        least = max(least, written + min(_FEWEST_WORDS, (most - written) // 2))
    most = most - written if steering.max_words else max(most - written, _FEWEST_WORDS)
    luck = _LUCK * steering.temperature
    return _Order(opening, typed, max(least - written, 1), most, luck, steering.allow_copies)
