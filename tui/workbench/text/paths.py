"""Paths as they are being typed, which need not lead anywhere. Nothing here raises."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

_MOST_ENTRIES = 5000  # listed from one folder for one keystroke
_UNUSABLE = (OSError, RuntimeError, ValueError)


def expanded(typed: str) -> Path:
    with suppress(*_UNUSABLE):
        return Path(typed).expanduser()
    return Path(typed)


def exists(typed: str) -> bool:
    return bool(typed) and os.path.lexists(expanded(typed))


def is_file(typed: str) -> bool:
    with suppress(*_UNUSABLE):
        return expanded(typed).is_file()
    return False


def beginning_with(typed: str) -> list[str]:
    """Folders first, each ending in a slash. Hidden entries come once a dot is typed."""
    if typed == "~":
        return ["~/"]
    folder, slash, start = typed.replace(os.sep, "/").rpartition("/")
    found = []
    with suppress(*_UNUSABLE), os.scandir(expanded(folder + slash)) as entries:
        matching = (one for one in entries if one.name.casefold().startswith(start.casefold()))
        for entry in islice(matching, _MOST_ENTRIES):
            if start or not entry.name.startswith("."):
                with suppress(OSError):
                    found.append(folder + slash + entry.name + "/" * entry.is_dir())
    return sorted(found, key=lambda path: (not path.endswith("/"), path.casefold()))


def last_part(path: str) -> str:
    return path[path.rstrip("/").rfind("/") + 1 :]
