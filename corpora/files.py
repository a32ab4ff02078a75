"""Finding the files that a path, a folder or a pattern stands for."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

from corpora.documents import Document
from corpora.errors import CorpusError, explained
from corpora.models import MODEL_FILES, is_named_as_model, model_refusal
from corpora.report import Report


def expanded(source: str) -> Path:
    return Path(source) if os.path.lexists(source) else Path(os.path.expanduser(source))  # noqa: PTH111


def find_documents(source: str, report: Report) -> list[Document]:
    """In a fixed order. Nothing, where there is no such file and no pattern matches."""
    path = expanded(source)
    if not source or "\0" in source:
        return []
    with explained(f"cannot read {source}"):
        if path.is_file():
            document = Document(path.absolute(), source)
            document.open().close()
            return [document]
        if path.is_dir():
            found = list(_walk(path, report))
            if not found:
                raise CorpusError(f"the folder {source} has no files to read")
        else:
            found = []
            for match in map(Path, sorted(glob.glob(str(path), recursive=True))):  # noqa: PTH207
                found += _walk(match, report)
        distinct = {file.resolve(): file for file in reversed(found)}
    documents = []
    for file in sorted(distinct.values()):
        if is_named_as_model(file):  # Not an input, so training into the folder can replace it.
            report.drop(MODEL_FILES, str(file))
        else:
            documents.append(Document(file.absolute(), str(file), optional=True))
    if found and not documents:
        raise model_refusal(str(found[0]))
    return documents


def _walk(path: Path, report: Report) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        report.drop("broken links and special files", str(path))
    else:
        for child in sorted(path.iterdir()):
            # Office keeps a lock file, named so, beside each open workbook.
            if child.name.startswith((".", "~$")) or child.name.lower() == "desktop.ini":
                report.drop("hidden files and folders", str(child))
            elif child.is_symlink() and child.is_dir():
                report.drop("links to folders", str(child))
            else:
                yield from _walk(child, report)
