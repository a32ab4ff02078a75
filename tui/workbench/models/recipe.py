"""Says which model is wanted: its sources, how to read them, and how to train."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import corpora
from lm import LmError
from lm.files.kinds import check_output, is_model_file
from lm.options import OptionValues, is_verbatim
from lm.progress import Progress, silent

if TYPE_CHECKING:
    from lm import Model

DEFAULT_SOURCE = "shakespeare"
# These shape the n-grams, and so nothing that comes from the text itself.
NGRAM_OPTIONS = frozenset(["order", "smoothing", "weights", "k", "prune", "max_ngrams"])


@dataclass(frozen=True)
class Recipe:
    sources: tuple[str, ...] = (DEFAULT_SOURCE,)  # trained as one, unless they are to be mixed
    tokenizer: str = "auto"
    split: str = "auto"
    column: str | None = None
    encoding: str | None = None
    # Only what was asked for. The rest is the default, or what a saved model was trained with.
    options: OptionValues = field(default_factory=lambda: OptionValues())
    mix: tuple[float, ...] | None = None  # a weight for each source
    mix_on: str | None = None  # or a source to learn those weights from
    layout: str = "auto"
    skip_bad_lines: bool = False
    vocabulary: str | None = None  # a file of words
    counts: bool = False  # whether the sources list n-grams with their counts

    @property
    def name(self) -> str:
        return " + ".join(Path(source).name or source for source in self.sources)

    @property
    def is_mixture(self) -> bool:
        return self.mix is not None or self.mix_on is not None

    @property
    def given(self) -> dict[str, Any]:
        """The fields, other than the sources and the options, that are not at their defaults."""
        values = {name: getattr(self, name) for name in SETTINGS}
        return {name: value for name, value in values.items() if value != getattr(Recipe, name)}

    def lines(self, file: str, on_note: Callable[[str], None]) -> Iterator[str]:
        """Of a file that is a list, not a text."""
        batches = corpora.read_lines(
            file, encoding=self.encoding, skip_bad_lines=self.skip_bad_lines, on_note=on_note
        )
        return chain.from_iterable(batches)

    def corpus(self, source: str, progress: Progress = silent) -> corpora.Corpus:
        return corpora.load(
            source,
            split=self.split,
            column=self.column,
            encoding=self.encoding,
            layout=self.layout,
            skip_bad_lines=self.skip_bad_lines,
            verbatim=is_verbatim(self.tokenizer, self.split),
            progress=progress,
        )

    def following(self, tokenizer: str) -> "Recipe":
        """For reading more text as this recipe's model, with its tokenizer, must have it.

        A saved `whitespace` model is a KenLM-style one, so its text is taken line by line.
        """
        as_kenlm = tokenizer == "whitespace" and any(map(saved_model_path, self.sources))
        return replace(
            self,
            tokenizer=tokenizer if self.tokenizer == "auto" else self.tokenizer,
            split="lines" if as_kenlm and self.split == "auto" else self.split,
        )

    def text_for(self, model: "Model", source: str, progress: Progress) -> corpora.Corpus:
        """More text, to measure this recipe's model on."""
        return self.following(model.tokenizer).corpus(source, progress)

    def check_output(self, target: Path) -> None:
        """Refuses, before any training, a file that saving must not replace."""
        for source in filter(None, (*self.sources, self.mix_on)) if target.exists() else ():
            saved = saved_model_path(source)
            if source == "-" or Path(source).is_fifo():  # looking would use it up
                continue
            if any(map(target.samefile, [saved] if saved else self.corpus(source).paths)):
                raise LmError(f"{target} is one of the inputs: choose another name for the model")
        check_output(target)

    def arguments(self) -> str:
        """The same as command-line arguments, quoted for a shell."""
        words = [self.sources[0]]
        for source in self.sources[1:]:
            words += ["--with", source]
        for name, value in (self.given | dict(self.options)).items():
            if value is True:
                words.append(flag_of(name))
            elif value not in (None, (), []):
                text = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
                words += [flag_of(name), text]
        return shlex.join(words)


SETTINGS = [each.name for each in fields(Recipe) if each.name not in ("sources", "options")]


def flag_of(option: str) -> str:
    return "--add-k" if option == "k" else "--" + option.replace("_", "-")


def saved_model_path(source: str) -> Path | None:
    """The file, if the source is a .quoth or ARPA file."""
    try:
        path = Path(source).expanduser()
        return path if source != "-" and is_model_file(path) else None
    except (OSError, RuntimeError, ValueError):  # not even a path; `corpora` will say so
        return None
