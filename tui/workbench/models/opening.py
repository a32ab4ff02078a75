"""From a recipe to a model: loaded from a file, found in the cache, or trained."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import lm
from corpora import Corpus, CorpusError
from lm.options import MAX_ORDER, OptionValues, listed_words
from lm.progress import Progress, silent
from tui.workbench.models.cache import CachedModels
from tui.workbench.models.recipe import Recipe, saved_model_path

if TYPE_CHECKING:
    from lm import Model
    from tui.workbench.models.cluster import Cluster

_BATCHES_IN_A_SAMPLE = 2
_BYTES_WORTH_A_SAMPLE = 30_000_000  # or any amount of Korean
_COUNTED_NGRAM = re.compile(rf"\S+(?: \S+){{0,{MAX_ORDER - 1}}}\t[1-9]\d*\s*")


@dataclass(frozen=True)
class Opened:
    model: "Model"
    notes: list[str]  # what the person should be told, a line each
    is_sample: bool = False


@dataclass
class Opener:
    """`progress` may raise to cancel. `for_writing` also builds and caches the index of the text,
    which the copy check needs. `on_sample` is given a quick model of part of a slow corpus."""

    progress: Progress = silent
    for_writing: bool = False
    on_sample: Callable[[Opened], None] | None = None
    use_cache: bool = True
    cluster: "Cluster | None" = None
    _notes: list[str] = field(default_factory=list)

    def open(self, recipe: Recipe) -> Opened:
        self._notes = []
        if recipe.vocabulary is not None:
            words = listed_words(recipe.lines(recipe.vocabulary, self._notes.append))
            recipe = replace(recipe, options=recipe.options | {"vocabulary": words})
        model = self._mixture(recipe) if recipe.is_mixture else self._whole(recipe)
        return Opened(model, list(dict.fromkeys([*self._notes, *model.notes])))

    def _mixture(self, recipe: Recipe) -> "Model":
        if len(recipe.sources) < 2:
            raise lm.OptionError("a mixture needs two sources or more: add one with --with")
        models: list[Model] = []
        options = recipe.options.copy()
        label, budget = options.pop("label", None), options.pop("max_ngrams", None)
        for source in recipe.sources:
            models.append(self._whole(replace(recipe, sources=(source,), options=options)))
            # Models can be mixed only if they cut text alike, so `auto` follows the first.
            recipe = recipe.following(models[0].tokenizer)
        if label:  # a source without labels counts whole, as in 70% Juliet and 30% my mail
            any_has = any(model.labels for model in models)
            for place, model in enumerate(models):
                if model.labels or not any_has:
                    models[place] = model.refit(label=label, progress=self.progress)
        sample = recipe.corpus(recipe.mix_on, self.progress) if recipe.mix_on else None
        self.progress("Mixing", 0, None)
        mixed = lm.mix(models, recipe.mix, sample=sample)
        if sample is not None:
            shares = zip(mixed.stats().weights, recipe.sources, strict=True)
            self._notes.append("learned " + ", ".join(f"{w:.1%} {name}" for w, name in shares))
        return mixed.refit(max_ngrams=budget, progress=self.progress)

    def _whole(self, recipe: Recipe) -> "Model":
        paths = {source: saved_model_path(source) for source in recipe.sources}
        if not any(paths.values()):
            return self._of_corpora(recipe)
        saved = {source: self._load(path, recipe) for source, path in paths.items() if path}
        first = next(iter(saved.values()))
        if recipe.counts and len(saved) == len(recipe.sources):
            raise lm.OptionError(f"--counts is for a list of n-grams, and {recipe.name} is a model")
        if len(recipe.sources) == 1:
            return first.refit(progress=self.progress, **recipe.options)
        counting = OptionValues(
            order=recipe.options.get("order", first.order),
            smoothing="mle",
            drop_shorter_than=first.options.drop_shorter_than if first.options else 0,
        )
        models: list[Model] = []
        for is_saved, sources in groupby(recipe.sources, saved.__contains__):
            if is_saved:
                models += [saved[source] for source in sources]
            else:
                part = recipe.following(first.tokenizer)
                models.append(
                    self._of_corpora(replace(part, sources=(*sources,), options=counting))
                )
        return lm.combine(models, like=first, progress=self.progress, **recipe.options)

    def _load(self, path: Path, recipe: Recipe) -> "Model":
        return lm.load(path, tokenizer=recipe.tokenizer, progress=self.progress)

    def _of_corpora(self, recipe: Recipe) -> "Model":
        if recipe.counts:
            return self._of_counts(recipe)
        options = lm.Options(**recipe.options)
        corpora = [recipe.corpus(source, self.progress) for source in recipe.sources]
        if any(corpus.is_piped for corpus in corpora):  # what is piped in was not meant to be kept
            return self._train(recipe, corpora, None)
        fingerprints = [corpus.fingerprint() for corpus in corpora] if self.use_cache else []
        cached = CachedModels(recipe.name, fingerprints, recipe.tokenizer)
        memo = cached.memo(str(corpus.paths[:1]) for corpus in corpora)
        if not self.use_cache:
            return self._train(recipe, corpora, memo)
        # What the cached model was asked for, and this recipe is not, must be taken away.
        asked = cast(OptionValues, dict.fromkeys(OptionValues.__annotations__) | recipe.options)
        model = cached.get(options)
        if model is not None and (model.is_indexed or not self.for_writing):
            self._notes += cached.notes
            return model.refit(**asked)
        with cached.locked(self.progress):
            if near := cached.get(options) or cached.nearest():
                self._notes += cached.notes
                model = near.refit(progress=self.progress, **asked)
            else:
                self._offer_sample(recipe, corpora)
                told = len(self._notes)
                model = self._train(recipe, corpora, memo)
                cached.notes = self._notes[told:]
                again = [recipe.corpus(source).fingerprint() for source in recipe.sources]
                if again != fingerprints:  # edited while it was being read
                    return model
            if self.for_writing:
                self.progress("Indexing", 0, None)
                model.build_index()
            self.progress("Caching", 0, None)
            if note := cached.put(model):
                self._notes.append(note)
        return model

    def _train(self, recipe: Recipe, corpora: Sequence[Corpus], memo: Path | None) -> "Model":
        model = lm.train(
            _OnCluster(corpora, cluster=self.cluster) if self.cluster else _Joined(corpora),
            tokenizer=recipe.tokenizer,
            progress=self.progress,
            executor=self.cluster,
            memo=memo,
            **recipe.options,
        )
        self._notes += [note for corpus in corpora for note in corpus.notes]
        self._notes += [
            f"{corpus.name} was read as text; if its lines are n-grams with counts, add --counts"
            for corpus in corpora
            if not recipe.column and _may_list_counts(recipe, corpus)
        ]
        self._notes += model.fit.text.notes if model.fit.text else ()
        return model

    def _of_counts(self, recipe: Recipe) -> "Model":
        if unused := recipe.given.keys() & {"split", "column", "layout"}:
            raise lm.OptionError(f"--{min(unused)} is for text, so it cannot go with --counts")
        files = (recipe.lines(source, self._notes.append) for source in recipe.sources)
        return lm.train(
            chain.from_iterable(files),
            counts=True,
            tokenizer=recipe.tokenizer,
            progress=self.progress,
            **recipe.options,
        )

    def _offer_sample(self, recipe: Recipe, corpora: Sequence[Corpus]) -> None:
        """Korean is cut at spaces here, so the sample need not wait for Java."""
        if self.on_sample is None:
            return
        size = sum(path.stat().st_size for corpus in corpora for path in corpus.paths)
        opening = list(islice(_Joined(corpora).batches(), _BATCHES_IN_A_SAMPLE))
        tokenizer = recipe.tokenizer
        if tokenizer == "auto" and opening:
            tokenizer = lm.choose_tokenizer(opening[0]["text"][:200].to_pylist())
        if tokenizer != "okt" and size < _BYTES_WORTH_A_SAMPLE:
            return
        with suppress(lm.LmError):  # say, a label that the sample lacks; the whole may have it
            sample = lm.train(
                _Joined(corpora, opening),
                tokenizer="words" if tokenizer == "okt" else tokenizer,
                progress=self.progress,
                **recipe.options,
            )
            note = f"a sample of {sample.stats().sentences:,} sentences, until the whole is ready"
            self.on_sample(Opened(sample, [note], is_sample=True))


def _may_list_counts(recipe: Recipe, corpus: Corpus) -> bool:
    """Short texts with a rating each look the same, so this cannot settle it."""
    try:
        lines = recipe.lines(str(corpus.paths[0]), lambda note: None) if corpus.paths else ()
        first = list(filter(None, islice(lines, 100)))
    except CorpusError:
        return False
    return bool(first) and all(map(_COUNTED_NGRAM.fullmatch, first))


@dataclass
class _Joined:
    """Several corpora as one, or just the batches that were already read from them."""

    corpora: Sequence[Corpus]
    only: list[Any] | None = None

    def batches(self) -> Iterator[Any]:
        return iter(self.only or chain.from_iterable(corpus.batches() for corpus in self.corpora))

    def __iter__(self) -> Iterator[str]:
        return (sentence for batch in self.batches() for sentence in batch["text"].to_pylist())


@dataclass(kw_only=True)
class _OnCluster(_Joined):
    cluster: "Cluster"

    def map_batches(self, function: Callable[[Any], Any]) -> Iterator[Any]:
        return self.cluster.map_batches(self.corpora, function)
