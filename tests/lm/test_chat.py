import re

import pytest

import corpora
import lm
from lm.chat.acts import act_of
from tests.lm.test_generation import words


@pytest.mark.parametrize(
    ("name", "message", "word"),
    [
        ("bard", "Where did you leave the dagger?", "dagger"),
        ("reviews", "그 결말은 어땠어요?", "결말"),
    ],
)
def test_chat_answers_about_the_telling_word_and_never_repeats(request, name, message, word):
    model = request.getfixturevalue(name)
    chat = model.chat(seed=1)
    assert len({chat.reply(message).text for _ in range(12)}) == 12
    assert sum(word in text.lower() for text in replies(model, message, 12)) >= 10


def test_chat_never_echoes_and_always_answers(foxes):
    chat = foxes.chat(seed=1)
    assert {chat.reply("Red hen runs!").text for _ in range(3)} == {"Red fox runs"}
    assert all(chat.reply(message).text.startswith("Red") for message in ("zebra", "", "\x1b[2J"))


def test_chat_knows_a_word_in_another_case():
    chat = lm.train(["red fox runs", "red hen runs"], tokenizer="whitespace").chat(seed=1)
    assert chat.reply("HEN").text == "red hen runs"


def replies(model, message, count=8, **steering):
    return [model.chat(seed, **steering).reply(message).text for seed in range(count)]


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Hello!", r"\b(good (morrow|day|even|morning)|hail|welcome|well met|god save|how now)"),
        ("Do you love me?", r"^(\w+, )*(ay|yes|yea|no|nay|not i|never|i do)\b"),
        ("Why do you weep?", r"^because"),
        ("Good night", r"good ?night|farewell|adieu|fare (you|thee) well"),
        ("I am so sad today.", r"sorry|alas|alack|comfort|cheer|patien|courage|help"),
    ],
)
def test_a_kind_of_message_gets_its_kind_of_answer(bard, message, answer):
    assert sum(bool(re.search(answer, text.lower())) for text in replies(bard, message)) >= 7


def test_an_answer_echoes_the_verb_that_was_asked(bard):
    first_sentences = [text.split(".")[0] for text in replies(bard, "Did you see it?", 20)]
    assert any("I did" in text for text in first_sentences)
    assert not any(re.search(r"\b(I (am|do|will|have)|he|it is)\b", one) for one in first_sentences)


HER_ANSWERS = ["surviving on toast", "meh, long week", "cannot complain mate"]


@pytest.fixture(scope="module")
def friends(tmp_path_factory):
    """Model-written."""
    rows = []
    for day in range(27):
        rows += [f"Bob,{['how are you?', 'hey how are you', 'How are you'][day % 3]}"]
        rows += [f'Ann,"{HER_ANSWERS[day // 9]}"', f"Bob,The zebra number {day} escaped, sadly."]
        rows += [f"Ann,{['good', 'i saw it on the news', 'mail ann@example.com'][day % 3]}"]
    path = tmp_path_factory.mktemp("chat") / "chat.csv"
    lines = [row.replace("escaped, ", "escaped ") for row in rows]
    path.write_text("\n".join(["sender,message", *lines]))
    return lm.train(corpora.load(path), label="Ann")


def test_a_question_that_was_often_answered_gets_those_answers(friends, tmp_path):
    friends.save(tmp_path / "all.quoth", keep_text=True)
    for model in (friends, lm.load(tmp_path / "all.quoth")):
        assert set(replies(model, "how are you?", 20)) == set(HER_ANSWERS)
    assert friends.chat(1).reply("how are you?").copied


def test_a_voice_says_only_its_own_words_and_no_address(friends):
    chat = friends.chat(1)
    messages = ["The zebra number 2 escaped sadly.", "zebra?", "what is your mail?", "ok"] * 5
    said = " ".join(chat.reply(message).text for message in messages)
    assert set(words(said)) <= set(
        words(" ".join([*HER_ANSWERS, "good i saw it on the news mail"]))
    )


@pytest.mark.parametrize("order", [None, 3])
def test_chat_obeys_its_steering(romeo, order):
    model = romeo.refit(order=order)
    for message in ("What of the night?", "Hello", "Do you love Romeo?", "qxzzy"):
        assert all(len(text.split()) <= 8 for text in replies(model, message, 3, max_words=8))
        assert all(len(text.split()) >= 12 for text in replies(model, message, 3, min_words=12))
        assert all(len(text) <= 30 for text in replies(model, message, 3, max_chars=30))
        avoided = " ".join(replies(model, message, 3, avoid=["night", "I", "good"]))
        assert not {"night", "i", "good"} & set(words(avoided))
    assert len(model.chat(1).reply("What of love?", max_words=3).text.split()) <= 3
    with pytest.raises(lm.OptionError):
        model.chat(beam=3)


def test_the_subject_lasts_over_turns(bard):
    chats = [bard.chat(seed) for seed in range(5)]
    assert all("horse" in chat.reply("I have a horse.").text for chat in chats)
    assert sum("horse" in chat.reply("What do you think?").text for chat in chats) >= 4


def test_what_it_was_told_is_used_and_then_forgotten(bard, reviews):
    chat = bard.chat(1)
    assert "Zelda" in chat.reply("My name is Zelda.").text
    chat.reply("My dog is called Biscuit.")
    assert chat.reply("What is my name?").text == "Zelda."
    assert chat.reply("What is my dog called?").text == "Biscuit."
    assert "Zelda" not in bard.chat(1).reply("What is my name?").text
    korean = reviews.chat(1)
    korean.reply("내 이름은 민수야")
    assert korean.reply("내 이름이 뭐야?").text.startswith("민수")


def test_reviews_answer_in_the_sentiment_that_suits(reviews):
    for message, label in (
        ("너무 지루하고 최악이었어", "negative"),
        ("정말 감동적이고 최고였어", "positive"),
    ):
        found = reviews.classify(replies(reviews, message))
        assert sum(one.label == label for one in found) >= 7


def test_a_scene_alternates_two_voices(bard):
    speeches = bard.scene("romeo", "juliet", 6, about="night", seed=1)
    assert [speech.speaker for speech in speeches] == ["Romeo", "Juliet"] * 3
    assert len({speech.text for speech in speeches}) == 6
    assert sum("night" in speech.text.lower() for speech in speeches) >= 2
    hers = bard.refit(label="Juliet").only_label()
    assert all(word in hers for speech in speeches[1::2] for word in words(speech.text))
    with pytest.raises(lm.LmError, match="nearest are Juliet"):
        bard.scene("Romeo", "Juleit")


def test_two_people_of_a_chat_make_a_scene(friends):
    speeches = friends.scene("Bob", "Ann", 4, seed=1)
    assert [speech.speaker for speech in speeches] == ["Bob", "Ann"] * 2
    assert "zebra" not in " ".join(speech.text for speech in speeches[1::2])


def test_a_voice_that_never_greets_says_the_greeting_back(friends):
    assert friends.chat(1).reply("Hello there!") == ("hello", False)


def test_an_ordinary_word_is_not_taken_for_a_name(bard):
    chat = bard.chat(1)
    chat.reply("call me later")
    assert "later" not in chat.reply("What is my name?").text.lower()


def test_a_standing_subject_is_in_every_reply(bard):
    chat = bard.chat(1, about="horse")
    assert all("horse" in chat.reply(message).text for message in ("Hello", "Really?", "qxzzy"))


def test_a_small_voice_speaks_of_the_subject_in_its_own_sentence(bard):
    reply = bard.refit(label="Juliet").chat(1).reply("Is this a dagger?")
    assert "dagger" in reply.text


def test_no_part_of_an_address_is_said_back():
    model = lm.train(["They may find me at @JohnDoe today.", "They may find me at home now."] * 3)
    assert "john" not in " ".join(replies(model, "@JohnDoe") + replies(model, "JohnDoe")).lower()


def test_a_corpus_with_no_words_still_answers():
    assert lm.train(["😀 😀", "🎉"]).chat(1).reply("hello cat").text


def test_a_remark_on_half_of_the_message_waits_for_two_curt_replies(bard):
    chat = bard.chat(1)
    replies = [chat.reply("Is the king on the internet?") for _ in range(3)]
    assert [reply.copied for reply in replies] == [True, True, False]
    assert "king" in replies[2].text.lower()


def test_a_choice_gets_no_yes_or_no():
    assert act_of("Tea or coffee?").name == "question"
    assert act_of("Are you coming or not?").name == "yes or no"
