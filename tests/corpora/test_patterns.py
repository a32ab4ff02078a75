import re
from pathlib import Path

import corpora


def test_no_group_is_possessive():
    """Before Python 3.11.5, as in Debian 12, `(?:...)*+` matches wrongly. Use `(?>(?:...)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    paths = list(Path(corpora.__file__).parent.rglob("*.py"))
    assert paths
    assert [path.name for path in paths if possessive.search(path.read_text("utf-8"))] == []
