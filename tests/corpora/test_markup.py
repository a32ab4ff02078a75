import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import corpora
from corpora.structure import DOCUMENT, NOTHING, PARAGRAPH, TURN
from tests.corpora.helper import refusal, rows
from tests.corpora.test_chat import openings

PAGE = """<!DOCTYPE html><html><head><title>Site</title><style>p { color: red }</style></head>
<body><nav><a href="/">Home</a></nav><h1>A <em>small</em> title</h1><!-- hidden -->
<p>It was un<b>believ</b>able &amp; odd.<sup><a href="#n1">1</a></sup> We
   left.<p>Then <code>rain</code> came.<script>let a = "<p>no</p>"</script>
<ul><li>one item<li>another</ul><table><tr><td>left<td>right</table>
<pre><code>x = 1</code></pre><p><ruby>山<rt>やま</rt></ruby></p></body></html>"""
SENTENCES = [
    *("A small title", "It was unbelievable & odd.", "We left.", "Then rain came."),
    *("one item", "another", "left", "right", "山"),
]


@pytest.mark.parametrize("name", ["page.html", "page.HTM", "page"])
def test_a_page_gives_its_prose_and_counts_the_rest(save, name):
    preview = corpora.load(save(PAGE, name)).preview(20)
    assert preview.sentences == SENTENCES
    assert {dropped.reason: dropped.words for dropped in preview.dropped} == {
        "scripts and styles": 6,
        "page titles, menus and controls": 2,
        "code blocks": 2,
        "readings of characters": 1,
        "marks of pages and notes": 1,
    }


def test_a_page_may_declare_its_encoding(read):
    page = '<html><meta charset="windows-1251"><p>Да</p>'
    assert read(page.encode("cp1251"), "a.html") == ["Да"]


def test_a_chat_pasted_in_a_page(save):
    path = save("<p>Ann: red fox</p><p>Bob: red hen</p>", "a.html")
    assert rows(path, layout="chat") == [("red fox", "Ann"), ("red hen", "Bob")]


@pytest.mark.parametrize(
    "text",
    [
        "It cost $$ and was not worth the $$ we paid.",
        "One place is $$, the other $$.",
        "Try the inn ($$) or the bar ($$).",
        "From $$ to $$$ a head.",
    ],
)
def test_dollar_signs_in_markdown_are_no_formula(read, text):
    assert read(text, "a.md") == [text]


@pytest.mark.parametrize("formula", ["$$x + y$$", "$$ x^2 $$", "\n$$\nx + y\n$$\n"])
def test_formulas_in_markdown_are_left_out(read, formula):
    assert " ".join(read(f"Take {formula} as given.", "a.md")).split() == ["Take", "as", "given."]


def book(path, **more):
    chapter = '<?xml version="1.0"?><html><head><title/></head><body><a id="c"/>{}</body></html>'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<c xmlns="urn:c"><rootfile full-path="b/b.opf"/></c>',
        "b/b.opf": '<package><item id="a" href="a%20b.xhtml"/><item id="z" href="t/../z.xhtml"/>'
        '<itemref idref="z"/><itemref idref="a"/></package>',
        "b/a b.xhtml": chapter.format('<p>It ended<span epub:type="pagebreak">9</span>.</p>'),
        "b/z.xhtml": chapter.format("<p>It began. Zoë ran.</p>"),
        "b/unlisted.xhtml": chapter.format("<p>Not in the book.</p>"),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (parts | more).items():
            archive.writestr(name, content)
    return path


def test_a_book_is_read_in_its_own_order(tmp_path):
    assert rows(book(tmp_path / "a.epub")) == [("It began.",), ("Zoë ran.",), ("It ended.",)]


def test_a_book_that_cannot_be_read_is_refused(tmp_path):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="b/z.xhtml"/></e>'}
    assert "copy-protected" in refusal(book(tmp_path / "a.epub", **lock))
    assert "not a readable book" in refusal(book(tmp_path / "a.epub", **{"b/b.opf": "<a"}))


def test_a_word_document_with_its_changes_accepted(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft two"
    document.add_heading("A title")
    paragraph = document.add_paragraph("It was un")
    paragraph.add_run("believable.\tWe ").bold = True
    for change in (
        "<w:del {}><w:r><w:delText>stayed</w:delText></w:r></w:del>",
        "<w:r {}><w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p></w:txbxContent></w:r>",
        "<w:ins {}><w:r><w:t>left.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 1).cell(0, 0).text = "In a cell."
    document.save(tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(tmp_path / "a.docx", "a.docx")
    for name in ("a.docx", "all.zip"):
        preview = corpora.load(tmp_path / name).preview()
        assert preview.sentences == [
            "A title",
            "It was unbelievable.",
            "We left.",
            "In a cell.",
            "In a box.",
        ]
        assert [dropped.examples for dropped in preview.dropped] == [["Draft two"], ["stayed"]]


def test_a_damaged_word_document_is_refused(save, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "<a")
    assert "not a readable document" in refusal(tmp_path / "a.docx")
    assert "damaged" in refusal(save("just text", "b.docx"))


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n[door slams]\n<i>I thought that</i>\n\n"
    "2\n00:00:02,100 --> 00:00:03,000\n{\\an8}you had gone. Sit down.\n\n"
    "3\n00:00:03,100 --> 00:00:04,000\n- Tea &amp; cake?\n- No.\n",
    "a.vtt": "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 line:0\nI thought <c.red>that</c>\n\n"
    "NOTE to check\n\nsecond\n00:02.100 --> 00:03.000\nyou had gone. Sit down.\n\n"
    "00:03.100 --> 00:04.000\n- Tea &amp; cake?\n- No.\n",
    "a.ass": "[Script Info]\n[V4+ Styles]\n[Events]\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,A,,0,0,0,,{\\i1}I thought that\\Nyou had gone. Sit down.\n"
    "Comment: 0,0:00:03.00,0:00:03.00,A,,0,0,0,,check this\n"
    "Dialogue: 0,0:00:03.10,0:00:04.00,A,,0,0,0,,- Tea & cake?\\N- No.\n",
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_give_what_is_said(save, name, named):
    path = save(SUBTITLES[name].replace("\n", "\r\n"), name if named else "a.txt")
    assert rows(path) == [
        ("I thought that you had gone.",),
        ("Sit down.",),
        ("Tea & cake?",),
        ("No.",),
    ]
    assert openings(path) == [DOCUMENT, NOTHING, TURN, TURN]


def captions(*cues):
    return "WEBVTT\n\n" + "".join(
        f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues)
    )


def test_subtitles_name_their_speakers(save):
    path = save(
        captions("<v Ann Lee>Are you in?", "<v Bob>Yes.", "CY: Me too.", "Who knows?"), "a.vtt"
    )
    assert rows(path) == [
        ("Are you in?", "Ann Lee"),
        ("Yes.", "Bob"),
        ("Me too.", "CY"),
        ("Who knows?", ""),
    ]


def test_rolling_captions_give_each_line_once(save):
    cues = ["so<00:00:00.500><c> today</c>", "so today\nwe make", "we make\nsome tea"]
    path = save(captions(*cues), "a.vtt")
    assert list(corpora.load(path)) == ["so today", "we make", "some tea"]
    assert openings(path) == [DOCUMENT, PARAGRAPH, PARAGRAPH]
