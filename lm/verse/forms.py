"""The forms of poem, as sentences in metre."""

from typing import NamedTuple

from lm.verse.prosody import Metre
from lm.verse.scanning import PENTAMETER


class Stanza(NamedTuple):
    scheme: str  # a letter for each line; those with the same letter rhyme
    plans: tuple[tuple[Metre, ...], ...]  # ways to fill it with sentences, any of which will do
    last_resort: tuple[Metre, ...] = ()


_ONE_LINE = Metre((PENTAMETER,), is_iambic=True)
_TWO_LINES = Metre((PENTAMETER, PENTAMETER), is_iambic=True)
_COUPLET = Stanza("AA", ((_ONE_LINE, _ONE_LINE), (_TWO_LINES,)))
_QUATRAIN = Stanza(
    "ABAB",
    (
        (_TWO_LINES, _TWO_LINES),
        (_TWO_LINES, _ONE_LINE, _ONE_LINE),
        (_ONE_LINE, _TWO_LINES, _ONE_LINE),
        (_ONE_LINE, _ONE_LINE, _TWO_LINES),
    ),
    last_resort=(_ONE_LINE,) * 4,
)


def _sijo_line(*ways: tuple[int, ...]) -> Stanza:
    return Stanza("A", tuple((Metre((sum(feet),), feet=feet),) for feet in ways))


_SIJO_OPENING = _sijo_line((3, 4, 3, 4), (3, 4, 4, 4))

BY_NAME = {
    "line": (Stanza("A", ((_ONE_LINE,),)),),
    "couplet": (_COUPLET,),
    "quatrain": (_QUATRAIN,),
    "sonnet": (_QUATRAIN, _QUATRAIN, _QUATRAIN, _COUPLET),
    "haiku": (Stanza("ABC", ((Metre((5, 7, 5)),),)),),
    "sijo": (_SIJO_OPENING, _SIJO_OPENING, _sijo_line((3, 5, 4, 3), (3, 6, 4, 3))),
}
