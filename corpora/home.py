"""The folders that hold Quoth's stored state. QUOTH_HOME moves both."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from corpora.errors import explained


def data_folder(*, create: bool = True) -> Path:
    """What the user would miss: remembered corpora, downloads, history."""
    return _folder("data", create)


def cache_folder(*, create: bool = True) -> Path:
    """What can be rebuilt."""
    return _folder("cache", create)


def _folder(kind: str, create: bool) -> Path:
    if home := os.environ.get("QUOTH_HOME"):
        folder = Path(home).expanduser().absolute() / kind
    else:
        import platformdirs

        locate = platformdirs.user_data_path if kind == "data" else platformdirs.user_cache_path
        folder = locate("quoth", appauthor=False)
    if create:
        with explained(f"cannot create {folder} (QUOTH_HOME chooses another place)"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that only its owner may read, which takes the file's place unless the block fails.

    The caller holds a lock, so one name will do, and the next try replaces what a killed one left.
    """
    draft = path.with_suffix(".part")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
