import codecs
import gzip
import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpora import CorpusError, reading
from corpora.filtering import lines
from corpora.filtering.source import RecordFile
from corpora.options import ReadOptions

TEXTS = ["Très bien, merci", 'She said "no"\nand left', "déjà vu à côté du café", "The end"]


@pytest.fixture(params=[1 << 20, 100], autouse=True)
def block_size(request, monkeypatch):
    """Small blocks cut characters, lines and quoted cells in two."""
    monkeypatch.setattr(lines, "_BLOCK_BYTES", request.param + 1)
    monkeypatch.setattr(reading, "BLOCK_BYTES", request.param + 1)


def sifted(path, content, wanted=lambda text: True, **options):
    """The texts, and the bytes of the records whose text is wanted."""
    path.write_bytes(content)
    texts, stream = [], io.BytesIO()
    with RecordFile(path, ReadOptions(**options)) as source:
        records = source.read()
        with records.writer(stream) as write:
            for batch in records.batches:
                found = batch.texts().to_pylist()
                texts += [text for text in found if text is not None]
                write(batch.select(np.array([t is not None and wanted(t) for t in found])))
        return texts, stream.getvalue(), source.notes()


def not_second(text):
    return text != TEXTS[1]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv", "a.tsv"])
def test_records_come_out_as_they_went_in(tmp_path, name, mark, encoding, end):
    texts, head = TEXTS, ""
    if name == "a.txt":
        texts = [TEXTS[0], "  two\tspaces  ", *TEXTS[2:]]
        records = texts
    elif name == "a.jsonl":
        records = [f'{{ "n":1.50, "text" : {json.dumps(t, ensure_ascii=False)}}}' for t in texts]
    else:
        gap = "," if name == "a.csv" else "\t"
        head = f"é{end}id{gap}Text{end}"
        quoted = (text.replace('"', '""').replace("\n", end) for text in texts)
        records = [f'00{number}{gap}"{text}"' for number, text in enumerate(quoted)]

    def file(records):
        return mark + (head + end.join(records)).encode(encoding)

    found, kept, _ = sifted(tmp_path / name, file(records), lambda text: text != texts[1])
    assert (found, kept) == (texts, file([records[0], *records[2:]]))


def test_a_compressed_file_gives_its_plain_records(tmp_path):
    content = b"id;body\n1;red fox\n\n2;red hen; and more\n3\n"
    texts, kept, _ = sifted(tmp_path / "a.csv.gz", gzip.compress(content), column="body")
    assert (texts, kept) == (["red fox", "red hen; and more", ""], content.replace(b"\n\n", b"\n"))


@pytest.mark.parametrize(
    ("records", "column", "texts"),
    [
        ('{"a": {"b": "x y"}}\n{"a": null}\n{"c": 1}\n', "a.b", ["x y", "", ""]),
        ('{"text": "x"}\n\n{"text": 7}\n{"text": "\\ud800 y"}\n', None, ["x", "7", "? y"]),
        ('{"turns": [{"say": "hi"}, {"say": "bye"}]}\n', "say", ["hi\nbye"]),
        ('"red fox"\n"red hen"\n', None, ["red fox", "red hen"]),
    ],
)
def test_the_text_of_a_json_record(tmp_path, records, column, texts):
    assert sifted(tmp_path / "a.jsonl", records.encode(), column=column)[0] == texts


@pytest.mark.parametrize(
    ("name", "bad", "message"),
    [
        ("a.jsonl", b'{"text": "cut', "line 3 is not one whole JSON record"),
        ("a.jsonl", b'{"text": "a"} {"text": "b"}', "line 3 is not one whole JSON record"),
        ("a.jsonl", b'{"text": "caf\xe9"}', "line 3 is not valid utf-8"),
        ("a.txt", b"caf\xe9", "line 3 is not valid utf-8"),
    ],
)
def test_a_bad_line_is_refused_or_counted(tmp_path, name, bad, message):
    good = '{"text": "été"}\n'.encode() if name == "a.jsonl" else "été\n".encode()
    content = 2 * good + bad + b"\n" + good
    with pytest.raises(CorpusError, match=message):
        sifted(tmp_path / name, content)
    texts, kept, notes = sifted(tmp_path / name, content, skip_bad_lines=True)
    assert (texts, kept) == (["été"] * 3, good * 3)
    assert notes[-1].endswith("(1)")


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(CorpusError, match="no column 'body'; its columns are 'id' and 'text'"):
        sifted(tmp_path / "a.jsonl", b'{"id": 1, "text": "x"}\n', column="body")


@pytest.mark.parametrize("column", ["text", "meta.body"])
def test_parquet_keeps_its_schema(tmp_path, column):
    waits = pa.array([1, 2, 3, 4], pa.duration("ns"))
    table = pa.table({"text": TEXTS, "wait": waits, "meta": [{"body": text} for text in TEXTS]})
    pq.write_table(table, stored := io.BytesIO(), row_group_size=3)
    texts, kept, _ = sifted(tmp_path / "rows", stored.getvalue(), not_second, column=column)
    assert texts == TEXTS
    assert pq.read_table(io.BytesIO(kept)).equals(table.take([0, 2, 3]))


@pytest.mark.parametrize("name", ["a.json", "unnamed"])
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_json_array_is_refused_as_one(tmp_path, name, indent):
    content = json.dumps([{"text": text} for text in TEXTS * 50], indent=indent).encode()
    with pytest.raises(CorpusError, match="is one JSON array"):
        sifted(tmp_path / name, content, skip_bad_lines=True)


def test_only_json_whose_lines_are_not_records_is_refused(tmp_path):
    with pytest.raises(CorpusError, match="is indented JSON"):
        sifted(tmp_path / "a.json", b'{\n "text": "a"\n}\n{\n "text": "b"\n}\n')
    assert sifted(tmp_path / "a.jsonl", b'["a b", "c"]\n["d e"]\n')[0] == ["a b\nc", "d e"]
    assert sifted(tmp_path / "a.txt", b'["Hi," she said]\nok\n')[0] == ['["Hi," she said]', "ok"]


@pytest.mark.parametrize("column", ["meta.body", None])
def test_text_that_begins_late_is_found(tmp_path, column):
    rows = [{"id": 1, "meta": None}] * 400 + [{"id": 2, "meta": {"body": "red fox"}}]
    pq.write_table(pa.Table.from_pylist(rows), stored := io.BytesIO())
    for content in ("\n".join(map(json.dumps, rows)).encode(), stored.getvalue()):
        assert sifted(tmp_path / "rows", content, column=column)[0] == [""] * 400 + ["red fox"]


def test_a_guessed_header_is_told(tmp_path):
    texts, _, notes = sifted(tmp_path / "a.csv", b"nr,saying\n1,red fox\n", column="2")
    assert (texts, notes) == (["red fox"], ["took 'nr,saying' as the header"])


def test_a_table_with_no_header_keeps_its_first_row(tmp_path):
    texts, _, notes = sifted(tmp_path / "a.tsv", b"Owl\tgrey owl\nZz\tred hen\n", column="2")
    assert (texts, notes) == (["grey owl", "red hen"], [])
