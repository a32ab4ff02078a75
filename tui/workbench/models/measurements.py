"""A model's figures and charts: those that it knows at once, and those that take measuring."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from lm import LmError
from lm.progress import Progress
from tui.workbench.drawing import charts
from tui.workbench.drawing.lines import Drawing, Line, Span, bar, muted, paragraph, spread
from tui.workbench.text.figures import number, percent

if TYPE_CHECKING:
    from lm import Model

_PENDING = "…"
_ORDERS_CHARTED = 5
_CHANCES = " With no counts, each shows its last token's chance."
_NO_COUNTS = " An ARPA file does not say."


class Figure(NamedTuple):
    name: str
    value: str
    meaning: str
    share: float | None = None  # for a bar between the name and the value

    def draw(self, columns: int) -> list[Line]:
        name: Line = [muted(self.name)]
        if self.share is not None:
            name += [Span(" "), bar(self.share, max(columns - len(self.name) - 12, 0))]
        return [spread(name, [Span(self.value, "figure")], columns)]


class Chart(NamedTuple):
    title: str
    meaning: str
    draw: Drawing


class Measurements:
    def __init__(self, model: "Model") -> None:
        self._model = model
        self.stats = model.stats()
        self._held_out = self._unknown = self._training = _PENDING
        self.charts_are_wanted = False  # they take five more fits, so only once someone looks
        self._obstacle = ""  # why nothing could be held out
        self._drawings: dict[str, Drawing] = {}
        self._measuring, self._charting = threading.Lock(), threading.Lock()

    def figures(self) -> list[Figure]:
        stats, obstacle = self.stats, self._obstacle
        if stats.smoothing == "stupid-backoff":
            obstacle = " Stupid backoff gives scores, not probabilities, so it has none."
        unsaid = _NO_COUNTS * (stats.tokens is None)
        return [
            Figure("sentences", number(stats.sentences), "Sentences it learned from." + unsaid),
            Figure("tokens", number(stats.tokens), "Words and punctuation marks read." + unsaid),
            Figure("vocabulary", number(stats.vocabulary), "Different tokens: all it can say."),
            Figure(
                "held-out perplexity",
                self._held_out,
                "On text it never saw, it is as unsure as if choosing among this many words. "
                "Lower is better." + obstacle,
            ),
            Figure(
                "  unknown words",
                self._unknown,
                "The share of held-out tokens that training never met." + self._obstacle,
            ),
            Figure(
                "training perplexity",
                self._training,
                "The same on its own text. It flatters: remembering is not predicting." + obstacle,
            ),
            *(
                Figure(
                    f"{order}-grams",
                    number(count),
                    f"Different runs of {order} token{'s' * (order > 1)} in its table.",
                    count / max(stats.ngrams),
                )
                for order, count in enumerate(stats.ngrams, 1)
            ),
        ]

    def measure(self, progress: Progress) -> None:
        """The perplexities, which take a second fit without a tenth of the text."""
        with self._measuring:
            if self._training != _PENDING:
                return
            try:
                held_out = self._model.evaluate(progress=progress)
                self._held_out = number(held_out.perplexity, 1)
                self._unknown = percent(held_out.oov_rate)
            except LmError as error:
                self._held_out = self._unknown = number(None)
                self._obstacle = f" Not measured: {str(error).partition(':')[0]}."
            progress("Measuring", 0, None)
            training = self._model.evaluate_training().perplexity if self._model.has_text else None
            self._training = number(training, 1)

    def charts(self) -> list[Chart]:
        waiting = paragraph(muted("measuring…"))
        return [
            Chart(title, meaning, self._drawings.get(title, waiting))
            for title, meaning, _ in self._plans()
        ]

    def draw_charts(self, progress: Progress, on_each: Callable[[], None] = lambda: None) -> None:
        for title, _, make in reversed(self._plans()):  # the slow one last
            with self._charting:
                if title in self._drawings:
                    continue
                progress("Charting", 0, None)
                try:
                    self._drawings[title] = make(progress)
                except LmError as error:
                    reason = str(error).partition(":")[0]
                    self._drawings[title] = paragraph(muted(f"Not drawn: {reason}."))
            on_each()

    def _plans(self) -> list[tuple[str, str, Callable[[Progress], Drawing]]]:
        return [
            (
                "Perplexity by order",
                "Training keeps falling; held-out stops. The gap is overfitting.",
                self._curve,
            ),
            (
                "Zipf curve",
                "Count by rank, log-log: a few words are everywhere, most are rare.",
                lambda _: self._zipf(),
            ),
            (
                f"Most frequent {self.stats.order}-grams",
                "<s> opens a sentence, </s> ends it." + _CHANCES * (self.stats.tokens is None),
                lambda _: most_frequent(self._model, self.stats.order, 8),
            ),
            (
                "N-grams by order",
                "Longer runs repeat less, so there are more different ones.",
                lambda _: self._sizes(),
            ),
        ]

    def _curve(self, progress: Progress) -> Drawing:
        if self.stats.smoothing == "stupid-backoff":
            raise LmError("stupid backoff has no perplexity")
        orders = range(1, max(self.stats.order, _ORDERS_CHARTED) + 1)
        found = self._model.compare(orders, [self.stats.smoothing], progress=progress)
        return charts.perplexity_by_order(
            [
                charts.OrderResult(one.order, one.training.perplexity, one.held_out.perplexity)
                for one in found
            ]
        )

    def _zipf(self) -> Drawing:
        counts = self._model.word_counts()
        if counts is None or not len(counts):
            raise LmError("this model holds no counts")
        return charts.zipf(counts.tolist())

    def _sizes(self) -> Drawing:
        sizes = enumerate(self.stats.ngrams, 1)
        return charts.bars([charts.Bar(f"{n}-grams", size, number(size)) for n, size in sizes])


def most_frequent(model: "Model", order: int, count: int) -> Drawing:
    """Without counts, as in an ARPA file, each has its last token's probability."""
    rows = []
    for ngram in model.ngrams(order, count):
        size = 10**ngram.log10 if ngram.count is None else ngram.count
        figure = percent(size) if ngram.count is None else number(size)
        rows.append(charts.Bar(charts.spelled(ngram.tokens), size, figure))
    return charts.bars(rows)
