"""Values one strongly connected component of a game with dice, where endless play is a draw.

This is interval iteration. Each player has a lower bound on its own expected score, which only
rises and is always true. The two bounds enclose the value, so their gap is the error.

Bellman updates alone may stall, because in an end component (a set that play need never leave)
each node can justify the bound of the next. Inflation removes that error. If an update and
inflation both change nothing, the bound is the value: among the nodes where it is furthest off,
those of the lowest value would form an end component, which inflation would raise.
"""

import math

from boardgames.compiler.primitives import wrap
from boardgames.core.state import CHANCE
from boardgames.solver.retrograde.graph import (
    HIGH,
    LAST_EDGE_IN,
    LOW,
    MEAN,
    MOVER,
    PROBABILITY_UNIT,
    ROOT,
    UNSOLVED,
    Graph,
)

MARK, EDGES, BOUND = UNSOLVED, LAST_EDGE_IN, MEAN
"""The words of a node from here on. MARK is 0 once it is solved. EDGES holds the start of its edges
above their end. BOUND and the word after it are the first and the second player's bounds."""
HALF = 0xFFFFFFFF
_TRIAL = LOW
"""Inflation's working value. LOW is not needed until the bounds are final."""
_HUGE = 1 << 62
_SWEEPS_PER_INFLATION = 16
_FLOAT_ERROR = 2.0**-51
"""More than the relative error that one outcome adds to a mean."""


def edge_words(graph: Graph, node: int) -> int:
    return 2 if graph.pool[node + MOVER] == CHANCE else 1


def edges_of(graph: Graph, node: int) -> range:
    edges = graph.pool[node + EDGES]
    return range(edges >> 32, edges & HALF, -edge_words(graph, node))


def solve_component(graph: Graph, members: range) -> None:
    """`members` are the words that hold its nodes, mostly with children before their parents."""
    pool = graph.pool
    for player in range(2):
        find_bounds(graph, members, player)
    rank_by_progress(graph, members)
    for player in range(2):
        find_sure_scores(graph, members, player)
    for member in members:
        pool[pool[member] + MARK] = 0


def find_bounds(graph: Graph, members: range, player: int) -> None:
    """Raises the player's bounds from the worst way to leave the component, until they rest."""
    pool, bound, worst = graph.pool, BOUND + player, 0
    for member in members:
        for edge in edges_of(graph, pool[member]):
            if pool[pool[edge] + MARK] == 0:
                worst = min(worst, pool[pool[edge] + bound])
    for member in members:
        pool[pool[member] + bound] = worst
    sweeps, has_risen = 0, True
    while has_risen and not graph.stop:
        has_risen, sweeps = update(graph, members, player), wrap(sweeps + 1)
        if not has_risen or sweeps % _SWEEPS_PER_INFLATION == 0:
            has_risen = inflate(graph, members, player) or has_risen


def update(graph: Graph, members: range, player: int) -> bool:
    """One Gauss-Seidel sweep of Bellman updates. Returns whether any bound rose."""
    pool, bound, has_risen = graph.pool, BOUND + player, False
    for member in members:
        if not graph.keep_going():
            return False
        node = pool[member]
        least, most = _HUGE, -_HUGE
        for edge in edges_of(graph, node):
            child_bound = pool[pool[edge] + bound]
            least, most = min(least, child_bound), max(most, child_bound)
        value = most if pool[node + MOVER] == player else least
        if pool[node + MOVER] == CHANCE and least < most:
            # Rounding down keeps the bound true, and keeps a mean below its best outcome.
            shortfall, margin = 0.0, 1.0
            for edge in edges_of(graph, node):
                shortfall += 1.0 * pool[edge - 1] * wrap(most - pool[pool[edge] + bound])
                margin += _FLOAT_ERROR
            below_best = wrap(math.ceil(shortfall * margin / PROBABILITY_UNIT))
            value = max(least, wrap(most - max(below_best, 1)))
        if value > pool[node + bound]:
            pool[node + bound], has_risen = value, True
    return has_risen


def inflate(graph: Graph, members: range, player: int) -> bool:
    """Raises negative bounds to what playing on for ever secures. Returns whether any rose.

    That is the value of a game without dice, in which the opponent also chooses the rolls. The
    player may stop anywhere and take that node's bound, and gets 0 if play never stops.
    """
    pool, bound = graph.pool, BOUND + player
    for member in members:
        pool[pool[member] + _TRIAL] = 0
    has_fallen = True
    while has_fallen:
        has_fallen = False
        for member in members:
            if not graph.keep_going():
                return False
            node = pool[member]
            least, most = _HUGE, -_HUGE
            for edge in edges_of(graph, node):
                child = pool[edge]
                trial = pool[child + (_TRIAL if pool[child + MARK] != 0 else bound)]
                least, most = min(least, trial), max(most, trial)
            value = max(pool[node + bound], most if pool[node + MOVER] == player else least)
            if value < pool[node + _TRIAL]:
                pool[node + _TRIAL], has_fallen = value, True
    has_risen = False
    for member in members:
        node = pool[member]
        if pool[node + _TRIAL] > pool[node + bound]:
            pool[node + bound], has_risen = pool[node + _TRIAL], True
    return has_risen


def rank_by_progress(graph: Graph, members: range) -> None:
    """Sets each MARK to the plies in which the player who is ahead may get out of the component.

    A move that keeps a positive bound may still go round for ever, and so score 0. One that also
    lowers the rank cannot. Ranks do not depend on the root, so successive solves agree.
    """
    pool = graph.pool
    for member in members:
        pool[pool[member] + MARK] = _HUGE
    has_fallen = True
    while has_fallen:
        has_fallen = False
        for member in members:
            if not graph.keep_going():
                return
            node = pool[member]
            leader, mover = 0 if pool[node + BOUND] > 0 else 1, pool[node + MOVER]
            least, most = _HUGE, 0
            for edge in edges_of(graph, node):
                if mover != leader or keeps_bound(graph, node, pool[edge], leader):
                    rank = rank_for(graph, pool[edge], leader)
                    least, most = min(least, rank), max(most, rank)
            rank = wrap((most if mover == 1 - leader else least) + 1)
            if rank < pool[node + MARK]:
                pool[node + MARK], has_fallen = rank, True


def rank_for(graph: Graph, node: int, player: int) -> int:
    """A player who is not ahead loses nothing by endless play, and so needs no progress."""
    rank: int = graph.pool[node + MARK] if graph.pool[node + BOUND + player] > 0 else 0
    return rank


def keeps_bound(graph: Graph, node: int, child: int, player: int) -> bool:
    keeps: bool = graph.pool[child + BOUND + player] >= graph.pool[node + BOUND + player]
    return keeps


def is_best_move(graph: Graph, node: int, child: int, player: int) -> bool:
    rank = rank_for(graph, node, player)
    makes_progress = rank == 0 or rank_for(graph, child, player) < rank
    return makes_progress and keeps_bound(graph, node, child, player)


def find_sure_scores(graph: Graph, members: range, player: int) -> None:
    """Sets LOW or HIGH to what the player's best moves secure against any dice.

    With no mean to take, iteration from 0 is exact. The root's best move is the safest of them.
    """
    pool, sure, sign = graph.pool, LOW if player == 0 else HIGH, 1 - 2 * player
    for member in members:
        pool[pool[member] + sure] = 0
    has_changed = True
    while has_changed:
        has_changed = False
        for member in members:
            if not graph.keep_going():
                return
            node = pool[member]
            chooses = pool[node + MOVER] == player
            value, best_edge = -_HUGE if chooses else _HUGE, 0
            for edge in edges_of(graph, node):
                score = wrap(sign * pool[pool[edge] + sure])
                if not chooses:
                    value = min(value, score)
                elif score > value and is_best_move(graph, node, pool[edge], player):
                    value, best_edge = score, edge
            is_new = value != sign * pool[node + sure]
            # A move that only draws level with a win later on may owe that to a return to the root.
            if node == ROOT and chooses and (is_new or value <= 0):
                graph.best_edge = best_edge
            if is_new:
                pool[node + sure], has_changed = wrap(sign * value), True
