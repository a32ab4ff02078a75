"""Choosing a table's text column and its label column, from names and a sample of cells."""

# Lists of words read better as text.
# ruff: noqa: SIM905

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpora.errors import CorpusError, NoTextError
from corpora.reading import Reading

# Names that settle the matter, and names that do if the cells agree.
_SURE_TEXT_NAMES = frozenset(["text", "텍스트"])
_TEXT_NAMES = _SURE_TEXT_NAMES | frozenset(
    (
        "document review message msg content body sentence comment tweet post "
        "utterance line dialogue quote paragraph lyrics feedback question answer prompt response "
        "내용 본문 리뷰 메시지 댓글 문장 대사 후기 감상평 질문 답변"
    ).split()
)
_SENDER_NAMES = (
    "sender speaker author from realname user username nickname character player who role "
    "보낸사람 발신자 화자 작성자 사용자"
).split()
_LABEL_NAMES = [
    *"label sentiment polarity 레이블 라벨 감정".split(),
    *_SENDER_NAMES,
    *"category class name 이름".split(),
]
# Rows of these stand alone, whoever wrote them.
_MONOLOGUE = re.compile(r"review|document|tweet|post|quote|lyric|feedback|리뷰|본문|후기|감상평")
_TIME_NAME = re.compile(
    r".*\b(?:(?:date ?)?time(?: ?stamp)?(?: ms)?|date|sent|created|ts|시간|날짜|일시)(?: at)?"
)
_THREAD_NAME = re.compile(
    r"(?:.* )?(?:conv(?:ersation)?|dialog(?:ue)?|thread|chat|channel|room|scene|episode|session)"
    r"(?: ?(?:id|no|number|name))?"
)

_DATE_WORD = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august"
    r"|september|october|november|december|mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul"
    r"|aug|sept?|oct|nov|dec|at|[ap]m|utc|gmt)\b|.요일|[년월일]|오[전후]"
)
_NOT_TEXT = re.compile(
    r"[-+($€£₩#]*(?:[\d.,:/\s%+-]|(?<=\d)[TZ])*[)%]?(?: ?[ap]m)?"
    r"|true|false|null|none|nan|n/a|#\S+[!?]"
    r"|\w+://\S+|\S+@\S+\.\w+|(?=\D*\d)[a-z\d_.:/=+-]+"
    rf"|(?=.*\d\d)(?>(?:[\d\s.,:/+-]++|{_DATE_WORD})+)",
    re.IGNORECASE,
)
_SENTIMENTS = {"1": "positive", "0": "negative"}

Sample = Mapping[str, Sequence[str]]  # some cells of each column, by its name


@dataclass(frozen=True)
class ChosenColumns:
    text: str
    label: str | None
    label_names: Mapping[str, str]  # what to call the label's values, where not themselves
    is_conversation: bool = False  # The labels are senders, who answer each other.
    time: str | None = None
    thread: str | None = None

    @property
    def beside(self) -> tuple[str | None, ...]:
        """The other columns that are read, in the order of a `Message`'s fields."""
        return (self.label, self.time, self.thread) if self.is_conversation else (self.label,)


def plain(name: str) -> str:
    """A header with its case, spacing and Unicode form set aside."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def same_name(one: str, other: str) -> bool:
    return plain(one).replace(" ", "") == plain(other).replace(" ", "") and (
        bool(plain(one)) or one == other
    )


def names_text(name: str) -> bool:
    """Whether a header is `text`, `Reviews`, `comment_body` or the like."""
    words = plain(name).split()
    return 0 < len(words) <= 3 and not {words[-1], words[-1].removesuffix("s")}.isdisjoint(
        _TEXT_NAMES
    )


def is_text_name(name: str) -> bool:
    """Whether a cell is only such a name, as a review that ends in `review` is not."""
    return names_text(name) and (" " not in name.strip() or all(map(names_text, name.split())))


def label_rank(name: str) -> int | None:
    # `sender_name` and `chat.author.name` rank as `sender` and `author`.
    parts = [plain(part).replace(" ", "") for part in name.split(".")]
    field = "".join(parts[-2:]) if parts[-1] == "name" else parts[-1]
    forms = (parts[-1], field.removesuffix("name"))
    return min((_LABEL_NAMES.index(form) for form in forms if form in _LABEL_NAMES), default=None)


def is_text(cell: str) -> bool:
    """Not blank, nor a number, date, address or code."""
    return not _NOT_TEXT.fullmatch(cell.strip()[:200])


def are_labels(cells: Sequence[str]) -> bool:
    """Whether a column holds a few short names, over and over."""
    names = set(cells)
    return 1 < len(names) <= len(cells) / 2 and all(len(n) <= 40 and is_text(n) for n in names)


def choose(reading: Reading, sample: Sample, *, headed: bool = True) -> ChosenColumns:
    """Without a header, the columns' names are their numbers."""
    text = _requested(reading, sample) if reading.options.column else _obvious(reading, sample)
    others = {name: cells for name, cells in sample.items() if name != text}
    ranks = {name: rank for name in others if (rank := label_rank(name)) is not None}
    label = min(ranks, key=ranks.__getitem__, default=None)
    if not headed:
        label = next((name for name, cells in others.items() if are_labels(cells)), None)
    # The layout of the Naver reviews: id, document and label, the last being 1 or 0.
    naver = set(map(plain, sample)) >= {"id", "document", "label"}
    if not headed and text == "2" and len(sample) == 3 and _is_binary(sample["3"]):
        naver, label = True, "3"
    sentiment = label and (naver or plain(label) in ("sentiment", "polarity", "감정"))
    label_names = _SENTIMENTS if label and sentiment and _is_binary(others[label]) else {}

    reading.report.detect("text column", text)
    if label:
        reading.report.detect("label column", label)
    if others:
        quote = "'" if headed else ""
        labels = f", labels from {quote}{label}{quote}" if label else ""
        reading.report.remark(f"text from column {quote}{text}{quote}{labels}")
    if not label or not _is_conversation(reading, text, label, others[label]):
        return ChosenColumns(text, label, label_names)
    times = [name for name in others if _TIME_NAME.fullmatch(plain(name))]
    # A date may have a column of its own, beside the time of day.
    time = min(times, key=lambda name: plain(name) in ("date", "날짜"), default=None)
    thread = next((name for name in others if _THREAD_NAME.fullmatch(plain(name))), None)
    return ChosenColumns(text, label, label_names, True, time, thread)


def _is_conversation(reading: Reading, text: str, label: str, senders: Sequence[str]) -> bool:
    if reading.options.layout != "auto":
        return reading.options.layout in ("chat", "play")
    rank = label_rank(label)
    by_senders = rank is not None and _LABEL_NAMES[rank] in (*_SENDER_NAMES, "name", "이름")
    speak_again = len(set(senders)) <= max(3, 0.7 * len(senders))
    return by_senders and speak_again and not _MONOLOGUE.search(plain(text.rpartition(".")[2]))


def _is_binary(cells: Sequence[str]) -> bool:
    """Whether the cells are 1 and 0, but for the odd total or missing value."""
    values = Counter(map(whole_number, cells))
    binary = values["0"] + values["1"]
    return binary >= 0.75 * (len(cells) - values[""]) > 0


def whole_number(cell: str) -> str:
    """`1.0`, `1,00` and `1E+00` as `1`: spreadsheets and data frames write numbers so."""
    number = re.fullmatch(r"(\d{1,9})(?:[.,]0{1,2})?(?:E\+00)?", cell.strip())
    return str(int(number[1])) if number else cell


def _requested(reading: Reading, sample: Sample) -> str:
    wanted = reading.options.column or ""
    names = list(sample)
    for matches in (
        [name for name in names if name == wanted],
        [name for name in names if same_name(name, wanted)],
        [name for name in names if same_name(name.rpartition(".")[2], wanted)],
        [name for number, name in enumerate(names, 1) if str(number) == wanted],
    ):
        if len(matches) == 1:
            return matches[0]
    raise NoTextError(f"{reading.name} has no column '{wanted}'; its columns are {_listed(names)}")


def _obvious(reading: Reading, sample: Sample) -> str:
    weights = {name: weight for name, cells in sample.items() if (weight := _weight(cells))}
    named = [name for name in sample if names_text(name)]
    sure = [name for name in named if plain(name.rpartition(".")[2]) in _SURE_TEXT_NAMES]
    if len(sure) == 1 or len(named) == len(sample) == 1:
        return (sure or named)[0]
    if not weights:
        if len(named) == 1:
            return named[0]
        raise NoTextError(
            f"{reading.name} has no column of text among {_listed(list(sample))};"
            " --column chooses one"
        )
    heaviest = max(weights.values())
    rivals = [name for name in named if weights.get(name, 0) * 4 > heaviest]
    rivals = rivals or [name for name in weights if label_rank(name) is None]
    if not rivals and named:  # Only the labels are filled in.
        return named[0]
    rivals = rivals or list(weights)
    heaviest = max(weights[name] for name in rivals)
    rivals = [name for name in rivals if weights[name] * 2.5 > heaviest]
    if len(rivals) > 1:
        raise CorpusError(
            f"{reading.name}: the text could be in {_listed(rivals, 'or')}; choose with --column"
            f" (its columns are {_listed(list(sample))})"
        )
    return rivals[0]


def _weight(cells: Sequence[str]) -> int:
    """How much text a column holds. Repeated cells count once, and lone words count little."""
    texts = (unicodedata.normalize("NFC", cell.strip()) for cell in set(cells) if is_text(cell))
    return sum(len(text) * (3 if " " in text or not text.isascii() else 1) for text in texts)


def _listed(names: list[str], last: str = "and") -> str:
    shown = [f"'{name[:40]}'" for name in names[:30]]
    if len(names) > len(shown):
        shown.append(f"{len(names) - len(shown):,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)
