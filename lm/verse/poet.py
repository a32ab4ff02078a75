"""Poems: the writer drafts sentences in metre, and stanzas are filled with those that rhyme."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of
from lm.errors import LmError, OptionError
from lm.grammar.words import COMMA, RUNS_ON, shifted
from lm.index.copies import COPIED_SHARE, copied_shares
from lm.progress import Progress
from lm.ragged import Ragged
from lm.text.capitals import capitalise
from lm.verse import forms
from lm.verse.dictionary import pronunciations, rhymes_of
from lm.verse.forms import Stanza
from lm.verse.prosody import NO_RHYME, Metre, Prosody
from lm.verse.scanning import scan
from lm.verse.sources import MetricalSplicer, Wishes
from lm.verse.stanzas import Rhyme, Verses, fill
from lm.writing import rules
from lm.writing.drafts import FRESH, Drafter, Drafts, Opening, Sentence, Source
from lm.writing.prefixes import fitting_places
from lm.writing.seams import Joint, gumbel
from lm.writing.steering import Steering
from lm.writing.voice import Voice
from lm.writing.walks import Phrases
from lm.writing.writer import Line, Rule, write

_SENTENCES_A_LINE = 60  # to choose among, for each line of a poem that rhymes
_FEWEST_SENTENCES = 30
_CHOICE = 3
_WHIM = 0.6
_SHARES_OF_A_SUBJECT = (1 / 6000, 1 / 400)  # of the words: neither too rare nor too common
_FOR_THE_SUBJECT = 1.2
_FOR_A_RELATED_WORD = 1.2  # times its lift
_LAST_WORD = re.compile(r"(\w[\w'-]*\w|\w)\W*$")
_FOR_A_MUST = 10.0
_FOR_A_RHYME_AGAIN = -0.5  # for each earlier line of the call that ended on that word
_FOR_A_NAME = -0.8
_FOR_A_CHANGE_OF_TONE = -1.0
_SHARE_OF_NO_THING = 0.17  # of its uses, in which it is an adjective or a form of address


@dataclass
class _Poem:
    """One in the making."""

    wishes: Wishes
    subject: list[int]  # its tokens
    sentences_wanted: int
    pools: dict[tuple[Metre, Joint, bool], list[Verses]] = field(default_factory=dict)
    chosen: list[Verses] = field(default_factory=list)


@dataclass(frozen=True)
class Commission:
    form: str
    opening: Opening
    about: Phrases
    rhyme: str | None
    steering: Steering

    @property
    def sets_the_first_line(self) -> bool:
        return self.opening != FRESH or self.rhyme is not None


class Poet:
    def __init__(self, voice: Voice) -> None:
        if voice.splicer is None:
            raise LmError("verse is cut from the text itself: save the model with --keep-text")
        self._voice = voice
        self._material = voice.splicer.material
        self._groups = voice.splicer.groups
        self._prosody = Prosody(self._material)
        self._splicer = MetricalSplicer(voice.splicer, self._prosody)

    def write(
        self, count: int, asked: Commission, random: "np.random.Generator", progress: Progress
    ) -> list[Sentence]:
        stanzas = forms.BY_NAME[asked.form]
        is_iambic = stanzas[0].plans[0][0].is_iambic
        if self._prosody.is_english == (asked.form == "sijo") and asked.form != "haiku":
            has, wants = ("English", "Korean") if asked.form == "sijo" else ("Korean", "English")
            raise LmError(f"a {asked.form} needs {wants} text, and this is {has}: try a haiku")
        if asked.rhyme is not None and not is_iambic:
            raise OptionError(f"a {asked.form} does not rhyme")
        may_end = None if asked.rhyme is None else self._rhyming_with(asked.rhyme)
        lines = sum(len(stanza.scheme) for stanza in stanzas)
        wanted = max(_SENTENCES_A_LINE * lines * (is_iambic and lines > 1), _FEWEST_SENTENCES)
        whims = partial(gumbel, _WHIM, random)
        said: set[str] = set()
        poems = []
        for done in range(count):
            progress("Writing", done, count)
            subject = self._subject(asked, random)
            poem = _Poem(
                Wishes(self._merit_before(subject, random), whims, may_end), subject, wanted + done
            )
            for stanza in stanzas:
                poem.chosen += self._stanza(stanza, poem, asked, said, random)
            written = [line for one in poem.chosen for line in one.lines]
            said.update(line for line in written if line != asked.opening.text)
            poems.append(Sentence("\n".join(written), False))
        return poems

    def _stanza(
        self,
        stanza: Stanza,
        poem: _Poem,
        asked: Commission,
        said: set[str],
        random: "np.random.Generator",
    ) -> list[Verses]:
        """The looser joints are tried only when the better ones run out."""
        is_first = not poem.chosen and (asked.sets_the_first_line or bool(asked.about))
        plans = [stanza.plans[place] for place in random.permutation(len(stanza.plans))]
        plans = [plan for plan in plans if not is_first or len(plan[0].lines) != 2]
        attempts = [(joint, plan) for joint in Joint for plan in plans]
        attempts += [(Joint.CLASS, stanza.last_resort)] * bool(stanza.last_resort)
        for loosest, plan in attempts:
            choices = []
            for place, metre in enumerate(plan):
                keys = [
                    (metre, joint, is_first and not place) for joint in Joint if joint <= loosest
                ]
                for key in keys:
                    if key not in poem.pools:
                        poem.pools[key] = self._sentences(*key, poem, asked, said, random)
                pooled = (one for key in keys for one in poem.pools[key])
                choices.append(sorted(pooled, key=lambda one: -one.merit))
            if filled := fill(stanza.scheme, plan, choices, poem.chosen):
                return filled
        raise LmError(_why_not(asked, bool(said)))

    def _sentences(
        self,
        metre: Metre,
        joint: Joint,
        is_first: bool,
        poem: _Poem,
        asked: Commission,
        said: set[str],
        random: "np.random.Generator",
    ) -> list[Verses]:
        """The first sentence takes the prefix and the rhyme that were asked for, or else names the
        subject."""
        voice = self._voice
        wishes = poem.wishes if is_first else poem.wishes._replace(may_end=None)
        must_name_it = is_first and not asked.sets_the_first_line
        if must_name_it:
            named = bounds_of(np.isin(self._material.words.stems, poem.subject))
            wishes = wishes._replace(merit_before=wishes.merit_before + _FOR_A_MUST * named)
        opening = voice.in_text(asked.opening) if is_first else FRESH
        scansion = scan(opening.text)
        typed = scansion.syllables
        if metre.is_iambic and scansion.scans:
            if asked.rhyme is not None:
                raise OptionError("the first line is whole already, so its rhyme cannot be chosen")
            return [self._typed_line(opening.text)]
        if typed >= metre.lines[0]:
            raise OptionError(f"the line takes {metre.lines[0]} syllables, and has {typed} already")
        if typed:
            fits = fitting_places(self._material, opening)
            if fits is None:
                return []
            drafter = self._splicer.drafter_after(fits, opening, typed, metre, joint, wishes)
        else:
            drafter = partial(_after, opening, self._splicer.drafter(metre, joint, wishes))
        brief = voice.brief_for(
            [Source(drafter, _CHOICE)], replace(asked.steering, allow_copies=True)
        )
        required: list[Rule] = [
            *brief.required,
            partial(self._is_new, metre, typed),
            brief.finisher.needs_no_mending,
            rules.no_phrase_twice,
        ]
        brief = replace(
            brief, required=required, best_first=True, draws_once=True, allow_repeats=False
        )
        found = list(
            {line.text: line for line in write(brief, poem.sentences_wanted, random)}.values()
        )
        described = self._described(found, metre, typed, poem.subject)
        last_words = Counter(map(_last_word, said))
        return [
            one._replace(
                merit=one.merit + _FOR_A_RHYME_AGAIN * last_words[_last_word(one.lines[-1])]
            )
            for one in described
            if said.isdisjoint(one.lines) and (one.names_the_subject or not must_name_it)
        ]

    def _typed_line(self, text: str) -> Verses:
        """A person's own line, which later lines may rhyme with."""
        sounds, onset = [*rhymes_of(_last_word(text)), ((), "")][0]
        rhyme = Rhyme(self._prosody.rhymes[2].get(sounds, NO_RHYME), onset)
        return Verses((text,), 0, (rhyme,), frozenset(), False)

    def _line_ends(self, drafts: Drafts, metre: Metre, typed: int) -> tuple[Ints, Ints]:
        """By draft and line: where among all the drafts' tokens its last word is, and its stop."""
        tokens = drafts.tokens
        before = bounds_of(self._prosody.of_token.take(tokens.values))
        ends = before.take(tokens.bounds[:-1])[:, None] + np.cumsum(metre.lines) - typed
        stops = np.minimum(before.searchsorted(ends, "right") - 1, tokens.bounds[1:, None])
        return before.searchsorted(ends) - 1, stops

    def _is_new(self, metre: Metre, typed: int, drafts: Drafts) -> Mask:
        """Each line of pentameter is, by itself. A haiku's lines are too short for that."""
        if len(metre.lines) == 1 or not metre.is_iambic:
            return rules.not_copied(self._voice.index)(drafts)
        stops = self._line_ends(drafts, metre, typed)[1]
        shares = copied_shares(self._voice.index, Ragged(drafts.tokens.values, np.append(0, stops)))
        return shares.reshape(stops.shape).max(axis=1) < COPIED_SHARE  # type: ignore[no-any-return]

    def _described(
        self, lines: Sequence[Line], metre: Metre, typed: int, subject: list[int]
    ) -> list[Verses]:
        if not lines:
            return []
        drafts = lines[0].drafts  # they were drawn at once, and all met every rule
        lasts, stops = self._line_ends(drafts, metre, typed)
        last_words = drafts.tokens.values.take(lasts)
        breaks = (stops[:, :-1] - drafts.tokens.bounds[:-1, None]).tolist()
        places = np.column_stack([drafts.ends, drafts.places.take(lasts)])
        origins = places.tolist()
        rhymes: list[tuple[Rhyme, ...]] = [()] * len(drafts)
        if metre.is_iambic:
            sounds, onsets, _ = self._prosody.rhymes
            rhymes = [
                tuple(Rhyme(int(sounds[w]), onsets[w]) for w in row) for row in last_words.tolist()
            ]
        merits = drafts.merits.tolist()
        names_it = drafts.tokens.holds_any(subject).tolist()
        return [
            Verses(
                self._broken(line, breaks[row]),
                merits[row],
                rhymes[row],
                frozenset(origins[row]),
                names_it[row],
            )
            for line in lines
            for row in [line.row]
        ]

    def _broken(self, line: Line, breaks: list[int]) -> tuple[str, ...]:
        """A sentence cut after so many of its tokens."""
        if not breaks:
            return (line.text,)
        finisher, text, tokens = self._voice.finisher, line.text, line.drafts.tokens.row(line.row)
        start = len(text) - len(text[len(line.drafts.opening.text) :].lstrip())
        cuts = [start + len(finisher.codec.spell(tokens[:count])) for count in breaks]
        lines = tuple(text[first:stop].strip() for first, stop in pairwise([0, *cuts, len(text)]))
        if not finisher.codec.capitals.opens_lines:
            return lines
        return lines[0], *(capitalise(line[:2]) + line[2:] for line in lines[1:])

    def _rhyming_with(self, text: str) -> Mask:
        word = _last_word(text)
        if not rhymes_of(word):
            why = "ends on a weak syllable" if pronunciations(word) else "is not in the dictionary"
            raise LmError(f"{word!r} {why}, so no line of pentameter rhymes with it")
        rhyme = rhymes_of(word)[0]
        sounds, onsets, numbers = self._prosody.rhymes
        return (sounds == numbers.get(rhyme[0], len(numbers))) & (np.array(onsets) != rhyme[1])  # type: ignore[no-any-return]

    def _subject(self, asked: Commission, random: "np.random.Generator") -> list[int]:
        """The one that was asked for, or else any thing that the corpus has much to say of."""
        voice = self._voice
        if asked.about:
            return [int(voice.text_ids[phrase[0]]) for phrase in asked.about]
        if asked.sets_the_first_line or not len(self._subjects):
            return []
        return [int(random.choice(self._subjects))]

    @cached_property
    def _subjects(self) -> Ints:
        uses, worths, is_noun = self._voice.subjects
        least, most = (share * uses.sum() for share in _SHARES_OF_A_SUBJECT)
        tokens = self._voice.text_ids[
            is_noun & (worths > 0) & (uses > max(least, 3)) & (uses < most)
        ]
        words, grammar = self._material.words, self._material.grammar
        is_led_to = (words.pauses == RUNS_ON) & shifted(self._material.word_classes == 0, -1)
        is_led_to |= words.pauses_before >= COMMA  # as someone who is spoken to is
        leading = np.bincount(words.stems[is_led_to], minlength=len(grammar.counts))
        is_no_thing = self._prosody.is_english & (leading > _SHARE_OF_NO_THING * grammar.counts)
        return tokens[~(self._voice.is_name | is_no_thing).take(tokens)]  # type: ignore[no-any-return]

    def _merit_before(self, subject: list[int], random: "np.random.Generator") -> Floats:
        """A poem keeps to its subject, to one sentiment, and to either `thou` or `you`."""
        merits = _FOR_A_NAME * self._voice.is_name.astype(np.float32)
        if subject:
            merits += _FOR_A_RELATED_WORD * self._voice.topics.near(subject) * ~self._voice.is_name
            merits[subject] = _FOR_THE_SUBJECT + _FOR_A_RELATED_WORD
        words, own = self._material.words, self._voice.own_sentences
        of_word = merits.take(words.stems)
        of_word[self._material.clauses.agreement == random.integers(1, 3)] += _FOR_A_CHANGE_OF_TONE
        if self._groups.any() and own is None:
            groups = self._groups.take(words.sentences)
            of_word[groups != random.choice(groups)] += _FOR_A_CHANGE_OF_TONE
        if len(parts := self._voice.parts) > 1:  # each poem is mostly by one part of a mixture
            shares = np.array([part.share for part in parts])
            sentences = parts[random.choice(len(parts), p=shares / shares.sum())].sentences
            assert sentences is not None
            of_word[~sentences.take(words.sentences)] += _FOR_A_CHANGE_OF_TONE
        return np.append(0, of_word.cumsum(dtype=np.float64))


def _last_word(text: str) -> str:
    found = _LAST_WORD.search(text.lower().replace("’", "'"))
    return found[1] if found else text


def _after(opening: Opening, drafter: Drafter, count: int, random: "np.random.Generator") -> Drafts:
    return replace(drafter(count, random), opening=opening)


def _why_not(asked: Commission, has_written: bool) -> str:
    if asked.opening != FRESH:
        return f"the corpus has no way to finish {asked.opening.text!r} as a {asked.form}"
    if asked.rhyme is not None:
        return f"the corpus has too few lines that rhyme with {asked.rhyme!r} for a {asked.form}"
    if asked.about and not has_written:
        return (
            f"the corpus has too few phrases with that word that keep the metre of a {asked.form}"
        )
    another = "another" if has_written else "a"
    return f"the corpus has too few phrases that keep the metre to fill {another} {asked.form}"
