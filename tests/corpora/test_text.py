import random
import textwrap

import pytest

import corpora
from corpora.text.sentences import split_sentences

PARAGRAPHS = [
    [
        "Mr. Hale opened the shop at 7.30, e.g. before the buses ran, and waited by the door.",
        '"Will nobody come?" he asked the well-fed cat.',
        "It rained all day... and the street stayed empty until the lamps were lit.",
    ],
    [
        "Then a girl from the U.S. Navy came in with a dog and said, “Tea, please.”",
        "He found that there was none left in the tin behind the counter!",
    ],
]
SENTENCES = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]


def prose(width, between="\n\n", indent=""):
    filled = (textwrap.fill(" ".join(p), width, initial_indent=indent) for p in PARAGRAPHS)
    return between.join(filled) + "\n"


def test_verbatim_keeps_every_line(read):
    content = " a  B \n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nc\rd\x0be\n\n"
    assert read(content, verbatim=True) == content.replace("\r", " ").split("\n")[:-1]
    assert read("1\ta b\n2\tc d\n3\te f", verbatim=True) == ["1\ta b", "2\tc d", "3\te f"]
    assert read("id\ttext\n1\ta  b\n", verbatim=True) == ["a  b"]


def test_final_newline_makes_no_difference(read):
    assert read("red fox\nred hen") == read("red fox\nred hen\n") == ["red fox", "red hen"]
    for text in [prose(60), "id,text\n1,red fox\n", "1,a b\n2,c d\n3,e f\n"]:
        assert read(text) == read(text.rstrip()) != text.splitlines()
    assert read("") == read("\n \n") == []


def test_colour_codes_and_padding_are_not_text(read):
    assert read("\x1b[32mgreen\x1b[0m\xa0leaf\0\n", encoding="utf-8") == ["green leaf"]
    assert read('["\\u001b[32mgreen\\u2028leaf\\u0000"]', "a.json") == ["green leaf"]


def test_no_sentence_holds_a_line_break(read):
    assert read("a\u2028b\n\ufeffc\x85d\n\x0ce\x0bf\n\x1a", encoding="utf-8") == [
        "a b",
        "c d",
        "e f",
    ]


@pytest.mark.parametrize(
    "text",
    [
        *(prose(40), prose(60), prose(72), prose(79, "\n", "    "), prose(70, "\n \n\n")),
        *(prose(999), prose(999, " "), prose(60).replace("\n", "\n\n")),
        prose(60).replace("\n", "\r\r\n"),
    ],
)
def test_prose_is_the_same_however_it_is_wrapped(read, text):
    assert read(text) == SENTENCES


def test_an_lf_at_the_end_keeps_the_paragraph_breaks_of_a_file_of_crs(read):
    paragraphs = [
        "The rain fell on the old town all day and the\rstreets stayed empty until evening came",
        "Nobody came to the shop, and the keeper went\rhome early with his cat under one arm.",
    ]
    assert read("\r\r".join(paragraphs) + "\n") == [p.replace("\r", " ") for p in paragraphs]


STORY = [
    ['"Is the ferry late?" asked Mina.', "She shut her book."],
    ['"Very."'],
    ["The guard shrugged.", "It was not his boat.", "He went back to his tea."],
    ["They waited on the pier until the light had gone from the water."],
] * 50


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("width", [40, 60, 999])
def test_short_paragraphs_are_the_same_however_they_are_saved(read, name, width):
    text = "\n\n".join(textwrap.fill(" ".join(paragraph), width) for paragraph in STORY)
    assert read(text, name) == [sentence for paragraph in STORY for sentence in paragraph]


@pytest.mark.parametrize("every", [2, 3, 20])
def test_blank_rows_do_not_turn_items_into_paragraphs(read, every):
    reviews = [f"We came {n} times. The soup was always cold." for n in range(60)]
    text = "".join(line + "\n" * (1 + (n % every == 0)) for n, line in enumerate(reviews))
    assert read(text) == reviews


def test_a_blank_row_after_every_item_is_named_as_the_cause_of_splitting(save):
    reviews = [f"We came {n} times. The soup was always cold." for n in range(60)]
    spaced = corpora.load(save("\n\n".join(reviews)))
    assert len(list(spaced)) == 120
    (note,) = spaced.notes
    assert "blank lines" in note
    assert "--split lines" in note
    assert list(corpora.load(save("\n\n".join(reviews)), split="lines")) == reviews
    assert list(corpora.load(save("\r\r\n".join(reviews)))) == reviews


def test_long_table_of_contents_does_not_hide_the_wrapping(read):
    contents = "".join(f"Chapter {n}\n" for n in range(450))
    assert read(contents + ("\n" + prose(70)) * 80)[-5:] == SENTENCES


@pytest.mark.parametrize("width", [22, 45])
def test_wrapped_korean(read, width):
    sentences = [
        f"{n}번째 날에도 비가 내렸고 우리는 오래된 극장에서 영화를 보았다." for n in range(9)
    ]
    assert read(textwrap.fill(" ".join(sentences), width)) == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ['[Aside] "I am here" (softly)', "Enter the code below.", "Exit."],
        ["Great film. Loved it.", "Too slow", "Not bad, not good. Fine", "Yes."] * 5,
        [f"this is line number {n} of some lower case items" for n in range(30)],
        [f"Fix the parser. It broke on input number {n} again" for n in range(30)],
        ["Well, text, I guess", "Yes, no, maybe", "Red, green, blue", "One, two, three"],
        ["1,000 people came", "2,500 stayed home", "3,200 never heard"],
        ["Apple: a fruit", "Pear: another", "Plum: a stone fruit", "Fig: sweet"],
        ["Notes", "10:30 Meeting: with Bob", "buy milk"],
        ["2024-03-01 10:00 Walked", "2024-03-01 11:00 Ate", "2024-03-01 12:00 Todo: rest"] * 3,
        ["Great. Loved it.", "Awful. Avoid."] * 4,
        ["Name, quote, source", "All were lost in the fire.", "We looked, sadly, in vain."],
        [
            "배우들 연기가 정말 좋았어요",
            "재밌다. 다시 보고 싶은 영화다",
            "시간 가는 줄 모르고 봤네요",
        ]
        * 9,
        ['["quoted"] starts this line', "and another"],
        ["I like Project Gutenberg", "End of story"],
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_items_lose_nothing(save, lines, between):
    corpus = corpora.load(save(between.join(lines)))
    assert list(corpus) == lines
    assert corpus.notes == []


def test_one_short_line_of_prose_is_split(read):
    assert read("Hello there. This is my text.") == ["Hello there.", "This is my text."]


def test_lines_that_may_be_paragraphs_stay_whole_and_say_so(save):
    corpus = corpora.load(save(prose(999, "\n")))
    assert list(corpus) == prose(999, "\n").splitlines()
    assert "--split sentences" in corpus.notes[0]


def test_chapters_in_a_table_of_contents_stay_apart(read):
    chapters = ["Chapter 1: The Shop", "Chapter 2: The Girl"]
    assert read("\n".join(chapters) + ("\n\n" + prose(70)) * 2) == chapters + SENTENCES * 2


def test_split_option(read):
    assert read(prose(50), split="lines") == list(filter(None, prose(50).split("\n")))
    assert read("One. Two\nThree", split="sentences") == ["One.", "Two", "Three"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. K. Smith paid 3.5 dollars, i.e. nothing.", "So did I.", "Nobody minded."],
        ["See fig. 3 and No. 7.", "She said no.", "Fine."],
        ["He left at 5 p.m.", "Then it rained..."],
        ["'Stop!'", "(He did not.)", '"Why?" she asked.'],
        ["1. Buy eggs, milk, etc. and go home.", "It was 1999.", "Really?!"],
        ["all lower case.", "it still splits, e.g. here."],
        ['그는 "좋다." 라고 말했다.', "정말?", "그렇다."],
    ],
)
def test_sentence_ends(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


def test_splitting_loses_no_character():
    draw = random.Random(2)
    for _ in range(500):
        text = "".join(draw.choices([*".!?\"') 。aB한3-", "Mr", " ", " "], k=30))
        assert "".join(split_sentences(text)).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("review", ["정말 좋은 영화였다. ", "정말 좋은 영화였다 "])
def test_one_huge_line_comes_in_bounded_pieces_with_progress(save, review):
    calls = []
    corpus = corpora.load(save(review * 100_000), progress=lambda *call: calls.append(call))
    batches = [batch["text"].to_pylist() for batch in corpus.batches()]
    assert " ".join(" ".join(batch) for batch in batches) == (review * 100_000).strip()
    assert len(batches) > 1
    assert max(len(sentence) for batch in batches for sentence in batch) <= 10_000
    assert len(calls) > 2


START = "*** START OF THE PROJECT GUTENBERG EBOOK THE SHOP ***\n"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE SHOP ***\n\nThe licence goes on.\n"
SMALL_PRINT = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n"


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (START, END),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by X\nand Y\n",
            END,
        ),
        (SMALL_PRINT, "End of Project Gutenberg's The Shop\n"),
        (
            SMALL_PRINT + "\nTitle: The Shop\n\n" + START,
            "End of the Project Gutenberg EBook\n" + END,
        ),
    ],
)
def test_gutenberg_boilerplate_is_removed_and_counted(save, header, footer):
    book = f"Project Gutenberg's The Shop\n\nTerms of use.\n{header}\n{prose(70)}\n{footer}"
    corpus = corpora.load(save(book * 2))
    assert list(corpus) == SENTENCES * 2
    assert "Project Gutenberg" in corpus.notes[0]
