"""The games of alpha-zero-general, played as its `Arena` plays them. The players are 1 and -1."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from boardgames.adapters.base import AdaptedGame, Settings, fault_in
from boardgames.errors import InputError
from boardgames.inspection.printed import printed_by
from boardgames.render.state_text import own_text


class AlphaZeroState:
    rules: ClassVar[Any]

    def __init__(self, board: Any, player: int) -> None:
        self.board = board
        self.player = player

    def moves(self) -> list[int]:
        canonical = self.rules.getCanonicalForm(self.board, 1 - 2 * self.player)
        valid = self.rules.getValidMoves(canonical, 1)
        return [action for action in range(len(valid)) if valid[action]]

    def play(self, move: int) -> Self:
        board, turn = self.rules.getNextState(self.board, 1 - 2 * self.player, move)
        if turn != 1 and turn != -1:
            raise fault_in(
                self.rules.getNextState,
                f"getNextState() gives the player {turn}, and only two can play: 1 and -1",
            )
        return type(self)(board, 0 if turn == 1 else 1)

    def outcome(self) -> int | None:
        rules, board = self.rules, self.board
        value = rules.getGameEnded(board, 1 - 2 * self.player)
        if value == 0:
            return None
        if self.player == 0:
            return self._result(value)
        # Games differ in whom the value is for. `Arena` takes it to be for the player who is given,
        # and `MCTS` asks about the canonical form. Where they disagree, ask about the first player.
        by_arena = -self._result(value)
        by_search = -self._result(rules.getGameEnded(rules.getCanonicalForm(board, -1), 1))
        if by_arena == by_search:
            return by_arena
        value = rules.getGameEnded(board, 1)
        if value == 0:
            return by_arena
        return self._result(value)

    def _result(self, value: float) -> int:
        """A draw has a small value, since 0 means that the game goes on."""
        if abs(value) > 1:
            raise fault_in(
                self.rules.getGameEnded,
                f"the winner cannot be told: getGameEnded() gives {value}, and not 1, -1 or a "
                "small value for a draw",
            )
        return 1 if value == 1 else -1 if value == -1 else 0

    def __str__(self) -> str:
        board = self.board
        return printed_by(self.rules, "display", board) or own_text(board) or str(board)


class AlphaZeroGame(AdaptedGame):
    library = "alpha-zero-general"
    methods = ("getInitBoard", "getNextState", "getValidMoves", "getGameEnded", "getCanonicalForm")
    state_class = AlphaZeroState
    forwards: ClassVar = {
        "moves": "getValidMoves",
        "play": "getNextState",
        "outcome": "getGameEnded",
    }

    @classmethod
    def settings(cls, native: Any, make: Callable[[], Any]) -> Settings:
        title = type(native).__name__
        if (players := getattr(native, "getNumberOfPlayers", lambda: 2)()) != 2:
            raise InputError(f"{title} is for {players} players, and only two can play")
        if native.getInitBoard() is None:
            raise InputError(f"getInitBoard() of {title} gives no board")
        return Settings({"rules": native}, {})

    def start(self) -> Any:
        return self.state_class(self.state_class.rules.getInitBoard(), 0)
