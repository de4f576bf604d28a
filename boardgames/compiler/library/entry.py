"""The entry point of compiled code, and the function that infers the type of a game's states."""

from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.library.stdlib.copying import copy_in_order
from boardgames.compiler.primitives import class_query, is_pure, outcome_and_moves
from boardgames.inspection.successor import plays_in_place, successor


def enter(kernel: Any, *constants: Any) -> None:
    op.set_result(kernel(_own_root(), *constants, *op.root_arguments()))


def _own_root() -> Any:
    """Python's state is frozen. Rules that play in place may try a move on it and take it back."""
    state = op.root_state()
    return copy_in_order(state) if class_query(plays_in_place, state) else state


@replaces(outcome_and_moves)
def outcome_and_moves_(state: Any, sample: Any = None) -> Any:
    if not (op.is_immutable(state) or is_pure(_outcome_of, state)):
        return state.outcome(), None
    outcome, kept = op.call_keeping_moves(state.outcome, sample)
    if kept is None or not op.is_exactly(moves := kept[1], list):
        return outcome, None
    if sample is not None and moves and op.may_be_none(moves[0].move):
        outcome = state.outcome()  # It may take a move that is None for the lack of any.
    # The list is not the one that `outcome` had, but the moves are, and it may have changed them.
    return outcome, moves if op.is_immutable(op.items_of(moves)) else None


def _outcome_of(state: Any) -> Any:
    return state.outcome()


def explore() -> None:
    """Widens the type of states to all that play can lead to. It is inferred, but never emitted."""
    state = _own_root()
    for move in state.moves():
        op.admit_state(successor(state, move))
