import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has its own stored state, and no network."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("QUOTH_HOME", str(folder))
    monkeypatch.setenv("QUOTH_OFFLINE", "1")
    return folder


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("QUOTH_TEST_DATA")
    if not folder:
        pytest.skip("QUOTH_TEST_DATA does not name the folder of real reviews and plays")
    return Path(folder)
