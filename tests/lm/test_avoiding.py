import unicodedata

import pytest

from lm.text.avoiding import avoider


@pytest.mark.parametrize(
    ("word", "line"),
    [
        ("ass", "What an ASS!"),
        ("Romeo", "That is romeo’s hat."),
        ("sweet", "A bitter-sweet end."),
        ("o’er", "Far o'er the hill."),
        ("ice cream", "An ice-cream van."),
        (unicodedata.normalize("NFD", "café"), "Un CAFÉ noir."),
        ("straße", "DIE STRASSE"),
        ("istanbul", "İstanbul'da"),
        ("écriture", "De l'écriture."),
        ("c++", "I like C++."),
        ("❤", "so good❤️"),
        ("영화", "이 영화는 좋다"),
        ("개", "그 개가 짖는다"),
        ("영화", "공포영화였어요"),
        ("시간 낭비", "완전 시간낭비네"),
        ("지루하다", "너무 지루했어요"),
        ("지루하다", "지루한 전개"),
        ("재미없다", "재미없어요"),
        ("ost", "OST가 좋다"),
        ("公園", "昨日は公園に行った"),
    ],
)
def test_finds(word, line):
    assert avoider(["unrelated", word])(line)


@pytest.mark.parametrize(
    ("word", "line"),
    [
        ("ass", "Let it pass, assuredly."),
        ("ice cream", "Ice, cream and tea."),
        ("cafe", "Un café."),
        ("c++", "Plan C."),
        ("바다", "바로 그거"),
        ("영화", "반영 화면"),
        ("개", "영화 소개"),
        (" ", "Anything."),
    ],
)
def test_leaves(word, line):
    assert not avoider([word])(line)


def test_entries_that_begin_alike():
    holds_one = avoider(["red fox runs", "red hen", *(f"w{n}" for n in range(10_000))])
    lines = ["a red hen", "a red fox", "red fox runs", "w9999", "w10000"]
    assert [holds_one(line) for line in lines] == [True, False, True, True, False]
