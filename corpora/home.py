"""The folders that hold Quoth's stored state. QUOTH_HOME moves both."""

import os
from pathlib import Path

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


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`, for a file that only its owner may read."""
    return os.open(path, flags, 0o600)
