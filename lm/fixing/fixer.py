"""Corrects lines, with the parts that each line needs. Each part is built when first needed."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

from lm.arrays import Floats, Ints
from lm.completion.blend import Blend, can_blend
from lm.completion.typed import LineReader
from lm.fit import Fit
from lm.fixing.choosing import mend
from lm.fixing.edits import Edit, Fixed, apply_edits, before_composing
from lm.fixing.gaps import GapModel
from lm.fixing.readings import Reader
from lm.fixing.spacing import has_hangul, respace
from lm.progress import Progress
from lm.ragged import Ragged
from lm.text.batches import line_batches, line_of

_MOST_SENTENCES = 300_000  # to learn spacing from


class Fixer:
    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._gaps: GapModel | None = None
        self._may_learn_spacing = bool(
            has_hangul(fit.codec.vocabulary.blob.decode(errors="replace"))
        )

    def fix(
        self, lines: Iterable[str], sentences: Callable[[int], list[str]], progress: Progress
    ) -> list[Fixed]:
        """`sentences` gives at most so many sentences to learn Korean spacing from."""
        fixed: list[Fixed] = []
        for batch in line_batches(lines):
            batch = list(map(line_of, batch))
            progress("Fixing", len(fixed), None)
            composed = [unicodedata.normalize("NFC", line).replace("\n", "\r") for line in batch]
            if self._may_learn_spacing and any(map(has_hangul, composed)):
                known = [
                    one for one in sentences(_MOST_SENTENCES) if " " in one and has_hangul(one)
                ]
                self._gaps = GapModel(known, progress) if known else None
                self._may_learn_spacing = False
            for line, same, edits in zip(batch, composed, self._edits(composed), strict=True):
                fixed.append(
                    apply_edits(line, edits if line == same else before_composing(line, edits))
                )
        return fixed

    def _edits(self, lines: list[str]) -> list[list[Edit]]:
        edits: list[list[Edit]] = [[] for _ in lines]
        korean = [number for number, line in enumerate(lines) if has_hangul(line)]
        if self._gaps is not None and korean:
            respaced = respace(self._gaps, [lines[number] for number in korean])
            for number, in_line in zip(korean, respaced, strict=True):
                edits[number] = in_line
        # Korean typed without any space gets only its spaces: its words are still guesses.
        numbers = [n for n, line in enumerate(lines) if " " in line or not has_hangul(line)]
        if numbers:
            chosen = [lines[number] for number in numbers]
            mended = mend(chosen, self._reader, self._judge, self._tokenize)
            for number, words in zip(numbers, mended, strict=True):
                spaces = edits[number]
                edits[number] = sorted([*spaces, *(one for one in words if _is_clear(one, spaces))])
        return edits

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._fit.lexicon, self._fit.backoff)

    @cached_property
    def _line_reader(self) -> LineReader:
        return LineReader(self._fit.lexicon, self._fit.backoff)

    @cached_property
    def _judge(self) -> Callable[[Ints], Floats]:
        fit = self._fit
        if can_blend(fit) and not fit.codec.tokenizer.cuts_words:
            return Blend(fit).rough_log10
        return lambda ids: fit.backoff.walk(ids, anchored=False)[0]

    def _tokenize(self, chunks: list[str]) -> Ragged:
        if self._fit.codec.tokenizer.name != "okt":
            return Ragged.of_sentences(self._fit.codec.encode(chunks))
        tokens_of = self._line_reader.tokens_of  # which needs no Java
        return Ragged.of([tokens_of(chunk) if chunk else () for chunk in chunks])


def _is_clear(edit: Edit, others: list[Edit]) -> bool:
    return all(stop < edit[0] or edit[1] < start for start, stop, _ in others)
