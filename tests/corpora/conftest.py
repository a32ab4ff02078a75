import pytest

import corpora
from tests.corpora.helper import saved


@pytest.fixture
def save(tmp_path):
    return lambda content, name="text.txt", encoding="utf-8": saved(
        tmp_path, name, content, encoding
    )


@pytest.fixture
def read(save):
    """The sentences of a file with this content."""
    return lambda content, name="text.txt", **options: list(
        corpora.load(save(content, name), **options)
    )
