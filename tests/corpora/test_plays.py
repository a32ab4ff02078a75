import re
from itertools import pairwise

import pytest

import corpora
from tests.corpora.helper import rows

DIALOGUE = [
    ("Where is the key?", "Ann"),
    ("I left it by the door, and now I fear that Tom has taken it.", "Old Bob"),
    ("Forgive me.", "Old Bob"),
    ("Then go and ask Tom for it.", "Ann"),
    ("I will.", "Old Bob"),
    ("It is here!", "Boy"),
]
TURNS = [
    ("Ann", "", ["Where is the key?"]),
    (
        "Old Bob",
        "sighing",
        ["I left it by the door,", "And now I fear that", "Tom has taken it. Forgive me."],
    ),
    ("Ann", "", ["Then go and ask Tom for it."]),
    ("Old Bob", "", ["I will."]),
    ("Boy", "from the yard", ["It is here!"]),
]
FRONT = "THE KEY\n\nby Nobody\n\nCHARACTERS\n\nANN: a cook\nOLD BOB: her father\n\n"
FRONT += "ACT I\n\nSCENE 1. A kitchen.\n\n"


def play(tag, manner, direction, wrap="\n", between="\n\n", name=str.upper, front=FRONT):
    parts = [
        tag.format(name(speaker), manner.format(how) if how else "") + wrap.join(lines)
        for speaker, how, lines in TURNS
    ]
    parts.insert(0, direction.format("Enter Ann and Old Bob."))
    parts.insert(4, direction.format("Exit Ann."))
    return front + between.join(parts) + "\n\nCURTAIN\n"


LAYOUTS = {
    "own line": play("{}.\n{}", "[{}] ", "[{}]"),
    "own line, title case": play("{}.\n{}", "[_{}._] ", " {}", name=str),
    "own line, no mark": play("{}\n{}", "({})\n", "({})"),
    "own line, colon": play("{}:\n{}", "[{}]\n", "{}", name=str),
    "own line, dense": play("{}\n{}", "[{}] ", "[{}]", between="\n"),
    "blank line after the name": play("{}\n\n{}", "[{}] ", "{}"),
    "colon": play("{}: {}", "({}) ", "({})"),
    "colon, manner first": play("{}{}: ", " ({})", "({})"),
    "colon, dense": play("{}: {}", "({}) ", "({})", wrap=" ", between="\n", name=str).replace(
        " And", " and"
    ),
    "full stop": play("{}{}. ", " [{}]", "[{}]"),
    "italic manner": play("{}{}. ", " _({})_", "_({})_", name=str),
    "italic name": play("_{}._ {}", "[_{}._] ", "_{}_", name=str),
    "indented": play("  {}. {}", "[{}] ", "            {}", "\n    ", "\n", str),
    "tab": play("{}\t{}", "[{}] ", "\t[{}]", "\n\t"),
    "two spaces": play("{}{}  ", ", [{}]", "[{}]"),
    "screenplay": play(
        " " * 20 + "{}\n{}" + " " * 8, " " * 14 + "({})\n", "Rain falls. {}", "\n" + " " * 8
    ),
    "italic name, stop outside": play("_{}_{}. ", " (_{}_)", "(_{}_)", name=str),
    "dash": play("{} - {}", "[{}] ", "[{}]"),
    "one space": play("{} {}", "[{}] ", "[{}]"),
    "no mark after the manner": play("{}{}. ", " [{}]", "[{}]").replace("]. ", "] "),
    "direction of two paragraphs": play("{}: {}", "[{}] ", "[A pause.\n\nIt rains. {}]"),
    "no headings, title case": play("{}.  {}", "[{}]  ", "[{}]", name=str, front="The Key\n\n")
    .replace("Enter", "Here come")
    .replace("Exit", "Off goes"),
    "bold": play("**{}**  \n{}", "_\\[{}]_  \n", "*{}*"),
    "bold, colon": play("**{}:** {}", "*({})* ", "*{}*", name=str),
    "no headings": play("{}: {}", "({}) ", "({})", front="The Key\n\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_dialogue(save, layout):
    assert rows(save(LAYOUTS[layout])) == [(*row, "The Key") for row in DIALOGUE]


def test_what_was_dropped_is_reported(save):
    preview = corpora.load(save(LAYOUTS["own line"])).preview(1)
    assert preview.detected["layout"] == "a play"
    assert preview.labels == [{"speaker": "Ann", "play": "The Key"}]
    assert {dropped.reason: dropped.count for dropped in preview.dropped} == {
        "stage directions": 4,
        "headings": 3,
        "lines of titles, cast lists and settings": 5,
        "speakers' names, kept as labels": 5,
    }


def test_abbreviated_names_and_directions_at_the_end_of_a_line(save):
    text = """\
ACT I. Scene I.
Rome. A gate.
  Kin. Who knocks (I wonder) so late?
  Que. A friend,
    My lord.                                    Exit.
                    Enter a Servant.
  Kin. Speak.
                                  He kneels.
  Que. He cannot.                          [Exeunt omnes.
[They all go.
"""
    assert [row[:2] for row in rows(save(text))] == [
        ("Who knocks (I wonder) so late?", "Kin"),
        ("A friend, my lord.", "Que"),
        ("Speak.", "Kin"),
        ("He cannot.", "Que"),
    ]


def test_markdown_with_bold_names_is_no_play_without_a_stage(read):
    text = "**Ann**\nSee [this](http://example.org).\n\n**Bob**\nYes.\n\n" * 2
    assert read(text, "call.md") == ["Ann See this.", "Bob Yes."] * 2


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_dialogue_with_no_acts_or_directions(save, between):
    said = [("Who is it?", "Ann"), ("It is I (Bob).", "Bob")] * 2
    text = between.join(f"{name.upper()}.  {words}" for words, name in said)
    assert [row[:2] for row in rows(save(text))] == said


def test_numbered_speakers(save):
    text = "SCENE 1\n" + "ANN: Who is it?\nGUARD #1: Only me.\nGUARD #2: And me.\n" * 2
    assert [row[1] for row in rows(save(text))] == ["Ann", "Guard #1", "Guard #2"] * 2
    assert rows(save(text + "ANN and BOB: Good."))[-1][:2] == ("Good.", "Ann and Bob")


def test_korean_play(save):
    text = "열쇠\n\n제1막\n\n(부엌. 비가 온다.)\n\n"
    text += "영희: 열쇠 봤어?\n철수: (한숨) 못 봤어.\n영희: 찾아 봐.\n철수: 응.\n"
    assert rows(save(text))[:2] == [("열쇠 봤어?", "영희", "열쇠"), ("못 봤어.", "철수", "열쇠")]


def test_transcript_is_labelled_and_loses_no_words(save):
    text = "Our call\n\n" + "Ann:\nSee [1] (page two)?\n\nBob:\nExit.\n\n" * 2
    said = [("See [1] (page two)?", "Ann"), ("Exit.", "Bob")]
    assert [row[:2] for row in rows(save(text))] == [("Our call",), *said, *said]


def test_a_novel_that_opens_with_a_scene_stays_prose(read):
    novel = "She closed the book and looked out at the rain for a long time.\n\n" * 1500
    sentences = read(LAYOUTS["own line"] + "\n" + novel)
    assert sentences.count(novel.split("\n")[0]) == 1500


def test_a_line_in_brackets_does_not_make_a_manual_a_play(read):
    page = "The tool reads the file.\n" * 10
    for heading in ["Usage\n\n{0}\nLimits\n\n{0}", "Version 1.2\n{0}\nVersion 2.1\n{0}"]:
        text = "(This part is out of date)\n\n" + (heading.format(page) + "\n") * 3
        assert read(text) == list(filter(None, text.splitlines()))


def test_lines_option_keeps_verse_lines(read):
    assert read(LAYOUTS["colon"], split="lines") == [line for *_, lines in TURNS for line in lines]


LEAK = re.compile(
    r"[][_*#\\]|\b(Exit|Exeunt|Re-enter|Enter [A-Z]{2}|SCENE|ACT|SONG|DUMB|Gutenberg)\b"
)


def art_given_thou(sentences):
    words = [re.findall(r"\w+(?:['’]\w+)*", sentence.lower()) for sentence in sentences]
    after = [second for line in words for first, second in pairwise([*line, ""]) if first == "thou"]
    return after.count("art") / len(after)


def test_romeo():
    romeo = rows("romeo")
    assert ("O Romeo, Romeo! wherefore art thou Romeo?", "Juliet", "Romeo and Juliet") in romeo
    assert romeo[0][0].startswith("Two households, both alike in dignity, in fair Verona, where")
    assert art_given_thou(row[0] for row in romeo) == pytest.approx(0.10145, abs=0.005)


@pytest.mark.parametrize("edition", ["1998", "2018"])
def test_gutenberg_editions(shared_data, edition):
    sentences, speakers, titles = zip(
        *rows(shared_data / f"plays/romeo-{edition}.txt"), strict=True
    )
    assert art_given_thou(sentences) == pytest.approx(0.10145, abs=0.005)
    assert sentences[0].startswith("Two households")
    assert sentences[-1].endswith("Juliet and her Romeo.")
    assert set(titles) == {"Romeo and Juliet"}
    assert not [s for s in sentences if LEAK.search(s) or re.search("[A-Z]{2}|Enter ", s)]
    assert {"Juliet", "Lady Capulet", "Lady Montague"} < set(speakers)
    assert len(set(speakers)) < 40


def test_all_the_plays_hold_only_dialogue():
    sentences, speakers, titles = zip(*rows("shakespeare"), strict=True)
    assert len(set(titles) - {""}) == 38
    assert {titles[i] for i, name in enumerate(speakers) if name == "Isabella"} == {
        "Measure for Measure"
    }
    assert not list(filter(LEAK.search, sentences))
    # Capitals are left only where a letter is read out with its signature, and the like.
    assert len([s for s in sentences if re.search("[A-Z]{3}", s)]) < 30
    assert {"Bishop of Winchester", "King Henry IV", "Lord Chief-Justice"} < set(speakers)
    assert not {"", "Of Winchester", "Scene III"} & set(speakers)
    for easily_lost in ["Enter our gates", "First my fear", "I come no more to make you laugh"]:
        assert any(easily_lost in sentence for sentence in sentences)
