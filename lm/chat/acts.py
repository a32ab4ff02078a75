"""Dialogue acts, as acts.toml lists them.

They only choose among the corpus's own sentences. They bridge what counting cannot, since
Shakespeare never says `hello` and a review answers nobody.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Act(NamedTuple):
    name: str
    message: str
    answer: str
    is_ritual: bool = False
    asks: bool = False
    otherwise: str | None = None
    weight: float = 6.0


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _pattern(written: str) -> str:
    unbroken = re.sub(r"\n *", "", written)
    return re.sub(r"%(\w+)%", lambda name: f"(?:{_pattern(_TABLE['parts'][name[1]])})", unbroken)


ACTS = [
    Act(**act | {side: _pattern(act[side]) for side in ("message", "answer")})
    for act in _TABLE["act"]
]
BY_NAME = {act.name: act for act in ACTS}
GREETING, QUESTION, REMARK = BY_NAME["greeting"], BY_NAME["question"], BY_NAME["remark"]
ECHO, INVERSION = _pattern("%echo%"), _pattern("%inversion%")
PADDING, VOCATIVE = _pattern("%padding%"), _pattern("%vocative%")

compiled = cache(re.compile)


def act_of(message: str) -> Act | None:
    """That of its last sentence, unless only an earlier one is more than a remark."""
    sentences = re.split(r"(?<=[.!?])\s+", message.lower().replace("’", "'").strip())
    found = [
        act
        for sentence in reversed(sentences)
        if (act := next((a for a in ACTS if compiled(a.message).search(sentence)), None))
    ]
    return next((act for act in found if act is not REMARK), found[0] if found else None)
