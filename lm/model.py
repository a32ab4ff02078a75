"""The model as callers see it. Each method checks its arguments and hands the work on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from lm import combining, training
from lm.arrays import Ints
from lm.completion.completer import Completion
from lm.completion.recent import RecentWords
from lm.engines import Engines
from lm.files.storing import Target, pickled, save_fit
from lm.fit import Fit
from lm.index.provenance import Found, Run
from lm.measures import evaluation, scores, tables
from lm.measures.evaluation import Comparison, Evaluation
from lm.measures.keystrokes import Keystrokes, count_keystrokes
from lm.measures.probability import phrase_probability
from lm.measures.scores import Scores, TokenScore
from lm.measures.tables import Ngram, Stats
from lm.ngrams.stepping import State
from lm.options import MAX_COMPLETIONS, SMOOTHINGS, Options, OptionValues, check_choice, check_range
from lm.progress import Progress, silent
from lm.text.labels import Labels
from lm.text.reading import read_text
from lm.text.text import Text
from lm.verse import FORMS
from lm.writing.drafts import Sentence
from lm.writing.lines import generate
from lm.writing.steering import Steering, SteeringValues, random_numbers

if TYPE_CHECKING:  # these are imported on first use, to keep them out of every start
    from lm.chat.conversation import Chat
    from lm.chat.scene import Speech
    from lm.classifying.accuracy import Accuracy
    from lm.classifying.classifier import Classification, Classifier, Pull
    from lm.fixing.edits import Fixed
    from lm.verse.scanning import Scansion

_SENTENCES_TO_TYPE = 500
MAX_TURNS = 1000
MAX_POEMS = 1000


class Model:
    """An n-gram model. It never changes, so threads can share it."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._engines = Engines(fit)

    def __repr__(self) -> str:
        return f"<Model of order {self.order}, {self.fit.method}, {self.tokenizer} tokenizer>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, pickled(self.fit)

    @property
    def order(self) -> int:
        return self.fit.backoff.trie.order

    @property
    def tokenizer(self) -> str:
        return self.fit.codec.tokenizer.name

    @property
    def options(self) -> Options | None:
        """What it was trained with; None for a mixture or an ARPA file."""
        return self.fit.options

    @property
    def notes(self) -> list[str]:
        """What a person should know about how the training went."""
        return list(self.fit.notes)

    @property
    def has_text(self) -> bool:
        """Whether it can check for copies, find phrases and hold text out."""
        return self.fit.text is not None

    @property
    def labels(self) -> dict[str, int]:
        """The corpus's labels with their numbers of sentences, the most first."""
        return {} if self.fit.text is None else self.fit.text.labels.counts()

    @property
    def labels_by_column(self) -> dict[str, dict[str, int]]:
        """The same under each kind of label, such as `speaker` and `play`."""
        columns = {} if self.fit.text is None else self.fit.text.labels.columns
        return {title: Labels({title: column}).counts() for title, column in columns.items()}

    @property
    def has_turns(self) -> bool:
        """Whether its text shows who answered whom."""
        return self._engines.voice.has_turns

    @property
    def size(self) -> int:
        """Roughly the bytes that it takes, with its text and indexes."""
        return 24 * len(self.fit.backoff.trie) + (
            8 * len(self.fit.text.ids) if self.fit.text else 0
        )

    # Scoring

    def probability(self, word: str, given: str | None = None, *, at_start: bool = False) -> float:
        """P(word | given), in mid-sentence unless `at_start`. `given=""` is a sentence's start."""
        return phrase_probability(self.fit, word, given or "", at_start or given == "")

    def score(
        self, lines: Iterable[str], *, start: bool = True, end: bool = True, blend: bool = False
    ) -> Scores:
        """Without `start` a line begins in mid-sentence, and without `end` it is left open.
        `blend` scores as completion predicts, which is better and far slower."""
        return scores.score_lines(self.blended_fit if blend else self.fit, lines, start, end)

    def score_tokens(
        self, lines: Iterable[str], *, start: bool = True, end: bool = True
    ) -> list[list[TokenScore]]:
        return scores.score_tokens(self.fit, _as_list(lines), start, end)

    def rank(
        self, lines: Iterable[str], *, start: bool = True, end: bool = True
    ) -> list[scores.Ranked]:
        """Alternative sentences, the likeliest first."""
        return scores.rank(self.fit, _as_list(lines), start, end)

    def start(self, *, in_sentence: bool = False) -> State:
        """The state at a sentence's start or, `in_sentence`, with no words known before it."""
        return self.fit.decoder.start(in_sentence)

    def advance(self, state: State, word: str) -> tuple[float, State]:
        """The log10 probability of a word as a person writes it, and the state after it."""
        return self.fit.decoder.advance(state, word)

    def end(self, state: State) -> float:
        """The log10 probability that the sentence ends here."""
        return self.fit.decoder.end(state)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.fit.decoder.knows(word)

    def filter(
        self,
        documents: Iterable[str],
        *,
        max_perplexity: float | None = None,
        keep: float | None = None,
        against: "Model | None" = None,
    ) -> Iterator[str]:
        """Those up to a perplexity, or the best share, in their order. Each is scored line by line.
        `against` a general model, a perplexity is divided by that model's."""
        from lm.filtering import Sieve

        general = None if against is None else against.fit
        return Sieve(self.fit, max_perplexity, keep, general).lines(documents)

    def perplexity(self, lines: Iterable[str]) -> float | None:
        return self.score(lines).perplexity

    def tokenize(self, lines: Iterable[str]) -> list[list[str]]:
        """Each line's tokens, as an exported model spells them."""
        return self.fit.codec.token_names(_as_list(lines))

    def evaluate(
        self, sentences: Iterable[str] | None = None, *, progress: Progress = silent
    ) -> Evaluation:
        """On these sentences, or else by training again without a tenth of the corpus."""
        if sentences is None:
            return Evaluation(*evaluation.fit_without_held_out(self.fit, progress))
        return Evaluation(self.fit, self.read(sentences, progress))

    def evaluate_training(self) -> Evaluation:
        """On the text that it learned from, which flatters it."""
        return Evaluation(self.fit, evaluation.own_text(self.fit))

    def compare(
        self,
        orders: Sequence[int] = (1, 2, 3, 4),
        smoothings: Sequence[str] = SMOOTHINGS,
        sentences: Iterable[str] | None = None,
        *,
        progress: Progress = silent,
    ) -> Iterator[Comparison]:
        test = None if sentences is None else self.read(sentences, progress)
        return evaluation.compare(self.fit, orders, smoothings, test, progress)

    def keystrokes(
        self,
        sentences: Iterable[str] | None = None,
        *,
        learn: bool = False,
        progress: Progress = silent,
    ) -> Keystrokes:
        """Types these sentences, or else a sample of held-out ones, with completion's help."""
        if sentences is not None:
            return count_keystrokes(self._engines.completer, sentences, learn, progress)
        fit, held_out = evaluation.fit_without_held_out(self.fit, progress)
        typed = held_out.sample(_SENTENCES_TO_TYPE)
        return Model(fit).keystrokes(typed, learn=learn, progress=progress)

    # Completing and writing

    def complete(
        self, text: str, k: int = 5, *, recent: RecentWords | None = None
    ) -> list[Completion]:
        """The likeliest next words, or ways to finish a half-typed one."""
        check_range("k", k, 1, MAX_COMPLETIONS)
        return self._engines.completer.complete(text, k, recent)

    def ghost(self, text: str, *, recent: RecentWords | None = None) -> str:
        """Text to append: the best completion, run on to a phrase while the model is confident."""
        return self._engines.completer.ghost(text, recent)

    def generate(
        self,
        n: int = 1,
        *,
        prefix: str = "",
        about: str | None = None,
        seed: int | None = None,
        progress: Progress = silent,
        **steering: Unpack[SteeringValues],
    ) -> list[Sentence]:
        """`n` lines. The other keywords are the fields of `Steering`."""
        checked, random = Steering(**steering), random_numbers(seed)
        opening, subject = self._engines.opening(prefix), self._engines.subject(about)
        return generate(self._engines.voice, n, opening, subject, checked, random, progress)

    def chat(
        self,
        seed: int | None = None,
        *,
        about: str | None = None,
        **steering: Unpack[SteeringValues],
    ) -> "Chat":
        """A conversation: call its `reply(message)`."""
        from lm.chat.conversation import Chat

        return Chat(
            self._engines.replier,
            Steering(**steering),
            random_numbers(seed),
            self._engines.subject(about),
        )

    def scene(
        self,
        first: str,
        second: str,
        turns: int = 6,
        *,
        about: str | None = None,
        seed: int | None = None,
        progress: Progress = silent,
        **steering: Unpack[SteeringValues],
    ) -> "list[Speech]":
        """Two of the corpus's labels answer each other."""
        from lm.chat.scene import play

        check_range("the number of turns", turns, 1, MAX_TURNS)
        checked, random = Steering(**steering), random_numbers(seed)
        players = self._engines.players((first, second), about, progress)
        return play(players, turns, checked, random, progress)

    def verse(
        self,
        n: int = 1,
        form: str = "line",
        *,
        prefix: str = "",
        about: str | None = None,
        rhyme: str | None = None,
        seed: int | None = None,
        avoid: Sequence[str] = (),
        progress: Progress = silent,
    ) -> list[Sentence]:
        """`n` poems, each with its lines joined by newlines. The first line starts with `prefix`,
        and rhymes with the last word of `rhyme`."""
        from lm.verse.poet import Commission

        check_choice("form", form, FORMS)
        check_range("the number of poems", n, 0, MAX_POEMS)
        opening, subject = self._engines.verse_opening(prefix), self._engines.subject(about)
        asked = Commission(form, opening, subject, rhyme, Steering(avoid=avoid))
        return self._engines.poet.write(n, asked, random_numbers(seed), progress)

    def scan(self, line: str) -> "Scansion":
        """The stresses of any English line, and whether it is iambic pentameter."""
        from lm.verse.scanning import scan

        return scan(line)

    @property
    def is_plain(self) -> bool:
        """Whether it samples its n-grams as they are, since an order or a smoothing was chosen."""
        return self._engines.voice.is_plain

    def find(self, phrase: str, limit: int = 20) -> Found:
        check_range("the number of places to show", limit, 0, MAX_COMPLETIONS)
        label = self.options.label if self.options else None
        return self._engines.provenance().find(phrase, limit, label)

    def explain(self, sentence: str) -> list[Run]:
        """The longest runs of the corpus that a sentence is stitched from."""
        return self._engines.provenance().explain(sentence, self._engines.completer.reader.tokenize)

    # Fixing and classifying

    def fix(self, lines: Iterable[str], *, progress: Progress = silent) -> "list[Fixed]":
        """Each line with its slips and its spacing corrected, and nothing else changed."""
        return self._engines.fixer.fix(lines, self._engines.typical_sentences, progress)

    def classify(
        self, lines: Iterable[str], *, by: str | None = None, progress: Progress = silent
    ) -> "list[Classification]":
        """Each line's likeliest label. `by` names the kind, where the corpus has several."""
        return self.classifier(by, progress).classify(lines)

    def pulls(self, line: str, *, by: str | None = None) -> "list[Pull]":
        """Which way each word pulled the line's classification."""
        return self.classifier(by).pulls(line)

    def classifier(self, by: str | None = None, progress: Progress = silent) -> "Classifier":
        """Learned when first asked for, which takes seconds on a large corpus."""
        return self._engines.classifier(by, progress)

    def label_accuracy(
        self,
        sentences: Iterable[str] | None = None,
        *,
        by: str | None = None,
        progress: Progress = silent,
    ) -> "Accuracy | None":
        """Of `classify`, on a labelled corpus or else on a held-out tenth. None without labels."""
        from lm.classifying.accuracy import label_accuracy

        return label_accuracy(self.fit.text, sentences, by, progress)

    # Looking inside

    def stats(self) -> Stats:
        return tables.stats(self.fit)

    def describe_weights(self) -> str:
        """The weights of an interpolation or a mixture; empty for other models."""
        return tables.describe_weights(self.fit)

    def ngrams(self, order: int | None = None, top: int | None = None) -> Iterator[Ngram]:
        """The most frequent first."""
        return tables.most_frequent(self.fit, self.order if order is None else order, top)

    def sentence_ngrams(self, sentence: str, order: int | None = None) -> list[Ngram]:
        return tables.of_sentence(self.fit, sentence, self.order if order is None else order)

    def continuations(self, context: Sequence[str] = (), top: int = 20) -> list[Ngram]:
        """The children of one node of the trie. The context is tokens, as `Ngram` spells them."""
        return tables.continuations(self.fit, list(context), top)

    def ngram(self, tokens: Sequence[str]) -> Ngram | None:
        """One node of the trie, or None if the model does not have these tokens in a row."""
        return tables.of_tokens(self.fit, list(tokens))

    def word_counts(self) -> Ints | None:
        return tables.word_counts(self.fit)

    # Other models from this one

    def refit(self, *, progress: Progress = silent, **changes: Unpack[OptionValues]) -> "Model":
        """With other options. Another smoothing or a lower order needs only the counts."""
        fit = training.refit(self.fit, training.changed_options(self.fit, changes), progress)
        return self if fit is self.fit else Model(fit)

    def only_label(self, *, progress: Progress = silent) -> "Model":
        """A labelled model keeps the whole corpus to fall back on. This one is fit to share."""
        fit = combining.only_label(self.fit, progress)
        return self if fit is self.fit else Model(fit)

    def add(self, sentences: Iterable[str], *, progress: Progress = silent) -> "Model":
        """As if these sentences had been in its training text."""
        sources: list[Fit | Text] = [self.fit, self.read(sentences, progress)]
        return Model(combining.add_up(sources, training.changed_options(self.fit, {}), progress))

    def read(self, sentences: Iterable[str], progress: Progress = silent) -> Text:
        return read_text(sentences, self.tokenizer, progress=progress)

    def save(
        self,
        path: Target,
        *,
        keep_text: bool = False,
        compact: bool = False,
        progress: Progress = silent,
    ) -> list[str]:
        """As ARPA if the name ends in .arpa, .lm or .gz, or if `path` is a stream of bytes.
        It replaces no file but a model. Returns what a person should know about the file."""
        return save_fit(self.fit, path, keep_text, compact, progress)

    # The indexes, each built when first needed

    @property
    def is_indexed(self) -> bool:
        return self.fit.text is None or "suffix_array" in self.fit.text.indexes

    def build_index(self) -> None:
        """Builds the index of the text now, so that `save(keep_text=True)` stores it too."""
        self._engines.build_index()

    def warm_up(self) -> None:
        """Builds what typing needs now, so that no keystroke has to wait for it."""
        self._engines.warm_up()

    @property
    def blended_fit(self) -> Fit:
        return self._engines.blended_fit


def _unpickled(make: Callable[..., Fit], arguments: tuple[Any, ...]) -> Model:
    return Model(make(*arguments))


def _as_list(lines: Iterable[str]) -> list[str]:
    return [lines] if isinstance(lines, str) else list(lines)
