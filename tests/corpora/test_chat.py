import random
import re
import unicodedata

import pytest

import corpora
import lm
from corpora.structure import CONVERSATION, DOCUMENT, NOTHING, PARAGRAPH, TURN
from tests.corpora.helper import rows

MESSAGES = [
    ("are you coming (tonight)?", "Ann Lee"),
    ("yes, at 8:30. see [1]", "민수"),
    ("Note: act 2 was slow", "Ann Lee"),
    ("좋아요", "민수"),
]
LOGS = {
    "WhatsApp": "3/1/24, 10:{n:02}\u202fAM - {who}: {text}",
    "WhatsApp, French": "01/03/2024 à 10:{n:02} - {who}: {text}",
    "WhatsApp, Canadian": "2024-03-01 10 h {n:02} - {who}: {text}",
    "WhatsApp, Finnish": "1.3.2024 klo 10.{n:02} - {who}: {text}",
    "WhatsApp, German": "01.03.24, 10:{n:02} vorm. - {who}: {text}",
    "WhatsApp, Spanish": "1/3/24, 10:{n:02}\xa0a.\xa0m. - {who}: {text}",
    "WhatsApp, Indonesian": "01/03/24 10.{n:02} - {who}: {text}",
    "WhatsApp, Korean": "2024. 3. 1. 오전 10:{n:02} - {who}: {text}",
    "WhatsApp, Chinese": "2024/3/1 上午10:{n:02} - {who}: {text}",
    "WhatsApp, Bulgarian": "1.03.24 г., 10:{n:02} ч. - {who}: {text}",
    "WhatsApp, Arabic": "\u200f١\u200f/٣\u200f/٢٠٢٤، ١٠:{n:02} ص - {who}: {text}",
    "WhatsApp, iPhone": "[01.03.24, 10:{n:02}:11] {who}: {text}",
    "WhatsApp, iPhone, Finnish": "[1.3.2024 klo 10.{n:02}.15] {who}: {text}",
    "WhatsApp, old iPhone": "01/03/2016, 10:{n:02}:11: {who}: {text}",
    "WhatsApp, web": "[10:{n:02}, 01/03/2024] {who}: {text}",
    "KakaoTalk": "2024년 3월 1일 오후 3:{n:02}, {who} : {text}",
    "KakaoTalk, English": "March 1, 2024, 3:{n:02} PM, {who} : {text}",
    "KakaoTalk, iPhone": "2024. 3. 1. 오후 3:{n:02}, {who} : {text}",
    "KakaoTalk, iPhone, English": "Mar 1, 2024 at 15:{n:02}, {who} : {text}",
    "KakaoTalk, desktop": "[{who}] [오후 3:{n:02}] {text}",
    "KakaoTalk, desktop, English": "[{who}] [3:{n:02} PM] {text}",
    "LINE": "Fri, 01/03/2024\n10:{n:02}\t{who}\t{text}",
    "LINE, Chinese": "2024/03/01（五）\n上午10:{n:02}\t{who}\t{text}",
    "Telegram": "{who}, [01.03.2024 10:{n:02}]\n{text}\n",
    "Telegram, on a Mac": "{who}, [1 Mar 2024 at 10:{n:02}:00]:\n{text}\n",
    "Slack": "{who}  10:{n:02} AM\n{text}\n",
    "Slack, time below": "{who}\n  10:{n:02} AM\n{text}",
    "Discord": "{who} — Today at 10:{n:02} PM\n{text}",
    "Discord, time below": "{who}\n — Today at 10:{n:02} PM\n{text}",
    "Discord, exported": "[3/1/2024 10:{n:02} AM] {who}\n{text}\n\n",
    "IRC": "[10:{n:02}] <{who}> {text}",
    "IRC, irssi": "10:{n:02} <@{who}> {text}",
    "IRC, HexChat": "Mar 01 10:{n:02}:00 <{who}>\t{text}",
    "IRC, WeeChat": "2024-03-01 10:{n:02}:00\t{who}\t{text}",
    "IRC, no times": "<{who}> {text}",
    "times alone": "[10:{n:02}] {who}: {text}",
    "ISO times": "2024-03-01T10:{n:02}:00Z {who}: {text}",
    "time after the name": "{who} (10:{n:02}): {text}",
    "no times": "{who}: {text}",
    "no times, spaced": "{who}: {text}\n",
}


def log(app, messages=MESSAGES):
    lines = (LOGS[app].format(n=n, who=who, text=text) for n, (text, who) in enumerate(messages))
    return "\n".join(lines) + "\n"


def openings(path, **options):
    batches = corpora.load(path, **options).batches()
    return [opens for batch in batches for opens in batch["opens"].to_pylist()]


def words(text):
    return len(re.findall(r"[^\W_]\S*", text))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("app", LOGS)
def test_every_app_gives_the_same_messages(save, app, form):
    path = save(unicodedata.normalize(form, log(app)))
    assert rows(path) == MESSAGES
    assert openings(path) == [DOCUMENT, TURN, TURN, TURN]


NAME_PARTS = [
    *("Mum", "❤", "[HR]", "(work)", "+44 7700 900123", "O'Neil", "Dr.", "x_9", "김 부장", "李"),
    *("Error", "Monday", "-", "—", "1", "Ann", "🐈", "a,b", "|away", "#4821", '"Jo"', "10:30"),
    "of the third floor accounts office in the annex",
]


@pytest.mark.parametrize("app", LOGS)
def test_no_message_is_credited_to_anyone_else(save, app):
    draw = random.Random(app)
    for _ in range(6):
        said = [(f"did you see ann{n}", "Ann") for n in range(12)]
        said += [(f"yes I saw other{n}", "Bob") for n in range(12)]
        for n in range(4):
            name = " ".join(draw.sample(NAME_PARTS, draw.randint(2, 3)))
            said.append((f"the other{n} results", name))
        draw.shuffle(said)
        found = rows(save(log(app, said)))
        assert [text for text, who in found if who == "Ann"] == [t for t, w in said if w == "Ann"]
        assert all(any(text in kept for kept, _ in found) for text, _ in said)


@pytest.mark.parametrize("app", ["KakaoTalk, desktop", "Discord, exported", "Telegram", "no times"])
def test_a_saved_model_of_one_sender_holds_no_other_words(save, tmp_path, app):
    said = [("are you coming", "Ann"), ("yes at noon", "Bob")] * 4
    said.insert(3, ("the secretword came back", "Carol [HR]"))
    lm.train(corpora.load(save(log(app, said))), label="Ann").save(tmp_path / "ann.quoth")
    model = lm.load(tmp_path / "ann.quoth")
    assert [word in model for word in ("coming", "noon", "secretword")] == [True, False, False]


@pytest.mark.parametrize("other", ["WhatsApp, iPhone", "KakaoTalk, desktop", "Telegram", "IRC"])
def test_exports_joined_into_one_file_keep_their_senders(save, other):
    more = [("a secret", "Cy")]
    assert rows(save(log("WhatsApp") + log(other, more))) == MESSAGES + more


def test_a_stranger_is_not_taken_for_a_namesake(save):
    said = [("hello", "~\u202fCy"), ("are you there", "Ann"), ("not that Ann", "~\u202fAnn")]
    assert [who for _, who in rows(save(log("WhatsApp", said)))] == ["Cy", "Ann", "~ Ann"]


def test_two_messages_are_enough_when_they_have_times(save):
    assert rows(save(log("WhatsApp", MESSAGES[:2]))) == MESSAGES[:2]


@pytest.mark.parametrize(
    "more", ["정말로", "10:00 - train to York", "4/5/24 - dentist", "04.05.2024 10:00 - dentist"]
)
def test_a_message_of_several_lines_is_one_item_as_in_a_table(save, more):
    assert rows(save(log("WhatsApp") + f"\n{more}\n"))[-1] == (f"좋아요 {more}", "민수")


def test_line_quotes_a_message_of_several_lines(save):
    said = [*MESSAGES, ('"tea ""first""\nthen work"', "Ann Lee"), ('"so-called"', "민수")]
    assert rows(save(log("LINE", said)))[-2:] == [('tea "first" then work', "Ann Lee"), said[-1]]


HEADERS = {
    "WhatsApp": "3/1/24, 9:00\u202fAM - Messages and calls are end-to-end encrypted.",
    "KakaoTalk": "민수 님과 카카오톡 대화\n저장한 날짜 : 2024년 3월 2일 오후 1:00\n\n"
    "2024년 3월 1일 오후 3:00",
    "KakaoTalk, desktop, English": "Ann with KakaoTalk Chats\nDate Saved : 2024-03-02 13:00:00\n\n"
    "--------------- Friday, March 1, 2024 ---------------",
    "LINE": "[LINE] 민수とのトーク履歴\n保存日時：2024/03/02 13:00\n\n2024/03/01(金)",
    "Discord, exported": f"{'=' * 62}\nGuild: Club\nChannel: Text / general\n{'=' * 62}",
    "IRC, irssi": "--- Log opened Fri Mar 01 09:00:00 2024",
}
NOTICES = {
    "WhatsApp": [
        "3/1/24, 9:59\u202fAM - Ann added Bob",
        '3/1/24, 9:59\u202fAM - Bob changed the subject to "Plans: May"',
        '3/1/24, 9:59\u202fAM - Bob changed the group name from "Our plans" to "Plans: June"',
    ],
    "WhatsApp, iPhone": ["\u200e[01.03.24, 09:59:00] Bob left"],
    "KakaoTalk": ["2024년 3월 1일 오후 3:09, 철수님이 나갔습니다.", "2024년 3월 2일 토요일"],
    "KakaoTalk, iPhone": ["2024. 3. 1. 오후 3:09: 철수님이 들어왔습니다."],
    "KakaoTalk, desktop": ["-------- 2024년 3월 1일 금요일 --------", "철수님이 들어왔습니다."],
    "KakaoTalk, desktop, English": ["Cy left this chatroom."],
    "LINE": ["10:09\t\tCy joined the group.", "10:09\tCy left the group.", "2024.03.02 Saturday"],
    "Discord, exported": [
        "{Attachments}\nhttps://example.org/cat.png\n\n{Reactions}\nwave (2)",
        "{Embed}\nA page\nSome words of that page",
        f"{'=' * 62}\nExported 4 message(s)\n{'=' * 62}",
    ],
    "IRC": ["[10:09] *** Joins: cy (~cy@example.org)", "[10:09] * cy has quit IRC"],
    "IRC, irssi": [
        "10:09 -!- cy [~cy@example.org] has joined #tea",
        "--- Day changed Sat Mar 02 2024",
    ],
    "IRC, HexChat": ["Mar 01 10:09:00 *\tcy has joined", "**** ENDING LOGGING AT Fri Mar  1 2024"],
    "IRC, WeeChat": [
        "2024-03-01 10:09:00\t-->\tcy has joined #tea",
        "2024-03-01 10:09:00\t *\tcy waves",
    ],
}
PLACEHOLDERS = {
    "WhatsApp": [
        *("<Media omitted>", "<Médias omis>", "<Medien ausgeschlossen>", "<Mídia oculta>"),
        *("<Без медиафайлов>", "<미디어 파일 제외됨>", "Se eliminó este mensaje.", "null"),
        *("IMG-20240301-WA0001.jpg (súbor priložený)", "My plan.pdf (file attached)"),
        *("Verpasster Videoanruf", "Appel vocal manqué", "Live location shared"),
        "location: https://maps.google.com/?q=1.0,2.0",
    ],
    "WhatsApp, iPhone": [
        *("\u200eBild weggelassen", "\u200e<attached: 00000012-PHOTO.jpg>"),
        "Plan.pdf • \u200e3 pages \u200edocument omitted",
    ],
    "KakaoTalk, desktop": ["이모티콘", "사진 3장", "파일: 계획.pdf", "Photo"],
    "LINE": ["[Sticker]", "[写真]", "☎ Call time 1:05"],
    "Telegram": ["[ Photo ]", "[ 😀 Sticker ]", "[Forwarded from Cy]\nwords of Cy\nand more"],
    "Discord, exported": ["Pinned a message.", "\n\n{Stickers}\nhttps://example.org/a.png"],
}


@pytest.mark.parametrize("app", sorted({*HEADERS, *NOTICES, *PLACEHOLDERS}))
def test_what_the_app_wrote_is_left_out_and_every_word_is_counted(save, app):
    placeholders = log(app, [(text, "Ann Lee") for text in PLACEHOLDERS.get(app, [])])
    text = "\n".join([HEADERS.get(app, ""), placeholders, log(app), *NOTICES.get(app, [])])
    path = save(text)
    assert rows(path) == MESSAGES
    preview = corpora.load(path).preview()
    left_out = sum(dropped.words for dropped in preview.dropped)
    assert words(" ".join(preview.sentences)) + left_out == words(text)


@pytest.mark.parametrize(
    ("app", "stored", "typed"),
    [
        ("WhatsApp", "see you <This message was edited>", "see you"),
        ("WhatsApp", "IMG-20240301-WA0001.jpg (file attached)\nour cat", "our cat"),
        ("WhatsApp, iPhone", "our cat \u200eimage omitted", "our cat"),
        ("WhatsApp, iPhone", "bis dann \u200e<Diese Nachricht wurde bearbeitet.>", "bis dann"),
        ("WhatsApp, iPhone", "our cat\n\u200eimage omitted", "our cat"),
        ("Telegram", "[In reply to Cy]\nquite so", "quite so"),
        ("WhatsApp", "<insert joke here>", "<insert joke here>"),
        ("WhatsApp", "see plan.pdf (the last one)", "see plan.pdf (the last one)"),
        ("KakaoTalk", "사진 보내줘", "사진 보내줘"),
        ("LINE", "[urgent]", "[urgent]"),
    ],
)
def test_what_was_typed_beside_a_mark_is_kept(save, app, stored, typed):
    assert rows(save(log(app, [*MESSAGES, (stored, "Cy")])))[-1] == (typed, "Cy")


def test_a_title_above_a_chat_is_kept_and_is_nobodys(save):
    assert rows(save("Our chat\n" + log("WhatsApp"))) == [("Our chat", ""), *MESSAGES]


def lines(form, names, texts=("the disk is nearly full", "a worker is slow", "it was served")):
    return "".join(
        form.format(n=n, name=names[n % len(names)], text=texts[n % len(texts)]) + "\n"
        for n in range(12)
    )


NO_CHATS = {
    "levels": lines("2024-03-01 10:{n:02}:00 {name}: {text}", ["ERROR", "WARN", "INFO"]),
    "levels in brackets": lines(
        "[2024-03-01 10:{n:02}:00] {name}: {text}", ["app.INFO", "app.ERROR"]
    ),
    "daemons": lines(
        "[2024-03-01 10:{n:02}:00] {name}: {text}", ["nginx", "sshd[41]", "PayService"]
    ),
    "parts": lines("2024-03-01 10:{n:02}:00 {name}: {text}", ["Payments", "Shipping"]),
    "parts in brackets": lines("[2024-03-01 10:{n:02}:00] {name}: {text}", ["Mailer", "Billing"]),
    "some with no name": lines("2024-03-01 10:{n:02}:00 - {name} {text}", ["Mailer:", "and", "so"]),
    "Python's": lines("2024-03-01 10:{n:02}:00,120 - app - {name} - {text}", ["INFO", "ERROR"]),
    "no times": lines("{name}: {text}", ["Error", "Warning"]),
    "minutes": lines("{name}: {text}", ["ACTION", "NOTE", "DECISION"], ["will you ask the firm?"]),
    "questions": lines("{name}: {text}", ["Q", "A"], ["can you reset it?", "hold the button"]),
    "own headings": lines("{name}: {text}", ["Garden", "Kitchen"]),
    "prose with colons": lines("Then {name} said to us all: {text}", ["he", "she"], ["will you?"]),
    "diary by date": lines("2024/03/0{name}: {text}", ["1", "2", "3"], ["why not?"]),
    "glossary": lines("Term{name}{n}: {text}", ["a"]),
    "diary": lines("01/03/2024, 10:{n:02} - {name} {text}", ["Then", "Later", "Gym:"]),
    "diary by weekday": lines("{name} — 9:{n:02}\n{text}\n", ["Monday", "Tuesday"], ["did you?"]),
    "diary with titles": lines("[2024-03-01 10:{n:02}] Walk number {n}\n{text}\n", [""]),
    "timetable": lines("[10:{n:02}] Talk {n}: {text}", [""]),
    "rota": lines("{name}  9:{n:02}", ["Ann", "Bob"]),
    "prose that quotes a chat": "A line of the story goes here.\n" * 30 + log("WhatsApp"),
}


@pytest.mark.parametrize("kind", NO_CHATS)
def test_what_only_looks_like_a_chat_loses_no_word(read, kind):
    assert " ".join(read(NO_CHATS[kind])).split() == NO_CHATS[kind].split()


def test_in_doubt_lines_are_labelled_and_whole_until_the_user_says_it_is_a_chat(save):
    path = save(lines("{name}: {text}", ["Ann", "Bob"], ["red fox"]))
    assert rows(path)[:2] == [("Ann: red fox", "Ann"), ("Bob: red fox", "Bob")]
    assert rows(path, layout="chat")[:2] == [("red fox", "Ann"), ("red fox", "Bob")]


def test_layout_chat_says_if_it_finds_no_senders(save):
    corpus = corpora.load(save("red fox\nred hen\n"), layout="chat")
    assert list(corpus) == ["red fox", "red hen"]
    assert "no lines that start with a sender's name" in corpus.notes[0]


def test_turns_and_silences(save):
    said = [
        ("31/01/2024, 11:50 am", "Ann", DOCUMENT),
        ("31/01/2024, 11:51 am", "Ann", PARAGRAPH),
        ("31/01/2024, 12:40 pm", "Bob", TURN),
        ("31/01/2024, 1:10 pm", "Ann", TURN),
        ("31/01/2024, 11:55 pm", "Bob", CONVERSATION),
        ("01/02/2024, 12:05 am", "Ann", TURN),
        ("01/02/2024, 11:58 pm", "Ann", CONVERSATION),
        ("09/02/2024, 12:01 am", "Bob", CONVERSATION),
    ]
    path = save("".join(f"{time} - {who}: Are you up? I am.\n" for time, who, _ in said))
    assert openings(path) == [opens for _, _, opens in said]
    assert openings(path, split="sentences") == [o for *_, opens in said for o in (opens, NOTHING)]


def test_a_row_with_the_date_starts_another_day(save):
    text = "".join(
        f"-------- 2024년 3월 {day}일 금요일 --------\n[가] [오후 3:00] 안녕\n[나] [오후 3:00] 응\n"
        for day in (1, 2)
    )
    assert openings(save(text)) == [DOCUMENT, TURN, CONVERSATION, TURN]


def test_verbatim_keeps_the_log_as_it_stands(read):
    assert read(log("IRC"), verbatim=True) == log("IRC").splitlines()


@pytest.mark.parametrize("option", [{"split": "lines"}, {"layout": "items"}])
@pytest.mark.parametrize("app", ["WhatsApp", "LINE", "Telegram", "no times"])
def test_the_user_can_ask_for_whole_lines(read, app, option):
    assert read(log(app), **option) == [line.strip() for line in log(app).splitlines() if line]


@pytest.mark.parametrize("app", ["WhatsApp", "KakaoTalk, desktop", "Discord, exported", "LINE"])
@pytest.mark.parametrize("stamp", ["28/02, 19:05", "2/28, 7:05\u202fPM", "28.2., 19:05"])
@pytest.mark.parametrize("gap", ["\n", " "])
def test_messages_pasted_into_one_are_not_its_senders(save, app, stamp, gap):
    pasted = f"read this{gap}[{stamp}] Cy: my plan\nis secret\n[{stamp}] Di: mine too"
    path = save(log(app, [(pasted, "Jo"), *MESSAGES]))
    assert rows(path) == [("read this", "Jo"), *MESSAGES]


@pytest.mark.parametrize("app", ["WhatsApp", "Slack", "Discord", "Discord, exported"])
def test_quoted_lines_are_left_out_and_counted(save, app):
    said = [("> my plan\nnever", "Jo"), (">_< 3 > 2\n>>> all\nof this", "Cy"), ("> only", "Di")]
    path = save(log(app, MESSAGES + said))
    assert rows(path) == [*MESSAGES, ("never", "Jo"), (">_< 3 > 2", "Cy")]
    dropped = {one.reason: one.words for one in corpora.load(path).preview().dropped}
    assert dropped["quoted and pasted messages"] == 6


def test_a_mention_is_one_handle(save):
    said = [("ask @\u2068Di van Dam\u2069 or @\u2068~Jo\u2069", "Cy")]
    assert rows(save(log("WhatsApp", MESSAGES + said)))[-1] == ("ask @Di_van_Dam or @Jo", "Cy")


@pytest.mark.parametrize(
    ("stamp", "is_typed"),
    [
        ("02/04/2024, 09:00", True),
        ("01/04/2024, 18:00", True),
        ("20/03/2023, 10:00", True),
        ("31/03/2024, 23:00", False),
        ("01/04/2024, 08:02", False),
    ],
)
def test_a_dated_line_is_a_notice_only_in_the_order_of_time(save, stamp, is_typed):
    line = f"{stamp} - Kino mit Cy"
    above = "31/03/2024, 20:00 - Jo: when?\n31/03/2024, 20:01 - Di: so"
    found = rows(save(f"{above}\n{line}\n01/04/2024, 08:00 - Jo: thanks\n"))
    assert found == [("when?", "Jo"), (f"so {line}" if is_typed else "so", "Di"), ("thanks", "Jo")]


def test_a_bare_time_is_slacks_only_if_it_goes_on_from_the_last(save):
    said = [("one\n10:09\ntwo\n10:16\nwe start at\n12:30", "Cy")]
    found = rows(save(log("Slack", MESSAGES + said)))
    assert found[4:] == [(text, "Cy") for text in ("one", "two", "we start at", "12:30")]


@pytest.mark.parametrize("aside", ["PS: bring cake", "p.s.: and tea", "Note: no", "one more: yes"])
def test_an_aside_is_kept_whole_and_is_nobodys(save, aside):
    found = rows(save(log("no times", MESSAGES * 3) + f"{aside}\nCy: hello\n"))
    assert found[-2:] == [(aside, ""), ("hello", "Cy")]


def test_a_regular_sender_may_be_named_like_an_aside(save):
    said = [("are you in?", "PS"), ("yes", "A")] * 3
    assert rows(save(log("no times", said)), layout="chat") == said
