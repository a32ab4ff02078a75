import unicodedata

import pytest

import corpora
from tests.corpora.helper import rows

MESSAGES = [
    ("are you coming (tonight)?", "Ann Lee"),
    ("yes, at 8:30. see [1]", "민수"),
    ("Note: act 2 was slow", "Ann Lee"),
    ("좋아요", "민수"),
]
LOGS = {
    "WhatsApp": "3/1/24, 10:0{n}\u202fAM - {who}: {text}",
    "WhatsApp, iPhone": "[01.03.24, 10:0{n}:11] {who}: {text}",
    "KakaoTalk": "2024년 3월 1일 오후 3:0{n}, {who} : {text}",
    "KakaoTalk, iPhone": "2024. 3. 1. 오후 3:0{n}, {who} : {text}",
    "KakaoTalk, desktop": "[{who}] [오후 3:0{n}] {text}",
    "LINE": "Fri, 01/03/2024\n10:0{n}\t{who}\t{text}",
    "Telegram": "{who}, [01.03.2024 10:0{n}]\n{text}\n",
    "Slack": "{who}  10:0{n} AM\n{text}\n",
    "Slack, time below": "{who}\n  10:0{n} AM\n{text}",
    "Discord": "{who} — Today at 10:0{n} PM\n{text}",
    "Discord, exported": "[3/1/2024 10:0{n} AM] {who}\n{text}\n\n",
    "IRC": "[10:0{n}] <{who}> {text}",
    "ISO times": "2024-03-01T10:0{n}:00Z {who}: {text}",
    "time after the name": "{who} (10:0{n}): {text}",
    "no times": "{who}: {text}",
    "no times, spaced": "{who}: {text}\n",
}


def log(app, messages=MESSAGES):
    lines = (LOGS[app].format(n=n, who=who, text=text) for n, (text, who) in enumerate(messages))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("app", LOGS)
def test_every_app_gives_the_same_messages(save, app, form):
    assert rows(save(unicodedata.normalize(form, log(app)))) == MESSAGES


def test_two_messages_are_enough_when_they_have_times(save):
    assert rows(save(log("WhatsApp", MESSAGES[:2]))) == MESSAGES[:2]


def test_a_message_of_several_lines_is_one_item_as_in_a_table(save):
    assert rows(save(log("WhatsApp") + "\n정말로\n"))[-1] == ("좋아요 정말로", "민수")


@pytest.mark.parametrize(
    ("app", "notice", "placeholder"),
    [
        ("WhatsApp", "3/1/24, 9:59 AM - Ann added Bob", "<Media omitted>"),
        ("WhatsApp, iPhone", "\u200e[01.03.24, 09:59:00] Bob left", "\u200eimage omitted"),
        ("KakaoTalk, desktop", "-------- 2024년 3월 1일 금요일 --------", "이모티콘"),
        ("KakaoTalk, desktop", "철수님이 들어왔습니다.", "사진 3장"),
    ],
)
def test_notices_and_attachments_are_left_out_and_counted(save, app, notice, placeholder):
    path = save(f"Our chat\n{log(app)}{notice}\n{log(app, [(placeholder, 'Ann Lee')])}")
    corpus = corpora.load(path)
    assert list(corpus) == [text for text, _ in MESSAGES]
    assert corpus.notes[-1] == "left out: notices and attachments (3)"


def test_verbatim_keeps_the_log_as_it_stands(read):
    assert read(log("IRC"), verbatim=True) == log("IRC").splitlines()


@pytest.mark.parametrize("app", LOGS)
def test_split_lines_reads_no_chat(read, app):
    lines = [line.strip() for line in log(app).splitlines() if line]
    assert read(log(app), split="lines") == lines


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("levels", [("Error", "Warning"), ("ERROR", "WARNING")])
def test_split_lines_is_the_way_out_for_a_misjudged_log(read, between, levels):
    lines = [f"{level}: disk {n} is full" for n in range(5) for level in levels] + ["at line 3"]
    assert read(between.join(lines), split="lines") == lines
