"""Keystroke savings, counted as presage does.

Five words are offered before each key. A letter costs one key, and so does taking a word, which
also supplies the space. A word that was passed over is not offered again. Korean is counted in
strokes of the two-set keyboard. Only words are typed: no capitals and no punctuation.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from lm.completion.completer import Completer
from lm.completion.recent import RecentWords, words_in
from lm.completion.typed import Typed
from lm.completion.unspaced import Continuer
from lm.errors import LmError
from lm.progress import Progress
from lm.words.keys import keystrokes, without_accents

OFFERED = 5


@dataclass(frozen=True)
class Keystrokes:
    keys: int  # pressed with the model's help
    characters: int  # keys without it
    words: int

    @property
    def savings(self) -> float:
        return 1 - self.keys / self.characters


def count_keystrokes(
    completer: Completer, sentences: Iterable[str], learn: bool, progress: Progress
) -> Keystrokes:
    recent, tokenizer, continuer = RecentWords(), completer.codec.tokenizer, completer.continuer
    keys = characters = words = 0
    for sentence in sentences:
        progress("Typing", words, None)
        head = ""
        for word in sentence.split() if tokenizer.verbatim else words_in(tokenizer.lower(sentence)):
            wanted = keystrokes(word)
            if continuer and continuer.read(word):
                keys += _keys_to_type_unspaced(continuer, head, wanted)
            else:
                keys += _keys_to_type(completer, head, wanted, recent)
            characters += len(wanted) + 1
            words += 1
            head = f"{head}{word} "[-300:]
        if learn:
            recent.learn(sentence)
    if not words:
        raise LmError("there are no words to type")
    return Keystrokes(keys, characters, words)


def _keys_to_type(completer: Completer, head: str, wanted: str, recent: RecentWords) -> int:
    history, keys_of = completer.reader.history(head), completer.lexicon.keys
    passed_over: set[str] = set()
    for pressed in range(len(wanted)):
        typed = wanted[:pressed]
        plain = without_accents(typed)
        # What is typed already needs no offer: the space bar takes it for the same one key.
        passed_over = {k for k in passed_over if without_accents(k).startswith(plain)} | {typed}
        found = completer.offers(Typed(head, typed, history), OFFERED + len(passed_over), recent)
        offers = [keys for s in found if (keys := keys_of(s.word)) not in passed_over][:OFFERED]
        if wanted in offers:
            return pressed + 1
        passed_over.update(offers)
    return len(wanted) + 1


def _keys_to_type_unspaced(continuer: Continuer, head: str, wanted: str) -> int:
    """The longest offer that is right is taken. The mark or space after the run costs a key."""
    keys = done = 0
    while done < len(wanted):
        typed = continuer.read(head + wanted[:done])
        offers = continuer.suggest(typed, OFFERED) if typed else []
        rests = [one.word[len(typed.fragment) :] for one in offers if typed]
        done += max((len(rest) for rest in rests if wanted.startswith(rest, done)), default=1)
        keys += 1
    return keys + 1
