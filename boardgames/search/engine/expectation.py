"""The linear scale on which a search with dice averages estimates and final scores.

A search starts on the scale of `values`. At the first chance node that it must expand, it stops and
starts the iteration again on this scale. Here one point of the final score is `context.point`,
however late the game ends. All values stay within ±WIN, so none is taken for a certain result.
"""

import math
from itertools import islice
from typing import Any, NamedTuple

from boardgames.compiler.primitives import wrap
from boardgames.core.evaluator import Evaluator
from boardgames.core.game import AnyGame
from boardgames.core.state import CHANCE, MAX_SCORE, AnyState, final_score, for_player
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.runtime.context import MAX_PLY, SearchContext
from boardgames.runtime.traits import Traits
from boardgames.search.engine.values import (
    ESTIMATE_UNIT,
    WIN,
    checked_bounds,
    estimate,
    outcome_value,
)

_SAMPLE_GAMES = 30
_HEADROOM = 2
"""A safety factor, since a search finds larger numbers than a few random games do."""


class Scale(NamedTuple):
    max_score: int
    """The largest final score. Estimates are held just short of it."""
    point_worth: int
    """A point of the final score in the evaluator's units: 1 if it estimates the final score."""

    def set_up(self, context: SearchContext, largest_score: int) -> None:
        """Switch the context to this scale, with room for `largest_score`."""
        context.point = WIN // (_HEADROOM * max(self.max_score, largest_score))
        context.point_worth = self.point_worth
        context.estimate_limit = self.max_score * context.point - 1


def measure_scale(game: AnyGame, evaluator: Evaluator[Any]) -> Scale:
    """Choose the scale from the game's score bounds and from seeded random games."""
    start, largest_estimate = start_position(game), 0
    scores = [1, *(abs(bound) for bound in checked_bounds(start) if abs(bound) < MAX_SCORE)]
    for position in islice(random_positions(start), MAX_PLY):
        if position.game_number == _SAMPLE_GAMES:
            break
        if position.outcome is None:
            value = estimate(position.state, evaluator, position.game_number % 2)
            largest_estimate = max(largest_estimate, abs(value))
        else:
            scores.append(abs(final_score(position.outcome)))
    excess = largest_estimate / ESTIMATE_UNIT / max(scores)
    return Scale(max(scores), 1 if excess <= 1 else math.ceil(_HEADROOM * excess))


def is_averaging(traits: Traits, context: SearchContext) -> bool:
    """Whether the search has switched to this scale."""
    return traits.chance and context.point != 0


def needs_scale(state: AnyState, traits: Traits, context: SearchContext) -> bool:
    """Whether this is a chance node and the scale is not set up. If so, stop the search."""
    if state.player == CHANCE and not is_averaging(traits, context):
        context.request_scale(1)
        return True
    return False


def is_repetition(state: AnyState, traits: Traits, context: SearchContext, ply: int) -> bool:
    """Enter the position in the repetition table, and return whether the game is drawn there."""
    return traits.repetitions != 0 and context.enter_position(
        state, ply, traits, counts_occurrences(traits, context)
    )


def counts_occurrences(traits: Traits, context: SearchContext) -> bool:
    """Like `Traits.counts_occurrences`, but dice matter only once a chance node is expanded."""
    return traits.equal_states_differ or is_averaging(traits, context)


def terminal_value(
    outcome: int, player: int, traits: Traits, context: SearchContext, ply: int
) -> int:
    """A finished game's value for `player`, on the scale in use."""
    if not is_averaging(traits, context):
        return outcome_value(outcome, player, ply)
    value = wrap(for_player(final_score(outcome), player) * context.point)
    if abs(value) >= WIN:
        context.request_scale(int(outcome))
        return 0
    return value


def horizon_value(
    state: AnyState, evaluator: Evaluator[Any], traits: Traits, context: SearchContext
) -> int:
    """The estimate for the player at the root, on the scale in use."""
    value = estimate(state, evaluator, context.root_player)
    if not is_averaging(traits, context):
        return value
    scaled = value / ESTIMATE_UNIT / context.point_worth * context.point
    limit = 1.0 * context.estimate_limit
    return wrap(round(min(max(scaled, -limit), limit)))


def to_expectation(value: int, context: SearchContext, exact: bool) -> float:
    """An expected score if `exact`, and otherwise a number in the evaluator's units."""
    points = value / context.point
    number = round(points, 9) if exact else round(points * context.point_worth, 6)
    return int(number) if number == int(number) else number
