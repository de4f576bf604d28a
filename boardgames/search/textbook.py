"""Minimax and alpha-beta as the textbooks give them, so that their node counts can be taught.

Moves are tried in the game's own order. Values are for the player at the root, who maximises.
"""

from typing import Any

from boardgames.core.evaluator import Evaluator
from boardgames.core.state import MoveT, State, StateT
from boardgames.search.depth_searcher import DepthSearcher, Line
from boardgames.search.runner import Clock
from boardgames.search.values import (
    INFINITY,
    at_horizon,
    estimate,
    is_decisive,
    outcome_value,
    value_range,
)
from boardgames.search.work import Work, new_work


def leaf_value(
    state: State[Any], evaluator: Evaluator[Any], work: Work, depth: int, ply: int
) -> int | None:
    """The value of a node where the search ends, or None for a node to expand."""
    if not work.visit():
        return 0
    work.clear_line(ply)
    outcome = state.outcome()
    if outcome is not None:
        return outcome_value(outcome, work.root_player, ply)
    if not at_horizon(state, work, depth, ply):
        return None
    work.guessed = 1
    if work.leaning == 0:
        return estimate(state, evaluator, work.root_player)
    low, high = value_range(state, ply)
    if state.player != work.root_player:
        low, high = -high, -low
    return high if work.leaning > 0 else low


def minimax(state: State[Any], evaluator: Evaluator[Any], work: Work, depth: int, ply: int) -> int:
    leaf = leaf_value(state, evaluator, work, depth, ply)
    if leaf is not None:
        return leaf
    maximising = state.player == work.root_player
    best = -INFINITY if maximising else INFINITY
    for index, move in enumerate(state.moves()):
        if work.skips(index):
            continue
        value = minimax(state.play(move), evaluator, work, depth - 1, ply + 1)
        if value > best if maximising else value < best:
            best = value
            work.extend_line(ply, index)
    return best


def alphabeta(
    state: State[Any],
    evaluator: Evaluator[Any],
    work: Work,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
) -> int:
    """Minimax's value if that is between `alpha` and `beta`, and else a bound on it."""
    leaf = leaf_value(state, evaluator, work, depth, ply)
    if leaf is not None:
        return leaf
    maximising = state.player == work.root_player
    best = -INFINITY if maximising else INFINITY
    for index, move in enumerate(state.moves()):
        if work.skips(index):
            continue
        value = alphabeta(state.play(move), evaluator, work, depth - 1, ply + 1, alpha, beta)
        if value > best if maximising else value < best:
            best = value
            work.extend_line(ply, index)
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            work.count_cutoff(state.player)
            break
    return best


class _Textbook(DepthSearcher[StateT, MoveT]):
    def _search_line(self, state: StateT, depth: int, ply: int, clock: Clock) -> Line | None:
        work = self._work
        work.guessed = 0
        value = self._run(work, state, depth, ply, clock)
        if value is None:
            return None
        exact = not work.guessed or (
            is_decisive(value) and self._horizon_cannot_matter(state, depth, ply, value, clock)
        )
        return Line(value, exact, work.line(ply))

    def _horizon_cannot_matter(
        self, state: StateT, depth: int, ply: int, value: int, clock: Clock
    ) -> bool:
        """Whether the winner would gain nothing if every open line went as well as it could."""
        work = new_work()
        work.root_player, work.extend = self._work.root_player, self._work.extend
        work.leaning = 1 if value > 0 else -1
        work.node_limit = 2 * self._work.nodes
        return self._run(work, state, depth, ply, clock) == value

    def _run(self, work: Work, state: StateT, depth: int, ply: int, clock: Clock) -> int | None:
        return clock.run(self._kernel, state, work, depth, ply, *self.window)


class Minimax(_Textbook[StateT, MoveT]):
    """Textbook minimax: every move, to the full depth."""

    name = "minimax"
    function = staticmethod(minimax)
    window = ()


class AlphaBeta(_Textbook[StateT, MoveT]):
    """Textbook alpha-beta: minimax's value from fewer nodes."""

    name = "alphabeta"
    function = staticmethod(alphabeta)
