"""Opens and saves a model of any kind, and pickles one."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, cast
from weakref import WeakKeyDictionary

from lm.derived import Arrays
from lm.errors import ModelFileError, OptionError
from lm.files import consistency, kinds
from lm.files.atomic import replacing
from lm.files.container import Facts, read_container, write_container
from lm.files.model_file import put_together, take_apart
from lm.fit import Fit
from lm.options import TOKENIZERS, check_choice
from lm.progress import Progress, silent
from lm.text.tokenizers import BY_NAME

Target = str | os.PathLike[str] | BinaryIO
Remaking = tuple[Callable[..., Fit], tuple[Any, ...]]  # a function and its arguments

_ROUNDED = "no complete counts give this model back, so its probabilities were rounded slightly"
# What a header or arrays that make no sense can raise.
_NONSENSE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def save_fit(
    fit: Fit, target: Target, keep_text: bool, compact: bool, progress: Progress
) -> list[str]:
    """Returns notes on what was written."""
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    is_arpa = path is None or kinds.saves_as_arpa(path)
    if path:
        kinds.check_output(path)
    kinds.check_contents(is_arpa, keep_text, compact)
    if keep_text and fit.text is None:
        raise OptionError("this model does not hold its text, so the file cannot keep it")
    if path is None or is_arpa:
        from lm.files.arpa_writer import stream_arpa

        with replacing(path) if path else nullcontext(cast(BinaryIO, target)) as stream:
            stream_arpa(stream, fit, path is not None and path.suffix.lower() == ".gz", progress)
        return []
    facts, arrays = take_apart(fit, keep_text)
    if compact:
        from lm.files.compact import shrink

        facts, arrays = shrink(fit, facts, arrays, progress)
    write_container(path, facts, arrays, private=keep_text)
    return [_ROUNDED] if facts.get("quantised") else []


def load_fit(path: Path, tokenizer: str, mapped: bool, progress: Progress) -> Fit:
    check_choice("tokenizer", tokenizer, TOKENIZERS)
    try:
        with path.open("rb"):  # so that a missing or forbidden file is reported as that
            kind = kinds.kind_by_content(path)
        origin = _Origin(path.resolve(), _stamp(path), tokenizer, mapped)
        if kind == "kenlm":
            raise ModelFileError(
                f"{path} is a KenLM binary, which only KenLM can read: "
                "give the ARPA file that it was built from"
            )
        if kind == "quoth":
            fit = _read_quoth(path, mapped)
        elif kind == "arpa" or kinds.named_as_arpa(path):
            from lm.files.arpa_reader import load_arpa

            fit = load_arpa(path, BY_NAME.get(tokenizer), progress)
        else:
            raise ModelFileError(f"{path} is damaged, or is not a Quoth model or an ARPA file")
    except OSError as error:
        raise ModelFileError(f"cannot read {path}: {error.strerror or error}") from error
    if tokenizer not in ("auto", fit.codec.tokenizer.name):
        raise OptionError(f"{path} was trained with the {fit.codec.tokenizer.name} tokenizer")
    _origins[fit] = origin
    return fit


def _read_quoth(path: Path, mapped: bool) -> Fit:
    try:
        facts, arrays = read_container(path, mapped)
        if "compact" in facts:
            from lm.files.compact import expand

            facts, arrays = expand(facts, arrays)
        consistency.check(facts, arrays)
        return put_together(facts, arrays)
    except _NONSENSE as error:
        reason = error if type(error) is ValueError else f"its header is wrong ({error!r})"
        raise ModelFileError(f"{path} is damaged: {reason}") from None


@dataclass(frozen=True)
class _Origin:
    path: Path
    stamp: tuple[int, int] | None
    tokenizer: str
    mapped: bool


_origins: WeakKeyDictionary[Fit, _Origin] = WeakKeyDictionary()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def pickled(fit: Fit) -> Remaking:
    """How to make the fit again: from its file while that is unchanged, else from its arrays."""
    origin = _origins.get(fit)
    if origin and _stamp(origin.path) == origin.stamp:
        return _from_file, (origin,)
    return _from_arrays, (*take_apart(fit, fit.text is not None), [*map(pickled, fit.parts)])


def _from_arrays(facts: Facts, arrays: Arrays, parts: list[Remaking]) -> Fit:
    fit = put_together(facts, arrays)
    return replace(fit, parts=tuple(make(*arguments) for make, arguments in parts))


def _from_file(origin: _Origin) -> Fit:
    import multiprocessing

    # A pool sends the model again with each task.
    return (_reopen_once if multiprocessing.parent_process() else _reopen)(origin)


def _reopen(origin: _Origin) -> Fit:
    fit = load_fit(origin.path, origin.tokenizer, origin.mapped, silent)
    if _origins[fit] != origin:
        raise ModelFileError(f"{origin.path} has changed since this model was pickled")
    return fit


_reopen_once = lru_cache(maxsize=4)(_reopen)
