import unicodedata

import pytest

import corpora
import lm
from lm.words.keys import keystrokes


def offered(model, text, count=5, **more):
    return [completion.text for completion in model.complete(text, count, **more)]


@pytest.mark.parametrize(("typed", "word"), [("ask N", "NASA"), ("ask na", "nasa")])
def test_a_word_in_capitals_follows_the_letters_typed(typed, word):
    assert lm.train(["ask NASA now"]).complete(typed)[0].word == word


@pytest.mark.parametrize(("typed", "gap"), [('red, "', ""), ("red (", ""), ('"red"', " ")])
def test_a_word_touches_an_opening_mark(foxes, typed, gap):
    best = foxes.complete(typed)[0]
    assert best.text == typed + gap + best.word


def test_the_next_word(foxes):
    found = foxes.complete("red ", k=100)
    assert [completion.text for completion in found[:2]] == ["red fox", "red hen"]
    assert found[0].probability == pytest.approx(foxes.probability("fox", "red", at_start=True))
    unknown = foxes.probability("zebra", "red", at_start=True)
    end = 10 ** foxes.score_tokens(["red"])[0][-1].log10
    assert sum(completion.probability for completion in found) + unknown + end == pytest.approx(1)
    assert offered(foxes, "red", 2) == ["red fox", "red hen"]


@pytest.mark.parametrize(
    ("typed", "best"),
    [
        ("wherefore art th", "wherefore art thou"),
        ("WHEREFORE  art TH", "WHEREFORE  art THOU"),
        ('He cried, "My lo', 'He cried, "My lord'),
        ("Ay, my good ", "Ay, my good lord"),
        ("’Ti", "’Tis"),
        ("Sir John ", "Sir John Falstaff"),
        ("blah " * 3000 + "art th", "blah " * 3000 + "art thou"),
    ],
    ids=lambda text: text[-20:],
)
def test_what_was_typed_stays_as_typed(bard, typed, best):
    assert offered(bard, typed)[0] == best


def test_a_new_sentence_starts_afresh(bard):
    assert [one.word for one in bard.complete("Good night. ")] == offered(bard, "")
    assert all(word[0].isupper() for word in offered(bard, ""))


def test_a_slip_is_corrected_by_context_and_distance(bard):
    best = bard.complete("Romeo, wherefroe")[0]
    assert (best.text, best.corrected) == ("Romeo, wherefore", True)
    assert offered(bard, "my good lodr")[0] == "my good lord"
    assert offered(bard, "qqqqqqq") == []


def test_ghost_text_runs_on_while_the_model_is_sure():
    model = lm.train(
        [f"to be or not to be, {end} it is" for end in ("so", "thus", "there")], order=4
    )
    assert model.ghost("to b") == "e or not to be,"
    assert model.ghost("qqq") == ""


def test_korean_offers_whole_words_from_the_corpus(reviews):
    known = {word.strip(".,!?~") for line in corpora.load("reviews") for word in line.split()}
    for typed in ("", "정말 ", "정말 재", "배우들"):
        assert {text.split()[-1] for text in offered(reviews, typed)} <= known


@pytest.mark.parametrize("tokenizer", ["okt", "words", "chars", "whitespace"])
def test_korean_matches_by_jamo_and_by_initials(tokenizer):
    model = lm.train(["나비 한 마리", "정말 재미 있다", "달걀 과자"], tokenizer=tokenizer)
    assert offered(model, "납") == offered(model, unicodedata.normalize("NFD", "납")) == ["나비"]
    assert offered(model, "정말 잼") == ["정말 재미"]
    assert set(offered(model, "ㅈㅁ")) == {"정말", "재미"}
    assert offered(model, "닭") == ["달걀"]
    assert offered(model, "고") == ["과자"]


def test_typing_in_korean_never_asks_java(reviews, monkeypatch):
    monkeypatch.setattr("lm.okt.client.split_chunks", None)
    assert offered(reviews, "듣도보도못한낱말이 정")
    assert reviews.generate(prefix="듣도보도못한낱말이", seed=1)
    assert reviews.chat(1).reply("듣도보도못한낱말이 뭐죠").text


def test_recent_words_are_favoured_and_new_names_are_offered(bard):
    recent = lm.RecentWords(["I met Zelda Thornquist by the thimble"])
    assert "Zelda" not in " ".join(offered(bard, "ask Z"))
    assert offered(bard, "ask Z", recent=recent)[0] == "ask Zelda"
    assert "Zelda Thornquist" in offered(bard, "Zelda Th", recent=recent)
    assert offered(bard, "Zelda, ask Z")[0] == "Zelda, ask Zelda"
    assert offered(bard, "a thim", recent=recent)[0] == "a thimble"


def test_recent_words_are_bounded():
    recent = lm.RecentWords(f"name{number} said" for number in range(5000))
    assert len(recent) == 2000
    assert list(recent.likeliest("", "name1", 5)) == []


def test_two_set_keystrokes():
    assert keystrokes("괜찮아 OK") == "ㄱㅗㅐㄴㅊㅏㄴㅎㅇㅏ ok"


def test_keystroke_savings_by_hand():
    """The five commonest come at once. `fig` needs its f; `zebra` is typed whole, with a space."""
    model = lm.train(["ant bee cat dog eel"] * 3 + ["fig"], order=1)
    typed = model.keystrokes(["Ant, fig zebra.", "zebra"])
    assert (typed.keys, typed.characters) == (1 + 2 + 6 + 6, 4 + 4 + 6 + 6)
    assert model.keystrokes(["Ant, fig zebra.", "zebra"], learn=True).keys == 1 + 2 + 6 + 2


def test_a_small_search_just_after_training_builds_no_hash_table(monkeypatch):
    model = lm.train(corpora.load("romeo"))
    trie = model.fit.backoff.trie
    nodes = slice(trie.level_bounds[1], trie.level_bounds[1] + 300)
    monkeypatch.delattr("lm.ngrams.trie.KeyTable")
    found = trie.find(2, trie.parents[nodes], trie.words[nodes])
    assert found.tolist() == list(range(nodes.start, nodes.stop))
