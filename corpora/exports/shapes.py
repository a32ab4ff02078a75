"""The ways in which an app can save its messages. `apps.py` fills these in for each app."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from corpora.reading import Reading

NEVER = "(?!)"  # a pattern

Record = Mapping[str, Any]


class Message(NamedTuple):
    text: str
    sender: str = ""
    stamp: str = ""
    thread: object = None  # Messages of different threads do not answer each other.


class Proof(Enum):
    """What shows that lines of some shape are a chat, and not a diary or a server's log."""

    SHAPE = auto()  # Nothing else is written so.
    NAMES = auto()  # They are people's.
    TALK = auto()  # The lines ask and address someone.


@dataclass(frozen=True)
class Log:
    """A text file. Each pattern is for a whole line."""

    opening: str  # of a message, with the groups `stamp`, `name` and, unless it is below, `text`
    proof: Proof
    notice: str = NEVER  # written by the app, and perhaps giving the date of what follows
    header: str = NEVER  # written by the app above the first message
    nobodys: str = NEVER  # neither a message nor more of one, and kept with no sender
    each_line_a_message: bool = False
    is_a_copy: bool = False  # Inside another log, it was pasted into a message.

    @property
    def is_timed(self) -> bool:
        return "<stamp>" in self.opening

    @property
    def is_inline(self) -> bool:
        """Whether a message starts on the line that names its sender."""
        return "<text>" in self.opening


@dataclass(frozen=True)
class RecordShape:
    """JSON, or rows under a header. Fields are named by dotted paths, with `|` between choices."""

    known_by: tuple[str, ...]  # sets of fields, of which a message has one
    text: str
    sender: str = ""
    sender_id: str = ""
    stamp: str = ""  # Posts have none, as they answer nobody.
    thread: str = ""
    lists: tuple[str, ...] = ("",)  # where the messages are
    typed_if: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # "" is a missing field
    extras: str = ""  # text that comes with a message and is not its sender's
    restore: Callable[[Message, Record, Reading], Message] | None = None  # to what was typed


@dataclass(frozen=True)
class Page:
    """HTML, by CSS selectors."""

    message: str
    sender: str
    text: str
    stamp: str
    extras: str
    name_carries_over: bool = True  # to the messages below that show none
    newest_first: bool = False


@dataclass(frozen=True)
class Folder:
    """A folder or a zip file, by patterns for paths from its top."""

    messages: str
    rest: str  # the export's other files: settings, likes, attachments
    names: str = ""  # the file that lists the senders
    alone: str = NEVER  # the end of a path to messages that have only attachments beside them


@dataclass(frozen=True)
class App:
    name: str
    logs: tuple[Log, ...] = ()
    records: tuple[RecordShape, ...] = ()
    page: Page | None = None
    folder: Folder | None = None
    placeholder: str = NEVER  # what the app writes for a message, or at the start of one
    # A placeholder with the group `who` is one only if that is the first name of a sender.
    marks: str = NEVER  # what it writes anywhere in one
    quote: str = NEVER  # someone else's words in one
    telltale: str = NEVER  # found in no log but this app's
    quotes_lines: bool = False  # A message of several lines stands in double quotes.
