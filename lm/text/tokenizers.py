"""Tokenizers. Each cuts a chunk (what stands between two spaces) into tokens.

A token records its spacing with a joiner on the side where no space stood: `"Ay, 영화가` is
`"‿ ay ‿, 영화 ‿가`. Punctuation carries the joiner where it can, so that words stay plain.
"""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from lm.progress import Progress, silent

JOINER = "‿"
# No piece mixes a backslash with letters, so this spelling of a joiner in the text is safe.
ESCAPED_JOINER = "\\u203f"
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_CLIPPED_STARTS = (
    "tis|twas|twere|twill|twould|twixt|tween|em|gainst|mongst|neath|til|bout|cause|fore|faith"
    "|scape|scaped|scapes|gan|gins|sblood|zounds|las|s|t|d|ll|n"
)
_CLIPPED_ENDS = r"(?<![\p{L}'])(?:o|i|th|t|ha|wi|an|ol|gi)|\p{L}\p{L}in"
WORD = (
    rf"(?:'(?=(?:{_CLIPPED_STARTS})\b))?{_LETTERS}"
    rf"(?:(?:['-]|(?<=\d)[.,:](?=\d)){_LETTERS})*+(?:'(?<=(?:{_CLIPPED_ENDS})'))?"
)
_PIECE = regex.compile(rf"{WORD}|[.!?…]++|-++|~++|\*++|\X")
_GRAPHEME = regex.compile(r"\X")
_SPACES = regex.compile(r"[\p{Z}\p{Cc}\u200b\ufeff]+")
_DIRECTION_CONTROLS = regex.compile(r"[\u202a-\u202e\u2066-\u2069]")
has_letters = regex.compile(r"[\p{L}\p{N}]").search

Splitter = Callable[[Sequence[str], Path | None, Progress], list[list[str]]]


def clean(text: str) -> list[str]:
    """The chunks of a text: NFC, one kind of apostrophe, and control characters as spaces."""
    if not text.isprintable():  # The only space that is printable is the ordinary one.
        text = _SPACES.sub(" ", _DIRECTION_CONTROLS.sub("", text))
    return unicodedata.normalize("NFC", text).replace("’", "'").replace("‘", "'").split()


def word_pieces(chunk: str) -> list[str]:
    return [chunk] if chunk.isalpha() else _PIECE.findall(chunk)


def mark_spacing(pieces: Sequence[str]) -> str:
    """The pieces of one chunk as space-separated tokens."""
    marked = ""
    after_word = False
    for piece in pieces:
        is_word = piece.isalpha() or has_letters(piece) is not None
        if marked:
            marked += f"{JOINER} " if is_word and not after_word else f" {JOINER}"
        marked += piece.replace(JOINER, ESCAPED_JOINER)
        after_word = is_word
    return marked


def join_tokens(tokens: str) -> str:
    """Space-separated tokens as text."""
    text = tokens.replace(f" {JOINER}", JOINER).replace(f"{JOINER} ", "").replace(JOINER, "")
    return text if ESCAPED_JOINER not in tokens else _join_escaped(tokens)


def _join_escaped(tokens: str) -> str:
    # NUL is never in a token, and joining could itself spell the escape out of `\` and `u203f`.
    return join_tokens(tokens.replace(ESCAPED_JOINER, "\0")).replace("\0", JOINER)


def _each(split: Callable[[str], list[str]]) -> Splitter:
    return lambda chunks, memo, progress: list(map(split, chunks))


def _morphemes(chunks: Sequence[str], memo: Path | None, progress: Progress) -> list[list[str]]:
    from lm.okt.client import split_chunks

    return split_chunks(chunks, memo=memo, progress=progress)


@dataclass(frozen=True)
class Tokenizer:
    name: str
    split: Splitter | None  # None takes each chunk as it stands, with no cleaning or joiners
    cuts_words: bool = False
    has_dotless_i: bool = False  # I is the capital of ı, and İ that of i

    @property
    def verbatim(self) -> bool:
        return self.split is None

    def lower(self, text: str) -> str:
        if self.has_dotless_i:
            text = unicodedata.normalize("NFC", text).replace("I", "ı").replace("İ", "i")
        return text.lower()

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.has_dotless_i else text).upper()

    def tokenize(
        self, texts: Sequence[str], memo: Path | None = None, progress: Progress = silent
    ) -> list[str]:
        """Each text as space-separated tokens."""
        if self.split is None:
            return list(texts)
        chunked = [clean(self.lower(text)) for text in texts]
        pieces = self.split([chunk for chunks in chunked for chunk in chunks], memo, progress)
        marked = map(mark_spacing, pieces)
        return [
            next(marked) if len(chunks) == 1 else " ".join([next(marked) for _ in chunks])
            for chunks in chunked
        ]


BY_NAME = {
    tokenizer.name: tokenizer
    for tokenizer in (
        Tokenizer("words", _each(word_pieces)),
        Tokenizer("turkish", _each(word_pieces), has_dotless_i=True),
        Tokenizer("okt", _morphemes, cuts_words=True),
        Tokenizer("chars", _each(_GRAPHEME.findall), cuts_words=True),
        Tokenizer("whitespace", None),
    )
}


def choose_by_script(sample: str) -> Tokenizer:
    """Okt for Korean, characters for scripts written without spaces, words for the rest."""
    sample = unicodedata.normalize("NFC", sample)
    letters = len(regex.findall(r"\p{L}", sample))
    # A syllable or an ideograph says about as much as three letters.
    if 4 * len(regex.findall(r"\p{Hangul}", sample)) > letters:
        return BY_NAME["okt"]
    unspaced = len(regex.findall(f"[{UNSPACED_SCRIPTS}]", sample))
    if 4 * unspaced > letters:
        return BY_NAME["chars"]
    return BY_NAME["turkish" if is_turkish(sample) else "words"]


def is_turkish(sample: str) -> bool:
    """Or Azerbaijani: one i in three is dotless there, and hardly any where they are quoted."""
    shown = sample.count("ı") + sample.count("İ")
    return 8 * shown > sample.count("i") + sample.count("I")


def tag(text: str) -> list[tuple[str, str]]:
    """Okt's morphemes with their parts of speech."""
    from lm.okt.client import tag_chunks

    return [pair for pairs in tag_chunks(clean(text.lower())) for pair in pairs]
