"""Reads a message: what kind it is, and which of its words are worth answering."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import regex

from lm.chat.acts import Act, act_of
from lm.grammar.english_words import LISTED_WORDS
from lm.text.vocabulary import END, UNKNOWN
from lm.writing.voice import Voice

_LONGEST_MESSAGE = 2000  # characters; of a longer one, the end is what is answered
_MOST_FORMS = 20
_ENDS_AS_A_VERB = regex.compile("[다요어아해워져서고는은운한던게지네까음함라데면줘래쳐려]$")
_LONGEST_PARTICLE = 3  # syllables
_PARTICLES = regex.compile(
    "(?:이?(?:랑|야|라|나|에요|었|다)|[이가은는을를의에도만와과로들요님]|으로|에서|보다|예요)*"
)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’-][\p{L}\p{N}]+)*")
_ADDRESS = regex.compile(r"(?<!\S)\S*?(?:@|://|www\.)\S*")  # its parts are no words to say back
_AFTER_AN_ARTICLE = regex.compile(r"(?i)\b(?:an?|the|my|your|thy) (\w+)(?= ?(?:[.,!?]|$))")
_IS_HANGUL = regex.compile(r"[가-힣]{2}").match
# Words that steer a conversation, and are not its subject.
_SMALL_TALK = """
    think know tell say said like want feel feeling get got go going went make made let see saw
    today tonight tomorrow yesterday morning thing things something anything nothing everything
    lot bit little kind sort favourite favorite best good great bad right sure mean guess believe
    one last next day days night week weekend month minute people person real stuff fun
    new been being be having doing other own many way time give need take come
    오늘 어제 내일 요즘 최근 혹시 정말 진짜 너무 제일 가장 그냥 완전 조금 많이 어때 어때요
    어땠어 어땠어요 어떤 무슨 어떻게 뭐야 뭐예요 있어 있어요 있나요 같아 같아요 생각 해줘
    주세요 해주세요 하세요 가는 보고 나서 같이 아직 이제 훨씬 엄청
    항상 그렇게 내내 중에 만한 봤어 봤는데 하나 나는 저는 너는 내가 제가
"""
_STEERS = frozenset(_SMALL_TALK.split())


class Keyword(NamedTuple):
    word: str  # as typed
    forms: list[int]  # the tokens that the voice has for it; none for a word new to it
    worth: float
    is_noun: bool


class ParsedMessage(NamedTuple):
    text: str
    words: list[str]
    tokens: list[int]  # as drafts number them
    act: Act | None
    keywords: list[Keyword]  # the most telling first


class MessageReader:
    def __init__(self, voice: Voice, tokenize: Callable[[str], list[str]]) -> None:
        self._voice = voice
        self._tokenize = tokenize

    def read(self, text: str) -> ParsedMessage:
        text = text[-_LONGEST_MESSAGE:]
        names = [token for chunk in text.split() for token in self._tokenize(chunk)]
        tokens = self._voice.finisher.codec.vocabulary.ids_of(names).tolist()
        words = _WORD.findall(_ADDRESS.sub("", text))
        things = set(_AFTER_AN_ARTICLE.findall(text))
        found = filter(None, (self._keyword(word, word in things) for word in dict.fromkeys(words)))
        keywords = sorted(found, key=lambda keyword: -keyword.worth)
        return ParsedMessage(text, words, tokens, act_of(text), keywords)

    def _keyword(self, word: str, is_a_thing: bool) -> Keyword | None:
        """A thing is a noun and a subject, however the voice uses the word."""
        folded = word.lower().replace("’", "'")
        if folded in LISTED_WORDS or (folded in _STEERS and not is_a_thing) or len(word) < 2:
            return None
        codec, (uses, worths, is_noun) = self._voice.fit.codec, self._voice.subjects
        if _IS_HANGUL(word):
            known = self._korean_forms(word)
        else:
            singular = folded.removesuffix("'s").removesuffix("s")
            known = codec.vocabulary.ids_of([word, folded, singular, singular + "s"]).tolist()
        known = [token for token in dict.fromkeys(known) if token != UNKNOWN and uses[token] > 0]
        forms = [token for token in known if worths[token] > 0]
        if known and not forms:
            return None
        if not forms:
            return Keyword(word, forms, 0, True)
        commonest = max(forms, key=uses.__getitem__)
        return Keyword(
            word, forms, float(worths[commonest]), is_a_thing or bool(is_noun[commonest])
        )

    def _korean_forms(self, word: str) -> list[int]:
        """A noun less its particles, or a verb with any ending."""
        vocabulary, (uses, _, is_noun) = self._voice.fit.codec.vocabulary, self._voice.subjects
        cuts = range(len(word), max(len(word) - _LONGEST_PARTICLE - 1, 0), -1)
        stems = vocabulary.ids_of(word[:cut] for cut in cuts).tolist()
        for cut, stem in zip(cuts, stems, strict=True):
            if word[:cut] in _STEERS and _PARTICLES.fullmatch(word[cut:]):
                return [END]
            if is_noun[stem] and uses[stem] > 1 and _PARTICLES.fullmatch(word[cut:]):
                return [stem]
        if not _ENDS_AS_A_VERB.search(word):
            return []
        forms = self._beginning_with(word[: max(2, len(word) - _LONGEST_PARTICLE)])
        return [token for token in forms if not is_noun[token]]

    def _beginning_with(self, start: str) -> list[int]:
        tokens, ids = self._sorted_tokens
        found = ids[bisect_left(tokens, start) : bisect_left(tokens, start + "\U0010ffff")]
        uses = self._voice.subjects.uses
        return sorted(found, key=lambda token: -uses[token])[:_MOST_FORMS]

    @cached_property
    def _sorted_tokens(self) -> tuple[list[str], list[int]]:
        tokens = self._voice.fit.codec.vocabulary.tokens
        ids = sorted(range(len(tokens)), key=tokens.__getitem__)
        return [tokens[token] for token in ids], ids


def gist(text: str) -> str:
    return " ".join(_WORD.findall(text.lower())) or text
