"""KenLM as the oracle. These skip where it is not installed; bench/install-peers installs it."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import lm
from bench.decoding import LABELS, as_spoken, decoder_in_the_manual, noisy_logits
from tests.lm.test_arpa import OTHERS_FILES

kenlm = pytest.importorskip("kenlm")


def lmplz(lines, path, *arguments):
    if not shutil.which("lmplz"):
        pytest.skip("lmplz is not on the PATH")
    command = ["lmplz", "-S", "300M", "-T", str(path.parent), "--arpa", str(path), *arguments]
    subprocess.run(command, input="\n".join([*lines, ""]).encode(), capture_output=True, check=True)
    return kenlm.Model(str(path))


def assert_same_scores(model, peer, lines):
    scores = model.score(lines)
    theirs = np.array([peer.score(" ".join(tokens)) for tokens in model.tokenize(lines)])
    assert scores.log10 == pytest.approx(theirs, rel=1e-5)
    assert scores.perplexity == pytest.approx(10 ** (-theirs.sum() / scores.tokens.sum()), rel=2e-6)


@pytest.mark.parametrize(("order", "prune"), [(2, ""), (3, ""), (4, ""), (5, ""), (4, "0 1 2")])
def test_held_out_perplexity_on_the_reviews(reviews_2017, tmp_path, order, prune):
    training, held_out = reviews_2017[:150_000], reviews_2017[150_000:]
    peer = lmplz(
        training, tmp_path / "k.arpa", "-o", str(order), "--prune", *(prune or "0").split()
    )
    thresholds = [int(threshold) for threshold in prune.split()]
    model = lm.train(training, order=order, tokenizer="whitespace", prune=thresholds)
    assert_same_scores(model, peer, held_out)


@pytest.mark.parametrize("prune", ["0", "0 0 1", "0 1 3", "1"])
def test_shakespeare_and_what_lmplz_wrote(bard_lines, tmp_path, prune):
    training, held_out = [*bard_lines[:12_000], "lastword"], bard_lines[12_000:13_000]
    peer = lmplz(training, tmp_path / "k.arpa", "-o", "4", "--prune", *prune.split())
    thresholds = [int(threshold) for threshold in prune.split()]
    model = lm.train(training, order=4, tokenizer="whitespace", prune=thresholds)
    theirs = lm.load(tmp_path / "k.arpa")
    assert model.stats().ngrams == theirs.stats().ngrams
    assert_same_scores(model, peer, held_out)
    assert_same_scores(theirs, peer, held_out)
    assert theirs.generate(prefix="My lord", seed=1)[0].text.startswith("My lord")


@pytest.mark.parametrize(
    "options",
    [
        {"order": 1},
        {"order": 5},
        {"prune": [0, 1]},
        {"max_ngrams": 9000},
        {"max_ngrams": 4000, "order": 4},
        {"min_count": 2},
        {"label": "Juliet"},
        {"smoothing": "add-k"},
        {"smoothing": "interpolated"},
        {"smoothing": "witten-bell"},
    ],
    ids=str,
)
def test_an_export_scores_the_same_in_kenlm(romeo, bard_lines, tmp_path, options):
    model = romeo.refit(**options)
    model.save(tmp_path / "q.arpa")
    assert_same_scores(model, kenlm.Model(str(tmp_path / "q.arpa")), bard_lines[::100])


@pytest.mark.parametrize("name", OTHERS_FILES)
def test_other_programs_files(tmp_path, name):
    (tmp_path / "m.arpa").write_text(OTHERS_FILES[name])
    model, peer = lm.load(tmp_path / "m.arpa"), kenlm.Model(str(tmp_path / "m.arpa"))
    lines = ["blue", "blue jay", "Blue jay.", "blue owl jay", "the <unk> <UNK> jay", ""]
    assert model.score(lines).log10 == pytest.approx(list(map(peer.score, lines)))
    words = ["blue", "owl", "<unk>", "<UNK>", "<s>", "</s>"]
    assert [word in model for word in words] == [word in peer for word in words]


def test_a_word_at_a_time_and_open_ends(bard_lines, tmp_path):
    peer = lmplz(bard_lines[:5000], tmp_path / "k.arpa", "-o", "4", "--prune", "0", "0", "1")
    model, lines = lm.load(tmp_path / "k.arpa"), bard_lines[4900:5100]
    for line in lines:
        state, ours = model.start(), []
        for word in line.split():
            log10, state = model.advance(state, word)
            ours.append(log10)
        theirs = [log10 for log10, _, _ in peer.full_scores(line)]
        assert [*ours, model.end(state)] == pytest.approx(theirs, abs=1e-5)
    for start, end in [(False, False), (False, True), (True, False)]:
        theirs = [peer.score(line, bos=start, eos=end) for line in lines]
        assert model.score(lines, start=start, end=end).log10 == pytest.approx(theirs, rel=1e-5)


def test_the_manuals_decoder_needs_no_kenlm_and_agrees_with_it(bard_lines, tmp_path):
    pyctcdecode = pytest.importorskip("pyctcdecode")
    spoken = as_spoken(bard_lines[:3000])
    lm.train(spoken[:-8], tokenizer="whitespace").save(tmp_path / "model.arpa")
    recordings = noisy_logits(spoken[-8:])
    np.savez(tmp_path / "recordings.npz", *recordings)
    script = [
        "import sys, numpy; sys.modules['kenlm'] = None",
        f"labels = {LABELS}",
        "logits, *others = numpy.load('recordings.npz').values()",
        decoder_in_the_manual(),
        "for logits in others: print(decoder.decode(logits))",
    ]
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(script)], cwd=tmp_path, capture_output=True, check=True
    )
    with_kenlm = pyctcdecode.build_ctcdecoder(LABELS, str(tmp_path / "model.arpa"))
    transcripts = done.stdout.decode().splitlines()
    assert transcripts == list(map(with_kenlm.decode, recordings))
    assert transcripts != list(map(pyctcdecode.build_ctcdecoder(LABELS).decode, recordings))


def test_an_export_steers_pyctcdecode(tmp_path):
    pyctcdecode = pytest.importorskip("pyctcdecode")
    labels = ["", " ", *"abcdefghijklmnopqrstuvwxyz"]
    logits = np.full((7, len(labels)), -20.0)
    for frame, letter in enumerate("red fax"):
        logits[frame, labels.index(letter)] = -0.5
    logits[5, labels.index("o")] = -1.0
    lm.train(["Red fox runs.", "Red hen runs."]).save(tmp_path / "q.arpa")
    assert pyctcdecode.build_ctcdecoder(labels).decode(logits) == "red fax"
    assert (
        pyctcdecode.build_ctcdecoder(labels, str(tmp_path / "q.arpa")).decode(logits) == "red fox"
    )
