import gzip
import subprocess
import sys

import openpyxl
import pytest

from corpora import limits
from tests.corpora.helper import refusal

# Prints each file's refusal, within 1 GB of data and a minute of processor time.
CAPPED = """
import resource, sys, corpora
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        print(sum(map(len, corpora.load(path).batches())))
    except corpora.CorpusError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_input_past_a_limit_is_refused_under_a_cap(save, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "far apart"
    book.save(tmp_path / "wide.xlsx")
    cases = {
        save(gzip.compress(b"a" * 10**6) * 5000, "line.gz"): "a line of over 64 MB",
        save(gzip.compress((b"a" * 499 + b"\n") * 2000) * 5000, "bomb.gz"): "200 times its size",
        save("[" * 10**6, "deep.json"): "over 100 levels",
        save('{"a":' * 101 + "1" + "}" * 101, "deep.jsonl"): "over 100 levels",
        save("id,text\n" + 'x","y\n' * 100_000, "quotes.csv"): "quotes never close",
        tmp_path / "wide.xlsx": "20,000,000 cells",
    }
    output = subprocess.check_output([sys.executable, "-c", CAPPED, *cases], text=True)
    for message, expected in zip(output.splitlines(), cases.values(), strict=True):
        assert expected in message


@pytest.mark.parametrize("name", ["a.json", "a.md"])
def test_formats_read_whole_have_a_size_limit(save, monkeypatch, name):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 100)
    monkeypatch.setattr(limits, "MARKDOWN_BYTES", 100)
    assert "split it" in refusal(save('["a",\n' + '"a",\n' * 50 + '"a"]', name))
