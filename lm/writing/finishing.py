"""The last touches that make a drawn sentence read as finished text."""

import re
from functools import cached_property

import numpy as np
import regex

from lm.arrays import Ints, Mask, sort_with_order
from lm.grammar.words import tokens_where
from lm.text.addresses import in_address
from lm.text.capitals import LOWER, USUAL
from lm.text.codec import Codec
from lm.text.tokenizers import JOINER, WORD
from lm.text.vocabulary import END, UNKNOWN
from lm.writing.drafts import FRESH, NOWHERE, Drafts

_CLOSERS = dict(zip("([{“«「『《〈（【\"'", ")]}”»」』》〉）】\"'", strict=True))
PAIRED_MARKS = "".join(sorted({*_CLOSERS, *_CLOSERS.values()}))
_SMILEY = r"(?<!\S)[:;=]-?[()](?!\w)"
# Words and smileys are matched only to be passed over: the apostrophe of `'tis` is no quote.
_MARK = regex.compile(rf"(?i)(?:{WORD}|{_SMILEY})(*SKIP)(*FAIL)|[{regex.escape(PAIRED_MARKS)}]")
_MAY_BE_A_MARK = re.compile(rf"[{re.escape(PAIRED_MARKS)}](?<!\w'(?=\w))")
# Any other last mark, such as `~`, `^^` or an emoji, shows where a sentence ends.
_BARE_END = regex.compile(r"""(?r)[\p{L}\p{N}]\p{M}*[%\p{Pe}\p{Pf}"']*\Z""")
_PAUSES = ",;:—-"


class Finisher:
    """Spells drafts out, with the capitals, and the habit of ending with a mark, of one voice."""

    def __init__(self, codec: Codec, cases: Ints | None, ends_with_marks: bool) -> None:
        """`cases` are those of the text that the drafts were cut from."""
        self.codec = codec
        self._cases = cases
        self.ends_with_marks = ends_with_marks and not codec.tokenizer.verbatim

    def texts(self, drafts: Drafts) -> list[str]:
        return [text for text, _ in self._spelled(drafts)]

    def needs_no_mending(self, drafts: Drafts) -> Mask:
        suspects = (drafts.tokens.sums(self._has_paired_mark.take(drafts.tokens.values))).nonzero()[
            0
        ]
        passes = np.ones(len(drafts), np.bool_)
        if len(suspects):
            passes[suspects] = [not mended for _, mended in self._spelled(drafts.take(suspects))]
        return passes

    def _spelled(self, drafts: Drafts) -> list[tuple[str, bool]]:
        if drafts.spelled or not len(drafts):
            return drafts.spelled
        opening, ids, cases = drafts.opening, drafts.tokens.closed(), self._case(drafts)
        suspect, mended = np.ones(len(drafts), np.bool_), np.zeros(len(drafts), np.bool_)
        if opening == FRESH:
            is_stray, mended, suspect = self._strays(ids)
            ids, cases = ids[~is_stray], None if cases is None else cases[~is_stray]
        texts = self.codec.decode(ids, opening.opens_sentence, cases)
        last_tokens = ids.take((ids == END).nonzero()[0] - 1)
        for row in (self._dangles.take(last_tokens) & drafts.finished).nonzero()[0].tolist():
            texts[row] = close(texts[row], self.ends_with_marks)
        for row in (~drafts.finished).nonzero()[0].tolist():
            texts[row] += "…"
        if opening != FRESH:
            touch = self.codec.joins_left.take(drafts.tokens.values.take(drafts.tokens.bounds[:-1]))
            touch |= opening.touches_next or not opening.text[-1:].strip()
            pairs = zip(touch.tolist(), texts, strict=True)
            texts = [opening.text + " " * (not touches) + text for touches, text in pairs]
        for row in suspect.nonzero()[0].tolist():
            if unmatched := unmatched_marks(texts[row]):
                texts[row] = mend(texts[row], unmatched, len(opening.text)) or texts[row]
                mended[row] |= unmatched[-1] >= len(opening.text)  # a typed mark is not its fault
        drafts.spelled.extend(zip(texts, mended.tolist(), strict=True))
        return drafts.spelled

    def _strays(self, ids: Ints) -> tuple[Mask, Mask, Mask]:
        """Most rows have only marks whose spacing shows which way they face, and those are matched
        here, in bulk. Gives the marks with no partner, the rows that had one, and the rows whose
        text has to be read instead."""
        ends, places = (ids == END).nonzero()[0], self._has_paired_mark.take(ids).nonzero()[0]
        rows, faces = ends.searchsorted(places), self._faces.take(ids.take(places))
        is_unclear, had_one = np.zeros((2, len(ends)), np.bool_)
        is_unclear[rows[faces == 0]] = True
        keys, order = sort_with_order(rows * len(_CLOSERS) + np.maximum(np.abs(faces) - 1, 0))
        places, rows, faces = places.take(order), rows.take(order), faces.take(order)
        opens_a_pair = np.append(
            (keys[1:] == keys[:-1]) & (faces[:-1] > 0) & (faces[1:] < 0), False
        )
        is_lone = ~(opens_a_pair | np.roll(opens_a_pair, 1))[: len(rows)] & ~is_unclear.take(rows)
        is_lone &= ~((faces == -len(_CLOSERS)) & self._ends_in_s.take(ids.take(places - 1)))
        is_stray = np.zeros(len(ids), np.bool_)
        is_stray[places[is_lone]] = had_one[rows[is_lone]] = True
        return is_stray, had_one, is_unclear

    @cached_property
    def _faces(self) -> Ints:
        """For each token: a number for the quote that it opens, negated if it closes it."""
        faces = np.zeros(len(self.codec.vocabulary), np.int8)
        for number, (opener, closer) in enumerate(_CLOSERS.items(), 1):
            if opener not in "([{" and not self.codec.tokenizer.verbatim:  # `:)` closes nothing
                faces[self.codec.vocabulary.ids_of([opener + JOINER, JOINER + closer])] = (
                    number,
                    -number,
                )
        faces[UNKNOWN] = 0
        return faces

    @cached_property
    def _ends_in_s(self) -> Mask:
        return tokens_where(self.codec, lambda word: word.endswith("s"), self.codec.is_word)

    def _case(self, drafts: Drafts) -> Ints | None:
        """As typed, unless a piece opened a sentence there and does not here, or the reverse."""
        places = drafts.places
        if self._cases is None or (places == NOWHERE).all():
            return None
        tokens, typed = drafts.tokens, self._cases.take(places)
        opens = np.roll(self.codec.is_stop.take(tokens.values), 1)
        opens[tokens.bounds[:-1]] = drafts.opening.opens_sentence
        is_as_typed = np.append(False, np.diff(places) == 1) | ((typed == LOWER) != opens)
        is_as_typed |= self._in_address(drafts)
        cases = np.where(is_as_typed & (places != NOWHERE), typed, USUAL)
        return np.insert(cases, drafts.tokens.bounds[1:], USUAL).astype(np.uint8)

    def _in_address(self, drafts: Drafts) -> Mask:
        tokens = drafts.tokens.closed()
        return in_address(self.codec, tokens).compress(tokens != END)

    @cached_property
    def is_pause(self) -> Mask:
        marks = self.codec.holds_any(_PAUSES) & ~self.codec.is_word
        return tokens_where(self.codec, lambda mark: mark in (*_PAUSES, "--"), marks)

    @cached_property
    def _dangles(self) -> Mask:
        """Tokens that need a full stop in their place, or after them, if a sentence ends there."""
        return self.is_pause | self.codec.is_word & self.ends_with_marks

    @cached_property
    def _has_paired_mark(self) -> Mask:
        marks = self.codec.holds_any(PAIRED_MARKS)
        return marks if self.codec.tokenizer.verbatim else marks & ~self.codec.is_word


def unmatched_marks(text: str) -> list[int]:
    """The places of the quotes and brackets that have no partner."""
    text = text.replace("‘", "'").replace("’", "'")  # as the tokenizer reads them
    open_marks: list[int] = []
    strays = []
    for place in _marks_in(text):
        character = text[place]
        may_open, may_close = _faces(text, place)
        if may_close and open_marks and character == _CLOSERS[text[open_marks[-1]]]:
            open_marks.pop()
        elif may_open:
            open_marks.append(place)
        elif text[place - 1 : place + 1] != "s'":  # the lovers' quarrel
            strays.append(place)
    return sorted(strays + open_marks)


def _marks_in(text: str) -> list[int]:
    """Only an apostrophe or a smiley's mouth needs its chunk read, which is slow."""
    places = []
    for mark in _MAY_BE_A_MARK.finditer(text):
        place = mark.start()
        if mark[0] in "'()":
            first, stop = text.rfind(" ", 0, place) + 1, text.find(" ", place) % (len(text) + 1)
            if all(found.start() != place for found in _MARK.finditer(text, first, stop)):
                continue
        places.append(place)
    return places


def _faces(text: str, place: int) -> tuple[bool, bool]:
    """Whether a mark may open, and whether it may close."""
    character = text[place]
    if _CLOSERS.get(character) != character:
        return character in _CLOSERS, True
    # Only its neighbours show which way a straight quote faces: in `boys',` it opens nothing.
    before, after = text[:place][-1:].strip(), text[place + 1 : place + 2].strip()
    may_open = after.isalnum() or not before or (bool(after) and before in _CLOSERS)
    return may_open, bool(before or not after)


def mend(text: str, unmatched: list[int], typed: int) -> str:
    """Drops unmatched marks, but closes those in the first `typed` characters, which must stay."""
    for place in reversed(unmatched):
        if place >= typed:
            before, after = text[:place], text[place + 1 :]
            text = before + (after.lstrip() if before[-1:] in ("", " ") else after)
        elif text[place] == "‘":
            text += "’"
        elif _faces(text, place)[0]:
            text += _CLOSERS[text[place]]
    return text.rstrip()


def close(text: str, with_a_mark: bool) -> str:
    """A speech that was broken off ends with a full stop instead."""
    text = text.rstrip(_PAUSES + " ")
    return with_stop(text) if with_a_mark else text


def with_stop(text: str) -> str:
    """So that the next sentence of a paragraph does not run into this one."""
    return text + "." if _BARE_END.match(text) else text
