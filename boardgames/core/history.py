"""The positions that a game has gone through, which decide draws by repetition."""

from collections.abc import Iterable
from typing import Generic

from boardgames.core.state import CHANCE, StateT
from boardgames.errors import IllegalMoveError, RulesError, quoted
from boardgames.inspection.protocols import GameLike
from boardgames.inspection.successor import successor

MAX_GAME_PLIES = 2000
"""A game that may repeat is drawn after so many moves, since a player can put off a repetition."""


def repetitions_of(game: GameLike) -> int:
    """The validated `Game.repetitions`, or 0 for a game whose positions never come back."""
    count: object = game.repetitions
    if count is None:
        return 0
    if not isinstance(count, int) or count < 2:
        raise RulesError(
            f"{game.name}: repetitions is {count!r:.40}; it must be None, or 2 or more"
        )
    return min(count, MAX_GAME_PLIES)


class PositionHistory(Generic[StateT]):
    """A game's positions in order. `state` is the current one, and `history` those before it."""

    def __init__(self, game: GameLike, state: StateT, history: Iterable[StateT] = ()) -> None:
        self.states: list[StateT] = [*history, state]
        self.rolls = sum(earlier.player == CHANCE for earlier in self.states[:-1])
        """How often chance has moved."""
        self._repetitions = repetitions_of(game)

    @property
    def state(self) -> StateT:
        return self.states[-1]

    @property
    def earlier(self) -> tuple[StateT, ...]:
        """The earlier positions, for `Limits.history`. A game without repetitions needs none."""
        return tuple(self.states[:-1]) if self._repetitions else ()

    @property
    def chance_to_move(self) -> bool:
        return self.state.player == CHANCE and self.outcome() is None

    def append(self, state: StateT) -> None:
        self.rolls += self.state.player == CHANCE
        self.states.append(state)

    def play(self, move: object) -> None:
        self.append(successor(self.state, move))

    def pop(self) -> None:
        self.states.pop()
        self.rolls -= self.state.player == CHANCE

    def outcome(self) -> int | None:
        """The state's own outcome, or 0 for a draw that only the history shows."""
        outcome = self.state.outcome()
        return 0 if outcome is None and self.draw_reason() else outcome

    def draw_reason(self) -> str | None:
        """What has drawn the game, in words that follow "drawn by", if the history has."""
        if not self._repetitions or self.state.outcome() is not None:
            return None
        # Compare with `==` alone: a class that defines it may inherit a hash of more fields.
        if self.states.count(self.state) >= self._repetitions:
            return "repetition"
        if len(self.states) > MAX_GAME_PLIES:
            return f"the limit of {MAX_GAME_PLIES:,} moves"
        return None

    def check_not_over(self, next_move: str) -> None:
        if self.outcome() is not None:
            end = f"drawn by {reason}" if (reason := self.draw_reason()) else "over"
            raise IllegalMoveError(f"the game is {end} before {quoted(next_move)}")
