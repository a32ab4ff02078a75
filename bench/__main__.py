"""Prints the tables of docs/performance.md. Arguments choose sections by their first letters."""

import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from bench import (
    against_kenlm,
    app,
    applying,
    completion,
    decoding,
    features,
    reading,
    scale,
    shipping,
    talking,
    tokenizing,
    writing,
)
from bench.inputs import Unavailable

SECTIONS = {
    "Writing": [writing.english, writing.korean],
    "Talking": [talking.english, talking.korean, talking.verse],
    "Completion": [completion.english, completion.blend, completion.korean],
    "Applying": [applying.spacing, applying.slips, applying.classifying],
    "Reading": [reading.plays, reading.reviews, reading.prose],
    "Tokenizing": [tokenizing.english, tokenizing.korean],
    "KenLM": [against_kenlm.reviews, against_kenlm.shakespeare, against_kenlm.python_source],
    "Decoding": [decoding.one_word, decoding.pyctcdecode, decoding.filtering],
    "Shipping": [shipping.compact, shipping.pruning],
    "App": [app.rows],
    "Features": [features.against_nltk, features.from_python],
    "Commands": [features.commands],
    "Scale": [scale.large_corpora, scale.long_lines],
}
ONLY_WHEN_ASKED = {"Huge": [scale.two_hundred_million]}  # it takes 50 GB of disk


def print_section(title: str) -> None:
    print(f"\n### {title}\n\n| Job | Quoth | Peer | Ratio |\n|---|---|---|---|")
    for measure in (SECTIONS | ONLY_WHEN_ASKED)[title]:
        try:
            for row in measure():
                print(f"| {row.job} | {row.quoth} | {row.peer} | {row.ratio} |", flush=True)
        except Unavailable as reason:
            print(f"| Skipped: {reason} | | | |")
        except ModuleNotFoundError as missing:
            print(f"| Skipped: {missing.name} is missing: run bench/install-peers | | | |")


def main() -> None:
    wanted = tuple(word.lower() for word in sys.argv[1:])
    every = SECTIONS | ONLY_WHEN_ASKED
    titles = [title for title in every if title.lower().startswith(wanted)] if wanted else SECTIONS
    if not titles:
        sys.exit(f"bench: choose sections from {', '.join(every)}")
    os.environ["PATH"] += os.pathsep + str(Path(__file__).parent.parent / ".peers" / "bin")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    if data := os.environ.get("QUOTH_TEST_DATA"):
        os.environ["QUOTH_TEST_DATA"] = str(Path(data).resolve())
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ |= {"QUOTH_HOME": scratch, "QUOTH_OFFLINE": "1"}
        for title in titles:
            print_section(title)


main()
