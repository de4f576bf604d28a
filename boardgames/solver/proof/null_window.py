"""The solver's kernel: null-window negamax, driven by bisection of the score.

Each test asks "does the mover score at least `target`?". `bisect_score` repeats such tests until
the bounds on the score meet, as MTD(bi) does. There is no depth limit and no evaluator, so every
value is a proven bound on the mover's final score. Beyond the textbook search:

- The rules' `score_bounds` and `candidates` cut moves off without a search.
- Enhanced transposition cutoffs: all children are looked up before any is searched.
- Threads share the work as in ABDADA: each defers a move that another thread is searching.
- A stopped test records what is left of it, so that it can be split among workers.

It does not look for cycles. A proof is a finite tree, so it holds even if other lines never end.
"""

from typing import NamedTuple

from boardgames.compiler.primitives import Words, shared_struct, wrap
from boardgames.core.state import (
    CHANCE,
    MAX_SCORE,
    AnyState,
    candidates,
    canonical_key,
    final_score,
    for_player,
    priority,
    side_of,
)
from boardgames.errors import RulesError
from boardgames.inspection.successor import successor
from boardgames.runtime.context import MAX_LEGAL_MOVES, MAX_PLY
from boardgames.runtime.memory import large_zeros, zeros
from boardgames.search.engine.move_ordering import TRIED, index_of_highest
from boardgames.search.engine.values import checked_bounds
from boardgames.solver.proof.tables import LOCAL_WORDS, UNREACHABLE_COST, ProofTables, key_hashes

TOP_PLIES = 20
"""Within this many plies of the root, threads divide the work and record their progress."""
NO_MOVE = -1
NO_TEST = -2 * MAX_SCORE

PLAYER, REFUTED, MOVE_COUNT = range(3)
STEP_WORDS = 3

_BUSY_SLOTS = 1 << 12
_FRONTIER_WORDS = 2 * MAX_LEGAL_MOVES
_DEFERRAL_PENALTY = 1 << 40
_PRIORITY_OF_A_POINT = 4
"""What each point of the score that a move secures, by `score_bounds`, adds to its priority."""
_COST_PLIES = 128
_COST_UNIT = 16
_PROBE_COST = 5 * _COST_UNIT
"""Below this mean cost, searching a move is quicker than a probe of the shared table."""
_PROBE_ALL_COST = 7 * _COST_UNIT
"""From this mean cost, it pays to probe the shared table for all moves before searching any."""


class OpenPly(NamedTuple):
    """A position on the path of a stopped test, with the moves that it has yet to search."""

    nodes: int
    refuted: int
    best: int
    """An upper bound on the scores of the refuted moves."""
    remaining: list[int]
    """Indexes into `candidates()`, starting with the move that was being searched."""


@shared_struct
class ProofContext(ProofTables):
    """The memory of one solving thread."""

    low: int
    high: int
    """The root's score lies from `low` to `high`."""
    best_index: int
    """The index of a candidate at the root that scores at least `low`, or NO_MOVE."""
    cutoff_index: int
    """The index of the candidate that caused the latest cutoff."""
    target: int
    """The target of the test under way, or NO_TEST."""
    busy: Words
    """A table, shared by all threads, of the `check` hashes of the positions being searched."""
    busy_mask: int
    """It is 0 for a lone thread, which then keeps that table out of its cache."""
    mean_costs: Words
    """For each ply, a running mean of the cost of searching one move, times `_COST_UNIT`."""
    path: Words
    """PLAYER, REFUTED and MOVE_COUNT for each ply of the current path. A count of 0 ends it."""
    frontier: Words
    """The `OpenPly` rows of a stopped test, deepest first."""
    frontier_used: int
    too_deep: bool
    """Whether the kernel stopped at `MAX_PLY`, as it soon does if it enters a cycle."""

    def mean_cost(self, ply: int) -> int:
        cost: int = self.mean_costs[ply & (_COST_PLIES - 1)]
        return cost

    def start_open_ply(self, nodes: int, refuted: int, best: int, move_count: int) -> None:
        """Starts a row of the frontier. The caller appends the indexes of the remaining moves."""
        row = (nodes, refuted, best, move_count)
        if self.frontier_used + len(row) + move_count > _FRONTIER_WORDS:
            self.frontier_used = 0  # drop the deeper plies, which matter less
        for word in row:
            self.append_to_frontier(word)

    def append_to_frontier(self, word: int) -> None:
        self.frontier[self.frontier_used] = word
        self.frontier_used += 1

    def open_plies(self) -> list[OpenPly]:
        """Decodes the frontier, starting at the root."""
        words, plies = self.frontier[: self.frontier_used], []
        while words:
            nodes, refuted, best, move_count, *words = words
            plies.append(OpenPly(nodes, refuted, best, words[:move_count]))
            del words[:move_count]
        return plies[::-1]


def new_proof_contexts(threads: int) -> list[ProofContext]:
    busy = zeros(_BUSY_SLOTS)
    return [
        ProofContext(
            local=zeros(LOCAL_WORDS),
            min_exported_cost=UNREACHABLE_COST,
            busy=busy,
            busy_mask=_BUSY_SLOTS - 1 if threads > 1 else 0,
            frontier=large_zeros(_FRONTIER_WORDS, "the solver"),
            mean_costs=zeros(_COST_PLIES),
            path=zeros((TOP_PLIES + 1) * STEP_WORDS),
        )
        for _ in range(threads)
    ]


def bisect_score(
    state: AnyState, context: ProofContext, floor: int, ceiling: int, find_move: int
) -> int:
    """Narrows the context's `low` and `high` until they meet, or pass `floor` or `ceiling`."""
    context.read_inbox()
    for ply in range(_COST_PLIES):
        context.mean_costs[ply] = 2 * _PROBE_ALL_COST
    slot_hash, check = key_hashes(canonical_key(state))
    low, high = context.probe_shared(slot_hash, check)
    if low > max(context.low, -MAX_SCORE):
        context.low, context.best_index = low, NO_MOVE
    context.high = min(context.high, high)
    while not context.stop:
        low, high = max(context.low, floor), min(context.high, ceiling)
        if low < high:
            context.target = next_target(low, high)
        elif find_move and context.best_index == NO_MOVE and context.low <= context.high:
            context.target = context.low
        else:
            break
        context.cutoff_index = 0
        score = null_window_search(state, context, context.target, 0, slot_hash, check)
        if context.stop:
            break
        if score >= context.target:
            context.low, context.best_index = score, context.cutoff_index
        else:
            context.high = score  # if this is below `low`, `Solver` reports a broken hook
        cost = context.nodes.bit_length()
        context.publish(slot_hash, check, max(context.low, -MAX_SCORE), context.high, cost)
        context.target = NO_TEST
    return 0


def next_target(low: int, high: int) -> int:
    """Halves the range, with a bias away from zero, since extreme targets are cheaper to test."""
    middle = (low + high) // 2
    middle = min(middle, -(-low // 2)) if middle <= 0 else max(middle, high // 2)
    return min(middle, high - 1) + 1


def null_window_search(
    state: AnyState, context: ProofContext, target: int, ply: int, own_hash: int, own_check: int
) -> int:
    """Returns a lower bound of at least `target` on the mover's score, or an upper one below it."""
    if not context.visit():
        return 0
    if ply > MAX_PLY:
        context.too_deep = context.stop = True  # `Solver` turns to retrograde analysis
        return 0
    if state.player == CHANCE:
        context.request_scale(1)  # stops the kernel, and `Solver` turns to retrograde analysis
        return 0
    player, best, nodes_at_entry = state.player, -MAX_SCORE, context.nodes
    probe_all = context.mean_cost(ply) >= _PROBE_ALL_COST

    # Step 1. Cut off by the rules' own bounds, and prefetch the table entries of the other moves.
    children = []
    ranks = []
    # In most games the compiler can see that these stay False, and simplifies steps 2 and 3.
    any_extra_turn = any_long_key = False
    for index, move in enumerate(candidates(state)):
        if context.should_skip(index):
            continue
        child = successor(state, move)
        if (outcome := child.outcome()) is None:
            # The hashes come first, so that the entry loads while the bounds are worked out.
            slot_hash, check = key_hashes(canonical_key(child))
            context.prefetch_local(slot_hash, check)
            low, high = checked_bounds(child)
            low, high = (low, high) if side_of(child) == player else (-high, -low)
        else:
            low = high = for_player(final_score(outcome), player)
            slot_hash = check = 0
        if low >= target:
            context.cutoff_index = index
            return wrap(low)
        if high < target:
            best = max(best, wrap(high))
        else:
            if probe_all:
                context.prefetch_shared(slot_hash, check)
            any_extra_turn |= side_of(child) == player
            any_long_key |= slot_hash != check
            children.append((child, index, slot_hash, check))
            ranks.append(wrap(priority(state, move) + _PRIORITY_OF_A_POINT * low))
    if best == -MAX_SCORE and not children and len(list(candidates(state))) == 0:
        raise RulesError("an unfinished game has no moves, or no candidates")

    # Step 2. Enhanced transposition cutoffs.
    refuted = 0
    for number, (child, index, slot_hash, check) in enumerate(children):
        slot_hash = slot_hash if any_long_key else check
        low, high = context.probe_local(slot_hash, check)
        if probe_all:
            shared_low, shared_high = context.probe_shared(slot_hash, check)
            low, high = max(low, shared_low), min(high, shared_high)
        if not (any_extra_turn and side_of(child) == player):
            low, high = -high, -low
        if low >= target:
            context.cutoff_index = index
            return low
        if high < target:
            best, ranks[number], refuted = max(best, high), TRIED, refuted + 1

    # Step 3. Search the remaining moves in order of priority, until one reaches the target.
    is_first = True
    while refuted < len(ranks):
        number = index_of_highest(ranks)
        child, index, slot_hash, check = children[number]
        slot_hash = slot_hash if any_long_key else check
        # Even a move that is expected to be cheap may turn out costly, and then it is published.
        context.prefetch_shared(slot_hash, check)
        if is_first and ply > 0 and context.mean_cost(ply - 1) >= _PROBE_COST:
            # Probe this position's own entry only now, to give the parent's prefetch time.
            low, high = context.probe_shared(own_hash, own_check)
            if low >= target or high < target:
                return low if low >= target else high
        if ply < TOP_PLIES:
            # ABDADA: defer a move that another thread is in, but only once, and never the first.
            slot = check & context.busy_mask
            is_busy = context.busy[slot] == check
            if is_busy and not is_first and ranks[number] > -_DEFERRAL_PENALTY // 2:
                ranks[number] -= _DEFERRAL_PENALTY
                continue
            context.busy[slot] = check
            path, step = context.path, ply * STEP_WORDS
            path[step + PLAYER], path[step + REFUTED] = wrap(player), refuted
            path[step + MOVE_COUNT], path[step + STEP_WORDS + MOVE_COUNT] = len(ranks), 0
        same_side = any_extra_turn and side_of(child) == player
        child_target, nodes_before = target if same_side else 1 - target, context.nodes
        score = null_window_search(child, context, child_target, ply + 1, slot_hash, check)
        if ply < TOP_PLIES:
            context.busy[check & context.busy_mask] = 0
        if context.stop:
            # If no child was entered, the stop may have cut step 1 short, so record nothing.
            if context.nodes > nodes_before:
                remaining = len(ranks) - refuted
                context.start_open_ply(context.nodes - nodes_at_entry, refuted, best, remaining)
                for _ in range(remaining):
                    number = index_of_highest(ranks)
                    ranks[number] = TRIED
                    context.append_to_frontier(children[number][1])
            return 0
        cost = (context.nodes - nodes_before).bit_length()
        context.store_bound(slot_hash, check, score, score < child_target, cost)
        cost_change = (cost * _COST_UNIT - context.mean_cost(ply)) >> 2
        context.mean_costs[ply & (_COST_PLIES - 1)] += cost_change
        score = score if same_side else -score
        if score >= target:
            context.cutoff_index = index
            return score
        best, ranks[number], refuted, is_first = max(best, score), TRIED, wrap(refuted + 1), False
    return best
