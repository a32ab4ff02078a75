"""Chooses among the readings of a line's chunks, by what the model makes of each in its place."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from lm.arrays import Floats, Ints
from lm.fixing.edits import Edit
from lm.fixing.readings import LOG10_OF_IMPOSSIBLE, Reader
from lm.ragged import Ragged
from lm.text.vocabulary import START

_CONTEXT = 2  # chunks on each side
_NOTHING, _OPENING = range(2)  # stand-ins for chunks, with no token and with START
_ROUNDS = 4
# Not after `Mr.` or `J.`, where a name is due.
_closes_a_sentence = regex.compile(r"""(?<!\b\p{Lu}\p{L}{0,3}(?=\.))[.?!…]["'”’)]*$""").search


class _Proposal(NamedTuple):
    place: int  # in the stream of chunks
    width: int  # how many chunks it replaces
    chunk: int  # by what
    log10: float
    line: int
    edit: Edit


def mend(
    lines: Sequence[str],
    reader: Reader,
    judge: Callable[[Ints], Floats],
    tokenize: Callable[[list[str]], Ragged],
) -> list[list[Edit]]:
    """Each line's edits. `judge` gives a log10 for each token of some phrases."""
    chunks, stream, proposals = _propose(lines, reader)
    edits: list[list[Edit]] = [[] for _ in lines]
    if not proposals:
        return edits
    places, widths, replacements, log10 = map(np.array, list(zip(*proposals, strict=True))[:4])
    # Only chunks near a proposal are tokenized, which for Korean is few of them.
    needed = np.zeros(len(chunks), np.bool_)
    needed[replacements] = needed[_windows(stream, places, widths)] = True
    texts = [chunk if wanted else "" for chunk, wanted in zip(chunks, needed.tolist(), strict=True)]
    tokens = Ragged.stack([Ragged.of([[], [START]]), tokenize(texts[_OPENING + 1 :])])

    pending = np.arange(len(proposals))
    for _ in range(_ROUNDS):
        typed = _windows(stream, places[pending], widths[pending])
        meant = typed.copy()
        meant[:, _CONTEXT], meant[:, _CONTEXT + 1] = replacements[pending], _NOTHING
        gains = log10[pending] + _score(judge, tokens, meant) - _score(judge, tokens, typed)
        # The best in each neighbourhood is taken. The others are scored again beside it.
        changed: set[int] = set()
        settled = np.zeros(len(stream), np.bool_)
        for number in pending.take((-gains).argsort(kind="stable")[: (gains > 0).sum()]).tolist():
            place, width, chunk, _, line, edit = proposals[number]
            if changed.isdisjoint(range(place, place + width)):
                changed.update(range(place - _CONTEXT, place + width + _CONTEXT))
                stream[place : place + width] = _NOTHING
                stream[place] = chunk
                settled[place : place + width] = True
                edits[line].append(edit)
        firsts, lasts = places[pending], places[pending] + widths[pending] - 1
        is_near = np.isin(firsts, list(changed)) | np.isin(lasts, list(changed))
        pending = pending[is_near & ~settled[firsts] & ~settled[lasts]]
        if not len(pending):
            break
    return [sorted(in_line) for in_line in edits]


def _propose(lines: Sequence[str], reader: Reader) -> tuple[list[str], Ints, list[_Proposal]]:
    """The distinct chunks, the lines as a stream of their numbers, and what could be changed."""
    typed = list(dict.fromkeys(chunk for line in lines for chunk in line.split()))
    readings = dict(zip(typed, reader.readings(typed), strict=True))
    closers = set(filter(_closes_a_sentence, typed))
    numbers = {chunk: number for number, chunk in enumerate(["", " ", *typed])}
    gap = [_NOTHING] * (_CONTEXT + 1) + [_OPENING]
    stream, proposals = [], []

    def propose(line: int, place: int, width: int, chunk: str, log10: float, edit: Edit) -> None:
        number = numbers.setdefault(chunk, len(numbers))
        proposals.append(_Proposal(place, width, number, log10, line, edit))

    for line_number, line in enumerate(lines):
        before, end = "", 0
        for chunk in line.split():
            start = line.index(chunk, end)
            opens = not before or (before in closers and not chunk.islower())
            if opens:
                stream += gap
            elif line[end:start] == " " and (log10 := reader.joined(before, chunk)) is not None:
                propose(line_number, len(stream) - 1, 2, before + chunk, log10, (end, start, ""))
            for first, stop, text, log10, only_opening in readings[chunk]:
                if not only_opening or (opens and first <= 1):
                    edit = (start + first, start + stop, text)
                    propose(
                        line_number,
                        len(stream),
                        1,
                        chunk[:first] + text + chunk[stop:],
                        log10,
                        edit,
                    )
            stream.append(numbers[chunk])
            before, end = chunk, start + len(chunk)
    return list(numbers), np.array(stream + gap), proposals


def _windows(stream: Ints, places: Ints, widths: Ints) -> Ints:
    """A row for each proposal: the context before it, two cells for its own chunks, the rest."""
    steps = np.arange(_CONTEXT)
    own = np.column_stack([stream.take(places), stream.take(places + 1) * (widths > 1)])
    before = stream.take(places[:, None] - _CONTEXT + steps)
    return np.hstack([before, own, stream.take((places + widths)[:, None] + steps)])


def _score(judge: Callable[[Ints], Floats], tokens: Ragged, windows: Ints) -> Floats:
    chunks = tokens.take(windows.ravel())
    phrases = Ragged(chunks.values, chunks.bounds[:: windows.shape[1]])
    scores = np.maximum(judge(phrases.closed()), LOG10_OF_IMPOSSIBLE)
    ends = phrases.bounds[1:] + np.arange(len(phrases))
    scores[ends] = 0  # a phrase need not end there
    return np.add.reduceat(scores, ends - phrases.lengths)
