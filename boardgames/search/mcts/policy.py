"""The two choices that Monte Carlo tree search leaves open.

The tree policy picks the child to visit, and the playout policy picks the moves below the tree.
A kernel takes its policy as a compile-time constant, so the hooks that do nothing cost nothing.
"""

import math
from dataclasses import dataclass

from boardgames.core.state import AnyState, MoveT, State
from boardgames.search.mcts.tree import Tree

_STEPS = 16
_ROOTS_OF_LOGS = (
    *(math.sqrt(math.log(max(number, 1))) for number in range(_STEPS)),
    *(math.sqrt(math.log((_STEPS + n) << shift)) for shift in range(44) for n in range(_STEPS)),
)
"""The square root of the logarithm of each number, rounded down to five significant bits."""


@dataclass(frozen=True)
class Policy:
    samples_moves: bool = False
    """Whether playouts choose from a `move_sample`, and not from all the moves."""

    @property
    def sample_size(self) -> int:
        """How many moves a sample draws for `playout_move` to choose from."""
        return 1

    @property
    def plays_out(self) -> bool:
        """If not, a simulation ends at the node that it expands, with its `leaf_reward`."""
        return True

    def exploration(self, visits: int) -> float:
        """The factor in the children's bounds that depends on the visits of their parent."""
        shift = max((visits + 1).bit_length() - _STEPS.bit_length(), 0)
        return _ROOTS_OF_LOGS[_STEPS * shift + ((visits + 1) >> shift)]

    def upper_bound(self, tree: Tree, child: int, exploration: float) -> float:
        """The child with the highest is visited."""
        raise NotImplementedError

    def playout_move(self, tree: Tree, state: State[MoveT], moves: list[MoveT], count: int) -> int:
        """The index of the move to play.

        With `samples_moves`, the moves are random ones of about `count`, and otherwise all of them.
        """
        return 0 if self.samples_moves else tree.random_below(count)

    def leaf_reward(self, tree: Tree, node: int) -> int:
        """The reward for the player whose move led to the node, if there are no playouts."""
        raise NotImplementedError

    def on_child(self, tree: Tree, state: State[MoveT], move: MoveT, after: AnyState) -> None:
        """Called for the node that was added last, which `move` leads to."""

    def on_expansion(self, tree: Tree, node: int, same_player: bool) -> None:
        """Called once a node has all its children. `on_backup` explains `same_player`."""

    def on_visit(self, tree: Tree, node: int) -> None:
        """Called when a node has counted a visit and its reward."""

    def on_playout(self, tree: Tree, reward: int) -> None:
        """Called after a playout, with the first player's reward."""

    def on_backup(self, tree: Tree, node: int, child: int, reward: int, same_player: bool) -> None:
        """Called on the way back up the tree, with the reward of the player who chose `child`.

        `same_player` is whether that player also made the move which led to `node`.
        """
