"""Reading a play's text as speeches, each with its speaker, and whatever else the file holds."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, dropwhile, pairwise, takewhile

from corpora.plays import stage
from corpora.plays.tags import PARTICLES, Tag, Tagging, indent_of, tag_of, title_case
from corpora.report import Report

_DIRECTIONS = "stage directions"
_UNSPOKEN = "lines of titles, cast lists and settings"
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
# Most lines start so, and can only be speech.
_PLAIN = re.compile(
    rf"\s*+(?!E[nx]|Re-|Man|Act|Sce|{stage.SOUNDS})[A-Z]?[a-z’']*+[,;]? "
    rf"(?!(?:{'|'.join(PARTICLES)}) [A-Z])[a-z]"
)
_TITLE_PAGE_LINES = 4
_TITLE_PAGE_LINE = re.compile(r"[^\n]{0,80}[^\n.!?,;:。]|[^\na-z]{1,80}[A-Z]\.")
# More words in a row without a capital than a cast list has.
_PROSE = re.compile(r"(?:\s+[^\W\dA-Z]\S*){9}")
_LONGEST_GAP = 3_000  # More characters than this with no speaker or mark are no part of the play.


@dataclass
class ScriptSpeech:
    speaker: str
    opens_scene: bool
    lines: list[str] = field(default_factory=list)


class Script:
    """`parts` has the speeches, and as strings the paragraphs that are no part of the play."""

    def __init__(self, text: str, tagging: Tagging, report: Report) -> None:
        self.title = ""
        self.parts: list[ScriptSpeech | str] = []
        self._report = report
        self._tagging = tagging
        self._speech: ScriptSpeech | None = None
        self._new_scene = True
        self._unspoken: list[str] = []
        self._skip_until = 0  # the first paragraph after a cast list

        if tagging.style.emphasis:
            text = _ESCAPE.sub(r"\1", text)
        text = stage.with_whole_directions("\n".join(map(str.rstrip, text.split("\n"))))
        self._originals = [part.strip("\n") for part in text.split("\n\n") if part.strip("\n")]
        self._paragraphs = [part.split("\n") for part in self._originals]
        self._speakers = list(map(self._speakers_in, self._paragraphs))
        turns = Counter(chain.from_iterable(self._speakers))
        self._cast = {speaker for speaker, count in turns.items() if count > 1}
        self._directions = stage.Directions(text, partial(report.drop, _DIRECTIONS))
        outside, settings = self._outline()
        if tagging.staged:
            for number, part in enumerate(self._originals):
                if number not in outside and (said := self._directions.without(part)) != part:
                    self._paragraphs[number] = list(filter(str.strip, said.split("\n")))
        self._speech_indents, self._entrance_indents = self._indents()

        for number, lines in enumerate(self._paragraphs):
            if number in outside:
                self._speech, self._new_scene = None, True
                self.parts.append(self._originals[number])
            elif number < self._skip_until:
                self._unspoken += lines
            elif lines:
                self._read_paragraph(number, lines)
            self._settle_unspoken(is_setting=number in settings)

    def _outline(self) -> tuple[set[int], set[int]]:
        """The paragraphs that are no part of the play, and those that lead up to a speech."""
        outside, settings = set(range(len(self._originals))), set[int]()
        stretches = self._stretches()
        # Elsewhere in the file, headings may look like names. The players speak after a mark.
        marked = (dropwhile(lambda n: not self._is_marked(n), stretch) for stretch in stretches)
        players = self._speaking(chain(*marked)) or self._cast
        for stretch in stretches:
            if players.isdisjoint(self._speaking(stretch)):
                continue
            while players.isdisjoint(self._speakers[stretch[0]]) and not self._is_marked(
                stretch[0]
            ):
                del stretch[0]
            start = stretch[0]
            while self._tagging.staged and start > max(0, stretch[0] - _TITLE_PAGE_LINES):
                if not _TITLE_PAGE_LINE.fullmatch(self._originals[start - 1]):
                    break
                start -= 1
            page = [line.strip(" \t#*_.") for line in self._originals[start : stretch[0]]]
            if title := self.title or next((line for line in page if line[:1].isalnum()), ""):
                self.title = title_case(title) if title.isupper() else title
            outside.difference_update(range(start, stretch[-1] + 1))
            for above, below in pairwise(stretch):
                if not self._speakers[above] and not stage.HEADING.match(self._originals[below]):
                    settings.update(range(above, below))
        return outside, settings

    def _stretches(self) -> list[list[int]]:
        """The paragraphs that show themselves to be part of a play, in runs with no long gap."""
        stretches: list[list[int]] = []
        gap, in_epilogue = math.inf, False
        for number, text in enumerate(self._originals):
            speakers = self._speakers[number]
            if not self._cast.isdisjoint(speakers) or self._is_marked(number):
                if gap > _LONGEST_GAP:
                    stretches.append([])
                gap = math.inf if stage.CLOSING.match(text) else 0
                in_epilogue = bool(stage.SPOKEN_PART.match(text))
            elif gap <= _LONGEST_GAP and (speakers or self._goes_on(number)):
                gap = 0
            else:
                gap += len(text)
                if gap > _LONGEST_GAP or not in_epilogue:
                    continue
            stretches[-1].append(number)
        return stretches

    def _speaking(self, paragraphs: Iterable[int]) -> set[str]:
        return self._cast & {name for number in paragraphs for name in self._speakers[number]}

    def _is_marked(self, number: int) -> bool:
        return self._tagging.staged and any(map(stage.is_mark, self._paragraphs[number]))

    def _goes_on(self, number: int) -> bool:
        """Whether it is a direction, or the speech below a name that stands alone."""
        below_name = self._tagging.style.own_line and len(self._paragraphs[number - 1]) == 1
        is_direction = self._directions.fill(self._originals[number])
        return is_direction or bool(below_name and self._speakers[number - 1])

    def _speakers_in(self, lines: list[str]) -> list[str]:
        lines = lines[:1] if self._tagging.after_blank else lines
        return [tag.speaker for tag in map(tag_of, lines) if tag and self._tagging.fits(tag)]

    def _indents(self) -> tuple[set[int], set[int]]:
        """How far in the lines of speeches stand, and how far the entrances."""
        indents: list[int] = []
        for lines, speakers in zip(self._paragraphs, self._speakers, strict=True):
            if speakers and speakers[0] in self._cast:
                indents += map(indent_of, lines[self._tagging.style.own_line :])
        speech = Counter(indents)
        usual = {indent for indent, count in speech.items() if count > 0.03 * speech.total()}
        entrances = {indent_of(part) for part in self._originals if stage.ENTRANCE.match(part)}
        return usual, entrances - usual

    def _read_paragraph(self, number: int, lines: list[str]) -> None:
        staged = self._tagging.staged
        for at, line in enumerate(lines):
            if at and self._speech and _PLAIN.match(line):
                self._say(line)
            elif staged and not self._speech and stage.CAST_HEADING.match(line):
                self._skip_until = self._end_of_cast_list(number, alone=at + 1 == len(lines))
                listed = [line, *takewhile(lambda line: not stage.is_mark(line), lines[at + 1 :])]
                self._unspoken += listed
                return self._read_paragraph(number, lines[at + len(listed) :])
            elif staged and stage.HEADING.match(line):
                self._read_heading(line)
            elif tag := self._tag(lines, at):
                self._settle_unspoken(is_setting=False)
                self._report.drop("speakers' names, kept as labels", line[: tag.end])
                self._begin(tag.speaker)
                self._say(line[tag.end :])
            elif staged and not at and self._is_direction(number, lines):
                self._report.drop(_DIRECTIONS, line)
                following = (n for n in range(1, len(lines)) if self._tag(lines, n))
                return self._read_paragraph(number, lines[next(following, len(lines)) :])
            elif staged and self._is_direction_line(line):
                self._report.drop(_DIRECTIONS, line)
            else:
                self._say(line)
        return None

    def _read_heading(self, line: str) -> None:
        self._report.drop("headings", line)
        self._new_scene |= not stage.INTERLUDE.match(line)
        if part := stage.SPOKEN_PART.match(line):
            self._begin(part[1].title())
        elif not stage.INTERLUDE.match(line):
            self._speech = None

    def _end_of_cast_list(self, start: int, alone: bool) -> int:
        """The next heading or direction, if no dialogue comes first; else the list's own end."""
        named: set[str] = set()
        for number in range(start + 1, len(self._paragraphs)):
            lines = self._paragraphs[number]
            if not lines or stage.HEADING.match(lines[0]) or stage.ENTRANCE.match(lines[0]):
                return number
            if not named.isdisjoint(self._speakers[number][:1]):
                break
            named.update(self._speakers[number][:1])
        return start + 1 + alone

    def _tag(self, lines: list[str], at: int) -> Tag | None:
        """The line's speaker tag. A speech can begin with a name and a full stop too."""
        tag = tag_of(lines[at])
        if not tag:
            return None
        usual, style = self._tagging.style, tag.style
        fits = self._tagging.fits(tag) and not (at and self._tagging.after_blank)
        known = tag.speaker in self._cast
        if usual.emphasis and not (known and style.capitals):
            alike = style.emphasis == usual.emphasis and (known or style.own_line == usual.own_line)
            return tag if alike else None
        stands_alone = style.own_line and at + 1 == len(lines)
        says_nothing = stands_alone and not (self._tagging.before_blank and self.parts)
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
        alike = not usual.capitals and not says_nothing
        return tag if alike and (not at or (style == usual and style.own_line)) else None

    def _is_direction(self, number: int, lines: list[str]) -> bool:
        """Whether a paragraph with no tag is a direction, and not more of the last speech."""
        if self._speech and not self._speech.lines and self._tagging.before_blank:
            return False
        if stage.BARE_DIRECTION.match(lines[0].lstrip()):
            return True
        if not self._speech or not self._originals[number].startswith(lines[0]):
            return False
        indent = indent_of(lines[0])
        return indent in self._entrance_indents or indent < min(self._speech_indents, default=0)

    def _is_direction_line(self, line: str) -> bool:
        found = stage.BARE_DIRECTION.match(line.lstrip())
        return bool(found and (found[0].startswith("Exeunt") or line[-1] not in ",;:!?"))

    def _begin(self, speaker: str) -> None:
        silent = self._speech and self._speech.opens_scene and not self._speech.lines
        self._speech = ScriptSpeech(speaker, bool(self._new_scene or silent))
        self.parts.append(self._speech)
        self._new_scene = False

    def _say(self, line: str) -> None:
        if not self._speech:
            self._unspoken.append(line)
            return
        if self._tagging.staged and line and (trailing := self._trailing_direction(line)):
            self._report.drop(_DIRECTIONS, trailing[0])
            line = line[: trailing.start()]
        if line := line.strip():
            self._speech.lines.append(line)

    def _trailing_direction(self, line: str) -> re.Match[str] | None:
        found = stage.TRAILING_DIRECTION.search(line)
        if not found and self._tagging.indent and not self._tagging.style.own_line:
            return stage.FAR_RIGHT.search(line)
        return found

    def _settle_unspoken(self, is_setting: bool) -> None:
        """Lines that nobody says are left out, unless they are prose that sets no scene."""
        if not self._unspoken:
            return
        lines, self._unspoken = self._unspoken, []
        text = "\n".join(lines)
        if not self._tagging.staged or (not is_setting and _PROSE.search(text)):
            self.parts.append(text)
            return
        for line in lines:
            self._report.drop(_UNSPOKEN, line)
