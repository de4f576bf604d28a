"""The driver of Monte Carlo tree search with `RavePolicy`."""

import ctypes
from typing import TYPE_CHECKING

from boardgames.core.evaluator import ResultPredictor, check_predictor
from boardgames.core.state import MoveT, StateT
from boardgames.runtime.memory import zeros
from boardgames.search.mcts.searcher import MonteCarlo
from boardgames.search.mcts.tree import MAX_RECORDED, MOVE_TABLE_WORDS, Tree

if TYPE_CHECKING:
    from boardgames.search.mcts.policy import Policy


class Rave(MonteCarlo[StateT, MoveT]):
    """Monte Carlo tree search that learns which moves are good as it goes, by RAVE and MAST.

    It is guided by its evaluator if that is a `ResultPredictor` and the game has no dice.
    """

    name = "rave"
    _has_extras = True
    _caution = 5
    """It leaves a move that the AMAF means speak against, even if its few visits were lucky."""

    @property
    def _is_guided(self) -> bool:
        return isinstance(self.evaluator, ResultPredictor) and not self._traits.chance

    @property
    def _expands_children(self) -> bool:
        return not self._is_guided  # In a wide game, evaluating them all would take all the time.

    def _policy(self) -> "Policy":
        from boardgames.search.mcts.rave_policy import RavePolicy

        if isinstance(self.evaluator, ResultPredictor):
            check_predictor(self.evaluator)
        return RavePolicy(model=self.evaluator if self._is_guided else None)

    def _new_tree(self, words: int, purpose: str) -> Tree:
        tree = super()._new_tree(words, purpose)
        tree.move_table, tree.played = zeros(MOVE_TABLE_WORDS), zeros(MAX_RECORDED)
        return tree

    def reset(self) -> None:
        super().reset()
        for tree in vars(self).get("_trees", ()):
            ctypes.memset(tree.move_table, 0, MOVE_TABLE_WORDS * 8)
