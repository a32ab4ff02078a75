"""Asks the models for passages, numbers them and remembers the latest."""

import itertools
import random
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from lm import LmError
from lm.progress import Progress
from tui.workbench.generating.passages import YOU, Passage, PassageLine, Prompt
from tui.workbench.models import voices
from tui.workbench.models.slot import Loaded
from tui.workbench.storage.settings import Controls

if TYPE_CHECKING:
    from lm import Model
    from lm.chat.conversation import Chat

LINES_KEPT = 500
_LONGEST_CHAT = 200  # turns; repeating a reply takes every message before it


@dataclass
class _Conversation:
    chat: "Chat"
    seed: int
    steering: Controls | None  # None once it has changed on the way
    messages: list[str] = field(default_factory=list)


class Generator:
    def __init__(self) -> None:
        self._passages: dict[int, Passage] = {}
        self._numbers = itertools.count(1)
        self._seeds: Iterator[int] | None = None
        self._conversations: WeakKeyDictionary[Loaded, _Conversation] = WeakKeyDictionary()
        self._script: list[str] = []  # all that was said in the latest conversation, by anyone
        self._partner: object = None  # whom that is with
        self._first_shown = 1  # the number of the first passage since the transcript was cleared
        self._lock = threading.Lock()

    def count_seeds_from(self, first: int | None) -> None:
        """None goes back to random seeds."""
        self._seeds = None if first is None else itertools.count(first)
        self._conversations.clear()

    def clear(self) -> None:
        """Ends the conversation, with all that it was told."""
        self._conversations.clear()
        self._script = []
        self._first_shown = max(self._passages, default=0) + 1

    def generate(
        self, models: Sequence[Loaded], prompt: Prompt, controls: Controls, progress: Progress
    ) -> list[Passage]:
        """A passage from each model, all with the same seed."""
        controls = _applicable(controls, prompt)
        if prompt.kind == "chat":
            return self._replies(models, prompt, controls)
        seed = self._next_seed()
        written = [_parts(loaded.model, prompt, controls, seed, progress) for loaded in models]
        progress("Writing", 1, 1)  # a cancelled passage takes no number
        return [
            self._keep(parts, prompt, controls, seed, loaded)
            for parts, loaded in zip(written, models, strict=True)
        ]

    def _next_seed(self) -> int:
        return random.randrange(10_000) if self._seeds is None else next(self._seeds)

    def _replies(
        self, models: Sequence[Loaded], prompt: Prompt, controls: Controls
    ) -> list[Passage]:
        """Each model keeps up one conversation for as long as it is in use."""
        (message,) = prompt.arguments
        seed, replies = None, []
        for loaded in models:
            talk = self._conversations.get(loaded)
            if talk is None or len(talk.messages) >= _LONGEST_CHAT:
                seed = self._next_seed() if seed is None else seed
                talk = _Conversation(loaded.model.chat(seed), seed, controls)
            part = PassageLine(*talk.chat.reply(message, **controls), loaded.speaker)
            if talk.steering != controls:
                talk.steering = None
            replies.append(self._keep([part], prompt, controls, talk.seed, loaded, talk))
            talk.messages.append(message)
            self._conversations[loaded] = talk
        partner = models[0].recipe.sources, models[0].speaker
        if partner != self._partner:
            self._partner, self._script = partner, []
        self._script += [f"{YOU}: {message}"] * bool(message.strip())
        self._script += [reply.parts[0].script for reply in replies]
        return replies

    def _keep(
        self,
        parts: list[PassageLine],
        prompt: Prompt,
        controls: Controls,
        seed: int,
        loaded: Loaded,
        talk: _Conversation | None = None,
    ) -> Passage:
        obstacle = ""
        if loaded.is_sample:
            obstacle = "came from a sample, which only the app trains"
        elif talk and talk.steering is None:
            obstacle = "is from a conversation whose steering changed on the way"
        earlier = tuple(talk.messages) if talk else ()
        with self._lock:
            number = next(self._numbers)
            self._passages[number] = passage = Passage(
                number, tuple(parts), prompt, controls, seed, loaded.recipe, earlier, obstacle
            )
            self._passages.pop(number - LINES_KEPT, None)
        return passage

    @property
    def latest(self) -> Passage | None:
        """None if the transcript has been cleared since."""
        return next(self._newest_first(), None)

    def _newest_first(self) -> Iterator[Passage]:
        with self._lock:
            passages = list(self._passages.values())
        return (one for one in reversed(passages) if one.number >= self._first_shown)

    def passage(self, number: int | None = None) -> Passage:
        """The last one, unless a number is given."""
        with self._lock:
            if not self._passages:
                raise LmError("nothing has been written yet: press Enter for a line")
            first, last = min(self._passages), max(self._passages)
            if number is not None and number not in self._passages:
                raise LmError(f"there is no line {number}: choose from {first} to {last}")
            return self._passages[number or last]

    def conversation(self) -> str:
        if not self._script:
            raise LmError("nothing has been said yet: /chat begins a conversation")
        return "\n".join(self._script)

    def whole(self) -> tuple[str, str]:
        """A name for all that the last passage belongs to, and its text."""
        last = self.passage()
        if last.prompt.kind == "chat":
            return "the conversation", self.conversation()
        if len(last.parts) > 1:
            return last.name, last.text
        run = itertools.takewhile(
            lambda one: one.prompt.kind == last.prompt.kind and len(one.parts) == 1,
            self._newest_first(),
        )
        texts = [one.text for one in run][::-1] or [last.text]
        name = f"the last {len(texts)} lines" if len(texts) > 1 else last.name
        return name, "\n".join(texts)


def _applicable(controls: Controls, prompt: Prompt) -> Controls:
    """The steering stays set from one mode to the next, and each takes what it can use."""
    if prompt.kind == "fix":
        return {}
    if prompt.kind == "verse":  # the form decides the rest
        return {name: value for name, value in controls.items() if name == "avoid"}
    is_reply = prompt.kind in ("chat", "scene")
    return {name: value for name, value in controls.items() if not (is_reply and name == "beam")}


def _parts(
    model: "Model", prompt: Prompt, controls: Controls, seed: int, progress: Progress
) -> list[PassageLine]:
    if prompt.kind == "fix":
        return [PassageLine(model.fix(prompt.arguments, progress=progress)[0].text, None)]
    keywords: Controls = prompt.keywords | controls | {"seed": seed, "progress": progress}
    if prompt.kind == "scene":
        first, second = prompt.arguments
        speeches = model.scene(first, second, **keywords)
        return [
            PassageLine(one.text, one.copied, voices.name_of(model, one.speaker))
            for one in speeches
        ]
    ((text, copied),) = (model.verse if prompt.kind == "verse" else model.generate)(1, **keywords)
    *lines, last = text.split("\n")
    return [*(PassageLine(line, None) for line in lines), PassageLine(last, copied)]
