"""The form of a .quoth file that is for shipping: small, and expanded when it is opened.

Where the counts give back the model, only they are stored. Other models are quantised.
"""

from dataclasses import replace

import numpy as np

from lm.arrays import Floats, Ints, bounds_of
from lm.derived import Arrays, all_below
from lm.files import planes
from lm.files.compact_trie import decode_counts, decode_trie, encode_counts, encode_trie
from lm.files.container import Facts
from lm.fit import Fit
from lm.memory import require_memory
from lm.ngrams.backoff import Backoff, exp10
from lm.ngrams.estimation import estimate
from lm.ngrams.smoothing import BY_NAME
from lm.ngrams.trie import Trie
from lm.options import MAX_ORDER, Options
from lm.parallel import map_shards
from lm.progress import Progress
from lm.ragged import Ragged
from lm.text.vocabulary import END

# A log10 of -x has the code sqrt(x) * this: likely n-grams are used most, and get the finest steps.
_STEPS = 48
_PEAK_BYTES_AN_NGRAM = 60
_DERIVED = (
    "keys",
    "counts",
    "log10",
    "backoff",
    "suffixes",
    "lexicon.by_",
    "index.",
    "text.index.",
)


def shrink(fit: Fit, facts: Facts, arrays: Arrays, progress: Progress) -> tuple[Facts, Arrays]:
    backoff, trie = fit.backoff, fit.backoff.trie
    job = f"compacting {len(trie):,} n-grams"
    require_memory(_PEAK_BYTES_AN_NGRAM * len(trie), job, "prune the model first")
    progress("Compacting", 0, None)
    arrays = {name: array for name, array in arrays.items() if not name.startswith(_DERIVED)}
    arrays |= encode_trie(trie)
    if arrays.pop("lexicon.words", None) is not None:
        arrays |= _split_words(fit.lexicon.words)
    if trie.counts is not None:
        arrays["counts"] = encode_counts(trie, trie.counts)
    is_quantised = not _follows_from_counts(backoff, facts)
    if is_quantised:
        arrays |= _quantised(backoff)
    packed: Arrays = {}
    for name, array in zip(arrays, map_shards(planes.pack, arrays.values()), strict=True):
        progress("Compacting", len(packed), len(arrays))
        packed[name] = array
    shapes = {name: [array.dtype.str, len(array)] for name, array in arrays.items()}
    return facts | {"compact": shapes, "quantised": is_quantised}, packed


def expand(facts: Facts, packed: Arrays) -> tuple[Facts, Arrays]:
    shapes, level_bounds = facts["compact"], facts["edges"]
    if (
        level_bounds != sorted(level_bounds)
        or level_bounds[0]
        or not 1 < len(level_bounds) <= MAX_ORDER + 1
    ):
        raise ValueError("its sizes cannot be right")
    unpacked = sum(np.dtype(type_name).itemsize * length for type_name, length in shapes.values())
    needed = unpacked + level_bounds[-1] * _PEAK_BYTES_AN_NGRAM
    require_memory(needed, f"expanding {level_bounds[-1]:,} n-grams", "use a model with fewer")
    arrays = dict(
        zip(
            shapes,
            map_shards(lambda name: planes.unpack(packed[name], *shapes[name]), shapes),
            strict=True,
        )
    )
    trie = decode_trie(arrays, level_bounds)
    trie.omitted = facts["omitted"]
    if "lexicon.lengths" in arrays:
        arrays["lexicon.words"] = _joined_words(arrays).closed()
    if "counts" in arrays:
        trie.counts = arrays["counts"] = decode_counts(trie, arrays["counts"])
    backoff = _dequantised(trie, arrays) if facts["quantised"] else _estimated(trie, facts)
    made = {"keys": trie.keys, "suffixes": trie.suffixes}
    return facts, arrays | made | {"log10": backoff.log10, "backoff": backoff.weights}


def _split_words(words: Ragged) -> Arrays:
    """In their order, neighbours often have the same first token."""
    firsts = words.bounds[:-1]
    return {
        "lexicon.lengths": words.lengths.astype(np.int32),
        "lexicon.firsts": words.values.take(firsts),
        "lexicon.others": np.delete(words.values, firsts),
    }


def _joined_words(arrays: Arrays) -> Ragged:
    firsts, others = arrays["lexicon.firsts"], arrays["lexicon.others"]
    bounds = bounds_of(arrays["lexicon.lengths"])
    if not all_below(arrays["lexicon.lengths"], len(others) + 2, least=1):
        raise ValueError("its lexicon cannot be right")
    return Ragged(np.insert(others, bounds[:-1] - np.arange(len(firsts)), firsts), bounds)


def _estimated(trie: Trie, facts: Facts) -> Backoff:
    if trie.counts is None:
        raise ValueError("it holds neither counts nor probabilities")
    options = Options(**facts["options"])
    if options.smoothing == "interpolated" and options.weights is None:
        options = replace(options, weights=facts["weights"])  # as they were learned
    smoothing = BY_NAME[options.smoothing](trie, options)
    counts, words = smoothing.counts, trie.level_bounds[1]
    if counts.min() < 0 or not counts[END:words].any() or counts[words:].min(initial=1) < 1:
        raise ValueError("its counts cannot be right")
    return estimate(smoothing)


def _follows_from_counts(backoff: Backoff, facts: Facts) -> bool:
    """Not so once repeated n-grams are pruned, or where a small label leans on the whole corpus."""
    if not facts["options"] or max(facts["options"]["prune"], default=0) > 1:
        return False
    try:
        again = _estimated(backoff.trie, facts)
    except ValueError:
        return False
    pairs = ((again.log10, backoff.log10), (again.weights, backoff.weights))
    return all(np.allclose(*pair, rtol=2e-7, atol=1e-7) for pair in pairs)


def _quantised(backoff: Backoff) -> Arrays:
    """Unigrams stay as they are: they are few, and much used."""
    trie = backoff.trie
    importance = exp10(backoff.joint_log10().astype(np.float64)) + 1e-15
    arrays: Arrays = {}
    for name, values in (("log10", backoff.log10), ("backoff", backoff.weights)):
        arrays[f"{name}.1"] = values[trie.level(1)]
        for order in range(2, trie.order + (name == "log10")):
            level = trie.level(order)
            codes, table = _quantise(values[level], importance[level])
            arrays |= {f"{name}.{order}": codes, f"{name}.{order}.values": table}
    return arrays


def _quantise(values: Floats, importance: Floats) -> tuple[Ints, Floats]:
    """Codes, and for each its values' mean, weighted so that the errors cancel over a text."""
    is_zero = values == -np.inf
    finite = np.where(is_zero, 0, values)
    steps = np.rint(np.sqrt(np.abs(finite)) * np.sign(-finite) * _STEPS).astype(np.intp)
    codes = np.where(is_zero, 0, steps - steps.min(initial=0) + 1)
    totals = np.bincount(codes, importance, 1)
    table = np.bincount(codes, importance * finite, 1) / np.where(totals > 0, totals, 1)
    table[0] = -np.inf
    return codes.astype(np.uint16), table.astype(np.float32)


def _dequantised(trie: Trie, arrays: Arrays) -> Backoff:
    def values(name: str, top: int) -> Floats:
        names = (f"{name}.{order}" for order in range(2, top + 1))
        higher = (arrays[f"{one}.values"].take(arrays[one]) for one in names)
        return np.concatenate([arrays[f"{name}.1"], *higher])

    return Backoff(trie, values("log10", trie.order), values("backoff", trie.order - 1))
