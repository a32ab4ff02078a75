import random
import re
import textwrap

import pytest

import corpora
from corpora.text import passages
from tests.corpora.documents import DOCUMENTS, ITEMS, POEM, SONG, STORY, wrapped
from tests.corpora.helper import refusal, rows
from tests.corpora.test_plays import DIALOGUE, LAYOUTS

SENTENCES = [sentence for paragraph in STORY for sentence in re.split(r"(?<=\.) ", paragraph)]
PLAY = LAYOUTS["own line"]
SAID = [text for text, _ in DIALOGUE]


def words(text):
    return re.findall(r"[^\W_]+", text.lower())


def column(source, name, **options):
    batches = corpora.load(source, **options).batches()
    return [row.get(name) for batch in batches for row in batch.to_pylist()]


def lines_of(source, **options):
    """The author's lines, put together again from the sentences and their line ends."""
    text = ""
    for sentence, ends in zip(
        *(column(source, name, **options) for name in ("text", "line_ends")), strict=True
    ):
        for number, chunk in enumerate(sentence.split(" "), 1):
            text += chunk + ("\n" if number in ends else " ")
    return text.lower().splitlines()


def filled(text):
    return [line.strip() for line in text.lower().splitlines() if line.strip()]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_an_ordinary_document_loses_no_word(save, name):
    preview = corpora.load(save(DOCUMENTS[name])).preview(10_000)
    assert words(" ".join(preview.sentences)) == words(DOCUMENTS[name])
    assert preview.dropped == []
    assert not any(preview.labels)


@pytest.mark.parametrize("layout", ["auto", "items", "prose", "verse"])
def test_documents_run_together_lose_no_word(read, layout):
    draw = random.Random(3)
    names = [name for name in DOCUMENTS if name != "outline of a story"]  # Its acts are a play's.
    for _ in range(25):
        text = "\n".join(DOCUMENTS[name] for name in draw.sample(names, 3))
        assert words(" ".join(read(text, layout=layout))) == words(text)


BOOK = "The Project Gutenberg eBook of Ferries\n\nTitle: Ferries\n\n{}\n{{}}\n{}\n\n{}\n".format(
    "*** START OF THE PROJECT GUTENBERG EBOOK FERRIES ***",
    "*** END OF THE PROJECT GUTENBERG EBOOK FERRIES ***",
    "Our terms\nare long.\n\nAsk Project Gutenberg for them.",
)
LYRICS = "[Verse 1: Ola]\n" + SONG.replace("\n\n", "\n\n[Chorus]\n") + "[Guitar Solo]\n"


@pytest.mark.parametrize("text", [*LAYOUTS.values(), BOOK.format(POEM), LYRICS])
def test_a_known_format_accounts_for_every_word(save, text):
    preview = corpora.load(save(text)).preview(10_000)
    counted = re.findall(r"[^\W_]\S*", " ".join(preview.sentences))
    left_out = sum(dropped.words for dropped in preview.dropped)
    assert left_out > 0
    assert len(counted) + left_out == len(re.findall(r"[^\W_]\S*", text))


def test_lyrics_lose_only_their_section_marks(save):
    path = save(LYRICS)
    assert list(corpora.load(path)) == list(filter(None, SONG.splitlines()))
    assert lines_of(path) == filled(SONG)
    assert column(path, "opens") == [4, 0, 1, 0, 0]
    (marks,) = corpora.load(path).preview().dropped
    assert (marks.reason, marks.count) == ("section marks of songs", 3)


def test_a_book_may_quote_its_own_end_line(read):
    text = DOCUMENTS["novel that quotes an end line"]
    assert words(" ".join(read(BOOK.format(text)))) == words(text)


def test_text_after_the_licence_is_kept_and_each_book_is_a_document(save, read):
    assert read(BOOK.format(wrapped(STORY)) + "\n" + wrapped(STORY)) == SENTENCES * 2
    assert column(save(BOOK.format(wrapped(STORY)) * 2), "opens") == [4, 0, 0, 1, 0] * 2


@pytest.mark.parametrize("times", [1, 250])
@pytest.mark.parametrize("layout", ["own line", "colon", "indented", "no headings"])
def test_prose_around_a_play_is_kept(save, layout, times):
    prose = wrapped(STORY * times)
    found = rows(save(prose + LAYOUTS[layout] + "\n" + prose))
    unlabelled = [(sentence,) for sentence in SENTENCES * times]
    assert found == [*unlabelled, *((*row, "The Key") for row in DIALOGUE), *unlabelled]


def test_a_preface_after_the_cast_list_is_kept(read):
    assert read(PLAY.replace("ACT I\n", wrapped(STORY) + "ACT I\n")) == SENTENCES + SAID


def test_a_story_between_two_plays_keeps_its_brackets(read):
    story = wrapped(STORY * 10) + "[She kept the ticket.]\n\nThe ticket was blue.\n\n"
    found = read(PLAY.replace("CURTAIN", "") + story + wrapped(STORY * 10) + PLAY)
    assert words(" ".join(found[6:-6])) == words(story + wrapped(STORY * 10))


def test_headings_around_a_play_are_not_its_speakers(read):
    log = "DAWN.\nWe rowed out.\n\nDUSK.\nWe rowed back.\n\n" * 2
    assert words(" ".join(read(PLAY + "\n" + log)[6:])) == words(log)
    assert words(" ".join(read(log + PLAY)[:-6])) == words(log)


def test_a_play_keeps_its_turns_scenes_and_line_ends(save):
    path = save(PLAY.replace("OLD BOB.\nI will.", "SCENE 2. A yard.\n\nOLD BOB.\nI will."))
    assert column(path, "opens") == [4, 2, 0, 2, 3, 2]
    assert column(path, "line_ends") == [[4], [6, 11], [2], [7], [2], [3]]


def test_the_catalog_keeps_them_too():
    opens, text = column("romeo", "opens"), column("romeo", "text")
    assert (opens.count(4), opens.count(3)) == (1, 25)  # after the prologue: a chorus and 24 scenes
    assert opens[text.index("No, for then we should be colliers.")] == 2
    assert "but, soft! what light through yonder window breaks?" in lines_of("romeo")
    assert list(map(words, lines_of("romeo"))) == list(map(words, lines_of("romeo", split="lines")))


@pytest.mark.parametrize(
    "text", [POEM, POEM.replace("\n", "\n\n") * 3, textwrap.indent(POEM, "  ")]
)
def test_sentences_run_over_the_lines_of_verse(save, text):
    path = save(text)
    assert list(corpora.load(path))[:3] == [
        "The tide has left its ribbons on the sand, and all the boats lie tilted where they fell;"
        " a heron, grey as weather, takes his stand Beside the weed that hides the harbour bell.",
        "We walked here once.",
        "You carried both our shoes, and talked of Galway, where the light is long, and which of"
        " all the islands you would choose; I said the nearest one.",
    ]
    assert lines_of(path) == filled(text)


def test_a_line_of_verse_that_was_too_long_for_the_page_is_made_whole(save):
    lines = [
        "I hear the dredgers, and the men who oil the dredgers, and the wives who wait for them,",
        "I hear the bell,",
        "I hear the clerk who adds the tonnage up, and the boy who brings his tea over from York,",
        "And I am glad.",
    ]
    text = "".join(textwrap.fill(line, 70, subsequent_indent="    ") + "\n" for line in lines)
    assert lines_of(save(text)) == [line.lower() for line in lines]


def test_prose_opens_paragraphs_and_has_no_line_ends(save):
    indented = "".join(textwrap.fill(text, 60, initial_indent="   ") + "\n" for text in STORY)
    for text in (wrapped(STORY), indented, "\n\n".join(STORY)):
        assert column(save(text), "opens") == [4, 0, 0, 1, 0]
        assert not any(column(save(text), "line_ends"))


@pytest.mark.parametrize(
    "prose", [wrapped(STORY * 200), "\n\n".join(STORY * 200) + "\n\n"], ids=len
)
@pytest.mark.parametrize("block", [1 << 16, 1 << 20])
def test_each_part_is_read_as_what_it_is(read, monkeypatch, prose, block):
    monkeypatch.setattr(passages, "BLOCK_BYTES", block)
    monkeypatch.setattr(corpora.reading, "BLOCK_BYTES", block)
    items = "\n".join(ITEMS * 50) + "\n\n"
    assert read(prose + items) == SENTENCES * 200 + ITEMS * 50
    assert read(items + prose) == ITEMS * 50 + SENTENCES * 200


@pytest.mark.parametrize(
    "sentences",
    [
        ["渡轮今天又晚点了，码头上的旅客只好继续等候。", "管理员从小屋里走出来看了看海面。"],
        ["フェリーは今日も遅れて、乗客は桟橋で待ち続けた。", "係員が小屋から出てきて海を眺めた。"],
    ],
)
def test_wrapped_chinese_and_japanese_are_joined_without_spaces(read, sentences):
    assert read(textwrap.fill("".join(sentences * 4), 25)) == sentences * 4


def test_layout_overrules_the_guess(save, read):
    assert read(PLAY, layout="items") == list(filter(None, PLAY.splitlines()))
    assert words(" ".join(read(PLAY, layout="prose"))) == words(PLAY)
    assert read("We met\nOla today. It rained.\n", layout="prose") == [
        "We met Ola today.",
        "It rained.",
    ]
    assert not any(column(save(POEM), "line_ends", layout="prose"))
    assert lines_of(save("one\ntwo three\n"), layout="verse") == ["one", "two three"]
    diary = rows(save(DOCUMENTS["diary"]), layout="play")
    assert diary[0][:2] == ("Dug the far bed and found a spoon.", "Friday")
    assert "unknown layout 'poem'" in refusal(save(POEM), layout="poem")


def test_a_play_with_no_speakers_is_read_whole_with_a_note(save):
    corpus = corpora.load(save(wrapped(STORY)), layout="play")
    assert list(corpus) == SENTENCES
    assert "no speakers' names" in corpus.notes[0]


def test_a_remembered_corpus_keeps_its_layout(save):
    path = save(POEM.encode() + b"\xff\n")
    corpora.add(path, "tide", encoding="utf-8", layout="items", skip_bad_lines=True)
    assert list(corpora.load("tide")) == list(filter(None, POEM.splitlines()))
    assert len(list(corpora.load("tide", layout="verse"))) == 4
