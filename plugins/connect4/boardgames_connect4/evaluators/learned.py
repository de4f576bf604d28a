"""The default evaluators of the usual boards: models that `boardgames learn` made."""

import functools
from pathlib import Path
from typing import Any, TypeVar

import boardgames
from boardgames import Evaluator, Game, ResultPredictor
from boardgames_connect4.states import DiscState, MaxConnect4State

_State = TypeVar("_State", bound=DiscState)


@functools.cache
def _model_of(game: Any) -> Evaluator[Any]:
    file = f"{game.name}-{game.rows}x{game.cols}.npz"
    return boardgames.load_model(Path(__file__).parents[1] / file, game)


class Learned(Evaluator[_State], ResultPredictor):
    """A network that was learned by self-play."""

    win_value = 100

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game

    @property
    def model(self) -> Evaluator[Any]:
        """The model is loaded on first use, since most commands do not need it."""
        return _model_of(self.game)

    def evaluate(self, state: _State, player: int) -> float:
        # The model knows only games that Red began. If Yellow began, swap the colours.
        mover = state.filled.bit_count() % 2
        value = self.model.evaluate(state._replace(player=mover), mover)
        return value if player == state.player else -value


class LearnedWithLead(Learned[MaxConnect4State]):
    """A network that was learned by self-play, and the lead in points."""

    def evaluate(self, state: MaxConnect4State, player: int) -> float:
        # The model predicts only who wins, so by itself it would give up points in a decided game.
        grid = state.game.grid
        lead = grid.count_lines(state.mine) - grid.count_lines(state.mine ^ state.filled)
        return super().evaluate(state, player) + (lead if player == state.player else -lead)
