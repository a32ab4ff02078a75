"""Text that is no play, as sentences: each part of it read by its own layout."""

from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa

from corpora.batches import Batches, batch_of, split_lines, with_line_ends
from corpora.reading import BLOCK_BYTES, Reading
from corpora.structure import NOTHING, PARAGRAPH
from corpora.text.items import as_sentences, trimmed
from corpora.text.layout import Layout, Lines
from corpora.text.paragraphs import Paragraphs, is_punctuated
from corpora.text.sentences import Splitter, split_sentences
from corpora.text.verse import is_song, verse_sentences, without_section_marks

_SAMPLES, _SAMPLE_BYTES = 16, 1_500  # from a long passage, to see whether it is all items


def read_passages(reading: Reading, blocks: Iterable[bytes], *, marked_up: bool = False) -> Batches:
    """In `marked_up` text a blank line is known to part paragraphs, and there are no items."""
    layout, split = reading.options.layout, reading.options.split
    layout = "auto" if layout in ("chat", "play") else layout
    by_line = layout == "items" or (split == "lines" and layout != "verse")
    for passage in _passages(blocks):
        if by_line or (layout == "auto" and not marked_up and _is_long_list(passage)):
            yield from _items(reading, split_lines(passage))
        elif layout != "verse" and b"\n" not in passage.strip():  # as in many a file of a folder
            reading.report.detect("layout", Layout.PARAGRAPHS.value)
            yield from _batches([split_sentences(" ".join(passage.decode().split()))])
        else:
            yield from _read_parts(reading, passage.decode(), layout, marked_up)


def _passages(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The blocks, cut between paragraphs or sentences, and none too small to be judged."""
    held = b""
    for block in blocks:
        if min(len(held), len(block)) > BLOCK_BYTES // 4:
            near_end = len(held) - BLOCK_BYTES // 4
            ends = (held.rfind(end, near_end) + 2 for end in (b"\n\n", b".\n"))
            cut = next((end for end in ends if end > near_end), len(held))
            yield held[:cut]
            held = held[cut:]
        held += block
    yield held


def _is_long_list(passage: bytes) -> bool:
    """A list of millions of items is read with no Python object for each."""
    step = (len(passage) - _SAMPLE_BYTES) // (_SAMPLES - 1)
    if step < 2 * _SAMPLE_BYTES:
        return False
    samples = (
        passage[n * step : n * step + _SAMPLE_BYTES].split(b"\n")[1:-1] for n in range(_SAMPLES)
    )
    sample = b"\n".join(chain.from_iterable(samples)).decode()
    lines = Lines(sample)
    if len(lines.text) < 4 * _SAMPLES or lines.might_be_paragraphs(slice(None)) or is_song(sample):
        return False
    return all(layout is Layout.ITEMS for layout, _ in lines.parts("auto"))


def _read_parts(reading: Reading, text: str, asked: str, marked_up: bool) -> Batches:
    split = reading.options.split
    song = asked != "prose" and split != "lines" and is_song(text)
    lines = Lines(without_section_marks(text, reading.report) if song else text)
    if not lines.text:
        return
    splitter = Splitter(text)
    paragraphs = None
    for layout, part in lines.parts(asked):
        if split == "lines" or (song and layout in (Layout.ITEMS, Layout.VERSE)):
            layout = Layout.SONG
        elif layout is Layout.ITEMS and (marked_up or split == "sentences"):
            layout = Layout.PARAGRAPHS
        reading.report.detect("layout", layout.value)
        _remark(reading, lines, layout, part, guessed=asked == split == "auto" and not marked_up)
        if layout is Layout.ITEMS:
            yield from _items(reading, lines.text[part])
            continue
        if layout is Layout.PARAGRAPHS and not (marked_up or asked == "prose"):
            found = [" ".join(line.split()) for line in lines.text[part]]
            yield from _batches(map(splitter.split, found))
            continue
        paragraphs = paragraphs or Paragraphs(lines)
        if layout in (Layout.VERSE, Layout.SONG):
            stanzas = _verse(paragraphs.stanzas(part), runs_on=layout is Layout.VERSE)
            yield from map(with_line_ends, _batches(stanzas))
        else:
            found = (
                paragraphs.wrapped(part) if layout is Layout.WRAPPED else paragraphs.ragged(part)
            )
            yield from _batches(map(splitter.split, found))


def _remark(reading: Reading, lines: Lines, layout: Layout, part: slice, guessed: bool) -> None:
    """Says so where a guess could as well have gone the other way."""
    if guessed and layout is Layout.ITEMS and lines.might_be_paragraphs(part):
        reading.report.remark("each line was kept whole (--split sentences splits them)")
    if guessed and layout is Layout.PARAGRAPHS and lines.might_be_items(part):
        reading.report.remark(
            "blank lines were taken to part paragraphs, and those were split into sentences"
            " (--split lines keeps each line whole)"
        )


def _items(reading: Reading, lines: list[str] | pa.Array) -> Batches:
    reading.report.detect("layout", Layout.ITEMS.value)
    return as_sentences(reading, trimmed(batch_of(lines)))


def _verse(stanzas: list[list[str]], runs_on: bool) -> Iterator[list[str]]:
    joined = verse_sentences(stanzas, names=None) if runs_on else stanzas
    for lines, sentences in zip(stanzas, joined, strict=True):
        yield sentences if runs_on and is_punctuated(lines) else [line + "\n" for line in lines]


def _batches(paragraphs: Iterable[Iterable[str]]) -> Batches:
    sentences: list[str] = []
    opens: list[int] = []
    size = 0
    for paragraph in paragraphs:
        for number, sentence in enumerate(paragraph):
            sentences.append(sentence)
            opens.append(NOTHING if number else PARAGRAPH)
            size += len(sentence)
            if size > BLOCK_BYTES // 2:
                yield batch_of(sentences, opens)
                sentences, opens, size = [], [], 0
    yield batch_of(sentences, opens)
