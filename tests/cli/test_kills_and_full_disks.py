import contextlib
import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from boardgames import load_game
from boardgames.arena.match_file import MatchFile
from boardgames.play.session import Session
from boardgames.solver.book import Book
from processes import STATUS_AFTER, stop

pytestmark = pytest.mark.usefixtures("fresh_catalog", "in_empty_folder")

BOARD = b"0000000\r\n" * 6 + b"1\r\n"
SAVE = Path(__file__).parents[1] / "play" / "fixtures" / "save-v1.json"
SMALL = "connect4 --rows 4 --cols 4 --connect 3"
PLAIN = "--no-compile --table-mb 1"


def read_match(path):
    with MatchFile(path) as file:
        return file.games


def read_table(path):
    return [float(row["seconds"]) for row in csv.DictReader(path.read_text().splitlines())]


def read_board(path):
    return load_game("maxconnect4").read_board(path)


def read_book(path):
    return Book.load(load_game("connect4", rows=4, cols=4), path)


LONG_RUNNING = {
    f"play connect4 --rows 20 --cols 30 --connect 8 --watch --depth 2 --save out {PLAIN}": (
        Session.load
    ),
    f"match connect4 easy random --games 9999 --jobs 2 --out out {PLAIN}": read_match,
    f"book connect4 --rows 4 --cols 4 --plies 16 --out out {PLAIN}": read_book,
    f"bench connect4 --csv out {PLAIN}": read_table,
    "maxconnect4 one-move board out 42 --no-compile": read_board,
    f"solve connect4 {PLAIN}": None,
    f"solve connect4 --batch - --jobs 2 {PLAIN}": None,
    f"analyze connect4 --time 99 {PLAIN}": None,
    "perft connect4 --depth 20 --no-compile": None,
    "check connect4 --games 2000 --no-compile": None,
    f"review '{SAVE}' --time 99 --no-compile": None,
}
ANNOUNCING = """\
from pathlib import Path
from boardgames import hookimpl
@hookimpl
def boardgames_commands(app):
    Path("started").touch()
"""


@pytest.mark.parametrize("line", LONG_RUNNING, ids=lambda line: " ".join(line.split()[:3:2])[:13])
def test_a_kill_or_ctrl_c_at_a_random_moment_damages_nothing(launch, line):
    seed = random.randrange(10**9)
    print("seed", seed)
    rng, processes = random.Random(seed), {}
    for how in ("Ctrl-C", "kill")[: 2 if LONG_RUNNING[line] else 1]:
        Path(how).mkdir()
        Path(how, "board").write_bytes(BOARD)
        Path(how, "announce.py").write_text(ANNOUNCING)
        processes[how] = launch(f"--plugin announce.py {line}", cwd=how, stdout=subprocess.DEVNULL)
    for how, process in processes.items():
        while not Path(how, "started").exists():
            assert process.poll() is None
            time.sleep(0.005)
    time.sleep(rng.uniform(0, 0.5 if LONG_RUNNING[line] else 0.15))
    for how, process in processes.items():
        stop(process, how)
    for how, process in processes.items():
        process.wait(timeout=60)
        # Workers share the pipe, so it closes only once all of them have left too.
        _, errors = process.communicate(timeout=60)
        assert process.returncode == STATUS_AFTER[how], errors
        assert how == "kill" or "Traceback" not in errors, errors
        assert Path(how, "board").read_bytes() == BOARD
        if (out := Path(how, "out")).exists():
            LONG_RUNNING[line](out)


def test_ctrl_c_while_the_program_loads_is_quiet(launch):
    Path("typer.py").write_text("import signal, time\nsignal.raise_signal(2)\ntime.sleep(60)")
    process = launch("games", env=os.environ | {"PYTHONPATH": "."})
    assert (process.communicate(timeout=60), process.returncode) == (("", ""), 130)


@contextlib.contextmanager
def disk_with_room_for(size):
    """Writes past that size of a file fail part-way, as on a full disk."""
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "more"),
    [
        (f"match {SMALL} easy random --jobs 1 --out out {PLAIN} --games", (1, 2)),
        (f"book {SMALL} --out out {PLAIN} --plies", (1, 2)),
        (f"bench {SMALL} --csv out {PLAIN} --depth", (1, 2)),
        (f"bench {SMALL} --plot out.svg --algorithm minimax {PLAIN} --depth", (1, 2)),
        (f"analyze {SMALL} --tree out.dot {PLAIN} --depth", (1, 2)),
        ("maxconnect4 one-move board board --no-compile", (1, 2)),
        ("maxconnect4 interactive board computer-next --no-compile", (1, 2)),
        ("new-plugin", ("one", "two")),
    ],
    ids=["match", "book", "csv", "plot", "tree", "one-move", "interactive", "new-plugin"],
)
def test_a_full_disk_is_named_and_leaves_each_file_as_it_was(bg, line, more):
    Path("board").write_bytes(BOARD)
    assert bg(*line.split(), more[0]).status == 0
    before = files()
    with disk_with_room_for(len(before[Path("out")]) + 20 if "match" in line else 40):
        ran = bg(*line.split(), more[1])
    assert ran.status == 2 and files() == before
    assert ran.err.splitlines()[-1].startswith("error: cannot write ")
    assert ran.err.endswith(": File too large\n")


def test_play_goes_on_with_a_full_disk_and_gives_the_moves(bg):
    line = ("play", "connect4", "--opponent", "human", "--save", "game.json")
    bg(*line, stdin="4\n")
    with disk_with_room_for(40):
        ran = bg("resume", "game.json", stdin="5\n")
    assert "File too large" in ran.err and "Its moves were: 4 5" in ran.err
    assert json.loads(Path("game.json").read_text())["moves"] == ["4"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_output_to_a_full_disk_is_named(launch):
    with Path("/dev/full").open("w") as full:
        process = launch("perft connect4 --depth 1 --no-compile", stdout=full)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 1
    assert errors == "error: cannot write the output: No space left on device\n"


INTERRUPTED_IN_A_FINALISER = """\
import signal
from boardgames import hookimpl
class Finaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
@hookimpl
def boardgames_games():
    Finaliser()
    return []
"""


def test_a_ctrl_c_that_python_drops_still_stops_the_command(launch):
    Path("dropping.py").write_text(INTERRUPTED_IN_A_FINALISER)
    process = launch(f"--plugin dropping.py analyze connect4 --time 20 {PLAIN}")
    _, errors = process.communicate(timeout=60)
    assert process.returncode == STATUS_AFTER["Ctrl-C"] and "Traceback" not in errors
