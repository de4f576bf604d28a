"""easyAI's `TwoPlayerGame`, and its older `TwoPlayersGame`. Such an object is a position."""

import copy
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from boardgames.adapters.base import AdaptedGame, Settings
from boardgames.adapters.easyai.referee import Referee
from boardgames.adapters.easyai.turns import Turns
from boardgames.core.evaluator import Evaluator
from boardgames.errors import InputError
from boardgames.inspection.constants import constants_of
from boardgames.inspection.printed import printed_by
from boardgames.render.state_text import fields_text, own_text


class Player:
    """Stands in for easyAI's players, on which a game may keep data such as `pos` or `score`."""

    def __init__(self, name: str) -> None:
        self.name = name


class EasyAIState:
    referee: ClassVar[Referee]
    turns: ClassVar[Turns]
    position_class: ClassVar[type]
    """It leads to the rules' constants, such as `EMPTY = object()`, which copies share."""

    def __init__(self, position: Any) -> None:
        self.position = position
        self.settle()

    @property
    def player(self) -> int:
        return 0 if self.turns.mover(self.position) == self.turns.first else 1

    def moves(self) -> Iterable[Any]:
        moves: Iterable[Any] = self.position.possible_moves()
        return moves

    def play(self, move: Any) -> None:
        self.turns.play(self.position, move)
        self.settle()

    def outcome(self) -> int | None:
        return self._outcome

    def settle(self) -> None:
        """Asks for the result once, as part of the move, since `is_over` may store the winner."""
        self._outcome: int | None = None
        if self.position.is_over():
            result = self.referee.result(self.position)
            self._outcome = -result if self.player else result

    def __str__(self) -> str:
        position = self.position
        return printed_by(position, "show") or own_text(position) or fields_text(position)


class Scoring(Evaluator[EasyAIState]):
    """The game's own scoring()."""

    def evaluate(self, state: EasyAIState, player: int) -> float:
        score: float = state.referee.score(state.position)
        return score if state.player == player else -score


class EasyAIGame(AdaptedGame):
    library = "easyAI"
    methods = ("possible_moves", "make_move", "is_over")
    state_class = EasyAIState
    forwards: ClassVar = {"moves": "possible_moves", "play": "make_move"}

    @classmethod
    def settings(
        cls, native: Any, make: Callable[[], Any], win_score: float | None = None
    ) -> Settings:
        title, players = type(native).__name__, _players_of(native)
        if len(players) > 2:
            raise InputError(f"{title} is for {len(players)} players, and only two can play")
        turns = Turns(native)

        def new_position() -> Any:
            position = _without_searchers(make())
            if turns.counts_moves:
                position.nmove = 1
            return position

        referee = Referee(type(native), turns, new_position, _scoring_of(native), win_score)
        names = f"Player {turns.first}", f"Player {3 - turns.first}"
        return Settings(
            {"referee": referee, "turns": turns, "position_class": type(native)},
            {"player_names": names},
        )

    def start(self) -> Any:
        return self.state_class(self.state_class.referee.make())

    def evaluator(self) -> Scoring | None:
        return Scoring() if self.state_class.referee.has_scoring else None

    def read_position(self, text: str) -> Any:
        state = super().read_position(text)
        if state.turns.mover(state.position) not in (1, 2):
            raise InputError("the player to move must be 1 or 2")
        try:
            state.settle()  # Whoever edits the board may leave the stored result as it was.
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            cause = f"{type(error).__name__}: {error!s:.100}"
            raise InputError(f"the rules fail on this position: {cause}") from None
        return state


def _players_of(native: Any) -> list[Any]:
    players = getattr(native, "players", None)
    return list(players) if isinstance(players, list | tuple) else []


def _searchers_of(native: Any) -> list[Any]:
    searchers = (getattr(player, "AI_algo", None) for player in _players_of(native))
    return [searcher for searcher in searchers if searcher is not None]


def _without_searchers(native: Any) -> Any:
    """A copy that shares no player with another start, and holds none of easyAI's searches."""
    cls: type = type(native)
    memo = dict(constants_of(cls))
    for player in _players_of(native):
        memo.pop(id(player), None)
    return copy.deepcopy(native, memo | dict.fromkeys(map(id, _searchers_of(native))))


def _scoring_of(native: Any) -> Callable[..., object] | None:
    """The class's `scoring`, or else the one that was given to a player's `Negamax`."""
    holders = (type(native), *_searchers_of(native))
    return next(filter(callable, (getattr(one, "scoring", None) for one in holders)), None)
