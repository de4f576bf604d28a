"""The driver of Monte Carlo tree search with `PuctPolicy`."""

from typing import TYPE_CHECKING

from boardgames.core.evaluator import Evaluator, ResultPredictor, check_predictor
from boardgames.core.game import Game
from boardgames.core.searcher import SearchOptions
from boardgames.core.state import MoveT, StateT
from boardgames.errors import InputError
from boardgames.search.mcts.searcher import MonteCarlo

if TYPE_CHECKING:
    from boardgames.search.mcts.policy import Policy


class Puct(MonteCarlo[StateT, MoveT]):
    """Monte Carlo tree search that asks a learned model instead of playing games out.

    `nodes` counts the positions that it adds to its tree.
    """

    name = "puct"
    _has_extras = True
    _caution = 3
    """A move with few visits has little more than the model's first estimate to speak for it."""

    def __init__(
        self,
        game: Game[StateT, MoveT],
        evaluator: Evaluator[StateT] | None = None,
        options: SearchOptions | None = None,
    ) -> None:
        super().__init__(game, evaluator, options)
        if not isinstance(self.evaluator, ResultPredictor):
            raise InputError(
                f"{self.name} needs a model that learn has made, or another ResultPredictor",
                settings=["model"],
            )
        check_predictor(self.evaluator)

    @property
    def _expands_children(self) -> bool:
        return False  # In a wide game, evaluating them all would take all the time.

    def _policy(self) -> "Policy":
        from boardgames.search.mcts.puct_policy import PuctPolicy

        return PuctPolicy(model=self.evaluator)
