"""What to offer for a half-typed line, written as the line is."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lm.arrays import Floats, Mask, largest
from lm.completion.blend import LONGEST_CONTEXT, Blend, can_blend
from lm.completion.ranking import Ranker, Ranking
from lm.completion.recent import RecentWords, words_in
from lm.completion.typed import LineReader, Suggestion, Typed
from lm.completion.unspaced import Continuer
from lm.fit import Fit
from lm.text.addresses import in_address
from lm.text.capitals import capitalise
from lm.text.vocabulary import END, FIRST_WORD, START, UNKNOWN
from lm.words.forms import SHORTEST_STEM, WordForms
from lm.words.keys import keystrokes

_RECENT_WEIGHT = 0.15
_LEAST_RANKED = 6  # so that the ghost text reuses the ranking that the list needed
_CORRECTIONS_BEFORE_GUESSES = 2
_CHARACTERS_REMEMBERED = 300  # of the line itself
_LOG10_OF_CONFIDENT = np.log10(0.4)
_LONGEST_GHOST = 10  # tokens


@dataclass(frozen=True)
class Completion:
    text: str  # the whole line once accepted
    probability: float  # given the line so far, the letters of a half-typed word included
    word: str  # what to show in a list
    corrected: bool = False  # it replaces a word that looks mistyped
    guessed: bool = False  # the corpus lacks it, but has words like it


class Completer:
    def __init__(self, fit: Fit) -> None:
        self.lexicon, self.codec, self.backoff = fit.lexicon, fit.codec, fit.backoff
        self.reader = LineReader(self.lexicon, self.backoff)
        self._may_offer = ~fit.address_parts
        self._blend = Blend(fit) if can_blend(fit) else None
        predict = self._blend.after if self._blend else self.backoff.distribution
        self._after = _Following(predict, self._may_offer)
        self._ranker = Ranker(self.lexicon, self.backoff, self._after)
        self._matches = lru_cache(2)(self._ranker.matches)
        self.continuer = None
        if self.codec.tokenizer.name == "chars":
            self.continuer = Continuer(self.codec, self.backoff, self.reader, self._after)

    def warm_up(self) -> None:
        """Builds the indexes that a long context, a slip and a new word need."""
        _ = self.lexicon.by_initials
        self.ghost("a. a.b ", None)
        history = [START, *self.lexicon.first_tokens[:LONGEST_CONTEXT].tolist()]
        self.offers(Typed("", "warmq", history), _LEAST_RANKED, None)

    def complete(self, line: str, count: int, recent: RecentWords | None) -> list[Completion]:
        line = unicodedata.normalize("NFC", line)
        if self.continuer and (typed := self.continuer.read(line)):
            offers = self.continuer.suggest(typed, count)
            return [Completion(typed.head + one.word, one.probability, one.word) for one in offers]
        typed = self.reader.read(line)
        offers = self.offers(typed, count + 1, recent)
        touches = typed.fragment or self.reader.leads_into_a_word(typed.head)
        space = " " if typed.head[-1:].strip() and not touches else ""
        found = []
        for place, (word, tokens, probability, corrected, guessed) in enumerate(offers):
            written = self._as_written(typed, word)
            if written != typed.fragment:
                text = typed.head + space + written
                found.append(Completion(text, probability, written, corrected, guessed))
            elif place < count:
                # The word is whole already, so what is left to offer is the next one.
                after = Typed(typed.head + written + " ", "", [*typed.history, *tokens])
                for follower in self.suggest(after, count, recent):
                    text, both = after.head + follower.word, probability * follower.probability
                    found.append(Completion(text, both, f"{written} {follower.word}"))
        is_whole = any(" " in one.word for one in found)
        found = [one for one in found if not (one.guessed and is_whole)]
        return sorted(found, key=lambda completion: -completion.probability)[:count]

    def offers(self, typed: Typed, count: int, recent: RecentWords | None) -> list[Suggestion]:
        """Words that match or, failing those, corrections. Guesses fill the places left."""
        found = self.suggest(typed, count, recent)
        if names := self._new_words_in_line(typed, found):
            share = 0.5 if found else 1.0
            found = [
                *(Suggestion(name, [UNKNOWN], share / len(names)) for name in names),
                *_as_shares(found, 2.0),
            ]
        if len(found) >= count or not typed.fragment:
            return found
        guesses = self._guesses(typed.fragment, found)
        if not found:
            keys = self.lexicon.keys(typed.fragment)
            most = min(count, _CORRECTIONS_BEFORE_GUESSES) if guesses else count
            near = _as_shares(*self._ranker.corrections(typed.history, keys, most))
            found = [one._replace(corrected=True) for one in near]
        # The model has no probability for a guess, so each gets half that of the offer before it.
        for word in guesses[: count - len(found)]:
            probability = min((one.probability for one in found), default=1.0) / 2
            found.append(Suggestion(word, [UNKNOWN], probability, guessed=True))
        return _as_shares(found, max(1.0, sum(one.probability for one in found)))

    def _guesses(self, fragment: str, found: list[Suggestion]) -> list[str]:
        letters = self.codec.tokenizer.lower(fragment)
        if len(letters) < SHORTEST_STEM or not letters.isalpha() or self._forms is None:
            return []
        offered = {one.word.lower() for one in found}
        return [word for word in self._forms.beginning_with(letters) if word not in offered]

    @cached_property
    def _forms(self) -> WordForms | None:
        if self._blend is None or self.codec.tokenizer.cuts_words:
            return None
        tokens = self.lexicon.first_tokens.compress(self._may_offer.take(self.lexicon.first_tokens))
        tokens = tokens.take(largest(self.backoff.log10.take(tokens), len(tokens)))
        words = map(self.codec.vocabulary.tokens.__getitem__, tokens.tolist())
        return WordForms([word for word in words if word.isalpha() and word == keystrokes(word)])

    def _new_words_in_line(self, typed: Typed, found: list[Suggestion]) -> list[str]:
        """Words earlier in the line that the model lacks and the fragment could become."""
        earlier = typed.head[-_CHARACTERS_REMEMBERED:]
        if not typed.fragment or f" {keystrokes(typed.fragment)}" not in f" {keystrokes(earlier)}":
            return []
        keys, offered = keystrokes(typed.fragment), {one.word for one in found}
        return [
            word
            for word in dict.fromkeys(words_in(earlier))
            if keystrokes(word).startswith(keys)
            and word not in offered
            and self.lexicon.find(word) is None
        ]

    def ghost(self, line: str, recent: RecentWords | None) -> str:
        """What to show after the cursor: the best completion, run on while the model is sure."""
        line = unicodedata.normalize("NFC", line)
        best = self.complete(line, 1, recent)
        if not best or best[0].guessed or not best[0].text.startswith(line):
            return ""
        history = self.reader.history(best[0].text)
        tokens: list[int] = []
        whole = 0  # how many of the tokens make whole words
        while len(tokens) < _LONGEST_GHOST:
            scores = self.backoff.log10_after(history + tokens)
            token = int(scores.argmax())
            continues_word = self.codec.is_word[token] and self.codec.joins_left[token]
            if not continues_word and not (tokens and self.codec.joins_right[tokens[-1]]):
                whole = len(tokens)
            is_doubtful = scores[token] < _LOG10_OF_CONFIDENT or token in tokens
            if token < FIRST_WORD or is_doubtful or not self._may_offer[token]:
                break
            tokens.append(token)
        ids = np.array([*history[1:], *tokens, END])
        if in_address(self.codec, ids)[len(history) - 1 :].any():
            whole = 0
        run_on = self.codec.decode(np.array([*tokens[:whole], END]), opens_sentence=False)[0]
        space = " " if run_on and not self.codec.joins_left[tokens[0]] else ""
        return best[0].text[len(line) :] + space + run_on

    def suggest(
        self, typed: Typed, count: int, recent: RecentWords | None = None
    ) -> list[Suggestion]:
        """The likeliest known words that the fragment could become, itself included."""
        keys = self.lexicon.keys(typed.fragment)
        found, total = self._matches(tuple(typed.history), keys, max(count, _LEAST_RANKED))
        found = found[:count]
        if recent:
            found, total = self._favour(recent, typed, found, total, count)
        # Without letters to go on, punctuation and the sentence's end keep their share.
        return _as_shares(found, total if keys else 1.0)

    def _favour(
        self,
        recent: RecentWords,
        typed: Typed,
        found: list[Suggestion],
        total: float,
        count: int,
    ) -> Ranking:
        following = self._after(typed.history)
        before = words_in(typed.head[-60:])[-1:] if len(typed.history) > 1 else []
        favoured = recent.likeliest("".join(before), keystrokes(typed.fragment), 4 * count)
        # A few words are little evidence, but enough to put a new name ahead of rare words.
        weight = _RECENT_WEIGHT * len(recent) / (len(recent) + 50)
        mixed = {
            self.lexicon.keys(word): Suggestion(word, tokens, (1 - weight) * probability)
            for word, tokens, probability, *_ in found
        }
        for word, probability in favoured.items():
            known = mixed.get(self.lexicon.keys(word)) or self._typed_word(
                word, following, 1 - weight
            )
            mixed[self.lexicon.keys(word)] = known._replace(
                probability=known.probability + weight * probability
            )
        ranked = sorted(mixed.values(), key=lambda suggestion: -suggestion.probability)
        return ranked[:count], (1 - weight) * total + weight * sum(favoured.values())

    def _typed_word(self, word: str, following: Floats, weight: float) -> Suggestion:
        listed = self.lexicon.find(word)
        if listed is None:
            return Suggestion(word, [UNKNOWN], 0.0)
        tokens = self.lexicon.words.row(listed)
        probability = float(following[tokens[0]] * self.lexicon.shares[listed])
        return Suggestion(self.lexicon.spell(listed), tokens, weight * probability)

    def _as_written(self, typed: Typed, word: str) -> str:
        """The word with the letters already typed left as they are, unless they lack an accent."""
        fragment, tokenizer = typed.fragment, self.codec.tokenizer
        if tokenizer.verbatim:
            return word
        shouts = len(fragment) > 1 and fragment.isupper()
        if fragment and word.lower().startswith(fragment.lower().replace("’", "'")):
            rest = word[len(fragment) :]
            # The rest of `NASA` keeps its capitals only after `N`, not after `n`.
            if not word.startswith(fragment):
                rest = tokenizer.lower(rest)
            return fragment + (tokenizer.upper(rest) if shouts else rest)
        word = word.replace("'", "’") if "’" in fragment else word
        if shouts:
            return tokenizer.upper(word)
        opens = fragment[:1].isupper() if fragment else typed.history == [START]
        return capitalise(word, tokenizer.has_dotless_i) if opens else word


class _Following:
    """The probability of every token that may be offered. It is shared, so not to be changed."""

    def __init__(self, predict: Callable[[Sequence[int]], Floats], may_offer: Mask) -> None:
        # The history stays the same while a word is typed.
        self._after = lru_cache(8)(lambda history: predict(history) * may_offer)

    def __call__(self, history: Sequence[int]) -> Floats:
        return self._after(tuple(history))


def _as_shares(found: list[Suggestion], total: float) -> list[Suggestion]:
    return [
        one._replace(probability=min(1.0, one.probability / total))
        for one in found
        if one.probability > 0
    ]
