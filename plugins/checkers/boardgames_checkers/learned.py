"""The default evaluator of each game's usual board: a model that `boardgames learn` made."""

import functools
from pathlib import Path
from typing import Any

import boardgames
from boardgames import Evaluator, Game, ResultPredictor
from boardgames_checkers.state import CheckersState


@functools.cache
def _model_of(game: Game[Any, Any]) -> Evaluator[Any]:
    return boardgames.load_model(Path(__file__).with_name(f"{game.name}.npz"), game)


class Learned(Evaluator[CheckersState], ResultPredictor):
    """A network that was learned by self-play, and the lead in men."""

    win_value = 100

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game

    @property
    def model(self) -> Evaluator[Any]:
        """The model is loaded on first use, since most commands do not need it."""
        return _model_of(self.game)

    def evaluate(self, state: CheckersState, player: int) -> float:
        # The model predicts only who wins, so by itself it would give up men in a decided game.
        lead = state.men(player).bit_count() - state.men(1 - player).bit_count()
        return self.model.evaluate(state, player) + lead
