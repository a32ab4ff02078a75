"""Answers a message in the corpus's voice."""

from collections import deque

import numpy as np

from lm.arrays import Floats, hash_runs, run_numbers
from lm.completion.completer import Completer
from lm.completion.recent import words_in
from lm.keytable import distinct
from lm.ragged import Ragged
from lm.text.codec import sentence_bounds
from lm.writing.drafts import Drafter
from lm.writing.editor import WRONG_LENGTH, Length, Sentence
from lm.writing.keywords import KeywordPicker, Keywords
from lm.writing.sampling import Sampling
from lm.writing.writer import Writer

_KEYWORDS = 3
_LEAST_WORTH = 0.7  # of a word to write about, beside the message's most telling one
_DRAFTS = 150
_FINALISTS = 30
_REPLIES_REMEMBERED = 50
_LONGEST_MESSAGE = 2000  # characters; of a longer one, the end is what is answered
_LENGTH = Length()
_SAMPLING = Sampling()

# A reply's merit is its relevance, 1 for the best keyword and less for each other, plus these.
_FOR_FLUENCY = 0.5  # times the mean log10 probability of a token
_FOR_EACH_TOKEN = -0.015
_FOR_FLAWS = -2.0  # times the editor's penalty


class Chat:
    def __init__(self, writer: Writer, completer: Completer, random: "np.random.Generator") -> None:
        self._writer = writer
        self._completer = completer
        self._random = random
        self._replies: deque[str] = deque(maxlen=_REPLIES_REMEMBERED)
        self._keywords = KeywordPicker(completer)

    def reply(self, message: str) -> Sentence:
        message = message[-_LONGEST_MESSAGE:]
        said = _gist(message)
        keywords = self._keywords.pick(message)
        drafters = [self._writer.after("", _SAMPLING)]
        if keywords:
            least = _LEAST_WORTH * max(keywords.values())
            anchors = [list(tokens) for tokens, worth in keywords.items() if worth >= least]
            drafters.insert(0, self._writer.around(anchors[:_KEYWORDS], _SAMPLING))
        repeats = []
        for drafter in drafters:
            for sentence in self._candidates(drafter, keywords):
                gist = _gist(sentence.text)
                if gist in self._replies:
                    repeats.append((self._replies.index(gist), sentence))
                elif f" {gist} " not in f" {said} ":
                    return self._say(sentence)
        # The corpus is so small that it has said everything: say what it said longest ago.
        others = [pair for pair in repeats if _gist(pair[1].text) != said]
        return self._say(min(others)[1]) if others else Sentence("…", None)

    def _say(self, sentence: Sentence) -> Sentence:
        gist = _gist(sentence.text)
        if gist in self._replies:
            self._replies.remove(gist)
        self._replies.append(gist)
        return sentence

    def _candidates(self, drafter: Drafter, keywords: Keywords) -> list[Sentence]:
        editor = self._writer.editor
        drafts = drafter(_DRAFTS, editor.pace(_LENGTH), self._random)
        penalties, copied = editor.judge(drafts, _LENGTH, check_copies=True)
        merits = self._merits(drafts.tokens, keywords) + _FOR_FLAWS * penalties
        best = (-merits).argsort(kind="stable")
        whole = drafts.tokens.closed()
        best = best[distinct(hash_runs(whole, sentence_bounds(whole))[best])[0]]
        best = best[penalties[best] < WRONG_LENGTH][:_FINALISTS]
        texts, mended = editor.finish(drafts, best)
        order = (-merits[best] - _FOR_FLAWS * mended).argsort(kind="stable").tolist()
        return [
            Sentence(texts[i], None if copied is None else bool(copied[best[i]])) for i in order
        ]

    def _merits(self, drafts: Ragged, keywords: Keywords) -> Floats:
        scores, _ = self._completer.backoff.walk(drafts.closed())
        owners = run_numbers(drafts.bounds + np.arange(len(drafts) + 1))
        fluency = np.bincount(owners, np.maximum(scores, -9)) / (drafts.lengths + 1)
        relevance = np.zeros(len(drafts))
        for tokens, information in keywords.items():
            is_held = drafts.sums(drafts.values == tokens[0]) > 0
            relevance += is_held * (information / max(0.1, *keywords.values())) ** 2
        return relevance + _FOR_FLUENCY * fluency + _FOR_EACH_TOKEN * drafts.lengths


def _gist(text: str) -> str:
    return " ".join(words_in(text.lower())) or text
