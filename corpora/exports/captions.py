"""Subtitles as sentences, in turns where they show who speaks."""

from collections.abc import Iterator

from corpora.batches import Batches, batch_of, tidy_label
from corpora.markup.subtitles import Utterance, speeches_of
from corpora.reading import Reading
from corpora.structure import NOTHING, PARAGRAPH, TURN
from corpora.text.sentences import split_sentences


def read_subtitles(reading: Reading, text: str) -> Batches:
    said = [one for speech in speeches_of(reading, text) for one in _sentences(reading, speech)]
    if said:
        sentences, speakers, opens = zip(*said, strict=True)
        yield batch_of(sentences, opens, **({"label": speakers} if any(speakers) else {}))


def _sentences(reading: Reading, speech: Utterance) -> Iterator[tuple[str, str, int]]:
    opens = TURN if speech.answers else PARAGRAPH
    lines = speech.text.split("\n")
    for sentence in lines if reading.options.split == "lines" else split_sentences(" ".join(lines)):
        yield sentence, tidy_label(speech.speaker), opens
        opens = NOTHING
