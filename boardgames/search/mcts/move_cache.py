"""The moves that lead to recent nodes, so that a step down the tree need not generate any."""

from typing import Any

from boardgames.compiler.primitives import is_flat, wrap
from boardgames.core.state import AnyState
from boardgames.search.mcts.move_lists import legal_moves
from boardgames.search.mcts.tree import NODE_WORDS

MoveCache = list[tuple[int, Any] | None]
"""A direct-mapped cache of nodes with their moves. It lasts for one call of the kernel."""
_SIZE = 1 << 14


def new_move_cache() -> MoveCache:
    return [None] * _SIZE


def move_to(state: AnyState, cache: MoveCache, first_child: int, child: int) -> Any:
    index = child % _SIZE
    if (entry := cache[index]) is not None and entry[0] == child:
        return entry[1]
    move = legal_moves(state)[wrap(child - first_child) // NODE_WORDS]
    if is_flat(entry := (child, move)):  # Any other would keep a simulation's memory in use.
        cache[index] = entry
    return move
