"""The places where the start of one sentence can be joined to the end of another.

A head runs from the start of a unit to a cut, and a tail from a cut to the unit's end. A head and
a tail fit if they were cut at the same kind of place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, scramble, sort_with_order, spread
from lm.grammar.words import COLON, SENTENCE_END, shifted
from lm.writing.material import Material

_LONGEST_PIECE = 40  # words
_AROUND = np.arange(-8, 8)  # the partners that a piece is tried with, in each order

# In log odds that a line makes sense, as blind readers rated joins with each of these.
_FOR_JOINTS = np.array([0, 0.4, 0, 0.6, 0, 0.4, 0, 1.2], np.float32)  # by which of three agree
_FOR_TWICE_THE_DISTANCE = -0.14
_NEAR, _FAR = 16, 4096  # words; nearer is no better, and further no worse
_FOR_ONE_SPEAKER = 0.4
_FOR_A_SHARED_SUBJECT = 0.6
_FOR_A_SHARED_PERSON = 0.35
_FOR_A_NEW_PERSON = -0.45
_FOR_A_CLASH = -1.0  # `thou` with `you`, or polite Korean with plain
_FOR_STARTING_MIDWAY = -0.3
_FLAG_COUNTS = np.array([flags.bit_count() for flags in range(256)], np.float32)


@dataclass(frozen=True, eq=False)
class Pieces:
    """Spans of words, in the order of their cuts."""

    starts: Ints
    stops: Ints
    cuts: Ints  # the stop of a head, or the start of a tail
    sentences: Ints
    kinds: Ints
    joints: Ints  # three columns
    merits: Floats
    agreement: Ints
    subjects: Ints
    # The same two for what was on the other side of the cut.
    lost_agreement: Ints
    lost_subjects: Ints

    def __len__(self) -> int:
        return len(self.cuts)

    def take(self, rows: Ints) -> "Pieces":
        return Pieces(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

    def where(self, kept: Mask) -> "Pieces":
        return self if kept.all() else self.take(kept.nonzero()[0])

    def with_merits(self, merits: Floats) -> "Pieces":
        """Keeps the orders that were sorted already."""
        rated = replace(self, merits=merits)
        vars(rated)["_orders"] = self._orders
        return rated

    @classmethod
    def concatenate(cls, parts: "Sequence[Pieces]") -> "Pieces":
        if len(parts) == 1:
            return parts[0]
        names = [field.name for field in fields(cls)]
        whole = cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
        return whole.take(whole.cuts.argsort(kind="stable"))

    def set_apart(self, groups: Ints) -> "Pieces":
        """So that each fits only pieces of its own group, which is a number under 64."""
        return replace(self, kinds=self.kinds * 64 + groups)

    @property
    def are_heads(self) -> bool:
        return bool((self.cuts[:1] == self.stops[:1]).all())

    @cached_property
    def lengths(self) -> Ints:
        return self.stops - self.starts

    def _keys(self) -> list[Ints]:
        """Two orders, both by kind: then by place in the text, or by joint and then by place."""
        by_kind = _hashed(self.kinds, 20) << 18
        return [
            by_kind,
            by_kind | _hashed(self.joints[:, 0], 12) << 6 | _hashed(self.joints[:, 1], 6),
        ]

    def _with_places(self, keys: Ints, rows: Ints | slice) -> Ints:
        return keys << 25 | self.cuts[rows] >> 6

    @cached_property
    def _orders(self) -> list[tuple[Ints, Ints]]:
        ordered = map(sort_with_order, self._keys())
        return [(self._with_places(keys, rows), rows) for keys, rows in ordered]

    def neighbours(self, others: "Pieces") -> Ints:
        """For each of those pieces, a row of the ones here that stand nearest in either order."""
        found = []
        for theirs, (keys, rows) in zip(others._keys(), self._orders, strict=True):
            middles = keys.searchsorted(others._with_places(theirs, slice(None)))
            found.append(rows.take(middles[:, None] + _AROUND, mode="clip"))
        return np.hstack(found)

    def cut_within(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        """The pieces cut in each range of places, and which range each one is in."""
        lows = self.cuts.searchsorted(firsts.astype(self.cuts.dtype))
        highs = self.cuts.searchsorted(lasts.astype(self.cuts.dtype), "right")
        counts = np.maximum(highs - lows, 0)
        return spread(lows, counts), np.arange(len(firsts)).repeat(counts)


class Joint(IntEnum):
    """Where two pieces meet, from the safest kind to the loosest."""

    CLAUSE = 0  # between clauses
    WORD = 1  # after a word that both sentences have, at the same point of a clause
    CLASS = 2  # likewise, between words of the same classes


class Seams(NamedTuple):
    heads: Pieces
    tails: Pieces


def find_seams(material: Material, joint: Joint) -> Seams:
    words, clauses = material.words, material.clauses
    if joint == Joint.CLAUSE:
        cuts = (clauses.kinds | clauses.lead_kinds).nonzero()[0].astype(np.int32)
        leads, follows = clauses.lead_kinds.take(cuts), clauses.kinds.take(cuts)
        return _seams_at(
            material, cuts, leads.astype(np.int64), follows.astype(np.int64), clauses.joints
        )
    last = shifted(words.forms, 1)
    may_cut = words.pauses_before < COLON
    if joint == Joint.WORD:
        kinds, joints = (
            last.astype(np.int64),
            (words.forms, shifted(words.forms, 2), shifted(words.forms, -1)),
        )
        may_cut &= material.grammar.counts.take(shifted(words.stems, 1)) > 1
    else:
        classes = material.word_classes.astype(np.int64)
        kinds = _hashed(shifted(classes, 1) << 32 | classes, 30).astype(np.int64)
        joints = (words.forms, last, shifted(words.forms, -1))
    kinds = ((kinds << 3 | words.pauses_before) << 6 | clauses.states) << 2 | clauses.outlooks
    cuts = may_cut.nonzero()[0].astype(np.int32)
    return _seams_at(material, cuts, kinds.take(cuts), kinds.take(cuts), joints)


def _seams_at(
    material: Material, cuts: Ints, head_kinds: Ints, tail_kinds: Ints, joints: tuple[Ints, ...]
) -> Seams:
    """A kind of 0 means that there is no such piece."""
    clauses, words = material.clauses, material.words
    lasts = np.maximum(cuts - 1, 0)
    starts, stops = clauses.units.start_of(lasts), clauses.units.stop_of(cuts)
    columns = np.column_stack([joint.take(cuts) for joint in joints])
    before = material.agreement(starts, cuts), material.subjects(starts, cuts)
    after = material.agreement(cuts, stops), material.subjects(cuts, stops)

    is_midway = words.pauses_before.take(starts) < SENTENCE_END
    merits = material.merits(starts, cuts) + clauses.lead_ease.take(cuts)
    merits[is_midway] += _FOR_STARTING_MIDWAY
    sentences = words.sentences.take(lasts)
    heads = Pieces(starts, cuts, cuts, sentences, head_kinds, columns, merits, *before, *after)
    last_tokens = words.ids.take(words.stops.take(lasts) - 1)
    can_lead = (head_kinds != 0) & (cuts > 0) & ~material.marks.breaks_off.take(last_tokens)
    # Where a quote or a sentence ended, a mark must be left to show it.
    is_cut_short = words.quoted.take(lasts) | (words.pauses.take(lasts) == SENTENCE_END)
    can_lead &= ~is_cut_short | (material.marks.pause.take(last_tokens) > 0)
    can_lead &= (words.pauses.take(lasts) < SENTENCE_END) | material.marks.codec.is_stop[
        last_tokens
    ]
    can_lead &= ~material.has_quote(starts, cuts)

    merits = material.merits(cuts, stops) + clauses.ease.take(cuts)
    sentences = words.sentences.take(cuts)
    tails = Pieces(cuts, stops, cuts, sentences, tail_kinds, columns, merits, *after, *before)
    can_follow = (tail_kinds != 0) & material.can_close.take(stops - 1)
    can_follow &= ~material.has_quote(cuts, stops)
    return Seams(
        heads.where(can_lead & (heads.lengths <= _LONGEST_PIECE)),
        tails.where(can_follow & (tails.lengths <= _LONGEST_PIECE)),
    )


def join_merits(material: Material, heads: Pieces, tails: Pieces) -> Floats:
    """How well each head goes with the tail in the same row."""
    same = (heads.joints == tails.joints).view(np.uint8)
    merits = heads.merits + tails.merits
    merits += _FOR_JOINTS.take(same[:, 0] | same[:, 1] << 1 | same[:, 2] << 2)
    distances = np.clip(np.abs(heads.cuts - tails.cuts), _NEAR, _FAR)
    merits += _FOR_TWICE_THE_DISTANCE * np.log2(distances, dtype=np.float32)
    speakers = material.speakers
    merits += _FOR_ONE_SPEAKER * (speakers.take(heads.sentences) == speakers.take(tails.sentences))
    for ours, theirs in (
        (heads.subjects, tails.subjects),
        (heads.subjects, tails.lost_subjects),
        (heads.lost_subjects, tails.subjects),
    ):
        common = ours & theirs
        merits += _FOR_A_SHARED_SUBJECT * ((common[:, 0] != 0) & (common[:, 1] != 0))
    expected = heads.agreement | heads.lost_agreement
    merits += _FOR_A_NEW_PERSON * _FLAG_COUNTS.take(tails.agreement & ~expected)
    merits += _FOR_A_SHARED_PERSON * (heads.agreement & tails.agreement > 0)
    merits += _FOR_A_CLASH * ((heads.agreement | tails.agreement) & 3 == 3)
    return merits


def best_partners(
    material: Material,
    drawn: Pieces,
    partners: Pieces,
    candidates: Ints,
    allowed: Mask,
    luck: Callable[[int], Floats],
) -> tuple[Ints, Ints, Floats]:
    """For heads, among a row of tails each, or the other way round. Gives the rows that found one,
    their partners, and the merits of those joins with some luck added."""
    allowed = allowed & (partners.kinds.take(candidates) == drawn.kinds[:, None])
    allowed &= partners.cuts.take(candidates) != drawn.cuts[:, None]  # the text itself
    allowed &= partners.sentences.take(candidates) != drawn.sentences[:, None]
    cells = allowed.ravel().nonzero()[0]
    pair = drawn.take(cells // allowed.shape[1]), partners.take(candidates.take(cells))
    merits = np.full(allowed.shape, -np.inf, np.float32)
    merits.put(
        cells, join_merits(material, *pair[:: 1 if drawn.are_heads else -1]) + luck(len(cells))
    )
    best = merits.argmax(axis=1) + np.arange(0, merits.size, merits.shape[1])
    found = allowed.take(best).nonzero()[0]
    return found, candidates.take(best[found]), merits.take(best[found])


def gumbel(scale: float, random: "np.random.Generator", count: int) -> Floats:
    """Noise that turns taking the best into drawing by merit."""
    return -scale * np.log(random.standard_exponential(count, np.float32) + 1e-9)  # type: ignore[no-any-return]


def _hashed(values: Ints, bits: int) -> Ints:
    return (scramble(values.astype(np.int64)) >> np.uint64(64 - bits)).view(np.int64)
