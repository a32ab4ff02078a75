"""The user's choices about how a source is read."""

import encodings
from dataclasses import dataclass

from corpora.errors import CorpusError

SPLITS = ("auto", "lines", "sentences")
LAYOUTS = ("auto", "items", "prose", "verse", "chat", "play")


@dataclass(frozen=True)
class ReadOptions:
    split: str = "auto"
    column: str | None = None
    encoding: str | None = None
    verbatim: bool = False
    layout: str = "auto"
    skip_bad_lines: bool = False  # and count them, where the encoding does not fit

    def __post_init__(self) -> None:
        if self.split not in SPLITS:
            raise CorpusError(f"unknown split '{self.split}'; choose from {', '.join(SPLITS)}")
        if self.layout not in LAYOUTS:
            raise CorpusError(f"unknown layout '{self.layout}'; choose from {', '.join(LAYOUTS)}")
        if self.encoding is not None and not _is_text_encoding(self.encoding):
            raise CorpusError(
                f"unknown encoding '{self.encoding}'; try utf-8, utf-16, cp949 or cp1252"
            )

    def over(self, remembered: "ReadOptions") -> "ReadOptions":
        """These options, with the remembered ones wherever the user chose nothing."""
        return ReadOptions(
            remembered.split if self.split == "auto" else self.split,
            self.column or remembered.column,
            self.encoding or remembered.encoding,
            self.verbatim,
            remembered.layout if self.layout == "auto" else self.layout,
            self.skip_bad_lines or remembered.skip_bad_lines,
        )


def _is_text_encoding(name: str) -> bool:
    # Python's own codecs only: some packages answer to every other name.
    try:
        return bool(encodings.search_function(name.lower()) and "a".encode(name))
    except (LookupError, ValueError):
        return False
