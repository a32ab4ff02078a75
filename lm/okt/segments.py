"""Cut a chunk into the parts that need Java and the parts that do not.

Okt first divides a chunk by kind of character, then analyses each run of Hangul without regard
to its neighbours. Making the first division here lets `영화가`, `영화가...` and `(영화가` share one
analysis.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain

from lm.okt.worker import LONGEST_WHOLE

# Stands in the place of a tag for text that Java must analyse.
ASK_JAVA = ""

# A longer run goes as several texts, which can be shared among cores and cancelled.
_LONGEST_RUN = 1000
# A search cannot report progress or be cancelled, so none covers more than this.
_LONGEST_SCAN = 100_000
_ONE_RUN = re.compile(f"[가-힣]{{1,{_LONGEST_RUN}}}")
_PUNCTUATION = r"[!-/:-@\[-`{-~·…’]"
# The groups bear Okt's names for the tags. A number comes first, with its sign and unit; a run
# of Hangul or punctuation that loses a character to one counts as Foreign, like all that is left.
_SEGMENT = re.compile(
    rf"""
      (?P<Hangul> (?<![가-힣]) [가-힣]+ )
    | (?P<Number> \$? [0-9]+ (?:,[0-9]{{3}})* (?:[-/~:.][0-9]+)? [천만억조]*
                  (?:달러|위안|유로|시간|[%원옌엔등년월일회시분초])? )
    | (?P<Punctuation> (?<!{_PUNCTUATION}) {_PUNCTUATION}++ (?!(?<=\$)[0-9]) )
    | (?P<KoreanParticle> [ㄱ-ㅣ]+ )
    | (?P<Alpha> [A-Za-z]+ )
    """,
    re.VERBOSE,
)
# Matches wherever Okt might see a link, an e-mail address, a mention, a hashtag or a cashtag.
_MAYBE_ADDRESS = re.compile(
    r"[0-9A-Za-z\u00c0-\u036f\u1e00-\u1eff]\.[^\W\d_]|://|[@＠][\w.]|[#＃].|^\$[A-Za-z]"
)
# What would break a request, or count as two characters in Java.
_UNSENDABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff\U00010000-\U0010ffff]")
# Every emoji of several code points holds one of these.
_EMOJI_PART = re.compile(
    r"[\u200d\u20e3\ufe0e\ufe0f\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff\U000e007f]"
)
_EMOJI = r"(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[0-9#*]\ufe0f?\u20e3)\X"

Tagged = list[tuple[str, str]]


def segments(chunk: str) -> Iterable[tuple[str, str]]:
    """The consecutive parts of a chunk, each with its tag or `ASK_JAVA`.

    A part for Java may hold stand-ins for some characters: only its length is sure to be true.
    """
    if _ONE_RUN.fullmatch(chunk):
        return [(chunk, ASK_JAVA)]
    if len(chunk) > _LONGEST_SCAN:
        return chain.from_iterable(map(segments, _cut(chunk, _LONGEST_SCAN)))
    if _MAYBE_ADDRESS.search(chunk):
        return _segments_with_addresses(chunk)
    return _segments_by_kind(chunk)


def mend_emoji(chunk: str, pieces: Tagged) -> Tagged:
    """Rejoin pieces that part inside an emoji, as Okt's do in a keycap or before a hashtag."""
    if len(pieces) == 1 or not _EMOJI_PART.search(chunk):
        return pieces
    import regex

    inside = {
        place
        for emoji in regex.finditer(_EMOJI, chunk)
        for place in range(emoji.start() + 1, emoji.end())
    }
    starts = accumulate((len(piece) for piece, _ in pieces), initial=0)
    kept = [(at, tag) for at, (_, tag) in zip(starts, pieces, strict=False) if at not in inside]
    ends = [start for start, _ in kept[1:]] + [len(chunk)]
    return [(chunk[start:end], tag) for (start, tag), end in zip(kept, ends, strict=True)]


def _segments_with_addresses(text: str) -> Iterator[tuple[str, str]]:
    # Okt's patterns for addresses are slow on long text.
    for part in _cut(text, LONGEST_WHOLE):
        if _MAYBE_ADDRESS.search(part):
            yield _UNSENDABLE.sub(_stand_in, part), ASK_JAVA
        else:
            yield from _segments_by_kind(part)


def _segments_by_kind(text: str) -> Iterator[tuple[str, str]]:
    end = 0
    for match in _SEGMENT.finditer(text):
        if match.start() > end:
            yield text[end : match.start()], "Foreign"
        end = match.end()
        if match.lastgroup != "Hangul":
            yield match[0], str(match.lastgroup)
        elif len(match[0]) <= _LONGEST_RUN:
            yield match[0], ASK_JAVA
        else:
            yield from ((part, ASK_JAVA) for part in _cut(match[0], _LONGEST_RUN))
    if end < len(text):
        yield text[end:], "Foreign"


def _cut(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(0, len(text), size))


def _stand_in(match: re.Match[str]) -> str:
    """A letter for a letter, since a hashtag runs through those; otherwise a symbol."""
    return "一" if match[0].isalpha() else "\ufffd"
