"""The board of a game that has no `view`."""

import random
import sys
from typing import NamedTuple

import pytest

from boardgames import Cell, Game
from both_ways import game_in
from paths import NATURAL


def natural(name):
    return game_in(next(NATURAL.glob(f"*/{name}.py")))


def without_view(game):
    plain = {"view": Game.view, "move_path": Game.move_path}
    return type("Plain", (type(game),), plain)()


def by_name(view):
    return {
        (letter + number).lower(): cell
        for number, row in zip(view.row_labels, view.cells, strict=True)
        for letter, cell in zip(view.column_labels, row, strict=True)
    }


def owners(view):
    return {name: cell.owner for name, cell in by_name(view).items() if cell.owner is not None}


@pytest.mark.parametrize("name", ["amazons", "draughts", "gomoku", "hex"])
def test_it_agrees_with_the_view_that_the_author_wrote(name):
    game, rng = natural(name), random.Random(5)
    plain, state = without_view(game), game.start()
    for _ in range(12):
        state = state.play(rng.choice(list(state.moves())))
        assert owners(plain.view(state)) == owners(game.view(state)) != {}


def test_go_has_stones_and_says_what_else_the_state_holds():
    game = natural("go")
    view = game.view(game.after("B1 D2 pass"))
    assert {name: cell for name, cell in by_name(view).items() if cell != Cell()} == {
        "b1": Cell(0),
        "d2": Cell(1),
    }
    assert view.caption == "passes: 1; number: 3"


def test_chessmen_keep_their_names():
    game = natural("minichess")
    view = game.view(game.start())
    assert [view.kinds[4, column] for column in range(5)] == list("RNBQK")
    assert [row[0].owner for row in view.cells] == [1, 1, None, 0, 0]
    assert view.row_labels == tuple("54321") and view.bottom_player == 0


def test_sets_that_change_places_with_the_turn_keep_their_colours():
    game = natural("konane")
    state = game.start()
    for _ in range(6):
        state = state.play(next(iter(state.moves())))
        view = game.view(state)
        assert sum(cell.owner is not None for row in view.cells for cell in row) > 25
        assert all(view.cells[5 - r][c].owner == state.player for r, c in state.mine)


@pytest.mark.parametrize(
    "name", ["dots", "morris", "uttt", "domineering", "kayles", "loa", "oware", "quoridor", "y"]
)
def test_what_is_not_plainly_a_grid_is_shown_as_text(name):
    game = without_view(natural(name))
    view = game.view(game.start())
    assert not view.cells and view.caption and '"' not in view.caption


def test_a_triangle_of_36_cells_is_not_a_square(monkeypatch):
    game = natural("y")
    rules = sys.modules[type(game).__module__]
    monkeypatch.setattr(rules, "BOARD", rules.Triangle(8))
    assert len(list(game.start().moves())) == 36
    assert game.view(game.start()).cells == ()


def test_sixteen_pits_are_not_a_square(example):
    game = type(
        "Plain", (type(example("kalah")),), {"view": Game.view, "move_path": Game.move_path}
    )
    assert len(game(pits=7).start().seeds) == 16
    assert game(pits=7).view(game(pits=7).start()).cells == ()


class Claims(NamedTuple):
    cells: tuple = (0,) * 9
    player: int = 0

    def moves(self):
        return [at + 1 for at, value in enumerate(self.cells) if not value]

    def play(self, move):
        cells = (*self.cells[: move - 1], self.player + 1, *self.cells[move:])
        return Claims(cells, 1 - self.player)

    def outcome(self):
        return None if 0 in self.cells else 0


class Relative(Claims):
    """1 is the mover's, whoever that is."""

    def play(self, move):
        cells = (*self.cells[: move - 1], 1, *self.cells[move:])
        return Relative(tuple(-cell for cell in cells), 1 - self.player)


def game_of(start, **members):
    return type("Made", (Game,), {"name": "made", "start": lambda self: start, **members})()


def test_a_guessed_shape_says_so():
    game = game_of(Claims())
    view = game.view(game.after("4 6"))
    assert view.cells[1] == (Cell(0), Cell(), Cell(1))
    assert (view.row_labels, view.column_labels) == (("1", "4", "7"), ("+0", "+1", "+2"))
    assert view.caption == "cells, in rows of 3"


def test_a_stated_size_settles_the_shape():
    square, row = game_of(Claims(), size=3), game_of(Claims(), size=9)
    assert square.view(square.after("4 6")).cells[1] == (Cell(0), Cell(), Cell(1))
    assert square.view(square.start()).caption == ""
    assert row.view(row.start()).cells == ((Cell(),) * 9,)


def test_values_that_change_sides_keep_their_colours():
    game = game_of(Relative(), size=3)
    for moves in ("4 6", "4 6 1"):
        assert game.view(game.after(moves)).cells[1] == (Cell(0), Cell(), Cell(1))


def test_a_position_of_another_size_keeps_its_caption():
    assert game_of(Claims(), size=3).view(Claims((0,) * 16)).cells == ()


def test_faulty_rules_are_left_for_play_to_report():
    game = game_of(Claims(), size=3, format_move=lambda self, state, move: 1 / 0)
    assert game.view(game.start()).cells == ()


def test_an_authors_own_squares_are_not_laid_on_a_found_grid():
    game = game_of(Claims(), size=3, move_path=lambda self, state, move: ((0, move),))
    assert game.view(game.start()).cells == ()
