import random
import re
import unicodedata

import pytest

import corpora
import lm
from tests.lm.oracle import random_corpus


def test_find_shows_the_context_and_the_labels(bard):
    found = bard.find("WHEREFORE art thou, romeo")
    assert found.count == 1
    place = found.occurrences[0]
    assert (place.match, place.after) == ("Wherefore art thou Romeo", "?")
    assert place.before.startswith("O Romeo")
    assert place.labels == {"speaker": "Juliet", "play": "Romeo and Juliet"}
    assert bard.find("wherefore art zebra").count == 0


def test_find_counts_as_a_scan_does():
    lines = random_corpus(1, 300)
    model = lm.train(lines)
    chance = random.Random(1)
    for _ in range(100):
        phrase = [f"w{chance.choice([0, 0, 1, 2, 13])}" for _ in range(chance.randint(1, 5))]
        expected = sum(
            line.split()[start : start + len(phrase)] == phrase
            for line in lines
            for start in range(len(line.split()))
        )
        assert model.find(" ".join(phrase), 0).count == expected


@pytest.mark.parametrize("tokenizer", ["okt", "words", "chars", "whitespace"])
def test_find_counts_korean_as_a_string_search_does(reviews, tokenizer):
    lines = list(corpora.load("reviews"))
    model = reviews if tokenizer == "okt" else lm.train(lines, tokenizer=tokenizer)
    plain = [re.sub(r"[\W_]+", " ", line) for line in lines]
    chance = random.Random(1)
    phrases = ["재밌", "배우", "정말 재", "영화는 정말", "ㅋㅋ", "쀍"]
    for line in chance.sample(plain, 60):
        start = chance.randrange(len(line))
        phrases += re.findall("[가-힣](?:[가-힣 ]*[가-힣])?", line[start : start + 5])
    for phrase in phrases:
        assert model.find(phrase, 2).count == sum(line.count(phrase) for line in plain), phrase


def test_find_shows_a_korean_phrase_inside_its_words():
    lines = [
        "그냥 그래",
        "그 CG가 정말, 재밌었다!",
        "CGV는 100점",
        "가" * 200 + "10점" + "나" * 200,
    ]
    model = lm.train(lines, tokenizer="chars")
    (place,) = model.find(unicodedata.normalize("NFD", "정말 재밌")).occurrences
    assert (place.before.lower(), place.match, place.after) == ("그 cg가 ", "정말, 재밌", "었다!")
    assert place.sentence == 2
    assert [model.find(phrase).count for phrase in ("cg", "10", "0점", "그래 cg")] == [1, 1, 0, 0]
    (place,) = model.find("10점").occurrences
    assert (place.before, place.after) == ("…" + "가" * 80, "나" * 80 + "…")


@pytest.mark.parametrize("tokenizer", ["words", "chars", "whitespace"])
def test_find_matches_whole_english_words(tokenizer):
    model = lm.train(["a lovely glove", "my love"], tokenizer=tokenizer)
    assert model.find("love").count == 1
    with pytest.raises(lm.OptionError, match="at least one word"):
        model.find("?!")


@pytest.mark.parametrize(
    ("name", "label", "phrase"), [("romeo", "Juliet", "love"), ("reviews", "negative", "재밌")]
)
def test_find_keeps_to_the_label_and_explain_does_not(request, name, label, phrase):
    whole = request.getfixturevalue(name)
    everywhere = whole.find(phrase, 1000).occurrences
    own = [place for place in everywhere if label in place.labels.values()]
    labelled = whole.refit(label=label)
    found = labelled.find(phrase, 3)
    assert 0 < found.count == len(own) < len(everywhere)
    assert found.occurrences == own[:3]
    assert labelled.explain(own[0].match)[0].count == whole.explain(own[0].match)[0].count


def test_explain_cuts_a_sentence_into_the_longest_runs():
    model = lm.train(["The red fox runs home.", "A hen runs home, then sleeps."])
    runs = model.explain('The red fox runs home, "then sleeps" zebra.')
    assert [(run.text, run.origin and run.origin.sentence) for run in runs] == [
        ("The red fox runs home, ", 1),
        ('"then sleeps" ', 2),
        ("zebra.", None),
    ]
    assert [run.place for run in model.explain("fox zebra runs home")] == [
        "sentence 1",
        "not in the corpus",
        "sentence 1, and 1 more",
    ]


@pytest.mark.parametrize("name", ["bard", "reviews"])
def test_every_run_of_a_generated_sentence_has_an_origin(request, name):
    model = request.getfixturevalue(name)
    for text, _ in model.generate(30, seed=1):
        runs = model.explain(text)
        assert "".join(run.text for run in runs) == text
        assert all(run.origin for run in runs)
        assert len(runs) > 1


def test_the_corpus_keeps_words_that_the_model_dropped():
    model = lm.train(["Red fox runs", "Red hen runs"], min_count=2)
    assert model.find("hen").occurrences[0].before == "Red "
