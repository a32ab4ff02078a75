"""What answers one model's queries: its completer, voice, poet and so on, joined to each other.

Most are built, and even imported, only when first needed.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lm import prompts, training
from lm.completion.blend import blended
from lm.completion.completer import Completer
from lm.errors import LmError
from lm.fit import Fit
from lm.index.provenance import Provenance
from lm.progress import Progress, silent
from lm.writing.drafts import FRESH, Opening
from lm.writing.lines import generate
from lm.writing.steering import Steering, random_numbers
from lm.writing.voice import Voice
from lm.writing.walks import Phrases

if TYPE_CHECKING:
    from lm.chat.replier import Replier
    from lm.chat.scene import Player
    from lm.classifying.classifier import Classifier
    from lm.fixing.fixer import Fixer
    from lm.verse.poet import Poet


class Engines:
    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self.voice = Voice(fit)
        self._classifiers: dict[str | None, Classifier] = {}

    @cached_property
    def poet(self) -> "Poet":
        from lm.verse.poet import Poet

        return Poet(self.voice)

    @cached_property
    def replier(self) -> "Replier":
        from lm.chat.replier import Replier

        return Replier(self.voice, self.completer.reader.tokenize)

    @cached_property
    def completer(self) -> Completer:
        return Completer(self._fit)

    @cached_property
    def blended_fit(self) -> Fit:
        return blended(self._fit)

    @cached_property
    def fixer(self) -> "Fixer":
        from lm.fixing.fixer import Fixer

        return Fixer(self._fit)

    def provenance(self) -> Provenance:
        if self._fit.text is None:
            raise LmError("this model does not hold its training text: save it with --keep-text")
        return Provenance(self.voice.index)

    def classifier(self, by: str | None, progress: Progress) -> "Classifier":
        from lm.classifying.classifier import Classifier
        from lm.classifying.examples import Examples

        if by not in self._classifiers:
            self._classifiers[by] = Classifier(Examples.of_text(self._fit.text, by), progress)
        return self._classifiers[by]

    def build_index(self) -> None:
        if self._fit.text is not None:
            _ = self.voice.index
        _ = self.completer

    def warm_up(self) -> None:
        self._fit.backoff.stepper.build_tables()
        self.completer.warm_up()
        self.voice.warm_up()
        self.replier.warm_up()

    # What one engine needs from another

    def opening(self, prefix: str) -> Opening:
        return prompts.opening_of(prefix, self.completer) if prefix else FRESH

    def verse_opening(self, prefix: str) -> Opening:
        """After a sentence's end the line of verse goes on, as after a semicolon."""
        opening = self.opening(prefix)
        if not prefix.rstrip().endswith((".", "?", "!")):
            return opening
        return opening._replace(history=self.opening(prefix.rstrip(".?! ") + ";").history)

    def subject(self, about: str | None) -> Phrases:
        return () if about is None else prompts.subject_of(about, self.completer, self.voice.has)

    def players(
        self, labels: Sequence[str], about: str | None, progress: Progress
    ) -> "list[Player]":
        """For a scene, each with a model of its own label."""
        from lm.chat.scene import Player

        whole = self._fit
        if whole.text is None or whole.options is None:
            raise LmError(
                "a scene needs one corpus with its text: a mixture or a saved model has no speakers"
            )
        self.subject(about)  # refuses one that the whole model lacks
        players = []
        for label in labels:
            name = whole.text.labels.name_of(label)
            fit = training.refit(whole, training.changed_options(whole, {"label": label}), progress)
            speaker = self if fit is whole else Engines(fit)
            known = about if about and all(map(fit.decoder.knows, about.split())) else None
            players.append(Player(name, speaker.replier, speaker.subject(known)))
        return players

    def typical_sentences(self, most: int) -> list[str]:
        """From the text or, where that was not kept, generated."""
        if self._fit.text is not None:
            return self._fit.text.sample(most)
        count, steering = min(most, self._fit.sentences or most), Steering(allow_copies=True)
        written = generate(self.voice, count, FRESH, (), steering, random_numbers(0), silent)
        return [one.text for one in written]
