"""Fixing beside kiwipiepy and symspellpy, and classifying beside scikit-learn."""

import random
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path

import numpy as np

import corpora
import lm
from bench import inputs
from bench.completion import typing_test
from bench.measure import QUOTH, Row, duration, medians, run, seconds, versus
from lm.classifying.classifier import Classifier
from lm.classifying.examples import Examples

_SHORTEST_LONGER_WORD = 4


def spacing() -> Iterator[Row]:
    from kiwipiepy import Kiwi

    training, test = inputs.review_files()
    # Spacing is learned from characters, so this need not wait for Okt.
    model, kiwi = lm.train(corpora.load(training), tokenizer="words"), Kiwi()
    # Well spaced: ten characters or more, of which a fifth are spaces.
    right = [x for x in corpora.load(test) if 5 * x.count(" ") >= len(x) >= 10][:10_000]
    typed = [line.replace(" ", "") for line in right]
    learning = seconds(lambda: model.fix(typed[:1]))
    loading = seconds(lambda: kiwi.space(typed[0]))
    ours: list[str] = []
    theirs: list[str] = []
    our_time, their_time = medians(
        lambda: ours.extend(one.text for one in model.fix(typed)),
        lambda: theirs.extend(kiwi.space(typed)),
        runs=1,
    )
    job = f"Korean spacing, {len(right):,} reviews"
    scores = _f1_of_spaces(right, ours), _f1_of_spaces(right, theirs)
    yield Row(f"{job}: F1", f"{scores[0]:.3f}", f"kiwipiepy {scores[1]:.3f}")
    yield versus(f"{job}: time", our_time, "kiwipiepy", their_time)
    yield versus(
        f"{job}: with the first call", our_time + learning, "kiwipiepy", their_time + loading
    )


def _f1_of_spaces(right: Sequence[str], found: Sequence[str]) -> float:
    def spaces(lines: Sequence[str]) -> set[tuple[int, int]]:
        return {
            (number, place)
            for number, line in enumerate(lines)
            for place in accumulate(map(len, line.split()[:-1]))
        }

    wanted, given = spaces(right), spaces(found)
    return 2 * len(wanted & given) / (len(wanted) + len(given))


def slips(training: list[str] | None = None, right: list[str] | None = None) -> Iterator[Row]:
    from symspellpy import SymSpell, Verbosity

    if training is None or right is None:
        training, right = typing_test()
    chance = random.Random(0)
    typed = [
        re.sub(rf"\w{{{_SHORTEST_LONGER_WORD},}}", lambda word: _mistyped(word[0], chance), line)
        for line in right
    ]
    model, symspell = lm.train(training), SymSpell()
    for word, count in Counter(" ".join(training).split()).items():
        symspell.create_dictionary_entry(word, count)

    def by_word(line: str) -> str:
        found = (symspell.lookup(w, Verbosity.TOP, include_unknown=True) for w in line.split())
        return " ".join(suggestions[0].term for suggestions in found)

    def by_line(line: str) -> str:
        return str(symspell.lookup_compound(line, 2)[0].term)

    ours = _mended_and_harmed(right, typed, [one.text for one in model.fix(typed)])
    job = f"English slips, {inputs.count_words(right):,} words"
    for name, peer in (("lookup", by_word), ("lookup_compound", by_line)):
        theirs = _mended_and_harmed(right, typed, list(map(peer, typed)))
        yield Row(f"{job}: mended, harmed", ours, f"symspellpy's {name} {theirs}")
        times = medians(lambda: model.fix(typed), lambda peer=peer: list(map(peer, typed)), runs=3)
        yield versus(f"{job}: time", times[0], f"symspellpy's {name}", times[1])


def _mistyped(word: str, chance: random.Random) -> str:
    """15% get a letter left out, added or changed, or two swapped."""
    typed = word if chance.random() >= 0.15 else None
    while typed is None:
        place, letter = chance.randrange(len(word)), chance.choice(string.ascii_lowercase)
        before, own, after = word[:place], word[place], word[place + 1 :]
        slip = chance.choice(
            [after, letter + own + after, letter + after, after[:1] + own + after[1:]]
        )
        typed = before + slip if before + slip != word else None
    return typed


def _mended_and_harmed(right: Sequence[str], typed: Sequence[str], fixed: Sequence[str]) -> str:
    outcomes: Counter[tuple[bool, bool]] = Counter()  # by whether it was right before, and after
    for meant, before, after in zip(
        *(map(str.split, x) for x in (right, typed, fixed)), strict=True
    ):
        blocks = SequenceMatcher(None, meant, after, autojunk=False).get_matching_blocks()
        kept = {place for first, _, size in blocks for place in range(first, first + size)}
        outcomes.update((word == before[place], place in kept) for place, word in enumerate(meant))
    mended = outcomes[False, True] / (outcomes[False, True] + outcomes[False, False])
    harmed = outcomes[True, False] / (outcomes[True, False] + outcomes[True, True])
    return f"{mended:.1%}, {harmed:.2%}"


def classifying() -> Iterator[Row]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    files = inputs.review_files()
    training, test = (Examples.read([("", corpora.load(file))], None) for file in files)
    right = np.array(test.names).take(test.labels)
    peer = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 4), min_df=2, sublinear_tf=True),
        LogisticRegression(C=10, solver="liblinear"),
    )
    ours, theirs = [], []
    labels = np.array(training.names).take(training.labels)
    our_time, their_time = medians(
        lambda: ours.extend(Classifier(training).classify(test.sentences)),
        lambda: theirs.extend(peer.fit(training.sentences, labels).predict(test.sentences)),
        runs=1,
    )
    is_right = right == [one.label for one in ours]
    job = "Classify 50,000 reviews"
    yield Row(
        f"{job}: accuracy", f"{is_right.mean():.1%}", f"scikit-learn {(right == theirs).mean():.1%}"
    )
    yield versus(f"{job}, learning included", our_time, "scikit-learn", their_time)
    sure = np.array([one.probability for one in ours])
    error = np.abs(np.bincount((20 * sure).astype(int), sure - is_right)).sum() / len(sure)
    yield Row(f"{job}: expected calibration error", f"{error:.1%}")
    Path("asked.txt").write_text("\n".join(test.sentences), encoding="utf-8")
    whole = seconds(lambda: run(QUOTH, "classify", files[0], "asked.txt"))
    yield Row(f"{job}: `quoth classify`, with nothing cached", duration(whole))
