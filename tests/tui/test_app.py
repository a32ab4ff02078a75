"""The app, through Pilot. QUOTH_UPDATE_SNAPSHOTS=1 writes the snapshots afresh."""

import asyncio
import gc
import os
import re
import weakref
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.style import Style
from textual import events

import corpora
from tests.tui.workbench import CHAT, FABLES, HOSTILE, MOODS, write
from tui.app.app import QuothApp
from tui.app.widgets import transcript
from tui.workbench.models.recipe import Recipe
from tui.workbench.storage.settings import Settings


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.main, self.session = self.app.main, self.app.session

    async def settle(self):
        for _ in range(2):  # a job's result can start another
            await self.pilot.pause(0)
            assert await asyncio.to_thread(self.session.jobs.wait, 60)
        await self.pilot.pause(0.02)

    async def press(self, *keys):
        """A key's name, or text in a list."""
        for key in keys:
            for event in key[0] if isinstance(key, list) else [key]:
                self.app.post_message(events.Key(event, event if len(event) == 1 else None))
            await self.settle()

    async def enter(self, *lines):
        for line in lines:
            await self.press([line], "enter")

    def rows(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    def sees(self, pattern):
        return re.search(pattern, "\n".join(self.rows())) is not None

    @property
    def typed(self):
        return self.main.prompt.text


def in_app(size=(80, 24), name="fables.txt", lines=FABLES, tokenizer="auto"):
    def decorate(test):
        async def run(tmp_path):
            write(tmp_path, name, lines)
            app = QuothApp(Recipe((name,), tokenizer))
            async with app.run_test(size=size) as pilot:
                person = Person(pilot)
                await person.settle()
                await test(person, tmp_path)
            assert app.session.close(30)

        def start(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            asyncio.run(run(tmp_path))

        return start

    return decorate


@in_app()
async def test_it_opens_with_lines_figures_and_the_keyboard_at_the_prompt(person, folder):
    assert person.app.focused is person.main.prompt
    for pattern in ("● fables.txt", r"sentences +48", r"training perplexity +\d", r"3 The .*"):
        assert person.sees(pattern)


@in_app()
async def test_typing_completes_and_enter_finishes(person, folder):
    await person.press(["The red fox sl"])
    assert person.sees(r"The red fox sleeps by the mill")
    assert person.sees(r"▸ sleeps +━+╸? +\d+\.\d%")
    await person.press("tab")
    assert person.typed == "The red fox sleeps "
    await person.press("right")
    assert person.typed.startswith("The red fox sleeps by the mill")
    await person.press("ctrl+u", ["The red "], "down")
    second = person.main.repl.prompt_area.offer.suggestions[1].line
    await person.press("tab", "enter")
    assert person.session.generator.passage().text.startswith(second)
    assert person.typed == ""


@in_app()
async def test_history_keeps_the_draft_and_commands_complete(person, folder):
    await person.enter("The old", "The sly")
    await person.press(["The"], "up", "up", "up")
    assert person.typed == "The old"
    await person.press("down", "down")
    assert person.typed == "The"
    await person.press("ctrl+c", ["/temp"], "enter")
    assert person.typed == "/temperature "
    await person.press("down", "enter")
    assert person.sees("temperature 0.8")


@in_app()
async def test_each_mode_is_one_key_away(person, folder):
    await person.press("f4", ["The zebra"])
    assert person.sees(r"\d\.\d +\d+\.\d\?")  # before Enter
    await person.press("ctrl+u", "f3")
    await person.enter("what of the crow")
    assert person.sees("you +what of the crow")
    assert person.sees(r"fables.txt  \w")


@in_app()
async def test_any_line_can_be_chosen_copied_explained_and_drawn_again(person, folder):
    await person.enter("The grey", "The sly")
    await person.press("shift+tab", "up", "ctrl+y")
    assert person.app.clipboard == person.session.generator.passage(4).text
    await person.press("ctrl+o")
    assert person.sees("• The sly")
    await person.press("ctrl+r")
    assert person.session.generator.passage(6).prompt.keywords.get("prefix") == "The sly"


@in_app()
async def test_the_corpus_pane_sets_options_and_the_model_pane_explains(person, folder):
    await person.press("f5", "tab", "left", "down", "enter", ["witten"], "enter")
    assert person.sees("fables.txt · order 2 · witten-bell")
    assert not person.sees("3-grams")
    await person.press("f6", "down", "down", "down")
    assert person.sees("On text it never saw")
    await person.press("escape")
    assert person.app.focused is person.main.prompt
    assert not person.sees("On text it never saw")


@in_app()
async def test_a_file_is_picked_previewed_added_and_forgotten(person, folder):
    (folder / "notes").mkdir()
    path = Path(write(folder / "notes", "owls.txt", ["The grey owl hoots."]))
    await person.press("f5", "end", "enter", ["no"], "tab", "down")
    assert person.sees("• The grey owl hoots.")
    await person.press("enter")
    assert person.sees(r"● owls")
    assert person.main.prompt.has_focus
    await person.press("f5", "end", "up", "delete")
    assert path.exists()
    assert not any(entry.own for entry in corpora.catalog())


@in_app()
async def test_the_trie_is_walked_forwards_backwards_and_backed_off(person, folder):
    await person.press(["fox sleeps"], "f8")
    assert person.sees(r"fox sleeps  count 4 · back-off")
    await person.press("enter")
    assert person.app.screen.node.context == ("sleeps", "by")
    await person.press("ctrl+o")
    assert person.app.screen.node.context == ("by",)
    await person.press("shift+tab", "escape")
    assert person.app.screen is person.main


@in_app()
async def test_charts_help_palette_compare_and_themes(person, folder):
    await person.press("f7")
    assert person.sees(r"Zipf curve")
    assert person.sees(r"\d best")
    await person.press("escape", "f1")
    assert person.sees("Things to try")
    await person.press("escape", "ctrl+p", ["grow"], "enter")
    assert person.typed == "/about "
    await person.press("ctrl+u", "f9", "enter")
    assert person.sees("order 3 · best vs order 1 · plain")
    before = person.app.theme
    await person.press("f9", "ctrl+t", "down")
    assert not person.sees(" vs ")
    assert person.app.theme != before  # a preview
    await person.press("escape")
    assert person.app.theme == before
    await person.press("ctrl+t", ["nord"], "enter")
    assert person.app.theme == Settings.load().theme == "nord"


@in_app(name="[bold]a\x1b[31m.txt", lines=["[Exit Romeo] he goes", "say [/ now"] * 2)
async def test_outside_text_is_shown_as_written(person, folder):
    assert person.sees(re.escape("[bold]a␛[31m.txt"))
    person.main.prompt.post_message(events.Paste(f"{HOSTILE}\nmore"))
    await person.press("enter")
    assert person.sees(re.escape("[Exit Romeo] he goes [/ [bold]x"))
    for keys in (["up"], ["f8"], ["escape", "f7"], ["escape", "f5"], ["end", "enter"]):
        await person.press(*keys)
        assert person.sees(re.escape("[bold]a␛[31m.txt"))
        assert all(row.isprintable() for row in person.rows())


@in_app()
async def test_it_folds_into_tabs_and_stays_aligned_through_resizing(person, folder):
    await person.enter("정말 재미있는 영화 😀 👍🏽 " * 4)
    for width, height in ((60, 16), (160, 45), (30, 8), (80, 24)):
        await person.pilot.resize_terminal(width, height)
        await person.settle()
        assert {cell_len(row) for row in person.rows()} == {width}
        assert person.sees("sentences +48") == (width >= 80)
        assert person.sees("Zipf") == (width == 160)
    await person.pilot.resize_terminal(60, 16)
    await person.press("f6")
    assert person.sees("sentences +48")


@in_app()
async def test_the_mouse_works_too(person, folder):
    await person.press(["T"])
    await person.pilot.click("#completions", offset=(4, 0))
    assert person.typed == "The "
    await person.pilot.click("#modes", offset=(14, 0))
    await person.settle()
    assert person.session.settings.mode == "chat"
    await person.pilot.click("KeyBar", offset=(4, 0))
    await person.settle()
    assert person.sees("Things to try")


@in_app()
async def test_a_click_on_a_row_that_has_gone_does_nothing(person, folder):
    menu = person.main.corpus.options
    click = events.Click(menu, 1, 1, 0, 0, 1, False, False, False, style=Style(meta={"option": 9}))
    menu.post_message(click)
    await person.settle()
    assert (person.app.screen, menu.highlighted) == (person.main, 0)


@in_app()
async def test_a_paste_past_the_limit_is_refused_whole(person, folder):
    for text in ("red fox " * 1000, "x" * 2001):
        person.main.prompt.post_message(events.Paste(text))
        await person.settle()
    assert person.typed == "red fox " * 1000
    assert person.sees("▸ ")


@in_app()
async def test_three_things_to_try_are_run_by_down_and_enter(person, folder):
    assert person.sees(r"(?s)Talk to someone.*Write a sonnet.*Korean reviews.*\^Y Copy +\^S Save")
    await person.press("down", "enter")
    assert person.sees("Say something to fables.txt")
    await person.press("f2")
    assert not person.sees("Things to try")


@in_app(name="chat.txt", lines=CHAT)
async def test_a_chat_export_asks_whose_voice_and_then_talks(person, folder):
    assert person.sees(r"(?s)Talk to.*Speakers.*Bo Kim +40 sentences.*Ann +20 sentences")
    await person.press("down", "enter")
    await person.enter(*(["how are you?", "where are you?"] * 2), "pizza tonight?")
    assert person.sees(r"(?s)(you +\w.*Bo Kim +\w.*){4}")
    assert not person.sees("seed")
    await person.press("ctrl+y")
    assert re.fullmatch(r"(you: .*\nBo Kim: .*\n){5}", person.app.clipboard + "\n")
    await person.press("shift+tab", "up")
    assert len(re.findall(r"line \d · seed \d", "\n".join(person.rows()))) == 1
    await person.press("ctrl+y")
    assert person.app.clipboard == person.session.generator.passage(4).text
    await person.press(["half a mess"], "ctrl+g", ["an"], "enter")
    assert (person.session.main.loaded.speaker, person.typed) == ("Ann", "half a mess")


@in_app()
async def test_in_chat_the_completions_wait_to_be_asked_for(person, folder):
    await person.press("f3", ["The red fox sl"])
    assert person.sees("▌ The red fox sleeps")
    assert not person.sees("▸ ")
    await person.press("down")
    assert person.sees(r"▸ sleeps +━")
    await person.press("escape")
    assert not person.sees("▸ ")
    await person.press("ctrl+u", ["/sce"])
    assert person.sees("▸ /scene")


@in_app()
async def test_one_key_gives_the_whole_screen_and_one_the_other_way_of_writing(person, folder):
    await person.press("ctrl+f")
    assert not person.sees("vocabulary|smoothing|│")
    await person.press("ctrl+f", "ctrl+n")
    assert person.sees(r"(?s)\^N plain n-grams.*vocabulary")
    await person.press("ctrl+n")
    assert person.sees(r"\^N best writing")


@in_app(
    name="ko.txt",
    lines=["정말 재미있다 영화", "정말 재미있다 배우", "정말 지말 영화"],
    tokenizer="words",
)
async def test_enter_takes_the_marked_completion(person, folder):
    for moves in ([], ["down"]):
        await person.press(["정말 ㅈㅁ"], *moves)
        marked = re.search(r"▸ (\S+)", "\n".join(person.rows()))[1]
        assert marked == ("지말" if moves else "재미있다")
        await person.press("enter")
        assert person.session.generator.passage().text.startswith(f"정말 {marked}")


@in_app((60, 16), "moods.tsv", MOODS)
async def test_score_mode_shows_the_label_as_one_types(person, folder):
    await person.press("f4", ["The plot was awful"])
    assert person.sees(r"awful.*\n.*\d\.\d.*\n bad \d+% ← awful")


@in_app()
async def test_verse_mode_shows_the_stresses_as_one_types(person, folder):
    await person.press("f12", ["The fox beneath "])
    assert person.sees(r"The fox beneath .*\n.* x   /   x/ .*\n.*▸ ")


@in_app((130, 36))
async def test_no_screen_keeps_a_discarded_model_alive(person, folder):
    model = weakref.ref(person.session.main.loaded.model)
    await person.press("f8", "escape", "f7", "escape", "f4", ["The red"], "enter")
    await person.enter("/order 2")
    gc.collect()  # Textual's closed screens are in cycles of their own
    assert model() is None


@in_app()
async def test_the_transcript_is_bounded(person, folder):
    for count in range(transcript.LINES_KEPT + 50):
        person.session.note(f"note {count}")
    await person.settle()
    assert len(person.main.repl.transcript.outputs) == transcript.LINES_KEPT
    assert person.sees(f"note {transcript.LINES_KEPT + 49}")
    await person.press("pageup")
    assert not person.sees(f"note {transcript.LINES_KEPT + 49}")


@pytest.mark.parametrize("size", [(60, 16), (80, 24), (130, 36)])
def test_snapshot(size, tmp_path, monkeypatch):
    @in_app(size, "fox.txt", ["red fox runs"])
    async def compare(person, folder):
        await person.enter("/clear", "/score red hen runs")
        await person.press(["/s"])
        seen = "".join(f"{row.rstrip()}\n" for row in person.rows())
        path = Path(__file__).with_name("snapshots") / f"{size[0]}x{size[1]}.txt"
        if os.environ.get("QUOTH_UPDATE_SNAPSHOTS") == "1":
            path.write_text(seen, encoding="utf-8")
        assert seen == path.read_text(encoding="utf-8")

    compare(tmp_path, monkeypatch)
