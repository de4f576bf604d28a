"""Move ordering: alpha-beta prunes most when the best move is tried first.

The transposition table's move goes first. The others are ranked by the game's `priority` hook, and
then by the history heuristic, which favours moves that caused cutoffs in other positions.
"""

from typing import Any

from boardgames.compiler.primitives import GOLDEN_RATIO, digest, is_word, mix, wrap
from boardgames.core.state import MoveT, State, priority
from boardgames.runtime.context import HISTORY_SIZE, SearchContext
from boardgames.search.engine.values import WIN

HISTORY_LIMIT = 1 << 20
TRIED = -(1 << 62)


def history_slot(player: int, move: Any) -> int:
    if is_word(move):  # This is quicker than a digest, and keeps small moves in few cache lines.
        high_bits = wrap((move >> 11) * GOLDEN_RATIO) >> 52
        return wrap(2 * move + player + high_bits) & (HISTORY_SIZE - 1)
    return digest(wrap(player), move) & (HISTORY_SIZE - 1)


def rank_moves(
    state: State[MoveT], moves: list[MoveT], context: SearchContext, ply: int
) -> list[int]:
    """A higher rank is tried earlier. With a `root_seed`, the root's ranks are random."""
    if ply == 0 and context.root_seed != 0:
        return [mix(context.root_seed + history_slot(state.player, move)) >> 8 for move in moves]
    return [0 if context.stop else _rank(state, move, context) for move in moves]


def _rank(state: State[MoveT], move: MoveT, context: SearchContext) -> int:
    credit = context.history[history_slot(state.player, move)]
    return wrap(priority(state, move) * HISTORY_LIMIT + credit)


def update_history(context: SearchContext, player: int, move: object, depth: int) -> None:
    """Credit a move for a cutoff. All credits are halved before one could outweigh `priority`."""
    slot = history_slot(player, move)
    context.history[slot] += depth * depth + 1
    if context.history[slot] >= HISTORY_LIMIT:
        for other in range(HISTORY_SIZE):
            context.history[other] >>= 1


def value_to_beat(context: SearchContext, value: int, best_index: int, index: int) -> int:
    """What the root move at `index` must exceed to replace the best move so far, worth `value`.

    Each move has a random bonus below `context.tie_margin`. Wins and losses must tie exactly.
    """
    seed = context.root_seed
    lead = (mix(seed + best_index) & 0xFFFF) - (mix(seed + index) & 0xFFFF)
    return value + (lead * (context.tie_margin if -WIN < value < WIN else 1) >> 16)


def index_of_highest(ranks: list[int]) -> int:
    """The index of the highest rank, or of the first of several."""
    best = 0
    highest = TRIED
    for index, rank in enumerate(ranks):
        if rank > highest:
            best, highest = index, rank
    return best
