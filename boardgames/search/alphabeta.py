"""Minimax with alpha-beta pruning, as in the textbooks: the same value from far fewer nodes.

Read `minimax` first; steps 5 and 6 are what is new. `alpha` is the value that MAX can already get
by another choice on the path from the root, and `beta` is the value that MIN can already get. Once
alpha >= beta, one of them will avoid this node, so its remaining moves need no search.

Moves are tried in the game's own order, so node counts can be checked on paper. The search is
fail-soft: it returns the best value that it saw, even if that lies outside the window.
"""

from typing import Any

from boardgames.core.evaluator import Evaluator
from boardgames.core.state import CHANCE, AnyState, MoveT, StateT
from boardgames.inspection.successor import successor
from boardgames.runtime.context import SearchContext
from boardgames.runtime.traits import Traits
from boardgames.search.engine.star1 import Star1
from boardgames.search.engine.values import INFINITY
from boardgames.search.minimax import Minimax, leaf_value


def alphabeta(
    state: AnyState,
    evaluator: Evaluator[Any],
    traits: Traits,
    context: SearchContext,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
) -> int:
    """The minimax value of `state` for MAX, if that lies between `alpha` and `beta`.

    A result at or below `alpha` is an upper bound, and one at or above `beta` is a lower bound.
    """
    # Step 1. Leaf: at the end of the game or at the depth limit, the value needs no search.
    leaf = leaf_value(state, evaluator, traits, context, depth, ply)
    if leaf is not None:
        return leaf

    # Step 2. Chance node (only with dice): take the weighted mean, which Star1 may cut short.
    if traits.chance and state.player == CHANCE:
        mean = Star1(state, traits, context, context.root_player, alpha, beta)
        while not (mean.complete or context.stop):
            child, (low, high) = mean.next_child(), mean.window()
            mean.add(alphabeta(child, evaluator, traits, context, depth - 1, ply + 1, low, high))
        return mean.value

    # Step 3. Recurse: search the position after each move, and pass the window down.
    maximising = state.player == context.root_player
    best = -INFINITY if maximising else INFINITY
    for index, move in enumerate(state.moves()):
        if context.should_skip(index):  # Stopped; keep counting, in case moves() is endless.
            continue
        child = successor(state, move)
        value = alphabeta(child, evaluator, traits, context, depth - 1, ply + 1, alpha, beta)

        # Step 4. Back up: MAX keeps the highest value, and MIN the lowest.
        if (value > best) if maximising else (value < best):
            best = value
            context.update_pv(ply, index)

        # Step 5. Narrow the window: the side to move is now sure of `best`.
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)

        # Step 6. Cut off: the other side has a choice higher up that is at least as good for it.
        if alpha >= beta:
            context.count_cutoff(state.player)
            break
    return best


class AlphaBeta(Minimax[StateT, MoveT]):
    """Textbook alpha-beta: minimax's value from fewer nodes."""

    name = "alphabeta"
    kernel_function = staticmethod(alphabeta)
    root_window = (-INFINITY, INFINITY)
    branching_exponent = 0.75
