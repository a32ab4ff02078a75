"""Where text comes from: the catalog, downloads and readers. Yields sentences with labels."""

from corpora import home
from corpora.corpus import Corpus
from corpora.entries import Entry, add, catalog, fetch, remove
from corpora.errors import CorpusError, DownloadError
from corpora.report import Dropped, Preview, Progress
from corpora.sources import load, read_lines

__all__ = [
    "Corpus",
    "CorpusError",
    "DownloadError",
    "Dropped",
    "Entry",
    "Preview",
    "Progress",
    "add",
    "catalog",
    "fetch",
    "home",
    "load",
    "read_lines",
    "remove",
]
