import random
import unicodedata

import pytest

import lm
from lm.text.tokenizers import BY_NAME, join_tokens

AWKWARD = [
    *"abcXYZ019 .,!?'\"-—()[]<>/\\*#‿’‘“”…İßΣς\t\x00\x0b\x1b\x85\xa0\u3000\u200b\u200d\u0301\u2028",
    *(
        "<s>",
        "</s>",
        "<unk>",
        "\\u203f",
        "u203f",
        "영화가",
        "좋았다",
        "ㅋㅋ",
        "한",
        "👍🏽",
        "日本語",
        "हिन्दी",
    ),
]


def random_lines(seed, count=300):
    chance = random.Random(seed)

    def piece():
        code = chance.choice([chance.randrange(0xD800), chance.randrange(0xE000, 0x20000)])
        return chance.choice(AWKWARD) if chance.random() < 0.85 else chr(code)

    return ["".join(piece() for _ in range(chance.randint(0, 14))) for _ in range(count)]


def normalised(text):
    """What docs/formats.md promises."""
    text = unicodedata.normalize("NFC", text.lower()).replace("’", "'").replace("‘", "'")
    spaces = ("Cc", "Zs", "Zl", "Zp")
    is_space = [unicodedata.category(c) in spaces or c in "\u200b\ufeff" for c in text]
    return " ".join(
        "".join(" " if gap else c for c, gap in zip(text, is_space, strict=True)).split()
    )


@pytest.mark.parametrize("name", ["words", "chars", "okt"])
def test_tokenizing_and_joining_give_back_any_text(name):
    lines = random_lines(len(name))
    assert list(map(join_tokens, BY_NAME[name].tokenize(lines))) == list(map(normalised, lines))


@pytest.mark.parametrize("name", ["words", "chars", "whitespace"])
def test_a_model_knows_every_token_of_its_training_text(name):
    lines = [line.replace("<unk>", "unk") for line in random_lines(9)]
    model = lm.train(lines, tokenizer=name)
    whole = model.score(lines)
    assert not whole.oov.any()
    singly = [model.score([line]).log10[0] for line in lines[:40]]
    assert whole.log10[:40].tolist() == pytest.approx(singly)
    assert whole.tokens.tolist() == [len(tokens) + 1 for tokens in model.tokenize(lines)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("'Tis o'er, know’st thou?", "'tis o'er ‿, know'st thou ‿?"),
        ('"Out o\' the way"', '"‿ out o\' the way ‿"'),
        ("He said 'hello' (twice)...", "he said '‿ hello ‿' (‿ twice ‿) ‿..."),
        ("star-cross'd—3.5 or 1,000", "star-cross'd ‿—‿ 3.5 or 1,000"),
        ("a\x0bb\u3000c", "a b c"),
        ("<s> * STOP", "<‿ s ‿> * stop"),
    ],
)
def test_words(foxes, text, tokens):
    assert foxes.tokenize([text]) == [tokens.split()]


def test_whitespace_takes_text_as_it_is_and_stray_markers_are_just_text():
    model = lm.train(["Red <s> red\t</s>  \\<s> <unk>", ""], tokenizer="whitespace")
    stats = model.stats()
    assert (stats.sentences, stats.tokens, stats.vocabulary) == (2, 6, 5)
    assert model.tokenize(["Red <s> \\<s>"]) == [["Red", "\\<s>", "\\\\<s>"]]


def test_a_line_break_inside_a_string_is_a_space(foxes):
    assert foxes.score(["red fox\nruns\n", ""]).tokens.tolist() == [4, 1]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the film was good 정말", "words"),
        ("CG는 good 영화가 정말 좋았다", "okt"),
        (unicodedata.normalize("NFD", "영화가 좋았다"), "okt"),
        ("この映画はとても面白かった", "chars"),
        ("123 !!!", "words"),
    ],
)
def test_auto_chooses_by_script(text, name):
    assert lm.choose_tokenizer([text]) == name


def test_counts_ignore_case_and_output_restores_it():
    line = "Then I saw Romeo at NASA. Then the iPhone rang, and Mr. Smith said no."
    model = lm.train([line], order=8)
    assert model.score([line.upper()]).oov[0] == 0
    assert model.generate(seed=0)[0].text == line


def test_korean_and_emoji_come_back_with_natural_spacing():
    line = "영화가 정말 좋았다 최고예요😀👍🏽"
    model = lm.train([unicodedata.normalize("NFD", line)])
    assert model.tokenize(["영화가"]) == [["영화", "‿가"]]
    assert model.generate(seed=0)[0].text == line


def test_an_endless_token_is_refused():
    with pytest.raises(lm.LmError, match="without a space"):
        lm.train(["x" * 2_000_000])


@pytest.mark.parametrize("name", ["words", "chars", "whitespace"])
def test_a_word_is_a_token_with_a_letter_or_a_digit(name):
    # The regex module may know a newer Unicode than Python does.
    lines = [x for x in random_lines(7) if all(unicodedata.category(c) != "Cn" for c in x)]
    codec = lm.train(lines, tokenizer=name).fit.codec
    markers, tokens = [False] * 3, codec.vocabulary.tokens[3:]
    expected = [any(unicodedata.category(c)[0] in "LN" for c in token) for token in tokens]
    assert codec.is_word.tolist() == markers + expected
    assert set(expected) == {True, False}
