"""Checks a state's optional hooks, which must never change a result, and evaluators."""

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from boardgames.compiler.hashes.positions import content_hash, position_hash
from boardgames.core import state as hooks
from boardgames.core.evaluator import ResultPredictor, check_predictor
from boardgames.core.state import CHANCE, MAX_SCORE, AnyState, for_player, side_of
from boardgames.inspection.mutability import content_key, is_frozen
from boardgames.inspection.successor import successor, unshared
from boardgames.inspection.value_keys import index_of_value, same_value, value_key
from boardgames.runtime.context import MAX_PLY
from boardgames.runtime.equal_states import play_alike
from boardgames.runtime.purity_contracts import only_filling_caches
from boardgames.testing.position import Position, ViolationError, bad_value, is_int, require
from boardgames.testing.sample import Sample, Solved

MAX_PRIORITY = 1_000_000
_MAX_KEYS_COMPARED = 200
_MAX_COLLISIONS = 300
"""States with `==` and no hash are compared in pairs, so only this many of them are."""
_MAX_WATCHED_POSITIONS = 200
_MAX_WATCHED_MOVES = 4


def check_leaves_state(
    sample: Sample, owner: object, name: str, call: Callable[[Any, Any], object]
) -> None:
    """Checks that the method `name` of `owner`, or of the state, does not change the state.

    `call` runs it for a state and a legal move.
    """
    step = len(sample.choices) // _MAX_WATCHED_POSITIONS + 1
    for position in sample.visit(() if is_frozen(sample.start.state) else sample.choices[::step]):
        state = unshared(position.state)
        for move in list(state.moves())[:_MAX_WATCHED_MOVES]:
            with only_filling_caches(state, name, owner):
                if isinstance(answer := call(state, move), Iterator):
                    list(answer)


def check_key(sample: Sample) -> None:
    first_seen: dict[int, Position] = {}
    rng, compared = random.Random(0), 0
    for position in sample.visit(sample.similar_positions()):
        key = hooks.key(position.state)
        is_stable = content_hash(key) == content_hash(hooks.key(position.state))
        require(is_stable, "key() differs the second time")
        # Tables store this hash, so it is what must differ.
        other = first_seen.setdefault(position_hash(0, key), position)
        differs = other is not position and not same_value(other.state, position.state)
        if differs and not _end_alike(position.state, other.state, rng):
            raise ViolationError(
                f"the key {key!r:.80} is also that of the position {other.where()}, "
                "which plays differently"
            )
        compared += differs
        if compared == _MAX_KEYS_COMPARED:
            return


def _end_alike(state: AnyState, other: AnyState, rng: random.Random) -> bool:
    """Whether the same random moves from both states lead to the same outcome."""
    for _ in range(MAX_PLY):
        if state.outcome() is not None or other.outcome() is not None:
            return state.outcome() == other.outcome()
        moves, others = list(state.moves()), list(other.moves())
        keys = Counter(map(content_key, moves)), Counter(map(content_key, others))
        index = index_of_value(others, move := rng.choice(moves))
        if state.player != other.player or keys[0] != keys[1] or index is None:
            return False
        state, other = successor(state, move), successor(other, others[index])
    return True


def check_repetitions(sample: Sample) -> None:
    """Repetition goes by `==`, so equal states must play alike."""
    first_seen: dict[Hashable, Position] = {}
    collisions: Counter[int] = Counter()
    for position in sample.visit(sample.similar_positions()):
        code = hash(key := value_key(position.state))
        if collisions[code] >= _MAX_COLLISIONS:
            continue
        collisions[code] += 1
        other = first_seen.setdefault(key, position)
        if other is not position and not play_alike(position.state, other.state):
            raise ViolationError(
                f"the state equals that {other.where()}, but plays differently; a field "
                "that == skips may end the game only in a draw"
            )


def _visit_solved(sample: Sample) -> Iterator[tuple[Position, Fraction, Solved]]:
    """Yields each solved position that is unfinished, with the mover's exact score."""
    entries = [solved for solved in sample.solved if solved.children]
    positions = sample.visit(solved.position for solved in entries)
    for position, solved in zip(positions, entries, strict=True):
        yield position, solved.score_for(position.state.player), solved


def check_canonical_key(sample: Sample) -> None:
    first_seen: dict[int, tuple[Position, Fraction]] = {}
    for position, score, _ in _visit_solved(sample):
        code = position_hash(0, hooks.canonical_key(position.state))
        other, other_score = first_seen.setdefault(code, (position, score))
        if other_score != score:
            raise ViolationError(
                f"the mover scores {score} under best play, but shares a canonical_key() with "
                f"a mover who scores {other_score}, {other.where()}"
            )


def _checked_bounds(state: AnyState) -> tuple[int, int]:
    bounds = hooks.score_bounds(state)
    is_pair = isinstance(bounds, tuple) and len(bounds) == 2 and all(map(is_int, bounds))
    if not (is_pair and -MAX_SCORE <= bounds[0] <= bounds[1] <= MAX_SCORE):
        raise bad_value("score_bounds() gives", bounds, f"two ints within ±{MAX_SCORE}, low first")
    return bounds


def check_score_bounds(sample: Sample) -> None:
    for position, score, solved in _visit_solved(sample):
        low, high = _checked_bounds(position.state)
        claim = f"score_bounds() gives {low} to {high}"
        require(low <= score <= high, f"{claim}, but best play gives the mover {score}")
        ends = [for_player(end, position.state.player) for end in (solved.low, solved.high)]
        if min(ends) < low or high < max(ends):
            raise ViolationError(
                f"{claim}, but must hold however the dice fall, "
                f"and they can give {min(ends)} to {max(ends)}"
            )
    # Earlier positions cannot be solved, but their bounds must fit those of their children.
    for position in sample.visit(sample.unfinished):
        low, high = _checked_bounds(position.state)
        ranges = [_range_for(side_of(position.state), child) for child in position.children()]
        lows, highs = zip(*ranges, strict=True)
        least, most = min(lows) if position.state.player == CHANCE else max(lows), max(highs)
        if high < least or most < low:
            raise ViolationError(
                f"score_bounds() gives {low} to {high}, but {least} to {most} after the best move"
            )


def _range_for(player: int, position: Position) -> tuple[int, int]:
    state = position.state
    with position.checking("score_bounds"):
        outcome = state.outcome()
        low, high = _checked_bounds(state) if outcome is None else (outcome, outcome)
    owner = side_of(state) if outcome is None else 0
    return (low, high) if owner == player else (-high, -low)


def _checked_candidates(state: AnyState) -> list[int]:
    """The candidates' indexes among the legal moves."""
    candidates, legal = list(hooks.candidates(state)), list(state.moves())
    require(candidates, "candidates() gives no move; when all are bad it must still give the best")
    indexes = []
    for move in candidates:
        if (index := index_of_value(legal, move)) is None:
            raise ViolationError(f"candidates() gives {move!r:.80}, which is not a legal move")
        indexes.append(index)
    return indexes


def check_candidates(sample: Sample) -> None:
    for position in sample.visit(sample.choices):
        _checked_candidates(position.state)
    for position, score, solved in _visit_solved(sample):
        state, player = position.state, position.state.player
        if player == CHANCE:
            continue
        scores = [child.score_for(player) for child in solved.children]
        if (reached := max(scores[index] for index in _checked_candidates(state))) != score:
            best = position.name(list(state.moves())[scores.index(score)])
            raise ViolationError(
                f"candidates() leaves out {best}, which scores {score}; its best scores {reached}"
            )


def check_priority(sample: Sample) -> None:
    for position in sample.visit(sample.choices):
        for move in position.state.moves():
            rank = hooks.priority(position.state, move)
            if not (isinstance(rank, Integral) and abs(int(rank)) <= MAX_PRIORITY):
                raise ViolationError(
                    f"priority() gives {rank!r:.80} for {position.name(move)}; "
                    f"it must be an int within ±{MAX_PRIORITY:,}"
                )


def check_is_forced(sample: Sample) -> None:
    answers = set()
    for position in sample.visit(sample.choices):
        forced: Any = hooks.is_forced(position.state)
        if not isinstance(forced.item() if hasattr(forced, "dtype") else forced, bool):
            raise bad_value("is_forced() gives", forced, "a bool")
        answers.add(forced)
    require(False in answers, "is_forced() is always true, so no search stops at its depth")


def check_extra_features(sample: Sample) -> None:
    for position in sample.visit(sample.unfinished):
        first, second = (content_hash(hooks.extra_features(position.state)) for _ in range(2))
        require(first == second, "extra_features() differs the second time")


def check_equivalents(sample: Sample) -> None:
    for position in sample.visit(sample.choices):
        for other in hooks.equivalents(position.state):
            claim = f"equivalents() gives {other!r:.80}"
            if type(other) is not type(position.state) or other.outcome() is not None:
                raise ViolationError(f"{claim}; it must give unfinished states")
            if _move_outcomes(other) != _move_outcomes(position.state):
                raise ViolationError(f"{claim}, whose mover has other moves or results")


def _move_outcomes(state: AnyState) -> Counter[int | None]:
    """Counts the moves by the mover's score if they end the game, and else under None."""
    outcomes = (successor(state, move).outcome() for move in state.moves())
    return Counter(outcome and for_player(outcome, state.player) for outcome in outcomes)


def check_evaluators(sample: Sample) -> None:
    for evaluator in sample.evaluators:
        if isinstance(evaluator, ResultPredictor):
            check_predictor(evaluator)
        name = f"{type(evaluator).__name__}.evaluate()"
        for position in sample.visit(sample.unfinished):
            for player in (0, 1):
                value: object = evaluator.evaluate(position.state, player)
                if not isinstance(value, Real) or math.isnan(value):
                    raise bad_value(f"{name} gives", value, "a number")
            again = evaluator.evaluate(position.state, 1)
            require(again == value, f"{name} gives {value} and then {again}")
