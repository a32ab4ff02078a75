"""A word at a time, speech decoding and filtering, beside KenLM."""

import json
import logging
import re
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

import lm
from bench import inputs
from bench.against_kenlm import require_kenlm
from bench.measure import QUOTH, Row, medians, run, versus

LABELS = ["", " ", "'", *"abcdefghijklmnopqrstuvwxyz"]
_MANUAL = Path(__file__).parent.parent / "docs" / "kenlm.md"
_KENLM_FILTER = """
import json, sys, kenlm
model = kenlm.Model("decoding/k.bin")
with open(sys.stdout.fileno(), "wb") as kept:
    for record in open(sys.argv[1], "rb"):
        log10 = tokens = 0
        for line in json.loads(record)["text"].split("\\n"):
            log10 += model.score(line)
            tokens += len(line.split()) + 1
        if 10 ** (-log10 / tokens) <= 200:
            kept.write(record)
"""


@cache
def _review_models() -> None:
    """Leaves q.quoth and k.bin, the same trigram model, in a folder of their own."""
    require_kenlm()
    Path("decoding").mkdir(exist_ok=True)
    model = lm.train(inputs.review_tokens().training, tokenizer="whitespace")
    model.save("decoding/q.quoth")
    model.save("decoding/k.arpa")
    run("build_binary", "probing", "decoding/k.arpa", "decoding/k.bin")


def one_word() -> Iterator[Row]:
    import kenlm

    _review_models()
    model, peer = lm.load("decoding/q.quoth"), kenlm.Model("decoding/k.bin")
    lines = inputs.review_tokens().test[:3000]
    words = " ".join(lines).split()

    def ours() -> None:
        state = model.start()
        for word in words:
            _, state = model.advance(state, word)

    def theirs() -> None:
        state = kenlm.State()
        peer.BeginSentenceWrite(state)
        for word in words:
            following = kenlm.State()
            peer.BaseScore(state, word, following)
            state = following

    seconds, peers_seconds = (1000 * total / len(words) for total in medians(ours, theirs))
    yield versus("Advance 1,000 words", seconds, "kenlm", peers_seconds)
    stepped, walked = medians(
        lambda: [model.score([line]) for line in lines],
        lambda: [model.score(iter([line])) for line in lines],
    )
    yield versus("Score one sentence", stepped / len(lines), "the bulk walk", walked / len(lines))


def as_spoken(sentences: list[str]) -> list[str]:
    spoken = (re.findall(r"[a-z']+", sentence.lower()) for sentence in sentences)
    return [" ".join(words) for words in spoken if 3 <= len(words) <= 15]


def noisy_logits(sentences: list[str]) -> list[np.ndarray]:
    """As a poor acoustic model might hear them: a frame for each letter, then a blank."""
    random = np.random.default_rng(0)
    recordings = []
    for sentence in sentences:
        heard = [label for letter in sentence for label in (LABELS.index(letter), 0)]
        logits = random.normal(0, 1.5, (len(heard), len(LABELS)))
        logits[np.arange(len(heard)), heard] += 7
        recordings.append(logits)
    return recordings


def decoder_in_the_manual() -> str:
    return re.findall(r"```python\n(.*?)```", _MANUAL.read_text("utf-8"), re.DOTALL)[0]


def pyctcdecode() -> Iterator[Row]:
    from pyctcdecode import build_ctcdecoder

    logging.getLogger("pyctcdecode").setLevel(logging.ERROR)
    spoken = as_spoken(inputs.shakespeare())
    lm.train(spoken[:-30], tokenizer="whitespace").save("model.arpa")
    recordings = noisy_logits(spoken[-30:])
    names = {"labels": LABELS, "logits": recordings[0], "print": str}
    exec(decoder_in_the_manual(), names)
    decoders = names["decoder"], build_ctcdecoder(LABELS, "model.arpa")

    def decode(decoder: object) -> list[str]:
        return list(map(decoder.decode, recordings))

    assert decode(decoders[0]) == decode(decoders[1])
    ours, theirs = medians(*(partial(decode, decoder) for decoder in decoders), runs=3)
    yield versus("Decode 30 sentences with pyctcdecode", ours, "with kenlm", theirs)


def filtering() -> Iterator[Row]:
    _review_models()
    lines = inputs.review_tokens().test * 12
    for name, size in (("one line", 1), ("20 lines", 20)):
        texts = ("\n".join(lines[first : first + size]) for first in range(0, len(lines), size))
        records = (
            json.dumps({"id": n, "text": t}, ensure_ascii=False) for n, t in enumerate(texts)
        )
        path = Path("decoding/records.jsonl")
        path.write_text("\n".join([*records, ""]), "utf-8")
        ours = partial(run, QUOTH, "filter", "decoding/q.quoth", path, "--max-perplexity", 200)
        theirs = partial(run, sys.executable, "-c", _KENLM_FILTER, path)
        assert ours() == theirs()
        seconds, peers_seconds = medians(ours, theirs, runs=3)
        job = f"Filter {path.stat().st_size / 1e6:.0f} MB of JSON Lines, {name} a record"
        yield versus(job, seconds, "json.loads + kenlm", peers_seconds)
