"""Solving games with dice or repetitions."""

from typing import NamedTuple

import pytest

from boardgames import (
    CHANCE,
    Limits,
    RulesError,
    SearchOptions,
    Solver,
)
from boardgames.core.history import PositionHistory
from boardgames.testing import ContractError, check_game
from dice_games import PLAIN, Climb, Ring, Rings, Wager, Wagers


class Pips(NamedTuple):
    """The player's move is text, and the die's faces are numbers that weigh what they show."""

    player: int = 0
    face: int = 0

    def moves(self):
        return [1, 3] if self.player == CHANCE else ["roll"]

    def weight(self, move):
        return move

    def play(self, move):
        return Pips(CHANCE) if isinstance(move, str) else Pips(0, move)

    def outcome(self):
        return self.face or None


def test_weights_compile_where_other_moves_are_text():
    solution = Solver(Wagers(Pips()), SearchOptions(table_mb=1)).solve(Pips())
    assert (solution.expected, solution.compiled) == (2.5, True)


def test_a_weight_of_zero_is_a_fault():
    class Loaded(Wager):
        def weight(self, move):
            return 0

    with pytest.raises(RulesError, match="positive number"):
        Solver(Wagers(Loaded()), PLAIN).solve(Loaded())


def test_a_clock_that_equality_skips_is_obeyed_and_may_only_draw():
    solution = Solver(Rings(Climb()), PLAIN).solve(Climb())
    assert (solution.result, solution.best_move) == ("win", 1)
    with pytest.raises(ContractError, match="plays differently"):
        check_game(Rings(Climb(ending=-1)), "repetitions")


def test_rolling_for_ever_is_a_draw():
    assert Solver(Wagers(Ring(3, player=CHANCE)), PLAIN).solve(Ring(3, player=CHANCE)).score == 0


def test_two_kings_beat_one_by_the_solvers_moves(example):
    game = example("english_draughts")
    solver, positions = Solver(game), PositionHistory(game, game.parse_position("B:WK18:BK1,K2"))
    assert solver.solve(game.parse_position("B:WK32:BK1")).result == "draw"
    while positions.outcome() is None:
        solution = solver.solve(positions.state, Limits(history=positions.earlier))
        assert solution.compiled and solution.result == ("win", "loss")[positions.state.player]
        positions.play(solution.best_move)
    assert positions.outcome() == 1


def test_a_graph_that_is_too_large_leaves_a_short_win_to_the_engine(example):
    game = example("english_draughts")
    state = game.parse_position("B:W18,27:BK1,K2,K3,K4,14")
    solution = Solver(game, PLAIN).solve(state, Limits(nodes=3000), weak=True)
    assert (solution.result, game.format_move(state, solution.best_move)) == ("win", "14x23x32")
    assert Solver(game, PLAIN).solve(game.start(), Limits(nodes=300)).result == "unknown"
