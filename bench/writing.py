"""Generation beside markovify."""

import random
import re
import statistics
from collections.abc import Iterator

import corpora
import lm
from bench import inputs
from bench.inputs import count_words
from bench.measure import Row, medians, versus


def english() -> Iterator[Row]:
    yield from _generation("Shakespeare", inputs.bard(), inputs.shakespeare())


def korean() -> Iterator[Row]:
    yield from _generation(
        "reviews, morphemes against words", inputs.review_model(), inputs.reviews()
    )
    yield _one_sentiment()


def _generation(name: str, model: lm.Model, lines: list[str]) -> Iterator[Row]:
    import markovify

    peer = markovify.Text(None, parsed_sentences=[line.split() for line in lines]).compile()
    trigrams = model.refit(order=3)
    written: dict[str, list[str]] = {}

    def ours() -> None:
        written["ours"] = [line.text for line in trigrams.generate(20_000, allow_copies=True)]

    def theirs() -> None:
        written["theirs"] = [" ".join(peer.chain.walk()) for _ in range(20_000)]

    times = medians(ours, theirs)
    each = [
        time * 1e6 / count_words(written[who]) for time, who in zip(times, written, strict=True)
    ]
    yield versus(f"Sample 1M words of trigrams: {name}", each[0], "markovify, compiled", each[1])

    many, few = medians(
        lambda: model.generate(1000), lambda: [peer.make_sentence() for _ in range(50)]
    )
    yield versus(f"Write 1,000 new lines: {name}", many, "markovify", few * 20)
    one, other = medians(model.generate, peer.make_sentence, runs=101)
    yield versus(f"Write one new line: {name}", one, "markovify", other)

    real = [line for line in lines if 8 <= len(line.split()) <= 16]
    new = (model.generate(300, seed=seed, min_words=8, max_words=16) for seed in range(5))
    varieties = (
        statistics.mean(_variety([line.text for line in some]) for some in new),
        statistics.mean(_variety(random.Random(seed).sample(real, 300)) for seed in range(5)),
    )
    yield _against_real(f"Distinct words in 300 lines: {name}", *varieties)


def _variety(lines: list[str]) -> float:
    words = re.findall(r"\w[\w']*", " ".join(lines).lower().replace("’", "'"))
    return len(set(words)) / len(words)


def _against_real(job: str, ours: float, real: float) -> Row:
    return Row(job, f"{ours:.1%}", f"real text {real:.1%}", f"{ours / real:.2f}")


def _one_sentiment() -> Row:
    """The classifier learns from the test reviews, and the writer from the training ones."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    training, test = inputs.review_files()
    rows = [row for batch in corpora.load(test).batches() for row in batch.to_pylist()]
    judge = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 3)), LogisticRegression()
    )
    judge.fit([row["text"] for row in rows], [row["label"] for row in rows])

    def halves_agree(lines: list[str]) -> float:
        split = [words for words in map(str.split, lines) if 8 <= len(words) <= 16]
        firsts = judge.predict([" ".join(words[: len(words) // 2]) for words in split])
        seconds = judge.predict([" ".join(words[len(words) // 2 :]) for words in split])
        return float((firsts == seconds).mean())

    written = [line.text for line in inputs.opened(training).generate(3000, seed=0)]
    real = list(corpora.load(training))[:20_000]
    return _against_real("Both halves of a review agree", halves_agree(written), halves_agree(real))
