"""Says which model is in use and how it writes, or how far the work on the next one is."""

from contextlib import suppress

from lm import LmError
from tui.workbench.drawing.lines import Line, Span, bar, fit, muted, spread, width_of
from tui.workbench.session import Session
from tui.workbench.storage.settings import Controls
from tui.workbench.text.figures import percent

_BAR_COLUMNS = 12


def picking_controls(controls: Controls) -> list[str]:
    """Those that choose among the likeliest next tokens, which only plain sampling has."""
    from lm.writing.steering import Steering

    with suppress(LmError, TypeError):  # from a damaged file of settings; writing will report it
        return [name for name, value in controls.items() if Steering(**{name: value}).picks_tokens]
    return []


def is_plain(session: Session) -> bool:
    """Whether lines are samples of the n-grams as they are, and not the best that it can write."""
    loaded = session.main.loaded
    return loaded is not None and (
        loaded.model.is_plain or bool(picking_controls(session.settings.controls))
    )


def way_of_writing(session: Session, *, briefly: bool = False) -> str:
    way = "plain n-grams" if is_plain(session) else "best writing"
    return way.partition(" ")[0] if briefly else way


def status_line(
    session: Session, columns: int, cancel_key: str, *, with_figures: bool = False
) -> Line:
    loaded, rival, status = session.main.loaded, session.rival.loaded, session.status
    if status is not None:
        coming = session.main.coming or session.rival.coming
        doing = [Span(status.stage, "warn"), Span(f" · {coming.name}" if coming else "")]
        extent: Line = []
        if status.share is not None:
            done = bar(status.share, _BAR_COLUMNS if columns >= 60 else 0).text.rstrip()
            rest = "─" * (_BAR_COLUMNS - len(done)) if columns >= 60 else ""
            extent = [Span(done, "warn"), muted(rest), Span(percent(status.share, 0).rjust(5))]
        leave = [Span(f"  {cancel_key}", "key"), muted(" cancels")] if columns >= 45 else []
        return spread(doing, [*extent, *leave], columns)
    if loaded is None:
        return fit([muted("no model")], columns)
    name, *details, _ = loaded.facts
    if with_figures:
        details.insert(0, way_of_writing(session))
        wanted = ("held-out perplexity", "vocabulary", "tokens")
        values = {figure.name: figure.value for figure in loaded.measurements.figures()}
        details += [f"{figure} {values[figure]}" for figure in wanted]
    elif not is_plain(session):  # the order and the smoothing do not decide what it writes
        details = []
    if rival is not None:
        pairs = [pair for pair in zip(loaded.facts, rival.facts, strict=True) if len(set(pair)) > 1]
        own, other = map(" · ".join, zip(*pairs or [(name, name)], strict=True))
        return fit([Span(own, "figure"), Span(" vs ", "key"), Span(other, "figure")], columns)
    line = [Span(name, "figure")]
    for detail in details:
        if width_of([*line, muted(f" · {detail}")]) <= columns:
            line.append(muted(f" · {detail}"))
    return fit(line, columns)
