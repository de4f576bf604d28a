"""The `Evaluator` interface: a heuristic estimate of an unfinished position."""

import math
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, ClassVar, Generic

from boardgames.core.state import StateT
from boardgames.errors import RulesError

PREDICTOR_SEARCHES = ("iterative", "puct", "rave")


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

    win_value: float
    best_search: str = "iterative"
    """The search that plays best with it: one of `PREDICTOR_SEARCHES`."""


def check_predictor(predictor: ResultPredictor) -> None:
    name, win_value = type(predictor).__name__, getattr(predictor, "win_value", None)
    if not (isinstance(win_value, Real) and 0 < float(win_value) < math.inf):
        raise RulesError(f"{name}.win_value must be a positive number, not {win_value!r}")
    if predictor.best_search not in PREDICTOR_SEARCHES:
        raise RulesError(
            f"{name}.best_search must be one of {', '.join(PREDICTOR_SEARCHES)}, "
            f"not {predictor.best_search!r}"
        )
