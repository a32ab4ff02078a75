import asyncio

import corpora
from tests.corpora.documents import POEM
from tests.tui.command_line import quoth
from tests.tui.test_app import Person
from tui.app.app import QuothApp


def test_the_preview_offers_other_layouts_and_counts_the_words_left_out(tmp_path):
    path = tmp_path / "song.txt"
    path.write_text("[Verse 1]\nRow on\nRow on\n\n[Chorus]\nHome\n")
    shown = quoth(f"corpora preview {path}").out
    assert "section marks of songs: 2 (3 words)" in shown
    assert "--layout items|prose|verse|chat|play" in shown
    (preview,) = quoth(f"corpora preview {path} --layout items --json").records
    assert (preview["sentences"][0], preview["dropped"]) == ("[Verse 1]", [])


def test_the_add_screen_steps_through_the_layouts(tmp_path):
    path = tmp_path / "tide.txt"
    path.write_text(POEM)

    async def add_as_items():
        async with QuothApp().run_test(size=(130, 36)) as pilot:
            person = Person(pilot)
            await person.settle()
            await person.enter("/add")
            await person.press([str(path)])
            assert person.sees("layout: verse")
            await person.press("f3")
            assert person.sees("one item a line")
            assert person.sees("Layout: items")
            await person.press("enter")

    asyncio.run(add_as_items())
    assert list(corpora.load("tide")) == list(filter(None, POEM.splitlines()))
