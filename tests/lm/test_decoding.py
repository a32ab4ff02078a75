import multiprocessing
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import lm
from tests.lm.oracle import Naive, random_corpus
from tests.lm.test_arpa import HAND_MADE

ODD_LINES = [
    "",
    "  w1\tw2\rw3\0w0\nw1 ",
    'W1, "w2" w3\'s (w0)... ‿ x‿y',
    "w1\u3000w2\u00a0w0\u200bw1 \ud800 ΟΔΟΣ İ",
    "<s> w1 <unk> w2 </s>",
    "w1 </s> <s>",
]


def by_word(model, line):
    state, total = model.start(), 0.0
    for word in line.split():
        log10, state = model.advance(state, word)
        total += log10
    return total + model.end(state)


@pytest.mark.parametrize("seed", range(12))
def test_a_word_at_a_time_follows_the_textbook(seed):
    lines, probes = random_corpus(seed), random_corpus(seed + 50, words=15)
    options = {"order": 1 + seed % 5, "smoothing": ["kneser-ney", "witten-bell"][seed % 2]}
    options["prune"] = [(0,), (0, 1)][seed % 3 == 0 and options["order"] > 1]
    model, naive = lm.train(lines, tokenizer="whitespace", **options), Naive(lines, **options)
    # The first are found by searching, and the later ones through tables.
    for line in probes:
        assert by_word(model, line) == pytest.approx(np.log10(naive.line(line)).sum(), abs=1e-5)


@pytest.mark.parametrize("seed", range(18))
def test_the_step_and_the_bulk_walk_agree(seed):
    chance = random.Random(seed)
    model = lm.train(
        [*random_corpus(seed), *ODD_LINES[:4]],
        order=1 + seed % 5,
        smoothing=lm.options.SMOOTHINGS[seed % 6],
        tokenizer=["words", "chars", "whitespace"][seed // 6],
    )
    ends = {"start": chance.random() < 0.5, "end": chance.random() < 0.5}
    probes = [*ODD_LINES, *random_corpus(seed + 50, sentences=20, words=15)]
    bulk = model.score(iter(probes), **ends)
    for name in ("log10", "tokens", "oov", "log10_known"):
        one_by_one = [getattr(model.score([line], **ends), name)[0] for line in probes]
        assert one_by_one == pytest.approx(getattr(bulk, name).tolist(), abs=1e-4)
    by_token = [sum(one.log10 for one in line) for line in model.score_tokens(probes, **ends)]
    assert by_token == pytest.approx(bulk.log10.tolist(), abs=1e-4)


def test_the_step_backs_off_past_a_missing_suffix(tmp_path):
    (tmp_path / "m.arpa").write_text(HAND_MADE)
    chance = random.Random(0)
    lines = ["a b c", *(" ".join(chance.choices("abc", k=8)) for _ in range(30))]
    model = lm.load(tmp_path / "m.arpa")
    assert [by_word(model, line) for line in lines] == pytest.approx(model.score(lines).log10)


def test_a_word_is_as_a_person_writes_it():
    model = lm.train(['"Red fox," she said.', "Red hen runs."])
    assert by_word(model, '"Red fox," she said.') == pytest.approx(
        model.score('"red fox," she said.').log10[0]
    )
    assert ["Red" in model, "runs." in model, "</s>" in model] == [True] * 3
    assert [word in model for word in ("zebra", "fox!", "<unk>", "", None)] == [False] * 5
    state = model.advance(model.start(), "red")[1]
    assert model.advance(state, "</s>")[0] == model.end(state)
    assert model.advance(state, "") == model.advance(state, "zebra")


def test_histories_that_end_alike_share_a_state(foxes):
    def after(text):
        state = foxes.start()
        for word in text.split():
            state = foxes.advance(state, word)[1]
        return state

    assert len({after("red fox runs"), after("hen zebra fox runs"), after("red hen runs")}) == 2


def test_the_start_and_the_end_can_be_left_out(foxes):
    chance = foxes.probability
    inner = chance("fox") * chance("runs", "fox")
    scores = foxes.score(["fox runs"], start=False, end=False)
    assert (10 ** scores.log10[0], scores.tokens[0]) == (pytest.approx(inner), 2)
    assert 10 ** foxes.advance(foxes.start(in_sentence=True), "fox")[0] == chance("fox")


def test_markers_around_a_line_are_its_start_and_end():
    model = lm.train(random_corpus(0), tokenizer="whitespace")
    marked = model.score(["<s> w1 w0 </s>", "<s> w1 w0", "w1 w0 </s>"], start=False, end=False)
    ends = [(True, True), (True, False), (False, True)]
    plain = [model.score("w1 w0", start=start, end=end).log10[0] for start, end in ends]
    assert marked.log10.tolist() == pytest.approx(plain)


@pytest.mark.parametrize("name", ["m.quoth", "m.arpa"])
def test_a_saved_model_pickles_by_its_path(tmp_path, monkeypatch, name):
    lines = random_corpus(1, sentences=300)
    monkeypatch.chdir(tmp_path)
    lm.train(lines).save(name)
    model = lm.load(name, tokenizer="words")
    monkeypatch.chdir(tmp_path.parent)
    pickled, wanted = pickle.dumps(model), model.score(lines).log10.tolist()
    assert len(pickled) < 500
    assert pickle.loads(pickled).score(lines).log10.tolist() == wanted

    lm.train(["another text"]).save(tmp_path / name)
    assert pickle.loads(pickle.dumps(model)).score(lines).log10.tolist() == wanted
    with pytest.raises(lm.ModelFileError, match="has changed"):
        pickle.loads(pickled)


def test_any_model_pickles_whole(foxes):
    foxes.complete("red ")
    copy = pickle.loads(pickle.dumps(foxes))
    assert copy.generate(3, seed=1) == foxes.generate(3, seed=1)
    assert copy.find("hen").count == 1
    mixed = lm.mix([foxes, lm.train(["blue hen"])], [1, 1])
    copy = pickle.loads(pickle.dumps(mixed))
    assert (copy.perplexity("red hen"), len(copy.fit.parts)) == (mixed.perplexity("red hen"), 2)


def test_a_pool_of_processes_scores(foxes, tmp_path):
    foxes.save(tmp_path / "m.quoth")
    model, lines = lm.load(tmp_path / "m.quoth"), ["red fox", "hen runs", "zebra"]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(model.perplexity, lines, 1) == list(map(model.perplexity, lines))


def test_an_open_model_keeps_its_answers_when_its_file_is_overwritten(tmp_path):
    """In a process of its own, since the failure is a bus error."""
    lm.train(random_corpus(2, sentences=2000, words=200)).save(tmp_path / "m.quoth")
    script = """if True:
        import pathlib, sys, lm, lm.files.container
        path = pathlib.Path(sys.argv[1])
        wanted, models = lm.load(path).perplexity("w150 w3"), [lm.load(path)]
        lm.files.container.fits_in_memory = lambda size: False
        models.append(lm.load(path))
        for content in (bytes(path.stat().st_size), b""):
            path.write_bytes(content)
            assert [model.perplexity("w150 w3") for model in models] == [wanted] * 2
    """
    subprocess.run([sys.executable, "-c", script, tmp_path / "m.quoth"], check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["m.quoth"]


@pytest.mark.parametrize("state", [10**9, -2])
def test_a_state_that_the_model_cannot_have_given_is_refused(foxes, state):
    with pytest.raises(lm.OptionError, match="no state of this model"):
        foxes.advance(state, "red")
    with pytest.raises(lm.OptionError, match="no state of this model"):
        foxes.end(state)
