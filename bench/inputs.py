"""The texts that are measured on. Each is made once, in the scratch folder."""

import gzip
import os
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import corpora
import lm
from tui.workbench.models.opening import Opener
from tui.workbench.models.recipe import Recipe


class Unavailable(Exception):
    """Some rows cannot be measured here."""


@dataclass(frozen=True)
class Sample:
    """Tokenized already, so that Quoth and KenLM see the same words."""

    name: str
    training: list[str]
    test: list[str]

    @property
    def path(self) -> Path:
        path = Path(f"{self.name.split()[0]}.txt")
        if not path.exists():
            path.write_text("\n".join([*self.training, ""]), encoding="utf-8")
        return path


def count_words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def shared(name: str) -> Path:
    if not (folder := os.environ.get("QUOTH_TEST_DATA")):
        raise Unavailable("QUOTH_TEST_DATA does not name the folder with the reviews")
    return Path(folder) / "reviews" / name


@cache
def review_tokens() -> Sample:
    lines = gzip.decompress(shared("tokens-2017.txt.gz").read_bytes()).decode().split("\n")[:-1]
    return Sample("reviews", lines[:150_000], lines[150_000:])


def review_files() -> tuple[str, ...]:
    return str(shared("ratings_train.txt")), str(shared("ratings_test.txt"))


@cache
def reviews() -> list[str]:
    return [review for file in review_files() for review in corpora.load(file)]


def opened(*sources: str) -> lm.Model:
    return Opener(for_writing=True).open(Recipe(sources)).model


@cache
def review_model() -> lm.Model:
    """Of all 200,000, through Okt, and left in the cache."""
    return opened(*review_files())


@cache
def shakespeare() -> list[str]:
    return list(corpora.load("shakespeare"))


@cache
def bard() -> lm.Model:
    return opened("shakespeare")


@cache
def shakespeare_tokens() -> Sample:
    lines = [" ".join(tokens) for tokens in bard().tokenize(shakespeare())]
    # Some test lines were trained on, so that there are over 500,000 tokens of them.
    return Sample("Shakespeare", lines[: len(lines) * 3 // 4], lines[len(lines) * 2 // 5 :])


@cache
def python_source() -> Sample:
    """A text unlike those that Quoth was designed on: this Python's standard library."""
    files = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    texts = (
        file.read_text("utf-8", "replace") for file in files if "site-packages" not in file.parts
    )
    lines = [
        " ".join(word for word in words if word not in ("<s>", "</s>", "<unk>"))
        for text in texts
        for line in text.replace("\0", " ").splitlines()
        if (words := line.split())
    ]
    return Sample("Python source", [x for i, x in enumerate(lines) if i % 5], lines[::5])
