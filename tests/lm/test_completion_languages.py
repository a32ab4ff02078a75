import unicodedata

import pytest

import lm
from lm.words.forms import WordForms

TURKISH = [
    "İnce bir kitap aldım.",
    "Bu ip çok ince.",
    "Isırgan otu ısırır.",
    "Bahçede ısırgan var.",
    "Yarın İzmit'e değil İznik gölüne gidiyoruz.",
]
FRENCH = [
    "Nous allons à l'église demain.",
    "Un élève très poli a déjà répondu.",
    "Le cœur de la forêt est calme.",
    "Il parle d'histoire.",
]


def offered(model, text):
    return [completion.text for completion in model.complete(text)]


def test_turkish_has_two_kinds_of_i():
    model = lm.train(TURKISH)
    assert model.tokenizer == "turkish"
    assert model.tokenize(["İNCE Isırgan"]) == [["ince", "ısırgan"]]
    assert model.find("ince").count == model.find("ISIRGAN").count == 2
    best = [offered(model, typed)[0] for typed in ("bu izn", "İn", "Isırg", "İN", "bu isirg")]
    assert best == ["bu İznik", "İnce", "Isırgan", "İNCE", "bu ısırgan"]


def test_a_turkish_name_does_not_make_english_turkish():
    lines = ["I think it is nicer in İzmir this time.", "It is a city with a fine pier, I insist."]
    model = lm.train(lines)
    assert (model.tokenizer, model.tokenize(["I"])) == ("words", [["i"]])
    assert offered(model, "in izm") == ["in İzmir"]


@pytest.mark.parametrize(
    ("typed", "best"),
    [
        ("deja", "déjà"),
        ("déja", "déjà"),
        ("ELE", "ÉLÈVE"),
        ("la fore", "la forêt"),
        ("coeu", "cœur"),
        ("l'élè", "l'élève"),
        ("l’ele", "l’élève"),
        ("une égl", "une église"),
        ("L'hist", "L'histoire"),
        (unicodedata.normalize("NFD", "dé"), "déjà"),
    ],
)
def test_accents_and_elisions(typed, best):
    assert offered(lm.train(FRENCH), typed)[0] == best


def test_a_typed_accent_is_not_dropped_and_the_exact_spelling_comes_first():
    model = lm.train(["un pré", "un prêtre", "un premier"])
    assert offered(model, "un prê") == ["un prêtre"]
    assert offered(model, "un pre")[0] == "un premier"


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("straße", "strass"),
        ("καλημέρα", "καλημερ"),
        ("đường", "duon"),
        ("żółw", "zol"),
        ("ёлка", "ел"),
    ],
)
def test_other_alphabets_without_their_accents(word, typed):
    (found,) = lm.train([f"a {word}"]).complete(typed)
    assert (found.word, found.corrected) == (word, False)


def test_an_english_apostrophe_is_no_elision():
    assert offered(lm.train(["we don't take them, it's so"]), "don'") == ["don't"]


@pytest.mark.parametrize(
    ("lines", "typed", "begins"),
    [
        (["弟は図書館で勉強した。", "姉は学校へ行った。"], "明日姉は図", "明日姉は図書"),
        (["我们明天去图书馆。", "他今天在学校。"], "他想去图", "他想去图书"),
        (["น้องไปโรงเรียนทุกวัน", "พี่ชอบกินข้าว"], "พี่ไปโร", "พี่ไปโรง"),
        (["น้องไปโรงเรียนทุกวัน", "พี่ชอบกินข้าว"], "น้องชอบก", "น้องชอบกิ"),
    ],
)
def test_scripts_without_spaces(lines, typed, begins):
    model = lm.train(lines)
    assert offered(model, typed)[0].startswith(begins)
    assert (typed + model.ghost(typed)).startswith(begins)


def test_no_space_is_put_after_a_japanese_comma():
    model = lm.train(["雨の日は、家で休む。", "晴れの日は、外で遊ぶ。"])
    assert {text[:6] for text in offered(model, "雨の日は、")[:2]} == {
        "雨の日は、家",
        "雨の日は、外",
    }


def test_keystrokes_without_spaces_by_hand():
    """One key takes all five characters, and one ends the run."""
    typed = lm.train(["図書館です"] * 9).keystrokes(["図書館です"])
    assert (typed.keys, typed.characters) == (2, 6)


@pytest.mark.parametrize("tokenizer", ["words", "chars"])
def test_a_syllable_may_yet_get_its_final_consonant(tokenizer):
    assert offered(lm.train(["예쁜 꽃"], tokenizer=tokenizer), "예쁘") == ["예쁜"]


def test_new_forms_are_made_by_analogy():
    forms = WordForms(["marry", "marries", "carry", "carries", "hurry", "delay", "walk"])
    assert list(forms.like("hurr")) == ["hurries"]
    assert not forms.like("dela")
    assert forms.beginning_with("scurri") == ["scurries"]


def test_guesses_come_after_known_words_and_are_no_ghost(romeo):
    found = romeo.complete("thou murder", 20) + romeo.complete("thou tortur", 20)
    assert all((one.word.split()[0] not in romeo) == one.guessed for one in found)
    found = romeo.complete("thou tortur")
    assert [one.guessed for one in found] == sorted(one.guessed for one in found)
    assert "torturing" in [one.word for one in found if one.guessed]
    assert sum(one.probability for one in found) <= 1 + 1e-6
    assert romeo.ghost("thou torturi") == ""


def test_completion_gives_away_no_address():
    model = lm.train(["write to zora.quill@example.com today", "call 555-0100-2233 today"] * 5)
    for typed in ("write to ", "write to z", "write ", "call ", "call 5"):
        shown = " ".join([*offered(model, typed), model.ghost(typed)])
        assert not any(part in shown for part in ("zora", "quill", "example", "555"))
