"""How a level departs from the search's best move: at random, to a near-best one, or for safety."""

import math
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from threading import Event
from typing import Any, TypeVar

from boardgames.core.evaluator import Evaluator
from boardgames.core.score import Bound, Estimate, Score
from boardgames.core.searcher import Limits, Progress, Searcher, SearchResult
from boardgames.core.state import CHANCE, MoveT, State, StateT, for_player
from boardgames.inspection.successor import successor
from boardgames.play.levels import Level
from boardgames.runtime.shared_property import shared_property

_ItemT = TypeVar("_ItemT")


class RandomMover(Searcher[StateT, MoveT]):
    """Plays a uniformly random legal move."""

    name = "random"

    @shared_property
    def _rng(self) -> random.Random:
        return random.Random(self.options.seed)

    def reset(self) -> None:
        self._rng.seed(self.options.seed)

    def search(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        if state.outcome() is not None or state.player == CHANCE:
            return SearchResult(pv=(), value=0)
        return SearchResult(pv=(self._rng.choice(list(state.moves())),), value=0)


def pick_near_best(
    state: State[MoveT],
    scored: SearchResult[MoveT],
    evaluator: Evaluator[Any],
    level: Level,
    rng: random.Random,
    deadline: float,
) -> SearchResult[MoveT]:
    """Picks at random among the moves of a `score_moves` result that the level's slack allows."""
    best, ranked = replace(scored, alternatives=()), scored.alternatives
    if scored.score.is_win:
        return best
    if rng.random() < level.random_move_rate:
        choices = list(ranked)
    elif scored.score.is_decided or not _in_evaluator_units((ranked or (best,))[0].score):
        return best
    else:
        choices = [result for result in ranked if _in_evaluator_units(result.score)]
        floor = scored.value - level.slack * _static_spread(state, choices, evaluator, deadline)
        choices = [result for result in choices if result.value >= floor]
    chosen = rng.choice(choices or [best])
    return replace(best, pv=chosen.pv).with_score(Estimate(chosen.value))


def _in_evaluator_units(score: Score) -> bool:
    """Final and expected scores are in other units than estimates, but 0 is the same in all."""
    return score.is_estimate or score.value == 0


def _static_spread(
    state: State[MoveT],
    ranked: list[SearchResult[MoveT]],
    evaluator: Evaluator[Any],
    deadline: float,
) -> float:
    """The range of the evaluator's values after the better moves, without any search.

    The worst third is left out, because a blunder that the evaluator sees would set the scale.
    """
    better = ranked[: len(ranked) - len(ranked) // 3]
    children = (successor(state, result.pv[0]) for result in _until(deadline, better))
    unfinished = (child for child in children if child.outcome() is None)
    values = [evaluator.evaluate(child, state.player) for child in unfinished]
    return max(values) - min(values) if values else 0


def apply_one_ply_tactics(
    state: State[MoveT], result: SearchResult[MoveT], *, blocks: bool, deadline: float = math.inf
) -> SearchResult[MoveT]:
    """Replaces the result's move if it misses a win in one or, with `blocks`, allows one.

    A search can do either if it samples, or if its time ends after the first iteration.
    """
    if not result.pv or result.score.is_lower_bound:  # It is proven, or wins already.
        return result
    moves = list(state.moves())
    win = max(_until(deadline, moves), key=lambda move: _final_score(state, move), default=moves[0])
    if (score := _final_score(state, win)) > 0:
        return replace(result, pv=(win,)).with_score(Bound(score))
    if blocks and _loses_at_once(state, result.pv[0], deadline):
        for move in _until(deadline, moves):
            if not _loses_at_once(state, move, deadline):
                return replace(result, pv=(move,)).with_score(Estimate(result.value))
    return result


def _final_score(state: State[MoveT], move: MoveT) -> int:
    """The mover's score if `move` ends the game, and else 0."""
    return for_player(int(successor(state, move).outcome() or 0), state.player)


def _loses_at_once(state: State[MoveT], move: MoveT, deadline: float) -> bool:
    child = successor(state, move)
    if child.outcome() is not None:
        return _final_score(state, move) < 0
    return child.player == 1 - state.player and any(
        _final_score(child, reply) > 0 for reply in _until(deadline, child.moves())
    )


def _until(deadline: float, items: Iterable[_ItemT]) -> Iterator[_ItemT]:
    """Stops when `time.perf_counter()` passes the deadline, which matters in a very wide game."""
    return takewhile(lambda _: time.perf_counter() < deadline, items)
