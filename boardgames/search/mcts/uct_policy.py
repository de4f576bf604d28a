"""Plain UCT: UCB1 in the tree, and uniformly random playouts.

A child's bound is its mean reward, plus the parent's `exploration` over the square root of the
child's visits. Each node keeps its two terms in BOUND_TERMS, since a division and a square root
for each child would take longer than a short playout.
"""

import math
from dataclasses import dataclass

from boardgames.compiler.primitives import wrap
from boardgames.core.state import AnyState, MoveT, State
from boardgames.search.mcts.policy import Policy
from boardgames.search.mcts.tree import BOUND_TERMS, NODE_WORDS, REWARD_UNIT, REWARDS, VISITS, Tree

_ONE = 1 << 24
"""The terms are fixed-point numbers: the mean in the high half of the word, the other below it."""
_MAX_MEAN = 32.0
"""With dice, a rare score can be worth more than one `REWARD_UNIT`."""
_UNVISITED = 1 << 30
"""A new node's mean is at least this, which is above all bounds. A random part breaks the ties."""


@dataclass(frozen=True)
class UctPolicy(Policy):
    def upper_bound(self, tree: Tree, child: int, exploration: float) -> float:
        terms: int = tree.pool[child + BOUND_TERMS]
        return (terms >> 32) + exploration * (terms & 0xFFFFFFFF)

    def on_child(self, tree: Tree, state: State[MoveT], move: MoveT, after: AnyState) -> None:
        mean = _UNVISITED + tree.random_below(_UNVISITED)
        tree.pool[tree.used - NODE_WORDS + BOUND_TERMS] = wrap(mean << 32)

    def on_visit(self, tree: Tree, node: int) -> None:
        visits = tree.pool[node + VISITS]
        mean = min(max(tree.pool[node + REWARDS] / REWARD_UNIT / visits, -_MAX_MEAN), _MAX_MEAN)
        high, low = wrap(int(mean * _ONE)), wrap(int(_ONE / math.sqrt(visits)))
        tree.pool[node + BOUND_TERMS] = wrap(high << 32) | low
