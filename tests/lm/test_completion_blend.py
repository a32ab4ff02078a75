"""The blend against its formula, written on dictionaries."""

import math
import random
from collections import Counter

import numpy as np
import pytest

import lm
from lm.completion import blend
from lm.text.vocabulary import START
from tests.lm.oracle import BOS, EOS, UNK, Naive

KINDS = {
    "who": ["ann", "bob", "cy", "dee", "ed"],
    "did": [f"{verb}ed" for verb in ("lift", "paint", "kick", "mend", "want", "push", "lik")],
    "what": [f"thing{number}" for number in range(60)],
    "mark": [",", "and", "so"],
}


def sentences(seed, count):
    chance = random.Random(seed)

    def clause():
        who, did, what = (chance.choice(KINDS[kind]) for kind in ("who", "did", "what"))
        return f"{who} {did} the {what}"

    refrain = "ann lifted the thing1 , bob lifted the thing2 so ed kicked the thing3"
    return [
        refrain if number % 40 == 0 else f"{clause()} {chance.choice(KINDS['mark'])} {clause()}"
        for number in range(count)
    ]


LINES = sentences(0, 600)


@pytest.fixture(scope="module")
def model():
    return lm.train(LINES)


def kneser_ney(counts, shorter):
    discount = {1: 0.8, 2: 1.2}
    kept = {key: count - discount.get(count, 1.6) for key, count in counts.items()}
    total = sum(counts.values())
    if not total:
        return shorter
    left = total - sum(kept.values())
    return {key: (kept.get(key, 0) + left * chance) / total for key, chance in shorter.items()}


def class_lifts(class_of, alone, history):
    of_class = Counter()
    for word, chance in alone.items():
        of_class[class_of[word]] += chance
    trigrams = Counter()
    for line in LINES:
        classes = [class_of[word] for word in (BOS, BOS, *line.split(), EOS)]
        trigrams.update(zip(classes, classes[1:], classes[2:], strict=False))
    far, near = (class_of[word] for word in [BOS, *history][-2:])
    after_near = kneser_ney(Counter(c for _, b, c in trigrams if b == near), of_class)
    after_both = {c: count for (a, b, c), count in trigrams.items() if (a, b) == (far, near)}
    chances = kneser_ney(after_both, after_near)
    return {word: chances[class_of[word]] / of_class[class_of[word]] for word in alone}


def naive_blend(classes, history):
    naive = Naive(LINES, 3)
    own = {word: naive.probability(word, history) for word in naive.words}
    alone = {word: naive.probability(word, ()) for word in naive.words}
    odds = {w: own[w] ** blend.WEIGHT_OF_MODEL * alone[w] ** blend.WEIGHT_OF_UNIGRAMS for w in own}
    for weight, class_of in zip(blend.WEIGHTS_OF_CLASSES, classes, strict=True):
        for word, lift in class_lifts(class_of, alone, history).items():
            odds[word] *= lift**weight
    if len(history) > 1:
        between = Counter(g[2] for g in naive.counts if len(g) == 3 and g[0] == history[-2])
        for word, seen in between.items():
            expected = (blend.SKIP_GRAM_DISCOUNT * len(between) + 1) * alone[word]
            lift = 1 + (seen - blend.SKIP_GRAM_DISCOUNT) / expected
            odds[word] *= lift**blend.WEIGHT_OF_SKIP_GRAMS
    for word in set(history[:-1]) - {BOS, UNK, ",", history[-1]}:
        rarity = max(1, 10**blend.LOG10_OF_A_COMMON_WORD / alone[word])
        odds[word] *= rarity**blend.WEIGHT_OF_USED_WORDS
    del odds[UNK]

    followers = Counter()
    for line in LINES:
        tokens = [BOS, *line.split(), EOS]
        for place in range(1, len(tokens)):
            most = min(place, len(history), blend.LONGEST_CONTEXT)
            agreeing = [n for n in range(3, most + 1) if tokens[place - n : place] == history[-n:]]
            if agreeing:
                followers[tokens[place]] += blend.GROWTH_WITH_LENGTH ** (max(agreeing) - 3)
    doubt = blend.DOUBT_FOR_EACH_FOLLOWER * max(len(followers), 1)
    share, total = (1 - own[UNK]) / (doubt + followers.total()), sum(odds.values())
    return {w: share * (doubt * odds[w] / total + followers[w]) for w in odds} | {UNK: own[UNK]}


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ann",
        "ann lifted",
        "cy painted the thing7 and cy wanted the",
        "ann lifted the thing1 , bob lifted the",
        "ann lifted the thing1 , bob lifted the thing2 so ed kicked the thing3",
        "dee lifted the thing1 ,",
        "the <unk> the the",
    ],
)
def test_the_blend_is_its_formula(model, typed):
    names = model.fit.codec.vocabulary.tokens
    blended = blend.Blend(model.fit)
    classes = [dict(zip(names, one.of_word.tolist(), strict=True)) for one in blended.classes]
    found = blended.after([START, *map(names.index, typed.split())])
    expected = naive_blend(classes, [BOS, *typed.split()])
    assert found.tolist() == pytest.approx([expected.get(name, 0) for name in names], rel=2e-3)
    assert found.sum() == pytest.approx(1, abs=1e-4)


def test_words_that_are_used_alike_share_a_class(model):
    names = model.fit.codec.vocabulary.tokens
    class_of = dict(zip(names, blend.Blend(model.fit).classes[0].of_word.tolist(), strict=True))
    who, did, what = ({class_of[word] for word in KINDS[kind]} for kind in ("who", "did", "what"))
    assert not (who & did or who & what or did & what)


def test_a_context_longer_than_the_order_decides():
    lines = ["red is what we saw then fox", "blue is what we saw then whale"] * 5
    model = lm.train([*LINES, *lines])
    assert model.complete("red is what we saw then ")[0].word == "fox"
    assert model.complete("blue is what we saw then ")[0].word == "whale"


def test_scoring_by_the_blend_multiplies_its_probabilities(model):
    line = "bob mended the thing4 so zebra"
    blended, ids = blend.Blend(model.fit), model.fit.codec.encode([line]).tolist()
    chances = [blended.after([START, *ids[:place]])[token] for place, token in enumerate(ids)]
    scores = model.score([line, line], blend=True)
    assert scores.log10.tolist() == pytest.approx([sum(map(math.log10, chances))] * 2, abs=1e-4)
    assert scores.oov.tolist() == [1, 1]


def test_the_blend_predicts_a_play_better(romeo):
    found = romeo.evaluate()
    assert found.blend_scores.perplexity < 0.9 * found.perplexity


def test_the_classes_are_saved_with_the_text(model, tmp_path):
    model.build_index()
    model.save(tmp_path / "m.quoth", keep_text=True)
    loaded = lm.load(tmp_path / "m.quoth")
    assert "word_classes" in loaded.fit.backoff.indexes
    assert np.array_equal(*(one.score(LINES[:3], blend=True).log10 for one in (model, loaded)))


def test_a_model_that_cannot_be_blended_says_why(foxes):
    with pytest.raises(lm.LmError, match="5,000 tokens"):
        foxes.score(["red fox"], blend=True)
