"""What one model can write with: its sources, and the rules that hold for all that it writes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lm.arrays import Ints, Mask
from lm.errors import OptionError
from lm.fit import Fit
from lm.grammar.english_words import Role, listed_roles
from lm.grammar.words import Marks, Words
from lm.index.copies import NearCopies
from lm.index.suffix_array import TextIndex
from lm.ragged import Ragged
from lm.text.avoiding import avoider
from lm.text.structure import TURN
from lm.text.text import Text
from lm.text.vocabulary import END, UNKNOWN
from lm.training import chosen_sentences
from lm.writing import rules
from lm.writing.addresses import OwnAddresses
from lm.writing.drafts import FRESH, Drafter, Drafts, Opening, Sentence, Source
from lm.writing.finishing import Finisher
from lm.writing.material import material_of
from lm.writing.prefixes import words_typed
from lm.writing.seams import Joint
from lm.writing.splices import Part, Splicer
from lm.writing.steering import Steering
from lm.writing.subjects import Subjects, subjects_of
from lm.writing.topics import Topics
from lm.writing.walks import Phrases, Walker
from lm.writing.writer import Brief, Line, Rule

_LEAST_SHARE_IN_VOICE = 0.5


class Voice:
    """Tokens come in as the model numbers them. Drafts number them as its text does, if it has
    one, since a model of one label may know fewer words."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._walker = Walker(fit)

    # What it is made of

    @cached_property
    def index(self) -> TextIndex:
        assert self.fit.text is not None
        return TextIndex(self.fit.text)

    def has(self, tokens: Sequence[int]) -> bool:
        """Whether the corpus has these tokens in a row, as far as that can be told."""
        if self.fit.text is not None:
            words = [token for token in tokens if self.fit.codec.is_word[token]]
            return len(self.index.occurrences(self.text_ids.take(words))) > 0
        trie = self.fit.backoff.trie
        windows = sliding_window_view(np.array(tokens), min(len(tokens), trie.order))
        return bool((trie.find_rows(windows) >= 0).all())

    @cached_property
    def parts(self) -> list[Part]:
        """Empty if it is not known which sentences are the voice's own."""
        return _parts(self.fit)

    @cached_property
    def has_turns(self) -> bool:
        return self.fit.text is not None and bool((self.fit.text.structure.opens == TURN).any())

    @property
    def is_plain(self) -> bool:
        """Whether its lines are samples of the very model that was asked for."""
        return self.fit.is_chosen

    @cached_property
    def own_sentences(self) -> Mask | None:
        """None for all."""
        chosen = [part.sentences for part in self.parts if part.sentences is not None]
        return np.any(chosen, axis=0) if chosen else None

    @cached_property
    def finisher(self) -> Finisher:
        text, own = self.fit.text, self.own_sentences
        if text is None:
            return Finisher(self.fit.codec, None, _ends_with_marks(self.fit))
        codec = text.codec if own is None else text.codec_for(own)
        return Finisher(codec, text.cases, _ends_with_marks(self.fit))

    @cached_property
    def splicer(self) -> Splicer | None:
        if self.fit.text is None or not self.parts:
            return None
        is_known = self.model_ids != UNKNOWN
        return Splicer(material_of(self.fit.text), self.parts, is_known)

    @cached_property
    def text_ids(self) -> Ints:
        """For each token of the model."""
        return (self.fit.text or self.fit).codec.vocabulary.translate(self.fit.codec.vocabulary)

    @cached_property
    def model_ids(self) -> Ints:
        """For each token of a draft."""
        return self.fit.codec.vocabulary.translate(self.finisher.codec.vocabulary)

    @cached_property
    def subjects(self) -> Subjects:
        found = subjects_of(self.fit.codec, self.fit.backoff)
        return found._replace(worths=found.worths * ~self.fit.address_parts)

    @cached_property
    def topics(self) -> Topics:
        assert self.splicer is not None
        return Topics(self.splicer.material, self.own_sentences)

    @cached_property
    def is_name(self) -> Mask:
        """For each token of a draft: it has a capital in mid-sentence, and is not `I`."""
        codec = self.finisher.codec
        found = np.zeros(len(codec.vocabulary), np.bool_)
        found[codec.capitals.tokens_in(codec.vocabulary)[codec.capitals.usual]] = True
        return found & (listed_roles(codec) == Role.OTHER)  # type: ignore[no-any-return]

    def warm_up(self) -> None:
        if not self.is_plain and self.splicer:
            self.splicer.seams(Joint.CLAUSE, addresses=False)
            _ = self._near_copies

    # Briefs

    def brief(self, steering: Steering, opening: Opening = FRESH, about: Phrases = ()) -> Brief:
        """For one sentence, as well as it can be written."""
        brief = self.brief_for(self._sources(opening, about, steering), steering)
        if steering.beam is not None:  # the likeliest sentence usually is a copy, and it stays
            return replace(brief, wanted=(), polish=())
        splicer = self.splicer_for(steering)
        if splicer and len(opening.history) > 1:
            material = splicer.material
            asks = material.grammar.asks(words_typed(material, self.in_text(opening)))
            if asks is not None:
                mark = rules.ends_with_a_question_mark(material.marks.asks, asks)
                return replace(brief, wanted=[*brief.wanted, mark])
        return brief

    def brief_for(self, sources: Iterator[Source] | Sequence[Source], steering: Steering) -> Brief:
        """With the rules that the steering calls for."""
        finisher, codec = self.finisher, self.finisher.codec
        required: list[Rule] = []
        if (steering.min_words, steering.max_words) != (1, None):
            required.append(rules.length_within(codec, steering))
        if steering.allow_addresses:
            only = self._own_addresses.only
            sources = (source._replace(draft=only(source.draft)) for source in sources)
        else:
            required.append(rules.no_address(codec))
        if (most := steering.max_chars) is not None:
            required.append(rules.of_text(finisher, lambda text: len(text) <= most))
        if steering.avoid:
            holds_one = avoider(steering.avoid)
            required.append(rules.of_text(finisher, lambda text: not holds_one(text), False))
        wanted = [rules.has_ended, *[rules.for_walks(self._is_in_voice)] * self._leans]
        if steering.allow_copies:  # then a walk is the model's own, long sentences and all
            return Brief(sources, finisher, required, wanted, allow_repeats=True)
        if self.fit.text is not None:
            wanted.append(rules.not_copied(self.index))
        if self.splicer_for(steering):
            wanted.append(self._is_no_near_copy)
        polish = [
            rules.not_rambling(codec, steering),
            rules.not_choppy(finisher, self._pauses_a_word),
            finisher.needs_no_mending,
            *[rules.no_phrase_twice] * (self.splicer_for(steering) is not None),
        ]
        return Brief(sources, finisher, required, wanted, polish)

    def sentences(self, lines: list[Line], steering: Steering) -> list[Sentence]:
        if steering.allow_copies or self.fit.text is None:
            return [Sentence(line.text, None) for line in lines]
        is_new = rules.not_copied(self.index)
        was_checked = steering.beam is None
        return [
            Sentence(line.text, (line.is_flawed or not was_checked) and not is_new(line.draft)[0])
            for line in lines
        ]

    def splicer_for(self, steering: Steering) -> Splicer | None:
        return None if self.is_plain or steering.picks_tokens else self.splicer

    def _sources(self, opening: Opening, about: Phrases, steering: Steering) -> Iterator[Source]:
        in_text = self.in_text(opening)
        if splicer := self.splicer_for(steering):
            phrases = [self.text_ids.take(phrase).tolist() for phrase in about]
            mentions = splicer.material.mentions(phrases) if about else None
            yield from splicer.sources(in_text, mentions, steering)
        # The likeliest walks of a mixture are all in its smallest part.
        is_plain = self.is_plain or self.fit.method == "mixture"
        is_plain = is_plain or steering.picks_tokens or steering.allow_copies
        for source in self._walker.sources(opening, about, steering, is_plain):
            yield source._replace(draft=self._renumbered(source.draft, in_text))

    def in_text(self, opening: Opening) -> Opening:
        return opening._replace(history=tuple(self.text_ids.take(opening.history).tolist()))

    def _renumbered(self, drafter: Drafter, opening: Opening) -> Drafter:
        def draft(count: int, random: "np.random.Generator") -> Drafts:
            drafts = drafter(count, random)
            tokens = Ragged(self.text_ids.take(drafts.tokens.values), drafts.tokens.bounds)
            return replace(drafts, tokens=tokens, opening=opening)

        return draft

    # Rules that depend on the voice

    @cached_property
    def _own_addresses(self) -> OwnAddresses:
        if self.fit.text is None:
            raise OptionError(
                "only the text shows which addresses are its own: save the model with --keep-text"
            )
        own = self.own_sentences
        return OwnAddresses(self.fit.text, own)

    @cached_property
    def _near_copies(self) -> tuple[NearCopies, Marks]:
        assert self.splicer is not None
        material = self.splicer.material
        return NearCopies(material.words.by_sentence()), material.marks

    def _is_no_near_copy(self, drafts: Drafts) -> Mask:
        near_copies, marks = self._near_copies
        return ~near_copies.among(Words.of(drafts.whole().closed(), marks).by_sentence())

    @cached_property
    def _leans(self) -> bool:
        """A small label's model has n-grams that the label itself never used."""
        trie = self.fit.backoff.trie
        return trie.counts is not None and trie.order > 1 and not trie.counts[trie.level(2)].all()

    def has_only_own_words(self, drafts: Drafts) -> Mask:
        is_borrowed = self.subjects.uses.take(self.model_ids.take(drafts.tokens.values)) == 0
        return drafts.tokens.sums(is_borrowed) == 0  # type: ignore[no-any-return]

    def _is_in_voice(self, drafts: Drafts) -> Mask:
        """Enough of its pairs of tokens are the label's own."""
        trie, tokens = self.fit.backoff.trie, drafts.tokens
        assert trie.counts is not None
        ids = self.model_ids.take(tokens.values)
        nodes = trie.find(2, np.roll(ids, 1), ids)
        is_own = (nodes >= 0) & (trie.counts.take(nodes) > 0)
        is_own[tokens.bounds[:-1]] = False
        return tokens.sums(is_own) >= _LEAST_SHARE_IN_VOICE * np.maximum(tokens.lengths - 1, 1)

    @cached_property
    def _pauses_a_word(self) -> float:
        trie = self.fit.backoff.trie
        if trie.counts is None:
            return 1.0
        counts = trie.counts[trie.level(1)]
        pauses = counts[self.finisher.is_pause.take(self.text_ids)].sum()
        return int(pauses) / max(int(counts[self.fit.codec.begins_word].sum()), 1)


def _parts(fit: Fit) -> list[Part]:
    if fit.text is None:
        return []
    if fit.options is not None:
        return [Part(chosen_sentences(fit.text, fit.options))]
    # A mixture's text has each of its parts' texts once, in order.
    found: list[Part] = []
    texts: list[Text] = []
    for part, weight in zip(fit.parts, fit.weights, strict=False):
        if part.text is None or not (inner := _parts(part)):
            return []
        if not any(map(part.text.has_sentences_of, texts)):
            texts.append(part.text)
        number = list(map(part.text.has_sentences_of, texts)).index(True)
        first = sum(map(len, texts[:number]))
        for sentences, share in inner if weight else ():
            own = np.zeros(len(fit.text), np.bool_)
            own[first : first + len(part.text)] = True if sentences is None else sentences
            found.append(Part(own, weight * share))
    return found


def _ends_with_marks(fit: Fit) -> bool:
    trie = fit.backoff.trie
    if trie.counts is None or trie.order == 1:
        return False
    endings = trie.level_bounds[1] + (trie.words[trie.level(2)] == END).nonzero()[0]
    bare = trie.counts[endings] @ fit.codec.is_word[trie.parents[endings]]
    return bool(10 * bare < trie.counts[endings].sum())
