"""What a .quoth file holds, array by array. docs/formats.md describes the same."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from lm.derived import Arrays, Indexes
from lm.files.container import Facts
from lm.fit import Fit
from lm.ngrams.backoff import Backoff
from lm.ngrams.trie import Trie
from lm.options import Options
from lm.ragged import Ragged
from lm.text.capitals import Capitals
from lm.text.codec import Codec
from lm.text.labels import Column, Labels
from lm.text.structure import Structure
from lm.text.text import Text
from lm.text.tokenizers import BY_NAME
from lm.text.vocabulary import Vocabulary
from lm.words.lexicon import Lexicon

SUFFIX_ARRAY = "text.index.suffix_array.order"


def take_apart(fit: Fit, keep_text: bool) -> tuple[Facts, Arrays]:
    """With the text go the indexes that were built."""
    trie = fit.backoff.trie
    facts: Facts = {
        "tokenizer": fit.codec.tokenizer.name,
        "method": fit.method,
        "options": asdict(fit.options) if fit.options else None,
        "sentences": fit.sentences,
        "tokens": fit.tokens,
        "weights": fit.weights,
        "notes": fit.notes,
        "edges": trie.level_bounds,
        "omitted": [int(count) for count in trie.omitted],
        "has_chosen_part": fit.has_chosen_part,
    }
    arrays: Arrays = {"keys": trie.keys, "log10": fit.backoff.log10, "backoff": fit.backoff.weights}
    arrays |= _codec_arrays("", fit.codec)
    if trie.counts is not None:
        arrays["counts"] = trie.counts
    text = fit.text if keep_text else None
    is_indexed = text is not None and bool(text.indexes.by_name)
    if fit.codec.tokenizer.cuts_words or is_indexed:
        arrays["lexicon.words"] = fit.lexicon.words.closed()
        arrays["lexicon.counts"] = fit.lexicon.counts
        arrays["lexicon.by_initials"] = fit.lexicon.by_initials
    if text is not None:
        arrays["text.ids"] = text.ids
        arrays |= _named("text.", text.structure.arrays)
        if text.cases is not None:
            arrays["text.cases"] = text.cases
        if text.codec is not fit.codec:
            arrays |= _codec_arrays("text.", text.codec)
        facts["labels"] = {title: names for title, (names, _) in text.labels.columns.items()}
        arrays |= {f"labels.{title}": codes for title, (_, codes) in text.labels.columns.items()}
        for prefix, indexes in _indexes(fit):
            for name, index in list(indexes.by_name.items()):
                arrays |= _named(f"{prefix}{name}.", index)
    if is_indexed:
        arrays["suffixes"] = trie.suffixes
    return facts, arrays


def _indexes(fit: Fit) -> list[tuple[str, Indexes]]:
    of_text = [("text.index.", fit.text.indexes)] if fit.text is not None else []
    return [("index.", fit.backoff.indexes), *of_text]


def _named(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + name: array for name, array in arrays.items()}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def _codec_arrays(prefix: str, codec: Codec) -> Arrays:
    return {
        f"{prefix}vocabulary": np.frombuffer(codec.vocabulary.blob, np.uint8),
        f"{prefix}capitals.forms": np.frombuffer(codec.capitals.forms, np.uint8),
        f"{prefix}capitals.uses": codec.capitals.uses,
        f"{prefix}capitals.votes": codec.capitals.votes,
        f"{prefix}capitals.usual": codec.capitals.usual,
        f"{prefix}capitals.openings": codec.capitals.openings,
        f"{prefix}capitals.abbreviations": np.frombuffer(codec.capitals.abbreviations, np.uint8),
    }


def put_together(facts: Facts, arrays: Arrays) -> Fit:
    codec = _codec("", facts, arrays)
    trie = Trie(arrays["keys"], facts["edges"], arrays.get("counts"), facts.get("omitted", ()))
    if "suffixes" in arrays:
        trie.suffixes = arrays["suffixes"]
    lexicon = None
    if "lexicon.words" in arrays:
        words = Ragged.of_sentences(arrays["lexicon.words"])
        lexicon = Lexicon(codec, words, arrays["lexicon.counts"], arrays.get("lexicon.by_initials"))
    fit = Fit(
        codec,
        Backoff(trie, arrays["log10"], arrays["backoff"]),
        facts["method"],
        Options(**facts["options"]) if facts["options"] else None,
        facts["sentences"],
        facts["tokens"],
        tuple(facts["weights"]),
        tuple(facts["notes"]),
        _text(codec, facts, arrays) if "text.ids" in arrays else None,
        lexicon,
        has_chosen_part=facts.get("has_chosen_part", False),
    )
    if "text.suffix_array" in arrays:  # where version 1 kept its one index
        arrays = arrays | {SUFFIX_ARRAY: arrays["text.suffix_array"]}
    for prefix, indexes in _indexes(fit):
        for path, array in _under(prefix, arrays).items():
            name, part = path.split(".", 1)
            indexes.by_name.setdefault(name, {})[part] = array
    return fit


def _text(codec: Codec, facts: Facts, arrays: Arrays) -> Text:
    labels: dict[str, Any] = facts["labels"]
    columns = {title: Column(names, arrays[f"labels.{title}"]) for title, names in labels.items()}
    text_codec = _codec("text.", facts, arrays) if "text.vocabulary" in arrays else codec
    text = Text(text_codec, arrays["text.ids"], Labels(columns), cases=arrays.get("text.cases"))
    if "text.opens" in arrays or "text.line_ends" in arrays:
        stored = arrays.get("text.opens"), arrays.get("text.line_ends")
        return replace(text, stored_structure=Structure.of(len(text), len(text.ids), *stored))
    return text


def _codec(prefix: str, facts: Facts, arrays: Arrays) -> Codec:
    capitals = Capitals(
        arrays[f"{prefix}capitals.forms"].tobytes(),
        arrays[f"{prefix}capitals.uses"],
        arrays[f"{prefix}capitals.votes"],
        arrays[f"{prefix}capitals.usual"],
        arrays.get(f"{prefix}capitals.openings", Capitals().openings),
        bytes(arrays.get(f"{prefix}capitals.abbreviations", b"")),
    )
    vocabulary = Vocabulary(arrays[f"{prefix}vocabulary"].tobytes())
    return Codec(BY_NAME[facts["tokenizer"]], vocabulary, capitals)
