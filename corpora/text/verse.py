"""Text whose lines its author set: sentences that run over the line ends, and songs."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from corpora.report import Report
from corpora.text.sentences import STOPS, Splitter, last_mark

_FIRST_WORD = re.compile(r"""(["'“‘’(]*+)([^\W\d_]++)""")
_MID_LINE_CAPITAL = re.compile(r" (?<=[\w,;] )([^\W\da-z_]\w++)")

_REFRAIN = "chorus|hook|refrain|후렴|estribillo|coro|ritornello|припев"
_SECTION = (
    rf"{_REFRAIN}|verse|intro|outro|bridge|interlude|instrumental|solo|break|breakdown|coda"
    r"|\d절|간주|verso|couplet|strophe|strofa|куплет"
)
_SECTION_MARK = re.compile(
    rf"^ *(?:\[[^\]\n]{{0,20}}\b(?:{_SECTION})\b[^\]\n]{{0,80}}\]"
    rf"|\(?(?:pre-?|post-?)?(?:{_SECTION})(?: x?\d+x?)?[:)]):? *\n",
    re.IGNORECASE | re.MULTILINE,
)
_ENDS_LIKE_A_MARK = re.compile(r"\n.*+(?<=[\]): ])(?=\n)")  # far quicker to find
_SONG = re.compile(rf"{_REFRAIN}|\[verse", re.IGNORECASE)


def is_song(text: str) -> bool:
    """Whether its sections are marked, as by `[Chorus]`."""
    marks = _SECTION_MARK.findall("".join(_ENDS_LIKE_A_MARK.findall("\n" + text)) + "\n")
    return len(marks) > 1 and any(map(_SONG.search, marks))


def without_section_marks(song: str, report: Report) -> str:
    for mark in _SECTION_MARK.findall(song):
        report.drop("section marks of songs", mark)
    return _SECTION_MARK.sub("\n", song)


def verse_sentences(stanzas: list[list[str]], names: Collection[str] | None) -> list[list[str]]:
    """Each stanza's sentences, with a line break wherever a line ends.

    A capital that only starts a line is undone. A word that the text never has in mid-line is
    taken for a name, unless the `names` are known.
    """
    text = "\n".join(map("\n".join, stanzas))
    splitter = Splitter(text)
    capitalised = Counter(_MID_LINE_CAPITAL.findall(text))
    written = {"I": "I", "O": "O"}

    def in_mid_sentence(line: str) -> str:
        if not (found := _FIRST_WORD.match(line)):
            return line
        quote, word = found.groups()
        if word not in written:
            may_be_name = not splitter.is_common(word) if names is None else word in names
            is_name = max(capitalised[word], may_be_name) > splitter.uses(word.lower())
            written[word] = word if is_name or not word.istitle() else word.lower()
        return line if quote.strip("'’(") else quote + written[word] + line[found.end() :]

    def joined(lines: list[str]) -> str:
        rest = (
            line if last_mark(above.rstrip("-—")) in STOPS else in_mid_sentence(line)
            for above, line in pairwise(lines)
        )
        return "\n".join([lines[0], *rest, ""])

    return [list(splitter.split(joined(lines))) for lines in stanzas]
