"""A model is freed as soon as it is dropped: its arrays are too large to wait for a collection."""

import gc
import weakref

import pytest

import lm
from tests.lm.oracle import random_corpus

USES = {
    "nothing": lambda model: None,
    "score": lambda model: [model.score("w1 w2") for _ in range(20)],
    "advance": lambda model: model.advance(model.start(), "w1"),
    "filter": lambda model: list(model.filter(["w1", "w2"], keep=0.5)),
    "evaluate": lambda model: model.evaluate().accuracy,
    "complete": lambda model: (model.warm_up(), model.complete("w1 w"), model.complete("w1 zw1")),
    "generate": lambda model: (model.generate(3, seed=1), model.generate(about="w1", seed=1)),
    "chat": lambda model: model.chat(seed=1).reply("w1 w2"),
    "find": lambda model: (model.find("w1"), model.explain("w1 w0")),
    "fix": lambda model: list(model.fix(["w1 ww0"])),
    "refit": lambda model: model.refit(order=2, max_ngrams=30).score("w1"),
}


@pytest.fixture
def no_collection():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("use", USES)
def test_a_dropped_model_is_freed_at_once(use, tmp_path, no_collection):
    model = lm.train(random_corpus(0))
    if list(USES).index(use) % 2:
        model.save(tmp_path / "m.quoth", keep_text=True)
        model = lm.load(tmp_path / "m.quoth")
    USES[use](model)
    fit = model.fit
    parts = (model, fit, fit.backoff, fit.backoff.trie, fit.codec, fit.codec.vocabulary, fit.text)
    references = list(map(weakref.ref, parts))
    del model, fit, parts
    assert [type(alive()).__name__ for alive in references if alive() is not None] == []
