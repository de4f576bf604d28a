"""Estimates of checkers positions."""

from boardgames import Evaluator
from boardgames_checkers.state import CheckersState


class Material(Evaluator[CheckersState]):
    """The lead in men, from -1000 to 1000."""

    name = "material"

    def evaluate(self, state: CheckersState, player: int) -> float:
        own, other = state.men(player).bit_count(), state.men(1 - player).bit_count()
        if own == other:
            return 0
        starting = state.game.board.starting_men
        value = 1000 if max(own, other) >= starting else 600 * abs(own - other) / starting + 400
        return value if own > other else -value


class Tempo(Evaluator[CheckersState]):
    """Men, moves in reserve and mobility."""

    def evaluate(self, state: CheckersState, player: int) -> float:
        return self.side(state, player) - self.side(state, 1 - player)

    def side(self, state: CheckersState, player: int) -> int:
        board = state.game.board
        men = state.men(player)
        value = 100 * men.bit_count() + 2 * board.steppers(men, state.empty(), player).bit_count()
        for rank in range(board.size):
            steps_left = board.size - 1 - rank if player == 0 else rank
            value += steps_left * (men & board.ranks[rank]).bit_count()
        return value
