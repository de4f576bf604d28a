"""Principal variation search (PVS): alpha-beta that tests later moves with a null window.

With good move ordering the first move is usually the best, so it is enough to show that each other
move is no better. The window (alpha, alpha + 1) shows that cheaply, and only a move that beats it
is searched again in full.

This is in negamax form: values are for the side to move, and are negated only when that changes.
Forced moves are searched past the horizon, as a quiescence search without standing pat. There is
no null-move pruning, because zugzwang decides many of these games. So the value is minimax's at the
same depth, unless the context's `extend`, `use_deeper_entries` or `tie_margin` allows otherwise.
"""

from typing import Any

from boardgames.compiler.primitives import is_flat
from boardgames.core.evaluator import Evaluator
from boardgames.core.state import CHANCE, AnyState, key, side_of
from boardgames.inspection.successor import successor
from boardgames.runtime.context import FEW_MOVES, ON_ESTIMATE, ON_PATH, SearchContext
from boardgames.runtime.traits import Traits
from boardgames.search.engine import table_entry, transposition
from boardgames.search.engine.expectation import (
    counts_occurrences,
    horizon_value,
    is_averaging,
    is_repetition,
    needs_scale,
    terminal_value,
)
from boardgames.search.engine.move_ordering import (
    TRIED,
    index_of_highest,
    rank_moves,
    update_history,
    value_to_beat,
)
from boardgames.search.engine.star1 import Star1
from boardgames.search.engine.table_entry import EXACT, LOWER_BOUND, NO_MOVE, UPPER_BOUND
from boardgames.search.engine.values import INFINITY, WIN, at_horizon, value_range


def pvs(
    state: AnyState,
    evaluator: Evaluator[Any],
    traits: Traits,
    context: SearchContext,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
) -> int:
    """The value for the side to move if it lies between `alpha` and `beta`, and else a bound."""
    # Step 1. Terminal test: a finished game is worth its score, and a repetition is a draw.
    if not context.visit():
        return 0
    context.clear_pv(ply)
    context.inexact = 0
    player = side_of(state)
    outcome = state.outcome()
    if outcome is not None:
        return terminal_value(outcome, player, traits, context, ply)
    if is_repetition(state, traits, context, ply):
        context.inexact = 0 if counts_occurrences(traits, context) else ON_PATH
        return 0

    # Step 2. Mate distance pruning: with a win in hand, skip a line that cannot win by more.
    if alpha > WIN or beta < -WIN:
        low, high = value_range(state, traits, ply)
        if alpha > WIN and high <= alpha:
            return max(high, WIN)
        if beta < -WIN and low >= beta:
            return min(low, -WIN)

    # Step 3. Horizon: at the depth limit, the evaluator estimates the value.
    if at_horizon(state, context, depth, ply):
        context.inexact = ON_ESTIMATE
        value = horizon_value(state, evaluator, traits, context)
        return value if player == context.root_player else -value
    if needs_scale(state, traits, context):
        return 0

    # Step 4. List the moves, while the processor fetches this position's bucket of the table.
    # Where states are cheap to make, the parent has started that already.
    depth = max(depth, 0)
    salt = context.salt
    if traits.repetitions and counts_occurrences(traits, context):
        salt ^= context.counts_hash  # The value depends on how often each position has occurred.
    slot_hash, check = transposition.locate(key(state), salt)
    if traits.chance and state.player == CHANCE:
        return pvs_chance(
            state, evaluator, traits, context, depth, ply, alpha, beta, slot_hash, check
        )
    if not is_flat(state):
        transposition.prefetch_bucket(context, slot_hash, check)
    moves = list(state.moves())
    if is_flat(state) and depth > 1 and len(moves) <= FEW_MOVES:
        transposition.prefetch_children(context, state, moves, salt)

    # Step 5. Probe the transposition table: return its value, or else note its move.
    entry, tt_move = transposition.probe(context, slot_hash, check), NO_MOVE
    if entry != 0:
        # A node that may be on the principal variation is searched, so that the line is complete.
        off_pv = beta - alpha == 1 or (is_averaging(traits, context) and ply > 0)
        if off_pv and table_entry.allows_cutoff(entry, context, depth, ply, alpha, beta):
            return table_entry.use_value(entry, context, ply)
        tt_move = table_entry.stored_move(entry)

    # Step 6. Loop over the moves. The table's move is first, and often saves ranking the others.
    ranks: list[int] = []
    best = -INFINITY
    best_index = NO_MOVE
    bound = UPPER_BOUND
    inexact = 0
    random_ties = ply == 0 and context.tie_margin != 0
    for tried in range(len(moves)):
        if tried == 0 and tt_move != NO_MOVE and tt_move < len(moves):
            index = tt_move
        else:
            if not ranks:
                ranks = rank_moves(state, moves, context, ply)
                if tried != 0:
                    ranks[tt_move] = TRIED
            index = index_of_highest(ranks)
            ranks[index] = TRIED
        if random_ties and tried != 0:
            alpha = value_to_beat(context, best, best_index, index)
        child = successor(state, moves[index])

        # Step 7. Search a later move with a null window, and again in full if it beats alpha.
        top = beta if tried == 0 or depth <= 1 or is_averaging(traits, context) else alpha + 1
        while True:
            value = pvs_child(child, player, evaluator, traits, context, depth, ply, alpha, top)
            if top == beta or not alpha < value < beta:
                break
            top = beta
        if context.stop:
            return 0
        inexact |= context.inexact
        if not random_ties:
            best = max(best, value)

        # Step 8. Cut off at beta, or raise alpha.
        if value >= beta:
            inexact = context.inexact  # The bound rests on this move alone.
            best_index, bound = index, LOWER_BOUND
            context.count_cutoff(player)
            update_history(context, player, moves[index], depth)
            break
        if value > alpha:
            alpha, best, best_index, bound = value, value, index, EXACT
            context.update_pv(ply, index)

    # Step 9. Store the result in the transposition table.
    context.inexact = inexact
    if traits.repetitions and inexact & ON_PATH:
        # Another path to this position may not have the same draw by repetition (the graph
        # history interaction problem). So store only a bound that no draw can have produced.
        bound &= LOWER_BOUND if best > 0 else UPPER_BOUND if best < 0 else 0
    payload = table_entry.pack(best, best_index, bound, context, ply)
    transposition.store(context, slot_hash, check, payload, depth)
    return best


def pvs_child(
    child: AnyState,
    player: int,
    evaluator: Evaluator[Any],
    traits: Traits,
    context: SearchContext,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
) -> int:
    """The child's value for `player`, who moved. The depth, ply and window are the parent's."""
    if side_of(child) == player:
        return pvs(child, evaluator, traits, context, depth - 1, ply + 1, alpha, beta)
    return -pvs(child, evaluator, traits, context, depth - 1, ply + 1, -beta, -alpha)


def pvs_chance(
    state: AnyState,
    evaluator: Evaluator[Any],
    traits: Traits,
    context: SearchContext,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
    slot_hash: int,
    check: int,
) -> int:
    """The value of a chance node for the first player, by Star1 and the transposition table."""
    entry = transposition.probe(context, slot_hash, check)
    if ply > 0 and table_entry.allows_cutoff(entry, context, depth, ply, alpha, beta):
        return table_entry.use_value(entry, context, ply)
    mean, inexact = Star1(state, traits, context, 0, alpha, beta), 0
    while not (mean.complete or context.stop):
        child, (low, high) = mean.next_child(), mean.window()
        mean.add(pvs_child(child, 0, evaluator, traits, context, depth, ply, low, high))
        inexact |= context.inexact
    if context.stop:
        return 0
    context.inexact = inexact
    bound = (LOWER_BOUND if mean.value > alpha else 0) | (UPPER_BOUND if mean.value < beta else 0)
    payload = table_entry.pack(mean.value, NO_MOVE, bound, context, ply)
    transposition.store(context, slot_hash, check, payload, depth)
    return mean.value
