"""Downloading a corpus's pinned files. A file in its place is always whole and checked."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corpora import home
from corpora.errors import DownloadError
from corpora.report import Progress

CONNECT_SECONDS = 4.0
STALL_SECONDS = 10.0


@dataclass(frozen=True)
class Pinned:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Archive:
    name: str
    address: str  # of the folder that holds the files
    files: tuple[Pinned, ...]

    def folder(self) -> Path:
        return home.data_folder(create=False) / self.name


def is_present(archive: Archive) -> bool:
    """A quick look, by size. `fetch` checks the contents."""
    try:
        return all(
            (archive.folder() / file.name).stat().st_size == file.size for file in archive.files
        )
    except OSError:
        return False


def fetch(archive: Archive, progress: Progress | None) -> list[Path]:
    folder = archive.folder()
    if missing := _missing(archive):
        if os.environ.get("QUOTH_OFFLINE", "0") not in ("", "0"):
            wrong = [file.name for file in missing if os.path.lexists(folder / file.name)]
            damage = f"{wrong[0]} has the wrong checksum, and " if wrong else ""
            raise _failure(archive, f"{damage}QUOTH_OFFLINE forbids downloads")
        _download(archive, progress or (lambda stage, done, total: None))
    return [folder / file.name for file in archive.files]


def _failure(archive: Archive, reason: str) -> DownloadError:
    names = " and ".join(file.name for file in archive.files)
    return DownloadError(
        f"cannot download {archive.name}: {reason}. To add it by hand, save {names} from"
        f" {archive.address} in {archive.folder()}"
    )


def _missing(archive: Archive) -> list[Pinned]:
    return [file for file in archive.files if not _is_intact(archive.folder() / file.name, file)]


def _is_intact(path: Path, pinned: Pinned) -> bool:
    import hashlib

    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == pinned.sha256
    except OSError:
        return False


class _Cancelled(BaseException):
    """Carries the progress callback's exception past the handlers for our own errors."""


def _download(archive: Archive, progress: Progress) -> None:
    import filelock

    total = sum(file.size for file in archive.files)

    def tell(done: int) -> None:
        try:
            progress("downloading", done, total)
        except Exception as error:
            raise _Cancelled(error) from None

    try:
        home.data_folder()
        archive.folder().mkdir(mode=0o700, exist_ok=True)
        lock = filelock.FileLock(archive.folder() / ".lock", mode=0o600)
        while not lock.is_locked:  # Another process is downloading. The wait can be cancelled.
            tell(0)
            with suppress(filelock.Timeout):
                lock.acquire(timeout=0.2)
        try:
            missing = _missing(archive)
            done = total - sum(file.size for file in missing)
            for file in missing:
                _download_file(archive, file, done, tell)
                done += file.size
        finally:
            lock.release()
    except _Cancelled as cancelled:
        error = cancelled.args[0]
    except OSError as failure:
        raise _failure(archive, _reason(failure)) from failure
    else:
        return
    raise error


def _download_file(archive: Archive, file: Pinned, done: int, tell: Callable[[int], None]) -> None:
    import requests

    with (
        requests.get(
            archive.address + file.name, stream=True, timeout=(CONNECT_SECONDS, STALL_SECONDS)
        ) as response,
        home.replacing(archive.folder() / file.name) as draft,
    ):
        response.raise_for_status()
        for chunk in response.iter_content(1 << 15):
            draft.write(chunk)
            if draft.tell() > file.size:
                break
            tell(done + draft.tell())
        draft.flush()
        if not _is_intact(Path(draft.name), file):
            raise _failure(archive, f"{file.name} arrived with the wrong checksum")


def _reason(error: OSError) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate could not be verified"
    if "Read timed out" in str(error):
        return "the download stalled"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut off"
    if isinstance(error, requests.RequestException):
        return "the server cannot be reached"
    return error.strerror or str(error)
