"""Answers a message in the corpus's voice."""

from collections import deque

import numpy as np

from lm.arrays import Floats, run_numbers
from lm.completion.completer import Completer
from lm.completion.recent import words_in
from lm.ngrams.backoff import log10
from lm.ragged import Ragged
from lm.text.vocabulary import UNKNOWN
from lm.writing.chain import Sampling
from lm.writing.drafts import Drafter
from lm.writing.editor import WRONG_LENGTH, Length, Sentence
from lm.writing.writer import Writer

_KEYWORDS = 3
_DRAFTS = 150
_FINALISTS = 30
_REPLIES_REMEMBERED = 50
_LONGEST_MESSAGE = 2000  # characters; of a longer one, the end is what is answered
_LENGTH = Length()
_SAMPLING = Sampling()

# A reply's merit is its relevance, from 0 to 1, plus these.
_FOR_FLUENCY = 0.5  # times the mean log10 probability of a token
_FOR_EACH_TOKEN = -0.015
_FOR_FLAWS = -2.0  # times the editor's penalty


class Chat:
    def __init__(self, writer: Writer, completer: Completer, random: np.random.Generator) -> None:
        self._writer = writer
        self._completer = completer
        self._random = random
        self._replies: deque[str] = deque(maxlen=_REPLIES_REMEMBERED)
        backoff = completer.backoff
        unigrams = backoff.trie.level(1)
        self._surprise: Floats = -np.maximum(backoff.log10[unigrams], -9)
        if backoff.trie.counts is not None:
            counts = backoff.trie.counts[unigrams]
            self._surprise = -log10((counts + 0.5) / counts.sum())

    def reply(self, message: str) -> Sentence:
        message = message[-_LONGEST_MESSAGE:]
        said = _gist(message)
        keywords = self._keywords(message)
        drafters = [self._writer.after("", _SAMPLING)]
        if keywords:
            drafters.insert(0, self._writer.around(keywords[:_KEYWORDS], _SAMPLING))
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

    def _keywords(self, message: str) -> list[list[int]]:
        """The known words, the most informative first; in Korean, without their endings."""
        codec, lexicon = self._completer.codec, self._completer.lexicon
        found: dict[tuple[int, ...], float] = {}
        for word in dict.fromkeys(
            words_in(message) if not codec.tokenizer.verbatim else message.split()
        ):
            tokens = self._completer.reader.tokens_of(word)
            is_listed = lexicon.find(word) is not None
            if codec.tokenizer.name == "okt":
                # One syllable of an unknown word is no evidence of what it means.
                is_listed |= bool(tokens) and len(codec.vocabulary.tokens[tokens[0]]) > 1
                tokens = tokens[:1]
            if is_listed and tokens and UNKNOWN not in tokens:
                shortness = 1.0 if len(codec.spell(tokens)) == 1 else 0.0
                found[tokens] = float(self._surprise[list(tokens)].max()) - shortness
        return [list(tokens) for tokens in sorted(found, key=lambda tokens: -found[tokens])]

    def _candidates(self, drafter: Drafter, keywords: list[list[int]]) -> list[Sentence]:
        editor = self._writer.editor
        drafts = drafter(_DRAFTS, editor.most_tokens(_LENGTH), self._random)
        penalties, copied = editor.judge(drafts, _LENGTH, check_copies=True)
        merits = self._merits(drafts.tokens, keywords) + _FOR_FLAWS * penalties
        best = (-merits).argsort(kind="stable")
        best = best[penalties[best] < WRONG_LENGTH][:_FINALISTS]
        texts, mended = editor.finish(drafts, best)
        order = (-merits[best] - _FOR_FLAWS * mended).argsort(kind="stable").tolist()
        return [
            Sentence(texts[i], None if copied is None else bool(copied[best[i]])) for i in order
        ]

    def _merits(self, drafts: Ragged, keywords: list[list[int]]) -> Floats:
        scores, _ = self._completer.backoff.walk(drafts.closed())
        owners = run_numbers(drafts.bounds + np.arange(len(drafts) + 1))
        fluency = np.bincount(owners, np.maximum(scores, -9)) / (drafts.lengths + 1)
        relevance = np.zeros(len(drafts))
        weights = [float(self._surprise[tokens].max()) ** 2 for tokens in keywords]
        for tokens, weight in zip(keywords, weights, strict=True):
            relevance += (drafts.sums(drafts.values == tokens[0]) > 0) * weight / max(weights)
        return relevance + _FOR_FLUENCY * fluency + _FOR_EACH_TOKEN * drafts.lengths


def _gist(text: str) -> str:
    return " ".join(words_in(text.lower())) or text
