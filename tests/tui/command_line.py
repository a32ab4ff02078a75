"""Runs `quoth`, in this process or as a real one."""

import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from tui.cli.main import run

COMMAND = [sys.executable, "-m", "tui"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return [json.loads(line, parse_constant=_refuse) for line in self.out.splitlines()]

    def assert_fails(self, code, message):
        assert (self.code, self.out) == (code, ""), self
        assert len(self.err.splitlines()) == 1, self.err
        assert message in self.err


def _refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def quoth(line):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = run(shlex.split(line))
    return Result(code, out.getvalue(), err.getvalue())


def process(line, stdin="", *, before="", env=None):
    """`before` is shell code to run first, such as a `ulimit`."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", f"{before}\n{shlex.join(COMMAND)} {line}"],
        input=stdin.encode(),
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=60,
    )
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())
