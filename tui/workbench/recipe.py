"""Says which model is wanted: its sources, how to read them, and how to train."""

import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import corpora
from lm import LmError
from lm.files.kinds import check_output, is_model_file
from lm.options import OptionValues, is_verbatim
from lm.progress import Progress, silent

if TYPE_CHECKING:
    from lm import Model

DEFAULT_SOURCE = "shakespeare"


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

    @property
    def name(self) -> str:
        return " + ".join(Path(source).name or source for source in self.sources)

    @property
    def is_mixture(self) -> bool:
        return self.mix is not None or self.mix_on is not None

    def corpus(self, source: str, progress: Progress = silent) -> corpora.Corpus:
        return corpora.load(
            source,
            split=self.split,
            column=self.column,
            encoding=self.encoding,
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
        given = {name: getattr(self, name) for name in ("column", "encoding", "mix", "mix_on")}
        given |= {
            name: getattr(self, name)
            for name in ("tokenizer", "split")
            if getattr(self, name) != "auto"
        }
        for name, value in (given | dict(self.options)).items():
            if value not in (None, (), []):
                text = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
                words += [flag_of(name), text]
        return shlex.join(words)


def flag_of(option: str) -> str:
    return "--add-k" if option == "k" else "--" + option.replace("_", "-")


def saved_model_path(source: str) -> Path | None:
    """The file, if the source is a .quoth or ARPA file."""
    try:
        path = Path(source).expanduser()
        return path if source != "-" and is_model_file(path) else None
    except (OSError, RuntimeError, ValueError):  # not even a path; `corpora` will say so
        return None
