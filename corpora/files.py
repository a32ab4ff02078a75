"""Finding the files that a path, a folder, a pattern or a zip file stands for."""

import glob
import os
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from corpora import limits
from corpora.documents import Document, Member
from corpora.errors import CorpusError, explained
from corpora.exports.folders import find_exported
from corpora.models import MODEL_FILES, is_named_as_model, model_refusal
from corpora.report import Report

_HIDDEN = "hidden files and folders"
_SPLITS = ("train", "test", "dev", "val", "valid", "validation")  # of a data set: no labels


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
            return _sorted_out([document], document.path.parent, report)
        if path.is_dir():
            found = list(_walk(path, report))
            if not found:
                raise CorpusError(f"the folder {source} has no files to read")
        else:
            found = [file for match in sorted(_matches(path)) for file in _walk(match, report)]
        distinct = {file.resolve(): file for file in reversed(found)}
        documents = []
        for file in sorted(distinct.values()):
            if is_named_as_model(file):  # Not an input, so training into the folder can replace it.
                report.drop(MODEL_FILES, str(file))
            elif file.suffix.lower() == ".zip" and file.with_suffix("").is_dir():
                report.drop("zip files beside their unpacked folders", str(file))
            else:
                documents.append(Document(file.absolute(), str(file), optional=True))
        if found and not documents:
            raise model_refusal(str(found[0]))
        top = path.absolute() if path.is_dir() else None
        return _sorted_out(documents, top, report) if documents else []


def find_members(outer: Document, archive: zipfile.ZipFile, report: Report) -> list[Document]:
    """A zip file is read as the folder that it unpacks to."""
    files = sorted((part for part in archive.infolist() if not part.is_dir()), key=_parts)
    documents = []
    for part in files:
        name = f"{outer.name}/{part.filename}"
        if any(map(_is_hidden, _parts(part))):
            report.drop(_HIDDEN, name)
            continue
        member = Member(archive, part, limits.UNPACKED_BYTES // len(files))
        path = outer.path.joinpath(*_parts(part))
        documents.append(Document(path, name, outer.label, optional=True, member=member))
    return _sorted_out(documents, outer.path, report)


def _parts(part: zipfile.ZipInfo) -> list[str]:
    return [name for name in part.filename.replace("\\", "/").split("/") if name.strip(".")]


def _sorted_out(documents: list[Document], top: Path | None, report: Report) -> list[Document]:
    """Only the messages of any export, and other files labelled by their subfolders."""
    by_path = {Path(os.path.normpath(one.path)).as_posix(): one for one in documents}
    exported = find_exported(by_path)
    labels = _folder_labels([document.path for document in documents], top)
    kept = []
    for path, document in by_path.items():
        if path in exported.rest:
            report.drop("other files of an export", document.name)
        elif (names := exported.messages.get(path)) is None:
            kept.append(replace(document, label=labels.get(document.path, document.label)))
        elif names and names not in by_path and not document.member and Path(names).is_file():
            kept.append(replace(document, names=Document(Path(names), names)))
        else:
            kept.append(replace(document, names=by_path.get(names)))
    return kept


def _folder_labels(paths: list[Path], top: Path | None) -> dict[Path, str]:
    """The first subfolder in which the files part ways, as `pos` in `reviews/train/pos/2020`."""
    if not paths:
        return {}
    top = top or Path(os.path.commonpath([path.parent for path in paths]))
    below = {path: _subfolders(path.parent.relative_to(top)) for path in paths}
    below = {path: folders for path, folders in below.items() if folders}
    shared = len(os.path.commonprefix([folders[:-1] for folders in below.values()]))  # noqa: RUF071
    return {path: folders[shared] for path, folders in below.items()}


def _subfolders(path: PurePath) -> list[str]:
    return [name for name in path.parts if name.lower() not in _SPLITS]


def _matches(pattern: Path) -> Iterator[Path]:
    """As `glob` has it, but `**` enters no folder twice, whatever links lead there."""
    parts = pattern.parts
    if "**" not in parts:
        yield from map(Path, glob.glob(str(pattern)))  # noqa: PTH207
        return
    at = parts.index("**")
    pending = sorted(_matches(Path(*parts[:at])), reverse=True)
    if at == len(parts) - 1:
        yield from pending
        return
    entered = set()
    while pending:
        folder = pending.pop()
        if folder.is_dir() and (real := folder.resolve()) not in entered:
            entered.add(real)
            here = Path(glob.escape(str(folder)))
            yield from _matches(here.joinpath(*parts[at + 1 :]))
            pending += sorted(filter(Path.is_dir, _matches(here / "*")), reverse=True)


def _walk(path: Path, report: Report) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        report.drop("broken links and special files", str(path))
    else:
        for child in sorted(path.iterdir()):
            if _is_hidden(child.name):
                report.drop(_HIDDEN, str(child))
            elif child.is_symlink() and child.is_dir():
                report.drop("links to folders", str(child))
            else:
                yield from _walk(child, report)


def _is_hidden(name: str) -> bool:
    # Office keeps a lock file, named so, beside each open document.
    return name.startswith((".", "~$")) or name.lower() in ("desktop.ini", "__macosx")
