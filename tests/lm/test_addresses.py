import numpy as np
import pytest

from lm.text.addresses import address_parts, in_address, only_in_addresses
from lm.text.reading import read_text
from lm.text.vocabulary import END, START

TOKENIZERS = ["words", "okt", "chars", "whitespace"]
ADDRESSES = [
    *(
        "jo.b+news@mail.example.org",
        "<jo@shop.example>",
        "jo@163.com",
        "@jo_b",
        "@2cool",
        "@홍길동",
    ),
    *("https://Example.org/a?b=C_1#d", "http://localhost:8000/x", "www.example.org", "bit.ly/3xYz"),
    *("example.co.uk,", "naver.com에서", "192.0.2.12/admin", "+44 (0)20 7946 0958", "+15555550123"),
    *(
        "(555) 555-0123",
        "555.555.0123",
        "555 555 0123",
        "1-800-555-0199",
        "555-0123",
        "1800 555 012",
        "5555550123",
    ),
    *("020 7946 0958", "07700 900123", "010-1234-5678로", "010 1234 5678", "01012345678"),
    *("8765 4321", "555 0142", "https", "http:", "HTTPS://", "httpsand", "www.", "wwww."),
    *("02)123-4567", "1588-1234", "+82-10-1234-5678", "06 12 34 56 78", "０３-１２３４-５６７８"),
]
PLAIN = [
    *("1999", "1914-1918", "1999 2000 2001", "2021-03-04", "04.03.2021 10:30", "03/04/2021 12"),
    *("2021-03-04 10:30:15", "10:30", "$1,234,567.89", "12 000 000", "500-1000", "10/10", "e.g."),
    *("U.S.A.", "a.m.", "좋다.진짜", "3.14159265358", "@ 5", "@5pm", "@_@", "and/or", "notes.txt"),
    *("awww.", "www", "output", "now.", "100 1000"),
    *("main.py", "wait...no", "10000000000점", "1 2 3 4 5 6 7 8 9 10", "v1.2.3", "9.5/10"),
]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_addresses_are_marked_whole_and_nothing_else(tokenizer):
    text = read_text([f"try {entry} now" for entry in ADDRESSES + PLAIN], tokenizer)
    kept = text.codec.decode(text.ids[~in_address(text.codec, text.ids)])
    assert [line.lower() for line in kept] == [
        *["try now"] * len(ADDRESSES),
        *(f"try {entry.lower()} now" for entry in PLAIN),
    ]


def test_numbers_in_two_sentences_are_not_one():
    text = read_text(["room 7946", "0958 steps", "@jo"])
    assert text.codec.decode(text.ids[~in_address(text.codec, text.ids)])[1:] == ["0958 steps", ""]


LINES = [
    "the cat is at https://pets.example/status/abc9x and the status is good",
    "write to kit@post.example or ring 020 7946 0958 and/or ask @jo about the cat",
    "tea or coffee in 1999",
]
PARTS = {"https", "pets", "example", "abc9x", "kit", "post", "020", "7946", "0958", "jo"}


def words_of(codec, mask):
    return {codec.vocabulary.tokens[token] for token in (mask & codec.is_word).nonzero()[0]}


def test_tokens_that_occur_only_in_addresses():
    text = read_text(LINES)
    assert words_of(text.codec, only_in_addresses(text.codec, text.ids)) == PARTS


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize("tokenizer", ["words", "okt", "whitespace"])
def test_bigrams_alone_give_away_the_parts_of_addresses(tokenizer, counted):
    text = read_text(LINES, tokenizer)
    left = np.roll(np.where(text.ids == END, START, text.ids), 1)
    pairs, counts = np.unique([left, text.ids], axis=1, return_counts=True)
    found = words_of(text.codec, address_parts(text.codec, *pairs, counts if counted else None))
    assert found >= words_of(text.codec, only_in_addresses(text.codec, text.ids))
    assert not found & {"the", "cat", "and", "or", "tea", "ring", "1999"}


def test_direction_controls_hide_no_handle_and_become_no_tokens():
    text = read_text(["ask @\u2068jo\u2069 or \u202athe\u202c \u2066 cat"])
    assert text.codec.decode(text.ids[~in_address(text.codec, text.ids)]) == ["ask or the cat"]
