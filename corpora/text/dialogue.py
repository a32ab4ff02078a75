"""A play's speeches as sentences, each with its speaker and what it opens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpora.plays.script import ScriptSpeech
from corpora.structure import CONVERSATION, NOTHING, PARAGRAPH, TURN
from corpora.text.sentences import STOPS, last_mark
from corpora.text.verse import verse_sentences

_WORDED = re.compile(r"[^\s'’\"”.]")  # not just a stray quote or ellipsis
_EMPHASIS = re.compile(r"(?<!\w)_++|_++(?!\w)|\*+")
_GAP_BEFORE_A_MARK = re.compile(r" (?=[,;:?!])")  # often where a direction was


class Said(NamedTuple):
    text: str  # with a line break wherever a line ended
    speaker: str
    opens: int


def dialogue(speeches: list[ScriptSpeech], *, by_line: bool) -> Iterator[Said]:
    speeches = list(_whole(speeches))
    if by_line:
        pieces = [[line + "\n" for line in speech.lines] for speech in speeches]
    else:
        names = {word for speech in speeches for word in speech.speaker.split()}
        pieces = verse_sentences([speech.lines for speech in speeches], names)
    last_speaker = None
    for speech, sentences in zip(speeches, pieces, strict=True):
        opens = PARAGRAPH if speech.speaker == last_speaker else TURN
        if speech.opens_scene or last_speaker is None:
            opens = CONVERSATION
        for sentence in filter(_WORDED.search, sentences):
            yield Said(sentence, speech.speaker, opens)
            opens, last_speaker = NOTHING, speech.speaker


def _whole(speeches: list[ScriptSpeech]) -> Iterator[ScriptSpeech]:
    """Without emphasis, and joined where a name is repeated in mid-sentence, after a direction."""
    held = ScriptSpeech("", opens_scene=True)
    for speech in speeches:
        text = "\n".join(speech.lines)
        if "_" in text or "*" in text:
            text = _EMPHASIS.sub("", text)
        text = _GAP_BEFORE_A_MARK.sub("", text.replace("\t", " "))
        lines = [" ".join(words) for words in map(str.split, text.split("\n")) if words]
        goes_on = held.lines and speech.speaker == held.speaker and not speech.opens_scene
        if goes_on and last_mark(held.lines[-1]) not in STOPS:
            held.lines += lines
        elif lines:
            if held.lines:
                yield held
            held = ScriptSpeech(speech.speaker, speech.opens_scene, lines)
    if held.lines:
        yield held
