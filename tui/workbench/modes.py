"""What Enter does with a line that is no command: write, chat, score or make verse."""

from contextlib import suppress

from lm import LmError
from lm.progress import Progress, silent
from tui.workbench.drawing import annotations
from tui.workbench.drawing.lines import Drawing, Line, Span, paragraph, stacked, width_of
from tui.workbench.events import Output
from tui.workbench.generating.passages import YOU, Passage, Prompt, name_margin
from tui.workbench.models.slot import Loaded
from tui.workbench.session import Session
from tui.workbench.text.figures import number


def hint(session: Session) -> str:
    """For the empty prompt."""
    match session.settings.mode:
        case "chat":
            loaded = session.main.loaded
            return f"Say something to {loaded.speaker}" if loaded else "Say something"
        case "score":
            return "Type a sentence to see what surprises it"
        case "verse" if _awaiting_a_rhyme(session):
            return "Enter again for a line that rhymes"
        case "verse":
            return "Begin a line, and Enter finishes it"
    return "Type a few words, or just press Enter"


def answer(session: Session, text: str, progress: Progress) -> None:
    mode = session.settings.mode
    if mode == "chat":
        _chat(session, text, progress)
    elif mode == "score":
        _score(session, text, progress)
    else:
        line = (_verse if mode == "verse" else _finish)(session, text, progress)[0].text
        ends_in_mid_word = not line.startswith(text) or line[len(text) :][:1].isalnum()
        text = text.rpartition(" ")[0] if ends_in_mid_word else text
    session.words.learn(text)


def _prefix(text: str) -> dict[str, str]:
    return {"prefix": text} if text.strip() else {}


def _finish(session: Session, text: str, progress: Progress) -> list[Passage]:
    return write(session, Prompt("generate", _prefix(text)), progress)


def _verse(session: Session, text: str, progress: Progress) -> list[Passage]:
    """Korean has no stresses to keep a metre by, so it gets a sijo."""
    if not text.strip() and (first := _awaiting_a_rhyme(session)):
        try:
            return write(session, Prompt("verse", {"form": "line", "rhyme": first.text}), progress)
        except LmError:
            session.note("Found no line that rhymes with that, so here is a new one.")
    form = "sijo" if session.main.require().is_korean else "line"
    return write(session, Prompt("verse", {"form": form} | _prefix(text)), progress)


def write(session: Session, prompt: Prompt, progress: Progress) -> list[Passage]:
    """Shows a passage from each model. A line of verse has its stresses, and a fix its changes."""
    before = session.generator.latest
    passages = session.generate(prompt, progress)
    drawings = []
    if prompt.is_verse_line:
        drawings = [scanned(*pair) for pair in zip(session.models(), passages, strict=False)]
    elif prompt.kind == "fix":
        fixed = (one.model.fix(prompt.arguments)[0] for one in session.models())
        drawings = [
            annotations.fixes(one, passage.margin)
            for one, passage in zip(fixed, passages, strict=False)
        ]
    follows_on = before is not None and prompt.keywords.get("rhyme") == before.text
    session.show_passages(passages, drawings, follows_on=follows_on)
    return passages


def _awaiting_a_rhyme(session: Session) -> Passage | None:
    last = session.generator.latest
    is_open = last and last.prompt.is_verse_line and "rhyme" not in last.prompt.keywords
    return last if is_open else None


def scanned(loaded: Loaded, passage: Passage) -> Drawing:
    margins = [passage.margin, *[[Span(" " * width_of(passage.margin))]] * len(passage.parts)]
    return stacked(
        annotations.stresses(part.text, loaded.model.scan(part.text), margin)
        for part, margin in zip(passage.parts, margins, strict=False)
    )


def _chat(session: Session, message: str, progress: Progress) -> None:
    session.main.wait_for_the_voice()
    progress("Writing", 0, None)
    if message.strip():
        margin = name_margin(YOU, [session.main.require().speaker])
        session.tell(Output("echo", paragraph(Span(message, "typed"), margin=margin)))
    write(session, Prompt("chat", arguments=(message,)), progress)


def _score(session: Session, text: str, progress: Progress) -> None:
    if not text.strip():
        session.note("Type a sentence to score.")
        return
    if session.interactive:
        learn_labels(session, progress)
    drawing = scored(session, text)
    progress("Scoring", 1, 1)
    session.show(drawing)


def learn_labels(session: Session, progress: Progress) -> None:
    """So that a score comes with the likeliest label, where the corpus has labels."""
    for loaded in session.models():
        with suppress(LmError):
            loaded.learn_labels(progress)


def scored(session: Session, text: str, height: int | None = None) -> Drawing:
    """Within `height` rows, if that is given. On a Korean model this may wait for Java."""
    drawings = []
    for loaded in session.models():
        (tokens,) = loaded.model.score_tokens([text])
        scores = loaded.model.score([text])
        summary = [f"{number(annotations.bits(scores.log10[0]), 1)} bits"]
        if scores.perplexity is not None:
            summary.append(f"perplexity {number(scores.perplexity, 1)}")
        if scores.oov[0]:
            summary.append(f"{scores.oov[0]} unknown")
        verdicts = [classified(loaded, text, silent)] if loaded.knows_labels.is_set() else []
        verdicts.append(paragraph(Span(" · ".join(summary), "figure")))
        drawings.append(_within(height, annotations.surprise(text, tokens), stacked(verdicts)))
    return session.for_each_model(drawings)


def _within(height: int | None, words: Drawing, verdicts: Drawing) -> Drawing:
    """The last words, which take two rows, come before the rest of the verdicts."""
    if height is None:
        return stacked([words, verdicts])

    def draw(columns: int) -> list[Line]:
        below = verdicts(columns)[: height - 2]
        return [*words(columns)[-((height - len(below)) // 2 * 2) :], *below]

    return draw


def classified(loaded: Loaded, text: str, progress: Progress, by: str | None = None) -> Drawing:
    (found,) = loaded.model.classify([text], by=by, progress=progress)
    return annotations.classification(text, found, loaded.model.pulls(text, by=by))
