import numpy as np
import pytest

from lm.arrays import largest, sort_with_order
from lm.index.suffix_array import sort_suffixes
from lm.keytable import KeyTable, distinct
from lm.text.vocabulary import END


@pytest.mark.parametrize("size", [0, 1, 50, 30_000])
def test_the_key_table_agrees_with_a_dict(size):
    random = np.random.default_rng(size)
    keys = random.integers(-size, size + 1, size) << 30
    places = {}
    for place, key in enumerate(keys.tolist()):
        places.setdefault(key, place)
    wanted = random.integers(-size, size + 1, 5000) << 30
    assert KeyTable(keys).find(wanted).tolist() == [places.get(key, -1) for key in wanted.tolist()]
    firsts, numbers = distinct(keys)
    assert firsts.tolist() == list(places.values())
    assert np.array_equal(keys[firsts][numbers], keys)


@pytest.mark.parametrize("shift", [0, 55])
def test_sorting_is_stable_whether_or_not_the_index_fits_in_the_key(shift):
    keys = np.random.default_rng(1).integers(0, 100, 2000) << shift
    ordered, order = sort_with_order(keys)
    assert order.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert ordered.tolist() == sorted(keys.tolist())


@pytest.mark.parametrize("different", [1, 5, 10_000])
@pytest.mark.parametrize("count", [1, 7, 5000])
def test_largest_agrees_with_a_full_sort(different, count):
    values = np.random.default_rng(2).integers(0, different, 3000)
    expected = sorted(range(len(values)), key=lambda index: -values[index])[:count]
    assert largest(values, count).tolist() == expected


@pytest.mark.parametrize("seed", range(4))
def test_suffixes_are_sorted_up_to_their_sentence_ends(seed):
    random = np.random.default_rng(seed)
    words = [*random.choice([END, 3, 4, 5], 400, p=[0.05, 0.75, 0.1, 0.1]).tolist() * 2, END]
    expected = sorted(range(len(words)), key=lambda i: words[i : words.index(END, i) + 1])
    assert sort_suffixes(np.array(words, np.int32)).tolist() == expected
