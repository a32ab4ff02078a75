"""Turns what a person typed into what the writer takes. Completion knows how to read it."""

import unicodedata
from collections.abc import Callable, Sequence

import regex

from lm.completion.completer import Completer
from lm.completion.typed import Typed
from lm.errors import LmError, OptionError
from lm.text.vocabulary import START, UNKNOWN
from lm.writing.drafts import Opening

_ENDINGS_CONSIDERED = 100
_LIKELY_ENOUGH_TO_BE_WHOLE = 0.02  # a typed word's share among the words that it could become
_PARTICLES = [*"이가은는을를의에도만와과로랑", "으로", "에서", "에게", "이랑"]
_QUOTES = tuple("\"'“‘«「『")
_ENDS_IN_HANGUL = regex.compile(r"(?r)\p{Hangul}\Z")
_HAS_A_LONE_JAMO = regex.compile(r"[ㄱ-ㅣ]")


def opening_of(prefix: str, completer: Completer) -> Opening:
    """The prefix itself or, if it stops in mid-word, with that word finished."""
    if not prefix.strip():
        return Opening(prefix)
    composed = unicodedata.normalize("NFC", prefix)
    typed = completer.reader.read(composed)
    if typed.fragment and (finished := _finished(prefix, typed, completer)):
        return finished
    history = completer.reader.history(composed)
    touches_next = completer.reader.leads_into_a_word(composed)
    has_words = UNKNOWN in history or completer.codec.is_word.take(history).any()
    if touches_next and (prefix.endswith(_QUOTES) or not has_words):
        history = [START]  # what is quoted is a sentence of its own
    return Opening(prefix, tuple(history), touches_next)


def _finished(prefix: str, typed: Typed, completer: Completer) -> Opening | None:
    fold = str if completer.codec.tokenizer.verbatim else str.lower
    fragment = fold(typed.fragment).replace("’", "'")
    found = completer.suggest(typed, _ENDINGS_CONSIDERED)
    if any(fold(s.word) == fragment and s.probability >= _LIKELY_ENOUGH_TO_BE_WHOLE for s in found):
        return None
    longer = [
        one for one in found if fold(one.word).startswith(fragment) and fold(one.word) != fragment
    ]
    if longer and not _HAS_A_LONE_JAMO.search(fragment):
        rest = longer[0].word[len(fragment) :]
        shouts = fold is not str and typed.fragment.isupper() and len(fragment.strip("'")) > 1
        return Opening(
            prefix + (rest.upper() if shouts else rest), (*typed.history, *longer[0].tokens)
        )
    if found and _ENDS_IN_HANGUL.match(fragment):  # a half-typed syllable changes as it is finished
        return Opening(typed.head + found[0].word, (*typed.history, *found[0].tokens))
    return None


def subject_of(
    word: str, completer: Completer, occurs: Callable[[Sequence[int]], bool]
) -> list[list[int]]:
    """The tokens of a word or phrase, in each form that a sentence about it may hold."""
    if not word.strip():
        raise OptionError("give a word to write about")
    word = unicodedata.normalize("NFC", word.strip())
    forms = [word]
    # Where particles are tokens of their own, they follow by themselves.
    if not completer.codec.tokenizer.cuts_words and "가" <= word[-1] <= "힣":
        forms += [word + particle for particle in _PARTICLES]

    def is_known(chunk: str) -> bool:
        """Any word can be spelled in fragments, so those must stand together in the corpus."""
        tokens = completer.reader.tokens_of(chunk)
        is_whole = len(tokens) == 1 or completer.lexicon.find(chunk) is not None
        return bool(tokens) and UNKNOWN not in tokens and (is_whole or occurs(tokens))

    known = [form.split() for form in forms if all(map(is_known, form.split()))]
    if not known:
        near = ", ".join(one.word for one in completer.complete(word, 3, None) if not one.guessed)
        raise LmError(f"the model does not know {word!r}" + (f": try {near}" if near else ""))
    return [[t for chunk in form for t in completer.reader.tokens_of(chunk)] for form in known]
