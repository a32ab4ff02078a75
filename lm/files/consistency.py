"""Whether a file's arrays make a model. A checksum shows only that they are unchanged."""

from collections.abc import Generator, Iterator
from functools import partial

import numpy as np

from lm.arrays import Floats, Ints, blocks
from lm.derived import Arrays, all_below
from lm.files.container import Facts
from lm.files.model_file import SUFFIX_ARRAY
from lm.ngrams.trie import ROOT, Trie, unigram_keys
from lm.options import MAX_ORDER, SMOOTHINGS
from lm.parallel import map_shards
from lm.text.structure import DOCUMENT
from lm.text.vocabulary import END, FIRST_WORD, Vocabulary

_ROUNDING = 1e-3  # above log10(1)
_MOST_LOG10_WEIGHT = 99
_SUFFIXES_TO_FOLLOW = 50_000
_TYPES = {"keys": "<i8", "log10": "<f4", "backoff": "<f4", "suffixes": "<i4", "text.ids": "<i4"}

Checks = Iterator[tuple[str, object]]  # what is checked, and whether it holds


def check(facts: Facts, arrays: Arrays) -> None:
    """Raises ValueError at the first fault. Each check may rely on those before it."""
    for what, holds in _checks(facts, arrays):
        if not holds:
            raise ValueError(f"its {what} cannot be right")


def _checks(facts: Facts, arrays: Arrays) -> Checks:
    yield "types", all(arrays[name].dtype.str == _TYPES[name] for name in _TYPES.keys() & arrays)
    yield "method", facts["method"] in (*SMOOTHINGS, "mixture", "arpa")
    yield "notes", all(isinstance(note, str) for note in facts["notes"])
    yield "weights", all(isinstance(weight, int | float) for weight in facts["weights"])
    yield "totals", all(isinstance(facts[name], int | None) for name in ("sentences", "tokens"))
    words = yield from _codec_checks("", arrays)
    yield from _ngram_checks(words, facts, arrays)
    if "lexicon.words" in arrays:
        tokens, counts = arrays["lexicon.words"], arrays["lexicon.counts"]
        is_end = tokens == END
        yield "lexicon", _are_sentences(tokens, words) and np.count_nonzero(is_end) == len(counts)
        yield "lexicon", not (is_end[:1].any() or (is_end[1:] & is_end[:-1]).any())
        yield "lexicon", all_below(counts, 2**31, least=1)
        yield "lexicon", all_below(arrays.get("lexicon.by_initials", counts[:0]), len(counts))
    if "text.ids" in arrays:
        if "text.vocabulary" in arrays:
            words = yield from _codec_checks("text.", arrays)
        yield from _text_checks(words, facts, arrays)


def _codec_checks(prefix: str, arrays: Arrays) -> Generator[tuple[str, object], None, int]:
    """Returns the size of the vocabulary."""
    blob = arrays[f"{prefix}vocabulary"].tobytes()
    markers = Vocabulary().blob
    yield "vocabulary", blob.startswith(markers) and blob.endswith(b" ")
    is_gap = np.frombuffer(blob, np.uint8) == ord(" ")
    yield "vocabulary", not (is_gap[1:] & is_gap[:-1]).any()
    yield "vocabulary", all(blob.find(gap, len(markers)) < 0 for gap in b"\t\r\n\0")
    forms = arrays[f"{prefix}capitals.forms"].tobytes().decode(errors="replace").split()
    uses, votes, usual = (arrays[f"{prefix}capitals.{name}"] for name in ("uses", "votes", "usual"))
    yield "capitals", len(forms) == len(uses) == len(votes) == len(usual)
    yield "capitals", len(arrays.get(f"{prefix}capitals.openings", ())) in (0, 4)
    return int(np.count_nonzero(is_gap))


def _ngram_checks(words: int, facts: Facts, arrays: Arrays) -> Checks:
    trie = Trie(arrays["keys"], facts["edges"], arrays.get("counts"))
    yield "order", 1 <= trie.order <= MAX_ORDER
    yield "order", not facts["options"] or facts["options"]["order"] == trie.order
    yield (
        "sizes",
        trie.level_bounds == sorted(trie.level_bounds) and trie.level_bounds[:2] == [0, words],
    )
    yield "sizes", words >= FIRST_WORD and trie.context_count == len(arrays["backoff"])
    for name in {"keys", "log10", "counts", "suffixes"} & arrays.keys():
        yield "sizes", len(arrays[name]) == trie.level_bounds[-1]
    yield "counts", not facts["options"] or arrays["counts"][END] == facts["sentences"]
    yield "n-grams", np.array_equal(trie.keys[:words], unigram_keys(words))
    for order in range(2, trie.order + 1):
        if len(parents := trie.parents[trie.level(order)]):
            below = trie.level(order - 1)
            yield "n-grams", below.start <= parents[0] and parents[-1] < below.stop
    shards = [
        (order, block)
        for order in range(1, trie.order + 1)
        for block in blocks(trie.level_bounds[order - 1], trie.level_bounds[order], 1 << 19)
    ]
    for checks in map_shards(partial(_block_checks, trie, arrays), shards):
        yield from checks
    if "suffixes" in arrays:  # following them all would take as long as the rest together
        some = slice(words, None, 1 + len(trie) // _SUFFIXES_TO_FOLLOW)
        yield "suffixes", np.array_equal(trie.words[arrays["suffixes"][some]], trie.words[some])


def _block_checks(trie: Trie, arrays: Arrays, shard: tuple[int, slice]) -> list[tuple[str, bool]]:
    order, block = shard
    keys = trie.keys[block.start : block.stop + 1]
    last_words = trie.keys[block].astype(np.uint32)
    suffixes, counts = (arrays.get(name, keys[:0])[block] for name in ("suffixes", "counts"))
    return [
        ("n-grams", bool((keys[1:] > keys[:-1]).all() and last_words.max() < trie.level_bounds[1])),
        ("probabilities", _at_most(arrays["log10"][block], _ROUNDING)),
        ("back-off weights", _at_most(arrays["backoff"][block], _MOST_LOG10_WEIGHT)),
        ("counts", counts.dtype.kind == "i" and counts.min(initial=0) >= 0),
        (
            "suffixes",
            all_below(suffixes, trie.level_bounds[order - 1], least=ROOT if order == 1 else 0),
        ),
    ]


def _text_checks(words: int, facts: Facts, arrays: Arrays) -> Checks:
    ids = arrays["text.ids"]
    yield "text", _are_sentences(ids, words)
    sentences = sum(np.count_nonzero(ids[block] == END) for block in blocks(0, len(ids), 1 << 22))
    for title, names in facts["labels"].items():
        codes = arrays[f"labels.{title}"]
        yield "labels", len(codes) == sentences and all_below(codes, len(names))
        yield "labels", all(isinstance(name, str) for name in names)
    if (opens := arrays.get("text.opens")) is not None:
        yield "turns", len(opens) == sentences and all_below(opens, DOCUMENT + 1)
    if (cases := arrays.get("text.cases")) is not None:
        yield "capitals", len(cases) == len(ids) and cases.dtype == np.uint8
    if (line_ends := arrays.get("text.line_ends")) is not None:
        yield "line ends", len(line_ends) == len(ids) and line_ends.dtype == np.bool_
    for name in {"text.suffix_array", SUFFIX_ARRAY} & arrays.keys():
        yield "index", all_below(arrays[name], len(arrays[name]))


def _are_sentences(ids: Ints, words: int) -> bool:
    return all_below(ids, words) and (not len(ids) or ids[-1] == END)


def _at_most(values: Floats, limit: float) -> bool:
    return bool(values.max(initial=-np.inf) <= limit)  # false of NaN too
