"""Every app whose export is read, and all that differs between them."""

from corpora.exports import phrases, restoring
from corpora.exports.shapes import App, Folder, Log, Page, Proof, RecordShape
from corpora.exports.stamps import CLOCK, DATE, DATED, DAY, MINUTE, PART_OF_DAY, STAMP, YEARLESS

# A name is whatever stands between the shape's own marks.
_NAME = r"(?P<name>.{0,300}?)"
_TEXT = r"(?: (?P<text>.*))?"
_SAVED_ON = rf"[^\d:：]{{1,30}}[:：] ?{DATED}"
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*\.?|.요일|[(（]\w{1,9}\.?[)）]|星期.|.曜日)"
_DAY_ROW = rf"{_WEEKDAY},? {DATE}|{DATE},? ?{_WEEKDAY}"
_KAKAOTALK_HEADER = rf".*(?:카카오톡 대화|KakaoTalk Chats).*|Talk_.*\.txt|{_SAVED_ON}"
# A notice may quote a colon, as in `Bob changed the subject to "Plans: May"`.
_QUOTING = r'["“„«][^:"”“»]*+'
_NO_OPEN_QUOTE = rf'(?!(?=(?:[^\s:]++ ){{3}})(?>(?:[^:"“„«]++|{_QUOTING}["”“»])*){_QUOTING}: )'
_IRC_STAMP = rf"\[?(?P<stamp>(?:\w{{3}} \d\d )?{STAMP})\]?"
_IRC_NICK = r"<[ @+%~&]?(?P<name>[^<>]{1,300})>(?:[ \t](?P<text>.*))?"
_IRC_EVENT = r"\s*(?:-!-|\*{1,3}|-->|<--|-{2,3}|={2,3}|-\S+-)\s.*"
_IRC_NOTICE = rf"(?:{_IRC_STAMP}\s)?{_IRC_EVENT}|Session (?:Start|Close|Ident|Time): .*|\*{{4}} .*"

APPS = (
    App(
        "WhatsApp",
        logs=(
            Log(  # Android, and older iPhones
                rf"(?P<stamp>{DATED}){PART_OF_DAY}(?: [-–]|:) {_NO_OPEN_QUOTE}{_NAME}:{_TEXT}",
                Proof.NAMES,
                notice=rf"(?P<stamp>{DATED}){PART_OF_DAY}(?: [-–]|:) .*",
            ),
            Log(  # iPhones, and copies from the web or from Telegram
                rf"\[(?P<stamp>{DATED}){PART_OF_DAY}\] {_NO_OPEN_QUOTE}{_NAME}:{_TEXT}",
                Proof.NAMES,
                notice=rf"\[(?P<stamp>{DATED}){PART_OF_DAY}\] .*",
            ),
            Log(  # copied on a phone
                rf"\[(?P<stamp>{YEARLESS}){PART_OF_DAY}\] {_NAME}:{_TEXT}",
                Proof.NAMES,
                is_a_copy=True,
            ),
        ),
        folder=Folder(
            r"_chat\.txt|[^/]*WhatsApp[^/]*\.txt",
            r"0\d{4,}-[^/]*|[A-Z]{3}-\d{8}-WA[^/]*|[^/]*\.vcf",
            alone=r"/([^/]+)(?: \(\d+\))?(?:\.zip)?/\1\.txt\Z|WhatsApp[^/]* - [^/]*/_chat\.txt\Z",
        ),
        placeholder=phrases.WHATSAPP,
        marks=phrases.WHATSAPP_MARKS,
        quote=phrases.BLOCK_QUOTE,
        telltale=rf"(?:\d|[Mm]) - [^:]*(?:{phrases.WHATSAPP_ENCRYPTED})|\] .*: \u200e",
    ),
    App(
        "KakaoTalk",
        logs=(
            Log(  # phones
                rf"(?P<stamp>(?:{DAY})?{MINUTE}), {_NAME} :{_TEXT}",
                Proof.SHAPE,
                notice=rf"(?P<stamp>{DAY}{MINUTE})(?:[,:] .*)?|{_DAY_ROW}",
                header=_KAKAOTALK_HEADER,
            ),
            Log(  # Windows
                rf"\[{_NAME}\] \[(?P<stamp>{MINUTE})\]{_TEXT}",
                Proof.SHAPE,
                notice=rf"-{{3,}} ?(?:{_DAY_ROW}) ?-{{3,}}|{phrases.KAKAOTALK_NOTICE}",
                header=_KAKAOTALK_HEADER,
            ),
        ),
        records=(RecordShape(("Date User Message",), "Message", "User", stamp="Date"),),  # Mac
        placeholder=phrases.KAKAOTALK,
        telltale="카카오톡 대화$|KakaoTalk Chats",
    ),
    App(
        "LINE",
        logs=(
            Log(
                rf"(?P<stamp>{CLOCK})\t(?P<name>[^\t]+)\t(?P<text>.*)",
                Proof.NAMES,
                notice=rf"{CLOCK}\t.*|{_DAY_ROW}",
                header=rf"\[LINE\].*|{_SAVED_ON}|\w{{1,9}}\.?,? {DATE}|{DATE}.{{0,12}}",
            ),
        ),
        placeholder=phrases.LINE,
        telltale=r"^\[LINE\]",
        quotes_lines=True,
    ),
    App(
        "Telegram",
        logs=(Log(rf"{_NAME}, \[(?P<stamp>{DATED})\]:?", Proof.SHAPE, each_line_a_message=True),),
        records=(
            RecordShape(
                ("type date from_id text", "type date actor action"),
                "text",
                "from|from_id",
                sender_id="from_id",
                stamp="date",
                lists=("messages", "chats.list.messages", "left_chats.list.messages"),
                typed_if={"type": ("message",), "forwarded_from": ("",), "via_bot": ("",)},
            ),
        ),
        page=Page(
            ".history .message.default",
            ".from_name",
            ".text",
            ".date",
            extras=".forwarded, .reply_to, .media_wrap, .reactions, .from_name .details",
        ),
        folder=Folder(
            r"result\.json|(?:chats/chat_\d+/)?messages\d*\.html",
            r"(?:css|js|lists|files|contacts|stickers|chats/chat_\d+)/.*|export_results\.html",
        ),
        placeholder=phrases.TELEGRAM,
    ),
    App(
        "Slack",
        logs=(  # copied from the window
            Log(
                rf"{_NAME}(?:  +| +\[)(?P<stamp>(?:{DAY})?{MINUTE})\]?",
                Proof.NAMES,
                notice=rf"(?P<stamp>{MINUTE})",
                each_line_a_message=True,
            ),
        ),
        records=(
            RecordShape(
                ("ts text user", "ts text subtype", "ts text bot_id"),
                "text",
                "user_profile.real_name|user.name|user",
                stamp="ts",
                thread="thread_ts",
                typed_if={
                    "subtype": ("", "thread_broadcast", "me_message", "file_share"),
                    "bot_id": ("", "None"),
                },
                extras="attachments.text|attachments.title|files.name",
                restore=restoring.slack,
            ),
        ),
        folder=Folder(r"[^/]+/\d{4}-\d\d-\d\d\.json", r"[^/]+\.json", names="users.json"),
        placeholder=phrases.SLACK,
        marks=phrases.SLACK_MARKS,
        quote=phrases.SLACK_QUOTE,
    ),
    App(
        "Discord",
        logs=(
            Log(  # DiscordChatExporter
                rf"\[(?P<stamp>{DATED})\] {_NAME}(?: \(pinned\))?",
                Proof.NAMES,
                notice=r"={62}|Exported [\d,. ]+ message\(s\)",
                header=r"(?:Guild|Channel|Topic|After|Before): .*",
            ),
            Log(rf"{_NAME} — (?P<stamp>{STAMP})", Proof.NAMES, each_line_a_message=True),  # copied
        ),
        records=(
            RecordShape(  # DiscordChatExporter's JSON
                ("type timestamp content author.name",),
                "content",
                "author.name",
                sender_id="author.id",
                stamp="timestamp",
                lists=("messages",),
                typed_if={"type": ("Default", "Reply", "0", "19"), "author.isBot": ("", "False")},
                extras="embeds.title|embeds.description|attachments.fileName",
            ),
            RecordShape(("Author Date Content Attachments",), "Content", "Author", stamp="Date"),
            RecordShape(("Timestamp Contents Attachments",), "Contents"),  # one's own data package
        ),
        page=Page(
            ".chatlog__message",
            ".chatlog__author",
            ".chatlog__content",
            ".chatlog__timestamp",
            extras=".chatlog__reply, .chatlog__edited-timestamp, .chatlog__forwarded,"
            " .chatlog__markdown-quote",
        ),
        folder=Folder(r"[Mm]essages/c?\d+/messages\.(?:json|csv)", r".*\.(?:json|csv)|README\.txt"),
        placeholder=phrases.DISCORD,
        marks=phrases.DISCORD_MARKS,
        quote=phrases.BLOCK_QUOTE,
        telltale="^Guild: ",
    ),
    App(
        "IRC",
        logs=(
            Log(rf"{_IRC_STAMP}\s+{_IRC_NICK}", Proof.SHAPE, notice=_IRC_NOTICE, nobodys=".*"),
            Log(  # WeeChat
                rf"(?P<stamp>{DATED})\t(?!{_IRC_EVENT})[@+%~&]?(?P<name>[^\t]+)\t(?P<text>.*)",
                Proof.TALK,
                notice=rf"{DATED}\t(?:{_IRC_EVENT}|\t.*)",
                nobodys=".*",
            ),
            Log(rf"(?!.*</){_IRC_NICK}", Proof.TALK, notice=_IRC_NOTICE, nobodys=".*"),
        ),
        telltale=r"\t(?:-->|<--)\t|^--- Log opened",
    ),
    App(
        "Messenger or Instagram",
        records=(
            RecordShape(
                ("sender_name timestamp_ms",),
                "content",
                "sender_name",
                stamp="timestamp_ms",
                lists=("messages",),
                typed_if={
                    "type": ("", "Generic", "Share"),
                    "call_duration": ("",),
                    "is_unsent": ("", "False"),
                },
                extras="share.share_text",
                restore=restoring.meta,
            ),
            RecordShape(  # end-to-end encrypted chats
                ("senderName timestamp isUnsent",),
                "text",
                "senderName",
                stamp="timestamp",
                lists=("messages",),
                typed_if={"isUnsent": ("False",)},
            ),
        ),
        page=Page(
            "._a6-g",
            "._a6-h",
            "._a6-p",
            "._a6-o",
            extras="._a6-q, ._a6-p > div > div:nth-child(n+3)",
            name_carries_over=False,
            newest_first=True,
        ),
        folder=Folder(
            r"(?:your_\w+/)?messages/\w+/[^/]+/message_\d+\.(?:json|html)",
            r".*\.(?:json|html)|.*no-data\.txt|(?:your_\w+/)?messages/.*",
        ),
        placeholder=phrases.META,
    ),
    App(
        "Twitter",
        records=(
            RecordShape(
                ("full_text id_str", "full_text created_at", "text id_str", "noteTweetId"),
                "full_text|text|core.text",
                "user.screen_name",
                lists=("tweet", "noteTweet", ""),
                restore=restoring.twitter,
            ),
            RecordShape(
                ("messageCreate.senderId",),
                "messageCreate.text",
                "messageCreate.senderId",
                stamp="messageCreate.createdAt",
                lists=("dmConversation.messages",),
                restore=restoring.twitter,
            ),
        ),
        folder=Folder(
            r"(?:data/)?(?:tweets?|note-tweet|community-tweet)(?:-part\d+)?\.js",
            r"(?:data|assets)/.*|[^/]*\.js|Your archive\.html|README\.txt",
        ),
        quote=phrases.TWITTER_QUOTE,
    ),
    App(
        "Mastodon",
        records=(
            RecordShape(
                ("type object",),
                "object.content",
                lists=("orderedItems",),
                typed_if={"type": ("Create",)},
                restore=restoring.mastodon,
            ),
        ),
        folder=Folder(r"outbox\.json", r"(?:actor|likes|bookmarks)\.json|media_attachments/.*"),
    ),
    App(
        "",  # what many programs write, and people too
        logs=(
            Log(
                rf"\[(?P<stamp>{CLOCK})\] {_NAME} ?:{_TEXT}",
                Proof.NAMES,
                nobodys=rf"\[{CLOCK}\] .*",
            ),
            Log(rf"{_NAME} [\[(](?P<stamp>{STAMP})[\])]:{_TEXT}", Proof.NAMES),
            Log(
                rf"(?P<stamp>(?>{STAMP}))(?: [-–] |, |\s){_NAME} ?:{_TEXT}",
                Proof.TALK,
                nobodys=rf"{DATED}\s.*",
            ),
            Log(
                rf"{_NAME}(?: ?:(?: |$)|：|(?<=\D):(?!.*: )(?=[^\W\d]{{2}}|[^\0-~]))(?P<text>.*)",
                Proof.TALK,
            ),
        ),
    ),
)
