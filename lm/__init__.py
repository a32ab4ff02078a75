"""N-gram language models on a trie of counts. Start with `train` or `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

from lm.errors import LmError, ModelFileError, OptionError
from lm.options import Options

if TYPE_CHECKING:
    from lm.api import (
        Completion,
        Model,
        RecentWords,
        Sentence,
        choose_tokenizer,
        combine,
        load,
        mix,
        tag,
        train,
    )

__all__ = [
    "Completion",
    "LmError",
    "Model",
    "ModelFileError",
    "OptionError",
    "Options",
    "RecentWords",
    "Sentence",
    "choose_tokenizer",
    "combine",
    "load",
    "mix",
    "tag",
    "train",
]


def __getattr__(name: str) -> object:
    # On first use, so that `quoth --help` and the app's first frame need not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module 'lm' has no attribute {name!r}")
    return getattr(import_module("lm.api"), name)
