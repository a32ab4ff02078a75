"""Mends what arrives from a keyboard, a paste or a pipe."""

import re
import unicodedata

from tui.workbench.text.plain import plain

LONGEST_LINE = 10_000  # characters

# A surrogate pair, each half sent as three bytes of its own, as `surrogateescape` decodes that.
_ESCAPED_PAIR = re.compile(
    "\udced[\udca0-\udcaf][\udc80-\udcbf]\udced[\udcb0-\udcbf][\udc80-\udcbf]"
)


def _halves(found: re.Match[str]) -> str:
    return found[0].encode(errors="surrogateescape").decode(errors="surrogatepass")


def whole_characters(text: str) -> str:
    """Joins an emoji that came as two surrogates. Bytes that were not UTF-8 become U+FFFD."""
    halves = _ESCAPED_PAIR.sub(_halves, text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def one_line(text: str) -> str:
    """Composed, and safe to show. The line breaks of a paste become spaces."""
    return plain(unicodedata.normalize("NFC", re.sub(r"[\r\n]+", " ", whole_characters(text))))


def ends_in_half_a_syllable(text: str) -> bool:
    """As Korean does while it is being typed: `ㅈㅁ` or `아ㄲ`."""
    return "ㄱ" <= text[-1:] <= "ㅣ"
