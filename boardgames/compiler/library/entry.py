"""The entry point of compiled code, and the function that infers the type of a game's states."""

from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.stdlib.copying import copy_in_order
from boardgames.compiler.primitives import class_query
from boardgames.inspection.successor import plays_in_place, successor


def enter(kernel: Any, *constants: Any) -> None:
    op.set_result(kernel(_own_root(), *constants, *op.root_arguments()))


def _own_root() -> Any:
    """Python's state is frozen. Rules that play in place may try a move on it and take it back."""
    state = op.root_state()
    return copy_in_order(state) if class_query(plays_in_place, state) else state


def explore() -> None:
    """Widens the type of states to all that play can lead to. It is inferred, but never emitted."""
    state = _own_root()
    for move in state.moves():
        op.admit_state(successor(state, move))
