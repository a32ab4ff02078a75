"""The tokens that a model knows, and their ids."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from lm import spill
from lm.arrays import Ints
from lm.keytable import KeyTable, distinct
from lm.memory import require_memory
from lm.text.spans import Spans

UNKNOWN, START, END = range(3)
MARKERS = ("<unk>", "<s>", "</s>")
FIRST_WORD = len(MARKERS)
# No text can spell these, so text that says "<s>" is just text. A line's end reads as END.
_MARKER_BYTES = b"\xff \xfe \n "
_LOOKS_LIKE_A_MARKER = re.compile(rb"(?<= )(?=\\*(?:<unk>|<s>|</s>) )")
_MARKER = re.compile(rb"(?<![^ ])(?:<unk>|<UNK>|<s>|</s>)(?= )")
_SPELLED = dict(zip((b"<unk>", b"<s>", b"</s>"), _MARKER_BYTES.split(b" "), strict=False))
# Each begins with a literal, which is many times as fast to search for.
_OPENING_MARKER = re.compile(rb"\n[ \t]*<s>(?=[ \t\r])")
_CLOSING_MARKER = re.compile(rb"</s>(?<=[ \t\n]</s>)[ \t\r]+(?=\n)")
_UNKNOWN_MARKER = re.compile(rb"<(?<![^ \t]<)(?:unk|UNK)>(?=[ \t\r])")
_ESCAPED_MARKER = re.compile(rb"(?<= )\\(?=\\*(?:<unk>|<s>|</s>) )")
_TOKENS_WORTH_NUMBERING = 1 << 17
_PEAK_BYTES_A_TOKEN = 60


class Vocabulary:
    """Ids count from 0: the three markers, then the tokens in the order first seen."""

    def __init__(self, blob: bytes = _MARKER_BYTES) -> None:
        self.blob = blob  # every token in UTF-8, each followed by a space

    @classmethod
    def of(cls, buffers: Iterable[bytes]) -> "tuple[Vocabulary, Ints]":
        """The vocabulary of some space-separated tokens, and the id of each of them."""
        spans = Spans.of(b" ".join((_MARKER_BYTES, *buffers)))
        firsts, ids = distinct(spans.fingerprints())
        return cls(spans.take(firsts).joined()), ids[FIRST_WORD:]

    @classmethod
    def union(cls, parts: "Sequence[Vocabulary]") -> "tuple[Vocabulary, list[Ints]]":
        """One vocabulary for all, and for each part the new ids of its tokens."""
        whole, ids = cls.of(part.blob for part in parts)
        return whole, np.split(ids, np.cumsum([len(part) for part in parts])[:-1])

    @classmethod
    def from_names(cls, names: bytes) -> "Vocabulary":
        """From the exported names of the tokens other than the markers."""
        return cls(_ESCAPED_MARKER.sub(b"", _MARKER_BYTES + names))

    @cached_property
    def _size(self) -> int:
        return self.blob.count(b" ")

    def __len__(self) -> int:
        return self._size

    @cached_property
    def spans(self) -> Spans:
        return Spans.of(self.blob)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.spans.fingerprints(), are_distinct=True)

    @cached_property
    def tokens(self) -> list[str]:
        return [*MARKERS, *self.blob[len(_MARKER_BYTES) :].decode(errors="replace").split(" ")[:-1]]

    @cached_property
    def names(self) -> list[str]:
        """Tokens as they are exported and listed."""
        escaped = escape_markers(self.blob[len(_MARKER_BYTES) - 1 :])
        return [*MARKERS, *escaped.decode(errors="replace").split(" ")[1:-1]]

    def ids_in(self, buffer: bytes) -> Ints:
        """The id of each space-separated token, UNKNOWN for a new one."""
        return self.ids_at(Spans.of(buffer))

    def without_boundaries(self, lines: bytes) -> bytes:
        """As `unwrapped`, unless this vocabulary has <s> and </s> as ordinary words."""
        if b"s>" not in lines or self.ids_in(b"<s> </s>").all():
            return lines
        return unwrapped(lines)

    def ids_of(self, tokens: Iterable[str]) -> Ints:
        return self.ids_in(" ".join(tokens).encode(errors="replace"))

    def ids_of_names(self, names: Sequence[str]) -> Ints:
        """The reverse of `names`."""
        return self.ids_in(with_markers(" ".join([*names, ""]).encode(errors="replace")))

    def translate(self, other: "Vocabulary") -> Ints:
        """For each id of the other vocabulary, the id here."""
        if other is self:
            return np.arange(len(self), dtype=np.int32)
        return self.ids_at(other.spans)

    def ids_at(self, spans: Spans) -> Ints:
        return np.maximum(self._table.find(spans.fingerprints()), UNKNOWN)

    def take(self, ids: Ints) -> "Vocabulary":
        """The vocabulary of these ids, which begin with the markers."""
        return Vocabulary(self.spans.take(ids).joined())


class Numbering:
    """Joins pieces of text that each have their own vocabulary, holding only a few at a time."""

    def __init__(self) -> None:
        self._blobs = [_MARKER_BYTES]
        self._known = Vocabulary().spans.fingerprints()
        self._ids = spill.Spool(np.int32)
        self._waiting: list[tuple[Vocabulary, Ints]] = []
        self._waiting_size = 0

    def add(self, vocabulary: Vocabulary, ids: Ints) -> None:
        self._waiting.append((vocabulary, ids))
        self._waiting_size += len(vocabulary) + len(ids) // 16
        # Each round goes over all the known tokens, so it waits for as many new ones.
        if self._waiting_size > max(len(self._known), _TOKENS_WORTH_NUMBERING):
            self._number()

    def finish(self) -> tuple[Vocabulary, Ints]:
        self._number()
        return Vocabulary(b"".join(self._blobs)), self._ids.whole()

    def _number(self) -> None:
        first = len(self._known)
        needed = _PEAK_BYTES_A_TOKEN * (first + self._waiting_size)
        require_memory(
            needed, f"a vocabulary of over {first:,} words", "allow more, or use less text"
        )
        spans = Spans.of(b"".join(vocabulary.blob for vocabulary, _ in self._waiting))
        fingerprints = np.concatenate([self._known, spans.fingerprints()])
        firsts, numbers = distinct(fingerprints)
        self._known = fingerprints.take(firsts)
        self._blobs.append(spans.take(firsts[first:] - first).joined())
        for vocabulary, ids in self._waiting:
            self._ids.append(numbers[first:].take(ids))
            first += len(vocabulary)
        self._waiting, self._waiting_size = [], 0


def with_markers(names: bytes) -> bytes:
    """From exported names, each followed by a space, to tokens: the reverse of `names`."""
    if b">" not in names:
        return names
    marked = _MARKER.sub(lambda found: _SPELLED[found[0].lower()], names)
    return _ESCAPED_MARKER.sub(b"", b" " + marked)[1:]


def unwrapped(lines: bytes) -> bytes:
    """Packed lines, without the <s> and </s> that other toolkits put around each."""
    if b"s>" not in lines:
        return lines
    return _CLOSING_MARKER.sub(b"", _OPENING_MARKER.sub(b"\n", b"\n" + lines))[1:]


def with_unknown(lines: bytes) -> bytes:
    """Packed lines in which <unk> reads as the unknown word."""
    return _UNKNOWN_MARKER.sub(_SPELLED[b"<unk>"], lines) if b">" in lines else lines


def escape_markers(tokens: bytes) -> bytes:
    """Puts a backslash before each token, between spaces, that only looks like a marker."""
    might_hold_one = b"s> " in tokens or b"<unk> " in tokens
    return _LOOKS_LIKE_A_MARKER.sub(rb"\\", tokens) if might_hold_one else tokens
