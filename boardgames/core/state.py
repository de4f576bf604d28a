"""The `State` interface: a position with its rules, and the optional hooks that help a search."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Generic, ParamSpec, Protocol, Self, TypeVar

from boardgames.errors import RulesError

MoveT = TypeVar("MoveT")
_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")

Bitboard = Annotated[int, "bitboard"]
"""An `int` field that compiled code stores in `Game.bitboard_bits` bits, not a guessed width."""

MAX_SCORE = 30_000
"""Every final score lies between `-MAX_SCORE` and `MAX_SCORE`."""

CHANCE = -1
"""A state's `player` when a die is rolled or a card drawn. Its moves are the possible outcomes."""

_NOT_A_SCORE = (
    "outcome() gives no whole number (1 if the first player has won, -1 if the second, 0 if drawn)"
)


class State(Protocol[MoveT]):
    """A position with its rules. Any ordinary object will do, with or without `==` and a hash.

    This is a protocol: write the four members, and do not inherit from it. A state may also define
    any function below that is marked `@Hook`, as a method of the same name.
    """

    @property
    @abstractmethod
    def player(self) -> int:
        """Who moves: 0 for the first player, 1 for the second, or `CHANCE`, in any order."""

    @abstractmethod
    def moves(self) -> Iterable[MoveT]:
        """The legal moves of an unfinished game: at least one, always in the same order."""

    @abstractmethod
    def play(self, move: MoveT, /) -> Self | None:
        """Makes a legal move, which it need not check.

        Either return a new state and leave this one as it is, or change this one and return None.
        In the second case the framework plays on copies: see `successor`.
        """

    @abstractmethod
    def outcome(self) -> int | None:
        """None while the game goes on, then the first player's score, whose sign is the result."""


StateT = TypeVar("StateT", bound=State[Any])
AnyState = State[Any]


class Hook(Generic[_Params, _Result]):
    """An optional method: calls the state's own if it has one, and else the decorated default."""

    def __init__(self, default: Callable[_Params, _Result]) -> None:
        self.default = default
        self.name = default.__name__
        self.__doc__ = default.__doc__

    def resolve(self, state_class: type) -> Callable[_Params, _Result]:
        method = getattr(state_class, self.name, None)
        return method if callable(method) else self.default

    def __call__(self, *args: _Params.args, **kwargs: _Params.kwargs) -> _Result:
        return self.resolve(type(args[0]))(*args, **kwargs)


@Hook
def weight(state: State[MoveT], move: MoveT) -> float:
    """When chance moves: a positive number, in proportion to the probability of this outcome."""
    return 1


@Hook
def priority(state: State[MoveT], move: MoveT) -> int:
    """For move ordering: a higher priority is searched first. Keep it within a million of zero."""
    return 0


@Hook
def is_forced(state: State[MoveT]) -> bool:
    """Whether the position is not quiet, as when a capture is compulsory: the search extends it."""
    return False


@Hook
def score_bounds(state: State[MoveT]) -> tuple[int, int]:
    """The least and the most that the mover scores under best play, however the dice fall."""
    return -MAX_SCORE, MAX_SCORE


@Hook
def candidates(state: State[MoveT]) -> Iterable[MoveT]:
    """The only moves that the solver tries. One of them must have the best exact score."""
    return state.moves()


@Hook
def key(state: State[MoveT]) -> object:
    """The transposition table's key: only states that play alike share it. An int is fastest."""
    return state


@Hook
def canonical_key(state: State[MoveT]) -> object:
    """Like `key`, but shared with positions of the same exact score, such as mirror images."""
    return key(state)


@Hook
def extra_features(state: State[MoveT]) -> object:
    """What a learned model should see beside the state's fields, such as a tuple of counts."""
    return None


@Hook
def equivalents(state: State[MoveT]) -> Iterable[State[MoveT]]:
    """Other positions that are as good for their mover, such as mirror images, to learn from."""
    return ()


def final_score(outcome: int) -> int:
    """An `outcome()` as Python's int. To round 0.5 or `False` to a draw would make proofs false."""
    if isinstance(outcome, bool | str):
        raise RulesError(_NOT_A_SCORE)
    if not -MAX_SCORE <= outcome <= MAX_SCORE:
        raise RulesError("outcome() gives a score beyond 30,000")
    if int(outcome) != outcome:
        raise RulesError(_NOT_A_SCORE)
    return int(outcome)


def for_player(score: int, player: int) -> int:
    """The first player's `score` as `player` sees it."""
    return -score if player == 1 else score


def side_of(state: AnyState) -> int:
    """The player whom values are given for: the mover, or the first player when chance moves."""
    return 0 if state.player == CHANCE else state.player


def chance_probabilities(state: State[MoveT], moves: list[MoveT]) -> list[float]:
    """The probability of each of a chance node's `moves`."""
    # The compiler gives all moves of a game one type. If the players' moves are text, then a
    # weight that is made from a move may be text too, as far as it can tell.
    given = [weight(state, move) for move in moves]
    weights = [math.nan if isinstance(value, str) else float(value) for value in given]
    total = 0.0
    for value in weights:  # `sum` rounds differently from one version of Python to the next.
        if not 0 < value < math.inf:
            raise RulesError("weight() must give a positive number for each outcome")
        total += value
    return [value / total for value in weights]


def sample_outcome(probabilities: list[float], uniform: float) -> int:
    """The index of the outcome that a uniform random number from 0 to 1 selects."""
    for index, probability in enumerate(probabilities):
        uniform -= probability
        if uniform < 0:
            return index
    return len(probabilities) - 1
