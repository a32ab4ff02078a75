"""The commands that measure a model: eval and compare."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from lm.options import SMOOTHINGS
from tui.cli import output
from tui.cli.applying import by_option
from tui.cli.command import command
from tui.cli.parameters import (
    CommaSeparated,
    check_one_standard_input,
    json_flag,
    open_model,
    takes_source,
)
from tui.cli.scoring import for_the_sources
from tui.workbench.models.recipe import Recipe
from tui.workbench.text.figures import counted, number, percent

if TYPE_CHECKING:
    from corpora import Corpus
    from lm import Model
    from lm.classifying.accuracy import Accuracy
    from lm.measures.evaluation import Evaluation

_MAIN_FIGURES = ("perplexity", "perplexity_known", "oov_rate", "tokens", "zero_sentences")
_file_argument = click.argument("file", required=False, type=click.Path(readable=False))


@command("eval", "quoth eval romeo", "quoth eval romeo --order 2 --training")
@takes_source()
@_file_argument
@click.option("--training", is_flag=True, help="Evaluate on the training text itself.")
@click.option("--keystrokes", is_flag=True, help="Report the keys that completion saves.")
@click.option("--learn", is_flag=True, help="With --keystrokes: favour words already typed.")
@click.option("--base", type=click.Choice(["2", "10"]), help="Of the cross-entropy. Default: 2.")
@click.option("--blend", is_flag=True, help="Also the perplexity of completion's blend. Slow.")
@by_option
@json_flag
def evaluate(
    recipe: Recipe,
    file: str | None,
    training: bool,
    keystrokes: bool,
    learn: bool,
    base: str | None,
    blend: bool,
    by: str | None,
    as_json: bool,
) -> None:
    """Measure a model on FILE, or else on held-out text.

    Without FILE, the model is trained again on nine tenths of the corpus and measured on the rest.
    Where both texts have labels, it also reports how often `classify` is right.
    """
    if training and (file or keystrokes):
        raise click.UsageError("--training takes neither a FILE nor --keystrokes")
    if learn and not keystrokes:
        raise click.UsageError("--learn is for --keystrokes")
    if keystrokes and (base or blend):
        flag = "--base" if base else "--blend"
        raise click.UsageError(f"{flag} is for figures that --keystrokes leaves out")
    if by and (training or keystrokes):
        raise click.UsageError("--by is for the label accuracy, not --training or --keystrokes")
    model, text = _open_with_text(recipe, file)
    measured_on = file or ("training text" if training else "held-out text")
    if keystrokes:
        _print_keystrokes(model, text, learn, as_json)
    elif training:
        _print_evaluation(model.evaluate_training(), None, measured_on, base or "2", blend, as_json)
    else:
        found = model.evaluate(text, progress=output.progress)
        labels = model.label_accuracy(text, by=by, progress=output.progress)
        _print_evaluation(found, labels, measured_on, base or "2", blend, as_json)
    for note in text.notes if text else ():
        output.note(note)


def _open_with_text(recipe: Recipe, file: str | None) -> "tuple[Model, Corpus | None]":
    check_one_standard_input(recipe, file)
    model = open_model(for_the_sources(recipe) if file else recipe)
    return model, recipe.text_for(model, file, output.progress) if file else None


def _print_keystrokes(model: "Model", text: "Corpus | None", learn: bool, as_json: bool) -> None:
    typed = model.keystrokes(text, learn=learn, progress=output.progress)
    if as_json:
        output.records([{"keystroke_savings": typed.savings, **asdict(typed)}])
    else:
        keys = f"{typed.keys:,} keys in place of {typed.characters:,}, for {typed.words:,} words"
        output.lines([f"keystroke savings {percent(typed.savings)}: {keys}"])


def _print_evaluation(
    found: "Evaluation",
    labels: "Accuracy | None",
    measured_on: str,
    base: str,
    blend: bool,
    as_json: bool,
) -> None:
    top_1, top_5 = found.accuracy
    entropy = found.cross_entropy(int(base))
    if as_json:
        others = {
            "sentences": found.sentences,
            "cross_entropy": entropy,
            "bits_per_character": found.bits_per_character,
            "matched": found.matched,
            "top_1": top_1,
            "top_5": top_5,
        }
        if blend:
            others["blend_perplexity"] = found.blend_scores.perplexity
            others["blend_perplexity_known"] = found.blend_scores.perplexity_known
        if labels:
            others |= {"accuracy": labels.overall, "balanced_accuracy": labels.balanced}
        output.records([_main_figures(found) | others])
        return
    matched = (f"{order}-gram {percent(share)}" for order, share in enumerate(found.matched, 1))
    size = f"{counted(found.sentences, 'sentence')}, {counted(found.tokens, 'token')}"
    rows = [
        ["measured on", f"{measured_on}: {size}"],
        ["perplexity", _perplexity(found)],
        ["  without unknown words", number(found.perplexity_known, 3)],
        ["unknown words", percent(found.oov_rate, 2)],
        [f"cross-entropy, {'bits' if base == '2' else 'base 10'}", number(entropy, 3)],
        ["bits a character", number(found.bits_per_character, 3)],
        ["longest match", ", ".join(matched)],
        ["next word guessed", f"top 1 {percent(top_1)}, top 5 {percent(top_5)}"],
    ]
    if blend:
        rows[3:3] = [
            ["perplexity of the blend", number(found.blend_scores.perplexity, 3)],
            ["  without unknown words", number(found.blend_scores.perplexity_known, 3)],
        ]
    if labels:
        each = f"{percent(labels.balanced)} averaged over {counted(labels.labels, 'label')}"
        rows.append(["label accuracy", f"{percent(labels.overall)}; {each}"])
    if found.weights:
        rows.append(["weights", found.weights])
    output.table(rows)


def _main_figures(found: "Evaluation") -> dict[str, Any]:
    return {name: getattr(found, name) for name in _MAIN_FIGURES}


def _perplexity(found: "Evaluation") -> str:
    if found.perplexity is None:
        return "none: not a probability"
    if found.zero_sentences:
        return f"infinite ({counted(found.zero_sentences, 'sentence')} at 0)"
    return number(found.perplexity, 3)


@command("compare", "quoth compare romeo --orders 1,2,3 --smoothings mle,add-k,kneser-ney")
@takes_source()
@_file_argument
@click.option(
    "--orders",
    type=CommaSeparated(click.INT),
    metavar="N,N",
    help="Default: 1 to 4, or to --order.",
)
@click.option(
    "--smoothings",
    type=CommaSeparated(click.Choice(SMOOTHINGS)),
    metavar="NAME,NAME",
    help="Default: all, or --smoothing.",
)
@json_flag
def compare(
    recipe: Recipe,
    file: str | None,
    orders: tuple[int, ...] | None,
    smoothings: tuple[str, ...] | None,
    as_json: bool,
) -> None:
    """Compare orders and smoothings, on training text and on FILE or held-out text."""
    asked = recipe.options
    for one, many, given in (("order", "orders", orders), ("smoothing", "smoothings", smoothings)):
        is_implied = one == "smoothing" and ("k" in asked or "weights" in asked)
        if given and one in asked and not is_implied:
            raise click.UsageError(f"--{one} and --{many} cannot be used together")
    if smoothings and asked.get("smoothing", smoothings[0]) not in smoothings:
        flag = "--add-k" if "k" in asked else "--weights"
        raise click.UsageError(f"{flag} is for {asked['smoothing']}, which --smoothings leaves out")
    model, text = _open_with_text(recipe, file)
    if "weights" in asked and set(orders or ()) - {model.order}:
        raise click.UsageError(f"--weights are for one order, here {model.order}: set --order")
    found = model.compare(
        orders or ([model.order] if "weights" in asked else range(1, asked.get("order", 4) + 1)),
        smoothings or ([asked["smoothing"]] if "smoothing" in asked else SMOOTHINGS),
        text,
        progress=output.progress,
    )
    if as_json:
        output.records(
            {
                "order": row.order,
                "smoothing": row.smoothing,
                "training_perplexity": row.training.perplexity,
                **_main_figures(row.held_out),
            }
            for row in found
        )
        return
    rows = [["order", "smoothing", "training", "held-out", "known words"]]
    for row in found:
        held_out = row.held_out
        figures = [number(row.training.perplexity, 3), _perplexity(held_out)]
        rows.append([str(row.order), row.smoothing, *figures, number(held_out.perplexity_known, 3)])
    output.table(rows, align="><>>>")
    unknown = percent(held_out.oov_rate, 2)
    output.lines([f"\nPerplexities. Held out: {held_out.tokens:,} tokens, {unknown} unknown."])


COMMANDS = [evaluate, compare]
