"""Finds e-mail addresses, links, phone numbers and @handles among token ids.

Marks on single tokens pick out the few chunks that could hold one. Only those are spelled out.
"""

from collections.abc import Iterator
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
import regex

from lm.arrays import Ints, Mask, spread
from lm.text.token_kinds import TokenKinds
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import END, FIRST_WORD, Vocabulary

_FEWEST_DIGITS = 7
_MOST_TOKENS_BETWEEN_DIGITS = 3
_UNREGISTERED_ENDINGS = {"example", "test", "invalid", "local", "onion"}
_FILE_ENDINGS = {"py", "md", "sh", "zip", "mov", "java"}  # domains too, but seldom meant so

_LINK_OR_NAME = r"""(?xi)
    (?<=[a-z]):// | (?<![a-z]) (?: https | http(?![a-z]) | w{3,}+\. )
  | (?<![@＠]\.?)[@＠] (?! \d{1,4}(?:[:.,]\d+)?(?:[ap]m|k)?\b(?!\.[a-z]) | _+\b | \w[@＠] ) \w
  | (?<![\d.]) \d{1,3}(?:\.\d{1,3}){3} [:/]\w
  | (?<=[\p{Latin}0-9]) \.(?P<ending>[a-z]{2,24}+) (?![\p{Latin}0-9])
"""
_GAP = r"(?: \)?[ ]?\p{Pd}[ ]? | \)?[ ./]\(? | [()] )"
_YEAR_RANGE = "|".join(rf"{first}\d\d[-–](?:{first}|{first + 1})\d\d" for first in range(10, 21))
_NOT_A_PHONE = r"""
    [$€£¥₩₹] \d[\d.,]*+                                          # a price
  | \d{1,3} (?:[ .]\d{3}){0,3}? (?:[ .]000){2} (?!\d)            # millions
  | \d\d?[-./]\d\d?[-./](?:19|20)\d\d (?![-./]?\d)               # a date
  | (?:1\d|20)\d\d (?:[ ](?:1\d|20)\d\d)++ (?!-?\d)              # years
  | [1-9]\d\d?0 [-– ] [1-9]\d\d0 (?![-– ]?\d)                    # a round range
  | [1-9]\d{0,3}? (?P<digit>\d)(?P=digit){7} \d*+                # a key held down
"""
_PHONE = rf"""(?xi)
    (?=[\d+＋($€£¥₩₹]) (?<!\d|\d[.,:])
    (?: (?:{_NOT_A_PHONE} | (?:{_YEAR_RANGE})(?!-?\d)) (*SKIP)(*FAIL)
      | [+＋] [ ]?\(? \d (?:{_GAP}?\d){{6,14}}                   # international
      | \(?[0０]\d (?:{_GAP}?\d){{7,13}}                         # after a trunk or exit prefix
      | (?:\d\d?{_GAP})? \(?\d{{2,4}} {_GAP} \d{{3,5}} {_GAP}? \d{{4}}
      | \(?\d{{3,4}} {_GAP} \d{{3}} {_GAP} \d{{3}} | \d{{5}} {_GAP} \d{{5,6}}
      | \d{{3,4}} [ \p{{Pd}}] \d{{4}}                            # local
      | \d{{10,13}}
      | 1-8\d\d-[a-z0-9-]{{7,}}
    ) (?!:?\d)
"""
_compiled = cache(regex.compile)  # not before a text has a suspect


@cache
def _domain_endings() -> set[str]:
    from linkify_it.tlds import TLDS

    return {ending.lower() for ending in TLDS} - _FILE_ENDINGS | _UNREGISTERED_ENDINGS


def _addresses_in(text: str) -> Iterator[tuple[int, int]]:
    for found in _compiled(_LINK_OR_NAME).finditer(text):
        if not found["ending"] or found["ending"].lower() in _domain_endings():
            yield found.span()
    yield from (found.span() for found in _compiled(_PHONE).finditer(text))


class _Marks:
    """What each token of a vocabulary could be in an address."""

    def __init__(self, kinds: TokenKinds) -> None:
        codes, starts = kinds.characters
        following = np.roll(codes, -1)
        is_latin = ((codes | 32) - ord("a")).view(np.uint32) < 26
        is_dot = codes == ord(".")

        def somewhere(characters: Mask) -> Mask:
            return np.logical_or.reduceat(characters, starts[:-1])

        def spells(word: str) -> Mask:
            places = np.flatnonzero(codes | 32 == ord(word[0]))
            for at, letter in enumerate(word[1:], 1):
                places = places[codes.take(places + at, mode="clip") | 32 == ord(letter)]
            found = np.zeros(len(starts) - 1, np.bool_)
            found[starts.searchsorted(places, "right") - 1] = True
            return found

        # Where each letter is a token, `tp` gives away a scheme, and `w.` a host.
        is_one_letter = np.add.reduceat(is_latin, starts[:-1], dtype=np.int32) == 1
        self.is_t, self.is_p, self.is_w = (is_one_letter & spells(letter) for letter in "tpw")
        self.has_dot = somewhere(is_dot)
        self.digits = kinds.count_characters(str.isdecimal)
        self.has_latin = somewhere(is_latin)
        self.has_at = somewhere((codes == ord("@")) | (codes == ord("＠")))
        self.has_colon = somewhere(codes == ord(":"))
        self.has_slash = somewhere(codes == ord("/"))
        self.dot_runs_on = somewhere(is_dot & (following == ord(JOINER)))
        self.suspect_alone = (
            self.has_at
            | spells("http")
            | spells("www")
            | somewhere(is_dot & np.roll(is_latin, -1))
            | self.has_slash & self.has_colon
            | self.has_latin & (self.digits >= 4)  # 1-800-FLOWERS
        )
        self.worth_a_look = (
            self.suspect_alone | self.dot_runs_on | self.has_slash | (self.digits > 0)
        ) | (self.is_p | self.is_w)

    def suspect_pairs(self, left: Ints, right: Ints) -> Mask:
        after_dot = self.dot_runs_on.take(left) & self.has_latin.take(right)
        return np.asarray(
            after_dot
            | self.has_colon.take(left) & self.has_slash.take(right)
            | self.is_t.take(left) & self.is_p.take(right)
            | self.is_w.take(left) & self.has_dot.take(right)
        )


_known_marks: WeakKeyDictionary[Vocabulary, _Marks] = WeakKeyDictionary()


def _marks(kinds: TokenKinds) -> _Marks:
    if kinds.vocabulary not in _known_marks:
        _known_marks[kinds.vocabulary] = _Marks(kinds)
    return _known_marks[kinds.vocabulary]


def in_address(kinds: TokenKinds, ids: Ints) -> Mask:
    """True for each token of a chunk that holds an address or part of one. END closes `ids`."""
    found = np.zeros(len(ids), np.bool_)
    marks = _marks(kinds)
    places = marks.worth_a_look.take(ids).nonzero()[0]
    if not len(places):
        return found
    tokens = ids.take(places)
    is_suspect = (
        marks.suspect_alone.take(tokens)
        | marks.suspect_pairs(tokens, ids.take(places + 1))
        | marks.suspect_pairs(ids.take(places - 1), tokens)
    )
    suspects = np.append(places.compress(is_suspect), _long_numbers(places, marks.digits[tokens]))
    if not len(suspects):
        return found
    joined = kinds.joins_right.take(ids[:-1]) | kinds.joins_left.take(ids[1:])
    chunk_bounds = np.concatenate([[True], ~joined, [True]]).nonzero()[0]
    chunks = np.unique(chunk_bounds.searchsorted(suspects, "right") - 1)
    firsts, stops = chunk_bounds.take(chunks), chunk_bounds.take(chunks + 1)
    text, offsets = _spell_chunks(kinds, ids, firsts, stops)
    spans = np.array([*_addresses_in(text)], np.int64).reshape(-1, 2)
    firsts = firsts.take(offsets.searchsorted(spans[:, 0], "right") - 1)
    stops = stops.take(offsets.searchsorted(spans[:, 1]) - 1)
    found[spread(firsts, stops - firsts)] = True
    return found


def _long_numbers(places: Ints, digits: Ints) -> Ints:
    """Every place in a stretch that has digits enough for a phone number, close together."""
    if digits.sum() < _FEWEST_DIGITS:
        return places[:0]
    places, digits = places.compress(digits), digits.compress(digits)
    is_apart = np.diff(places) > _MOST_TOKENS_BETWEEN_DIGITS + 1
    bounds = np.concatenate([[True], is_apart, [True]]).nonzero()[0]
    long = (np.add.reduceat(digits, bounds[:-1]) >= _FEWEST_DIGITS).nonzero()[0]
    firsts, lasts = places[bounds[long]], places[bounds[long + 1] - 1]
    return spread(firsts, lasts + 1 - firsts)


def _spell_chunks(kinds: TokenKinds, ids: Ints, firsts: Ints, stops: Ints) -> tuple[str, Ints]:
    """The chunks as one text, a space between neighbours and a newline between the others, and
    where each begins in it."""
    codes, starts = kinds.characters
    tokens = ids.take(spread(firsts, stops - firsts))
    joins_left, joins_right = kinds.joins_left.take(tokens), kinds.joins_right.take(tokens)
    begins = starts.take(tokens) + joins_left
    lengths = starts.take(tokens + 1) - 1 - joins_right - begins
    last_tokens = (stops - firsts).cumsum() - 1
    lengths[last_tokens] += 1  # room for what parts the chunks
    spelled = codes.take(spread(begins, lengths))
    ends = lengths.cumsum().take(last_tokens)
    spelled[ends - 1] = np.where(stops == np.roll(firsts, -1), ord(" "), ord("\n"))
    return spelled.tobytes().decode("utf-32-le"), np.append(0, ends[:-1])


def only_in_addresses(kinds: TokenKinds, ids: Ints) -> Mask:
    """For each token of the vocabulary: it occurs in the text, and never outside an address."""
    inside = in_address(kinds, ids)
    only = np.zeros(len(kinds.vocabulary), np.bool_)
    if inside.any():
        only[ids.compress(inside)] = True
        only[ids.compress(~inside)] = False
        only[:FIRST_WORD] = False
    return only


def address_parts(kinds: TokenKinds, left: Ints, right: Ints, counts: Ints | None) -> Mask:
    """Stands in for `only_in_addresses` where only a text's bigrams are left, and errs on the safe
    side: it has each word that is an address, or that may never have stood free of one."""
    marks, size = _marks(kinds), len(kinds.vocabulary)
    each_alone = np.column_stack([np.arange(size), np.full(size, END)]).ravel()
    parts = in_address(kinds, each_alone)[::2]

    is_number = (marks.digits > 1) & ~marks.has_latin
    ties = is_number.take(left) & (is_number | kinds.holds_any(")")).take(right)
    ties |= is_number.take(right) & (is_number | kinds.holds_any("(+")).take(left)
    is_joined = kinds.joins_right.take(left) | kinds.joins_left.take(right)
    ties |= is_joined & (marks.has_at.take(left) | marks.has_at.take(right))
    is_ascii_word = marks.has_latin | (marks.digits > 0)
    is_piece = is_ascii_word | kinds.holds_any("/.:=?&_#+%-~") & kinds.joins_right
    if parts.any() or (marks.suspect_pairs(left, right) | ties).any():
        ties |= is_joined & is_piece.take(left) & is_piece.take(right)
        parts[kinds.vocabulary.ids_of(["http", "https", "www"])] = True

    weights = np.ones(len(left)) if counts is None else counts
    # A use that is not free is tied on one side at least, so the two shares then reach 1.
    tied_share = sum(
        np.bincount(side, weights * ties, size) / np.bincount(side, weights, size).clip(1)
        for side in (left, right)
    )
    if kinds.tokenizer.name != "chars":  # single letters reveal no address
        parts |= tied_share > 1 - 1e-9
    parts[:FIRST_WORD] = False
    return parts
