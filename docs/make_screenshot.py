"""Writes docs/screenshot.svg from the real app: python docs/make_screenshot.py"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from textual.pilot import Pilot

from tui.app.app import QuothApp
from tui.workbench import interpreter
from tui.workbench.models.recipe import Recipe

SIZE = (124, 36)
LINES = [
    "/seed 1",
    "/clear",
    "/chat Good morrow!",
    "Why do you weep?",
    "/scene Romeo Juliet --about night --turns 2",
    "/verse Shall I compare",
    "",
    "/about moon",
    "/explain",
]
LEFT_AT_THE_PROMPT = "Good night, my g"


async def settle(pilot: Pilot[None], app: QuothApp) -> None:
    for _ in range(3):  # one job's result starts the next
        await pilot.pause(0.1)
        await asyncio.to_thread(app.session.jobs.wait, 120)


async def screenshot() -> str:
    app = QuothApp(Recipe())
    async with app.run_test(size=SIZE) as pilot:
        await settle(pilot, app)
        for line in ["/theme quoth", *LINES, "/write"]:
            interpreter.submit(app.session, line)
        await settle(pilot, app)
        await pilot.press(*LEFT_AT_THE_PROMPT)
        await settle(pilot, app)
        return app.export_screenshot(title="quoth", simplify=True)


def with_local_fonts(svg: str) -> str:
    """Rich's template fetches a web font, and links to its home page."""
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1).replace("&#160;", " ")
    fonts = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
    return re.sub(r"\s+\n", "\n", svg.replace("Fira Code, monospace", fonts))


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as home:
        os.environ["QUOTH_HOME"] = home
        picture = with_local_fonts(asyncio.run(screenshot()))
    Path(__file__).with_name("screenshot.svg").write_text(picture, encoding="utf-8")
