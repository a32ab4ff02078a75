"""The ways to get a model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, Unpack, cast

from lm import combining, training
from lm.errors import OptionError
from lm.files.arpa_tokenizer import recognise
from lm.files.storing import load_fit
from lm.fit import Fit
from lm.memory import held_bytes, limited, parse_size
from lm.model import Model
from lm.ngrams.count_lists import lines_of, read_counts
from lm.options import TOKENIZERS, Options, OptionValues, check_choice, is_verbatim
from lm.progress import Progress, silent
from lm.text.codec import Codec
from lm.text.reading import read_text
from lm.text.tokenizers import BY_NAME, choose_by_script


def train(
    sentences: Iterable[str] | Iterable[Sequence[str]],
    *,
    tokenizer: str = "auto",
    counts: bool = False,
    split: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    layout: str | None = None,
    skip_bad_lines: bool = False,
    memory: int | str | None = None,
    progress: Progress = silent,
    executor: Executor | None = None,
    memo: Path | None = None,
    **options: Unpack[OptionValues],
) -> Model:
    """Learns from any iterable of sentences; the other keywords are the fields of `Options`.

    A sentence is a string or a list of tokens. A dict is taken for n-grams with their counts, and
    so, with `counts`, are lines of `n-gram<TAB>count`.
    The keywords from `split` to `skip_bad_lines` are for a corpus from `corpora.load`.
    `memory`, in bytes or as `"500M"`, is the most that training may add to this process's; by
    default, what is free. Larger arrays go through temporary files.
    `executor` runs the shards in place of this machine's threads. `memo` names a file in which
    the Okt tokenizer keeps finished work, so that a cancelled run resumes.
    """
    reading = {"split": split, "column": column, "encoding": encoding, "layout": layout}
    given: dict[str, Any] = {name: value for name, value in reading.items() if value is not None}
    if skip_bad_lines:
        given["skip_bad_lines"] = True
    lines = _read_as(cast(Iterable[str], sentences), tokenizer, given)
    with limited(None if memory is None else held_bytes() + parse_size(memory)):
        if counts or isinstance(lines, Mapping):
            return Model(_fit_count_list(lines, tokenizer, options, progress))
        checked = Options().changed(options)
        if tokenizer == "auto" and not hasattr(lines, "batches"):
            first = list(islice(lines := iter(lines), 1))
            tokenizer = "auto" if all(isinstance(line, str) for line in first) else "whitespace"
            lines = chain(first, lines)
        text = read_text(lines, tokenizer, progress=progress, executor=executor, memo=memo)
        return Model(training.fit_text(text, checked, progress, executor))


def _fit_count_list(
    lines: Iterable[str], tokenizer: str, options: OptionValues, progress: Progress
) -> Fit:
    """As in an ARPA file, the tokens stand as they are, and the order is the longest n-gram's."""
    check_choice("tokenizer", tokenizer, TOKENIZERS)
    if options.get("label") or options.get("drop_shorter_than"):
        raise OptionError("counts have no sentences to choose from by label or by length")
    lines = lines_of(lines) if isinstance(lines, Mapping) else lines
    vocabulary, trie, notes = read_counts(lines, progress)
    chosen = recognise(vocabulary) if tokenizer == "auto" else BY_NAME[tokenizer]
    checked = Options(trie.order).changed(options)
    fit = training.fit_counts(Codec(chosen, vocabulary), trie, checked, progress)
    return replace(fit, notes=(*notes, *fit.notes))


def _read_as(sentences: Iterable[str], tokenizer: str, reading: dict[str, Any]) -> Iterable[str]:
    if isinstance(sentences, str | os.PathLike):
        raise OptionError("give a list of sentences, or corpora.load(...) for a file")
    if reading and hasattr(sentences, "read_as"):
        verbatim = {"verbatim": True} if is_verbatim(tokenizer, reading.get("split")) else {}
        return cast(Iterable[str], sentences.read_as(reading | verbatim))
    if reading.items() - {("split", "auto"), ("split", "lines"), ("layout", "auto")}:
        raise OptionError("each string is one sentence: only corpora.load(...) reads and splits")
    return sentences


def load(
    path: str | os.PathLike[str],
    *,
    tokenizer: str = "auto",
    mapped: bool = False,
    progress: Progress = silent,
) -> Model:
    """Opens a .quoth or ARPA file. Only ARPA needs `tokenizer`, and `auto` tells by its tokens.

    A `mapped` .quoth file is not copied into memory, so processes share it. Nothing may then write
    into the file while the model is in use.
    """
    return Model(load_fit(Path(path), tokenizer, mapped, progress))


def combine(
    models: Sequence[Model],
    *,
    like: Model | None = None,
    progress: Progress = silent,
    **changes: Unpack[OptionValues],
) -> Model:
    """The model that training on all their text would give, with the options of `like`,
    or else of the first."""
    if not models:
        raise OptionError("give at least one model")
    options = training.changed_options((like or models[0]).fit, changes)
    return Model(combining.add_up([model.fit for model in models], options, progress))


def mix(
    models: Sequence[Model],
    weights: Sequence[float] | None = None,
    *,
    sample: Iterable[str] | None = None,
) -> Model:
    """A weighted mixture: give the weights, or a sample of text to learn them from."""
    if not models or (weights is None) == (sample is None):
        raise OptionError("a mixture needs models, and either weights or a sample of text")
    fits = [model.fit for model in models]
    if weights is None:
        weights = combining.learn_weights(fits, models[0].read(sample or ()))
    return Model(combining.mix(fits, weights))


def choose_tokenizer(sentences: Iterable[str]) -> str:
    """The tokenizer that `auto` would choose for text like this."""
    return choose_by_script(" ".join(sentences)).name
