"""What a .quoth file holds, array by array. docs/formats.md describes the same."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from lm.arrays import Ints
from lm.completion.classes import WordClasses
from lm.completion.lexicon import Lexicon
from lm.errors import ModelFileError
from lm.files.container import Arrays, read_container, write_container
from lm.fit import Fit
from lm.ngrams.backoff import Backoff
from lm.ngrams.trie import Trie
from lm.options import MAX_ORDER, Options
from lm.ragged import Ragged
from lm.text.capitals import Capitals
from lm.text.codec import Codec
from lm.text.labels import Column, Labels
from lm.text.structure import Structure
from lm.text.text import Text
from lm.text.tokenizers import BY_NAME
from lm.text.vocabulary import Vocabulary

_CLASS_ARRAYS = [field.name for field in fields(WordClasses)]


def write_model(path: Path, fit: Fit, keep_text: bool, suffix_array: Ints | None) -> None:
    """A file with the text in it is private, and also holds the indexes that were built."""
    trie = fit.backoff.trie
    facts: dict[str, Any] = {
        "tokenizer": fit.codec.tokenizer.name,
        "method": fit.method,
        "options": asdict(fit.options) if fit.options else None,
        "sentences": fit.sentences,
        "tokens": fit.tokens,
        "weights": fit.weights,
        "notes": fit.notes,
        "edges": trie.edges,
        "has_chosen_part": fit.has_chosen_part,
    }
    arrays: Arrays = {"keys": trie.keys, "log10": fit.backoff.log10, "backoff": fit.backoff.weights}
    arrays |= _codec_arrays("", fit.codec)
    if trie.counts is not None:
        arrays["counts"] = trie.counts
    text = fit.text if keep_text else None
    if fit.codec.tokenizer.cuts_words or (text is not None and suffix_array is not None):
        arrays["lexicon.words"] = fit.lexicon.words.closed()
        arrays["lexicon.counts"] = fit.lexicon.counts
        arrays["lexicon.by_initials"] = fit.lexicon.by_initials
    if text is not None:
        arrays["text.ids"] = text.ids
        arrays |= {f"text.{name}": array for name, array in text.structure.arrays.items()}
        if text.codec is not fit.codec:
            arrays |= _codec_arrays("text.", text.codec)
        facts["labels"] = {title: names for title, (names, _) in text.labels.columns.items()}
        arrays |= {f"labels.{title}": codes for title, (_, codes) in text.labels.columns.items()}
        if suffix_array is not None:
            arrays |= {"text.suffix_array": suffix_array, "suffixes": trie.suffixes}
            if fit.classes is not None:
                arrays |= {f"classes.{name}": getattr(fit.classes, name) for name in _CLASS_ARRAYS}
    write_container(path, facts, arrays, private=text is not None)


def _codec_arrays(prefix: str, codec: Codec) -> Arrays:
    return {
        f"{prefix}vocabulary": np.frombuffer(codec.vocabulary.blob, np.uint8),
        f"{prefix}capitals.forms": np.frombuffer(codec.capitals.forms, np.uint8),
        f"{prefix}capitals.uses": codec.capitals.uses,
        f"{prefix}capitals.votes": codec.capitals.votes,
        f"{prefix}capitals.usual": codec.capitals.usual,
    }


def read_model(path: Path) -> tuple[Fit, Ints | None]:
    """The model, and its text's suffix array if that was stored."""
    try:
        facts, arrays = read_container(path)
        return _fit(facts, arrays), arrays.get("text.suffix_array")
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as error:
        raise ModelFileError(f"{path} is damaged: its header is wrong ({error!r})") from None


def _fit(facts: dict[str, Any], arrays: Arrays) -> Fit:
    codec = _codec("", facts, arrays)
    trie = Trie(arrays["keys"], facts["edges"], arrays.get("counts"))
    backoff = Backoff(trie, arrays["log10"], arrays["backoff"])
    if not (
        1 <= trie.order <= MAX_ORDER
        and trie.edges == sorted(trie.edges)
        and trie.edges[:2] == [0, len(codec.vocabulary)]
        and trie.edges[-1] == len(trie) == len(backoff.log10) == len(arrays.get("counts", trie))
        and trie.context_count == len(backoff.weights)
        and [arrays[name].dtype.str for name in ("keys", "log10", "backoff")]
        == ["<i8", "<f4", "<f4"]
    ):
        raise ValueError("the sizes or types disagree")
    if "suffixes" in arrays:
        trie.suffixes = arrays["suffixes"]
    text = lexicon = classes = None
    if "text.ids" in arrays:
        columns = {
            title: Column(names, arrays[f"labels.{title}"])
            for title, names in facts["labels"].items()
        }
        text_codec = _codec("text.", facts, arrays) if "text.vocabulary" in arrays else codec
        text = Text(text_codec, arrays["text.ids"], Labels(columns))
        if "text.opens" in arrays or "text.line_ends" in arrays:
            stored = arrays.get("text.opens"), arrays.get("text.line_ends")
            text = replace(text, stored_structure=Structure.of(len(text), len(text.ids), *stored))
    if "lexicon.words" in arrays:
        words = Ragged.of_sentences(arrays["lexicon.words"])
        lexicon = Lexicon(codec, words, arrays["lexicon.counts"], arrays["lexicon.by_initials"])
    if "classes.of_word" in arrays:
        classes = WordClasses(*(arrays[f"classes.{name}"] for name in _CLASS_ARRAYS))
    return Fit(
        codec,
        backoff,
        facts["method"],
        Options(**facts["options"]) if facts["options"] else None,
        facts["sentences"],
        facts["tokens"],
        tuple(facts["weights"]),
        tuple(facts["notes"]),
        text,
        lexicon,
        classes,
        has_chosen_part=facts.get("has_chosen_part", False),
    )


def _codec(prefix: str, facts: dict[str, Any], arrays: Arrays) -> Codec:
    capitals = Capitals(
        arrays[f"{prefix}capitals.forms"].tobytes(),
        arrays[f"{prefix}capitals.uses"],
        arrays[f"{prefix}capitals.votes"],
        arrays[f"{prefix}capitals.usual"],
    )
    vocabulary = Vocabulary(arrays[f"{prefix}vocabulary"].tobytes())
    return Codec(BY_NAME[facts["tokenizer"]], vocabulary, capitals)
