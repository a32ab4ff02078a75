import random

import numpy as np
import pyarrow as pa
import pytest

import lm
from lm.text.reading import read_text
from lm.text.text import Text


class Batches:
    def __init__(self, *batches):
        self._batches = batches

    def batches(self):
        return iter(self._batches)


def batch(rows):
    text, opens, line_ends = zip(*rows, strict=True)
    columns = {"opens": pa.array(opens, pa.uint8()), "text": pa.array(text)}
    return pa.record_batch(columns | {"line_ends": pa.array(line_ends, pa.list_(pa.int32()))})


SCENE = [("Who goes, friend? Stand.", 4, [3, 4]), ("A fox", 2, None), ("so red, so sly!", 0, [2])]


def ends(text):
    return [text.codec.vocabulary.tokens[id] for id in text.ids[text.structure.line_ends]]


@pytest.mark.parametrize(
    ("tokenizer", "last_tokens"),
    [("words", ["‿?", "‿.", "‿,"]), ("whitespace", ["friend?", "Stand.", "red,"])],
)
def test_a_line_ends_after_the_last_token_of_its_chunk(tokenizer, last_tokens):
    plain = pa.record_batch({"text": ["no lines here"]})
    text = read_text(Batches(plain, batch(SCENE), batch(SCENE).slice(1)), tokenizer)
    assert text.structure.opens.tolist() == [1, 4, 2, 0, 2, 0]
    assert ends(text) == last_tokens + last_tokens[-1:]
    assert text.labels.counts() == {}


def test_plain_strings_have_a_structure_that_takes_no_memory():
    text = read_text(["red fox", "sly fox", "old dog"])
    text = Text.concatenate([text, text.select(np.array([True, False, True]))])
    assert text.structure.opens.tolist() == [1] * 5
    assert text.structure.line_ends.tolist() == [False] * 15
    assert text.structure.arrays == {}


def test_structure_survives_selecting_and_joining():
    text = read_text(Batches(batch([("\x01", 3, [1]), *SCENE])))
    joined = Text.concatenate([read_text(["a b"]), text.select(np.array([False, True, True]))])
    assert joined.structure.opens.tolist() == [1, 4, 0]
    assert ends(joined.keep_tokens(joined.counts > 0)) == ["‿,"]


def test_a_kept_turn_answers_only_the_turn_that_it_did():
    numbers = random.Random(1)
    for _ in range(100):
        opens = [4] + [numbers.choice([0, 1, 2, 2, 2, 3]) for _ in range(11)]
        kept = np.array([numbers.random() < 0.6 for _ in opens])
        turn = np.cumsum(np.array(opens) >= 2)
        expected, before = [], -1
        for place in kept.nonzero()[0]:
            most = max(opens[before + 1 : place + 1])
            expected.append(3 if most == 2 and turn[place] - turn[before] > 1 else most)
            before = place
        text = read_text(Batches(batch([("word", mark, []) for mark in opens])), "words")
        assert text.select(kept).structure.opens.tolist() == expected


def test_structure_changes_no_probability():
    lines = [text for text, _, _ in SCENE]
    with_structure, without = lm.train(Batches(batch(SCENE))), lm.train(lines)
    assert np.array_equal(with_structure.fit.backoff.log10, without.fit.backoff.log10)
