"""A learned model's estimates of the nodes of a tree, as rewards.

They are backed up by minimax, beside the mean rewards (implicit minimax backups; Lanctot and
others). A mean evens out the model's errors, and minimax is quicker to see a lone refutation.
"""

from typing import Any

from boardgames.compiler.primitives import wrap
from boardgames.core.state import AnyState
from boardgames.search.mcts.tree import (
    CHILDREN,
    CHILDREN_END,
    HIGH,
    LOW,
    NODE_WORDS,
    REWARD_UNIT,
    Tree,
)

ESTIMATE = 0
"""A node's first word in `Tree.extras`. A policy may use the others."""
_ESTIMATE_OF_WIN = 7 / 8 * REWARD_UNIT


def set_estimate(tree: Tree, node: int, model: Any, state: AnyState, just_moved: int) -> None:
    """`model` is an evaluator and a `ResultPredictor`."""
    value = 0 if tree.is_solved(node) else model.evaluate(state, just_moved)
    unit = REWARD_UNIT / tree.max_score if tree.max_score else _ESTIMATE_OF_WIN / model.win_value
    tree.extras[node + ESTIMATE] = wrap(round(min(max(value * unit, -REWARD_UNIT), REWARD_UNIT)))


def estimate_within_bounds(tree: Tree, node: int) -> int:
    low, high = tree.pool[node + LOW], tree.pool[node + HIGH]
    estimate: int = tree.extras[node + ESTIMATE]
    if tree.max_score:
        return tree.linear_reward(low) if low >= high else estimate
    if low > 0 or high < 0:
        return REWARD_UNIT if low > 0 else -REWARD_UNIT
    estimate = max(estimate, 0) if low == 0 else estimate
    return min(estimate, 0) if high == 0 else estimate


def back_up_estimate(tree: Tree, node: int, same_player: bool) -> None:
    """Gives a node the estimate of its best child."""
    best = -REWARD_UNIT
    for child in range(tree.pool[node + CHILDREN], tree.pool[node + CHILDREN_END], NODE_WORDS):
        best = max(best, estimate_within_bounds(tree, child))
    tree.extras[node + ESTIMATE] = wrap(best if same_player else -best)
