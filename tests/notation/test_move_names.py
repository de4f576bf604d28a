import enum
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from boardgames import Game, InputError
from boardgames.notation.migrations import parse_version_2_move
from boardgames.notation.moves import move_name, move_named

PASS = object()


class Way(enum.Enum):
    UP = (0, 1)


class Step:
    def __init__(self, row, col):
        self.row, self.col = row, col


class Promotion(NamedTuple):
    file: int
    piece: str

    def __str__(self):
        return f"to {self.file}, 8"


@dataclass
class Place:
    square: int


class Remove(Place):
    pass


class Menu:
    player = 0

    def __init__(self, *moves):
        self.offered, self.played = moves, []

    def moves(self):
        return self.offered or [PASS]

    def play(self, move):
        self.played.append(move)

    def outcome(self):
        return None


def game_of(*moves):
    return type("Choosing", (Game,), {"name": "choosing", "start": lambda _: Menu(*moves)})()


@pytest.mark.parametrize(
    ("moves", "names"),
    [
        ([[1, 2], np.int64(3), np.array([2, 3]), [np.int8(4), 5]], "1-2 3 2-3 4-5"),
        ([Way.UP, (3, Way.UP), Step(1, 2), PASS, "take 2", {2, 3}], "UP 3-UP 1-2 PASS take_2 2-3"),
        ([Promotion(1, "q"), Promotion(2, "q")], "to_1-8 to_2-8"),
        ([Promotion(1, "q"), Promotion(1, "r")], "to_1-8(1-q) to_1-8(1-r)"),
        ([Place(3), Remove(3), 3], "3(Place) 3(Remove) 3"),
    ],
)
def test_names_are_single_words_and_unique(moves, names):
    state = Menu(*moves)
    assert [move_name(move, state) for move in moves] == names.split()


def test_moves_of_two_like_pieces_differ():
    state = Menu()
    state.pieces = [Step(0, 0), Step(0, 0)]
    state.moves = lambda: [(piece, 1) for piece in state.pieces]
    assert len({move_name(move, state) for move in state.moves()}) == 2


@pytest.mark.parametrize("text", ["2-3", "2,3", "2 3", "(2, 3)", "[2, 3]", " 2 - 3 "])
def test_a_pair_may_be_typed_in_any_usual_way(text):
    game = game_of((2, 3), (2, -3), 23)
    assert game.parse_move(game.start(), text) == (2, 3)
    assert game.after(f"{text} 23 {text} (2, -3)").played == [(2, 3), 23, (2, 3), (2, -3)]


@pytest.mark.parametrize("text", ["1 2 3", "R'", "R-", "-4", "(4", "", "2"])
def test_no_move_is_guessed(text):
    with pytest.raises(InputError, match="not a legal move"):
        move_named(text, dict.fromkeys(["1:2-3", "1-2:3", "R", "4", "2-3"]))


def test_a_shared_name_asks_which_move_is_meant():
    with pytest.raises(InputError, match=r"any of e8\(q\) e8\(r\)"):
        move_named("e8", dict.fromkeys(["e8(q)", "e8(r)"]))


def test_older_names_are_read_unless_they_were_ambiguous():
    game = game_of(Way.UP, [1, 2], Promotion(1, "q"), Place(3), Remove(3))
    state = game.start()
    for text, move in zip(["Way.UP", "[1, 2]", "1-q"], state.moves(), strict=False):
        assert parse_version_2_move(game, state, text) is move
    with pytest.raises(InputError, match="several moves"):
        parse_version_2_move(game, state, "3")
