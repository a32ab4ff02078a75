"""Exports that are web pages."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from corpora.batches import Batches
from corpora.exports.apps import APPS
from corpora.exports.shapes import Message, Page
from corpora.exports.turns import message_batches, typed
from corpora.markup.html import leave_out, text_of
from corpora.reading import Reading


def read_page(reading: Reading, root: LexborNode) -> Batches | None:
    """The messages, or None for a page that no app exported."""
    for app in APPS:
        if (page := app.page) and root.css_first(f"{page.message} {page.sender}"):
            reading.report.detect("export", app.name)
            reading.report.remark(f"read as an export from {app.name}, with the senders as labels")
            leave_out(root, page.extras, "notices, forwards and attachments", reading.report)
            messages = list(_messages(root, page))[:: -1 if page.newest_first else 1]
            leave_out(root, "script, style", "scripts and styles", reading.report)
            reading.report.drop("times and senders' names", root.text(separator=" "), len(messages))
            return message_batches(reading, typed(reading, messages, app))
    return None


def _messages(root: LexborNode, page: Page) -> Iterator[Message]:
    """Takes each message's text out of the page."""
    sender = stamp = ""
    for message in root.css(page.message):
        if name := message.css_first(page.sender):
            sender = _in_full(name)
        elif not page.name_carries_over:
            sender = ""
        if time := message.css_first(page.stamp):
            stamp = _in_full(time)
        if body := message.css_first(page.text):
            if text := text_of(body):
                yield Message(text, sender, stamp)
            body.decompose(recursive=False)


def _in_full(node: LexborNode) -> str:
    """A tooltip has the date of a time, and the account behind a nickname."""
    return node.attributes.get("title") or node.text().strip()
