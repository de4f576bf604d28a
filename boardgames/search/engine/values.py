"""The one integer scale on which searches compare estimates and final scores.

An estimate is the evaluator's number in thousandths. A win lies above `WIN`, and so above every
estimate; among wins, the higher score is better, and then the earlier end. Losses mirror that.
A mean of such values would be meaningless, so games with dice use the scale of `expectation`.
"""

import math
from typing import Any

from boardgames.compiler.primitives import wrap
from boardgames.core.evaluator import Evaluator, OrdinalEvaluator
from boardgames.core.state import (
    CHANCE,
    MAX_SCORE,
    AnyState,
    final_score,
    for_player,
    is_forced,
    score_bounds,
)
from boardgames.errors import RulesError
from boardgames.runtime.context import MAX_PLY, SearchContext
from boardgames.runtime.traits import Traits

ESTIMATE_UNIT = 1000
MAX_ESTIMATE = 10_000_000
WIN = 1 << 36
SCORE_UNIT = 2048
INFINITY = WIN + (MAX_SCORE + 1) * SCORE_UNIT
_LOG_ORIGIN, _LOG_UNIT = 1e-9, 1e5
"""An `OrdinalEvaluator`'s log scale. Values up to 10³⁴ keep seven digits, and 10⁻¹⁶ is not 0."""


def final_value(score: int, ply: int) -> int:
    """The value of a game that ends with `score`, `ply` moves from the root."""
    if score > 0:
        return WIN + wrap(score) * SCORE_UNIT - ply
    if score < 0:
        return -WIN + wrap(score) * SCORE_UNIT + ply
    return 0


def outcome_value(outcome: int, player: int, ply: int) -> int:
    return final_value(for_player(final_score(outcome), player), ply)


def at_horizon(state: AnyState, context: SearchContext, depth: int, ply: int) -> bool:
    """Whether the depth is used up. With `context.extend`, a forced move is searched regardless."""
    return depth <= 0 and not (
        context.extend != 0 and ply < MAX_PLY and state.player != CHANCE and is_forced(state)
    )


def estimate(state: AnyState, evaluator: Evaluator[Any], player: int) -> int:
    """The evaluator's number for `player`, on this scale."""
    value = evaluator.evaluate(state, player)
    if hasattr(value, "item"):  # In thousandths, one of numpy's small ints would wrap around.
        value = value.item()
    if isinstance(evaluator, OrdinalEvaluator):
        value = math.copysign(_LOG_UNIT * math.log1p(abs(value) / _LOG_ORIGIN), value)
    value = min(max(value, -MAX_ESTIMATE), MAX_ESTIMATE)
    return wrap(round(value * ESTIMATE_UNIT))


def checked_bounds(state: AnyState) -> tuple[int, int]:
    low, high = score_bounds(state)
    if low > high:
        raise RulesError("score_bounds() gives a least score above its most; low comes first")
    return int(low), int(high)


def score_range(state: AnyState, traits: Traits) -> tuple[int, int]:
    """The state's `score_bounds`, widened to include 0 if a repetition could draw the game."""
    low, high = checked_bounds(state)
    return (min(low, 0), max(high, 0)) if traits.repetitions else (low, high)


def value_range(state: AnyState, traits: Traits, ply: int) -> tuple[int, int]:
    """The worst and best value that an unfinished game can have for the side to move."""
    low, high = score_range(state, traits)
    return (
        final_value(low, ply + 1 if low < 0 else MAX_PLY + 1),
        final_value(high, ply + 1 if high > 0 else MAX_PLY + 1),
    )


def is_decisive(value: int) -> bool:
    """Whether the value is a certain win or loss."""
    return abs(value) > WIN


def score_of(value: int) -> int:
    """The final score that `final_value` encoded."""
    score = -((WIN - abs(value)) // SCORE_UNIT)
    return 0 if value == 0 else score if value > 0 else -score


def to_user_units(value: int) -> float:
    """The final score if the value is decisive, and otherwise the evaluator's number."""
    if is_decisive(value):
        return score_of(value)
    whole, rest = divmod(value, ESTIMATE_UNIT)
    return value / ESTIMATE_UNIT if rest else whole
