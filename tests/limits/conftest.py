import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from boardgames.registry.catalog import catalog
from boardgames.search.stalls import PATIENCE_VARIABLE


@pytest.fixture(autouse=True)
def _nothing_left_behind(tmp_path, monkeypatch):
    """Each test starts among copies of the cases, and may leave no plugin and no thread."""
    monkeypatch.chdir(tmp_path)
    for case in Path(__file__).with_name("cases").glob("*.py"):
        Path(case.name).write_bytes(case.read_bytes())
    threads = set(threading.enumerate())
    catalog.cache_clear()
    yield
    catalog.cache_clear()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv(PATIENCE_VARIABLE, "0.15")


def hear_ctrl_c():
    """A test run in the background inherits that it is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def launch():
    """Starts the program in a process group of its own, after some shell commands."""
    started = []

    def start(line, before=":"):
        command = ["sh", "-c", f'{before}; exec "$0" -P -m boardgames {line}', sys.executable]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(
            subprocess.Popen(
                command, text=True, start_new_session=True, preexec_fn=hear_ctrl_c, **pipes
            )
        )
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
