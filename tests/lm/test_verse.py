import re

import pytest

import lm
from lm.verse.dictionary import pronunciations, rhymes_of, stresses
from tests.lm import metre
from tests.lm.test_generation import unmarked_copies, words


def lines_of(poems):
    return [line for poem in poems for line in poem.text.split("\n")]


def share(flags):
    return sum(flags) / len(flags)


def hangul(text):
    return len(re.findall("[가-힣]", text))


@pytest.fixture(scope="module")
def sonnets(bard):
    return [poem.text.split("\n") for poem in bard.verse(20, "sonnet", seed=1)]


def test_the_check_itself_tells_verse_from_prose():
    assert metre.scans("Shall I compare thee to a summer's day?")
    assert not metre.scans("Summer is coming and we are happy.")
    assert metre.rhyme("a day", "away we stay")
    assert not metre.rhyme("a day", "today")
    assert not metre.rhyme("my love", "to prove")


def test_sonnets_scan_and_rhyme(sonnets):
    assert {len(lines) for lines in sonnets} == {14}
    assert share([metre.scans(line) for lines in sonnets for line in lines]) >= 0.95
    assert share([rhymes for lines in sonnets for rhymes in metre.sonnet_rhymes(lines)]) >= 0.95


def test_a_sonnets_lines_are_new_and_used_once(sonnets, bard_lines):
    lines = [line for sonnet in sonnets for line in sonnet]
    assert len(set(lines)) == len(lines)
    assert unmarked_copies([lm.Sentence(line, False) for line in lines], bard_lines) == []


def test_each_stanza_closes_and_some_sentences_run_over(sonnets):
    for lines in sonnets:
        assert all(lines[end][-1] in ".?!" for end in (3, 7, 11, 13)), lines
        assert any(line[-1] not in ".?!" for line in lines)
        assert not any(words(line)[-1] in ("the", "a", "and", "of", "my") for line in lines)
        assert all(line.lstrip("'")[0].isupper() for line in lines)


def test_a_subject_is_kept(bard):
    poems = bard.verse(4, "sonnet", about="night", seed=1)
    assert all(words(poem.text).count("night") >= 2 for poem in poems)
    assert all("dagger" in words(line) for line in lines_of(bard.verse(5, about="dagger", seed=1)))


@pytest.mark.parametrize(
    "prefix",
    [
        "My lord, I",
        "Shall I compare thee to a",
        "Good night.",
        "The",
        "But soft, what light through",
    ],
)
def test_a_line_is_finished_in_metre(bard, prefix):
    lines = lines_of(bard.verse(3, prefix=prefix, seed=1))
    assert all(line.startswith(prefix) for line in lines)
    assert share([metre.scans(line) for line in lines]) > 0.5


def test_ones_own_line_gets_a_rhyme(bard):
    own = "I left my keys upon the bus today"
    assert lines_of(bard.verse(prefix=own)) == [own]
    for poem in bard.verse(3, "couplet", prefix=own, seed=1):
        first, second = poem.text.split("\n")
        assert first == own
        assert metre.rhyme(first, second)
    assert all(metre.rhyme(own, line) for line in lines_of(bard.verse(5, rhyme=own, seed=1)))


def test_a_speakers_verse_has_only_their_words(bard):
    juliet = bard.refit(label="Juliet")
    own = set(words(" ".join(juliet.only_label().fit.text.sample(10**6))))
    assert set(words(juliet.verse(2, "quatrain", seed=1)[0].text)) <= own


def test_avoided_words_stay_out(bard):
    poems = bard.verse(3, "quatrain", avoid=["I", "my"], seed=1)
    assert not {"i", "my"} & set(words(" ".join(lines_of(poems))))


def test_an_english_haiku_counts_syllables(bard):
    def counts(line):
        totals = {0}
        for word in metre.words(line):
            totals = {total + len(p) for total in totals for p in metre.patterns(word)}
        return totals

    lines = lines_of(bard.verse(10, "haiku", seed=1))
    assert share([n in counts(line) for n, line in zip([5, 7, 5] * 10, lines, strict=True)]) > 0.85


def test_korean_haiku_and_sijo_count_syllables(reviews):
    assert list(map(hangul, lines_of(reviews.verse(3, "haiku", seed=1)))) == [5, 7, 5] * 3
    first, second, last = lines_of(reviews.verse(1, "sijo", seed=1))
    assert {hangul(first), hangul(second)} <= {14, 15}
    assert hangul(last) in (15, 16)
    assert 3 in [hangul(" ".join(last.split()[:count])) for count in (1, 2, 3)]


def test_a_seed_repeats(bard):
    assert bard.verse(1, "quatrain", seed=1) == bard.verse(1, "quatrain", seed=1)
    assert bard.verse(1, "quatrain", seed=1) != bard.verse(1, "quatrain", seed=2)


@pytest.mark.parametrize(
    ("name", "asked", "reason"),
    [
        ("reviews", {"form": "sonnet"}, "needs English"),
        ("bard", {"form": "sijo"}, "needs Korean"),
        ("bard", {"form": "haiku", "rhyme": "day"}, "does not rhyme"),
        ("bard", {"form": "ode"}, "unknown form"),
        ("bard", {"rhyme": "zzyzxq"}, "dictionary"),
        ("bard", {"rhyme": "morrow"}, "weak syllable"),
        (
            "bard",
            {"rhyme": "day", "prefix": "I left my keys upon the bus tonight"},
            "whole already",
        ),
        ("bard", {"about": "love", "avoid": ["love"]}, "with that word"),
        ("bard", {"rhyme": "sixth"}, "too few lines that rhyme"),
        ("bard", {"prefix": "never " * 6}, "has 12 already"),
        ("foxes", {}, "English or Korean"),
    ],
)
def test_what_cannot_be_written_is_explained(request, name, asked, reason):
    with pytest.raises(lm.LmError, match=reason):
        request.getfixturevalue(name).verse(**asked)


def test_a_small_text_or_none_cannot_fill_a_sonnet(tmp_path):
    model = lm.train(["I am here, and you are there.", "It is so; we are not."])
    with pytest.raises(lm.LmError, match="too few phrases"):
        model.verse(form="sonnet")
    model.save(tmp_path / "bare.quoth")
    with pytest.raises(lm.LmError, match="keep-text"):
        lm.load(tmp_path / "bare.quoth").verse()


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("o'er", ["1"]),
        ("heaven", ["10", "1"]),
        ("heav'n", ["1"]),
        ("banish'd", ["10"]),
        ("lov'st", ["1"]),
        ("speakest", ["10", "1"]),
        ("honour", ["10"]),
        ("unkiss'd", ["01"]),
        ("qxzzy", []),
    ],
)
def test_elisions_and_old_forms(word, expected):
    assert list(dict.fromkeys(map(stresses, pronunciations(word)))) == expected


def test_a_word_with_two_sounds_ends_no_line_but_can_be_asked_for(bard):
    assert rhymes_of("kiss'd")[0][0] == rhymes_of("mist")[0][0]
    assert "wind" not in [
        words(line)[-1] for line in lines_of(bard.verse(30, rhyme="mind", seed=1))
    ]
    assert all(
        metre.rhyme("again", line) for line in lines_of(bard.verse(3, rhyme="again", seed=1))
    )


def test_a_mixture_writes_verse_by_its_weights(bard):
    voices = [bard.refit(label=f"play={play}") for play in ("Hamlet", "Othello")]
    for weights, play in (([99, 1], "Hamlet"), ([1, 99], "Othello")):
        own = bard.refit(label=f"play={play}").only_label()
        lines = lines_of(lm.mix(voices, weights).verse(8, seed=1))
        assert sum(len(own.explain(line)) == 2 for line in lines) >= 7


def test_an_unknown_word_is_learned_from_the_lines_that_hold_it(bard):
    expected = {"beauteous": 2, "vexation": 3, "ingratitude": 4, "chid": 1}
    assert not any(map(pronunciations, expected))
    tokens = bard.fit.codec.vocabulary.ids_of(expected)
    assert bard._engines.poet._prosody.of_token[tokens].tolist() == list(expected.values())


@pytest.mark.parametrize(
    ("line", "marks", "scans"),
    [
        ("Shall I compare thee to a summer’s day?", "x / x/ x / x /x /", True),
        ("The heaven o'er my head is all too bright", "x /x / x / x / x /", True),
        ("To be or not to be, that is the question", "x / x / x / x / x /x", True),
        ("Summer is coming", "/x x /x", False),
        ("A qxzzy day", "x ? x", False),
    ],
)
def test_any_line_is_scanned(foxes, line, marks, scans):
    found = foxes.scan(line)
    assert (" ".join(word.stresses for word in found.words), found.scans) == (marks, scans)
    assert all(line[word.start :].startswith(word.text) for word in found.words)
