"""Stock answers: the short sentences of a voice that can be said as they stand."""

from functools import cached_property

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of, hash_runs
from lm.chat.acts import ECHO, INVERSION, PADDING, Act, compiled
from lm.grammar.english_words import ids_of
from lm.grammar.words import COLON, COMMA, SEMICOLON, SENTENCE_END, STOP, Runs, tokens_where
from lm.keytable import distinct
from lm.ragged import Ragged
from lm.text.structure import TURN
from lm.writing.splices import Splicer

_MOST_WORDS = 8
_MOST_WORDS_OF_A_WHOLE_REPLY = 16
_MOST_SENTENCES = 40_000  # the most often said
_FOR_A_WORD_TOO_MANY = -1.6  # beyond the formula, it is likely to be about something else
_FOR_TWICE_AS_OFTEN = 0.1
_FOR_THE_RIGHT_ECHO = 1.0
_FOR_THE_WRONG_ECHO = -10.0
_FOR_ASKING_BACK = -3.0
_ASKS_BACK = compiled(r"\n(?!is|say|really|indeed).*\?")  # but `Is it so?` is a remark
_MIRRORED = {"i": "you", "you": "i", "u": "i", "thou": "i", "this": "it", "that": "it"}
_SAME_VERB = {
    **dict.fromkeys(("am", "is", "are", "art"), "be"),
    **dict.fromkeys(("was", "were", "wast"), "was"),
    **dict.fromkeys(("do", "does", "dost", "doth"), "do"),
    **dict.fromkeys(("have", "has", "hast", "hath"), "have"),
    **dict.fromkeys(("will", "wilt", "shall"), "will"),
}


class Stock:
    """The arrays have an entry for each distinct answer."""

    def __init__(self, splicer: Splicer, addresses: bool) -> None:
        material = splicer.material
        words = material.words
        self._codec = material.marks.codec
        starts, stops, opened = _spans(splicer)
        is_usable = splicer.is_own(starts, stops, addresses) & ~material.has_quote(starts, stops)
        starts, stops, opened = starts[is_usable], stops[is_usable], opened[is_usable]
        first_tokens, last_tokens = words.starts.take(starts), words.stops.take(stops - 1)
        spans = Ragged.of_spans(words.ids, first_tokens, last_tokens)
        firsts, numbers = (
            distinct(hash_runs(spans.values, spans.bounds)) if len(spans) else (starts,) * 2
        )
        times = np.bincount(numbers)
        is_reply = np.bincount(numbers, opened >= 0) > 0
        # Of a large corpus, keep the replies, and then those with the commonest words.
        rarity = -np.log(material.grammar.counts.take(spans.values).clip(1))
        rarest = (
            np.maximum.reduceat(rarity, spans.bounds[:-1]).take(firsts) if len(spans) else times
        )
        kept = np.lexsort((rarest + spans.lengths.take(firsts), -times, ~is_reply))[
            :_MOST_SENTENCES
        ]
        rows = np.full(len(firsts), -1)
        rows[kept] = np.arange(len(kept))

        firsts = firsts.take(kept)
        self.first_tokens, self.last_tokens = first_tokens.take(firsts), last_tokens.take(firsts)
        self.tokens = spans.take(firsts)
        self.words = (stops - starts).take(firsts)
        self.is_whole = words.pauses.take(stops.take(firsts) - 1) >= STOP
        self._times = times.take(kept)
        self.of_sentence = np.full(len(material.opens), -1)  # the answer that a turn opens with
        self.of_sentence[opened[opened >= 0]] = rows.take(numbers[opened >= 0])
        self._by_act: dict[str, tuple[Ints, Floats, list[tuple[str, str] | None]]] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _text(self) -> tuple[str, Ints, Ints]:
        """Each answer after a line break, and again without any padding that it opens with; where
        each line starts; and which answer it is."""
        lines = [line.lower() for line in self._codec.decode(self.tokens.closed(), False)]
        rows = list(range(len(lines)))
        padding = compiled(rf"(?:{PADDING}\W+){{1,2}}").match
        for row, found in enumerate(list(map(padding, lines))):
            if found:
                lines.append(found.string[found.end() :])
                rows.append(row)
        sizes = np.fromiter(map(len, lines), np.intp) + 1
        return "\n".join(["", *lines]), bounds_of(sizes), np.array(rows, np.intp)

    @cached_property
    def _is_korean(self) -> Mask:
        is_korean = tokens_where(self._codec, compiled("[가-힣]").search, self._codec.is_word)
        return self.tokens.sums(is_korean.take(self.tokens.values)) > 0

    def answers_to(self, act: Act, message: str) -> tuple[Ints, Floats]:
        """Those that suit the act, and how well."""
        rows, merits, echoes = self.suiting(act)
        asked = compiled(INVERSION).search(message.lower())
        wanted = asked and (_MIRRORED.get(asked["subject"], asked["subject"]), _verb(asked["verb"]))
        agreement = [
            0 if echo is None else _FOR_THE_RIGHT_ECHO if echo == wanted else _FOR_THE_WRONG_ECHO
            for echo in echoes
        ]
        is_korean = compiled("[가-힣]").search(message) is not None
        merits = np.where(self._is_korean.take(rows) == is_korean, merits, -np.inf)
        return rows, merits + (np.array(agreement) if act.name == "yes or no" else 0)

    def suiting(self, act: Act) -> tuple[Ints, Floats, list[tuple[str, str] | None]]:
        if act.name not in self._by_act:
            text, offsets, answers = self._text
            formula = rf"(?m)\n(?:{act.answer})(?![\w'-])(?P<rest>.*)".replace(r"\W", r"[^\w\n]")
            found = list(compiled(formula).finditer(text))
            rows = answers.take(offsets.searchsorted([match.start() for match in found]))
            padding, word = compiled(rf"\b{PADDING}\b"), compiled(r"\w[\w']*")
            extra = np.array([len(word.findall(padding.sub("", match["rest"]))) for match in found])
            if act.name == "reason":  # which is nothing without its further words
                extra = extra / 6
            merits = act.weight + _FOR_A_WORD_TOO_MANY * extra
            merits += _FOR_TWICE_AS_OFTEN * np.log2(self._times.take(rows))
            merits += [_FOR_ASKING_BACK * bool(_ASKS_BACK.match(match[0])) for match in found]
            echoes = [compiled(rf"\b{ECHO}").search(match[0]) for match in found]
            pairs = [echo and (echo[1], _verb(echo[2])) for echo in echoes]
            self._by_act[act.name] = rows, merits, pairs
        return self._by_act[act.name]


def _verb(auxiliary: str) -> str:
    return _SAME_VERB.get(auxiliary, auxiliary)


def _spans(splicer: Splicer) -> tuple[Ints, Ints, Ints]:
    """Starts and stops in words, and for a turn's first sentence its number; else -1."""
    material = splicer.material
    words = material.words
    is_closed = material.can_close | (words.pauses == SENTENCE_END) & (material.opens >= TURN).any()

    units = Runs.opening_at(words.pauses_before >= COLON)
    reasons = np.isin(words.stems, ids_of(material.marks.codec, "because")).nonzero()[0]
    starts = np.concatenate([units.starts, reasons])
    stops = units.stop_of(starts)
    is_short = (stops - starts <= _MOST_WORDS) & is_closed.take(stops - 1)
    is_short &= (words.pauses_before.take(starts) > SEMICOLON) | (starts > units.start_of(starts))

    sentences = Runs.opening_at(words.pauses_before == SENTENCE_END)
    numbers = words.sentences.take(sentences.starts)
    is_reply = (material.opens.take(numbers) == TURN) & is_closed.take(sentences.stops - 1)
    is_reply &= sentences.stops - sentences.starts <= _MOST_WORDS_OF_A_WHOLE_REPLY

    # `No, sir` may be followed by anything.
    phrases = Runs.opening_at(words.pauses_before >= COMMA)
    openers = sentences.starts[material.opens.take(numbers) >= TURN]
    openers = openers[phrases.stop_of(openers) - openers <= 3]
    return (
        np.concatenate([starts[is_short], openers, sentences.starts[is_reply]]),
        np.concatenate([stops[is_short], phrases.stop_of(openers), sentences.stops[is_reply]]),
        np.concatenate([np.full(is_short.sum() + len(openers), -1), numbers[is_reply]]),
    )
