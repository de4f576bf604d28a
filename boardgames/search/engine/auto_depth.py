"""Chooses a search depth from the branching factor, and from how much of the game is left."""

import math
import random
from functools import partial

from boardgames.core.searcher import Searcher
from boardgames.core.state import AnyState, MoveT, State
from boardgames.inspection.successor import successor

NODE_BUDGET = 200_000
MAX_AUTO_DEPTH = 100
_SAMPLE_GAMES = 16


def auto_depth(state: AnyState, branching_exponent: float = Searcher.branching_exponent) -> int:
    """The greatest depth that a searcher should finish within `NODE_BUDGET` nodes, at least 1.

    A few seeded random games measure the branching factor at each ply. As a board fills it falls,
    so the depth grows until it reaches the end of the game.
    """
    rng = random.Random(0)
    samples = [state] * _SAMPLE_GAMES if state.outcome() is None else []
    log_budget = math.log(NODE_BUDGET)
    depth = 0
    while samples and depth < MAX_AUTO_DEPTH:
        move_lists = [list(sample.moves()) for sample in samples]
        branching_factor = max(1, sum(map(len, move_lists)) / len(samples))
        log_budget -= branching_exponent * math.log(branching_factor)
        if log_budget < 0:
            break
        depth += 1
        children = (_random_child(*pair, rng) for pair in zip(samples, move_lists, strict=True))
        samples = [child for child in children if child is not None]
    return max(depth, 1)


def _random_child(
    state: State[MoveT], moves: list[MoveT], rng: random.Random
) -> State[MoveT] | None:
    """A random unfinished child. Finished ones are skipped, as random play ends games too soon."""
    rng.shuffle(moves)
    return next(
        (child for child in map(partial(successor, state), moves) if child.outcome() is None), None
    )
