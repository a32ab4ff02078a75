import gzip
import random
import subprocess
import sys
import zipfile

import openpyxl
import pytest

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


def packed(start, megabytes):
    """So many megabytes of lines, with enough noise to stay under the limit on packing."""
    noise = random.Random(1).randbytes(5000).hex().encode()
    return gzip.compress(start) + gzip.compress(noise + (b"a" * 989 + b"\n") * 1000) * megabytes


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_input_past_a_limit_is_refused_under_a_cap(save, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "far apart"
    book.save(tmp_path / "wide.xlsx")
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w") as archive:
        archive.writestr("xl/media/picture", random.Random(1).randbytes(2 * 10**6))
        archive.writestr("xl/sharedStrings.xml", "")
        archive.getinfo("xl/sharedStrings.xml").file_size = 257 * 10**6
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "ab":
            archive.writestr(name, "")
            archive.getinfo(name).file_size = 60 * 10**6
    with zipfile.ZipFile(tmp_path / "bombs.zip", "w") as archive:
        small_bomb = gzip.compress(b"a" * 4_000_000)
        for number in range(50):
            archive.writestr(f"{number}.gz", small_bomb)
    with zipfile.ZipFile(tmp_path / "long.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
        archive.getinfo("word/document.xml").file_size = 65 * 10**6
    play = b"ACT I\n\n" + b"ANN: Who is it?\n\nBOB: It is I.\n\n" * 3000
    cases = {
        save(packed(b"[\n", 257), "big.json.gz"): "256 MB, the limit for one JSON",
        save(packed(play, 257), "play.gz"): "256 MB, the limit for a play",
        save(packed(b"# Notes\n", 33), "big.md.gz"): "32 MB, the limit for Markdown",
        tmp_path / "big.xlsx": "256 MB, the limit for an unpacked workbook",
        save('id,text\n1,"' + "more\n" * 10_001 + '"\n', "cell.csv"): "over 10,000 lines",
        save(gzip.compress(b"a" * 10**6) * 5000, "line.gz"): "a line of over 64 MB",
        save(gzip.compress((b"a" * 499 + b"\n") * 2000) * 5000, "bomb.gz"): "200 times its size",
        save("[" * 10**6, "deep.json"): "over 100 levels",
        save('{"a":' * 101 + "1" + "}" * 101, "deep.jsonl"): "over 100 levels",
        save("id,text\n" + 'x","y\n' * 100_000, "quotes.csv"): "quotes never close",
        tmp_path / "bomb.zip": "200 times its size",
        tmp_path / "bombs.zip": "200 times its size",
        tmp_path / "long.docx": "64 MB, the limit for a Word",
        save("<div>" * 10**6, "deep.html"): "over 5,000 deep",
        tmp_path / "wide.xlsx": "20,000,000 cells",
    }
    output = subprocess.check_output([sys.executable, "-c", CAPPED, *cases], text=True)
    for message, expected in zip(output.splitlines(), cases.values(), strict=True):
        assert expected in message
