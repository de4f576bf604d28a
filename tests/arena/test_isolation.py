"""A class with every kind of accident, run as a teacher runs it."""

import contextlib
import csv
import json
import os
import re
import sys
import time
import uuid

import psutil
import pytest

from boardgames.arena.player_logs import MAX_LOG_BYTES, PlayerLogs
from boardgames.play.storage.record import GameRecord
from processes import PROGRAM, start, stop
from students import (
    CENTRE,
    FORFEITING,
    LEAVES_PROCESSES,
    LEFTMOST,
    NOT_LOADING,
    RANDOM,
    SOUND,
    choosing,
)


class Teacher:
    """Starts matches with a mark in the environment, by which all their processes are known."""

    def __init__(self, temporary):
        self.temporary = temporary
        self.mark = uuid.uuid4().hex

    def start(self, *arguments):
        variables = {
            "CLASS_MARK": self.mark,
            "BOARDGAMES_CALL_SECONDS": "1",
            "TMPDIR": str(self.temporary),
        }
        command = [*PROGRAM, "match", "connect4", "--json", *arguments]
        return start(command, env=os.environ | variables)

    def run(self, *arguments):
        match = self.start(*arguments)
        out, self.errors = match.communicate(timeout=900)
        assert match.returncode == 0, self.errors
        assert "Traceback" not in self.errors
        return json.loads(out)

    def processes(self):
        everyone = psutil.process_iter(["environ"])
        return [
            process
            for process in everyone
            if (process.info["environ"] or {}).get("CLASS_MARK") == self.mark
        ]

    def leaves_nothing(self):
        """The children of a killed match take a moment to notice."""
        return _within(20, lambda: not self.processes() and not any(self.temporary.iterdir()))


def _within(seconds, holds):
    deadline = time.monotonic() + seconds
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


@pytest.fixture
def teacher(tmp_path_factory):
    yield (teacher := Teacher(tmp_path_factory.mktemp("temporary")))
    for process in teacher.processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture(params=["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setenv("BOARDGAMES_START_METHOD", request.param)


def games_in(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_each_accident_costs_its_own_games_alone_and_leaves_no_process(teacher, hand_in, tmp_path):
    unsound = {f"{name}.py": text for name, (text, _) in (FORFEITING | NOT_LOADING).items()}
    folder = hand_in(SOUND | unsound)
    before = set(folder.rglob("*"))
    common = ("--gauntlet", "--games", 2, "--depth", 2, "--seed", 1, "--memory-mb", 400)
    report = teacher.run("class", "random", *common, "--time", 0.4, "--out", "a", "--csv", "a.csv")
    assert teacher.leaves_nothing()
    assert set(folder.rglob("*")) == before

    rows = {row["name"]: row for row in report["standings"]}
    sound = {"centre", "viewer", "Zoë", "punctual", "scripted", "threaded", "random"}
    assert {name for name, row in rows.items() if not row["forfeits"]} == sound
    assert rows["viewer"]["interpreted"] and not rows["centre"]["interpreted"]
    assert rows["punctual"]["longest_seconds"] > 0.2
    for name, (_, cause) in FORFEITING.items():
        assert (rows[name]["forfeits"], rows[name]["points"]) == (2, 0)
        assert re.search(cause + r".* at position [012]{43}$", rows[name]["first_forfeit"]), name
        assert rows[name]["first_forfeit"] in (tmp_path / "a-logs" / f"{name}.log").read_text(
            "utf-8"
        )
    assert set(report["rejected"]) == set(NOT_LOADING)
    for name, (_, cause) in NOT_LOADING.items():
        assert re.search(f"{name} does not load.*{cause}", teacher.errors), name
    for line in games_in(tmp_path / "a"):
        record = GameRecord.from_dict(line)
        assert (record.replay().positions.outcome() is None) == (record.ending is not None)
    assert "looking" in (tmp_path / "a-logs" / "viewer.log").read_text("utf-8")
    assert "[cut at 16 KB]" in (tmp_path / "a-logs" / "silent.log").read_text("utf-8")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        marks = {row["name"]: float(row["points"]) for row in csv.DictReader(file)}
    assert marks == dict.fromkeys(NOT_LOADING, 0) | {
        name: row["points"] for name, row in rows.items()
    }


@pytest.mark.usefixtures("start_method")
def test_what_a_player_starts_ends_with_the_match(teacher, hand_in):
    hand_in({"litters.py": LEAVES_PROCESSES})
    report = teacher.run("class", "random", "--games", 1, "--time", 60, "--opening-plies", 0)
    assert not any(report["forfeits"].values())
    assert teacher.leaves_nothing()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only one start method")
def test_a_seed_gives_the_same_games_with_and_without_fork(teacher, hand_in, monkeypatch, tmp_path):
    hand_in({"lucky.py": RANDOM, "exits.py": FORFEITING["exits"][0], "centre.py": CENTRE})
    for method in ("fork", "spawn"):
        monkeypatch.setenv("BOARDGAMES_START_METHOD", method)
        flags = ("--games", 1, "--depth", 2, "--time", 60, "--seed", 1, "--jobs", 1)
        teacher.run("class", *flags, "--out", method)
    forked, spawned = (
        [(game["moves"], game["ending"]) for game in games_in(tmp_path / method)]
        for method in ("fork", "spawn")
    )
    assert forked == spawned and len(forked) == 3


def test_a_player_may_use_multiprocessing_without_fork(bg, hand_in):
    uses_pool = choosing(
        "if state.filled: return min(state.moves())",
        "with multiprocessing.get_context('spawn').Pool(1) as pool:",
        "    return pool.apply(helper.same, [pool.apply(leftmost, [list(state.moves())])])",
        above=", multiprocessing, helper\ndef leftmost(moves): return min(moves)",
    )
    hand_in({"ann/agent.py": uses_pool, "ann/helper.py": "def same(move): return move"})
    flags = ("--games", 1, "--time", 60, "--opening-plies", 0, "--json")
    assert bg("match", "connect4", "class", "random", *flags).json["forfeits"]["ann"] == 0


def test_a_pause_of_the_whole_machine_is_not_charged(teacher, hand_in, tmp_path):
    thinking = f"open({str(tmp_path / 'thinking')!r}, 'w')"
    pause = f"state.filled or ({thinking}, time.sleep(0.3))"
    hand_in({"a.py": choosing(pause, "return min(state.moves())")})
    match = teacher.start("class", "random", "--games", 1, "--time", 1, "--opening-plies", 0)
    assert _within(120, (tmp_path / "thinking").exists)
    for process in (everyone := teacher.processes()):
        process.suspend()
    time.sleep(1.5)
    for process in everyone:
        process.resume()
    assert json.loads(match.communicate(timeout=120)[0])["forfeits"]["a"] == 0


def test_a_game_clock_is_spent_across_moves(bg, hand_in, tmp_path):
    pick = "return list(state.moves())[state.filled.bit_count() * 3 % len(list(state.moves()))]"
    spin = "end = time.process_time() + 0.2\n    while time.process_time() < end: pass"
    hand_in(
        {
            "thrifty.py": choosing("time.sleep(seconds)", pick),
            "lavish.py": choosing(spin, pick),
        }
    )
    flags = ("--clock", 0.3, "--increment", 0.01, "--games", 2, "--opening-plies", 0, "--jobs", 1)
    report = bg("match", "connect4", "class", *flags, "--out", "a", "--json").json
    assert report["forfeits"] == {"lavish": 2, "thrifty": 0}
    for game in games_in(tmp_path / "a"):
        assert "left on its clock" in game["ending"]["detail"]
        timing = game["match"]["timing"]
        assert timing["clock"] == {"seconds": 0.3, "increment": 0.01}
        assert len(timing["seconds"][game["ending"]["loser"]]) == 2


@pytest.mark.parametrize(
    ("start_method", "how"),
    [("spawn", "kill"), ("fork" if sys.platform == "linux" else "spawn", "Ctrl-C")],
    indirect=["start_method"],
)
@pytest.mark.usefixtures("start_method", "referee_here")
def test_a_stopped_match_leaves_no_process_and_resumes(
    teacher, bg, hand_in, tmp_path, monkeypatch, how
):
    hang = (
        f"if os.path.exists({str(tmp_path / 'hang')!r}):",
        f"    open({str(tmp_path / 'hung')!r}, 'w')",
        "    while True: pass",
    )
    hand_in(
        {"a.py": LEFTMOST, "b.py": LEFTMOST, "c.py": choosing(*hang, "return min(state.moves())")}
    )
    (tmp_path / "hang").touch()
    command = ("class", "--games", 2, "--time", 500, "--jobs", 1, "--out", "a")
    match = teacher.start(*command)
    assert _within(120, lambda: (tmp_path / "hung").exists() and len(games_in(tmp_path / "a")) == 2)
    stop(match, how)
    assert "Traceback" not in match.communicate(timeout=60)[1]
    assert teacher.leaves_nothing()
    before = games_in(tmp_path / "a")
    (tmp_path / "hang").unlink()
    monkeypatch.delenv("BOARDGAMES_START_METHOD")
    assert not any(bg("match", "connect4", *command, "--json").json["forfeits"].values())
    assert games_in(tmp_path / "a")[:2] == before and len(games_in(tmp_path / "a")) == 6


def test_a_log_is_capped_and_stays_in_its_folder(tmp_path):
    logs = PlayerLogs(tmp_path / "logs", ["../a", ".._A"])
    for _ in range(100):
        logs.write("../a", "game", "é\x1b[2J" * 1000, None)
    logs.write(".._A", "game", "mine", None)
    full, other = sorted((tmp_path / "logs").iterdir(), key=lambda log: -log.stat().st_size)
    assert MAX_LOG_BYTES - 10 < full.stat().st_size <= MAX_LOG_BYTES
    assert full.read_text("utf-8").endswith("[the log is full]\n") and "\x1b" not in full.read_text(
        "utf-8"
    )
    assert other.read_text("utf-8") == "== game\nmine\n\n"
