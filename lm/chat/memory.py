"""What a conversation has been told. It is never stored."""

from collections import deque

from lm.chat.acts import compiled
from lm.chat.messages import Keyword, ParsedMessage

_MESSAGES_KEPT = 200
_TURNS_ON_A_SUBJECT = 4  # after it was last mentioned
_INTRODUCTION = (
    r"(?i:my name(?: is|'s)|i am called) ([^\W\d][\w'-]*)|(?i:call me) ([A-Z][^\W\d]+)\W*$"
    r"|^(?i:(?:hi|hello|hey)\W+)?(?i:i am|i'm|this is|it's) ([A-Z][^\W\d]+)\W*$"
    r"|[내제] ?이름은 ([가-힣]{2,4}?)(?:이야|야|입니다|이에요|예요|이?라고)"
    r"|(?:나는|저는|난|전) ([가-힣]{2,4}?)이?라고 [해합불]"
)
_ASKS_THE_NAME = (
    r"(?i)\b(?:what|know|remember|say)\b.*\bmy name\b|\bwho am i\b|[내제] ?이름.*(?:뭐|뭔|기억|알)"
)
_ASKS_OF_ONESELF = (
    r"(?i)\b(?:what|who|where|which|remember)\b.*\b(?:my|i)\b"
    r"|[내제]가? .*(?:뭐|뭘|어디|누구|기억)"
)
_LINKS_A_QUESTION = {"like", "love", "live", "work", "favourite", "favorite", "want", "went", "go"}


class Memory:
    def __init__(self) -> None:
        self.name: str | None = None
        self._told: deque[ParsedMessage] = deque(maxlen=_MESSAGES_KEPT)
        self._subject: list[Keyword] = []
        self._turns_since = 0

    def hear(self, message: ParsedMessage) -> bool:
        """Returns whether the person has just said their name."""
        self._turns_since += 1
        if "?" in message.text:
            return False
        self._told.append(message)
        if found := compiled(_INTRODUCTION).search(message.text.replace("’", "'")):
            self.name = next(filter(None, found.groups()))
        return bool(found)

    def subject(self, keywords: list[Keyword]) -> list[Keyword]:
        """These, or else what the talk has lately been about."""
        if keywords:
            self._subject, self._turns_since = keywords, 0
        return self._subject if self._turns_since <= _TURNS_ON_A_SUBJECT else []

    def recall(self, question: ParsedMessage) -> str | None:
        """The word that an earlier message gave for what is now asked."""
        if self.name and compiled(_ASKS_THE_NAME).search(question.text):
            return self.name
        if not compiled(_ASKS_OF_ONESELF).search(question.text):
            return None
        asked = _cues(question)
        for told in reversed(self._told):
            if told is not question and asked & _cues(told):
                telling = {keyword.word for keyword in told.keywords}
                new = [word for word in told.words if word in telling and _cue(word) not in asked]
                return new[-1] if new else None
        return None


def _cues(message: ParsedMessage) -> set[str]:
    links = _LINKS_A_QUESTION & {word.lower() for word in message.words}
    return {_cue(keyword.word) for keyword in message.keywords} | links


def _cue(word: str) -> str:
    """Enough of a word to know it under another ending."""
    return (
        word[:2] if "가" <= word[0] <= "힣" else word.lower().removesuffix("'s").removesuffix("s")
    )
