import random

import numpy as np
import pyarrow as pa
import pytest

import corpora
import lm
from lm.text.capitals import CAPITALISED, LOWER, UPPER, USUAL
from lm.text.codec import Codec
from lm.text.reading import read_text
from lm.text.text import Text

TYPED = [
    "Then NASA sent an iPhone to McDonald's. oh, 'Tis odd",
    "https://Pets.example/Cat?v=Zk2PpL is not https://pets.example/CAT?v=zK2pPl",
    "jo@post.example wrote: “Well‿Done”, Élan",
    "Nasa said so",
    "So be it",
]


def written(codec, line):
    return codec.decode(codec.encode([line]))[0]


@pytest.mark.parametrize("tokenizer", ["words", "okt", "chars"])
def test_cases_spell_each_token_as_it_was_typed(tokenizer):
    text = read_text([*TYPED, "So it is", "Then go", "Go on"], tokenizer)
    assert text.codec.decode(text.ids, cases=text.cases)[: len(TYPED)] == TYPED


def test_what_the_cases_are():
    assert read_text(["a Bc DE"]).cases.tolist() == [LOWER, CAPITALISED, UPPER, LOWER]
    assert read_text(["a Bc DE"], "whitespace").cases is None


def test_cases_outlast_cutting_and_joining():
    draw = random.Random(1)
    words = ["ab", "Ab", "AB", "aB", "abc", "aBc", "AbC", "abC", "É", "é", "x-Y", "!"]
    lines = [" ".join(draw.choices(words, k=5)) for _ in range(60)]
    kept = np.array([draw.random() < 0.2 for _ in range(30)])
    text = Text.concatenate([read_text(lines[:30]).select(kept), read_text(lines[30:])])
    expected = [*np.array(lines[:30])[kept], *lines[30:]]
    assert text.codec.decode(text.ids, False, text.cases) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["So I went. It was Bob", "Then so"], "So I went. So Bob went"),
        (["so i went. it was bob", "then so"], "so i went. so bob went"),
        (["I went. it was so", "I did", "Bob did", "so then", "ok"], "so I went. so Bob went"),
        (["So I went. it was Bob", "Then so. ok"], "So I went. so Bob went"),
        (["So went Mr. Bob", "I did"], "So I went. So Bob went"),
    ],
)
def test_a_voice_keeps_its_habits(lines, expected):
    assert written(read_text(lines).codec, "so i went. so bob went") == expected


def test_only_a_lines_first_word_is_changed_and_only_if_the_voice_would():
    for other, expected in ("Go", "So it is. so"), ("go", "so it is. so"):
        text = read_text(["so it is. so", other, other])
        assert text.codec.decode(text.ids, cases=text.cases)[0] == expected


def test_i_is_a_capital_only_in_english():
    italian = read_text(["Ho visto i gatti", "Amo The Beatles"]).codec
    english = read_text(["you and i saw the cat"]).codec
    assert written(italian, "ho visto i gatti") == "Ho visto i gatti"
    for codec, line in (italian, "Ho visto i gatti"), (english, "You and I saw the cat"):
        assert written(Codec(codec.tokenizer, codec.vocabulary), line) == line  # as from ARPA


CHAT = ["so i met bob. it was hunter2", *["So I met Bob. It was hUnTeR2 in Leeds"] * 9]


class Chat:
    def batches(self):
        return [pa.record_batch({"text": CHAT, "sender": ["ann", *["ben"] * 9]})]


def test_habits_are_the_labels_own(tmp_path):
    lm.train(Chat()).save(tmp_path / "chat.quoth", keep_text=True)
    text = lm.load(tmp_path / "chat.quoth").fit.text
    is_anns = np.arange(10) == 0
    lm.train(Chat(), label="ann").save(tmp_path / "ann.quoth")
    codecs = (
        text.codec_for(is_anns),
        text.select(is_anns).codec,
        lm.load(tmp_path / "ann.quoth").fit.codec,
    )
    assert [written(codec, CHAT[0]) for codec in codecs] == [CHAT[0]] * 3
    assert written(text.codec, CHAT[0]) == "So I met Bob. It was hUnTeR2"
    assert text.codec_for(is_anns).decode(text.ids, cases=text.cases) == CHAT
    assert b"hUnTeR2" not in text.select(is_anns).codec.capitals.forms


def test_a_name_that_a_label_uses_only_to_open_a_sentence_keeps_its_capital():
    text = read_text(["Bob ran", "So ran Bob"])
    assert written(text.select(np.array([True, False])).codec, "ran bob") == "Ran Bob"


def test_usual_leaves_a_token_to_the_voice():
    text = read_text(["So ran Bob. Then ran Bob. Then then"])
    ids = text.codec.encode(["so then bob. then bob. then"])
    cases = np.array([LOWER, USUAL, USUAL, LOWER, USUAL, LOWER, LOWER, LOWER, LOWER], np.uint8)
    assert text.codec.decode(ids, cases=cases) == ["So then Bob. Then bob. then"]


def test_capitals_follow_the_abbreviations_that_the_reader_found(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("We sell pens, ink, misc. and paper. Then we rest. Bring misc. and tea.")
    lm.train(corpora.load(path), order=2).save(tmp_path / "model.quoth")
    codec = lm.load(tmp_path / "model.quoth").fit.codec
    assert written(codec, "bring misc. and rest. we sell") == "Bring misc. and rest. We sell"


def test_a_word_that_often_ends_a_sentence_inside_an_item_is_no_abbreviation():
    text = read_text(["Thanks. See Capt. Roe", "Go and see", "I see it", "We see"] * 3)
    assert text.codec.capitals.abbreviations == b"capt"
    assert text.select(np.arange(12) == 1).codec.capitals.abbreviations == b""


def test_sentences_that_the_reader_split_count_as_following_a_stop(tmp_path):
    (tmp_path / "text.txt").write_text("We ran. Ah! what fun. We sat. We slept.")
    codec = read_text(corpora.load(tmp_path / "text.txt")).codec
    assert written(codec, "we sat. we ran") == "We sat. We ran"


@pytest.mark.parametrize("tokenizer", ["turkish", "words"])
def test_the_turkish_i_is_spelled_as_typed(tokenizer):
    lines = ["İyi bir gün, İzmir'de.", "Işık ve ışık İZMİR'DE iyi", "Bu (İzmir/Iğdır) iyi"]
    text = Text.concatenate([read_text(lines[:1], tokenizer), read_text(lines[1:], tokenizer)])
    assert text.codec.decode(text.ids, cases=text.cases) == lines


def test_a_turkish_line_opens_with_the_right_i():
    codec = read_text(["Bu iyi ışık İzmir ve Iğdır"], "turkish").codec
    assert written(codec, "iyi izmir") == "İyi İzmir"
    assert written(codec, "ışık ığdır") == "Işık Iğdır"
