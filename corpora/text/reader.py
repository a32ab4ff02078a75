"""Reading a text file as what it turns out to be: a play, prose, verse, or one item a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import PurePath

from corpora.batches import Batches, as_document, batch_of, split_lines, tidy_label, with_line_ends
from corpora.plays.script import Script, ScriptSpeech
from corpora.plays.tags import Tagging, tagging_of
from corpora.reading import Reading
from corpora.text import gutenberg
from corpora.text.dialogue import dialogue
from corpora.text.items import cleaned
from corpora.text.passages import read_passages

_ITALICS = re.compile(r"_(?<!\w_)([^_]{1,2000})_(?!\w)")


def read_verbatim(reading: Reading, blocks: Iterator[bytes]) -> Batches:
    reading.report.detect("layout", "every line as it stands")
    return (batch_of(split_lines(block)) for block in blocks)


def read_text(reading: Reading, blocks: Iterator[bytes]) -> Batches:
    blocks = map(cleaned, blocks)
    first = next(blocks, b"")
    blocks = chain([first], blocks)
    if gutenberg.is_gutenberg(first):
        for title, text in gutenberg.books(reading, blocks):
            if tagging := _tagging(reading, text):
                yield from as_document(_read_play(reading, text, tagging, title))
            else:
                yield from as_document(read_passages(reading, [_ITALICS.sub(r"\1", text).encode()]))
    elif tagging := _tagging(reading, first.decode()):
        yield from _read_play(reading, reading.whole(blocks, "a play").decode(), tagging)
    else:
        yield from read_passages(reading, blocks)


def read_paragraphs(reading: Reading, paragraphs: Iterable[list[str]]) -> Batches:
    """Text whose markup has shown its paragraphs, each given as its lines."""
    return read_passages(reading, [cleaned(_spaced(map("\n".join, paragraphs)))], marked_up=True)


def shows_a_play(sample: list[str]) -> bool:
    """Whether the lines have speeches, and a play's own marks."""
    tagging = tagging_of("\n".join(sample))
    return bool(tagging and tagging.staged)


def _tagging(reading: Reading, text: str) -> Tagging | None:
    layout = reading.options.layout
    if layout not in ("auto", "play"):
        return None
    tagging = tagging_of(text, is_play=layout == "play")
    if layout == "play" and not tagging:
        reading.report.remark(f"{reading.name} has no speakers' names, so all of its text was read")
    # This is the way out for a misjudged file, so names alone do not make it a dialogue.
    return tagging if tagging and (tagging.staged or reading.options.split != "lines") else None


def _read_play(reading: Reading, text: str, tagging: Tagging, title: str = "") -> Batches:
    reading.report.detect("layout", "a play" if tagging.staged else "speeches")
    script = Script(text, tagging, reading.report)
    title = tidy_label(title or script.title or PurePath(reading.name).name.partition(".")[0])
    for _, run in groupby(script.parts, type):
        parts = list(run)
        speeches = [part for part in parts if isinstance(part, ScriptSpeech)]
        if not speeches:
            yield from read_passages(reading, [_spaced(map(str, parts))])
        elif said := list(dialogue(speeches, by_line=reading.options.split == "lines")):
            texts, speakers, opens = zip(*said, strict=True)
            yield with_line_ends(batch_of(texts, opens, speaker=speakers, play=[title] * len(said)))


def _spaced(paragraphs: Iterable[str]) -> bytes:
    return "".join(paragraph + "\n\n" for paragraph in paragraphs).encode(errors="replace")
