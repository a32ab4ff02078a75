"""The commands that put a model to work on lines: fix and classify."""

import codecs
from pathlib import Path
from typing import TYPE_CHECKING

import click

import corpora
from corpora.options import ReadOptions
from tui.cli import output
from tui.cli.command import command
from tui.cli.parameters import (
    check_one_standard_input,
    json_flag,
    open_model,
    refuse_unused,
    takes_source,
)
from tui.cli.scoring import file_argument, for_the_sources, read_texts, record_file
from tui.workbench.models.recipe import Recipe, saved_model_path

if TYPE_CHECKING:
    from lm.classifying.classifier import Classifier

_READING = {"split", "column", "encoding", "layout", "skip_bad_lines"}
by_option = click.option(
    "--by", metavar="KIND", help="Which labels, such as speaker or play. Default: the first kind."
)


@command(
    "fix",
    "echo 'Wherefroe art thou, mylord?' | quoth fix shakespeare",
    "echo '이영화정말재밌어요' | quoth fix reviews",
)
@takes_source()
@file_argument
@json_flag
def fix(recipe: Recipe, file: str, as_json: bool) -> None:
    """Correct the slips and the spacing in each line of FILE or standard input."""
    from corpora.filtering.source import RecordFile

    check_one_standard_input(recipe, file)
    if all(map(saved_model_path, recipe.sources)):
        refuse_unused(
            recipe.given.keys() & {"split", "column", "layout"}, "fix takes FILE line by line"
        )
    options = ReadOptions(encoding=recipe.encoding, skip_bad_lines=recipe.skip_bad_lines)
    with RecordFile(file, options) as source:
        model = open_model(recipe)
        reader = source.lines()
        mark = reader.mark if reader.mark == codecs.BOM_UTF8 else b""
        for block in reader:
            whole = [line for line in block.texts.to_pylist() if line is not None]
            lines = [line.rstrip("\r\n") for line in whole]
            fixed = model.fix(lines, progress=output.progress)
            if as_json:
                output.records(
                    {"text": one.text, "changes": [change._asdict() for change in one.changes]}
                    for one in fixed
                )
                continue
            ends = (ended[len(line) :] for ended, line in zip(whole, lines, strict=True))
            text = "".join(one.text + end for one, end in zip(fixed, ends, strict=True))
            with output.data() as stream:
                stream.write(mark + text.encode())
            mark = b""
        for note in source.notes():
            output.note(note)


@command(
    "classify",
    "echo '시간 가는 줄 몰랐다' | quoth classify reviews",
    "echo 'A plague on both your houses' | quoth classify shakespeare --by play",
)
@takes_source()
@file_argument
@by_option
@json_flag
def classify(recipe: Recipe, file: str, by: str | None, as_json: bool) -> None:
    """Give each line or record of FILE or standard input the likeliest of SOURCE's labels.

    The columns, tab-separated: the label, its probability, the line. Text that has no labels is
    labelled with the name of its file.
    """
    check_one_standard_input(recipe, file)
    refuse_unused(
        {*recipe.options, *recipe.given} - _READING, "classify learns from the text itself"
    )
    with record_file(recipe, file) as source:
        classifier = _open_classifier(for_the_sources(recipe), by)
        for texts in read_texts(recipe, source):
            lines = texts.to_pylist()
            found = zip(classifier.classify(lines), lines, strict=True)
            if as_json:
                output.records(vars(one) | {"text": line} for one, line in found)
            else:
                output.columns([one.label, f"{one.probability:.3f}", line] for one, line in found)


def _open_classifier(recipe: Recipe, by: str | None) -> "Classifier":
    """A corpus is not tokenized, which for Korean would take far longer than the learning."""
    from lm.classifying.classifier import Classifier
    from lm.classifying.examples import Examples

    if any(map(saved_model_path, recipe.sources)):
        return open_model(recipe).classifier(by, output.progress)
    named = _named_corpora(recipe)
    examples = Examples.read(named, by)
    for note in dict.fromkeys(note for _, corpus in named for note in corpus.notes):
        output.note(note)
    return Classifier(examples, output.progress)


def _named_corpora(recipe: Recipe) -> list[tuple[str, corpora.Corpus]]:
    """One for each source or, for a single folder of unlabelled text, one for each file."""
    whole = [recipe.corpus(source, output.progress) for source in recipe.sources]
    sources = recipe.sources
    if len(whole) == 1 and len(whole[0].paths) > 1 and not any(whole[0].preview(1).labels):
        sources = tuple(map(str, whole[0].paths))
        whole = [recipe.corpus(source, output.progress) for source in sources]
    stems = [Path(source).stem or source for source in sources]
    return list(zip(stems if len(set(stems)) == len(stems) else sources, whole, strict=True))


COMMANDS = [fix, classify]
