import random

import numpy as np
import pytest

import corpora
import lm
from lm.classifying.classifier import Classifier
from lm.classifying.examples import Examples
from lm.classifying.features import features_of

WORDS = [a + b + c for a in "bdkmst" for b in "aeiou" for c in ("n", "rk", "lp", "ve")]
# Two authors who like the same words, each a little more than the other does.
TASTES = {"ann": [3, 1] * 60, "bob": [1, 3] * 60}


def written_by(author, count, seed):
    chance = random.Random(f"{author}{seed}")
    return [" ".join(chance.choices(WORDS, TASTES[author], k=6)) for _ in range(count)]


def chance_of_ann(line):
    """The true probability, where both are equally likely to write."""
    odds = np.prod([TASTES["ann"][i] / TASTES["bob"][i] for i in map(WORDS.index, line.split())])
    return odds / (1 + odds)


def learn(**sentences):
    return Classifier(Examples.read(list(sentences.items()), None))


@pytest.mark.parametrize("small", [3000, 200])
def test_it_nears_the_best_possible_and_is_calibrated_whatever_the_sizes(small):
    classifier = learn(ann=written_by("ann", 3000, 0), bob=written_by("bob", small, 0))
    lines = written_by("ann", 1000, 1) + written_by("bob", 1000, 1)
    is_ann = np.arange(2000) < 1000
    found = classifier.classify(lines)
    right = np.array([one.label == "ann" for one in found]) == is_ann
    best = (np.array([chance_of_ann(line) > 0.5 for line in lines]) == is_ann).mean()
    assert right.mean() > best - 0.04
    assert abs(right[is_ann].mean() - right[~is_ann].mean()) < 0.12
    sure = np.array([one.probability for one in found])
    for band in (sure < np.quantile(sure, 0.3), sure > np.median(sure)):
        assert right[band].mean() == pytest.approx(sure[band].mean(), abs=0.06)


def test_one_sentence_of_each_language_is_enough():
    classifier = learn(
        en=["the weather is very nice this morning"],
        de=["das Wetter ist heute morgen sehr schön"],
        ko=["오늘 아침 날씨가 아주 좋다"],
    )
    found = classifier.classify(["this is the thing", "das ist schön", "날씨 좋다", "", "🙂"])
    assert [one.label for one in found[:3]] == ["en", "de", "ko"]
    assert all(one.probability < 0.5 for one in found[3:])


def test_reviews_and_the_words_that_pull(reviews):
    good, bad = reviews.classify(["정말 최고의 영화", "지루하고 돈이 아깝다"])
    assert (good.label, bad.label) == ("positive", "negative")
    line = "최고의  배우 최악"
    pulls = {line[one.start : one.stop]: one for one in reviews.pulls(line)}
    assert (pulls["최고의"].label, pulls["최악"].label) == ("positive", "negative")
    assert list(pulls) == line.split()
    assert reviews.pulls(" ") == []


def test_the_tokenizer_makes_no_difference(reviews):
    lines = ["그럭저럭 볼 만했다", "CG가 별로"]
    straight = Classifier(Examples.read([("", corpora.load("reviews"))], None))
    assert reviews.classify(lines) == straight.classify(lines)


def test_a_line_has_the_same_features_wherever_it_stands():
    lines = ["", "a", "Two  Words", "x\ny \ud800", "긴 문장 " * 300] * 300
    together = features_of(lines)
    for number in (0, 1, 2, 3, 4, 1023, 1024, 1499):
        assert together.row(number) == features_of([lines[number]]).row(0)
    assert together.row(2) == features_of(["two words"]).row(0)


def test_the_kind_of_label_can_be_chosen(romeo):
    model = romeo
    assert (
        model.classify(["O Romeo, Romeo, wherefore art thou Romeo?"], by="speaker")[0].label
        == "Juliet"
    )
    with pytest.raises(lm.OptionError, match="choose from speaker, play"):
        model.classify(["x"], by="author")
    with pytest.raises(lm.LmError, match="two labels"):
        model.classify(["x"], by="play")


def test_what_is_missing_is_named(foxes, reviews, tmp_path):
    with pytest.raises(lm.LmError, match="two labels"):
        foxes.classify(["red"])
    assert foxes.label_accuracy() is None
    assert reviews.label_accuracy(["라벨이 없는 문장"]) is None
    reviews.save(tmp_path / "m.quoth")
    with pytest.raises(lm.LmError, match="--keep-text"):
        lm.load(tmp_path / "m.quoth").classify(["좋다"])


def test_accuracy_by_hand(reviews, tmp_path):
    rows = [
        "최고의 영화,positive",
        "정말 감동적이다,positive",
        "최악이다,positive",
        "지루하다,negative",
    ]
    (tmp_path / "test.csv").write_text("\n".join(["text,label", *rows]), encoding="utf-8")
    found = reviews.label_accuracy(corpora.load(tmp_path / "test.csv"))
    assert (found.overall, found.balanced) == pytest.approx((3 / 4, (2 / 3 + 1) / 2))
