import bz2
import gzip
import lzma
import random

import pyarrow as pa
import pytest

import corpora
from corpora import reading
from tests.corpora.helper import refusal

KOREAN = ["정말 재미있는 영화였다", "시간이 아깝다, 진짜", "배우들 연기가 좋아요. 추천합니다"]
WESTERN = ["The café was closed", "“Never again,” she said", "It cost £5 – too much"]
RUSSIAN = "Вечером мы долго гуляли по старому городу и говорили о книгах."
POLISH = "Wieczorem długo spacerowaliśmy po mieście i rozmawialiśmy o książkach."
JAPANESE = "夕方、私たちは古い町を歩きながら本の話をしました。"
LEGACY = [
    *((RUSSIAN, name) for name in ["cp1251", "koi8-r", "cp866", "iso8859-5"]),
    *((POLISH, name) for name in ["cp1250", "iso8859-2"]),
    *((JAPANESE, name) for name in ["shift_jis", "euc_jp", "iso2022_jp"]),
    ("Το βράδυ περπατήσαμε στην παλιά πόλη και μιλήσαμε για βιβλία.", "cp1253"),
    ("Akşam eski şehirde yürüdük ve okuduğumuz kitapları konuştuk.", "cp1254"),
    ("בערב טיילנו בעיר העתיקה ודיברנו על ספרים.", "cp1255"),
    ("في المساء مشينا في المدينة القديمة وتحدثنا عن الكتب.", "cp1256"),
    ("ตอนเย็นเราเดินเล่นในเมืองเก่าและคุยกันเรื่องหนังสือ", "cp874"),
    ("傍晚我们在老城里散步，谈论读过的书。", "gbk"),
    ("傍晚我們在老城裡散步，談論讀過的書。", "big5"),
    (KOREAN[0], "cp949"),
    *((line, "cp1252") for line in [*WESTERN, "½ cup sugar", "Ça va", "naïve résumé", "déjà vu"]),
]


@pytest.mark.parametrize(("line", "encoding"), LEGACY)
def test_common_encodings_are_read_and_reported(save, line, encoding):
    corpus = corpora.load(save(f"{line}\r\n", encoding=encoding))
    assert list(corpus) == [line]
    assert corpus.notes[0].endswith("(--encoding chooses another)")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        *((KOREAN, name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp949"]),
        *((WESTERN, name) for name in ["utf-8", "utf-16-le", "utf-16-be", "cp1252"]),
    ],
)
def test_encodings_and_line_ends_give_the_same_lines(read, lines, encoding, end):
    content = end.join(lines).encode(encoding)
    assert read(content) == lines
    assert read(content, verbatim=True, encoding=None if "utf" in encoding else encoding) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_first_non_ascii_byte_may_come_late(read, encoding):
    lines = ["a plain line of no interest"] * 90_000 + KOREAN
    assert read("\n".join(lines).encode(encoding))[-4:] == lines[-4:]


def test_invalid_byte_after_the_sample_is_refused_with_its_line(save):
    assert "line 20,001 is not valid utf-8" in refusal(
        save("좋은 영화\n".encode() * 20_000 + b"\xff\n")
    )


SPANISH = "¿Qué tal la canción del niño?\n".encode()


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (b"caf\xe9\n" + SPANISH * 5, 1),
        (b"caf\xe9 " + SPANISH, 1),
        (SPANISH * 5 + b"caf\xe9\n", 6),
        (b"caf\xe9\n" + b"plain words\n" * 9_000 + SPANISH, 9_002),
        (f"{RUSSIAN}\n".encode("cp1251") * 9 + f"{RUSSIAN}\n".encode(), 10),
        (f"{JAPANESE}\n".encode("cp932") * 3_000 + b"\x81\n", 3_001),
    ],
    ids=range(6),
)
def test_a_file_that_mixes_encodings_is_refused_with_the_line(save, content, line):
    assert f"line {line:,} is not valid" in refusal(save(content))


def test_legacy_text_that_is_valid_utf8_by_chance_is_read(read):
    lines = ["傍晚我们在老城里散步，谈论读过的书。"] * 3 + ["谢谢"]
    assert read("\n".join(lines).encode("gbk"), split="lines") == lines


def test_verbatim_reads_utf8_and_can_skip_bad_lines(save):
    path = save(b"red fox\ncaf\xe9 au lait\nred hen\n")
    assert "line 2 is not valid utf-8" in refusal(path, verbatim=True)
    corpus = corpora.load(path, verbatim=True, skip_bad_lines=True)
    assert list(corpus) == ["red fox", "red hen"]
    assert corpus.notes == ["left out: lines that are not valid utf-8 (1)"]
    lines = corpora.read_lines(path, encoding="ascii", skip_bad_lines=True)
    assert list(lines) == [["red fox", "red hen"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
@pytest.mark.parametrize("start", ["", "a", "ab"])
def test_sample_may_end_inside_a_character(read, encoding, start):
    lines = [start + KOREAN[0], *KOREAN * 1500]
    assert read("\n".join(lines).encode(encoding)) == lines


def test_control_codes_do_not_make_utf8_binary(read):
    assert read("a\vbéc\x01") == ["a béc\x01"]


def test_encoding_option(read, save):
    assert read("да\n".encode("koi8-r"), encoding="koi8-r") == ["да"]
    assert "line 2 is not valid ascii" in refusal(save("a\né\n"), encoding="ascii")
    for name in ["nonsense", "hex"]:
        assert "unknown encoding" in refusal(save("a"), encoding=name)


@pytest.mark.parametrize("end", ["\r\n", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_blocks_may_end_anywhere(read, monkeypatch, encoding, end):
    draw = random.Random(1)
    for size in range(4, 24):
        monkeypatch.setattr(reading, "BLOCK_BYTES", size)
        lines = ["".join(draw.choices("a 한😀", k=draw.randrange(9))) for _ in range(30)]
        content = ("start\r\n" + "".join(line + end for line in lines)).encode(encoding)
        got = read(content, verbatim=True, encoding=encoding)
        assert got == ["start", *lines]


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compressed_files_are_known_by_content_and_damage_is_reported(read, save, pack):
    packed = pack("\n".join(KOREAN).encode())
    assert read(packed, "text.gz") == read(packed, "text") == KOREAN
    assert "damaged" in refusal(save(packed[:-9]))


def test_zstd_with_a_long_window_or_in_parallel_frames(read):
    def frame(text):  # one raw block, in a window of 2 GB
        return b"\x28\xb5\x2f\xfd\x00\xa8" + (len(text) << 3 | 1).to_bytes(3, "little") + text

    skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size"
    assert read(frame(b"red fox\n"), "a.zst") == ["red fox"]
    assert read(skippable + zstd(b"red ") + skippable + zstd(b"hen\n"), "a.zst") == ["red hen"]
