"""The two choices that Monte Carlo tree search leaves open, as plain UCT makes them.

The tree policy picks the child to visit, and the playout policy picks the moves below the tree.
A kernel takes its policy as a compile-time constant, so the hooks that do nothing cost nothing.
"""

import math
from dataclasses import dataclass

from boardgames.compiler.primitives import mix
from boardgames.core.state import AnyState, MoveT, State
from boardgames.search.mcts.tree import REWARD_UNIT, REWARDS, VISITS, Tree

_EXPLORATION = 1.0 * REWARD_UNIT
_SQUARE_ROOTS = tuple(map(math.sqrt, range(512)))
"""Most nodes have few visits, and a square root takes as long as all the rest of a bound."""


@dataclass(frozen=True)
class Policy:
    """UCB1 in the tree, and uniformly random playouts."""

    samples_moves: bool = False
    """Whether playouts choose from a `move_sample`, which pays if tests of legality are costly."""

    @property
    def sample_size(self) -> int:
        """How many moves a sample should hold. Fewer would too often leave it empty."""
        return 2

    @property
    def plays_out(self) -> bool:
        """If not, a simulation ends at the node that it expands, with its `leaf_reward`."""
        return True

    def exploration(self, visits: int) -> float:
        """The factor in the children's bounds that depends on the visits of their parent."""
        return math.sqrt(math.log(visits + 1))

    def upper_bound(self, tree: Tree, child: int, exploration: float) -> float:
        """The child with the highest is visited."""
        visits = tree.pool[child + VISITS]
        if visits == 0:
            return 1e9 + (mix(tree.rng_state + child) & 0xFFFF)
        root = _SQUARE_ROOTS[visits] if 0 <= visits < len(_SQUARE_ROOTS) else math.sqrt(visits)
        bound: float = (tree.pool[child + REWARDS] + _EXPLORATION * exploration * root) / visits
        return bound

    def playout_move(self, tree: Tree, state: State[MoveT], moves: list[MoveT]) -> int:
        """The index of the move to play."""
        return tree.random_below(len(moves))

    def leaf_reward(self, tree: Tree, node: int) -> int:
        """The reward for the player whose move led to the node, if there are no playouts."""
        raise NotImplementedError

    def on_child(self, tree: Tree, state: State[MoveT], move: MoveT, after: AnyState) -> None:
        """Called for the node that was added last, which `move` leads to."""

    def on_expansion(self, tree: Tree, node: int, same_player: bool) -> None:
        """Called once a node has all its children. `on_backup` explains `same_player`."""

    def on_playout(self, tree: Tree, reward: int) -> None:
        """Called after a playout, with the first player's reward."""

    def on_backup(self, tree: Tree, node: int, child: int, reward: int, same_player: bool) -> None:
        """Called on the way back up the tree, with the reward of the player who chose `child`.

        `same_player` is whether that player also made the move which led to `node`.
        """
