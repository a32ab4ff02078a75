"""From files to sentences, beside the standard library's csv and NLTK's splitter."""

import csv
import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
from bench import inputs
from bench.measure import QUOTH, Row, alone, medians, run, versus


def _read(source: str | Path) -> int:
    return sum(map(len, corpora.load(source).batches()))


def plays() -> Iterator[Row]:
    yield alone("Read the 38 plays of the catalog", lambda: _read("shakespeare"))

    def cold_start() -> None:
        with TemporaryDirectory() as home:
            run("env", f"QUOTH_HOME={home}", QUOTH, "generate", "shakespeare", "-n", 1)

    yield alone("`quoth generate shakespeare`, with nothing cached", cold_start, runs=3)
    if folder := os.environ.get("QUOTH_TEST_DATA"):
        edition = Path(folder, "plays", "romeo-2018.txt")
        yield alone("Read Project Gutenberg's Romeo and Juliet", lambda: _read(edition))


def reviews() -> Iterator[Row]:
    path = inputs.shared("ratings_train.txt")

    def with_csv() -> list[tuple[str, str]]:
        with path.open(encoding="utf-8", newline="") as file:
            return [(row[1], row[2]) for row in csv.reader(file, delimiter="\t")]

    ours, theirs = medians(lambda: _read(path), with_csv)
    yield versus("Read 150,000 reviews with their labels", ours, "csv", theirs)


def prose() -> Iterator[Row]:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    sentences = inputs.shakespeare()[:12_000]
    paragraphs = (" ".join(sentences[at : at + 6]) for at in range(0, len(sentences), 6))
    path = Path("prose.txt")
    path.write_text("\n\n".join(map(textwrap.fill, paragraphs)), encoding="utf-8")

    def with_punkt() -> list[str]:
        text = path.read_text(encoding="utf-8")
        return PunktSentenceTokenizer(text).tokenize(text)

    ours, theirs = medians(lambda: _read(path), with_punkt, runs=3)
    job = f"Split {path.stat().st_size / 1e6:.1f} MB of wrapped prose, finding its abbreviations"
    yield versus(job, ours, "nltk's Punkt", theirs)
