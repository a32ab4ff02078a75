import hashlib
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import corpora
from corpora import built_in, download
from tests.corpora.helper import rows

FILES = {
    "ratings_train.txt": ("id\tdocument\tlabel\n" + "1\t좋은 영화\t1\n" * 5000).encode(),
    "ratings_test.txt": "id\tdocument\tlabel\n2\t나쁜 영화\t0\n".encode(),
}
PINNED = tuple(
    download.Pinned(name, len(data), hashlib.sha256(data).hexdigest())
    for name, data in FILES.items()
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, data = self.server.fault, FILES[self.path[1:]]
        self.server.requests += 1
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if fault == "altered":
            data = data[:-2] + b"9\n"
        self.wfile.write(data[:-9] if fault in ("cut", "stall") else data)
        if fault == "stall":
            self.server.finished.wait(30)

    def log_message(self, *_):
        pass


def serve_from(monkeypatch, port):
    monkeypatch.setattr(
        built_in, "NSMC", download.Archive("nsmc", f"http://127.0.0.1:{port}/", PINNED)
    )
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("QUOTH_OFFLINE", raising=False)


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requests, server.finished = None, 0, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        serve_from(monkeypatch, server.server_port)
        yield server
        server.finished.set()
        server.shutdown()


def stored():
    return sorted(path.name for path in built_in.NSMC.folder().glob("rat*"))


def test_download_happens_once_with_progress(server):
    calls = []
    assert corpora.fetch("nsmc", lambda *call: calls.append(call)).ready
    total = sum(map(len, FILES.values()))
    assert calls[-1] == ("downloading", total, total)
    assert calls == sorted(calls)
    assert rows("nsmc")[-2:] == [("좋은 영화", "positive"), ("나쁜 영화", "negative")]
    assert server.requests == 2


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("missing", "404"), ("altered", "wrong checksum"), ("cut", "cut off"), ("stall", "stalled")],
)
def test_a_fault_leaves_nothing_and_the_next_try_works(server, monkeypatch, fault, reason):
    server.fault = fault
    with monkeypatch.context() as patch, pytest.raises(corpora.DownloadError, match=reason):
        patch.setattr(download, "STALL_SECONDS", 0.5 if fault == "stall" else 30)
        corpora.load("nsmc")
    assert stored() == []
    server.fault = None
    assert corpora.fetch("nsmc").ready


def test_unreachable_server(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        serve_from(monkeypatch, closed.getsockname()[1])
        with pytest.raises(corpora.DownloadError, match="cannot be reached"):
            corpora.load("nsmc")


def test_offline_says_where_the_files_go_and_takes_them_from_there(server, monkeypatch):
    monkeypatch.setenv("QUOTH_OFFLINE", "1")
    folder = built_in.NSMC.folder()
    with pytest.raises(corpora.DownloadError) as raised:
        corpora.load("nsmc")
    assert all(part in str(raised.value) for part in [*FILES, str(folder)])
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    assert len(rows("nsmc")) == 5001
    assert server.requests == 0


def test_damaged_file_is_fetched_again(server):
    path = corpora.load("nsmc").paths[1]
    path.write_bytes(path.read_bytes().replace(b"0", b"1"))
    assert rows("nsmc")[-1] == ("나쁜 영화", "negative")
    assert server.requests == 3


def test_cancelling_passes_through_and_leaves_nothing(server):
    def cancel(stage, done, total):
        if done:
            raise TimeoutError("the user's own")

    with pytest.raises(TimeoutError, match="the user's own"):
        corpora.fetch("nsmc", cancel)
    assert stored() == []


def test_two_at_once_download_once(server):
    with ThreadPoolExecutor(2) as pool:
        assert all(entry.ready for entry in pool.map(corpora.fetch, ["nsmc"] * 2))
    assert server.requests == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_full_disk(server):
    built_in.NSMC.folder().mkdir(parents=True)
    (built_in.NSMC.folder() / "ratings_train.part").symlink_to("/dev/full")
    with pytest.raises(corpora.DownloadError, match="No space left"):
        corpora.fetch("nsmc")
    assert stored() == []


def test_killed_download_is_not_taken_for_a_whole_one(server):
    server.fault = "stall"
    code = (
        "from corpora.download import *\n"
        f"fetch({built_in.NSMC!r}, lambda _, done, total: done and print(flush=True))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert stored() == ["ratings_train.part"]
    server.fault = None
    assert corpora.fetch("nsmc").ready
    assert stored() == sorted(FILES)
