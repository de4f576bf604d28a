"""Puts any evaluator's numbers on one scale, for the evaluation bar and for reviews."""

import math
import random
import statistics
from typing import Any

from boardgames.core.searcher import Searcher, SearchResult

_SAMPLES = 200
_SAMPLE_PLIES = 60
_SHORT_OF_CERTAIN = 0.9


def typical_lead(searcher: Searcher[Any, Any]) -> float:
    """How large the searcher's estimates are when one side is ahead, judged from random games."""
    if searcher.name == "mcts":
        return 0.5  # its estimates are mean results, from -1 to 1
    dice = random.Random(0)
    state, plies, sizes = searcher.game.start(), 0, []
    for _ in range(_SAMPLES):
        if state.outcome() is not None or plies == _SAMPLE_PLIES:
            state, plies = searcher.game.start(), 0
            continue
        sizes.append(abs(searcher.evaluator.evaluate(state, 0)))
        state, plies = state.play(dice.choice(list(state.moves()))), plies + 1
    return statistics.median([size for size in sizes if size] or [1])


def advantage(result: SearchResult[Any], lead: float) -> float:
    """From -1, a certain loss for the side to move, to 1, a certain win."""
    if result.decided:
        return (result.value > 0) - (result.value < 0)
    if result.proven:  # an expected score
        return _SHORT_OF_CERTAIN * min(max(result.value, -1), 1)
    return _SHORT_OF_CERTAIN * math.tanh(result.value / (3 * lead))
