"""The default evaluators of the usual board: models that `boardgames learn` made."""

import functools
from pathlib import Path
from typing import Any, TypeVar

import boardgames
from boardgames import Evaluator, Game
from boardgames_connect4.states import DiscState, MaxConnect4State

_State = TypeVar("_State", bound=DiscState)


@functools.cache
def _model_of(game: Game[Any, Any]) -> Evaluator[Any]:
    return boardgames.load_model(Path(__file__).with_name(f"{game.name}.npz"), game)


class Learned(Evaluator[_State]):
    """A network that was learned by self-play."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game

    @property
    def model(self) -> Evaluator[Any]:
        """Read on first use, as most commands need none."""
        return _model_of(self.game)

    def evaluate(self, state: _State, player: int) -> float:
        # The model knows only games that Red began, and a board file may hold one of Yellow's.
        mover = state.filled.bit_count() % 2
        value = self.model.evaluate(state._replace(player=mover), mover)
        return value if player == state.player else -value


class LearnedWithLead(Learned[MaxConnect4State]):
    """A network that was learned by self-play, and the lead in points."""

    def evaluate(self, state: MaxConnect4State, player: int) -> float:
        # The model tells only who wins, so in a decided game it would let points go.
        grid = state.game.grid
        lead = grid.count_lines(state.mine) - grid.count_lines(state.mine ^ state.filled)
        return super().evaluate(state, player) + (lead if player == state.player else -lead)
