"""Subtitles as sentences, in turns where they show who speaks."""

from collections.abc import Iterator

from corpora.batches import Batches, tidy_label
from corpora.exports.turns import Item, item_batches
from corpora.markup.subtitles import Speech, speeches_of
from corpora.reading import Reading
from corpora.structure import NOTHING, PARAGRAPH, TURN
from corpora.text.sentences import split_sentences


def read_subtitles(reading: Reading, text: str) -> Batches:
    speeches = list(speeches_of(reading, text))
    is_named = any(speech.speaker for speech in speeches)
    return item_batches(reading, _sentences(reading, speeches), tidy_label if is_named else None)


def _sentences(reading: Reading, speeches: list[Speech]) -> Iterator[Item]:
    for text, speaker, answers in speeches:
        opens = TURN if answers else PARAGRAPH
        by_line = reading.options.split == "lines"
        for sentence in text.split("\n") if by_line else split_sentences(text.replace("\n", " ")):
            yield sentence, speaker, opens
            opens = NOTHING
