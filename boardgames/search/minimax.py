"""Minimax, as in the textbooks: search every move to a fixed depth, and back the values up.

The player at the root is MAX, the opponent is MIN, and all values are for MAX. Moves are tried in
the game's own order, so node counts can be checked on paper. Two things differ from most books.
The state says whose turn it is, because a player may move twice in a row. And a chance node is
worth the mean of its outcomes, which makes this expectiminimax in a game with dice.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from boardgames.core.evaluator import Evaluator
from boardgames.core.searcher import MAX_DEPTH, Limits, Progress, SearchResult
from boardgames.core.state import CHANCE, AnyState, MoveT, StateT, side_of
from boardgames.inspection.successor import successor
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import ON_ESTIMATE, SearchContext, new_search_context
from boardgames.runtime.traits import Traits
from boardgames.search.engine.depth_searcher import DepthSearcher, Line, SearchToDepth
from boardgames.search.engine.expectation import (
    horizon_value,
    is_repetition,
    needs_scale,
    terminal_value,
)
from boardgames.search.engine.star1 import Star1
from boardgames.search.engine.values import INFINITY, at_horizon, is_decisive, value_range
from boardgames.search.iterative_deepening import deepen


def minimax(
    state: AnyState,
    evaluator: Evaluator[Any],
    traits: Traits,
    context: SearchContext,
    depth: int,
    ply: int,
) -> int:
    """The value of `state` for MAX, looking `depth` moves ahead.

    `ply` is the number of moves from the root. `traits` says whether the game has dice or
    repetitions. `context` counts the nodes, collects the best line and says when to stop.
    """
    # Step 1. Leaf: at the end of the game or at the depth limit, the value needs no search.
    leaf = leaf_value(state, evaluator, traits, context, depth, ply)
    if leaf is not None:
        return leaf

    # Step 2. Chance node (only with dice): `Star1` takes the weighted mean of all outcomes.
    if traits.chance and state.player == CHANCE:
        mean = Star1(state, traits, context, context.root_player, -INFINITY, INFINITY)
        while not (mean.complete or context.stop):
            mean.add(minimax(mean.next_child(), evaluator, traits, context, depth - 1, ply + 1))
        return mean.value

    # Step 3. Recurse: search the position after each move, one ply less deep.
    maximising = state.player == context.root_player
    best = -INFINITY if maximising else INFINITY
    for index, move in enumerate(state.moves()):
        if context.should_skip(index):  # Stopped; keep counting, in case moves() is endless.
            continue
        value = minimax(successor(state, move), evaluator, traits, context, depth - 1, ply + 1)

        # Step 4. Back up: MAX keeps the highest value, and MIN the lowest.
        if (value > best) if maximising else (value < best):
            best = value
            context.update_pv(ply, index)
    return best


def leaf_value(
    state: AnyState,
    evaluator: Evaluator[Any],
    traits: Traits,
    context: SearchContext,
    depth: int,
    ply: int,
) -> int | None:
    """Count the node. Return its value for MAX if it is a leaf, and otherwise None."""
    if not context.visit():
        return 0  # The search has been stopped, and its value will be thrown away.
    context.clear_pv(ply)

    # The terminal test: a finished game is worth its score, and a repetition is a draw.
    outcome = state.outcome()
    if outcome is not None:
        return terminal_value(outcome, context.root_player, traits, context, ply)
    if is_repetition(state, traits, context, ply):
        return 0

    # The depth test: at the depth limit, or horizon, the evaluator estimates the value.
    if not at_horizon(state, context, depth, ply):
        # Only with dice: the first chance node restarts the search, on a scale that allows means.
        return 0 if needs_scale(state, traits, context) else None
    context.inexact = ON_ESTIMATE  # The value is now an estimate, and not a proof.
    if context.horizon_bound == 0:
        return horizon_value(state, evaluator, traits, context)

    # Only `Minimax._is_exact_win` gets here. It wants the best or worst case, not an estimate.
    low, high = value_range(state, traits, ply)
    if side_of(state) != context.root_player:
        low, high = -high, -low
    return high if context.horizon_bound > 0 else low


class Minimax(DepthSearcher[StateT, MoveT]):
    """Textbook minimax: every move, to the full depth."""

    name = "minimax"
    kernel_function: ClassVar[Callable[..., int]] = staticmethod(minimax)
    branching_exponent = 1.0

    def _run_iterations(
        self, limits: Limits, search_to_depth: SearchToDepth[MoveT], report: Progress
    ) -> SearchResult[MoveT] | None:
        max_depth = limits.depth or MAX_DEPTH
        if limits.seconds is None and limits.nodes is None:
            # Go straight to the full depth. Depth 1 only provides a move in case of a cancel.
            return deepen(sorted({1, max_depth}), search_to_depth, report)
        # Nobody knows in advance which depth fits the budget, so try each in turn.
        return deepen(range(1, max_depth + 1), search_to_depth, report)

    def _search_line(self, state: StateT, depth: int, ply: int, clock: SearchClock) -> Line | None:
        (context,) = self._contexts
        context.inexact = 0
        value = clock.run(self._kernel, state, context, depth, ply, *self.root_window)
        if value is None:
            return None
        exact = not context.inexact or self._is_exact_win(value, state, depth, ply, clock)
        return Line(value, exact, context.pv_indexes(ply))

    def _is_exact_win(
        self, value: int, state: StateT, depth: int, ply: int, clock: SearchClock
    ) -> bool:
        """Whether `value` is a win for either side that no deeper search could improve on.

        This searches again, with each position at the horizon as good for the winner as it can be.
        """
        if not is_decisive(value):
            return False
        context, (main,) = new_search_context(), self._contexts
        context.root_player, context.extend = main.root_player, main.extend
        context.share_repetitions(main)
        context.horizon_bound = 1 if value > 0 else -1
        context.node_limit = 2 * main.nodes
        best_case = clock.run(self._kernel, state, context, depth, ply, *self.root_window)
        context.rewind(0)
        return best_case == value
