"""N-gram language models on a trie of counts. Start with `train` or `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

from lm.errors import LmError, ModelFileError, OptionError
from lm.options import Options

if TYPE_CHECKING:
    from lm.api import choose_tokenizer, combine, load, mix, train
    from lm.completion.completer import Completion
    from lm.completion.recent import RecentWords
    from lm.model import Model
    from lm.text.tokenizers import tag
    from lm.writing.drafts import Sentence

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
    modules = map(import_module, ("lm.api", "lm.model", "lm.text.tokenizers"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))
