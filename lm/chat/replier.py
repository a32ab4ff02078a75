"""Judges how well replies suit a message. One serves all of a model's conversations."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, largest
from lm.chat.acts import ACTS, BY_NAME, QUESTION, REMARK
from lm.chat.exchanges import Evidence, Exchanges
from lm.chat.messages import Keyword, MessageReader, ParsedMessage
from lm.chat.stock import Stock
from lm.ragged import Ragged
from lm.text.vocabulary import UNKNOWN
from lm.writing.drafts import FRESH, Drafts, Opening, Source
from lm.writing.splices import Splicer
from lm.writing.steering import Steering
from lm.writing.topics import Topic
from lm.writing.voice import Voice

_STOCK_CONSIDERED = 40
_LEAST_MERIT_OF_STOCK = 3.0
_FOR_THE_SAME_MESSAGE = 9.0  # from a person who has answered it often
_TRUST_IN_A_CROWD = 0.45  # what one of a play's many speakers said then is a poorer guide
_ALIKE = 0.6
_FOR_A_WORD_OF_STOCK = -0.1
_FOR_A_STRANGE_NAME = -1.5
_FOR_PULL = 2.4
_FOR_LENGTH = -0.4  # times its log; a long reply gathers the other merits by chance
_FOR_A_SHARED_WORD = 0.55
_COMMON = 1.75  # powers of ten of rarity
_FOR_A_NAME_FROM_ELSEWHERE = -0.5
_FOR_A_KEYWORD = 0.7  # times its worth
_FOR_THE_TOPIC = 3.2
_POSITIVE = ("positive", "pos", "긍정")
_HOPE = 0.8
_SHARE_TO_SUIT_A_LABEL = 0.5
_FOR_RARITY = 0.35
_FOR_THE_MOOD = 0.6
_FOR_A_TOKEN = -0.08
_FOR_A_QUESTION = -1.5
_LUCK = 0.45


class Cues(NamedTuple):
    """All that is known of what a reply should be like."""

    message: ParsedMessage
    keywords: list[Keyword]
    evidence: Evidence | None = None
    topic: Topic | None = None
    group: int | None = None  # the sentiment that suits it


class Replier:
    def __init__(self, voice: Voice, tokenize: Callable[[str], list[str]]) -> None:
        self.voice = voice
        self.reader = MessageReader(voice, tokenize)
        self._stock: dict[bool, Stock] = {}

    def warm_up(self) -> None:
        cues = self.cues(self.reader.read("그래 well"), [])
        if splicer := self.voice.splicer:
            splicer.remarks(FRESH, self.voice.topics.uses([0]), Steering())
            for act in ACTS:
                self._stock_of(splicer, False).answers_to(act, cues.message.text)

    @cached_property
    def _exchanges(self) -> Exchanges | None:
        splicer = self.voice.splicer
        found = splicer and Exchanges(splicer.material, self.voice.own_sentences)
        return found if found and len(found.replies) else None

    def _stock_of(self, splicer: Splicer, addresses: bool) -> Stock:
        if addresses not in self._stock:
            self._stock[addresses] = Stock(splicer, addresses)
        return self._stock[addresses]

    def cues(
        self, message: ParsedMessage, keywords: list[Keyword], evidence: Evidence | None = None
    ) -> Cues:
        if (splicer := self.voice.splicer) is None:
            return Cues(message, keywords)
        forms = [self.voice.text_ids.take(keyword.forms).tolist() for keyword in keywords]
        topic = self.voice.topics.of(forms)
        if self._exchanges:
            return Cues(
                message, keywords, evidence or self._exchanges.evidence(message.tokens), topic
            )
        if self.voice.own_sentences is not None:
            return Cues(message, keywords, None, topic)
        votes = np.bincount(splicer.groups.take(topic.sentences), topic.weights, 64).astype(float)
        is_remark = message.act is None or message.act is REMARK
        if self._positive_group is not None and not is_remark:  # who asks hopes for good news
            votes[self._positive_group] += _HOPE * votes.sum() + 1e-9
        is_clear = votes[1:].max() > _SHARE_TO_SUIT_A_LABEL * votes.sum()
        return Cues(message, keywords, None, topic, int(votes.argmax()) if is_clear else None)

    @cached_property
    def _positive_group(self) -> int | None:
        text, splicer = self.voice.fit.text, self.voice.splicer
        assert text is not None and splicer is not None
        names = [name for name in text.labels.counts() if name.lower() in _POSITIVE]
        return int(splicer.groups[text.labels.matching(names[0]).argmax()]) if names else None

    def suitability(self, cues: Cues, replies: Ragged) -> Floats:
        """In log odds of being the true reply: by the message's rare words, by its topic, and by
        what has answered messages like it."""
        if cues.topic is None or not len(replies):
            return np.zeros(len(replies))
        tokens = replies.values
        lifts = cues.topic.lift.take(tokens)
        of_token = _FOR_THE_TOPIC * lifts / np.sqrt(replies.lengths + 2).repeat(replies.lengths)
        is_shared = np.isin(tokens, cues.message.tokens) & (tokens != UNKNOWN)
        of_token += _FOR_A_SHARED_WORD * is_shared * (self._rarity.take(tokens) - _COMMON).clip(0)
        of_token += _FOR_A_NAME_FROM_ELSEWHERE * self.voice.is_name.take(tokens) * (lifts == 0)
        merits = replies.float_sums(of_token)
        merits += _FOR_LENGTH * np.log(replies.lengths)
        if self._exchanges and cues.evidence is not None:
            merits += _FOR_PULL * self._exchanges.pull(cues.evidence, replies)
        return merits

    def merit(self, cues: Cues, drafts: Drafts) -> Floats:
        """Of a new sentence. The fewer other things it brings up, the more it seems an answer."""
        tokens = drafts.tokens
        merits = self.suitability(cues, tokens) / 3 + self._for_strangers(cues, tokens)
        for keyword in cues.keywords:
            merits += _FOR_A_KEYWORD * keyword.worth * self._holds(keyword, tokens)
        if splicer := self.voice.splicer:
            is_content = splicer.material.grammar.is_content.take(tokens.values)
            rarity = self._rarity.take(tokens.values) * is_content
            merits -= _FOR_RARITY * tokens.float_sums(rarity)
            merits += _FOR_A_TOKEN * tokens.lengths
            asks = splicer.material.marks.asks.take(tokens.values)
            merits += _FOR_A_QUESTION * tokens.sums(asks)
            if cues.group is not None:
                odds = self._moods[cues.group].take(tokens.values)
                merits += _FOR_THE_MOOD * tokens.float_sums(odds)
        return merits

    def holds_every_noun(self, message: ParsedMessage, drafts: Drafts) -> Mask:
        holds = np.ones(len(drafts), bool)
        for keyword in message.keywords:
            if keyword.is_noun:
                holds &= self._holds(keyword, drafts.tokens)
        return holds

    def _holds(self, keyword: Keyword, replies: Ragged) -> Mask:
        return replies.holds_any(self.voice.text_ids[keyword.forms])

    @cached_property
    def _moods(self) -> Floats:
        """For each group and token: the log of how much more the group uses it. A word that goes
        against the mood costs more than one that goes with it gains."""
        splicer = self.voice.splicer
        assert splicer is not None
        words, counts = splicer.material.words, splicer.material.grammar.counts
        cells = splicer.groups.take(words.sentences) * len(counts) + words.stems
        uses = np.bincount(cells, minlength=(splicer.groups.max() + 1) * len(counts))
        uses = uses.reshape(-1, len(counts))
        expected = np.outer(uses.sum(axis=1) / len(words), counts)
        return np.minimum(np.log((uses + 3) / (expected + 3)) * 2, 0.5)  # type: ignore[no-any-return]

    @cached_property
    def _rarity(self) -> Floats:
        assert self.voice.splicer is not None
        counts = self.voice.splicer.material.grammar.counts
        return np.log10((counts.sum() + 1) / (counts + 1)) * (counts > 0)  # type: ignore[no-any-return]

    def _for_strangers(self, cues: Cues, replies: Ragged) -> Floats:
        is_strange = self.voice.is_name.copy()
        is_strange[cues.message.tokens] = False
        return _FOR_A_STRANGE_NAME * replies.sums(is_strange.take(replies.values))

    def stock_answers(self, cues: Cues, addresses: bool, temperature: float) -> Source | None:
        """None if the voice has nothing that suits."""
        if (splicer := self.voice.splicer) is None:
            return None
        stock = self._stock_of(splicer, addresses)
        merits = np.full(len(stock), -np.inf)
        if (act := cues.message.act) is not None:
            for one in [act, QUESTION] if act.asks else [act]:
                np.maximum.at(merits, *stock.answers_to(one, cues.message.text))
            if act.otherwise and not (merits >= _LEAST_MERIT_OF_STOCK).any():
                np.maximum.at(merits, *stock.answers_to(BY_NAME[act.otherwise], cues.message.text))
        rows, remembered = self._remembered(cues, splicer, stock)
        merits[rows] = np.logaddexp(merits[rows], remembered)
        rows = largest(merits, _STOCK_CONSIDERED)
        rows = rows[merits.take(rows) >= _LEAST_MERIT_OF_STOCK]
        if not len(rows):
            return None
        tokens = stock.tokens.take(rows)
        merits = merits.take(rows) + self.suitability(cues, tokens) / 3
        merits += self._for_strangers(cues, tokens) * (act is None or act.name != "name")
        spans = stock.first_tokens.take(rows)[:, None], stock.last_tokens.take(rows)[:, None]

        def draft(_: int, random: "np.random.Generator") -> Drafts:
            luck = _LUCK * temperature * random.gumbel(size=len(rows))
            return Drafts.spliced(splicer.material.words.ids, *spans, merits + luck)

        return Source(draft)

    def sentences_about(
        self, tokens: list[int], opening: Opening, addresses: bool
    ) -> Source | None:
        """The voice's own short statements that have one of these words."""
        if (splicer := self.voice.splicer) is None:
            return None
        stock, material = self._stock_of(splicer, addresses), splicer.material
        is_held = stock.tokens.holds_any(self.voice.text_ids.take(tokens))
        asks = stock.tokens.sums(material.marks.asks.take(stock.tokens.values))
        rows = (is_held & (asks == 0) & stock.is_whole & (stock.words > 2)).nonzero()[0]
        spans = stock.first_tokens[rows, None], stock.last_tokens[rows, None]
        merits = _FOR_A_WORD_OF_STOCK * stock.words.take(rows)
        return Source(lambda *_: Drafts.spliced(material.words.ids, *spans, merits, opening))

    def _remembered(self, cues: Cues, splicer: Splicer, stock: Stock) -> tuple[Ints, Floats]:
        """What was answered to messages like this one."""
        if self._exchanges is None or cues.evidence is None:
            return np.zeros(0, np.intp), np.zeros(0)
        similarities = cues.evidence.similarities
        nearest = largest(similarities, 5 * _STOCK_CONSIDERED)
        sentences, similarities = self._exchanges.replies.take(nearest), similarities.take(nearest)
        times = np.count_nonzero(similarities > _ALIKE)
        is_one_person = (splicer.groups.take(sentences) > 0) | (
            self.voice.own_sentences is not None
        )
        trust = np.where(is_one_person, 1, _TRUST_IN_A_CROWD) * (times + 2) / (times + 3)
        rows = stock.of_sentence.take(sentences)
        is_ritual = cues.message.act is not None and cues.message.act.is_ritual
        is_alike = similarities > (_ALIKE if is_ritual else _ALIKE / 2)
        merits = _FOR_THE_SAME_MESSAGE * trust * np.sqrt(similarities)
        merits += _FOR_A_WORD_OF_STOCK * stock.words.take(rows) if len(stock) else 0
        is_alike &= rows >= 0
        found, which = np.unique(rows[is_alike], return_inverse=True)
        return found, np.log(np.bincount(which, np.exp(merits[is_alike])))
