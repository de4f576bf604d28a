"""Puts any evaluator's numbers on one scale, for the evaluation bar and for reviews."""

import math
from itertools import islice
from typing import Any

from boardgames.core.score import Score
from boardgames.core.searcher import Searcher
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import unshared

_SAMPLES = 200
_SAMPLE_PLIES = 60
_MAX_UNDECIDED = 0.9


def typical_lead(searcher: Searcher[Any, Any]) -> float:
    """The median size of the searcher's non-zero estimates, in positions of random games."""
    import statistics  # Most commands do not need it.

    if searcher.uses_playouts:
        return 0.5  # Its estimates are mean results, from -1 to 1.
    positions = islice(
        random_positions(start_position(searcher.game), max_plies=_SAMPLE_PLIES), _SAMPLES
    )
    states = (unshared(position.state) for position in positions if position.moves)
    sizes = (abs(searcher.evaluator.evaluate(state, 0)) for state in states)
    return statistics.median([size for size in sizes if size] or [1])


def advantage(score: Score, lead: float) -> float:
    """The score on a scale from -1, a certain loss, to 1. `lead` is the `typical_lead`."""
    if score.is_decided:
        return score.sign
    if score.is_estimate:
        return _MAX_UNDECIDED * math.tanh(score.value / (3 * lead))
    return _MAX_UNDECIDED * min(max(score.value, -1), 1)
