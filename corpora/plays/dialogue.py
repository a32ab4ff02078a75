"""Speeches as sentences: joined across verse lines, and labelled with speaker and play."""

import re
from collections import Counter

import pyarrow as pa

from corpora.batches import batch_of, tidy_label, with_line_ends
from corpora.plays.script import Script
from corpora.structure import CONVERSATION, NOTHING, PARAGRAPH, TURN
from corpora.text.prose import BROKEN_COMPOUND
from corpora.text.sentences import split_sentences

_WORDED = re.compile(r"[^\s'’\"”.]")  # not just a stray quote or ellipsis
_EMPHASIS = re.compile(r"(?<!\w)_++|_++(?!\w)|\*+")
_LOOSE_BREAK = re.compile(r" \n\s*|\n\s+")
_GAP_BEFORE_A_MARK = re.compile(r"[ \n](?=[,;:?!])")
# A capital that starts a line though the line above did not end its sentence.
_VERSE_CAPITAL = re.compile(
    r"""\n(?<![.!?…\0]\n)(?<![.!?]["'”’)]\n)(?<![.!?]-\n)(?<![.!?]—\n)(?<![.!?]--\n)"""
    r"""(['’]?[A-Z][a-z]*+)(?![A-Z])"""
)
_MID_LINE_CAPITAL = re.compile(r" (?<=[a-z,;] )([A-Z][a-z]++)")


def dialogue_batch(script: Script, title: str, *, by_line: bool) -> pa.RecordBatch:
    # One text for the whole play, with NUL between speeches, so that each step is one pass.
    text = "\0".join("\n".join(speech.lines) for speech in script.speeches)
    if "_" in text or "*" in text:
        text = _EMPHASIS.sub("", text)
    if not by_line:
        names = {word for speech in script.speeches for word in speech.speaker.split()}
        text = _without_verse_capitals(text, names)
        text = BROKEN_COMPOUND.sub("-", text)
        text = _GAP_BEFORE_A_MARK.sub("", text)  # often where a direction was
    if "  " in text or "\t" in text:
        text = re.sub(r"[ \t]{2,}|\t", " ", text)

    sentences: list[str] = []
    speakers: list[str] = []
    opens: list[int] = []
    for speech, said in zip(script.speeches, text.split("\0"), strict=False):
        said = _LOOSE_BREAK.sub("\n", said.strip()) + "\n"
        found = said.splitlines(keepends=True) if by_line else split_sentences(said)
        if found := list(filter(_WORDED.search, found)):
            turn = PARAGRAPH if speakers[-1:] == [speech.speaker] else TURN
            opens += [CONVERSATION if speech.opens_scene else turn] + [NOTHING] * (len(found) - 1)
            sentences += found
            speakers += [speech.speaker] * len(found)
    titles = [tidy_label(title)] * len(sentences)
    return with_line_ends(batch_of(sentences, opens, speaker=speakers, play=titles))


def _without_verse_capitals(text: str, names: set[str]) -> str:
    """Keep a line's capital only for words that the play mostly capitalises in mid-line."""
    parts = _VERSE_CAPITAL.split(text)
    capitalised = Counter(_MID_LINE_CAPITAL.findall(text))
    written = {}
    for word in set(parts[1::2]):
        lower = word.lower()
        keep = word in ("I", "O")
        if word in capitalised or word in names:
            keep = keep or not _occurs(text, lower, times=max(1, capitalised[word]))
        written[word] = "\n" + (word if keep else lower)
    parts[1::2] = map(written.__getitem__, parts[1::2])
    return "".join(parts)


def _occurs(text: str, word: str, times: int) -> bool:
    at = 0
    while times and (at := text.find(" " + word, at) + 1):
        times -= not text[at + len(word) : at + len(word) + 1].isalpha()
    return not times
