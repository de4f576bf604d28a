"""Measures the nodes and seconds that each depth costs a searcher that starts afresh."""

from collections.abc import Callable
from dataclasses import replace
from threading import TIMEOUT_MAX, Event, Timer
from typing import Any, NamedTuple

from boardgames.core.searcher import MAX_DEPTH, Limits, Searcher, SearchResult, unshared_request
from boardgames.core.state import AnyState


class Timing(NamedTuple):
    algorithm: str
    depth: int
    nodes: int
    seconds: float


def time_depths(
    searcher: Searcher[Any, Any],
    state: AnyState,
    limits: Limits,
    on_timing: Callable[[Timing], None],
) -> SearchResult[Any]:
    """Report depth 1, 2, 3... and return the deepest result.

    It ends with the depth that proves the result or meets `limits.depth`. A depth that takes
    more than `limits.seconds` or `limits.nodes` is abandoned, and not reported.
    """
    deepest = limits.depth or MAX_DEPTH
    finished: list[SearchResult[Any]] = []

    def report(result: SearchResult[Any]) -> None:
        finished.append(result)
        on_timing(Timing(searcher.name, len(finished), result.nodes, result.seconds))

    searcher.prepare()
    if searcher.deepens_iteratively:
        # A search to one depth is the start of the search to the next, so one run times them all.
        searcher.reset()
        request = unshared_request(state, replace(limits, depth=deepest))
        result = searcher.search(*request, on_progress=report)
        return finished[-1] if finished else result
    for depth in range(1, deepest + 1):
        result = _search_once(searcher, state, depth, limits)
        too_many = limits.nodes is not None and result.nodes > limits.nodes
        if finished and (too_many or (result.depth < depth and not result.score.is_proven)):
            break
        if result.depth == 0:  # Not even depth 1 fits the limits.
            return result
        report(result)
        if result.score.is_proven:
            break
    return finished[-1]


def _search_once(
    searcher: Searcher[Any, Any], state: AnyState, depth: int, limits: Limits
) -> SearchResult[Any]:
    """Search one depth. A timer cancels it, since a time limit would run every shallower depth."""
    searcher.reset()
    request = unshared_request(state, Limits(depth=depth, history=limits.history))
    cancel = Event()
    timer = Timer(min(limits.seconds or TIMEOUT_MAX, TIMEOUT_MAX), cancel.set)
    timer.daemon = True
    try:
        timer.start()
        return searcher.search(*request, cancel=cancel)
    finally:
        timer.cancel()
