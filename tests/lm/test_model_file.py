import json
import random
import signal
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xxhash

import lm
from lm.files.atomic import replacing
from lm.files.container import read_container, write_container
from tests.lm.oracle import random_corpus

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def saved(foxes, tmp_path):
    foxes.save(tmp_path / "m.quoth")
    return tmp_path / "m.quoth"


@pytest.mark.parametrize("seed", range(12))
def test_saving_and_loading_keep_the_scores(seed, tmp_path):
    chance = random.Random(seed)
    model = lm.train(
        random_corpus(seed),
        order=chance.randint(1, 6),
        smoothing=lm.options.SMOOTHINGS[seed % 6],
        tokenizer=chance.choice(["words", "chars", "whitespace"]),
        prune=chance.choice([(), (1,)]),
    )
    model.save(tmp_path / "m.quoth", keep_text=seed % 2 == 0)
    loaded = lm.load(tmp_path / "m.quoth")
    probes = random_corpus(seed + 50, words=15)
    assert np.array_equal(loaded.score(probes).log10, model.score(probes).log10)
    assert (loaded.stats(), loaded.options) == (model.stats(), model.options)
    assert loaded.complete("w1 w") == model.complete("w1 w")
    same = {"seed": 1, "allow_copies": not loaded.has_text}
    assert loaded.generate(5, **same) == model.generate(5, **same)


def test_the_text_is_saved_only_on_request_and_then_privately(foxes, saved, tmp_path):
    assert lm.load(saved).generate()[0].copied is None
    with pytest.raises(lm.LmError, match="keep-text"):
        lm.load(saved).find("fox")
    foxes.save(tmp_path / "whole.quoth", keep_text=True)
    assert lm.load(tmp_path / "whole.quoth").find("fox").count == 1
    assert (tmp_path / "whole.quoth").stat().st_mode & 0o077 == 0


def test_format_version_1_opens():
    """The file holds `red fox runs` and `red hen runs`, labelled, with text and indexes."""
    model = lm.load(FIXTURES / "version-1.quoth")
    assert model.stats().ngrams == [7, 6, 6]
    assert model.score(["Red fox runs"]).log10[0] == pytest.approx(-0.805929, abs=1e-6)
    assert model.complete("red h")[0].text == "red hen"
    assert model.generate(prefix="A", seed=1)[0].text.startswith("A ")
    assert model.find("hen").occurrences[0].labels == {"label": "bird"}
    assert model.explain("red fox runs")[0].origin.match == "Red Fox runs"
    assert model.refit(order=2, smoothing="mle").probability("fox", "red") == pytest.approx(0.5)


def test_every_truncation_and_bit_flip_is_reported(saved):
    whole = saved.read_bytes()
    chance = random.Random(1)
    damaged = [whole[:size] for size in range(0, len(whole), 37)]
    for place in [*range(24), *chance.sample(range(len(whole)), 100)]:
        flipped = whole[place] ^ 1 << chance.randrange(8)
        damaged.append(whole[:place] + bytes([flipped]) + whole[place + 1 :])
    for content in damaged:
        saved.write_bytes(content)
        with pytest.raises(lm.ModelFileError):
            lm.load(saved)
        assert saved.read_bytes() == content


def test_a_newer_format_says_so(saved):
    whole = saved.read_bytes()
    saved.write_bytes(whole[:8] + struct.pack("<I", 3) + whole[12:])
    with pytest.raises(lm.ModelFileError, match="newer Quoth"):
        lm.load(saved)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda header: header["arrays"][0].__setitem__(2, 10**18),
        lambda header: header["arrays"][0].__setitem__(1, "|O"),
        lambda header: header["arrays"][1].__setitem__(1, "<i4"),
        lambda header: header["arrays"].pop(0),
        lambda header: header["facts"].update(edges=[0, 7, 10**15]),
        lambda header: header["facts"].update(tokenizer="magic"),
        lambda header: header["facts"]["options"].update(order=10**6),
        lambda header: header.update(facts=None),
    ],
)
def test_a_wrong_header_under_a_right_checksum_is_refused(saved, spoil):
    whole = saved.read_bytes()
    length = struct.unpack_from("<I", whole, 12)[0]
    header = json.loads(whole[24 : 24 + length])
    spoil(header)
    rest = json.dumps(header, separators=(",", ":")).encode().ljust(length) + whole[24 + length :]
    saved.write_bytes(whole[:16] + struct.pack("<Q", xxhash.xxh3_64_intdigest(rest)) + rest)
    with pytest.raises(lm.ModelFileError, match="damaged"):
        lm.load(saved)


def changed(place, value):
    def spoil(array):
        array = array.copy()
        array[place] = value
        return array

    return spoil


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("keys", lambda keys: keys[::-1]),
        ("keys", changed(-1, 11 << 32 | 7)),  # a word that there is not
        ("keys", changed(-1, 18 << 32)),  # its own parent
        ("keys", changed(8, 1 << 32 | 3)),  # twice the same
        ("keys", changed(3, -(1 << 32) + 4)),
        ("log10", changed(9, np.nan)),
        ("log10", changed(9, 3)),
        ("backoff", changed(4, np.inf)),
        ("counts", changed(4, -1)),
        ("suffixes", changed(-1, 18)),
        ("suffixes", changed(-1, -1)),
        ("suffixes", changed(-1, 3)),
        ("counts", np.zeros_like),
        ("suffixes", lambda suffixes: suffixes[:-1]),
        ("vocabulary", changed(0, ord("x"))),
        ("vocabulary", changed(7, ord("\t"))),
        ("capitals.uses", lambda uses: np.append(uses, uses)),
        ("lexicon.words", changed(0, 99)),
        ("lexicon.counts", lambda counts: counts[1:]),
        ("text.ids", changed(0, 7)),
        ("text.ids", changed(0, -1)),
        ("text.ids", changed(-1, 3)),
        ("text.suffix_array", changed(0, 99)),
        ("labels.label", changed(0, 5)),
        ("labels.label", lambda codes: codes[1:]),
    ],
)
def test_arrays_that_disagree_under_a_right_checksum_are_refused(tmp_path, name, spoil):
    facts, arrays = read_container(FIXTURES / "version-1.quoth", mapped=False)
    write_container(tmp_path / "m.quoth", facts, arrays, private=False)
    assert lm.load(tmp_path / "m.quoth").order == 3
    write_container(tmp_path / "m.quoth", facts, arrays | {name: spoil(arrays[name])}, False)
    with pytest.raises(lm.ModelFileError, match="damaged"):
        lm.load(tmp_path / "m.quoth")


def test_any_index_travels_with_the_text(tmp_path):
    model, built = lm.train(["red fox"]), {"lengths": np.array([3, 3], np.uint16)}
    for owner in (model.fit.text, model.fit.backoff):
        owner.indexes.get("words", lambda: built, all)
    model.save(tmp_path / "bare.quoth")
    assert "words" not in lm.load(tmp_path / "bare.quoth").fit.backoff.indexes
    model.save(tmp_path / "m.quoth", keep_text=True)
    fit = lm.load(tmp_path / "m.quoth").fit
    for owner in (fit.text, fit.backoff):
        assert owner.indexes.get("words", dict, all)["lengths"].tolist() == [3, 3]
        with pytest.raises(lm.ModelFileError, match="index 'words'"):
            owner.indexes.get("words", dict, lambda stored: len(stored["others"]))


def test_a_terminated_save_leaves_nothing(tmp_path):
    script = """if True:
        import lm, signal, sys
        stop = lambda *_: signal.raise_signal(signal.SIGTERM)
        lm.train(["red fox"]).save(sys.argv[1], progress=stop)
    """
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "m.arpa"], check=False)
    assert (done.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


def test_a_save_removes_what_a_killed_one_left_but_not_what_another_is_writing(foxes, tmp_path):
    target = tmp_path / "m.arpa"
    (tmp_path / ".m.arpa.0123abcd.part").write_text("half a model")
    with replacing(target) as other:
        other.write(b"the later one")
        other.flush()
        foxes.save(target)
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "the later one")


def test_saving_replaces_a_model_but_no_other_file(foxes, saved, tmp_path):
    saved.chmod(0o640)
    link = tmp_path / "link.quoth"
    link.symlink_to(saved)
    foxes.refit(order=2).save(link)
    assert (lm.load(saved).order, saved.stat().st_mode & 0o777) == (2, 0o640)
    diary = tmp_path / "diary.quoth"
    diary.write_text("dear diary")
    with pytest.raises(lm.LmError, match="not a model"):
        foxes.save(diary)
    assert diary.read_text() == "dear diary"


def test_a_cancelled_save_leaves_the_old_file_and_nothing_else(foxes, tmp_path):
    target = tmp_path / "m.arpa"
    foxes.save(target)
    before = target.read_bytes()

    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        foxes.refit(order=2).save(target, progress=cancel)
    assert (target.read_bytes(), list(tmp_path.iterdir())) == (before, [target])
