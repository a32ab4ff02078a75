"""Two voices that answer each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lm.chat.conversation import Chat
from lm.chat.replier import Replier
from lm.progress import Progress
from lm.writing.drafts import FRESH
from lm.writing.lines import first_sentences, go_on, paragraph
from lm.writing.steering import Steering
from lm.writing.walks import Phrases

_OPENINGS = 6  # to pick from at random, or the same best line would open every scene


class Speech(NamedTuple):
    speaker: str
    text: str
    copied: bool | None


class Player(NamedTuple):
    name: str
    replier: Replier
    about: Phrases  # empty if there is no subject, or this voice has no word for it


def play(
    players: Sequence[Player],
    turns: int,
    steering: Steering,
    random: "np.random.Generator",
    progress: Progress,
) -> list[Speech]:
    chats = [
        Chat(player.replier, steering, random, player.about, partner=other.name)
        for player, other in zip(players, reversed(players), strict=True)
    ]
    first = players[0]
    voice = first.replier.voice
    lines = first_sentences(voice, _OPENINGS, FRESH, first.about, steering, random, progress)
    line = lines[random.integers(max(sum(not line.is_flawed for line in lines), 1))]
    opening = go_on(voice, line, first.about, steering, random)
    chats[0].remember(*opening)
    speeches = [Speech(first.name, *paragraph(voice, opening, steering))]
    for turn in range(1, turns):
        progress("Writing", turn, turns)
        speeches.append(Speech(players[turn % 2].name, *chats[turn % 2].reply(speeches[-1].text)))
    return speeches
