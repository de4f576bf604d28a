"""Searches of states with no `==` or hash, with arrays, and with numpy's ints for answers."""

import json

import numpy as np
import pytest

from boardgames import (
    AlphaBeta,
    IterativeDeepening,
    Limits,
    MonteCarlo,
    Solver,
    perft,
)
from boardgames.compiler.hashes.equality import equality_hash
from boardgames.errors import ImpureRulesError
from boardgames.runtime.purity_check import ProofAudit
from boardgames.solver.report import solution_report
from dice_games import PLAIN, Rings, Wager, Wagers


class Side:
    def __init__(self, number):
        self.number = number


WHITE, BLACK = Side(0), Side(0)


class Token:
    def __init__(self, at):
        self.at = at


class Shuttle:
    """The sides step a token round three squares. Only `is` tells the two sides apart."""

    def __init__(self, tokens, side):
        self.tokens, self.side = tokens, side

    @property
    def player(self):
        return 0 if self.side is WHITE else 1

    def moves(self):
        return [1]

    def play(self, move):
        token = Token((self.tokens[0].at + move) % 3)
        return Shuttle([token], BLACK if self.side is WHITE else WHITE)

    def outcome(self):
        return None


class Shuttles(Rings):
    def start(self):
        return Shuttle([Token(0)], WHITE)


class Lamps:
    player = 0

    def __init__(self):
        self.lamps = np.zeros((2, 3), np.int8)

    def moves(self):
        return [1]

    def play(self, move):
        self.lamps[1, 2] = (self.lamps[1, 2] + move) % 6

    def outcome(self):
        return None


@pytest.mark.parametrize(
    ("game", "compiled"), [(Shuttles(), False), (Shuttles(), True), (Rings(Lamps()), False)]
)
def test_declared_repetitions_go_by_the_fields(game, compiled):
    start = game.start()
    counts = [perft(game, start, depth, compiled=compiled) for depth in (12, 13)]
    assert [(count.nodes, count.compiled) for count in counts] == [(1, compiled), (0, compiled)]
    assert Solver(game, PLAIN).solve(start).result == "draw"


def test_the_equality_hash_reads_arrays_and_cycles():
    assert equality_hash(0, np.array([[1, 2]], np.int8)) == equality_hash(0, [[1, 2]])
    tokens = [Token(None) for _ in range(3)]
    tokens[0].at, tokens[1].at = tokens[:2]
    assert [equality_hash(0, token) == equality_hash(0, tokens[0]) for token in tokens[1:]] == [
        True,
        False,
    ]


class Spoiler(Lamps):
    def play(self, move):
        self.lamps[0, 0] += 1
        return Lamps()


def test_a_compiled_proof_about_a_mutable_state_is_audited():
    with pytest.raises(ImpureRulesError):
        ProofAudit(Wagers(), Spoiler(), Limits()).confirm(10.0, compiled=True)


class NumpyWager:
    def __init__(self, wager):
        self.wager, self.player = wager, np.int8(wager.player)

    def moves(self):
        return self.wager.moves()

    def play(self, move):
        return NumpyWager(self.wager.play(move))

    def outcome(self):
        return None if self.wager.score is None else np.int8(self.wager.score)


class SureWager(NumpyWager):
    def moves(self):
        return ["stay"]


@pytest.mark.parametrize(("start", "value"), [(NumpyWager(Wager()), 2), (SureWager(Wager()), 1)])
def test_the_player_and_the_outcome_may_be_numpy_ints(start, value):
    game = Wagers(start)
    for searcher in (AlphaBeta, IterativeDeepening, MonteCarlo):
        result = searcher(game, options=PLAIN).search(start, Limits(depth=4))
        assert json.dumps([result.value == value, result.proven, result.decided]).count("true") > 1
    for state in (start, start.play("stay")):
        json.dumps(solution_report(game, state, Solver(game, PLAIN).solve(state), weak=False))
    assert Solver(game, PLAIN).solve(start).expected == value
