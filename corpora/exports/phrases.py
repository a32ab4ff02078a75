"""What the apps write in people's messages, in the languages that they are most used in."""

from corpora.exports.stamps import DATED, PART_OF_DAY, YEARLESS


def _whole(*phrases: str) -> str:
    return rf"(?:{'|'.join(phrases)})[.。]?\s*\Z"


def _any(*patterns: str) -> str:
    return "|".join(patterns)


_FILE = r"[^\n]{1,200}\.\w{2,5}"

# Nothing marks the end of messages that were copied into another.
PASTED = rf"\[(?:{DATED}|{YEARLESS}){PART_OF_DAY}\] [^\n]{{1,300}}?:\s[\s\S]*"
_QUOTE_MARK = r">(?<![^\n]>)"  # at the start of a line, and quicker to find than `^>`
BLOCK_QUOTE = rf"{_QUOTE_MARK}(?:>> [\s\S]*| .*)"
SLACK_QUOTE = rf"{_QUOTE_MARK}(?:>>[\s\S]*|(?![_.:]?[<(]).*)"  # but not the face `>_<`
TWITTER_QUOTE = r"\b[RMQ]T:? ?@\w+[:\s][\s\S]+|[\"“]@\w+: (?:[\s\S]*[\"”]|[\s\S]*)"

_WHATSAPP_DELETED = _any(
    "This message was deleted|You deleted this message",
    "Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht",
    "Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado",
    "Ce message a été supprimé|Vous avez supprimé ce message",
    "Questo messaggio è stato eliminato|Hai eliminato questo messaggio",
    "Mensagem apagada|Esta mensagem foi apagada|Você apagou esta mensagem",
    "Dit bericht is verwijderd|(?:Je|U) hebt dit bericht verwijderd",
    "Данное сообщение удалено|Сообщение удалено|Вы удалили (?:данное|это) сообщение",
    "Bu mesaj silindi|Bu mesajı sildiniz|Ta wiadomość została usunięta",
    "Pesan ini (?:telah )?dihapus|Anda (?:telah )?menghapus pesan ini",
    "تم حذف هذه الرسالة|لقد حذفت هذه الرسالة|यह संदेश मिटाया गया|삭제된 메시지입니다",
)
_WHATSAPP_MISSED = _any(
    "Missed (?:group )?(?:voice|video) call|Verpasster (?:Gruppen-?)?(?:Sprach|Video)anruf",
    "(?:Llamada(?: de voz)?|Videollamada) perdida|Appel (?:vocal|vidéo) manqué",
    "(?:Chiamata vocale|Videochiamata) persa|(?:Chamada|Ligação) de (?:voz|vídeo) perdida",
    "Gemiste? (?:spraak|video)(?:oproep|gesprek)|Пропущенный (?:аудио|видео)звонок",
    "Cevapsız (?:sesli|görüntülü) arama|Panggilan (?:suara|video) tak terjawab",
    "Nieodebrane połączenie (?:głosowe|wideo)|부재중 (?:음성|영상) ?통화",
)
_WHATSAPP_LIVE_LOCATION = _any(
    "[Ll]ive location shared|Live-Standort (?:wird )?geteilt",
    "[Uu]bicación en tiempo real compartida|[Ll]ocalisation en direct partagée",
    "[Pp]osizione in tempo reale condivisa|[Ll]ocalização (?:em tempo real|atual) compartilhada",
)
_WHATSAPP_MEDIA = _any(
    "m[eéií]d[iy]|omit|меди|меді|미디어|メディア|媒[体體]|影音|وسائط|מדיה|मीडिया|สื่อ|πολυμέσ",
    r"phương tiện|: [^<>]+\.\w{2,5}(?=>)",
)
_WHATSAPP_EDITED = _any(
    "edit[eaó]|bearbeitet|modifi|bewerkt|изменено|düzenlendi|diedit|edytowan|수정|編[集輯]|编辑",
    "تعديل|संपादित",
)
_WHATSAPP_ATTACHED = _any(
    "file attached|Datei angehängt|archivo adjunto|fichier joint|file allegato|arquivo anexado",
    "bestand bijgevoegd|файл добавлен|dosya ekli|file terlampir|파일 첨부됨",
)
# An iPhone starts its own words with U+200E, in any language.
WHATSAPP = _any(
    r"\u200e(?!\S+\.\w+ \().*",
    rf"<(?i:[^<>\n]{{0,40}}(?:{_WHATSAPP_MEDIA})[^<>\n]{{0,40}})>",
    r"\u200e?[A-Z]{3}-\d{8}-WA\S+ \([^()\n]+\)",
    rf"(?=[^(\u200e]*+.){_FILE}(?: \((?:{_WHATSAPP_ATTACHED})\)|(?: • .{{1,20}})? \u200e.*)",
    r"\w++: https://maps\.google\.com/\?q=\S+|POLL:\n",
    _whole(
        _WHATSAPP_DELETED,
        _WHATSAPP_MISSED,
        _WHATSAPP_LIVE_LOCATION,
        "null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted",
        r"Waiting for this message(?:\. This .*)?",
    ),
)
WHATSAPP_MARKS = _any(
    r"\u200e(?:<[^<>\n]+>|\w+(?: \w+){1,2})\Z",
    rf"<(?i:[^<>\n]{{1,40}}(?:{_WHATSAPP_EDITED})[^<>\n]{{0,40}})>\Z",
    r"\nOPTION: .* \(\d+ votes?\)",
)
WHATSAPP_ENCRYPTED = _any(
    "end-to-end|Ende-zu-Ende|extremo a extremo|bout en bout|ponta a ponta|сквозн|uçtan uca|종단간",
)
WHATSAPP_EVENT = "added|removed|left|joined using|created (?:this )?group|changed (?:the|this)"

KAKAOTALK_NOTICE = _any(
    r".{1,200}님[이을] (?:들어왔|나갔|내보냈|초대[했하]\w?)습니다\..{0,200}",
    r"채팅방 관리자가 메시지를 가렸습니다\.|메시지가 삭제되었습니다\.",
    r".{1,80} (?:joined|left|has been removed from|invited .{1,200} to) this chatroom\.",
)
KAKAOTALK = _whole(
    KAKAOTALK_NOTICE,
    r"사진(?: \d+장)?|동영상|\(?이모티콘\)?|음성메시지",
    "삭제된 메시지입니다|<(?:사진|동영상) 읽지 않음>",
    r"(?:보이스톡|페이스톡) ?(?:해요|취소|부재중|응답없음|[\d:]+)|샵검색: #.*",
    r"Photo|\d+ photos|Videos?|Emoticons?|Voice (?:Note|Message)",
    "This message (?:was|has been) deleted",
    rf"(?:파일|File): {_FILE}|[0-9a-f]{{32,}}\.\w{{3,4}}",
)

_LINE_ATTACHED = _any(
    "Sticker|Photo|Video|File|Voice message|Contact|Albums?|Notes?|Location|Gift|Poll",
    "スタンプ|写真|動画|ファイル|ボイスメッセージ|連絡先|アルバム|ノート|位置情報|プレゼント|投票",
    "貼圖|照片|影片|檔案|語音訊息|聯絡資訊|相簿|記事本|位置訊息|贴图|图片|视频|文件",
    "스티커|사진|동영상|파일|음성메시지|สติกเกอร์|รูป|ภาพ|วิดีโอ|ไฟล์|ข้อความเสียง|Stiker|Foto",
)
LINE = _any(
    _whole(
        r"☎.*|\[(?:Location|位置情報|位置訊息)\].*",
        r".{0,40}(?:unsent a message|メッセージの送信を取り消しました|已收回訊息)",
    ),
    rf"\[(?:{_LINE_ATTACHED})\]",
)

# In a copied message. All that follows `Forwarded from` is someone else's.
TELEGRAM = _any(
    r"\[Forwarded from .*\][\s\S]*",
    r"(?:\[(?:In reply to .*| (?:Photo|Album|Video|GIF|\w+ message|\S* ?Sticker|File : .*) )\]"
    r"\s*)+",
)

SLACK = _whole("This message was deleted", r"joined #\S+")
SLACK_MARKS = r"\(edited\)(?=\n|\Z)|\n(?:\d+ repl(?:y|ies)|Last reply .{1,40}View thread)(?=\n|\Z)"

_DISCORD_EXTRAS = (
    r"\{(?:Attachments|Embed|Stickers|Reactions|Components|Forwarded Message)\}\n[\s\S]*"
)
DISCORD = _any(
    _DISCORD_EXTRAS,
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group)\.(?=\n|\Z)",
    r"(?:Added .{1,40} to|Removed .{1,40} from) the group\.(?=\n|\Z)",
    r"Started a call that lasted \S+ minutes\.|Changed the channel (?:name[:.]|icon\.).*",
)
DISCORD_MARKS = rf"\n{_DISCORD_EXTRAS}|\(edited\)(?=\n|\Z)"

_META_DEEDS = _any(
    r"sent a (?:photo|video|link|sticker|GIF|voice message|live location)\.",
    r"(?:started|joined|missed) (?:an?|the|your) (?:audio |video )?(?:call|chat)"
    r"(?: (?:from|with)(?: [^\sa-z]\S*)+)?\.",
    r"(?:named the group .+|(?:left|created|added .+ to|removed .+ from) the group)\.",
    r"set (?:the nickname for .+|\w+ (?:own )?nickname|the emoji) to .+\.",
    r"changed the (?:group photo|theme to .+)\.",
)
_META_JARGON = (
    r"sent an attachment\.|shared a story\.|(?:unsent|liked) a message|reacted \S+ to your message"
)
_SURNAMES = r"(?:[^\sa-z]\S*+ ){0,3}"
META = _whole(
    rf"(?:You|(?P<who>\S++)) {_SURNAMES}(?:{_META_DEEDS})",
    # Instagram may give an account's name, which is not its sender's.
    rf"(?!(?i:I|we|he|she|they|who|just) )\S++ {_SURNAMES}(?:{_META_JARGON})",
    r"Liked a message|Reacted \S+ to your message",
    "(?:The video|The audio|Video|Audio) (?:call|chat) ended",
    "You are now connected on Messenger|Say hi to your new Facebook friend, .+",
)

# Signs that lines are said to someone.
TALK = _any(
    r"\?(?!\w)|[？؟¿ㅋㅎㅠㅜ\U0001f600-\U0001f64f]|[요야어자까네래지]\W*$|[吗吧呢你ねよ]",
    r"\b(?:you|your|u|hi|hey|hello|lol|haha|thanks|yes|yeah|sorry|du|tu|te|hola|oi|ты|привет)\b",
)
