import csv
import datetime
import gzip
import io
import json
import random
import unicodedata

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corpora
from corpora.structure import CONVERSATION, DOCUMENT, PARAGRAPH, TURN
from tests.corpora.helper import refusal, rows
from tests.corpora.test_chat import openings

HEADER = ["id", "sender", "message"]
BODY = [
    [1, "Ann", "Slow, but lovely; go and see it"],
    [2, "Bob", 'She said "never again" and left'],
    [3, "민수", "정말 재미있는 영화였다"],
]
EXPECTED = [(text, sender) for _, sender, text in BODY]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in BODY]


def table(lines, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(lines)
    return out.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(path)
    return path


SHAPES = {
    "plain": [HEADER, *BODY],
    "title": [["Messages"], ["Exported", "2024-03-01"], [], HEADER, *BODY],
    "padded title": [["My messages", "", ""], ["", "", ""], HEADER, *BODY],
    "blank rows": [HEADER, BODY[0], [], ["", "", ""], *BODY[1:], []],
    "other case": [[" ID", "Sender ", "MESSAGE"], *BODY],
    "unknown text name": [["id", "sender", "words"], *BODY],
    "empty columns": [["", *row, ""] for row in [HEADER, *BODY]],
    "repeated header": [HEADER, BODY[0], HEADER, *BODY[1:]],
    "decomposed": [[unicodedata.normalize("NFD", c) for c in ["번호", "작성자", "내용"]], *BODY],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("delimiter", "name"), [(",", "a.csv"), (";", "a.csv"), ("\t", "a.tsv"), ("\t", "a.txt")]
)
def test_delimited_files_as_people_save_them(save, shape, delimiter, name):
    assert rows(save(table(SHAPES[shape], delimiter=delimiter), name)) == EXPECTED


@pytest.mark.parametrize("shape", SHAPES)
def test_workbooks_as_people_save_them(tmp_path, shape):
    assert rows(workbook(tmp_path / "a.xlsx", data=SHAPES[shape])) == EXPECTED


def test_workbook_sheets(tmp_path):
    sheets = {"cover": [["Read me first"]], "one": [HEADER, BODY[0]], "two": [HEADER, *BODY[1:]]}
    corpus = corpora.load(workbook(tmp_path / "a.xlsx", **sheets))
    assert list(corpus) == [text for text, _ in EXPECTED]
    assert "left out: sheets with no text column (1)" in corpus.notes


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_no_header(save, name):
    assert rows(save(table(BODY), name)) == [(text,) for text, _ in EXPECTED]


@pytest.mark.parametrize(
    ("name", "row"),
    [("a.csv", '"Mar 1, 2024 10:0{} AM",{},{}'), ("a.tsv", "{}\t{}\t{}"), ("a", "{1}\t{2}")],
)
def test_labels_and_dates_are_known_without_a_header(save, name, row):
    said = [("see you", "Ann"), ("me too", "Bob"), ("at ten", "Ann"), ("all right", "Bob")]
    lines = (row.format(n, who, text) for n, (text, who) in enumerate(said))
    assert rows(save("\n".join(lines), name)) == said


def test_senders_do_not_stand_in_for_an_empty_text_column(read):
    assert read("sender,message\nAnn Lee,\nBob Ray,\n", "a.csv") == []


def test_quotes_escaped_with_a_backslash(read):
    content = 'id,text,label\n1,"She said \\"no\\", and left",a\n2,"a \\"b\\"",b\n3,"C:\\",a\n'
    assert read(content, "a.csv") == ['She said "no", and left', 'a "b"', "C:\\"]


def test_a_stray_quote_far_from_any_other_is_text(read):
    assert (
        read('id,text\n1,"odd\n' + "2,plain\n" * 11_000, "a.csv") == ['"odd'] + ["plain"] * 11_000
    )


def test_excel_separator_line_and_compression(save):
    content = "sep=;\n" + table([HEADER, *BODY], delimiter=";")
    assert rows(save(gzip.compress(content.encode("utf-16")), "a.CSV.gz")) == EXPECTED


def test_one_column(read):
    assert read('review\nSlow, but fine\n"Good, ""really"""\n', "a.csv") == [
        "Slow, but fine",
        'Good, "really"',
    ]
    assert read("Review Text\nGreat review\nFine\n", "a.csv") == ["Great review", "Fine"]
    assert read("Great review\nFine\n", "a.csv") == ["Great review", "Fine"]
    assert read("Slow, but fine\nGood, really\n", "a.csv") == ["Slow, but fine", "Good, really"]


@pytest.mark.parametrize(
    "lines",
    [
        ["좋아요", "배송이 빨라요", "다시 살게요"],
        ["Excellent", "The food was cold", "Will come again"],
        ["ok", "the food was cold", "will come again"],
        ["good", "배송이 빨라요", "다시 살게요"],
    ],
)
def test_a_first_row_of_one_word_is_no_header(read, tmp_path, lines):
    assert read("\n".join(lines), "a.csv") == lines
    assert list(corpora.load(workbook(tmp_path / "a.xlsx", data=zip(lines)))) == lines


@pytest.mark.parametrize("header", ["Comments", "리뷰", "review_text", "remarks"])
def test_one_column_may_have_a_header(read, header):
    lines = ["The food was cold", "Will come again"]
    assert read("\n".join([header, *lines]), "a.csv") == lines


@pytest.mark.parametrize("delimiter", ",;\t")
def test_what_the_csv_module_writes_is_read_back(read, delimiter):
    draw = random.Random(3)
    for _ in range(20):
        texts = ["x" + "".join(draw.choices('ab ",;\n', k=8)) + "y" for _ in range(12)]
        lines = [["id", "text", "label"], *([n, text, "a"] for n, text in enumerate(texts))]
        got = read(table(lines, delimiter=delimiter), "a.csv")
        assert [text.split() for text in got] == [text.split() for text in texts]
        assert "\n" not in "".join(got)


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize(
    "texts",
    [
        ['"never closed', "plain", "more"],
        ['"opens here', "plain", 'closes here"'],
        ['"Great" film', 'a 5" nail', '"one" and "two"'],
    ],
)
def test_stray_quotes_swallow_no_rows(read, texts, delimiter):
    last = ["id,text", *(f"{n},{text}" for n, text in enumerate(texts))]
    for lines in (last, [line + ",x" for line in last]):
        assert read("\n".join(lines).replace(",", delimiter), "a.csv") == texts


def test_a_quoted_cell_may_hold_lines_that_look_like_rows(read):
    content = 'id,text\n1,"in room\n2, upstairs"\n2,plain\n'
    assert read(content, "a.csv") == ["in room 2, upstairs", "plain"]


def test_unquoted_delimiters(read, save):
    assert read("id,text\n1,good, very good\n2,bad\n", "a.csv") == ["good, very good", "bad"]
    assert "has 4 cells, not 3" in refusal(save("id,text,label\n1,a, b,1\n2,c,0\n", "a.csv"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "id\ttext\n1\tgood film\n2\t\n3\t  \n"),
        ("a.jsonl", '{"id":1,"text":"good film"}\n{"id":2,"text":null}\n{"id":3}\n'),
    ],
)
def test_empty_cells_are_skipped_and_counted(save, name, content):
    corpus = corpora.load(save(content, name))
    assert list(corpus) == ["good film"]
    assert corpus.notes == ["text from column 'text'", "left out: rows with no text (2)"]


def test_ambiguous_columns_are_listed_and_can_be_chosen(read, save):
    content = "id,question,answer\n1,How are you?,I am very well.\n2,Who is it?,It is the cook.\n"
    assert "'question' or 'answer'" in refusal(save(content, "a.csv"))
    for column in ["answer", "ANSWER", "3"]:
        assert read(content, "a.csv", column=column) == ["I am very well.", "It is the cook."]
    assert "'id', 'question' and 'answer'" in refusal(save(content, "a.csv"), column="reply")
    assert "no column of text" in refusal(save("x,y\n1,2\n3,4\n", "a.csv"))


QUESTIONS = "question,answer\nWho is it?,It is the cook.\nAnd you?,I am well.\n"
ANSWERS = ["It is the cook.", "I am well."]


@pytest.mark.parametrize("column", ["answer", "2"])
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "text",
    [
        "Red fox\nRed hen\n",
        "Well, it rained\nYes, all day\nNo, not here\n",
        "It rained\nCome, answer\nNobody did\nWe left\n",
        "\tIt rained.\n\tWe left.\n\tNobody came.\n",
        "Ann: are you in?\nBob: yes, until ten\nAnn: good\nBob: come, then\n",
    ],
)
def test_column_leaves_other_text_as_it_is(save, text, name, column):
    path = save(text, name)
    corpus = corpora.load(path, column=column)
    assert list(corpus) == list(corpora.load(path))
    assert corpus.notes[0].startswith(f"{path} has no columns")


def test_column_in_a_folder_of_prose_and_tables(save, tmp_path):
    save(QUESTIONS, "d/a.csv")
    save("Red fox", "d/b.txt")
    assert list(corpora.load(tmp_path / "d", column="answer")) == [*ANSWERS, "Red fox"]
    mistyped = corpora.load(tmp_path / "d", column="anser")
    assert list(mistyped) == ["Red fox"]
    assert "its columns are 'question' and 'answer'" in mistyped.notes[1]


@pytest.mark.parametrize("header", ["question", "What did the caller ask?"])
@pytest.mark.parametrize("delimiter", [",", "\t", "|"])
def test_column_of_a_table_saved_as_text(read, save, header, delimiter):
    content = QUESTIONS.replace("question", header).replace(",", delimiter)
    assert read(content, column="answer") == read(content, column="2") == ANSWERS
    assert "and 'answer'" in refusal(save(content), column="reply")


def test_column_finds_tables_that_look_like_text(read):
    assert read(QUESTIONS.replace(",", ", "), column="answer") == ANSWERS
    assert read("\n".join(["Answer", *ANSWERS]), column="answer") == ANSWERS
    assert read(QUESTIONS.partition("\n")[2], column="2") == ANSWERS


def test_only_sentiment_is_called_positive_and_negative(save):
    body = "1\t좋은 영화\t1\n2\t나쁜 영화\t0\n3\t최고\t1\n"
    for header in ["id\tdocument\tlabel\n", ""]:
        assert [row[1] for row in rows(save(header + body))] == ["positive", "negative", "positive"]
    assert rows(save("text,label\nwin a prize,1\nsee you,0\n", "a.csv"))[0] == ("win a prize", "1")


def test_sentiment_as_spreadsheets_write_it(save):
    content = (
        "id\tdocument\tlabel\n1\t좋은 영화\t1.0\n2\t나쁜 영화\t０\n3\t최고\t1E+00\nTotal\t\t2\n"
    )
    assert [row[1] for row in rows(save(content))] == ["positive", "negative", "positive"]


def test_real_reviews_match_the_csv_module(shared_data):
    path = shared_data / "reviews/ratings_test.txt"
    with path.open(encoding="utf-8", newline="") as file:
        peer = [
            (row["document"].split(), "positive" if row["label"] == "1" else "negative")
            for row in csv.DictReader(file, delimiter="\t")
            if row["document"].strip()
        ]
    assert [(text.split(), label) for text, label in rows(path)] == peer


JSON_SHAPES = {
    "records": RECORDS,
    "wrapped": {"version": 2, "title": "Export", "data": {"items": RECORDS}},
    "by id": {f"m{record['id']}": record for record in RECORDS},
    "by column": {key: [record[key] for record in RECORDS] for key in HEADER},
    "by column and row": {key: dict(enumerate(r[key] for r in RECORDS)) for key in HEADER},
    "split": {"columns": HEADER, "data": BODY},
    "grid": [HEADER, *BODY],
    "nested label": [
        {"author": {"name": who}, "text": text, "tags": ["a"]} for text, who in EXPECTED
    ],
    "real name beside an id": [
        {"user": "U01", "text": text, "user_profile": {"real_name": who}} for text, who in EXPECTED
    ],
    "label above": [{"sender": who, "messages": [{"text": text}]} for text, who in EXPECTED],
    "pieces": [
        {"from": who, "text": [text[:3], {"type": "bold", "text": text[3:]}]}
        for text, who in EXPECTED
    ],
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_shapes(save, shape):
    assert rows(save(json.dumps(JSON_SHAPES[shape], indent=1), "a.json")) == EXPECTED


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a"])
def test_json_lines(save, name):
    assert rows(save("\r\n\r\n".join(map(json.dumps, RECORDS)), name, "utf-8-sig")) == EXPECTED


def test_json_strings_and_half_an_emoji(read):
    assert read('["one\\ntwo", "cut \\ud83d"]', "a.json") == ["one two", "cut \ufffd"]


def test_broken_json_names_its_line(save):
    assert "line 3" in refusal(save('{"text":"a"}\n{"text":"b"}\n{"text":\n', "a.jsonl"))


def test_parquet(tmp_path):
    when = datetime.datetime(2024, 3, 1, tzinfo=datetime.UTC)
    records = [{**record, "sent": when, "scores": [0.5]} for record in RECORDS]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    assert rows(tmp_path / "a.parquet") == EXPECTED


def test_parquet_strings_stored_as_bytes(tmp_path):
    pq.write_table(pa.table({"text": ["좋은 영화".encode(), b"\xff"]}), tmp_path / "a.parquet")
    assert rows(tmp_path / "a.parquet") == [("좋은 영화",)]


def test_damaged_files_load_or_raise_our_error(tmp_path, save):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet")
    samples = [
        tmp_path / "a.parquet",
        workbook(tmp_path / "a.xlsx", data=SHAPES["title"]),
        save(table(SHAPES["title"]), "a.csv"),
        save(json.dumps(JSON_SHAPES["wrapped"]), "a.json"),
    ]
    draw = random.Random(4)
    refused = 0
    for path in samples:
        whole = path.read_bytes()
        for _ in range(40):
            at = draw.randrange(len(whole))
            rest = draw.choice([b"", bytes([draw.randrange(128)]) + whole[at + 1 :]])
            try:
                rows(save(whole[:at] + rest, path.name))
            except corpora.CorpusError:
                refused += 1
    assert 0 < refused < 160


def test_times_and_durations_do_not_stop_a_parquet_file(tmp_path):
    took = pa.array([1, 2], pa.duration("ns"))
    columns = {
        "text": ["red fox", "red hen"],
        "took": took,
        "nested": pa.StructArray.from_arrays([pa.ListArray.from_arrays([0, 1, 2], took)], ["laps"]),
        "at": pa.array([1, 2**62], pa.timestamp("ns", "Asia/Seoul")),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert list(corpora.load(tmp_path / "a.parquet")) == columns["text"]


CHAT = [
    ["2024-03-01 10:00", 1, "Ann", "are you in", DOCUMENT],
    ["2024-03-01 10:01", 1, "Ann", "hello", PARAGRAPH],
    ["2024-03-01 10:02", 1, "Bob", "I am", TURN],
    ["2024-03-01 10:03", 2, "Ann", "another matter", CONVERSATION],
    ["2024-03-01 18:00", 2, "Bob", "much later", CONVERSATION],
    ["2024-03-01 18:01", 2, "Ann", "so it is", TURN],
]


def test_a_table_with_senders_keeps_its_turns(save, tmp_path):
    header = ["sent_at", "conversation_id", "sender", "message"]
    records = [dict(zip(header, row, strict=False)) for row in CHAT]
    timed = [r | {"sent_at": datetime.datetime.fromisoformat(r["sent_at"])} for r in records]
    pq.write_table(pa.Table.from_pylist(timed), tmp_path / "a.parquet")
    csv_file = save(table([header, *(row[:-1] for row in CHAT)]), "a.csv")
    for path in (csv_file, save(json.dumps(records), "a.json"), tmp_path / "a.parquet"):
        assert openings(path) == [row[-1] for row in CHAT]


def test_each_list_of_messages_is_a_conversation(save):
    turns = [{"role": "user", "content": "are you in"}, {"role": "bot", "content": "I am"}]
    path = save(f"{json.dumps({'messages': turns})}\n" * 2, "a.jsonl")
    assert openings(path) == [DOCUMENT, TURN, CONVERSATION, TURN]


@pytest.mark.parametrize("header", [["label", "text"], ["author", "review"]])
def test_reviews_do_not_answer_each_other(save, header):
    path = save(table([header, *(row[2:4] for row in CHAT)]), "a.csv")
    assert openings(path) == [DOCUMENT] + [PARAGRAPH] * 5


def test_a_cell_of_the_letters_in_a_time_stamp_is_text(read):
    assert read("Vote\tthe vote\nZz\tzz qq\n", "a.tsv", column="2") == ["the vote", "zz qq"]
