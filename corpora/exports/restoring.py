"""From the way an app stores a message back to what its sender typed."""

import html
import re

from corpora.exports.shapes import Message, Record
from corpora.reading import Reading

_SLACK_LINK = r"<(?:(?P<sigil>[@#!])|(?=\w+:))(?P<target>[^<>|\s]+)(?:\|(?P<shown>[^<>]*))?>"


def mention(name: str) -> str:
    """A mention as one handle, so that all of the name is known for an address."""
    return "@" + "_".join(re.sub(r"^\W+(?=\w)", "", name).split())


def meta(message: Message, record: Record, reading: Reading) -> Message:
    return Message(_as_utf8(message.text), _as_utf8(message.sender), *message[2:])


def _as_utf8(text: str) -> str:
    """Messenger and Instagram escape each byte of UTF-8 as if it were a character."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def slack(message: Message, record: Record, reading: Reading) -> Message:
    def shown(link: re.Match[str]) -> str:
        sigil, target = link["sigil"] or "", link["target"]
        name = link["shown"] or reading.names.get(target, target.removeprefix("mailto:"))
        return mention(name) if sigil in ("@", "!") else sigil + name

    text = html.unescape(re.sub(_SLACK_LINK, shown, message.text))
    return message._replace(
        text=text, sender=reading.names.get(str(record.get("user")), message.sender)
    )


def twitter(message: Message, record: Record, reading: Reading) -> Message:
    text, sender = html.unescape(message.text), message.sender or "me"
    if retweet := re.match(r"RT (@\w+): ", text):
        reading.report.drop("names of retweeted authors", retweet[0])
        text, sender = text[retweet.end() :], retweet[1]
    match record:
        case {"entities": {"media": [{"url": str(link)}, *_]}} if link in text:
            reading.report.drop("notices and attachments", link)
            text = text.replace(link, "")
    match record:
        case {"entities": {"urls": list(links)}} | {"urls": list(links)}:
            for link in links:
                match link:
                    case {"url": str(short), "expanded_url": str(typed)} if short:
                        text = text.replace(short, typed)
    return message._replace(text=text, sender=sender)


def mastodon(message: Message, record: Record, reading: Reading) -> Message:
    from corpora.markup.html import parsed, text_of

    text = text_of(parsed(reading, message.text))
    match record:
        case {"object": {"summary": str(content_warning)}}:
            text = f"{content_warning}\n{text}"
    return message._replace(text=text)
