"""Reading a play's text as speeches, each with its speaker."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from corpora.plays import stage
from corpora.plays.tags import Tag, Tagging, tag_of, title_case
from corpora.report import Report

_DIRECTIONS = "stage directions"
_UNSPOKEN = "lines of titles, cast lists and settings"
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
# Where tags are bold, only a line that starts so can be anything but speech.
_NOTABLE = re.compile(r"[ \t*_#=\d]|[A-Z]{2}|E[nx]|Re-|Act|Sce|Flo|Ala")
_ACTION = re.compile(r"((?:[A-Z][\w.]* ){1,3})(?:and [A-Z]\w+ )?(?:enters?|exits?|\w+s)\b")


@dataclass
class Speech:
    speaker: str
    opens_scene: bool
    lines: list[str] = field(default_factory=list)


@dataclass
class Script:
    title: str
    speeches: list[Speech]


def read_script(text: str, tagging: Tagging, report: Report) -> Script | None:
    """The play's speeches, or None if most of the text turns out to be something else."""
    if tagging.style.emphasis:
        text = _ESCAPE.sub(r"\1", text)
    reader = _ScriptReader("\n".join(map(str.rstrip, text.split("\n"))), tagging)
    speeches = reader.read()
    if reader.unspoken > 5_000 and reader.unspoken > len(text) / 2:
        return None
    report.detect("layout", "a play" if tagging.staged else "speeches")
    report.absorb(reader.report)
    return Script(reader.title, speeches)


class _ScriptReader:
    def __init__(self, text: str, tagging: Tagging) -> None:
        self.report = Report()
        self.title = ""
        self.unspoken = 0  # characters that stand in no speech
        self._tagging = tagging
        self._speeches: list[Speech] = []
        self._speech: Speech | None = None
        self._new_scene = True
        self._skip_until = 0  # the first paragraph after a cast list

        if tagging.staged:
            text = stage.with_whole_directions(text)
        self._originals = [part.strip("\n") for part in text.split("\n\n") if part.strip("\n")]
        paragraphs = self._originals
        if tagging.staged:
            directions = stage.Directions(text, partial(self.report.drop, _DIRECTIONS))
            paragraphs = list(map(directions.without, paragraphs))
        else:
            self._begin("")  # With no stage there is no front matter, and everything is said.
        self._paragraphs = [list(filter(str.strip, part.split("\n"))) for part in paragraphs]
        self._cast = self._recurring_speakers()
        self._speech_indents, self._entrance_indents = self._indents()

    def read(self) -> list[Speech]:
        for number, lines in enumerate(self._paragraphs):
            if number < self._skip_until:
                self._drop_unspoken(lines)
            elif lines:
                self._read_paragraph(number, lines)
        return [speech for speech in self._speeches if speech.lines]

    def _recurring_speakers(self) -> set[str]:
        counts: Counter[str] = Counter()
        for lines in self._paragraphs:
            for line in lines[:1] if self._tagging.after_blank else lines:
                if (tag := tag_of(line)) and self._tagging.fits(tag, after_blank=True):
                    counts[tag.speaker] += 1
        return {speaker for speaker, count in counts.items() if count > 1}

    def _indents(self) -> tuple[set[int], set[int]]:
        """How far in the lines of speeches stand, and how far the entrances."""
        speech: Counter[int] = Counter()
        for lines in self._paragraphs[:500]:
            tag = tag_of(lines[0]) if lines else None
            if tag and tag.speaker in self._cast and self._tagging.fits(tag, after_blank=True):
                speech.update(map(_indent, lines[tag.style.own_line :]))
        usual = {indent for indent, count in speech.items() if count > 0.03 * speech.total()}
        entrances = {_indent(part) for part in self._originals[:500] if stage.ENTRANCE.match(part)}
        return usual, entrances - usual

    def _read_paragraph(self, number: int, lines: list[str]) -> None:
        staged, bold = self._tagging.staged, self._tagging.style.emphasis == "**"
        for at, line in enumerate(lines):
            if at and bold and self._speech and not _NOTABLE.match(line):
                self._speech.lines.append(line)
            elif staged and not self._speech and stage.CAST_HEADING.match(line):
                self._drop_unspoken(lines[at : at + 1])
                if len(self._paragraphs) > 3:
                    self._skip_until = self._end_of_cast_list(number, alone=at + 1 == len(lines))
                    self._drop_unspoken(lines[at + 1 :])
                    return None
            elif staged and stage.HEADING.match(line):
                self._read_heading(line)
            elif tag := self._tag(lines, at):
                self._begin(tag.speaker)
                self._say(line[tag.end :])
            elif staged and not at and self._is_direction(number, lines):
                self.report.drop(_DIRECTIONS, line)
                following = (n for n in range(1, len(lines)) if self._tag(lines, n))
                return self._read_paragraph(number, lines[next(following, len(lines)) :])
            elif staged and self._is_direction_line(line):
                self.report.drop(_DIRECTIONS, line)
            else:
                self._say(line)
        return None

    def _read_heading(self, line: str) -> None:
        self.report.drop("headings", line)
        if line.startswith("# ") and not self._speeches and not self.title:
            self.title = line[2:].strip()
        self._new_scene |= not stage.INTERLUDE.match(line)
        if part := stage.SPOKEN_PART.match(line):
            self._begin(part[1].title())
        elif not stage.INTERLUDE.match(line):
            self._speech = None

    def _end_of_cast_list(self, start: int, alone: bool) -> int:
        """The next heading or direction, if no dialogue comes first; else the list's own end."""
        named: set[str] = set()
        for number, lines in enumerate(self._paragraphs[start + 1 : start + 80], start + 1):
            if not lines or stage.HEADING.match(lines[0]) or stage.ENTRANCE.match(lines[0]):
                return number
            if (tag := tag_of(lines[0])) and self._tagging.fits(tag, after_blank=True):
                if tag.speaker in named:
                    break
                named.add(tag.speaker)
        return start + 1 + alone

    def _tag(self, lines: list[str], at: int) -> Tag | None:
        """The line's speaker tag. A speech can begin with a name and a full stop too."""
        tag = tag_of(lines[at])
        if not tag:
            return None
        usual, style = self._tagging.style, tag.style
        fits = self._tagging.fits(tag, after_blank=not at)
        known = tag.speaker in self._cast
        if usual.emphasis and style.emphasis == usual.emphasis:
            return tag if known or style.own_line == usual.own_line else None
        stands_alone = style.own_line and at + 1 == len(lines)
        says_nothing = stands_alone and not (self._tagging.before_blank and self._speeches)
        if at and self._speech and not self._speech.lines and not (style.capitals and known):
            return None  # It is the first thing said after a tag.
        if not known:  # Someone who speaks only once needs a tag just like the others.
            if not at and style.capitals and (style.mark or "\t" in lines[at][: tag.end]):
                mark = style.mark or usual.mark  # A tab stands where a direction took its place.
                fits = style._replace(own_line=usual.own_line, mark=mark) == usual
            set_apart = not at or style.capitals or self._tagging.indent is not None
            set_apart = set_apart or (style.mark == ":" and lines[at - 1][-1] in ".!?")
            return tag if fits and set_apart and not says_nothing and len(tag.speaker) > 1 else None
        if fits or (style.capitals and (style.mark or not at or style == usual)):
            return tag
        alike = not usual.emphasis and not usual.capitals and not says_nothing
        return tag if alike and (not at or (style == usual and style.own_line)) else None

    def _is_direction(self, number: int, lines: list[str]) -> bool:
        """Whether a paragraph with no tag is a direction, and not more of the last speech."""
        if self._speech and not self._speech.lines and self._tagging.before_blank:
            return False
        if stage.BARE_DIRECTION.match(lines[0].lstrip()):
            return True
        if not self._speech or not self._originals[number].startswith(lines[0]):
            return False
        indent = _indent(lines[0])
        if indent in self._entrance_indents or indent < min(self._speech_indents, default=0):
            return True
        action = not self._tagging.style.own_line and _ACTION.match(lines[0].lstrip())
        return bool(action and title_case(action[1]) in self._cast)

    def _is_direction_line(self, line: str) -> bool:
        found = stage.BARE_DIRECTION.match(line.lstrip())
        return bool(found and (found[0].startswith("Exeunt") or line[-1] not in ",;:!?"))

    def _begin(self, speaker: str) -> None:
        self._speech = Speech(speaker, self._new_scene)
        self._speeches.append(self._speech)
        self._new_scene = False

    def _say(self, line: str) -> None:
        if not self._speech:
            if not self._speeches and not self.title and len(line) < 80:
                self.title = title_case(line.strip(" \t*_."))
            self._drop_unspoken([line])
            return
        if self._tagging.staged and line and (trailing := self._trailing_direction(line)):
            self.report.drop(_DIRECTIONS, trailing[0])
            line = line[: trailing.start()]
        if line := line.strip():
            self._speech.lines.append(line)

    def _trailing_direction(self, line: str) -> re.Match[str] | None:
        found = stage.TRAILING_DIRECTION.search(line)
        if not found and self._tagging.indent and not self._tagging.style.own_line:
            return stage.FAR_RIGHT.search(line)
        return found

    def _drop_unspoken(self, lines: list[str]) -> None:
        for line in lines:
            self.report.drop(_UNSPOKEN, line)
            self.unspoken += len(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
