"""The engine's search of one node: alpha-beta with a table, move ordering and null windows.

Values are for the mover. None of the speed-ups changes minimax's value at a given depth, unless
`work.trust_deeper` lets a deeper result stand in, or `work.slack` a move that is as good as equal.
"""

from typing import Any

from boardgames.compiler.primitives import prefetch
from boardgames.core.evaluator import Evaluator
from boardgames.core.state import State, key
from boardgames.search.ordering import (
    FIRST,
    TRIED,
    index_of_highest,
    rank_move,
    reward,
    value_to_beat,
)
from boardgames.search.table import COST_MASK, PAYLOAD_SHIFT, find, keep, locate
from boardgames.search.values import (
    INFINITY,
    WIN,
    at_horizon,
    estimate,
    outcome_value,
    value_range,
)
from boardgames.search.work import FEW_MOVES, Work

# A table entry's payload, from its low bits up: flags, the best move's index, the value.
AT_LEAST = 1
AT_MOST = 2
GUESSED = 4
MOVE_SHIFT = 3
NO_HINT = 0x1FF
VALUE_SHIFT = 12


def search_node(
    state: State[Any],
    evaluator: Evaluator[Any],
    work: Work,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
) -> int:
    """The node's value if that is between `alpha` and `beta`, and else a bound on it."""
    if not work.visit():
        return 0
    work.clear_line(ply)
    work.guessed = 0
    player = state.player
    outcome = state.outcome()
    if outcome is not None:
        return outcome_value(outcome, player, ply)
    if alpha > WIN or beta < -WIN:
        # Once a win is in hand, a line that cannot score more is settled.
        low, high = value_range(state, ply)
        if alpha > WIN and high <= alpha:
            return max(high, WIN)
        if beta < -WIN and low >= beta:
            return min(low, -WIN)
    if at_horizon(state, work, depth, ply):
        work.guessed = 1
        value = estimate(state, evaluator, work.root_player)
        return value if player == work.root_player else -value

    depth = max(depth, 0)
    # A lopsided evaluator gives each root player other values for the same position.
    bucket, check = locate(work, key(state), work.root_player)
    prefetch(work.table, bucket)
    moves = list(state.moves())
    if len(moves) <= FEW_MOVES:
        ranks = [rank_move(state, move, work, ply) for move in moves]
    else:
        ranks = [0 if work.stop else rank_move(state, move, work, ply) for move in moves]
    entry = find(work, bucket, check)
    if entry != 0:
        payload = entry >> PAYLOAD_SHIFT
        value = shift_ply(payload >> VALUE_SHIFT, -ply)
        settles = (payload & AT_LEAST and value >= beta) or (payload & AT_MOST and value <= alpha)
        if settles and beta - alpha == 1 and applies(entry, depth, work):
            work.guessed = 1 if payload & GUESSED else 0
            return value
        hint = (payload >> MOVE_SHIFT) & NO_HINT
        if hint < len(ranks):
            ranks[hint] = FIRST

    best = -INFINITY
    best_index = NO_HINT
    flags = AT_MOST
    guessed = 0
    varies = ply == 0 and work.slack != 0
    for tried in range(len(moves)):
        index = index_of_highest(ranks)
        ranks[index] = TRIED
        if varies and tried != 0:
            alpha = value_to_beat(work, best, best_index, index)
        child = state.play(moves[index])
        # Later moves are expected to be worse, which a null window shows more cheaply.
        top = beta if tried == 0 or depth <= 1 else alpha + 1
        while True:
            if child.player == player:
                value = search_node(child, evaluator, work, depth - 1, ply + 1, alpha, top)
            else:
                value = -search_node(child, evaluator, work, depth - 1, ply + 1, -top, -alpha)
            if top == beta or not alpha < value < beta:
                break
            top = beta
        if work.stop:
            return 0
        guessed |= work.guessed
        if not varies:
            best = max(best, value)
        if value >= beta:
            guessed = work.guessed  # the bound rests on this move alone
            best_index, flags = index, AT_LEAST
            work.count_cutoff(player)
            reward(work, player, moves[index], depth)
            break
        if value > alpha:
            alpha, best, best_index, flags = value, value, index, AT_LEAST | AT_MOST
            work.extend_line(ply, index)

    payload = shift_ply(best, ply) << VALUE_SHIFT | min(best_index, NO_HINT) << MOVE_SHIFT
    keep(work, bucket, check, payload | flags | guessed * GUESSED, depth)
    work.guessed = guessed
    return best


def applies(entry: int, depth: int, work: Work) -> bool:
    """Whether a search to `depth` may use the entry's value."""
    stored_depth = entry & COST_MASK
    if stored_depth < depth:
        return not (entry >> PAYLOAD_SHIFT) & GUESSED
    return stored_depth == depth or work.trust_deeper != 0


def shift_ply(value: int, plies: int) -> int:
    """The table counts the distance to a win from the node, and the search from the root."""
    if value > WIN:
        return value + plies
    return value - plies if value < -WIN else value
