"""Random game graphs with chance nodes, extra turns and cycles, and naive answers for them.

One game class holds all its graphs side by side, so that each search is compiled once.
"""

import functools
import os
import random
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import pytest

from boardgames import CHANCE, Evaluator, Game, ResultPredictor, SearchOptions
from boardgames.core.history import PositionHistory

SEED = int(os.environ.get("GRAPH_SEED", "2"))
KINDS = {
    "dice": {"size": 16, "chance": 0.35},
    "cycles": {"size": 14, "back": 0.3, "repetitions": 3},
    "both": {"size": 8, "chance": 0.3, "back": 0.25, "repetitions": 2 + SEED // 2 % 2},
}
MODES = {
    "interpreted": SearchOptions(compiled=False, table_mb=1),
    "compiled": SearchOptions(table_mb=1),
    "two threads": SearchOptions(threads=2, table_mb=1, seed=1),
}
kinds = pytest.mark.parametrize("kind", KINDS)
modes = pytest.mark.parametrize("mode", MODES)


class Spot(NamedTuple):
    game: "Graphs"
    node: int

    @property
    def player(self):
        return self.game.movers[self.node]

    def moves(self):
        return range(len(self.game.edges[self.node]))

    def play(self, move):
        return Spot(self.game, self.game.edges[self.node][move])

    def outcome(self):
        return None if self.game.edges[self.node] else self.game.scores[self.node]

    def weight(self, move):
        return self.game.weights[self.node][move]


class BoundedSpot(Spot):
    def play(self, move):
        return BoundedSpot(self.game, self.game.edges[self.node][move])

    def score_bounds(self):
        return -self.game.reach, self.game.reach


class Hunch(Evaluator, ResultPredictor):
    win_value = 3

    def evaluate(self, state, player):
        return state.game.hunches[state.node] * (1 - 2 * player)


class Graphs(Game):
    """Graph n is the nodes from n * size on. The start leads to all, so that all are sampled."""

    name = "graphs"

    def __init__(self, count, size, *, chance=0.0, back=0.0, repetitions=None, reach=3, seed=0):
        self.repetitions, self.reach, self.size = repetitions, reach, size
        self.spot = BoundedSpot if seed % 2 else Spot
        rng = random.Random(seed)
        nodes = range(count * size)
        edges = [self._edges(rng, node, back) for node in nodes]
        self.edges = (*edges, tuple(nodes[::size]))
        movers = [CHANCE if rng.random() < chance else rng.randint(0, 1) for _ in nodes]
        self.movers = (*movers, 0)
        self.weights = tuple(tuple(rng.randint(1, 5) for _ in moves) for moves in self.edges)
        self.scores = tuple(rng.randint(-reach, reach) for _ in self.edges)
        self.hunches = tuple(rng.randint(-9, 9) / 10 for _ in self.edges)

    def _edges(self, rng, node, back):
        first = node - node % self.size
        later = range(node + 1, min(node + 6, first + self.size))
        if len(later) < 3 or (node > first and rng.random() < 0.1):
            return ()
        pools = (range(first, node + 1) if rng.random() < back else later for _ in range(3))
        return tuple(rng.choice(pool) for pool in pools)[: rng.choice([1, 2, 2, 3, 3])]

    def start(self):
        return self.spot(self, len(self.edges) - 1)

    def roots(self):
        return [self.start().play(move) for move in self.start().moves()]


def expectiminimax(state, history=(), depth=None):
    """The first player's value by the letter of the rules, in exact fractions."""
    game = state.game

    @functools.cache
    def value(node, seen, depth):
        if not game.edges[node]:
            return Fraction(game.scores[node])
        if game.repetitions:
            if seen.count(node) + 1 >= game.repetitions:
                return Fraction(0)
            seen = tuple(sorted((*seen, node)))
        if depth == 0:
            return Fraction(str(game.hunches[node]))
        values = [value(child, seen, depth and depth - 1) for child in game.edges[node]]
        if game.movers[node] != CHANCE:
            return min(values) if game.movers[node] else max(values)
        weights = game.weights[node]
        return sum(part * weight for part, weight in zip(values, weights, strict=True)) / sum(
            weights
        )

    return value(state.node, tuple(sorted(earlier.node for earlier in history)), depth)


def backward_value(state, history=()):
    """The first player's score without dice, where endless play is a draw."""
    game = state.game
    counts = Counter(earlier.node for earlier in history)
    first = state.node - state.node % game.size
    own_graph = range(first, first + game.size)
    nodes = [node for node in own_graph if counts[node] + 1 < game.repetitions]

    def can_force(player, least):
        ends = [node for node in nodes if not game.edges[node]]
        won, known = {end for end in ends if game.scores[end] * (1 - 2 * player) >= least}, 0
        while len(won) > known:
            known = len(won)
            for node in nodes:
                test = any if game.movers[node] == player else all
                if game.edges[node] and test(child in won for child in game.edges[node]):
                    won.add(node)
        return state.node in won

    return sum(can_force(0, score) - can_force(1, score) for score in range(1, game.reach + 1))


@functools.cache
def cases(game):
    """Each root, and a position some random moves on, with its history."""
    rng = random.Random(1)
    listed = []
    for root in game.roots():
        listed.append((root, ()))
        positions = PositionHistory(game, root)
        for _ in range(rng.randint(1, 7)):
            if positions.outcome() is None:
                positions.play(rng.choice(positions.state.moves()))
        if positions.outcome() is None:
            listed.append((positions.state, positions.earlier))
    return listed


@functools.cache
def truth(state, history):
    plain = state.game.repetitions and CHANCE not in state.game.movers
    return (backward_value if plain else expectiminimax)(state, history)


@functools.cache
def _graphs(kind, bounded):
    return Graphs(30, **KINDS[kind], seed=2 * SEED + bounded)


def graphs(kind, bounded=True):
    return _graphs(kind, bounded)


def check_move(state, history, move):
    if state.player == CHANCE:
        assert move is None
    else:
        after = truth(state.play(move), (*history, state))
        assert after == pytest.approx(truth(state, history), abs=1e-8), state.node
