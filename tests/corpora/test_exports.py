import json
import random
import shutil
import zipfile

import pytest

import corpora
from corpora.structure import CONVERSATION, DOCUMENT, PARAGRAPH, TURN
from tests.corpora.helper import refusal, rows
from tests.corpora.test_chat import NAME_PARTS, openings

SAID = [("déjà là & <prêt> 😀", "Zoé"), ("on my way", "Max"), ("good", "Zoé")]
NOON = 1_709_294_400


def time(n):
    return f"2024-03-01T12:{n:02}:00"


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def bytewise(text):
    return text.encode().decode("latin-1")


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def telegram(said):
    messages = [
        {"type": "message", "date": time(n), "from": who, "from_id": f"user{who}", "text": text}
        for n, (text, who) in enumerate(said)
    ]
    notice = {"type": "service", "date": time(0), "actor": "Cy", "action": "pin", "text": ""}
    forward = {**messages[-1], "forwarded_from": None, "text": "somebody else's words"}
    return {"name": "Club", "messages": [notice, *messages, forward]}


def messenger(said):
    messages = [
        {"sender_name": bytewise(who), "timestamp_ms": (NOON + n) * 1000, "content": bytewise(text)}
        for n, (text, who) in enumerate(said)
    ]
    notices = ["Max sent an attachment.", "Liked a message", bytewise("Reacted ❤ to your message ")]
    messages += [{**messages[-1], "content": notice} for notice in notices]
    messages += [{**messages[-1], "content": "Max called you.", "call_duration": 0}]
    return {"participants": [{"name": "Max"}], "messages": messages[::-1]}


def discord(said):
    messages = [
        {"type": "Default", "timestamp": time(n), "content": text, "author": {"name": who}}
        for n, (text, who) in enumerate(said)
    ]
    messages[0]["embeds"] = [{"description": "A long preview of some page. " * 9}]
    joined = {**messages[-1], "type": "GuildMemberJoin", "content": "Joined the server."}
    bot = {**messages[-1], "author": {"name": "dice", "isBot": True}}
    return {"guild": {"name": "Club"}, "messages": [*messages, joined, bot]}


def slack_day(said):
    return [
        {"ts": f"{NOON + n}.000100", "user": f"U{who}", "text": escaped(text)}
        | {"user_profile": {"real_name": who}}
        for n, (text, who) in enumerate(said)
    ]


def table(header, row, said):
    lines = (row.format(time(n), quoted(who), quoted(text)) for n, (text, who) in enumerate(said))
    return "\n".join([header, *lines])


def page(frame, message, said):
    cards = (message.format(time(n), escaped(w), escaped(t)) for n, (t, w) in enumerate(said))
    return "<!DOCTYPE html><style>p {}</style><h1>Club</h1>" + frame.format("".join(cards))


EXPORTS = {
    "telegram.json": lambda said: json.dumps(telegram(said)),
    "whole account.json": lambda said: json.dumps({"chats": {"list": [telegram(said)]}}),
    "message_1.json": lambda said: json.dumps(messenger(said)),
    "discord.json": lambda said: json.dumps(discord(said)),
    "slack.json": lambda said: json.dumps(slack_day(said)),
    "slack.jsonl": lambda said: "\n".join(map(json.dumps, slack_day(said))),
    "kakaotalk.csv": lambda said: table(
        "Date,User,Message", "{},{},{}", [*said, ("사진", "Max"), ("Max님이 나갔습니다.", "Max")]
    ),
    "discord.csv": lambda said: table(
        "AuthorID,Author,Date,Content,Attachments,Reactions",
        "7,{1},{0},{2},,",
        [*said, ("Pinned a message.", "Max")],
    ),
    "telegram.html": lambda said: page(
        '<div class="history"><div class="message service">1 March 2024</div>{}</div>',
        '<div class="message default"><div class="body"><div class="date" title="{}">12:00</div>'
        '<div class="from_name">{}</div><div class="reply_to">In reply to this</div>'
        '<div class="forwarded body"><div class="from_name">Cy</div><div class="text">no</div>'
        '</div><div class="text">{}</div></div></div>',
        said,
    ),
    "discord.html": lambda said: page(
        "{}",
        '<div class="chatlog__message"><span class="chatlog__author">{1}</span><span class='
        '"chatlog__timestamp">{0}</span><div class="chatlog__content">{2}<span class='
        '"chatlog__edited-timestamp">(edited)</span></div></div>',
        said,
    ),
    "message_1.html": lambda said: page(
        "{}",
        '<section class="_a6-g"><h2 class="_a6-h">{1}</h2><div class="_a6-p"><div><div></div><div>'
        '{2}</div><div>a shared caption</div></div></div><footer class="_a6-o">Mar 1, 2024 12:00 pm'
        "</footer></section>",
        said[::-1],
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_what_was_typed_in_turns(save, name):
    path = save(EXPORTS[name](SAID), name)
    assert rows(path) == SAID
    assert openings(path) == [DOCUMENT, TURN, TURN]


@pytest.mark.parametrize("name", EXPORTS)
def test_no_message_is_credited_to_anyone_else(save, name):
    draw = random.Random(name)
    names = ["Ann"] * 10 + [" ".join(draw.sample(NAME_PARTS, 2)) for _ in range(30)]
    said = [(f"message {n}", who) for n, who in enumerate(draw.sample(names, len(names)))]
    assert rows(save(EXPORTS[name](said), name)) == said


def test_what_is_left_out_is_counted_in_words(save):
    dropped = corpora.load(save(json.dumps(discord(SAID)), "a.json")).preview().dropped
    assert [(one.count, one.words) for one in dropped] == [(1, 54), (2, 4)]


def test_a_column_that_is_not_the_text_can_still_be_asked_for(read):
    export = json.dumps(messenger(SAID))
    assert read(export, "a.json", column="messages.content")[0] == SAID[0][0]
    assert read(export, "a.json", column="participants.name") == ["Max"]


@pytest.mark.parametrize(
    "record",
    [
        {"id_str": "1", "text": "red fox", "label": "Al"},
        {"type": "text", "date": time(0), "from": "Al", "text": "red fox"},
    ],
)
def test_records_that_only_resemble_an_export_are_a_table(save, record):
    for top in ([record], {"messages": [record]}):
        assert rows(save(json.dumps(top), "a.json")) == [("red fox", "Al")]


def test_telegram_keeps_styled_words_and_tells_namesakes_apart(save):
    export = telegram([("", "Al"), ("me too", "Al")])
    quote = {"type": "blockquote", "text": "never again", "collapsed": False}
    export["messages"][1]["text"] = ["she said ", quote, " and went"]
    export["messages"][2]["from_id"] = "user7"
    assert rows(save(json.dumps(export), "result.json")) == [
        ("she said never again and went", "Al"),
        ("me too", "Al (user7)"),
    ]


def test_a_telegram_page_names_a_sender_once_for_several_messages(save):
    first, second = (
        '<div class="from_name">Al</div><div class="text">a<br>b</div>',
        '<div class="text">c</div>',
    )
    cards = "".join(f'<div class="message default">{card}</div>' for card in (first, second))
    assert rows(save(f'<div class="history">{cards}</div>', "a.html")) == [
        ("a b", "Al"),
        ("c", "Al"),
    ]


def tweet(text, **entities):
    return {"tweet": {"id_str": "1", "full_text": text, "entities": entities}}


def toot(content):
    return {"type": "Create", "object": {"content": content, "summary": None}}


FOLDERS = {
    "Slack": (
        {
            "users.json": [
                {"id": "U1", "name": "ann", "real_name": "Ann Lee"},
                {"id": "U2", "name": "bob", "profile": {"real_name": "Bob Ray"}},
                {"id": "U3", "name": "ann2", "real_name": "Ann Lee"},
            ],
            "channels.json": [{"id": "C1", "purpose": {"value": "All about the tea we drink"}}],
            "tea/2024-03-01.json": [
                {
                    "ts": "1709290001.0",
                    "user": "U2",
                    "subtype": "channel_join",
                    "text": "<@U2> has joined",
                },
                {
                    "ts": "1709290002.0",
                    "user": "U1",
                    "text": "<@U2> see <https://example.org|this> in <#C1|tea>",
                },
                {
                    "ts": "1709290003.0",
                    "user": "U2",
                    "text": "ok <!here>",
                    "attachments": [{"text": "A page"}],
                },
                {"ts": "1709290004.0", "user": "U3", "text": "me too"},
                {"ts": "1709290005.0", "bot_id": "B1", "text": "The build passed"},
            ],
        },
        [
            ("@Bob_Ray see this in #tea", "Ann Lee"),
            ("ok @here", "Bob Ray"),
            ("me too", "Ann Lee (ann2)"),
        ],
    ),
    "Twitter": (
        {
            "Your archive.html": "<html>Open the viewer</html>",
            "assets/js/main.js": "var a = 1",
            "data/like.js": 'window.YTD.like.part0 = [{"like": {"fullText": "not my own words"}}]',
            "data/tweets.js": "window.YTD.tweets.part0 = "
            + json.dumps(
                [
                    tweet(
                        "salt &amp; pepper &lt;3 https://t.co/a", media=[{"url": "https://t.co/a"}]
                    ),
                    tweet(
                        "see https://t.co/b",
                        urls=[{"url": "https://t.co/b", "expanded_url": "a.org"}],
                    ),
                    tweet("RT @cy: not mine"),
                ]
            ),
        },
        [("salt & pepper <3", "me"), ("see a.org", "me"), ("not mine", "@cy")],
    ),
    "Mastodon": (
        {
            "actor.json": {"summary": "<p>All about me and my cat</p>"},
            "outbox.json": {
                "orderedItems": [
                    toot(
                        "<p>Tea &amp; <a href='/t'>#<span>cake</span></a></p><p>It&#39;s time</p>"
                    ),
                    {"type": "Announce", "object": "https://example.org/1"},
                ]
            },
        },
        [("Tea & #cake It's time",)],
    ),
    "Instagram": (
        {
            "ads_information/ads_viewed.json": [{"text": "Buy the best of all kettles"}],
            "your_instagram_activity/messages/inbox/max_1/message_1.json": messenger(SAID),
        },
        SAID,
    ),
    "Discord": (
        {
            "README.txt": "Welcome to your data",
            "messages/c12/channel.json": {"name": "a channel about tea"},
            "messages/c12/messages.json": [
                {"Timestamp": time(0), "Contents": "hi", "Attachments": ""}
            ],
        },
        [("hi",)],
    ),
    "WhatsApp": (
        {
            "_chat.txt": "[01.03.24, 10:00:00] Ann: are you in?\n[01.03.24, 10:01:00] Bob: yes\n",
            "00000003-Cy.vcf": "BEGIN:VCARD\nFN:Cy\nEND:VCARD\n",
            "__MACOSX/._chat.txt": "junk",
        },
        [("are you in?", "Ann"), ("yes", "Bob")],
    ),
}


def unpacked(save, app):
    for name, content in FOLDERS[app][0].items():
        save(content if isinstance(content, str) else json.dumps(content), f"export/{name}")


@pytest.mark.parametrize("app", FOLDERS)
def test_a_download_is_read_as_a_folder_and_as_a_zip_file(save, tmp_path, app):
    unpacked(save, app)
    flat = shutil.make_archive(tmp_path / "export", "zip", tmp_path / "export")
    for source in (tmp_path / "export", flat, tmp_path):
        assert rows(source) == FOLDERS[app][1]
    nested = shutil.make_archive(tmp_path / "nested", "zip", tmp_path, "export")
    assert rows(nested) == FOLDERS[app][1]


def test_a_slack_channel_finds_the_names_above_it_and_follows_their_changes(save, tmp_path):
    unpacked(save, "Slack")
    for source in ("export/tea", "export/tea/2024-03-01.json"):
        assert rows(tmp_path / source) == FOLDERS["Slack"][1]
    before = corpora.load(tmp_path / "export/tea").fingerprint()
    save("[]", "export/users.json")
    assert corpora.load(tmp_path / "export/tea").fingerprint() != before


def test_a_slack_thread_is_a_conversation_of_its_own(save):
    day = slack_day([("lunch?", "Al"), ("printer is broken", "Bo"), ("yes", "Cy"), ("more", "Cy")])
    for message in (day[0], *day[2:]):
        message["thread_ts"] = day[0]["ts"]
    path = save(json.dumps(day), "a.json")
    assert list(corpora.load(path)) == ["lunch?", "yes", "more", "printer is broken"]
    assert openings(path) == [DOCUMENT, TURN, PARAGRAPH, CONVERSATION]


def test_a_zip_file_that_cannot_be_read_is_refused_with_the_cause(save, tmp_path):
    def zipped(method):
        with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
            archive.writestr("notes.txt", "red fox")
        return (tmp_path / "a.zip").read_bytes()

    plain = zipped(zipfile.ZIP_STORED)
    assert "notes.txt is damaged" in refusal(save(plain.replace(b"fox", b"hen"), "b.zip"))
    assert "b.zip is damaged" in refusal(save(plain[:-9], "b.zip"))
    assert "unpack it first" in refusal(save(zipped(zipfile.ZIP_BZIP2), "b.zip"))


def test_slacks_quotes_are_not_the_senders(save):
    day = [{"ts": "1", "user": "U1", "text": "&gt;my plan\nnever\n&gt; nor this"}]
    assert rows(save(json.dumps(day), "a.json")) == [("never", "U1")]


@pytest.mark.parametrize("quote", ["RT @cy: my plan", "MT @cy my plan", "“@cy: my plan”"])
def test_a_comment_on_a_tweet_is_read_without_that_tweet(save, quote):
    tweets = json.dumps([tweet(f"well said {quote}"), tweet("ART @cy is fine, please RT")])
    assert rows(save(f"window.YTD.tweets.part0 = {tweets}", "tweets.js")) == [
        ("well said", "me"),
        ("ART @cy is fine, please RT", "me"),
    ]


def test_messengers_notices_are_about_those_in_the_chat(save):
    said = [("Gran sent a video.", "Max Roy"), ("Di left the group.", "Zoé")]
    notices = ["Max sent a video.", "Zoé left the group.", "You missed a call from Max Roy."]
    export = messenger(said + [(notice, "Zoé") for notice in notices])
    assert rows(save(json.dumps(export), "a.json")) == said


@pytest.mark.parametrize(
    ("name", "chat", "other", "is_read"),
    [
        ("WhatsApp Chat with Jo", "WhatsApp Chat with Jo.txt", "essay.txt", False),
        ("WhatsApp Chat - Jo", "_chat.txt", "essay.txt", False),
        ("renamed", "_chat.txt", "00012-essay.txt", False),
        ("all my writing", "WhatsApp Chat with Jo.txt", "2024-essay.txt", True),
    ],
)
def test_files_attached_to_a_whatsapp_chat_are_not_read(save, tmp_path, name, chat, other, is_read):
    save(FOLDERS["WhatsApp"][0]["_chat.txt"], f"{name}/{chat}")
    save("An essay.\n", f"{name}/{other}")
    for source in (tmp_path / name, shutil.make_archive(tmp_path / name, "zip", tmp_path / name)):
        assert ("An essay." in list(corpora.load(source))) == is_read
