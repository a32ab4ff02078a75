import bz2
import gzip
import lzma
import math
import random

import pytest

import lm
from tests.lm.oracle import random_corpus

# No <unk>, missing back-offs, unsorted lines, and `a b c` without its suffix `b c`.
HAND_MADE = """\
A preamble.

\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-0.5\tb\t-0.25
-99\t<s>\t-0.5
-1\t</s>
-0.75 a -0.125
-1.5\tc

\\2-grams:
-0.2\ta b\t-0.3
-0.1\t<s> a
-0.6\tc </s>

\\3-grams:
-0.05\ta b c

\\end\\
"""


def load(tmp_path, content):
    (tmp_path / "m.arpa").write_bytes(content if isinstance(content, bytes) else content.encode())
    return lm.load(tmp_path / "m.arpa")


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
        lambda text: text[text.index("\\data") :].rstrip().encode("utf-8-sig"),
    ],
)
def test_a_hand_made_file(tmp_path, save):
    model = load(tmp_path, save(HAND_MADE))
    scores = model.score(["a b c", "a b a", "a zebra"])
    by_hand = [
        -0.1 - 0.2 - 0.05 - 0.6,
        -0.1 - 0.2 - (0.3 + 0.25 + 0.75) - (0.125 + 1),
        -0.1 - (0.125 + 100) - 1,
    ]
    assert scores.log10.tolist() == pytest.approx(by_hand)
    assert model.complete("a b ")[0].text == "a b c"
    written = model.generate(3, seed=1)
    assert {line.copied for line in written} == {None}
    assert {word for line in written for word in line.text.split()} == set("abc")
    assert "b" in model.generate(about="b", seed=1)[0].text.split()
    assert [row.tokens for row in model.continuations(["<s>"])] == [["<s>", "a"]]
    assert next(model.ngrams(2)).count is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-0.2\ta b", "oops\ta b", "line 16: 'oops' is not a number"),
        ("-0.2\ta b", "0.2\ta b", "line 16: a log-probability"),
        ("-0.2\ta b", "nan\ta b", "line 16: a log-probability"),
        ("-0.6\tc </s>", "-0.6\tc", "line 18: expected"),
        ("-0.6\tc </s>", "-0.6\tc d", "line 18: a word here"),
        ("-0.6\tc </s>", "-0.6\ta b", "line 18: this n-gram is listed twice"),
        ("-1.5\tc", "-1.5\ta", "line 13: this word is listed twice"),
        ("a b c", "b a c", "line 21: the words before the last"),
        ("ngram 2=3", "ngram 2=4", "line 20: the header says 4 2-grams, not 3"),
        ("ngram 2=3", "ngram 2=99999999999999", "line 5: the limits"),
        ("ngram 2=3", "ngram 4=3", "line 5: expected"),
        ("\\end\\\n", "", r"line 22: expected \\end"),
        ("\\data\\", "data", r"expected \\data"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(tmp_path, old, new, message):
    with pytest.raises(lm.ModelFileError, match=message):
        load(tmp_path, HAND_MADE.replace(old, new))


def test_a_mutated_file_loads_or_raises_our_own_error(tmp_path):
    chance = random.Random(0)
    refused = 0
    for _ in range(300):
        content = bytearray(chance.choice([bytes, gzip.compress])(HAND_MADE.encode()))
        for _ in range(chance.randint(1, 2)):
            place = chance.randrange(len(content))
            new = bytes(chance.choices(b"\n\t -9e.\\\xff\0abc", k=chance.randint(0, 2)))
            content[place : place + chance.choice([0, 1, 1, 30])] = new
        try:
            model = load(tmp_path, bytes(content))
        except lm.ModelFileError:
            refused += 1
        else:
            assert not math.isnan(model.score(["a b c a"]).log10[0])
    assert 100 < refused < 300


@pytest.mark.parametrize("seed", range(12))
def test_out_and_in_keep_the_scores(seed, tmp_path):
    tokenizer = ["whitespace", "words", "chars"][seed % 3]
    lines = [*random_corpus(seed), 'a <s> "b", \\<s> <unk> \\end\\ c\u3000d']
    smoothing = lm.options.SMOOTHINGS[seed // 2]
    model = lm.train(lines, order=1 + seed % 5, smoothing=smoothing, tokenizer=tokenizer)
    path = tmp_path / ("m.arpa.gz" if seed % 2 else "m.arpa")
    model.save(path)
    loaded = lm.load(path)
    probes = lines + random_corpus(seed + 50, words=15)
    assert (loaded.tokenizer, loaded.order) == (tokenizer, model.order)
    assert loaded.score(probes).log10.tolist() == model.score(probes).log10.tolist()


def test_the_export_has_the_form_that_other_tools_need(foxes, tmp_path):
    foxes.refit(smoothing="mle").save(tmp_path / "m.arpa")
    header, *sections, end = (tmp_path / "m.arpa").read_bytes().decode().split("\n\n")
    assert (header, end) == ("\\data\\\nngram 1=7\nngram 2=6\nngram 3=6", "\\end\\\n")
    for order, section in enumerate(sections, 1):
        heading, *lines = section.split("\n")
        assert heading == f"\\{order}-grams:"
        for line in lines:
            score, words, *weight = line.split("\t")
            assert (len(words.split(" ")), len(weight)) == (order, order < 3)
            assert all(math.isfinite(float(number)) for number in (score, *weight))
    assert [line.split("\t")[1] for line in sections[0].split("\n")[1:4]] == [
        "<unk>",
        "<s>",
        "</s>",
    ]


def bigrams(*unigrams, unknown="<unk>", preamble=""):
    """`blue jay` scores -0.6, and `blue owl jay` -2.5."""
    lines = [f"-1.25\t{unknown}\t0"] * bool(unknown) + ["0\t<s>\t-0.5", *unigrams]
    lines += ["-0.75\t</s>\t0", "-0.5\tblue\t-0.25", "-0.5\tjay\t-0.125"]
    pairs = ["-0.3\t<s> blue", "-0.1\tblue jay", "-0.2\tjay </s>"]
    header = [preamble + "\\data\\", f"ngram 1={len(lines)}", "ngram 2=3", ""]
    return "\n".join([*header, "\\1-grams:", *lines, "", "\\2-grams:", *pairs, "", "\\end\\\n"])


QUOTING_PREAMBLE = """\
Made by a toolkit that explains its layout.
The data begin at: \\data\\
ngram 1=count
\\data\\
ngram 1=count   # of words

\\1-grams:
p word weight
\\end\\

"""
OTHERS_FILES = {
    "upper-case unknown": bigrams(unknown="<UNK>"),
    "both unknowns": bigrams("-2\t<UNK>\t0"),
    "no unknown": bigrams(unknown=None),
    "two ends": bigrams("0\t</s>\t-0.5"),
    "emoticons": bigrams("-1\t(◕‿◕)\t0", "-1\t‿\t0", "-1\t‿^\t0", "-1\tles‿\t0"),
    "capitals": bigrams("-1\t‿!\t0", "-1\tBlue\t-0.1", "-1\tjay.\t-0.1"),
}


@pytest.mark.parametrize(
    ("name", "line", "log10", "note"),
    [
        ("upper-case unknown", "blue owl jay", -2.5, ""),
        ("upper-case unknown", "blue <UNK> jay", -2.5, ""),
        ("both unknowns", "blue owl jay", -3.25, "both the unknown word"),
        ("no unknown", "blue owl jay", -101.25, "costs -100"),
        ("two ends", "blue", -0.55, "</s> the probability 1"),
        ("two ends", "blue jay", -0.6, "</s> the probability 1"),
        ("emoticons", "Blue jay", -2.45, ""),
        ("capitals", "Blue jay.", -3.45, ""),
    ],
)
def test_other_programs_files_score_as_in_kenlm(tmp_path, name, line, log10, note):
    model = load(tmp_path, OTHERS_FILES[name])
    assert (model.tokenizer, len(model.notes)) == ("whitespace", bool(note))
    assert note in "".join(model.notes)
    assert model.score([line]).log10[0] == pytest.approx(log10)
    assert "<UNK>" not in [found.word for found in model.complete("", 10)]
    model.save(tmp_path / "again.arpa")
    assert lm.load(tmp_path / "again.arpa").score([line]).log10[0] == pytest.approx(log10)


def test_a_preamble_may_quote_the_headings(tmp_path):
    (tmp_path / "m.lm").write_text(bigrams(preamble=QUOTING_PREAMBLE))
    assert lm.load(tmp_path / "m.lm").score(["blue jay"]).log10[0] == pytest.approx(-0.6)
    with pytest.raises(lm.ModelFileError, match="line 23: 'x' is not a number"):
        load(tmp_path, bigrams(preamble=QUOTING_PREAMBLE).replace("-0.3\t", "x\t"))


def test_stray_words_do_not_hide_the_tokenizer_of_an_export(romeo, tmp_path):
    romeo.refit(order=1).save(tmp_path / "m.arpa")
    size = romeo.stats().ngrams[0]
    text = (tmp_path / "m.arpa").read_text().replace(f"1={size}", f"1={size + 3}")
    text = text.replace("\\1-grams:", "\\1-grams:\n-6\t[NOISE]\n-6\t^‿^\n-6\t‿ing")
    assert load(tmp_path, text).tokenizer == "words"
    plain = " ".join(f"w{number}" for number in range(400))
    for line, tokenizer in [
        ("A ‿^ b.", "whitespace"),
        (f"{plain} ‿^ les‿", "whitespace"),
        (f"{plain}.", "words"),
    ]:
        lm.train([line], tokenizer=tokenizer).save(tmp_path / "m.arpa")
        assert lm.load(tmp_path / "m.arpa").tokenizer == tokenizer


def test_a_kenlm_binary_is_named(tmp_path):
    with pytest.raises(lm.ModelFileError, match=r"is a KenLM binary.*ARPA file"):
        load(tmp_path, b"mmap lm http://example.org/code format version 5\n\0\0\x80?")
