"""Perft: counting the move sequences of a given length, to test rules against known numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from boardgames.compiler.kernel import specialise
from boardgames.core.game import Game
from boardgames.core.history import PositionHistory, repetitions_of
from boardgames.core.searcher import Limits
from boardgames.core.state import AnyState, StateT
from boardgames.inspection.successor import successor
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import SearchContext, new_search_context
from boardgames.runtime.purity_check import check_purity
from boardgames.runtime.repetition_table import start_repetition_table
from boardgames.runtime.supervisor import supervise
from boardgames.runtime.traits import Traits


class PerftResult(NamedTuple):
    nodes: int
    seconds: float
    compiled: bool


def count_sequences(
    state: AnyState, traits: Traits, context: SearchContext, depth: int, ply: int
) -> int:
    if depth == 0:
        return 1
    if context.stop or state.outcome() is not None:
        return 0
    if traits.repetitions and context.enter_position(state, ply, traits, True):
        return 0
    total = 0
    context.nodes += 1  # The watchdog takes a context that never changes for a hang.
    for index, move in enumerate(state.moves()):
        if not context.should_skip(index):
            total += count_sequences(successor(state, move), traits, context, depth - 1, ply + 1)
    return total


def perft(
    game: Game[StateT, Any],
    state: StateT,
    depth: int,
    *,
    compiled: bool = True,
    history: Sequence[StateT] = (),
) -> PerftResult:
    """The number of move sequences of exactly `depth` plies. A finished game adds none.

    It counts by the rules alone, so only declared `repetitions` end a game.
    """
    limits = Limits(depth=depth)
    check_purity(game, limits)
    traits, context = Traits(chance=False, repetitions=repetitions_of(game)), new_search_context()
    kernel = specialise(count_sequences, game, traits, compiled=compiled)
    kernel.prepare_for(state)
    if traits.repetitions:
        if PositionHistory(game, state, history).draw_reason():
            return PerftResult(int(depth == 0), 0.0, kernel.compiled)
        start_repetition_table(context, history, state, 1, traits)

    def count(clock: SearchClock) -> PerftResult:
        nodes = clock.run(kernel, state, context, depth, 0)
        assert nodes is not None
        return PerftResult(nodes, clock.elapsed, kernel.compiled)

    return supervise(count, limits)
