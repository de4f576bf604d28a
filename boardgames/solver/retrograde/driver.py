"""Runs retrograde analysis, and the engine's search for games whose graph is too large."""

import math
from collections.abc import Callable
from dataclasses import replace

from boardgames.compiler.kernel import Kernel
from boardgames.core.history import PositionHistory
from boardgames.core.searcher import SearchResult
from boardgames.core.state import CHANCE, MoveT, State, StateT, for_player
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import UNLIMITED
from boardgames.runtime.kernel_owner import ChanceMetError, with_time_spent
from boardgames.runtime.memory import WORDS_PER_MB, large_zeros
from boardgames.runtime.repetition_table import start_repetition_table
from boardgames.runtime.supervisor import supervise
from boardgames.runtime.traits import Traits
from boardgames.search.engine.values import score_range
from boardgames.search.iterative_deepening import IterativeDeepening
from boardgames.solver.retrograde.analysis import CYCLIC, SOLVED
from boardgames.solver.retrograde.graph import HIGH, LOW, MAX_WORDS, MEAN, MEAN_UNIT, ROOT, Graph
from boardgames.solver.solution import Solution, SolveRequest, round_mean

_GRAPH_SHARE = 0.7
"""The graph may use this share of the limits. The rest is for a search, if it is too large."""
_WORDS_PER_INDEX_SLOT = 8
_MIN_DECIMALS = 6
"""A mean from value iteration counts as solved only if it is right to so many decimal places."""


def solve_retrograde(
    kernel: Kernel,
    traits: Traits,
    state: State[MoveT],
    megabytes: int,
    warn: Callable[[str], None],
    request: SolveRequest,
) -> Solution[MoveT]:
    """Returns the exact solution, or one with no `mean` if the graph exceeds memory or limits."""
    limits, on_progress = request.limits, request.on_progress
    words = min(WORDS_PER_MB << (megabytes.bit_length() - 1), MAX_WORDS)
    slots, purpose = words // _WORDS_PER_INDEX_SLOT, f"a {megabytes} MB graph"
    graph = Graph(
        node_limit=min(int((limits.nodes or UNLIMITED) * _GRAPH_SHARE) + 1, UNLIMITED),
        index=large_zeros(slots, purpose),
        index_mask=slots - 1,
        pool=large_zeros(words - slots, purpose),
        size=words - slots,
    )
    if traits.repetitions:
        start_repetition_table(graph, limits.history, state, 1, traits)
        history = PositionHistory(kernel.game, state, limits.history)
        graph.history_draws = traits.declares_repetitions or history.has_repeat
    low, high = score_range(state, traits)

    def so_far(clock: SearchClock) -> Solution[MoveT]:
        return Solution(
            low=low, high=high, nodes=graph.nodes, seconds=clock.elapsed, compiled=kernel.compiled
        )

    def run(clock: SearchClock) -> Solution[MoveT]:
        with clock.with_grace(0, _GRAPH_SHARE):
            status = clock.run(kernel, state, graph)
        if graph.needed_scale:
            raise ChanceMetError(clock.elapsed)
        if graph.is_full and traits.chance:
            warn(
                f"the positions do not fit in {megabytes} MB, so the solve goes on by search, "
                "which is slow with dice; a larger table may hold them"
            )
        if status == CYCLIC:
            warn(
                "positions come back past a roll, which is slow to solve in all but tiny games; "
                "it is far quicker if the game sets no repetitions, or ends at a limit of moves"
            )
        return _root_solution(graph, state, so_far(clock)) if status == SOLVED else so_far(clock)

    on_tick = None if on_progress is None else lambda clock: on_progress(so_far(clock))
    return supervise(run, limits, request.cancel, on_tick)


def _root_solution(graph: Graph, state: State[MoveT], so_far: Solution[MoveT]) -> Solution[MoveT]:
    mean, *bounds = (for_player(graph.pool[ROOT + at], state.player) for at in (MEAN, LOW, HIGH))
    move_index = graph.size - 1 - graph.best_edge
    mean_score = round_mean(mean / MEAN_UNIT)
    if graph.error:  # give only the digits that the bounds support
        decimals = math.floor(-math.log10(2 * graph.error / MEAN_UNIT)) - 1
        if decimals < _MIN_DECIMALS:
            return so_far
        mean_score = round_mean(round(mean_score, decimals))
    return replace(
        so_far,
        low=min(bounds),
        high=max(bounds),
        mean=mean_score,
        best_move=None if state.player == CHANCE else list(state.moves())[move_index],
    )


class _WeaklySolved(Exception):
    """Ends the engine's search from its progress callback. It carries the solution."""


def solve_by_search(
    engine: IterativeDeepening[StateT, MoveT],
    state: StateT,
    known: Solution[MoveT],
    request: SolveRequest,
) -> Solution[MoveT]:
    """Adds to `known` what iterative deepening can prove in what is left of the limits."""
    limits, on_progress, cancel = request.limits, request.on_progress, request.cancel
    nodes = limits.nodes and max(1, limits.nodes - known.nodes)
    limits = replace(with_time_spent(limits, known.seconds), nodes=nodes, depth=None)

    def merged(result: SearchResult[MoveT]) -> Solution[MoveT]:
        return replace(
            known.merged_with(Solution.from_result(result)),
            mean=float(result.value) if result.score.is_proven else None,
            best_move=None if result.score.is_estimate else result.best_move,
            nodes=known.nodes + result.nodes,
            seconds=known.seconds + result.seconds,
            compiled=known.compiled and result.compiled,
        )

    def after_iteration(result: SearchResult[MoveT]) -> None:
        so_far = merged(result)
        if on_progress is not None:
            on_progress(so_far)
        if request.weak and result.score.is_decided:
            raise _WeaklySolved(so_far)

    try:
        return merged(engine.search(state, limits, on_progress=after_iteration, cancel=cancel))
    except _WeaklySolved as solved:
        solution: Solution[MoveT] = solved.args[0]
        return solution
