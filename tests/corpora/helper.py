import pytest

import corpora
from corpora.batches import label_names


def saved(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def rows(source, **options):
    """Each sentence with its labels."""
    batches = corpora.load(source, **options).batches()
    return [
        tuple(row.values())
        for batch in batches
        for row in batch.select(["text", *label_names(batch)]).to_pylist()
    ]


def refusal(source, **options):
    with pytest.raises(corpora.CorpusError) as raised:
        rows(source, **options)
    message = str(raised.value)
    assert "\n" not in message
    return message
