"""Reading a text file as what it turns out to be: a play, a chat log, prose, or one item a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath

from corpora import limits
from corpora.batches import Batches, batch_of, split_lines
from corpora.decoding import lines_of, sample_lines
from corpora.plays.dialogue import dialogue_batch
from corpora.plays.script import read_script
from corpora.plays.tags import tag_style
from corpora.reading import Reading
from corpora.text import gutenberg
from corpora.text.chat import opening_of, read_chat
from corpora.text.items import as_sentences, cleaned, trimmed
from corpora.text.prose import (
    Layout,
    joined_unless_items,
    layout_of,
    prose_batches,
    single_spaced,
    unwrapped,
)

_ITALICS = re.compile(r"(?<!\w)_([^_]{1,2000})_(?!\w)")


def read_verbatim(reading: Reading, blocks: Iterator[bytes]) -> Batches:
    reading.report.detect("layout", "every line as it stands")
    return (batch_of(split_lines(block)) for block in blocks)


def read_text(reading: Reading, blocks: Iterator[bytes], *, markdown: bool = False) -> Batches:
    blocks = map(cleaned, blocks)
    first = next(blocks, b"")
    title = None
    if from_gutenberg := gutenberg.is_gutenberg(first):
        title = gutenberg.title_of(first)
        blocks = gutenberg.without_boilerplate(first, blocks, reading.report)
        first = next(blocks)
    blocks = chain([first], blocks)
    sample = sample_lines(first)

    style = tag_style(sample)
    if from_gutenberg and not style:  # A preface may fill the start.
        style = tag_style(sample_lines(first, len(first) // 2))
    staged = bool(style and style.staged)
    opening = None if markdown else opening_of(sample, staged=staged)
    if reading.options.split == "lines":
        # This is the way out for a misjudged file, so names alone do not make it a dialogue.
        style = style if staged and not opening else None
    elif opening:
        yield from read_chat(reading, chain.from_iterable(map(lines_of, blocks)), opening)
        return
    if style and (style.staged or not markdown):
        whole = reading.whole(blocks, "a play")
        if script := read_script(whole.decode(), style, reading.report):
            title = title or script.title or PurePath(reading.name).name.partition(".")[0]
            yield dialogue_batch(script, title, by_line=reading.options.split == "lines")
            return
        blocks = iter([whole])
    if markdown:
        yield from _read_markdown(
            reading, reading.whole(blocks, "Markdown", limits.MARKDOWN_BYTES).decode()
        )
        return

    # The sample's end is past any title page or table of contents.
    layout = layout_of(sample[-400:], reading.options.split)
    reading.report.detect("layout", layout.value)
    if layout is Layout.LONG_ITEMS:
        reading.report.remark("each line was kept whole (--split sentences splits them)")
    if layout is Layout.SHORT_PARAGRAPHS:
        reading.report.remark(
            "blank lines were taken to part paragraphs, and those were split into sentences"
            " (--split lines keeps each line whole)"
        )
    if layout in (Layout.ITEMS, Layout.LONG_ITEMS):
        for block in blocks:
            yield from as_sentences(reading, trimmed(batch_of(split_lines(block))))
        return
    lines: Iterator[str] = chain.from_iterable(map(lines_of, blocks))
    if layout is Layout.DOUBLE_SPACED:
        lines = single_spaced(lines)
    is_wrapped = layout in (Layout.WRAPPED, Layout.DOUBLE_SPACED)
    paragraphs = unwrapped(lines) if is_wrapped else lines
    if from_gutenberg:
        paragraphs = (_ITALICS.sub(r"\1", paragraph) for paragraph in paragraphs)
    yield from prose_batches(paragraphs)


def shows_a_play(sample: list[str]) -> bool:
    """Whether the lines have a play's own marks."""
    style = tag_style(sample)
    return bool(style and style.staged)


def _read_markdown(reading: Reading, text: str) -> Batches:
    from corpora.text.markdown import paragraphs_of

    return read_paragraphs(reading, paragraphs_of(reading, text))


def read_paragraphs(reading: Reading, paragraphs: Iterable[list[str]]) -> Batches:
    """Text whose markup has shown its paragraphs, each given as its lines."""
    if reading.options.split == "lines":
        yield trimmed(batch_of(list(chain.from_iterable(paragraphs))))
    else:
        yield from prose_batches(chain.from_iterable(map(joined_unless_items, paragraphs)))
