import lm

LINES = ["the red fox ran home", "the old dog ran off", "a red dog sat"]


def test_a_model_remembers_whether_its_order_or_smoothing_was_asked_for(tmp_path):
    plain, asked = lm.train(LINES, min_count=1), lm.train(LINES, order=3)
    assert (plain.fit.is_chosen, asked.fit.is_chosen) == (False, True)
    assert plain.options == asked.options
    assert plain.refit(order=3).fit.backoff is plain.fit.backoff
    both = asked.refit(smoothing="kneser-ney")
    assert both.refit(order=None).fit.is_chosen
    assert not both.refit(order=None, smoothing=None).fit.is_chosen
    assert not lm.train(LINES, order=2).refit(order=None).fit.is_chosen
    assert lm.train(LINES, k=2).fit.is_chosen
    for model in (plain, asked):
        model.save(tmp_path / "m.quoth")
        made = [
            lm.load(tmp_path / "m.quoth"),
            model.refit(prune=(0, 1)),
            model.add(["a cat sat"]),
            lm.combine([model, plain]),
            lm.mix([plain, model], [1, 1]),
        ]
        assert {other.fit.is_chosen for other in made} == {model.fit.is_chosen}


def test_a_mixture_holds_each_text_once():
    model, other = lm.train(LINES), lm.train(["a cat sat"])
    mixed = lm.mix([model, lm.train(LINES, order=2), other], [1, 1, 1])
    assert len(mixed.fit.text) == 4
    assert mixed.find("red fox").count == 1
