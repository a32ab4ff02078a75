from collections import Counter

import numpy as np
import pytest

import lm
from lm.options import SMOOTHINGS
from tests.lm.oracle import random_corpus

LINES = ["the red fox ran home", "the old dog ran off", "a red dog sat"]


def test_a_model_remembers_whether_its_order_or_smoothing_was_asked_for(tmp_path):
    plain, asked = lm.train(LINES, min_count=1), lm.train(LINES, order=3)
    assert (plain.fit.is_chosen, asked.fit.is_chosen) == (False, True)
    assert plain.options == asked.options
    assert plain.refit(order=3).fit.backoff is plain.fit.backoff
    both = asked.refit(smoothing="kneser-ney")
    assert both.refit(order=None).fit.is_chosen
    assert not both.refit(order=None, smoothing=None).fit.is_chosen
    assert not lm.train(LINES, order=2).refit(order=None).fit.is_chosen
    assert lm.train(LINES, k=2).fit.is_chosen
    for model in (plain, asked):
        model.save(tmp_path / "m.quoth")
        made = [
            lm.load(tmp_path / "m.quoth"),
            model.refit(prune=(0, 1)),
            model.add(["a cat sat"]),
            lm.combine([model, plain]),
            lm.mix([plain, model], [1, 1]),
        ]
        assert {other.fit.is_chosen for other in made} == {model.fit.is_chosen}


def test_a_mixture_holds_each_text_once():
    model, other = lm.train(LINES), lm.train(["a cat sat"])
    mixed = lm.mix([model, lm.train(LINES, order=2), other], [1, 1, 1])
    assert len(mixed.fit.text) == 4
    assert lm.mix([model, other], [1, 1]).refit(order=3).fit.is_chosen
    assert mixed.find("red fox").count == 1


def table(model):
    orders = range(1, model.order + 1)
    return {(*n.tokens,): (n.count, round(n.log10, 5)) for k in orders for n in model.ngrams(k)}


def counted(lines, orders):
    rows = [["<s>", *line.split(), "</s>"] for line in lines]
    return Counter(tuple(r[i : i + n]) for r in rows for n in orders for i in range(len(r) - n + 1))


@pytest.mark.parametrize("smoothing", [name for name in SMOOTHINGS if name != "interpolated"])
@pytest.mark.parametrize("orders", [(1, 2, 3), (3,), (3, 1)])
def test_counts_give_the_model_that_their_text_gives(smoothing, orders):
    lines = [line for line in random_corpus(1, 200, 30) if line]
    expected = table(lm.train(lines, tokenizer="whitespace", smoothing=smoothing))
    assert table(lm.train(counted(lines, orders), smoothing=smoothing)) == expected


@pytest.mark.parametrize(
    "options",
    [{"order": 2}, {"prune": (0, 1, 2)}, {"min_count": 9}, {"vocabulary": ["w1", "w2", "new"]}],
)
def test_options_apply_to_counts_as_to_text(options):
    lines = random_corpus(2, 200, 30)
    expected = table(lm.train(lines, tokenizer="whitespace", **options))
    listed = [f"{' '.join(ngram)}\t{count}" for ngram, count in counted(lines, (1, 2, 3)).items()]
    assert table(lm.train(listed, counts=True, **options)) == expected


def test_a_list_of_words_with_counts_past_32_bits():
    model = lm.train({"the": 30 * 10**9, "Fox": 10 * 10**9}, smoothing="mle")
    assert (model.order, model.probability("Fox")) == (1, pytest.approx(0.25))
    assert [note.split()[0] for note in model.notes] == ["divided", "no"]


@pytest.mark.parametrize("bad", ["red fox", "red\t-1", "red\t1.5", "7", "red,3", "red\t1999\t3"])
def test_a_line_that_is_no_count_is_named(bad):
    with pytest.raises(lm.LmError, match="line 4 of the counts"):
        lm.train(["ngram\tcount", "a b\t2\r", "", bad], counts=True)


def test_every_listed_word_is_known_and_no_other():
    model = lm.train(["The red fox, the old dog."], vocabulary=["the", "Fox", "owl", "<unk>"])
    words = {"the", "fox", "owl", "‿,", "‿.", "<unk>", "<s>", "</s>"}
    assert set(model.fit.codec.vocabulary.names) == words
    assert model.ngram(["the", "<unk>", "<unk>"]).count == 1
    assert 0 < model.probability("owl", "the") < model.probability("fox", "the")
    assert model.fit.backoff.distribution([3]).sum() == pytest.approx(1)
    with pytest.raises(lm.OptionError, match="cannot go with"):
        model.refit(min_count=2)


def test_lists_of_tokens_are_taken_as_they_stand():
    lines = ["The fox , ran", "the Fox ran ."]
    model = lm.train(line.split() for line in lines)
    assert table(model) == table(lm.train(lines, tokenizer="whitespace"))
    assert np.array_equal(model.score([x.split() for x in lines]).log10, model.score(lines).log10)
    for bad in (["New York"], [1, 2], None):
        with pytest.raises(lm.OptionError):
            lm.train([bad])


def test_another_toolkits_markers_are_read_as_markers():
    marked = ["<s> a <unk> b </s>", " <s>\t<UNK> <unk> </s>\r", "<s> </s>", "a<unk> <s> b"]
    model = lm.train(marked, tokenizer="whitespace", order=2)
    assert {(*ngram.tokens,): ngram.count for ngram in model.ngrams(1)} == {
        ("<s>",): 4,
        ("</s>",): 4,
        ("<unk>",): 3,
        ("b",): 2,
        ("a",): 1,
        ("a<unk>",): 1,
        ("\\<s>",): 1,
    }
    assert [note.split()[0] for note in model.notes[:2]] == ["took", "took"]


def test_marked_text_scores_the_same_here_and_in_kenlm(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    lines = ["<s> a <unk> flew off </s>", "<s> a crow flew in </s>", "<s> one <unk> sat </s>"]
    model = lm.train(lines, tokenizer="whitespace")
    model.save(tmp_path / "m.arpa")
    expected = kenlm.Model(str(tmp_path / "m.arpa")).score("a <unk> flew in")
    for line in ("a <unk> flew in", "a wren flew in", "<s> a <unk> flew in </s>"):
        assert model.score([line]).log10[0] == pytest.approx(expected)
        assert lm.load(tmp_path / "m.arpa").score([line] * 999).log10[0] == pytest.approx(expected)
