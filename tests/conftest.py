import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from lab import Lab, Output
from network import Network
from servers import Postgres
from wuglab.offline import stay_offline

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")

# No test may reach the servers or the results of whoever runs it.
for name in ("WUGLAB_WORKSPACE", "WUGLAB_DATABASE_URL", "MLFLOW_TRACKING_URI", "RAY_ADDRESS"):
    os.environ.pop(name, None)
os.environ["OMP_NUM_THREADS"] = "1"
stay_offline()


@pytest.fixture(scope="session")
def external():
    """The folder of other people's files, which the project may not redistribute."""
    folder = os.environ.get("WUGLAB_TEST_DATA")
    if not folder:
        pytest.skip("WUGLAB_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A user's folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)
    with Lab(tmp_path) as made:
        yield made


@pytest.fixture
def command(monkeypatch, capfd):
    """Runs `wuglab` in this process, which saves a second of imports each time."""
    from wuglab.cli.main import main

    def run(*words):
        capfd.readouterr()
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["wuglab", *map(str, words)])
            patch.setattr(signal, "signal", lambda *_: None)
            main()
        return Output(ended.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def plugin(monkeypatch):
    """Registers the manual's plug-in, with some of its text replaced, for this test alone."""
    import wuglab
    from plugin_source import defined
    from wuglab.models import kinds

    def register(*changes):
        model = defined(monkeypatch, *changes)
        wuglab.register(model)
        return model

    monkeypatch.setattr(kinds, "REGISTERED", {})
    return register


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path) as made:
        yield made


@pytest.fixture(scope="session")
def browser():
    from browser import start_browser

    with start_browser() as started:
        yield started
