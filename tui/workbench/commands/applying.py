"""Commands that put the model to work on other text: fix, classify and filter."""

from contextlib import ExitStack

import lm
from corpora.options import ReadOptions
from lm.files.atomic import replacing
from lm.options import check_choice, is_verbatim
from tui.workbench import modes
from tui.workbench.commands.command import Call, SlashCommand, file_names
from tui.workbench.drawing.lines import Span, muted, paragraph, stacked
from tui.workbench.generating.passages import Prompt
from tui.workbench.models.arguments import split_arguments
from tui.workbench.models.option_table import OPTIONS, parsed, share
from tui.workbench.text import paths

_READING = ("column", "encoding", "skip-bad-lines")
_LINES_SHOWN = 10
_LONGEST_SHOWN = 200  # characters


def _fix(call: Call) -> None:
    modes.write(call.session, Prompt("fix", arguments=(call.text,)), call.progress)


def _classify(call: Call) -> None:
    text, by = call.text, None
    if text.startswith("--by "):
        by, _, text = text.removeprefix("--by ").strip().partition(" ")
    if not text:
        raise lm.OptionError("give a line to classify")
    drawings = [modes.classified(one, text, call.progress, by) for one in call.session.models()]
    call.session.show(call.session.for_each_model(drawings))


def _reading(call: Call, options: dict[str, str]) -> ReadOptions:
    like = call.session.recipe.following(call.model.tokenizer)
    given = {
        OPTIONS[one].name: OPTIONS[one].parse(options[one]) for one in options.keys() & _READING
    }
    return ReadOptions(verbatim=is_verbatim(like.tokenizer, like.split), **given)


def _filter(call: Call) -> None:
    """Shows what passes a limit. While two models are compared, the second is the general one."""
    from corpora.filtering.source import RecordFile
    from lm.filtering import Sieve

    files, options = split_arguments(call.text)
    for option in options:
        check_choice("option", option, ("keep", "max-perplexity", "output", *_READING))
    if len(files) != 1 or files == ["-"]:
        raise lm.OptionError("give one file, as in /filter posts.jsonl --keep 25%")
    own, *general = (loaded.model.fit for loaded in call.session.models())
    limit = options.get("max-perplexity")
    sieve = Sieve(
        own,
        None if limit is None else parsed("--max-perplexity", limit, float),
        parsed("--keep", options["keep"], share) if "keep" in options else None,
        next(iter(general), None),
    )
    target = paths.expanded(options["output"]) if "output" in options else None
    if target and target.exists():
        raise lm.LmError(f"{target} exists, so it is left alone: choose another name")
    shown: list[str] = []
    with ExitStack() as stack:
        source = stack.enter_context(RecordFile(files[0], _reading(call, options)))
        records = source.read()
        stream = target and stack.enter_context(replacing(target))
        write = stream and stack.enter_context(records.writer(stream))
        passed = sieve.sift(records.batches, lambda: source.read().batches, lambda b: b.texts())
        for batch, passes in passed:
            call.progress("Filtering", sieve.seen, None)
            if room := _LINES_SHOWN - len(shown):
                shown += batch.texts().filter(passes)[:room].to_pylist()
            if write:
                write(batch.select(passes))
        notes = [*source.notes(), *sieve.notes()]
    rows = [paragraph(Span(text[:_LONGEST_SHOWN]), margin=[muted(" • ")]) for text in shown]
    total = f"Kept {sieve.kept:,} of {sieve.seen:,}" + f", in {target}" * bool(target)
    call.session.show(stacked([*rows, paragraph(Span(f"{total}.", "figure"))]))
    for note in notes:
        call.session.note(note)


COMMANDS = [
    SlashCommand("fix", "TEXT", "Correct slips and spacing, and show what changed", _fix),
    SlashCommand("classify", "[--by KIND] TEXT", "Say which label suits a line", _classify),
    SlashCommand(
        "filter", "FILE --keep SHARE", "Keep a file's likeliest lines", _filter, file_names
    ),
]
