import gc
import io
import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from boardgames.cli.app import run
from boardgames.cli.process import OBJECTS_BETWEEN_COLLECTIONS

settings.register_profile(
    "quick",
    max_examples=15,
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_finish():
    """As the program does at its start. Looking for garbage would take a tenth of the run."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _shared_compile_cache(tmp_path_factory):
    """One cache for all workers of a run, apart from the user's own unless one is named."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ.setdefault("BOARDGAMES_CACHE_DIR", str(shared / "compiled"))


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDGAMES_DATA_DIR", str(tmp_path / "data"))


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def bg(capsys, monkeypatch):
    """Runs a command line in this process: bg("perft", "connect4", "--depth", 2)."""

    def invoke(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return invoke
