import importlib.util
import itertools
import sys

import pytest

from boardgames import load_game
from boardgames.search.rules_print import rules_print

TAKE = """
from functools import cache
from typing import NamedTuple

from boardgames import Game

TAKES = (1, 2, 3)


@cache
def prize(state):
    "What the last stone is worth."
    return 1


class Heap(NamedTuple):
    stones: int = 400
    player: int = 0

    def moves(self):
        return [it for it in TAKES if it <= self.stones]

    def play(self, move):
        return Heap(self.stones - move, 1 - self.player)

    def outcome(self):
        return None if self.stones else prize(self) * (2 * self.player - 1)


class Take(Game):
    name = "take"
    player_names = ("Ann", "Bob")

    def start(self):
        return Heap()
"""
NUMBERS = itertools.count()


@pytest.fixture
def print_of(tmp_path, monkeypatch):
    def load(source):
        (path := tmp_path / f"take{next(NUMBERS)}.py").write_text(source)
        spec = importlib.util.spec_from_file_location(path.stem, path)
        monkeypatch.setitem(sys.modules, path.stem, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return rules_print(module.Take())

    return load


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("(1, 2, 3)", "(1, 2, 4)", True),
        ("return 1", "return 2 if state.stones == -77 else 1", True),
        ("it <= self", "it < self", True),
        ("    def play", "    def score_bounds(self):\n        return -1, 1\n\n    def play", True),
        ("return 1", "return (1)  # always", False),
        ("What the last stone is worth.", "The prize.", False),
        ('"Ann"', '"Ada"', False),
        ("    def play", "    def __str__(self):\n        return 'a heap'\n\n    def play", False),
    ],
)
def test_it_changes_with_the_rules_alone(print_of, old, new, matters):
    assert old in TAKE
    assert (print_of(TAKE) != print_of(TAKE.replace(old, new))) == matters


def test_it_reaches_the_helpers_of_a_game(monkeypatch):
    game = load_game("maxconnect4")
    before = rules_print(game)
    assert before == rules_print(load_game("maxconnect4"))
    monkeypatch.setattr(type(game.grid), "line_cells", lambda self, starts, step: starts)
    assert rules_print(game) != before
