"""A policy that asks a learned model instead of playing games out, as AlphaZero does.

A leaf is worth the model's estimate of its best child. Children are chosen by PUCT (predictor and
upper confidence bounds applied to trees), which explores each in proportion to a prior. The model
has no policy head, so the priors are a softmax of the children's first estimates.
"""

import math
from dataclasses import dataclass
from typing import Any

from boardgames.compiler.primitives import wrap
from boardgames.core.state import AnyState, MoveT, State, side_of
from boardgames.search.mcts.estimates import (
    ESTIMATE,
    back_up_estimate,
    estimate_within_bounds,
    set_estimate,
)
from boardgames.search.mcts.policy import Policy
from boardgames.search.mcts.tree import (
    CHILDREN,
    CHILDREN_END,
    NODE_WORDS,
    REWARD_UNIT,
    REWARDS,
    VISITS,
    Tree,
)

PRIOR = ESTIMATE + 1
"""The word in `Tree.extras` that holds a node's prior, times `_PRIOR_UNIT`."""
_PRIOR_UNIT = 1 << 30
_EXPLORATION = 1.75 * REWARD_UNIT / _PRIOR_UNIT
_TEMPERATURE = 0.175 * REWARD_UNIT
_MINIMAX_SHARE = 0.4


@dataclass(frozen=True)
class PuctPolicy(Policy):
    model: Any = None
    """A `ResultPredictor`."""

    @property
    def plays_out(self) -> bool:
        return False

    def exploration(self, visits: int) -> float:
        return _EXPLORATION * math.sqrt(visits)

    def upper_bound(self, tree: Tree, child: int, exploration: float) -> float:
        share = 0.0 if tree.max_score else _MINIMAX_SHARE  # Dice have no best outcome.
        total = (1 - share) * tree.pool[child + REWARDS] + exploration * tree.extras[child + PRIOR]
        bound: float = total / tree.pool[child + VISITS] + share * tree.extras[child + ESTIMATE]
        return bound

    def on_child(self, tree: Tree, state: State[MoveT], move: MoveT, after: AnyState) -> None:
        """The estimate counts as the child's first visit."""
        child = tree.used - NODE_WORDS
        set_estimate(tree, child, self.model, after, side_of(state))
        tree.extras[child + ESTIMATE] = estimate = estimate_within_bounds(tree, child)
        tree.pool[child + VISITS], tree.pool[child + REWARDS] = 1, estimate

    def on_expansion(self, tree: Tree, node: int, same_player: bool) -> None:
        children = range(tree.pool[node + CHILDREN], tree.pool[node + CHILDREN_END], NODE_WORDS)
        estimates = [tree.extras[child + ESTIMATE] for child in children]
        best = max(estimates)  # With dice, a rare score can be so large that `exp` would overflow.
        weights = [math.exp((estimate - best) / _TEMPERATURE) for estimate in estimates]
        scale = _PRIOR_UNIT / sum(weights)
        for child, weight in zip(children, weights, strict=True):
            tree.extras[child + PRIOR] = wrap(int(weight * scale))
        back_up_estimate(tree, node, same_player)
        tree.nodes += len(children) - 1  # The simulation itself counts as one.

    def leaf_reward(self, tree: Tree, node: int) -> int:
        return estimate_within_bounds(tree, node)

    def on_backup(self, tree: Tree, node: int, child: int, reward: int, same_player: bool) -> None:
        back_up_estimate(tree, node, same_player)
