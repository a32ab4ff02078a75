"""Sources of sentences in metre: pieces of the corpus whose syllables add up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, largest
from lm.index.copies import COPIED_SHARE
from lm.verse.prosody import Metre, Prosody
from lm.writing.drafts import Drafter, Drafts, Opening, pooled
from lm.writing.prefixes import Fits, endings_after, heads_after
from lm.writing.seams import Joint, Pieces, Seams, best_partners, gumbel
from lm.writing.splices import Splicer

_LUCK = 0.5
_FOR_A_LOOSER_JOINT = -2.0
_SMALLEST_SHARE = 1 - COPIED_SHARE  # of a line, for each of its two pieces
_FOR_ONE_PIECE = -1.0  # about what the best joins cost
_MOST_TAILS = 60_000  # to look for middles in


class Wishes(NamedTuple):
    """What one poem wants of its sentences."""

    merit_before: Floats  # a running sum over the words of the text
    whims: Callable[[int], Floats]  # luck for each piece, or every poem would take the same best
    may_end: Mask | None = None  # for each token: it has the rhyme that was asked for


class _Stock(NamedTuple):
    """The pieces that keep one metre. A kind now also tells at which syllable the cut falls."""

    heads: Pieces
    tails: Pieces
    # What runs from the cut in one line to the cut in the next: as a tail, and as a head.
    middles: tuple[Pieces, Pieces] | None


class MetricalSplicer:
    def __init__(self, splicer: Splicer, prosody: Prosody) -> None:
        self._splicer = splicer
        self._material = splicer.material
        self._prosody = prosody
        self._stock: dict[tuple[Metre, Joint], _Stock] = {}

    def drafter(self, metre: Metre, joint: Joint, wishes: Wishes) -> Drafter:
        if (metre, joint) not in self._stock:
            self._stock[metre, joint] = self._gather(metre, self._splicer.all_seams(joint))
        heads, tails, middles = self._stock[metre, joint]
        heads, tails = _wished(heads, wishes), self._ending_well(_wished(tails, wishes), wishes)
        if middles:
            middles = _wished(middles[0], wishes), middles[1]
            drafter: Drafter = partial(self._over_two_lines, heads, middles, tails)
        else:
            drafter = pooled([partial(self._join, heads, tails), partial(self._join, tails, heads)])
        return partial(_at_a_cost, drafter, _FOR_A_LOOSER_JOINT * joint)

    def _gather(self, metre: Metre, seams: Seams) -> _Stock:
        heads, tails = seams
        if len(metre.lines) == 2:
            first, second = (_cuts_in(line) for line in metre.lines)
            second = range(second.start + metre.lines[0], second.stop + metre.lines[0])
            middles = self._middles(metre, seams, first, second)
        else:
            first = second = _cuts_in(metre.syllables)
            middles = None
        return _Stock(self._heads(metre, heads, first), self._tails(metre, tails, second), middles)

    def _heads(self, metre: Metre, heads: Pieces, cuts: range) -> Pieces:
        ends = self._prosody.syllables(heads.starts, heads.stops)
        rows = ((ends >= cuts.start) & (ends < cuts.stop)).nonzero()[0]
        return self._keeping(metre, heads.take(rows), 0, ends.take(rows))[0]

    def _tails(self, metre: Metre, tails: Pieces, cuts: range) -> Pieces:
        offsets = metre.syllables - self._prosody.syllables(tails.starts, tails.stops)
        rows = ((offsets >= cuts.start) & (offsets < cuts.stop)).nonzero()[0]
        return self._keeping(metre, tails.take(rows), offsets.take(rows), offsets.take(rows))[0]

    def _keeping(
        self, metre: Metre, pieces: Pieces, offsets: Ints | int, cuts: Ints
    ) -> tuple[Pieces, Mask]:
        fits, merits = self._prosody.keeps(metre, pieces.starts, pieces.stops, offsets)
        return replace(pieces, merits=pieces.merits + merits).set_apart(cuts).where(fits), fits

    def _middles(
        self, metre: Metre, seams: Seams, first: range, second: range
    ) -> tuple[Pieces, Pieces]:
        heads, tails = seams
        before, material = self._prosody.before, self._material
        if len(tails) > _MOST_TAILS:
            tails = tails.take(np.arange(0, len(tails), 1 + len(tails) // _MOST_TAILS))
        starts = before.take(tails.starts)
        nearest = before.searchsorted(starts + second.start - first.stop + 1)
        furthest = before.searchsorted(starts + second.stop - first.start) - 1
        ends, begins = heads.cut_within(nearest, np.minimum(furthest, tails.stops))
        ends, begins = ends.repeat(len(first)), begins.repeat(len(first))
        offsets: Ints = np.resize(np.array(first), len(ends))
        cuts = offsets + before.take(heads.stops.take(ends)) - starts.take(begins)
        spans = tails.starts.take(begins), heads.stops.take(ends)
        fits = self._prosody.keeps(metre, *spans, offsets)[0]
        rows = (fits & (cuts >= second.start) & (cuts < second.stop)).nonzero()[0]
        ends, begins, offsets, cuts = (one.take(rows) for one in (ends, begins, offsets, cuts))
        start, stop = tails.starts.take(begins), heads.stops.take(ends)
        merits = material.merits(start, stop) + material.clauses.ease.take(start)
        as_tails = replace(tails.take(begins), stops=stop, merits=merits)
        as_heads = replace(
            heads.take(ends), starts=start, merits=material.clauses.lead_ease.take(stop)
        )
        return self._keeping(metre, as_tails, offsets, offsets)[0], as_heads.set_apart(cuts)

    def _ending_well(self, pieces: Pieces, wishes: Wishes) -> Pieces:
        if wishes.may_end is None:
            return pieces
        return pieces.where(wishes.may_end.take(self._material.words.stems.take(pieces.stops - 1)))

    def _partners(
        self, drawn: Pieces, others: Pieces, random: "np.random.Generator", balanced: bool = False
    ) -> tuple[Ints, Ints, Floats]:
        if not len(others):
            return drawn.cuts[:0], drawn.cuts[:0], drawn.merits[:0]
        candidates = others.neighbours(drawn)
        ours, theirs = drawn.lengths[:, None], others.lengths.take(candidates)
        allowed = (np.maximum(ours, theirs) < COPIED_SHARE * (ours + theirs)) | (not balanced)
        luck: Callable[[int], Floats] = partial(gumbel, _LUCK, random)
        return best_partners(self._material, drawn, others, candidates, allowed, luck)

    def _join(
        self, pieces: Pieces, others: Pieces, count: int, random: "np.random.Generator"
    ) -> Drafts:
        drawn = pieces.take(_some(pieces.merits, count, random))
        found, partners, merits = self._partners(drawn, others, random, balanced=True)
        pair = [drawn.take(found), others.take(partners)]
        return self._drafts(pair if pieces.are_heads else pair[::-1], merits)

    def _over_two_lines(
        self,
        heads: Pieces,
        middles: tuple[Pieces, Pieces],
        tails: Pieces,
        count: int,
        random: "np.random.Generator",
    ) -> Drafts:
        rows = _some(middles[0].merits, count, random)
        led, head_rows, head_merits = self._partners(middles[0].take(rows), heads, random)
        rows = rows.take(led)
        ended, tail_rows, tail_merits = self._partners(middles[1].take(rows), tails, random)
        parts = [heads.take(head_rows[ended]), middles[0].take(rows[ended]), tails.take(tail_rows)]
        return self._drafts(parts, head_merits.take(ended) + tail_merits)

    def _drafts(self, parts: list[Pieces], merits: Floats) -> Drafts:
        words = self._material.words
        starts = np.column_stack([words.starts.take(part.starts) for part in parts])
        stops = np.column_stack([words.stops.take(part.stops - 1) for part in parts])
        return Drafts.spliced(words.ids, starts, stops, merits)

    def drafter_after(
        self, fits: Fits, opening: Opening, typed: int, metre: Metre, joint: Joint, wishes: Wishes
    ) -> Drafter:
        """For a sentence whose first `typed` syllables are there already."""
        material, prosody, words = self._material, self._prosody, self._material.words
        fits = fits.where(self._splicer.is_own(fits.places - 1, fits.places + 1, False))
        endings, stops = endings_after(material, fits)
        keeps, merits = prosody.keeps(metre, endings.places, stops, typed)
        keeps &= typed + prosody.syllables(endings.places, stops) == metre.syllables
        keeps &= self._splicer.is_own(endings.places, stops, False)
        if wishes.may_end is not None:
            keeps &= wishes.may_end.take(words.stems.take(stops - 1))
        spans = endings.first_tokens[keeps, None], words.stops.take(stops - 1)[keeps, None]
        ending_merits = (endings.merits + merits + _FOR_ONE_PIECE)[keeps]

        heads, tails = self._splicer.all_seams(joint)
        heads, leads = heads_after(material, fits, heads)
        cuts = typed + prosody.syllables(leads.places, heads.stops)
        keeps, merits = prosody.keeps(metre, leads.places, heads.stops, typed)
        keeps &= cuts < metre.syllables
        heads = replace(heads, merits=heads.merits + merits).set_apart(cuts).where(keeps)
        leads = leads.where(keeps)
        tails = self._tails(metre, tails, range(typed, metre.syllables))
        tails = self._ending_well(_wished(tails, wishes), wishes)

        def to_the_end(count: int, random: "np.random.Generator") -> Drafts:
            rows = _some(ending_merits, count, random)
            merits = ending_merits.take(rows) + gumbel(_LUCK, random, len(rows))
            return Drafts.spliced(words.ids, spans[0][rows], spans[1][rows], merits, opening)

        def to_a_seam(count: int, random: "np.random.Generator") -> Drafts:
            rows = _some(heads.merits, count, random)
            found, partners, merits = self._partners(heads.take(rows), tails, random)
            rows, ending = rows.take(found), tails.take(partners)
            firsts = np.column_stack(
                [leads.first_tokens.take(rows), words.starts.take(ending.starts)]
            )
            lasts = np.column_stack([heads.stops.take(rows), ending.stops]) - 1
            merits = merits + _FOR_A_LOOSER_JOINT * joint
            return Drafts.spliced(words.ids, firsts, words.stops.take(lasts), merits, opening)

        return pooled([to_the_end, to_a_seam])


def _cuts_in(syllables: int) -> range:
    least = round(_SMALLEST_SHARE * syllables)
    return range(least, syllables - least + 1)


def _wished(pieces: Pieces, wishes: Wishes) -> Pieces:
    merits = wishes.merit_before.take(pieces.stops) - wishes.merit_before.take(pieces.starts)
    return pieces.with_merits(pieces.merits + merits.astype(np.float32) + wishes.whims(len(pieces)))


def _some(merits: Floats, count: int, random: "np.random.Generator") -> Ints:
    """Mostly the best. Each is tried more than once if there are few."""
    best = largest(merits + gumbel(2 * _LUCK, random, len(merits)), count)
    return np.resize(best, min(count, 3 * len(best)))


def _at_a_cost(drafter: Drafter, cost: float, count: int, random: "np.random.Generator") -> Drafts:
    drafts = drafter(count, random)
    return replace(drafts, merits=drafts.merits + cost)
