import numpy as np
import pytest

import lm
from tests.lm.oracle import random_corpus
from tests.lm.test_smoothing import assert_sums_to_one

MAIL = ["Please send Dana the invoice today.", "The invoice is late, Dana.", "Send the slides."]


@pytest.mark.parametrize("keep_text", [False, True])
@pytest.mark.parametrize("tokenizer", ["words", "chars"])
def test_adding_text_is_training_on_all_of_it(tmp_path, tokenizer, keep_text):
    old, new = [*random_corpus(1), "ask dana"], random_corpus(2, words=20) + MAIL
    lm.train(old, order=4, tokenizer=tokenizer).save(tmp_path / "old.quoth", keep_text=keep_text)
    lm.load(tmp_path / "old.quoth").add(new).save(tmp_path / "added.quoth")
    lm.train(old + new, order=4, tokenizer=tokenizer).save(tmp_path / "all.quoth")
    assert (tmp_path / "added.quoth").read_bytes() == (tmp_path / "all.quoth").read_bytes()


def test_text_cannot_be_added_where_counts_were_dropped(tmp_path):
    pruned = lm.train(random_corpus(1), prune=[0, 1])
    for name in ("m.quoth", "m.arpa"):
        pruned.save(tmp_path / name)
        with pytest.raises(lm.LmError, match=r"pruned|no counts"):
            lm.load(tmp_path / name).add(MAIL)


def test_a_mixture_is_the_weighted_sum_and_sums_to_one():
    texts = random_corpus(1)[:-1], random_corpus(2, words=20)
    parts = [lm.train(texts[0], order=3), lm.train(texts[1], order=2)]
    mixed = lm.mix(parts, [70, 30])
    first, second, both = (
        np.array([(10**t.log10, t.oov) for line in model.score_tokens(texts[0]) for t in line])
        for model in (*parts, mixed)
    )
    expected = 0.7 * first[:, 0] + 0.3 * second[:, 0] * (1 - second[:, 1])
    assert both[:, 0] == pytest.approx(expected, rel=1e-5)
    assert_sums_to_one(mixed)


def test_three_lines_of_ones_own_show_in_a_mixture_with_shakespeare(romeo, tmp_path):
    mixed = lm.mix([romeo, lm.train(MAIL)], [0.7, 0.3])
    mixed.save(tmp_path / "m.quoth")
    for model in (mixed, lm.load(tmp_path / "m.quoth")):
        assert model.complete("send the in")[0].text == "send the invoice"
        assert model.complete("wherefore art th")[0].text == "wherefore art thou"
        written = " ".join(line.text for line in model.generate(100, seed=1))
        assert "Dana" in written
        assert "Romeo" in written
    assert lm.combine([romeo, lm.train(MAIL)]).stats().sentences == romeo.stats().sentences + 3


def test_mixture_weights_are_learned_from_a_sample():
    parts = [lm.train(["a"] * 500, order=1), lm.train(["b"] * 500, order=1)]
    learned = lm.mix(parts, sample=["a"] * 8 + ["b"] * 2).stats().weights
    assert learned == pytest.approx([0.8, 0.2], abs=0.01)


def test_what_cannot_be_mixed_is_refused(foxes):
    with pytest.raises(lm.LmError, match="different tokenizers"):
        lm.mix([foxes, lm.train(MAIL, tokenizer="chars")], [1, 1])
    with pytest.raises(lm.LmError, match="not probabilities"):
        lm.mix([foxes, foxes.refit(smoothing="stupid-backoff")], [1, 1])
    with pytest.raises(lm.OptionError, match="2 weights"):
        lm.mix([foxes, foxes], [1])
