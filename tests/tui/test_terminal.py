"""What Pilot bypasses: the app and the line REPL as processes, on a real pseudo-terminal."""

import base64
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.tui.workbench import FABLES, HOSTILE, write
from tui.workbench.storage.history import History

pytest.importorskip("termios")
from bench.terminal import QUOTH, Terminal

SURROGATES = "\ud83d\ude00".encode(errors="surrogatepass")
COLOURS = re.compile(rb"\x1b\[(?:[\d;]*;)?(?:[34][0-8]|9[0-7]|10[0-7])[;m]")
# Training that reports nothing and cannot be cancelled, as inside one long array operation.
STUCK = """
import sys, time, lm
from concurrent.futures import ThreadPoolExecutor
from tui.cli.main import main

def train(*arguments, progress, **options):
    time.sleep(0.25)
    progress("Stuck", 1, 2)
    ThreadPoolExecutor().submit(time.sleep, 600).result()

lm.train = train
main()
"""


@pytest.fixture
def fables(tmp_path):
    return write(tmp_path, "fables.txt", FABLES)


@contextmanager
def opened(*arguments, **environment):
    with Terminal([*QUOTH, *arguments], environment=environment) as terminal:
        terminal.expect(" 3 The ")  # the last line of the greeting
        terminal.expect("held-out perplexity")
        yield terminal


def piped(text, *arguments):
    data = text.encode(errors="surrogatepass")
    return subprocess.run([*QUOTH, *arguments], input=data, capture_output=True, timeout=60)


def test_the_keyboard_under_lang_c(fables):
    with opened(fables, LANG="C", LC_ALL="C") as terminal:
        terminal.type("안녕하세요\r")  # as an IME commits it
        terminal.expect("4 안녕하세요")
        terminal.type(b"\xc7\xd1 " + SURROGATES + b" redd\x7f\r")
        terminal.expect("5 .* red")
        terminal.type(f"\x1b[200~{HOSTILE[:29]}\nmore\x1b[201~\r\x19")
        terminal.expect("clipboard")
        terminal.type("\x11")
        assert (terminal.wait(), terminal.is_restored) == (0, True)
    assert History().lines == ["안녕하세요", "\ufffd\ufffd 😀 red", f"{HOSTILE[:29]} more"]
    copied = re.search(rb"\x1b]52;c;(.*?)\a", terminal.everything)[1]
    assert base64.b64decode(copied).decode().startswith("[Exit Romeo]")
    assert b"\x1b[>" not in terminal.everything  # Kitty's key protocol


def test_keys_typed_before_the_first_frame_are_kept(fables):
    with Terminal([*QUOTH, fables]) as terminal:
        terminal.type("The sly w")
        terminal.expect("▌ The sly wolf")


def test_an_idle_app_is_silent_and_a_keystroke_is_small(fables):
    with opened(fables, COLORTERM="truecolor") as terminal:
        terminal.expect(r"training perplexity +\d")
        terminal.settle(0.5)
        for length, key in enumerate("The r", 1):
            terminal.type(key)
            terminal.expect("▌ " + "The r"[:length])
            terminal.settle(0.1)
            assert len(terminal.received) < 3000
        terminal.type("\x15/chat\r")
        terminal.expect("ay something")
        terminal.settle(0.2)
        for key in ("T", "\x1b[B", "\x15", "/", "\x15"):  # the list opens and closes
            terminal.type(key)
            terminal.expect("▌|▸")
            terminal.settle(0.1)
            assert len(terminal.received) < 3000
        terminal.settle()
        assert terminal.read(1.1) == b""  # a cursor would have blinked twice
        terminal.resize(60, 16)
        terminal.expect("F2 REPL")


@pytest.mark.parametrize(
    ("environment", "colours"), [({"NO_COLOR": "1"}, False), ({"TERM": "xterm"}, True)]
)
def test_few_colours_or_none(fables, environment, colours):
    with opened(fables, **environment) as terminal:
        assert bool(COLOURS.search(terminal.everything)) == colours
        assert not re.search(rb"[34]8;[25];", terminal.everything)


@pytest.mark.parametrize(
    ("interface", "ending"),
    [("app", "key"), ("app", "signal"), ("app", "drop"), ("repl", "signal"), ("repl", "drop")],
)
def test_it_ends_even_when_training_cannot_be_stopped(fables, interface, ending):
    with Terminal([sys.executable, "-c", STUCK, interface, fables]) as terminal:
        terminal.expect("Stuck|write>")
        if ending == "drop":
            terminal.hang_up()
            assert terminal.wait() in (0, 1, 128 + signal.SIGHUP)  # a read may end or fail first
            return
        terminal.type("\x11") if ending == "key" else terminal.process.terminate()
        assert terminal.wait() == (0 if ending == "key" else 128 + signal.SIGTERM)
        assert terminal.is_restored


def test_the_java_worker_ends_with_the_app(home):
    with Terminal([*QUOTH, "reviews"]) as terminal:
        process = psutil.Process(terminal.process.pid)
        while not (workers := process.children()):
            terminal.read(0.05)
        terminal.hang_up()
        terminal.wait()
    assert psutil.wait_procs(workers, 30)[1] == []
    assert not list(home.rglob("*.part"))


@pytest.mark.parametrize("interface", ["app", "repl"])
def test_a_bad_source_ends_in_one_line(tmp_path, interface):
    with Terminal([*QUOTH, interface, write(tmp_path, "empty.txt", [])]) as terminal:
        assert (terminal.wait(), terminal.is_restored) == (1, True)
        assert terminal.text.count("quoth: ") == 1
        assert "Traceback" not in terminal.text


def test_the_line_repl_beside_the_app(fables):
    with opened(fables) as app, opened("repl", fables) as repl:
        repl.type("The red fox sl")
        repl.expect(r"eeps by the mill")
        repl.expect(r"\d\.\d% +━")
        repl.type("\t")
        repl.settle(0.1)
        repl.type("\r")
        repl.expect("4 The red fox sleeps ")
        repl.type(b"dropped\x03" + SURROGATES + b" \xc7 red\r")
        repl.expect("5 😀")
        repl.type("\x12fox")
        repl.expect("reverse-i-search")
        repl.type("\r\r")
        repl.expect("6 The red fox sleeps ")
        app.type("The old\r")
        app.expect("4 The old")
        repl.type("\x03\x04")
        assert (repl.wait(), repl.is_restored) == (0, True)
    assert History().lines[1::2] == ["😀 \ufffd red", "The old"]


def test_the_line_repl_reads_hangul_in_a_latin_1_locale(fables):
    with opened("repl", fables, PYTHONIOENCODING="latin-1") as repl:  # as such a locale sets it
        repl.type("안녕 red\r")
        repl.expect("4 안녕 red")


def test_a_dumb_terminal_gets_plain_lines(fables):
    with Terminal([*QUOTH, fables], environment={"TERM": "dumb"}) as terminal:
        terminal.expect("> ")
        terminal.type("half\x03")
        terminal.expect("> ")
        terminal.type("The red\n")
        terminal.expect(r"The red \w")
        terminal.type("\x04")
        assert terminal.wait() == 0
        assert b"\x1b" not in terminal.everything


@pytest.mark.parametrize("arguments", [["repl"], []])
def test_a_pipe_gets_plain_lines_and_leaves_no_history(fables, home, arguments):
    result = piped(f"\ufeffred fox\r\n/order 2\n{HOSTILE} \ud83d\ude00", *arguments, fables)
    first, second = result.stdout.decode().splitlines()
    assert (result.returncode, first[:7]) == (0, "red fox")
    assert second.startswith("[Exit Romeo] he goes [/ [bold]x ␛]0;title␇")
    assert "😀" in second
    assert b"\x1b" not in result.stdout + result.stderr
    assert not list(home.glob("data/*"))


def test_a_mistake_in_a_pipe_fails_the_run_but_not_the_next_line(fables):
    result = piped(f"/order 0\n{'x' * 50_000}\nThe red\n/quit\nThe old\n", "repl", fables)
    assert result.returncode == 1
    assert [line[:7] for line in result.stdout.splitlines()] == [b"The red"]
    assert len(result.stderr.splitlines()) >= 2
    assert result.stderr.count(b"at most 10,000") == 1
