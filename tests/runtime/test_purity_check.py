import random
import threading
from itertools import chain, repeat
from pathlib import Path
from types import SimpleNamespace

import pytest

from boardgames import (
    AlphaBeta,
    Game,
    IterativeDeepening,
    Limits,
    MonteCarlo,
    Perfect,
    RulesError,
    SearchOptions,
    Solver,
    load_game,
)
from boardgames.registry.catalog import catalog
from boardgames.runtime import purity_check

PLAIN = ("--no-compile", "--table-mb", 1)
SMALL = SearchOptions(compiled=False, table_mb=1)


def assert_refused(ran, *words):
    assert (ran.status, ran.err.count("\n")) == (1, 1), ran
    assert all(word in ran.err for word in words), ran.err


@pytest.mark.parametrize(
    "line",
    [
        "solve race",
        "solve race --no-compile",
        "solve race --batch -",
        "analyze race",
        "analyze race --algorithm mcts",
        "perft race --depth 3",
        "bench race",
        "book race --out book.json",
        "match race random random --jobs 1",
    ],
)
def test_a_state_that_play_changes_is_refused(bg, line):
    ran = bg("--plugin", "mutable_state.py", *line.split(), stdin="1\n")
    assert ran.out == ""
    assert_refused(ran, "mutable_state.py", "play() changes its state", "return a new state")


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("shallow-copy", "play() changes its state"),
        ("random-play", "not on random"),
        ("random-order", "moves()"),
        ("random-seldom", "outcome() calls random"),
        ("global-counter", "outcome() gives another answer"),
        ("bounds-reversed", "no proof can rest on score_bounds()"),
        ("bounds-too-low", "score_bounds()"),
        ("bounds-too-high", "no proof can rest on score_bounds()"),
        ("no-moves", "has no moves"),
        ("huge-score", "beyond 30,000"),
    ],
)
def test_broken_rules_get_no_proof(bg, game, cause):
    ran = bg("--plugin", "faulty.py", "solve", game, *PLAIN)
    assert ran.out == ""
    assert_refused(ran, "plugin faulty.py", cause)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bounds-reversed", "gives a least score above its most"),
        ("bounds-too-high", "at least 2 and at most 1"),
    ],
)
def test_the_solver_itself_notices_bounds_that_cross(name, cause):
    catalog().load_file(Path("faulty.py"))
    game = load_game(name)
    with pytest.raises(RulesError, match=cause):
        Solver(game, SMALL).solve(game.start())


@pytest.mark.parametrize("verb", ["solve", "analyze"])
def test_dice_that_only_the_search_meets_are_found(bg, verb):
    position = ("--position", '{"stones":108,"player":0}')
    ran = bg("--plugin", "faulty.py", verb, "random-far", *position, *PLAIN)
    assert_refused(ran, "outcome()", "not on random")


def test_check_agrees_about_dice_that_seldom_show(bg):
    ran = bg("--plugin", "faulty.py", "check", "random-seldom", "--no-compile")
    assert ran.status == 1 and "FAIL  repeatable" in ran.out


@pytest.mark.parametrize(("game", "score"), [("honest-lists", -1), ("seeded", 1)])
def test_unusual_rules_that_are_sound_are_solved(bg, game, score):
    assert bg("--plugin", "faulty.py", "solve", game, *PLAIN, "--json").json["score"] == score


def test_another_threads_dice_are_not_blamed_on_the_rules(monkeypatch):
    catalog().load_file("faulty.py")
    game, done = load_game("sound"), threading.Event()
    moves = type(game.start()).moves

    def slow_moves(state):
        """Long enough for the other thread to draw during every call."""
        done.wait(0.002)
        return moves(state)

    def roll():
        while not done.wait(0.0001):
            random.random()

    monkeypatch.setattr(type(game.start()), "moves", slow_moves)

    roller = threading.Thread(target=roll)
    roller.start()
    try:
        assert Solver(game, SMALL).solve(game.start(), Limits(seconds=5)).score == 1
    finally:
        done.set()
        roller.join()


@pytest.mark.parametrize("kind", [AlphaBeta, IterativeDeepening, MonteCarlo, Perfect])
def test_the_library_refuses_too_and_again(kind):
    catalog().load_file("mutable_state.py")
    game = load_game("race")
    searcher = kind(game, options=SMALL)
    for _ in range(2):
        with pytest.raises(RulesError, match="changes its state"):
            searcher.search(game.start(), Limits(depth=12))


def test_monte_carlo_reports_bounds_that_cross(bg):
    ran = bg("--plugin", "faulty.py", "analyze", "bounds-reversed", "--algorithm", "mcts", *PLAIN)
    assert_refused(ran, "score_bounds()")


@pytest.mark.parametrize(("pause", "positions"), [(0.05, 6), (1, 1)])
def test_a_short_pause_does_not_end_the_purity_check(monkeypatch, pause, positions):
    seen, check = [], purity_check.check_state_purity
    clock = SimpleNamespace(perf_counter=chain([0], repeat(pause)).__next__)
    monkeypatch.setattr(purity_check, "time", clock)
    monkeypatch.setattr(purity_check, "_cache", {})
    monkeypatch.setattr(
        purity_check,
        "check_state_purity",
        lambda state, pick: seen.append(state) or check(state, pick),
    )
    purity_check.check_purity(load_game("connect4"))
    assert len(seen) == positions


class Countdown:
    players, score = (0, 1), 1

    def __init__(self):
        self.left, self.player = 4, self.players[0]

    def moves(self):
        return [1]

    def play(self, move):
        self.left -= move
        self.player = self.players[self.left % 2]

    def outcome(self):
        return None if self.left else self.score


def countdown(**changes):
    state_class = type("Changed", (Countdown,), changes)
    return type("Rules", (Game,), {"name": "countdown", "start": lambda _: state_class()})()


@pytest.mark.parametrize("searcher", [Perfect, IterativeDeepening, MonteCarlo])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"score": 0.5}, "no whole number"),
        ({"score": False}, "no whole number"),
        ({"score": "X"}, "no whole number"),
        ({"score": float("inf")}, "beyond 30,000"),
        ({"players": (1, 2)}, "player is 2"),
        ({"players": (len, len)}, "write @property"),
    ],
)
def test_a_score_or_a_player_that_would_be_misread_is_refused(searcher, changes, cause):
    game = countdown(**changes)
    with pytest.raises(RulesError, match=cause):
        searcher(game, options=SMALL).search(game.start(), Limits(nodes=100))


def test_a_search_warns_of_players_1_and_minus_1(caplog):
    purity_check.check_purity(countdown(players=(1, -1)))
    assert "player 0 never moves" in caplog.text
