"""The app through a real OpenSSH server, which the test starts on loopback with throwaway keys."""

import getpass
import os
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.tui.workbench import FABLES, write
from tui.workbench.storage.history import History

SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH')}:/usr/sbin")
if not (SSHD and shutil.which("ssh")):
    pytest.skip("OpenSSH's server and client are not installed", allow_module_level=True)

from bench.terminal import QUOTH, Terminal  # noqa: E402


@pytest.fixture
def ssh(tmp_path):
    """The client's command line, up to the remote command."""
    if os.geteuid() == 0:
        with suppress(OSError):  # a root sshd needs it, and only its service would make it
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", tmp_path / name], check=True
        )
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = [
        f"ListenAddress 127.0.0.1:{port}",
        f"HostKey {tmp_path}/host",
        f"AuthorizedKeysFile {tmp_path}/user.pub",
        "AuthenticationMethods publickey",
        "StrictModes no",
        "PidFile none",
    ]
    known = write(tmp_path, "known", [f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}"])
    command = [SSHD, "-De", "-f", write(tmp_path, "sshd_config", settings)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "listening" in (said := server.stderr.readline()), said
            options = [f"UserKnownHostsFile={known}", "IdentitiesOnly=yes", "BatchMode=yes"]
            yield [
                *("ssh", "-tt", "-F", os.devnull, "-i", str(tmp_path / "user"), "-p", str(port)),
                *(f"-o{option}" for option in options),
                f"{getpass.getuser()}@127.0.0.1",
            ]
        finally:
            server.terminate()


def test_typing_resizing_and_a_dropped_connection(ssh, tmp_path, home):
    source = write(tmp_path, "fables.txt", FABLES)
    quoth = shlex.join(["env", f"QUOTH_HOME={home}", "QUOTH_OFFLINE=1", "LANG=C", *QUOTH, source])
    root = shlex.quote(str(Path(__file__).parents[2]))
    with Terminal([*ssh, f"cd {root} && echo pid $$. && exec {quoth}"]) as terminal:
        terminal.expect(" 3 The ")  # the last line of the greeting
        remote = psutil.Process(int(re.search(r"pid (\d+)\.", terminal.text)[1]))
        terminal.type("정말 the red fox sl")
        terminal.expect("▸ sleeps")
        terminal.type("\t\r")
        terminal.expect("4 정말 the red fox sleeps")
        terminal.resize(60, 16)
        terminal.expect("F2 REPL")
        terminal.process.kill()
        assert psutil.wait_procs([remote], 30)[1] == [] or remote.status() == psutil.STATUS_ZOMBIE
    assert History().lines == ["정말 the red fox sleeps "]
