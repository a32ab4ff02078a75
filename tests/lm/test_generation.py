import re
from collections import Counter

import pytest

import corpora
import lm
from lm.writing.finishing import mend, unmatched_marks
from tests.lm.oracle import random_corpus
from tests.lm.test_smoothing import assert_sums_to_one


def texts(model, count, **controls):
    return [sentence.text for sentence in model.generate(count, **{"seed": 1, **controls})]


def words(text):
    return re.findall(r"[\w'-]*\w[\w'-]*", text.lower().replace("’", "'"))


def unmarked_copies(sentences, corpus):
    """By plain string search: any run of 70% of a sentence's words."""
    haystack = " | ".join(" ".join(words(line)) for line in corpus).join("  ")
    found = []
    for sentence in sentences:
        own = words(sentence.text)
        size = -(-7 * len(own) // 10)
        runs = (" ".join(own[start : start + size]) for start in range(len(own) - size + 1))
        if not sentence.copied and any(f" {run} " in haystack for run in runs):
            found.append(sentence.text)
    return found


def test_shakespeare_is_new_and_finished(bard, bard_lines):
    sentences = bard.generate(1000, seed=1)
    assert unmarked_copies(sentences[:300], bard_lines) == []
    assert sum(sentence.copied for sentence in sentences) < 10
    assert len({sentence.text for sentence in sentences}) > 980
    for text, _ in sentences:
        assert re.search(r"[^\W_]", text)[0] == re.search(r"[^\W_]", text)[0].upper(), text
        assert not re.search(r"[<>‿]|  | [,.;:?!](?!\.)|\bi\b(?![-'])|\bromeo\b|[,;:]$", text), text
        assert (text.count("("), text.count('"') % 2) == (text.count(")"), 0), text


def test_korean_is_new_and_naturally_spaced(reviews):
    sentences = reviews.generate(200, seed=1)
    assert unmarked_copies(sentences, corpora.load("reviews")) == []
    assert not any(sentence.copied for sentence in sentences)
    assert not any({"가", "는", "을", "를"} & set(s.text.split()) for s in sentences)


def test_a_seed_repeats_and_no_seed_does_not(romeo):
    assert texts(romeo, 5) == texts(romeo, 5) != texts(romeo, 5, seed=2)
    assert romeo.generate(5) != romeo.generate(5)


def test_a_tiny_corpus_gives_marked_copies(foxes):
    sentences = foxes.generate(5, seed=1)
    assert len(sentences) == 5
    assert set(sentences) == {("Red fox runs", True), ("Red hen runs", True)}
    assert foxes.generate(allow_copies=True)[0].copied is None


@pytest.mark.parametrize("order", [1, 2, 8])
@pytest.mark.parametrize("tokenizer", ["words", "chars", "whitespace"])
def test_any_order_and_tokenizer_writes_in_every_way(order, tokenizer):
    model = lm.train(["red fox runs", "", "red hen runs"], order=order, tokenizer=tokenizer)
    for controls in ({}, {"prefix": "red"}, {"about": "hen"}, {"beam": 3}, {"temperature": 0}):
        assert all(text.strip() for text in texts(model, 2, **controls))


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        ({}, {"a": 0.6, "b": 0.3, "c": 0.1}),
        ({"temperature": 0.5}, {"a": 36 / 46, "b": 9 / 46, "c": 1 / 46}),
        ({"temperature": 0}, {"a": 1}),
        ({"top_k": 2}, {"a": 2 / 3, "b": 1 / 3}),
        ({"top_p": 0.5}, {"a": 1}),
        ({"top_p": 0.7}, {"a": 2 / 3, "b": 1 / 3}),
    ],
)
@pytest.mark.parametrize("prefix", ["", "x "])
def test_sampling_follows_the_probabilities(controls, expected, prefix):
    model = lm.train([f"x {word}" for word in "aaaaaabbbc"], smoothing="mle")
    drawn = Counter(
        text[-1] for text in texts(model, 8000, allow_copies=True, prefix=prefix, **controls)
    )
    assert {word: count / 8000 for word, count in drawn.items()} == pytest.approx(
        expected, abs=0.02
    )


@pytest.mark.parametrize(
    "prefix",
    [
        "Blue fox",
        "THOU  art ",
        "wherefore art th",
        "Good night.",
        '"Ay',
        "zzz " * 3000,
        "[/x] 😀",
        " ",
    ],
    ids=lambda prefix: prefix[:20],
)
def test_a_prefix_is_kept_and_continued(romeo, prefix):
    for text in texts(romeo, 10, prefix=prefix):
        assert text.startswith(prefix)
        assert text[len(prefix) :].strip()
        assert text.count('"') % 2 == 0
        assert not prefix.endswith(" ") or text[len(prefix)] not in " ,.;:?!"


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''", "()", "[]", "「」", "«»"])
@pytest.mark.parametrize(("name", "lead"), [("romeo", "He said, "), ("reviews", "그는 ")])
def test_an_opening_mark_touches_its_word_and_is_closed(request, name, lead, marks):
    for prefix in (marks[0], lead + marks[0]):
        for text in texts(request.getfixturevalue(name), 10, prefix=prefix):
            rest = text[len(prefix) :]
            assert re.match(r"'?\w", rest), text
            assert marks[1] in rest.replace("'", marks[1] if marks[0] == "‘" else "'"), text


@pytest.mark.parametrize("prefix", ["the boys'", "the boys’", "He is 6' 2\"", 'Why?"', "Ay :("])
def test_a_mark_that_opens_nothing_is_not_closed(prefix):
    model = lm.train(["the boys' dog runs.", "the girls', too.", 'why, "run", he said.'])
    for text in texts(model, 10, prefix=prefix, allow_copies=True):
        assert re.fullmatch(r" \w.*\.", text[len(prefix) :]), text


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ('He said, "', 'He said, "Red fox runs."'),
        ("(", "(Red fox runs.)"),
        ("Red (", "Red (fox runs.)"),
        ("Red—", "Red—fox runs."),
        ("Red 😀", "Red 😀 fox runs."),
        ("😀", "😀 Red fox runs."),
        ('"Fox runs."', '"Fox runs." Red fox runs.'),
        ("RED FO", "RED FOX runs."),
    ],
)
def test_a_prefix_is_continued_in_its_spacing_case_and_context(prefix, expected):
    model = lm.train(["Red fox runs."] * 3)
    assert texts(model, 1, prefix=prefix) == texts(model, 1, prefix=prefix, beam=2) == [expected]


def test_a_prefix_with_one_way_on_in_the_corpus_is_not_just_copied(bard):
    sentences = bard.generate(5, prefix="the boys'", seed=1)
    assert len(set(sentences)) == 5
    assert not any(copied or text.endswith("'") for text, copied in sentences)


@pytest.mark.parametrize("order", [{}, {"order": 3}], ids=str)
def test_half_typed_korean_takes_its_completion(order):
    lines = ["정말 재미있다 하하", "정말 재미있다 하하", "정말 재밌다 하하", "시간 아깝다 진짜"]
    model = lm.train(lines, tokenizer="words", **order)
    for typed in ("정말 ㅈㅁ", "정말 잼", "정말 재"):
        assert texts(model, 1, prefix=typed) == ["정말 재미있다 하하"]
    assert texts(model, 1, prefix="시간 아ㄲ") == ["시간 아깝다 진짜"]
    slang = lm.train([*lines, "정말 잼있게 봤다"], tokenizer="words", **order)
    assert texts(slang, 1, prefix="정말 잼") == ["정말 잼있게 봤다"]


def test_a_half_typed_word_is_finished_and_a_whole_one_is_not(bard, reviews):
    assert texts(bard, 1, prefix="wherefore art th")[0].startswith("wherefore art thou")
    assert all(re.match(r"Thou\b", text) for text in texts(bard, 50, prefix="Thou"))
    assert all(re.match(r"정말 재\w", text) for text in texts(reviews, 20, prefix="정말 재"))


def test_length_limits_end_at_a_sentence_end(romeo):
    for text in texts(romeo, 100, min_words=9, max_words=11):
        assert 9 <= len(text.split()) <= 11
        assert text.rstrip("\"'”)")[-1] in ".?!"


@pytest.mark.parametrize(
    "controls", [{"top_k": 1}, {"temperature": 0, "max_words": 9}, {"top_k": 1, "about": "sword"}]
)
def test_greedy_choice_does_not_go_in_circles(bard, controls):
    (text,) = {texts(bard, 1, seed=seed, **controls)[0] for seed in (1, 2)}
    assert text[-1] in ".?!"
    assert len(text.split()) <= controls.get("max_words", 30)


def test_a_length_that_cannot_be_met_is_said(foxes):
    with pytest.raises(lm.LmError, match="no sentence of 1 to 2 words"):
        foxes.generate(max_words=2)


def test_a_paragraph(foxes):
    text = texts(foxes, 2, sentences=3, prefix="A")[0]
    assert text.startswith("A ")
    assert text.count("runs") == 3


@pytest.mark.parametrize(
    ("line", "tokenizer", "expected"),
    [
        ("정말 좋았다", "words", "정말 좋았다. 정말 좋았다."),
        ("정말 (좋았다)", "words", "정말 (좋았다). 정말 (좋았다)."),
        ("정말 좋았다!", "words", "정말 좋았다! 정말 좋았다!"),
        ("정말 좋았다~", "words", "정말 좋았다~ 정말 좋았다~"),
        ('정말 "좋았다."', "words", '정말 "좋았다." 정말 "좋았다."'),
        ("정말 좋았다", "whitespace", "정말 좋았다 정말 좋았다"),
    ],
)
def test_a_paragraph_shows_where_its_sentences_end(line, tokenizer, expected):
    model = lm.train([line], tokenizer=tokenizer)
    assert texts(model, 1, sentences=2, prefix="정말") == [expected]
    assert texts(model, 1) == [line]


def test_beam_search_finds_what_greedy_choice_misses():
    model = lm.train([*(f"x a {end}" for end in "pqrst"), *["x b y"] * 4], smoothing="mle")
    assert texts(model, 1, top_k=1, allow_copies=True)[0].startswith("x a")
    assert model.generate(beam=4) == [("x b y", True)]


def test_about_grows_both_ways(bard, foxes):
    sentences = texts(bard, 50, about="sword")
    assert all("sword" in words(text) for text in sentences)
    assert sum(words(text)[0] != "sword" != words(text)[-1] for text in sentences) > 30
    assert texts(foxes, 1, about="HEN") == ["Red hen runs"]
    with pytest.raises(lm.LmError, match="does not know 'zebra'"):
        foxes.generate(about="zebra")


@pytest.mark.parametrize("tokenizer", ["okt", "words"])
def test_a_korean_noun_matches_with_any_particle(tokenizer):
    model = lm.train(["그 배우가 좋았다", "나는 배우를 보았다"], tokenizer=tokenizer, order=3)
    assert {text.split()[1] for text in texts(model, 4, about="배우")} == {"배우가", "배우를"}


def test_a_small_label_keeps_its_voice_without_copying(bard):
    juliet = bard.refit(label="juliet")
    sentences = juliet.generate(300, seed=1)
    assert not any(sentence.copied for sentence in sentences)
    hers = {"romeo", "tybalt", "nurse"}
    share = [sum(bool(hers & set(words(text))) for text in texts(m, 1000)) for m in (juliet, bard)]
    assert share[0] > 5 * share[1]
    assert juliet.stats().sentences == bard.labels["Juliet"]
    with pytest.raises(lm.LmError, match="nearest are Juliet"):
        bard.refit(label="Juleit")


def test_a_label_too_small_for_new_sentences_copies_rather_than_borrows(tmp_path):
    others = "".join(f"Other,{line}\n" for line in random_corpus(1, 300)[:-1])
    (tmp_path / "chat.csv").write_text(f"sender,message\nMe,see you at noon\n{others}")
    mine = lm.train(corpora.load(tmp_path / "chat.csv"), label="Me")
    assert all({"you", "at"} & set(words(text)) for text in texts(mine, 20))


def test_a_small_label_is_a_distribution_that_knows_its_speaker_better(romeo):
    juliet = romeo.refit(label="Juliet")
    line = ["O Romeo, Romeo, wherefore art thou Romeo?"]
    assert juliet.perplexity(line) < romeo.perplexity(line)
    assert_sums_to_one(romeo.refit(label="Juliet", order=2))


def test_a_large_label_stands_alone(reviews):
    positive = reviews.refit(label="positive")
    assert positive.stats().sentences == 750
    assert positive.score(["최악"]).oov[0] == 1


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("'Tis the lovers' way (o' the world) :)", None),
        ('He said "go [now]" and ‘left’', None),
        ('Go" he said (softly', "Go he said softly"),
        ("a ( b", "a b"),
        ("the boys', and the girls’.", None),
        ('he said ("go") and 영화"괴물"은', None),
        ("“Ay (so” it is", "Ay so it is"),
    ],
)
def test_unmatched_marks_are_dropped(text, mended):
    assert mend(text, unmatched_marks(text), typed=0) == (mended or text)


@pytest.mark.parametrize(
    "controls",
    [
        {"n": -1},
        {"n": 10**9},
        {"n": 10**4, "sentences": 10**4},
        {"temperature": -1},
        {"temperature": float("nan")},
        {"top_k": 0},
        {"top_p": 2},
        {"min_words": 5, "max_words": 4},
        {"beam": 3, "temperature": 0.5},
        {"beam": 3, "top_k": 2},
        {"beam": 3, "about": "red"},
        {"beam": 3, "sentences": 2},
        {"max_chars": 0},
        {"about": " "},
        {"seed": -1},
        {"beam": 0},
    ],
    ids=str,
)
def test_controls_out_of_range_are_refused(foxes, controls):
    with pytest.raises(lm.OptionError):
        foxes.generate(**controls)
