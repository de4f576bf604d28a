"""The `Evaluator` interface: a heuristic estimate of an unfinished position."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic

from boardgames.core.state import StateT


class Evaluator(ABC, Generic[StateT]):
    """Estimates the positions at which a search reaches its depth limit.

    The first line of a subclass's docstring describes it to users, and its dataclass fields
    become options. It must not change once made: the compiler treats it as a constant.
    """

    name: ClassVar[str] = "default"

    @abstractmethod
    def evaluate(self, state: StateT, player: int) -> float:
        """How good `state` is for `player`, who is searching and may not be the one to move.

        Searches keep three decimals, and count anything past ten million as ten million.
        """


class ZeroEvaluator(Evaluator[Any]):
    """Every unfinished position is even."""

    def evaluate(self, state: object, player: int) -> float:
        return 0


class OrdinalEvaluator:
    """A marker base for an evaluator whose values have an order but no particular scale."""


class ResultPredictor:
    """A base for an evaluator whose value, divided by `win_value`, is the mean result."""

    win_value: int
    best_search: str = "iterative"
    """The search that plays best with it: `iterative`, `puct` or `rave`."""
