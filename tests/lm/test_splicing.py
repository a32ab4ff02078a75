"""The default way of writing: from pieces of the text."""

import random
import re

import pytest

import corpora
import lm
from lm.grammar.english import Mood
from lm.grammar.words import Words
from lm.index.copies import NearCopies
from lm.ragged import Ragged
from lm.writing.material import material_of
from tests.lm.test_generation import texts, words

ADDRESSES = ["https://Example.com/Docs/aB3x", "Ann.Lee@example.org", "@Some_Body", "555-010-4477"]


def distance(first, second):
    row = list(range(len(second) + 1))
    for count, one in enumerate(first, 1):
        last, row = row, [count]
        for place, other in enumerate(second):
            row.append(min(last[place] + (one != other), last[place + 1] + 1, row[-1] + 1))
    return row[-1]


def test_near_copies_are_those_within_two_edits():
    draw = random.Random(1)
    corpus, lines = (
        [draw.choices(range(4), k=draw.randint(5, 9)) for _ in range(60)] for _ in range(2)
    )
    expected = [any(distance(line, other) <= 2 for other in corpus) for line in lines]
    assert 10 < sum(expected) < 50
    assert NearCopies(Ragged.of(corpus)).among(Ragged.of(lines)).tolist() == expected


def test_no_line_is_a_sentence_with_two_words_changed(romeo):
    corpus = [words(line) for line in corpora.load("romeo")]
    for line in map(words, texts(romeo, 100)):
        near = (other for other in corpus if len(set(line) - set(other)) <= 2)
        assert all(distance(line, other) > 2 for other in near), line


def test_lines_are_as_varied_as_real_ones(bard, bard_lines):
    def variety(lines):
        found = words(" ".join(lines))
        return len(set(found)) / len(found)

    real = [line for line in bard_lines if 8 <= len(line.split()) <= 16]
    ours = texts(bard, 300, min_words=8, max_words=16)
    assert variety(ours) >= 0.9 * variety(random.Random(1).sample(real, 300))


def test_a_line_has_one_seam_unless_a_model_was_chosen(romeo):
    def runs(model):
        return sum(len(model.explain(text)) for text in texts(model, 50, min_words=10))

    trigrams = romeo.refit(order=3)
    assert (romeo.is_plain, trigrams.is_plain) == (False, True)
    assert runs(romeo) == 100 < 130 < runs(trigrams)


@pytest.mark.parametrize(
    ("clause", "mood"),
    [
        ("I will not go.", Mood.STATEMENT),
        ("The king was dead.", Mood.PAST_STATEMENT),
        ("Give me thy hand.", Mood.COMMAND),
        ("What say you?", Mood.QUESTION),
        ("Is he mad?", Mood.QUESTION),
        ("My noble lord.", Mood.FRAGMENT),
        ("The man that he slew.", Mood.FRAGMENT),
        ("In the morning.", Mood.FRAGMENT),
    ],
)
def test_an_english_clause_is_told_by_how_it_opens(bard, clause, mood):
    material = material_of(bard.fit.text)
    parse = material.grammar.parse(Words.of(bard.fit.codec.encode([clause]), material.marks))
    assert parse.moods.tolist() == [mood]


@pytest.mark.parametrize("prefix", ["Why do you", "Is the king", "What is", "Canst thou"])
def test_a_question_is_finished_as_one(bard, prefix):
    assert all("?" in text for text in texts(bard, 20, prefix=prefix))


@pytest.mark.parametrize("prefix", ["I will", "Thou art a", "My laptop is"])
def test_a_statement_is_not(bard, prefix):
    assert not any("?" in text for text in texts(bard, 20, prefix=prefix))


@pytest.mark.parametrize("order", [None, 3])
def test_a_subject_and_a_prefix_go_together(bard, order):
    for text in texts(bard.refit(order=order), 10, prefix="Give me", about="sword"):
        assert text.startswith("Give me")
        assert "sword" in words(text)


@pytest.mark.parametrize(("tokenizer", "word"), [("chars", "hex"), ("okt", "배우연기")])
def test_a_subject_is_never_built_from_fragments(tokenizer, word):
    model = lm.train(
        ["red fox and hen", "그 배우가 좋은 연기를 했다", "명품연기"], tokenizer=tokenizer
    )
    with pytest.raises(lm.LmError, match="does not know"):
        model.generate(about=word)


def test_a_review_takes_its_pieces_from_one_sentiment(tmp_path):
    rows = [
        f"{one}{n} 재밌는데 정말 {one}{m} 봤는데 너무 {one}{n + m} 같은 영화 였다,{label}"
        for one, label in (("좋", "positive"), ("싫", "negative"))
        for n in range(12)
        for m in range(12)
    ]
    random.Random(1).shuffle(rows)
    (tmp_path / "reviews.csv").write_text("\n".join(["review,label", *rows]), encoding="utf-8")
    model = lm.train(corpora.load(tmp_path / "reviews.csv"), tokenizer="words")
    for controls in ({}, {"sentences": 3}):
        moods = [frozenset(re.findall("[좋싫]", text)) for text in texts(model, 30, **controls)]
        assert set(moods) == {frozenset("좋"), frozenset("싫")}


def test_a_paragraph_keeps_to_one_subject(bard):
    for text in texts(bard, 10, sentences=3, about="horse"):
        assert words(text).count("horse") >= 3
    common = {
        "the",
        "and",
        "i",
        "you",
        "to",
        "a",
        "of",
        "my",
        "is",
        "not",
        "me",
        "it",
        "in",
        "thou",
    }
    repeated = [
        any(found.count(word) >= 3 for word in set(found) - common)
        for found in map(words, texts(bard, 10, sentences=3))
    ]
    assert sum(repeated) >= 9


@pytest.mark.parametrize("order", [None, 2])
@pytest.mark.parametrize("controls", [{"max_chars": 40}, {"max_chars": 120, "sentences": 3}])
def test_a_line_fits_its_characters(romeo, order, controls):
    lines = texts(romeo.refit(order=order), 20, **controls)
    assert max(map(len, lines)) <= controls["max_chars"]


@pytest.mark.parametrize("order", [None, 2])
def test_avoided_words_stay_out(romeo, reviews, order):
    for model, avoided in ((romeo, ["Love", "thou"]), (reviews, ["영화", "배우"])):
        model = model.refit(order=order)
        pattern = re.compile(r"\b(love|thou)\b|영화|배우", re.IGNORECASE)
        assert any(map(pattern.search, texts(model, 100)))
        assert not any(map(pattern.search, texts(model, 100, avoid=avoided)))


@pytest.fixture(scope="module")
def posts():
    draw = random.Random(1)
    starts = ["I will be late", "We are all here", "It is so cold today", "They have gone home"]
    ends = ["you can write to", "we should try", "I will look at", "it was on"]
    times = ["now", "after lunch", "when you are free", "next week"]
    return [
        f"{draw.choice(starts)}, but {draw.choice(ends)} {place} {draw.choice(times)}."
        for place in [*ADDRESSES, "the desk", "my mother", "that thing"] * 8
    ]


@pytest.mark.parametrize("order", [None, 1, 2, 3])
def test_no_address_is_written_whole_or_in_part(posts, order, tmp_path):
    model = lm.train(posts, **({"order": order} if order else {}))
    model.save(tmp_path / "bare.quoth")
    # Without its text, a model knows the parts of an address by their neighbours.
    for one in [model, lm.load(tmp_path / "bare.quoth")][: order or 2]:
        written = " ".join(texts(one, 200) + texts(one, 50, allow_copies=True)).lower()
        assert not re.search(r"http|example|ab3x|docs|\bann\b|lee|some_?body|555|4477|@\w", written)


@pytest.mark.parametrize("order", [None, 2])
def test_allowed_addresses_are_the_corpus_own_as_typed(posts, order):
    model = lm.train(posts, **({"order": order} if order else {}))
    lines = texts(model, 200, allow_addresses=True, allow_copies=True)
    found = {chunk for line in lines for chunk in line.split() if re.search(r"[@/\d]", chunk)}
    assert set(ADDRESSES[bool(order) :]) <= found <= set(ADDRESSES)  # few walks get through a link


def test_a_lower_case_voice_is_imitated(posts):
    model = lm.train([post.lower().rstrip(".") for post in posts])
    assert all(text == text.lower() and text[-1] != "." for text in texts(model, 50))


def test_a_mixture_follows_its_weights_and_joins_its_parts(romeo, posts):
    def share_of_posts(weights):
        mixed = lm.mix([romeo, lm.train(posts)], weights)
        lines = texts(mixed, 200, allow_copies=True)
        return sum(bool(re.search("desk|thing|late|gone home|so cold|all here", x)) for x in lines)

    assert share_of_posts([1, 0.05]) < 40 < 120 < share_of_posts([0.2, 1])


def test_a_model_with_no_text_prefers_its_better_walks(romeo, tmp_path):
    romeo.save(tmp_path / "bare.quoth")

    def seams_a_word(model):
        lines = texts(model, 100, min_words=8)
        return sum(len(romeo.explain(line)) - 1 for line in lines) / len(words(" ".join(lines)))

    assert seams_a_word(lm.load(tmp_path / "bare.quoth")) < 0.8 * seams_a_word(romeo.refit(order=3))
