import random
import unicodedata

import pytest
from rich.cells import cell_len

from tui.workbench.drawing import charts
from tui.workbench.drawing.annotations import interlinear
from tui.workbench.drawing.lines import Span, bar, fit, paragraph, side_by_side, text_of, wrap
from tui.workbench.text.figures import width
from tui.workbench.text.keyboard import one_line, whole_characters

WORDS = ["a", "wherefore", "정말", "재미있어요", "😀", "x" * 45, "가" * 30, "o'er,"]


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_loses_nothing_and_fits_by_richs_measure(seed):
    chance = random.Random(seed)
    spans = [Span(chance.choice(WORDS) + chance.choice(["", " "]), f"r{n}") for n in range(30)]
    columns = chance.randrange(8, 60)
    rows = wrap(spans, columns, [Span("12 ")])
    assert all(cell_len(text_of(row)) <= columns for row in rows)
    kept = [(letter, role) for row in rows for text, role in row[1:] for letter in text.strip()]
    assert kept == [(letter, role) for text, role in spans for letter in text.strip()]


def test_wrapping_breaks_at_spaces_and_hangs_the_indent():
    rows = wrap([Span("to b", "typed"), Span("e or not to be")], 11, [Span("1 ")])
    assert list(map(text_of, rows)) == ["1 to be or", "  not to be"]


@pytest.mark.parametrize("text", ["plain", "한글 한글 한글", "👍🏽 ok 👨‍👩‍👧", "❤️❤️❤️❤️"])
@pytest.mark.parametrize("columns", [4, 7, 20])
def test_a_fitted_line_is_exactly_as_wide_as_asked(text, columns):
    assert cell_len(text_of(fit([Span(text)], columns))) == columns


@pytest.mark.parametrize(
    ("text", "cells"),
    [(unicodedata.normalize("NFD", "한글"), 4), ("ที่นี่", 2), ("ดี", 1), ("e\u0301", 1)],
)
def test_marks_and_decomposed_hangul_take_their_real_width(text, cells):
    assert width(text) == cells
    assert text_of(fit([Span(text)], 6)) == text + " " * (6 - cells)


def test_columns_stay_aligned_beside_hangul():
    draw = side_by_side(paragraph(Span("정말 재미있는 영화 good")), paragraph(Span("b")))
    assert {cell_len(text_of(row).partition("│")[0]) for row in draw(23)} == {11}


@pytest.mark.parametrize("columns", range(8, 20))
def test_marks_stay_under_their_words_and_within_the_columns(columns):
    pairs = [
        (Span(word), Span(word[0].upper()))
        for word in ["to", "be", "or", "not", "정말", "wherefore"]
    ]
    rows = list(map(text_of, interlinear(pairs, [Span("1 ")])(columns)))
    assert max(map(cell_len, rows)) <= columns
    for words, marks in zip(rows[::2], rows[1::2], strict=True):
        assert [word[0].upper() for word in words[2:].split()] == marks.split()


def test_a_bar_is_as_long_as_its_share_and_a_tiny_one_shows():
    assert [bar(share, 4).text for share in (0, 1e-9, 0.5, 1)] == ["    ", "╸   ", "━━  ", "━━━━"]


def test_the_curve_marks_the_best_held_out_order_and_survives_infinity():
    results = [(1, 100.0, 100.0), (2, 10.0, 50.0), (3, 2.0, float("inf"))]
    draw = charts.perplexity_by_order([charts.OrderResult(*result) for result in results])
    rows = list(map(text_of, draw(40)))
    assert [row[0] for row in rows if row.endswith("best")] == ["2"]
    assert "infinite" in rows[5]
    assert rows[1].count("━") == pytest.approx(2 * rows[4].count("─"), abs=1)  # log 100 = 2 log 10


@pytest.mark.parametrize("counts", [[1], [5, 5], [900, 30, 4, 1, 1, 1]])
def test_the_zipf_curve_never_rises(counts):
    rows = [text_of(row)[len(str(counts[0])) + 1 :] for row in charts.zipf(counts)(30)[:-1]]
    heights = [sum(" ▁▂▃▄▅▆▇█".index(cell) for cell in cells) for cells in zip(*rows, strict=True)]
    assert heights == sorted(heights, reverse=True)
    assert heights[-1] > 0


def test_an_emoji_in_two_surrogates_is_joined_however_it_was_decoded():
    as_bytes = "\ud83d\ude00".encode(errors="surrogatepass").decode(errors="surrogateescape")
    assert whole_characters(f"a\ud83d\ude00 {as_bytes} \udcc7") == "a😀 😀 \ufffd"
    assert whole_characters(as_bytes[:4]) == "\ufffd" * 4  # and never some other emoji


def test_a_paste_becomes_one_safe_composed_line():
    assert one_line("\u1102\u1161\u1107\u1175\r\nb\x1b[2J") == "나비 b␛[2J"
