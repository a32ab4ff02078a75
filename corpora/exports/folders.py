"""Which files of a folder or a zip file are an export's messages, and which are the rest of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from corpora.exports.apps import APPS


@dataclass
class Exported:
    """Paths are absolute, with forward slashes."""

    messages: dict[str, str] = field(default_factory=dict)  # each with its list of names, if any
    rest: set[str] = field(default_factory=set)


def find_exported(paths: Collection[str]) -> Exported:
    found = Exported()
    for folder in filter(None, (app.folder for app in APPS)):
        is_messages = re.compile(rf"(?<=/)(?:{folder.messages})\Z").search
        tops: dict[str, str] = {}  # each with the pattern for the rest of its files
        for file in filter(None, map(is_messages, paths)):
            top = file.string[: file.start()]
            found.messages[file.string] = folder.names and top + folder.names
            if not folder.names or top + folder.names in paths:
                tops[top] = ".*" if re.search(folder.alone, file.string) else folder.rest
        for path in paths if tops else ():
            starts = (slash.end() for slash in re.finditer("/", path))
            if any(path[:at] in tops and re.fullmatch(tops[path[:at]], path[at:]) for at in starts):
                found.rest.add(path)
    found.rest -= found.messages.keys()
    return found
