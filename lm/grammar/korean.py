"""Korean clauses, told by the ending of the word that closes them."""

import re
from enum import IntEnum

import numpy as np

from lm.arrays import Ints
from lm.grammar.clauses import Clauses, Grammar
from lm.grammar.words import RUNS_ON, SENTENCE_END, Marks, Runs, Words, shifted, tokens_where


class Ending(IntEnum):
    NONE = 0
    FINAL = 1
    BACKGROUND = 2
    CONTRAST = 3
    CAUSE = 4
    LISTING = 5
    NOUN = 6


_ENDINGS = {
    Ending.FINAL: r".(?<![보마바려에갖져])다$|[어아해네에예데세구군까나래워와져지]요$|죠$",
    Ending.BACKGROUND: r"(?<![보하가])[는은던인한]데$",
    Ending.CONTRAST: r".지만$",
    Ending.CAUSE: r"(?:[좋많같않]아|[없있었었싶]어|워)서$",
    Ending.LISTING: r"(?:[좋없있었았였했렵쁘프하]|아니|않|많|같)고$",
}
# A verb that leans on the one before it: 보고 싶다, 하고 있다, 좋다 생각한다.
_LEANS = re.compile(
    r"싶|있|나서|나니|말|보[니면다]|생각|하[는고면지]|해[도서야]|할|한[다들]?$|했|못해|치"
)
_MAY_END = re.compile(r"[다요죠데만서고까냐라]$")
_POLITE = re.compile(r".요$|니다$|니까$|죠$")
_PLAIN = re.compile(r".(?<![니보마])다$|냐$|[마해어아]라$")
_EASE_WITH_NO_PAUSE = -0.3


class Korean(Grammar):
    def __init__(self, marks: Marks, words: Words) -> None:
        super().__init__(marks, words)
        codec, has_letters = marks.codec, marks.has_letters
        self._endings = np.zeros(len(has_letters), np.uint8)
        could_end = tokens_where(codec, _MAY_END.search, has_letters)
        for ending, pattern in _ENDINGS.items():
            self._endings[tokens_where(codec, re.compile(pattern).search, could_end)] = ending
        self._leans = tokens_where(codec, _LEANS.match, marks.begins_word)
        self._politeness = tokens_where(codec, _POLITE.search, could_end).astype(np.uint8)
        self._politeness[tokens_where(codec, _PLAIN.search, could_end)] = 2

    def clauses(self, words: Words) -> Clauses:
        before = words.pauses_before
        units = Runs.opening_at(before == SENTENCE_END)
        endings = self._endings.take(words.endings)
        # Many a review's sentence is a noun and a full stop, but an ellipsis may fall anywhere.
        is_stopped = self.marks.codec.is_stop.take(words.ids.take(words.stops - 1))
        endings[(endings == Ending.NONE) & is_stopped] = Ending.NOUN
        ended = shifted(endings, 1) * (before != SENTENCE_END) * ~self._leans.take(words.stems)
        asked = shifted(words.asks, 1)
        kinds = (2 * ended.astype(np.int64) + asked) * (ended > 0)
        ease = np.float32(_EASE_WITH_NO_PAUSE / 2) * (before == RUNS_ON)
        return Clauses(
            units,
            kinds=kinds,
            lead_kinds=kinds,
            can_stop=np.zeros(len(words), np.bool_),
            ease=ease,
            lead_ease=ease,
            joints=(shifted(words.forms, 1), shifted(words.forms, 2), words.forms),
            states=np.zeros(len(words), np.uint8),
            outlooks=np.zeros(len(words), np.uint8),
            agreement=self._politeness.take(words.endings),
        )

    def word_classes(self, words: Words) -> Ints:
        """A particle or an ending tells a word's part in the sentence."""
        is_known = self.counts.take(words.stems) > 1
        return np.where(words.endings == words.stems, is_known * words.stems, words.endings)
