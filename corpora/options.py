"""The user's choices about how a source is read."""

from dataclasses import dataclass

from corpora.errors import CorpusError

SPLITS = ("auto", "lines", "sentences")


@dataclass(frozen=True)
class Options:
    split: str = "auto"
    column: str | None = None
    encoding: str | None = None
    verbatim: bool = False

    def __post_init__(self) -> None:
        if self.split not in SPLITS:
            raise CorpusError(f"unknown split '{self.split}'; choose from {', '.join(SPLITS)}")
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except (LookupError, ValueError):
                raise CorpusError(
                    f"unknown encoding '{self.encoding}'; try utf-8, utf-16, cp949 or cp1252"
                ) from None

    def over(self, remembered: "Options") -> "Options":
        """These options, with the remembered ones wherever the user chose nothing."""
        return Options(
            remembered.split if self.split == "auto" else self.split,
            self.column or remembered.column,
            self.encoding or remembered.encoding,
            self.verbatim,
        )
