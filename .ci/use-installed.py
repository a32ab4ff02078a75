"""Uses the `quoth` on the PATH as a new user would. Needs only the standard library."""

import os
import pty
import re
import select
import subprocess
import sys
import termios

for source, letters in (("romeo", "[a-z]"), ("reviews", "[가-힣]")):
    lines = subprocess.check_output(["quoth", "generate", source, "-n", "3"], encoding="utf-8")
    if len(re.findall(rf"^.*{letters}.*$", lines, re.MULTILINE)) != 3:
        sys.exit(f"{source} gave {lines!r}")

poem = subprocess.check_output(["quoth", "verse", "shakespeare", "--form", "sonnet"], text=True)
if len(re.findall(r"^.*[a-z].*$", poem, re.MULTILINE)) != 14:
    sys.exit(f"the sonnet was {poem!r}")

replies = subprocess.check_output(["quoth", "chat", "romeo"], input="Hello\nThanks\n", text=True)
if len(re.findall(r"^.*[a-z].*$", replies, re.MULTILINE)) != 2:
    sys.exit(f"the replies were {replies!r}")

child, terminal = pty.fork()
if not child:
    termios.tcsetwinsize(0, (24, 80))
    os.execvpe("quoth", ["quoth"], os.environ | {"TERM": "xterm-256color"})


def wait_for(text: bytes) -> None:
    screen = b""
    while text not in screen:
        if not select.select([terminal], [], [], 60)[0]:
            sys.exit(f"the app never showed {text!r}")
        screen += os.read(terminal, 1 << 16)


wait_for(b"\x1b[?1049h")  # the full screen
os.write(terminal, b"Sir John Fa")
wait_for(b"lstaff")
os.write(terminal, b"\x11")  # Ctrl+Q
wait_for(b"\x1b[?1049l")
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
