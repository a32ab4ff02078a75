import random
import unicodedata

import pytest

import corpora
import lm
from lm.fixing.slips import Neighbours, log10_of_slip


def fixed(model, line):
    return model.fix([line])[0].text


def undone(result):
    text = result.text
    for start, stop, was in reversed(result.changes):
        text = text[:start] + was + text[stop:]
    return text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("my good lodr", "my good lord"),
        ("Wherefroe art thou?", "Wherefore art thou?"),
        ('  "I  lvoe\tthee," she siad. ', '  "I  love\tthee," she said. '),
        ("good night, mylord", "good night, my lord"),
        ("whatlightthroughyonderwindowbreaks", "what light through yonder window breaks"),
        ("let us go to gether", "let us go together"),
        ("a noble gentle man", "a noble gentleman"),
        ("my fathre’s house", "my father’s house"),
        ("I thnak yuo, sweeet prinec", "I thank you, sweet prince"),
        ("with all my hart", "with all my heart"),
    ],
)
def test_slips_and_spaces(bard, typed, meant):
    assert fixed(bard, typed) == meant


def test_the_context_chooses(bard):
    assert [fixed(bard, line) for line in ("to the markt", "I markt him")] == [
        "to the market",
        "I mark him",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "",
        " \t ",
        "I met Romea and Mr. Lodr at the gate.",
        "Romea is here.",
        "THE LODR and his iPhnoe",
        "pay 1,000 or 10lodr",
        "see http://lodr.example/thnak or lodr@example.com, #lodr and `lodr` or my_lodr",
        "he was astonishing",
        "a zxqvbn 🙂 猫が好き 한국어문장",
        "line\nbreak\x00\x1b[0m \ud800",
        "x" * 20_000,
    ],
    ids=lambda line: ascii(line[:20]),
)
def test_everything_else_stays_as_typed(bard, line):
    assert bard.fix([line])[0] == type(bard.fix([""])[0])(line, ())


@pytest.mark.parametrize(
    "options", [{}, {"order": 1}, {"smoothing": "mle"}, {"tokenizer": "whitespace"}]
)
def test_a_small_corpus_under_any_options(options):
    model = lm.train(["the kitten drinks warm milk", "the puppy drinks cold water"], **options)
    assert fixed(model, "the kitetn drinkswarm milk") == "the kitten drinks warm milk"


def test_a_missing_apostrophe_makes_no_other_word():
    model = lm.train(["we don't know", "it is done", "we have done it"] * 3)
    assert fixed(model, "we dont know") == "we dont know"


def test_an_arpa_model_fixes_too(romeo, tmp_path):
    romeo.save(tmp_path / "romeo.arpa")
    assert fixed(lm.load(tmp_path / "romeo.arpa"), "good nihgt") == "good night"


def test_accents_are_put_back_and_elisions_left_alone():
    model = lm.train(["il a déjà vu l'école", "une église et un élève"] * 3)
    assert fixed(model, "il a deja vu l'église") == "il a déjà vu l'église"
    decomposed = unicodedata.normalize("NFD", "déjà un eleve")
    assert fixed(model, decomposed) == unicodedata.normalize("NFD", "déjà un élève")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("이영화정말재밌어요", "이 영화 정말 재밌어요"),
        ("배우들의연기가 좋았 다", "배우들의 연기가 좋았다"),
        ("이 영화  정말 재밌어요!! ", "이 영화  정말 재밌어요!! "),
        (
            "https://example.com/이영화정말 정말재밌어요",
            "https://example.com/이영화정말 정말 재밌어요",
        ),
    ],
)
def test_korean_spacing(reviews, typed, meant):
    assert fixed(reviews, typed) == meant
    assert fixed(reviews, unicodedata.normalize("NFD", typed)) == unicodedata.normalize(
        "NFD", meant
    )


def test_korean_spacing_from_a_few_sentences_and_without_the_text(tmp_path):
    model = lm.train(
        ["오늘 날씨가 참 좋다", "내일 날씨가 궁금하다", "오늘 밥을 먹었다"], tokenizer="words"
    )
    assert fixed(model, "내일날씨가참좋다") == "내일 날씨가 참 좋다"
    model.save(tmp_path / "m.quoth")
    assert fixed(lm.load(tmp_path / "m.quoth"), "내일날씨가참좋다") == "내일 날씨가 참 좋다"


@pytest.mark.parametrize("corpus", [["한국어"], ["only english here"]])
def test_a_corpus_that_shows_no_korean_spaces_adds_none(corpus):
    assert fixed(lm.train(corpus, tokenizer="words"), "한국어문장") == "한국어문장"


def test_fixing_korean_never_asks_java(reviews, monkeypatch):
    monkeypatch.setattr("lm.okt.client.split_chunks", None)
    assert fixed(reviews, "정말 재밌어요 듣도보도 영하").startswith("정말 재밌어요")


@pytest.mark.parametrize("name", ["romeo", "reviews"])
def test_changes_lead_back_to_what_was_typed_and_lines_are_independent(name, request):
    model, chance = request.getfixturevalue(name), random.Random(0)
    lines = [
        "".join(
            c if chance.random() < 0.9 else chance.choice(["", " ", c + c, "\t", "é"]) for c in line
        )
        for line in list(corpora.load(name))[:150]
    ]
    results = model.fix(lines)
    assert list(map(undone, results)) == lines
    assert sum(bool(result.changes) for result in results) > 50
    assert [fixed(model, line) for line in lines[::10]] == [one.text for one in results[::10]]


def test_every_word_one_slip_away_is_a_neighbour():
    chance = random.Random(0)
    words = sorted({"".join(chance.choices("abc", k=chance.randint(3, 5))) for _ in range(150)})
    neighbours = Neighbours(words)
    for typed in words[::5]:
        near = {n for n, word in enumerate(words) if log10_of_slip(typed, word) is not None}
        assert near <= neighbours.of(typed)


def test_a_neighbouring_key_is_the_likelier_slip():
    assert log10_of_slip("lprd", "lord") > log10_of_slip("lmrd", "lord")
    assert log10_of_slip("lrod", "lord") == pytest.approx(-1.204, abs=1e-3)  # 1 in 4 kinds of 4


def test_real_reviews_get_their_spaces_back(shared_data):
    reviews = list(corpora.load(shared_data / "reviews" / "ratings_train.txt"))[:21_000]
    model = lm.train(reviews[1000:], tokenizer="words", order=1)
    tests = [line for line in reviews[:1000] if line.count(" ") >= len(line) / 5]
    found = model.fix(line.replace(" ", "") for line in tests)

    def spaces(lines):
        return {
            (number, len("".join(line.split()[:count])))
            for number, line in enumerate(lines)
            for count in range(1, len(line.split()))
        }

    right, ours = spaces(tests), spaces(one.text for one in found)
    assert 2 * len(right & ours) / (len(right) + len(ours)) > 0.89
