"""Runs the lines that are entered, and suggests how to go on with the one being typed."""

from functools import partial

from lm import OptionError
from tui.workbench import modes
from tui.workbench.commands import table
from tui.workbench.drawing.suggestions import Offer
from tui.workbench.jobs import Job
from tui.workbench.session import Session
from tui.workbench.text.keyboard import LONGEST_LINE, one_line


def submit(session: Session, line: str) -> None:
    """Runs a line in the background, after those that came before it."""
    if table.is_urgent(line):
        run(session, line)
    else:
        session.queue.add(partial(run, session, line))


def run(session: Session, line: str, job: Job | None = None) -> None:
    with session.guarded():
        if len(line) > LONGEST_LINE:
            raise OptionError(f"a line has at most {LONGEST_LINE:,} characters")
        line = one_line(line)
        session.dismiss_tips()
        if table.is_command(line):
            table.run(session, line, job or Job())
        else:
            modes.answer(session, line.removeprefix("/"), job or Job())


def suggest(session: Session, line: str) -> Offer:
    """Quick enough for each keystroke. It waits neither for a model nor for Java."""
    if table.is_command(line):
        return table.suggest(session, line)
    loaded, rival = session.main.loaded, session.rival.loaded
    if loaded is None or len(line) > LONGEST_LINE:
        return Offer()
    with session.guarded():
        rivals = session.words.complete(rival.model, line) if rival else None
        ghost = session.words.ghost(loaded.model, line)
        return Offer(session.words.complete(loaded.model, line), ghost, rivals)
    return Offer()
