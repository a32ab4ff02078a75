import pytest

import lm


@pytest.mark.parametrize(
    ("name", "message", "word"),
    [
        ("bard", "Where did you leave the dagger?", "dagger"),
        ("reviews", "그 결말은 어땠어요?", "결말"),
    ],
)
def test_chat_answers_about_the_telling_word_and_never_repeats(request, name, message, word):
    chat = request.getfixturevalue(name).chat(seed=1)
    replies = [chat.reply(message).text for _ in range(12)]
    assert len(set(replies)) == 12
    assert sum(word in reply.lower() for reply in replies) >= 10


def test_chat_never_echoes_and_always_answers(foxes):
    chat = foxes.chat(seed=1)
    assert {chat.reply("Red hen runs!").text for _ in range(3)} == {"Red fox runs"}
    assert all(chat.reply(message).text.startswith("Red") for message in ("zebra", "", "\x1b[2J"))


def test_chat_knows_a_word_in_another_case():
    chat = lm.train(["red fox runs", "red hen runs"], tokenizer="whitespace").chat(seed=1)
    assert chat.reply("HEN").text == "red hen runs"
