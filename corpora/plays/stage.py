"""The parts of a play that nobody says: headings, cast lists and stage directions."""

import re
from collections.abc import Callable, Collection

_NUMBER = (
    r"(?:[IVX]{1,5}|\d{1,2}|(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten"
    r"|first|second|third|fourth|fifth|last|prim\w+|secund\w+|terti\w+|quart\w+|quint\w+)))\b"
)
_DIVISION = (
    rf"(?:ACT|Act|SCENE|Scene|Actus|Scena) {_NUMBER}(?=[ \t]*(?:$|[.:,;*_(\[—–-]|[A-Z]))"
    r"|(?:FIRST|SECOND|THIRD|FOURTH|FIFTH) (?:ACT|SCENE)\b|(?:INT|EXT)\. "
    r"|제? ?\d{1,2} ?[막장](?=$|[ .:])"
)
HEADING = re.compile(
    rf"[ \t]*+(?:#++ .|[=*_ -]{{3,}}+$|[*_]*+(?:{_DIVISION}"
    r"|Scene:|(?:SCENE|SETTING|AT RISE|TIME|PLACE)(?::|\.[ —-]| *$)"
    r"|(?:THE )?(?:PROLOGUE|EPILOGUE|INDUCTION|INTERMISSION|SONG|DUMB SHOW|END|CURTAIN|FINIS)"
    r"[.*_ ]*$|END OF (?:THE )?(?:ACT|SCENE|PLAY)|(?:FADE|CUT) (?:IN|OUT|TO)\b"
    r"|(?:BLACKOUT|ACT DROP|TABLEAU)\W*$))"
)
# What follows one of these is spoken, even where no speaker is named.
SPOKEN_PART = re.compile(r"\W*(?:the )?(prologue|epilogue|chorus)\W*$", re.IGNORECASE)
# A speech can go on after one of these.
INTERLUDE = re.compile(r"\W*(?:(?:THE )?(?:SONG|DUMB SHOW)\W*)?$")
CAST_HEADING = re.compile(
    r"\W*(?:the )?(?:dramatis person\w+|(?:cast of |list of )?characters(?: in the play)?|cast"
    r"|persons(?: represented| (?:of|in) the (?:play|drama))?|contents"
    r"|등장 ?인물|나오는 사람들)\W*$",
    re.IGNORECASE,
)
_ENTRANCE = r"(?:Enter|Re-enter|Exit|Exeunt)\b"
SOUNDS = "Flourish|Alarums?|Sennet|Hautboys|Thunder|Trumpets"
# `Enter Romeo` and `Exit.`, but not a line of verse such as `Enter our gates`.
BARE_DIRECTION = re.compile(
    r"(?:Exeunt|Re-enter|Manet|Manent)\b|Exit\b(?!,)"
    rf"|(?:(?:{SOUNDS})\b[^.]{{0,40}}\. )?"
    r"Enter,? (?:[A-Z]|(?:an?|the|two|three|four|several|certain) [A-Z])"
)
TRAILING_DIRECTION = re.compile(
    r"(?<=[.!?])[ \t]++(?:Exeunt\b.{0,80}|Exit(?: [A-Z].{0,40}|\.)?|\[[^\]]{0,80})$"
    r"|^[ \t]*+\[[^\]]{0,80}$"
)
# Editions that indent their tags push other directions to the right margin.
FAR_RIGHT = re.compile(r"(?:^ {24}|(?<=[.!?]) {6}) *+[A-Z].{0,60}\.$")
ENTRANCE = re.compile(rf"[ \t\[(_*]*+{_ENTRANCE}")
CLOSING = re.compile(r"\W*(?:(?:THE )?END(?: OF THE PLAY)?|CURTAIN|FINIS)\W*$")
# What only a play has. `Enter the code` is none of it, and `Enter Ann` only if Ann has speeches.
_MARK = re.compile(
    rf"\n[ \t#*_]*+(?:{_DIVISION}|[\[(]_?(?:{_ENTRANCE}|(?i:scene)\b)|Exeunt\b"
    rf"|{_ENTRANCE},? (?P<who>[A-Z].*)|(?i:dramatis person)|등장 ?인물\W*$)",
    re.MULTILINE,
)
# Many documents have such a line. Among speeches, it is a direction.
ENCLOSED_LINE = re.compile(
    r"^[ \t_*]*+[\[(]_?[^\W\d][^\[\]()]{0,3000}+[\])][_*.]*[ \t]*+$", re.MULTILINE
)

_SQUARE = r"[_*]{0,2}\[[^\[\]]{0,3000}+\][_*]?"
_ROUND = r"[_*]?\([^()]{0,3000}+\)[_*]?"
_ITALIC_ROUND = r"\(_[^()]{0,3000}+\)|[_*]\([^()]{0,3000}+\)[_*]"
_ITALIC_LINES = r"(?<![^\n])(?:_[^_]{1,3000}+_|\*[^*]{1,3000}+\*)(?![^\n])"
_ITALIC_ENTRANCE = re.compile(rf"\n[_*]{_ENTRANCE}")
_LONG_DIRECTION = re.compile(
    r"[\[(](?<=\n\n.)(?=[A-Z_])[^\[\]()]{0,3000}+[\])](?=[_.]*$)", re.MULTILINE
)
_ROUND_OPENING = re.compile(r"\((?:(?<=[\n:.]\()|(?<=[:.A-Z \t][ \t]\()|[^()]{0,80}\)[:.] [A-Z])")


def with_whole_directions(text: str) -> str:
    """The text with no blank line inside a direction, which may run over several paragraphs."""
    return _LONG_DIRECTION.sub(lambda found: re.sub(r"\n+", "\n", found[0]), text)


def is_mark(line: str) -> bool:
    """A play's heading or an entrance. Any text may have a rule, or a heading of Markdown."""
    if HEADING.match(bare := line.strip(" \t#*_=-[(")) or CAST_HEADING.match(line):
        return True
    return bool(BARE_DIRECTION.match(bare))


def next_mark(text: str, start: int = 0) -> int | None:
    """Where the next thing stands that may be a play's own mark."""
    found = _MARK.search(text, start)
    return found.start() if found else None


def has_marks(text: str, speakers: Collection[str]) -> bool:
    entrants = (mark["who"] for mark in _MARK.finditer("\n" + text))
    return any(not who or any(name in who.title() for name in speakers) for who in entrants)


class Directions:
    """Removes the directions that one play encloses in brackets or italics."""

    def __init__(self, text: str, drop: Callable[[str], None]) -> None:
        # Speeches have parentheses and italics too. They mark directions only where a play's
        # directions are written so.
        in_round = len(_ROUND_OPENING.findall(text))
        rounded = in_round > text.count("[") and in_round >= 0.3 * text.count("(")
        forms = [_SQUARE, _ROUND if rounded else _ITALIC_ROUND]
        if _ITALIC_ENTRANCE.search(text):
            forms.append(_ITALIC_LINES)
        self._enclosed = re.compile(rf"(?=[\[(_*])(?:{'|'.join(forms)})")
        self._drop = drop

    def fill(self, paragraph: str) -> bool:
        return bool(self._enclosed.fullmatch(paragraph.strip(" \t.")))

    def without(self, paragraph: str) -> str:
        pieces = []
        at = 0
        for direction in self._enclosed.finditer(paragraph):
            self._drop(direction[0])
            before = paragraph[at : direction.start()]
            at = direction.end()
            said = before.rstrip(" \t")
            if not said or said[-1] == "\n":  # It opens a line, which keeps its indent.
                said = before
            elif said[-1] not in ".:!?" and said.rpartition("\n")[2].isupper():
                # It stood between a speaker's name and the speech, which must stay apart.
                said = said.rstrip(",") + ("" if paragraph.startswith((".", ":"), at) else "\t")
            if (
                paragraph.startswith(".", at)
                and not said[-1:].isalnum()
                and said[-1:] not in ("_", "*")
            ):
                at += 1  # The full stop is the direction's own.
            pieces.append(said + " " if paragraph[at : at + 1].isalnum() else said)
        return "".join([*pieces, paragraph[at:]])
