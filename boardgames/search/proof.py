"""The solver's search: null-window tests of "does the mover score at least this much?"

Values are final scores for the mover. Nothing here is ever estimated.
"""

from typing import Any

from boardgames.compiler.primitives import Words, prefetch, shared_struct, wrap
from boardgames.core.errors import RulesError
from boardgames.core.state import (
    CHANCE,
    MAX_SCORE,
    State,
    candidates,
    canonical_key,
    for_player,
    priority,
    side_of,
)
from boardgames.search.ordering import TRIED, index_of_highest
from boardgames.search.table import PAYLOAD_SHIFT, SOLVER_SALT, find, keep, locate
from boardgames.search.values import checked_bounds
from boardgames.search.work import MAX_PLY, TableWork

BUSY_SIZE = 1 << 12
SHARED_PLIES = 20
"""Threads divide the work this near to the root. Deeper, that costs more than it saves."""
NO_MOVE = -1

# A table entry's payload is the lower bound, then 16 bits of upper bound made positive.
BOUND_BITS = 16
BOUND_OFFSET = MAX_SCORE + 1

DEFERRED = 1 << 40


@shared_struct
class ProofWork(TableWork):
    low: int
    high: int
    """The root's score lies from `low` to `high`."""
    best_index: int
    """Among the root's candidates, one that scores at least `low`; or NO_MOVE."""
    last_index: int
    shared_plies: int
    busy: Words
    """The checks of the positions that some thread is searching."""


def narrow(state: State[Any], work: ProofWork, floor: int, ceiling: int, want_move: int) -> int:
    """Close the bounds on the root's score, taking no interest in scores past floor or ceiling."""
    while not work.stop:
        low, high = max(work.low, floor), min(work.high, ceiling)
        if low < high:
            target = next_target(low, high)
        elif want_move and work.best_index == NO_MOVE and work.low <= work.high:
            target = work.low
        else:
            break
        work.last_index = 0
        score = prove(state, work, target, 0)
        if work.stop:
            break
        if score >= target:
            work.low, work.best_index = score, work.last_index
        elif target > work.low:
            work.high = score
        else:
            work.high = score  # below `low`, which the driver reports
            break
    return 0


def next_target(low: int, high: int) -> int:
    """Halves the range, leaning away from zero, where a test is cheaper."""
    middle = (low + high) // 2
    middle = min(middle, -(-low // 2)) if middle <= 0 else max(middle, high // 2)
    return min(middle, high - 1) + 1


def stored_bounds(work: ProofWork, bucket: int, check: int) -> tuple[int, int]:
    payload = find(work, bucket, check) >> PAYLOAD_SHIFT
    if payload == 0:
        return -MAX_SCORE, MAX_SCORE
    return payload >> BOUND_BITS, (payload & (1 << BOUND_BITS) - 1) - BOUND_OFFSET


def prove(state: State[Any], work: ProofWork, target: int, ply: int) -> int:
    """A lower bound of at least `target` on the mover's score, or an upper bound below it."""
    if not work.visit():
        return 0
    if ply > MAX_PLY:
        raise RecursionError("the game is too long to solve, or never ends")
    if state.player == CHANCE:
        work.outgrow(1)
        return 0
    player = state.player
    best = -MAX_SCORE

    # What the rules know about each move comes first, while its table entry is on its way.
    children = []
    ranks = []
    for index, move in enumerate(candidates(state)):
        if work.skips(index):
            continue
        child = state.play(move)
        outcome = child.outcome()
        if outcome is None:
            low, high = checked_bounds(child)
            if side_of(child) != player:
                low, high = -high, -low
        else:
            low = high = for_player(outcome, player)
            if not -MAX_SCORE <= low <= MAX_SCORE:
                raise RulesError("outcome() gives a score beyond 30,000")
        if low >= target:
            work.last_index = index
            return wrap(low)
        if high < target:
            best = max(best, wrap(high))
        else:
            bucket, check = locate(work, canonical_key(child), SOLVER_SALT)
            prefetch(work.table, bucket)
            children.append((child, index, bucket, check))
            ranks.append(wrap(priority(state, move)))
    if best == -MAX_SCORE and not children and len(list(candidates(state))) == 0:
        raise RulesError("an unfinished game has no moves, or no candidates")

    for at, (child, index, bucket, check) in enumerate(children):
        low, high = stored_bounds(work, bucket, check)
        if side_of(child) != player:
            low, high = -high, -low
        if low >= target:
            work.last_index = index
            return low
        if high < target:
            best, ranks[at] = max(best, high), TRIED

    shared = ply < work.shared_plies
    eldest = True
    while ranks:
        at = index_of_highest(ranks)
        if ranks[at] == TRIED:
            break
        child, index, bucket, check = children[at]
        same = side_of(child) == player
        goal = target if same else 1 - target
        low, high = stored_bounds(work, bucket, check)
        if low < goal <= high:
            if shared:
                slot = check & (BUSY_SIZE - 1)
                if work.busy[slot] == check and not eldest and ranks[at] > -DEFERRED // 2:
                    ranks[at] -= DEFERRED  # another thread is there, so try the others first
                    continue
                work.busy[slot] = check
            before = work.nodes
            score = prove(child, work, goal, ply + 1)
            if shared:
                work.busy[check & (BUSY_SIZE - 1)] = 0
            if work.stop:
                return 0
            low, high = (score, high) if score >= goal else (low, score)
            cost = (work.nodes - before).bit_length()
            keep(work, bucket, check, low << BOUND_BITS | high + BOUND_OFFSET, cost)
        elif work.stop:
            return 0
        if not same:
            low, high = -high, -low
        if low >= target:
            work.last_index = index
            return low
        best, ranks[at], eldest = max(best, high), TRIED, False
    return best
