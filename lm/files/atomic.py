"""Writes a file so that, whatever fails, it is whole: the old one or the new."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lm.errors import LmError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A private file is for its owner alone; any other keeps the permissions it had."""
    target = path.resolve()  # through a symbolic link, not over it
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        mode = 0o600 if private else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            if not private and target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            if target.exists():  # a power cut must not cost the old file too
                os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise LmError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
