"""The manual's examples run, and print what it says that they do."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tui.command_line import quoth
from tui.cli.main import quoth as root_command
from tui.workbench.commands.table import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = runpy.run_path(str(ROOT / "docs" / "make_cli_reference.py"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def read(page):
    return page.read_text(encoding="utf-8")


def shell(script):
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script], input=b"", capture_output=True
    )
    assert done.returncode == 0, (script, done.stderr.decode())
    return done.stdout.decode()


def console_examples():
    for page in PAGES:
        for section in read(page).split("\n## "):
            if blocks := re.findall(r"```console\n(.*?)```", section, re.DOTALL):
                yield pytest.param("".join(blocks), id=f"{page.name}: {section.splitlines()[0]}")


@pytest.mark.parametrize("example", list(console_examples()))
def test_console_examples(example, request):
    if "tokens-2017" in example:
        name = "tokens-2017.txt.gz"
        Path(name).symlink_to(request.getfixturevalue("shared_data").resolve() / "reviews" / name)
    lines = example.splitlines(keepends=True)
    script = "".join(line[2:] for line in lines if line.startswith("$ "))
    assert shell(script) == "".join(line for line in lines if not line.startswith("$ "))


@pytest.mark.parametrize("page", [p for p in PAGES if ">>> " in read(p)], ids=lambda p: p.name)
def test_python_examples(page):
    found = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert found.attempted > found.failed == 0


def test_the_cli_reference_is_current():
    assert read(REFERENCE["PAGE"]) == REFERENCE["page"](), "run docs/make_cli_reference.py"


def test_the_cli_reference_names_every_option():
    contexts = REFERENCE["contexts"](root_command, None)
    flags = {flag for one in contexts for p in one.command.params for flag in p.opts if "-" in flag}
    assert flags - set(re.findall(r"-[\w-]+", read(REFERENCE["PAGE"]))) == set()


def test_every_command_has_an_example_that_runs():
    Path("my-notes.txt").write_text("red fox runs\n")
    for context in REFERENCE["contexts"](root_command, None):
        examples = context.command.epilog.splitlines()
        assert examples, context.command_path
        for example in examples:
            if example.endswith("fetch nsmc"):
                quoth("corpora fetch nsmc").assert_fails(1, "QUOTH_OFFLINE")
            elif "|" in example or context.command.name in ("quoth", "app", "repl"):
                shell(example)
            else:
                assert quoth(example.removeprefix("quoth")).code == 0, example


def test_the_app_page_names_every_command():
    assert set(COMMANDS) <= set(re.findall(r"`/([\w-]+)", read(ROOT / "docs" / "app.md")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
