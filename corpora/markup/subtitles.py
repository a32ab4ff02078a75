"""Subtitles: what is said, with the cues of one sentence joined again."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

import pysubs2

from corpora.errors import NoTextError, explained
from corpora.reading import Reading

_VOICE = re.compile(r"<v[.\w]* ([^<>]+)>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>")
_SOUND = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$|\([^()a-zA-Z]*+[A-Z][^()a-z]*+\)", re.MULTILINE)
_SPEAKER = re.compile(r"(?P<dash>[-–—](?!\d)|>>)?\s*(?:(?P<name>[A-Z][A-Z .'\d]{1,24}):\s)?")
_FINISHED = re.compile(r"""(?:[^.][.。]|[!?！？♪])["'”’»)」]*$""")
_PAUSE = 2_000  # in milliseconds: no sentence goes on after one


class Utterance(NamedTuple):
    text: str
    speaker: str
    answers: bool  # A dash or a name shows that someone else now speaks.


def speeches_of(reading: Reading, text: str) -> Iterator[Utterance]:
    lines = list(_lines(reading, _cues(reading, text))) if text.strip() else []
    # Automatic captions have no stops to end a sentence at.
    has_stops = sum(bool(_FINISHED.search(line.text)) for line, _, _ in lines) > len(lines) / 20
    held: list[Utterance] = []
    for line, starts_cue, after_pause in lines:
        ended = held and starts_cue and (not has_stops or _FINISHED.search(held[-1].text))
        if held and (ended or after_pause or line.answers):
            yield held[0]._replace(text="\n".join(part.text for part in held))
            held = []
        held.append(line)
    if held:
        yield held[0]._replace(text="\n".join(part.text for part in held))


def _cues(reading: Reading, text: str) -> pysubs2.SSAFile:
    damage = (pysubs2.Pysubs2Error, ValueError, LookupError)
    with explained(f"{reading.name} is not readable as subtitles", *damage):
        try:
            # MicroDVD counts frames, and here their rate only sets the length of a pause.
            cues = pysubs2.SSAFile.from_string(text, fps=25, keep_html_tags=True)
        except pysubs2.FormatAutodetectionError:
            raise NoTextError(
                f"{reading.name} holds no subtitles", "files in other formats"
            ) from None
    reading.report.detect("format", f"subtitles ({cues.format})")
    return cues


def _lines(reading: Reading, cues: pysubs2.SSAFile) -> Iterator[tuple[Utterance, bool, bool]]:
    """Each line, whether it is the first of its cue, and whether a pause came before it."""

    def left_out(sound: re.Match[str]) -> str:
        reading.report.drop("descriptions of sounds", sound[0])
        return ""

    shown: list[str] = []
    speaker, end = "", 0
    for cue in cues:
        if cue.is_comment or cue.is_drawing:
            reading.report.drop("comments and drawings", cue.plaintext)
            continue
        # The library leaves a WebVTT note, and the next cue's name, after an empty line.
        text, _, rest = (
            cue.plaintext.partition("\n\n") if cues.format == "vtt" else (cue.plaintext, "", "")
        )
        reading.report.drop("comments and drawings", rest, count=bool(rest))
        lines = [line.strip() for line in _SOUND.sub(left_out, text).split("\n")]
        above, shown = shown, [_TAG.sub("", line) for line in lines]
        rolled = (
            cue.start <= end and above[-1:] == shown[:1] and (len(shown) > 1 or cue.duration < 50)
        )
        name, first = cue.name, True
        for line in lines[rolled:]:  # Rolling captions show each line again above the next.
            if voice := _VOICE.search(line):
                name = voice[1]
            line = html.unescape(_TAG.sub("", line)).strip()
            start = _SPEAKER.match(line)
            assert start is not None
            if start["name"]:
                reading.report.drop("speakers' names", name := start["name"])
            elif start["dash"]:
                name = ""
            if said := line[start.end() :].strip("♪♫ "):
                answers = bool(start["dash"]) or name != speaker
                yield Utterance(said, name, answers), first, first and cue.start - end > _PAUSE
                speaker, first = name, False
        end = cue.end
