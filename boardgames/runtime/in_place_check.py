"""Tests that a `play` which works in place gives the same game on copies as on one state.

The framework plays only on copies. They go wrong if they share data that `play` changes, such as a
board in a class attribute, or if the rules can tell a copy from the original.
"""

import contextlib
import math
import operator
import random
import time
import types
import weakref
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from boardgames.core.game import AnyGame
from boardgames.core.state import AnyState
from boardgames.errors import EndlessCallError, ImpureRulesError
from boardgames.inspection.constants import shared_variables
from boardgames.inspection.frames import with_location
from boardgames.inspection.mutability import (
    Snapshot,
    content_key,
    describe_path,
    first_change,
    first_overwrite,
    mutable_parts,
    snapshot,
)
from boardgames.inspection.start import draws_random_numbers, start_position
from boardgames.inspection.structure import instance_fields
from boardgames.inspection.successor import (
    UNLIKE_COPIES,
    constants_of_state,
    copy_together,
    plays_in_place,
    successor,
    unshared,
)
from boardgames.runtime.context import MAX_LEGAL_MOVES
from boardgames.runtime.purity_contracts import (
    SHARED_DATA_ADVICE,
    check_state_purity,
    place_of,
    shared_data_violation,
    violation,
)

_MAX_PLIES = 200
_DEAL_SECONDS = 0.05
_MAX_SHARED_PARTS = 20_000

_refusals: "weakref.WeakKeyDictionary[type, tuple[str, str]]" = weakref.WeakKeyDictionary()
"""By a state's class. Shared data stays changed, so a second test might no longer see the fault."""


class _Answers(NamedTuple):
    player: int
    outcome: int | None
    moves: list[int]
    """Their hashes, sorted, since a set may have another order than its copy."""


def check_in_place_play(game: AnyGame, games: int = 3, seconds: float = 0.1) -> None:
    """Raises an `ImpureRulesError` if random games go differently on copies and in place."""
    start = start_position(game)
    if type(start) in _refusals:
        raise ImpureRulesError(*_refusals[type(start)])
    rng, deadline = random.Random(0), time.thread_time() + seconds
    try:
        with _ignoring_other_faults():
            unshared(start)
        for _ in range(games if plays_in_place(type(start)) else 0):
            with _ignoring_other_faults():
                _compare_one_game(game, rng.random(), deadline)
            if time.thread_time() > deadline:
                return
    except ImpureRulesError as error:
        _refusals[type(start)] = str(error), error.contract
        raise


def check_deal_is_kept(game: AnyGame) -> None:
    """Raises an `ImpureRulesError` if a later call of `start` changes a game in progress."""
    if not draws_random_numbers(game):
        return
    start, deadline = start_position(game), time.thread_time() + _DEAL_SECONDS

    def one_game(plies: int, deadline: float) -> Iterator[tuple[_Answers, Snapshot]]:
        state, rng = start, random.Random(0)
        for _ in range(plies):
            yield (answers := _answers(state)), snapshot(state)
            if not answers.moves or time.thread_time() > deadline:
                return
            state = successor(state, _random_move(state, rng))

    with _ignoring_other_faults():
        first = list(one_game(_MAX_PLIES, deadline))
        if list(one_game(len(first), math.inf)) != first:  # The other checks name the cause.
            return
        start_position(game, seed=1)
        if any(map(operator.ne, one_game(len(first), math.inf), first)):
            problem = "keeps its deal in the game or a global, where the next deal replaces it"
            raise violation(game, "start", "immutable", problem, "give the state its own copy")


@contextlib.contextmanager
def _ignoring_other_faults() -> Iterator[None]:
    """An exception in the rules is left to whatever plays next, which can name the position."""
    try:
        yield
    except (ImpureRulesError, EndlessCallError):
        raise
    except Exception:
        return


def _compare_one_game(game: AnyGame, seed: float, deadline: float) -> None:
    states, answers = [start_position(game)], list[_Answers]()
    has_finished = False
    with _ignoring_other_faults():
        _play_on_copies(game, states, answers, random.Random(seed), deadline)
        has_finished = True
    for state, answer in zip(states, answers, strict=False):
        if _answers(state) != answer:
            check_state_purity(state)
            raise shared_data_violation(state)
    if game.format_position(start_position(game)) != game.format_position(start_position(game)):
        return  # No seed repeats its deal, as with `secrets`, so the game cannot be played again.
    # If the copies raised an exception, the original must not get any further than they did.
    plies = len(answers) + (not has_finished)
    for ply, answer in enumerate(islice(_play_in_place(game, random.Random(seed)), plies)):
        if answers[ply : ply + 1] != [answer]:
            for state in states[: len(answers)]:  # Dice would explain the difference better.
                with _ignoring_other_faults():
                    check_state_purity(state, lambda moves: moves[:1] + moves[-1:])
            message = with_location(UNLIKE_COPIES, place_of(states[0], "play"))
            raise ImpureRulesError(message, "immutable")


def _play_on_copies(
    game: AnyGame, states: list[Any], answers: list[_Answers], rng: random.Random, deadline: float
) -> None:
    """Extends `states` to a game, notes the `answers` of each, and watches the shared data."""
    cls = type(states[0])
    shared = _shared_data(game, cls)

    def check_shared_data() -> Snapshot:
        now = _shared_data(game, cls)
        is_whole = len(now) < _MAX_SHARED_PARTS  # Otherwise a missing part may still be there.
        if path := first_overwrite(shared, now if is_whole else shared | now):
            problem = f"changes {describe_path(path)}, which all states share"
            raise violation(states[0], "play", "immutable", problem, SHARED_DATA_ADVICE)
        return now

    try:
        for ply in range(_MAX_PLIES):
            answers.append(_answers(states[-1]))
            if not answers[-1].moves or (ply > 1 and time.thread_time() > deadline):
                return
            states.append(successor(states[-1], _random_move(states[-1], rng)))
            if ply == 0:  # What was empty might have been a cache, but must not change again.
                shared = check_shared_data()
    finally:
        check_shared_data()


def _play_in_place(game: AnyGame, rng: random.Random) -> Iterator[_Answers]:
    """Plays as the author would, but stops before a move that would change every later start."""
    state, other = start_position(game), start_position(game)
    own, others = mutable_parts(state), mutable_parts(other)
    constants = constants_of_state(state)
    kept = [own[key] for key in own.keys() & others.keys() - constants.keys()]
    if _array_bases(own) & (_array_bases(others) | others.keys()):
        return  # It has a view of a global array, whose changes a copy would not show.
    while True:
        yield _answers(state)
        move = _random_move(state, rng)
        if kept:
            copied, (copied_move, copied_kept) = copy_together(state, (move, kept))
            before = snapshot(copied_kept)
            copied.play(copied_move)
            if first_change(before, snapshot(copied_kept)) is not None:
                return
        result = state.play(move)
        state = state if result is None else result


def _array_bases(parts: dict[int, Any]) -> set[int]:
    arrays = (part for part in parts.values() if hasattr(type(part), "ndim"))
    return {id(array.base) for array in arrays if getattr(array, "base", None) is not None}


def _shared_data(game: AnyGame, cls: type) -> Snapshot:
    variables = shared_variables(cls)
    variables |= {f"game.{name}": field for name, field in instance_fields(game).items()}
    return snapshot(types.SimpleNamespace(**variables), _MAX_SHARED_PARTS)


def _answers(state: AnyState) -> _Answers:
    outcome = state.outcome()
    moves = islice(state.moves(), MAX_LEGAL_MOVES) if outcome is None else ()
    return _Answers(state.player, outcome, sorted(map(_content_hash, moves)))


def _random_move(state: AnyState, rng: random.Random) -> Any:
    return rng.choice(sorted(islice(state.moves(), MAX_LEGAL_MOVES), key=_content_hash))


def _content_hash(move: object) -> int:
    return hash(content_key(move))
