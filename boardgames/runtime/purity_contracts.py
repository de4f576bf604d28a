"""Tests in one position that the rules are pure, which every proof depends on.

There are two contracts. `immutable`: no call leaves a state changed, but a `play` that returns
None, which only ever gets a copy. `repeatable`: the same call always gives the same answer.
`purity_check` and the `check` command choose the positions.
"""

import contextlib
import inspect
import random
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

from boardgames.core.state import CHANCE, AnyState
from boardgames.errors import ImpureRulesError
from boardgames.inspection.frames import short_path, with_location
from boardgames.inspection.mutability import (
    Path,
    Snapshot,
    content_key,
    describe_path,
    first_change,
    first_overwrite,
    holds_opaque,
    is_frozen,
    snapshot,
)
from boardgames.inspection.successor import (
    MIXED_RESULTS,
    NO_RESULT,
    copy_together,
    plays_in_place,
    successor,
)
from boardgames.inspection.value_keys import data_key
from boardgames.runtime.context import MAX_LEGAL_MOVES

DICE_ADVICE = "for dice, add a state whose player is CHANCE and whose moves are the rolls"
SHARED_DATA_ADVICE = "give each state data of its own, in __init__, and leave constants as they are"

_CONFIRMING_DRAWS = 20
_PLAY_ADVICE = (
    "either drop the return, so that it plays in place, or change only a copy.deepcopy(self) and "
    "return a new state"
)
_SHALLOW_COPY_ADVICE = (
    "the new state shares that part with the old one, so copy inner lists too, as deepcopy does"
)
_UNDO_ADVICE = "take back any move that it tries, and start the name of a cache with an underscore"
_REPEATABLE_ADVICE = (
    "let it depend on the state alone, not on random, the clock or a global variable"
)


class Step(NamedTuple):
    """A move, with the two states that playing it twice gave."""

    move: Any
    first: AnyState
    second: AnyState


def check_state_purity(
    state: AnyState, choose: Callable[[list[Any]], list[Any]] = list
) -> list[Step]:
    """Test the state's methods, with the moves that `choose` picks. Raises `ImpureRulesError`."""
    with only_filling_caches(state, "outcome"):
        outcome = state.outcome()
    with only_filling_caches(state, "moves"):
        moves = _list_moves(state, "moves", state.moves()) if outcome is None else []
    before = _snapshot(state)

    def twice(name: str, call: Callable[[], Iterable[Any]]) -> tuple[list[Any], list[Any]]:
        def watched_call() -> list[Any]:
            with _unchanged(state, before, name):
                return list(call())

        return _call_twice(state, name, watched_call)

    twice("player", lambda: [state.player])
    if twice("outcome", lambda: [state.outcome()])[0][0] is not None:
        return []
    again = twice("moves", lambda: _list_moves(state, "moves", state.moves()))[0]
    if not _same(again, moves):
        raise _two_answers(state, "moves")
    chosen = choose(again)
    if before is not None and chosen:
        _check_one_move(state, before, chosen)
    steps = list(map(Step, chosen, *twice("play", lambda: map(partial(successor, state), chosen))))
    if before is not None and steps:
        if plays_in_place(type(state)):
            _check_for_missing_return(state, before, steps, moves)
        if state.outcome() is not None or not _same(list(state.moves()), moves):
            raise shared_data_violation(state)
        _check_moves_differ(state, moves)
    return steps


def check_player(state: AnyState) -> None:
    """Searches would take any other value for the first player."""
    player: object = state.player
    if callable(player):
        problem = "player is a method; write @property above it"
    elif not (isinstance(player, Integral) and player in (0, 1, CHANCE)):
        problem = f"player is {player!r:.80}; it must be 0 or 1, or CHANCE"
    else:
        return
    raise ImpureRulesError(with_location(problem, place_of(state, "player")), "interface")


def check_hook_purity(state: AnyState) -> None:
    """Test that the hooks which can change a result are repeatable, in an unfinished game."""

    def answers(name: str) -> list[Any]:
        hook = getattr(state, name)
        with only_filling_caches(state, name):
            if name == "weight":
                return [hook(move) for move in state.moves()]
            return _list_moves(state, name, hook()) if name == "candidates" else [hook()]

    rolls = state.player == CHANCE
    for name in ("score_bounds", "key", "canonical_key", "weight" if rolls else "candidates"):
        if callable(getattr(type(state), name, None)):
            _call_twice(state, name, partial(answers, name))


@contextlib.contextmanager
def only_filling_caches(state: AnyState, name: str, owner: object = None) -> Iterator[None]:
    """Blames the method `name` of `owner`, or else of the state, if the block changes the state."""
    if is_frozen(state):
        yield
        return
    player, before = state.player, snapshot(state)
    yield
    path = ("player",) if state.player != player else first_overwrite(before, snapshot(state))
    if path is not None:
        whose = "its" if owner is None else "the"
        problem = f"changes {whose} state{_in_field(path)}"
        raise violation(owner or state, name, "immutable", problem, _UNDO_ADVICE)


def violation(
    owner: object, name: str, contract: str, problem: str, advice: str
) -> ImpureRulesError:
    """The error for the owner's method `name`, with its place in the source and a remedy."""
    called = name if name == "player" else f"{name}()"
    message = with_location(f"{called} {problem}", place_of(owner, name))
    return ImpureRulesError(f"{message}; {advice}", contract)


def shared_data_violation(state: AnyState) -> ImpureRulesError:
    """The error for a `play` after which another state answers differently."""
    problem, advice = "a class attribute or a global", SHARED_DATA_ADVICE
    if plays_in_place(type(state)) and hasattr(state, "__deepcopy__"):
        problem, advice = "data", f"let __deepcopy__ copy inner lists too; {advice}"
    return violation(state, "play", "immutable", f"changes {problem} that other states use", advice)


def place_of(owner: object, name: str) -> str | None:
    """The file and line of the owner's method or property."""
    member: Any = getattr(type(owner), name, None)
    code = getattr(inspect.unwrap(getattr(member, "fget", member)), "__code__", None)
    return code and f"{short_path(code.co_filename)}:{code.co_firstlineno}"


def _check_one_move(state: AnyState, before: Snapshot, moves: list[Any]) -> None:
    """Tests after a single move, since the changes of several may cancel out."""
    try:
        child = successor(state, moves[0])
    except Exception:
        with _unchanged(state, before, "play"):
            raise
    if (path := first_change(before, snapshot(state))) is not None:
        shares_part = child is not state and type(child) is type(state) and len(path) > 1
        advice = _SHALLOW_COPY_ADVICE if shares_part else _PLAY_ADVICE
        if plays_in_place(type(state)):
            advice = f"its copies share that part with a constant, so {SHARED_DATA_ADVICE}"
        raise violation(state, "play", "immutable", f"changes its state{_in_field(path)}", advice)
    child_before = snapshot(child)
    with _unchanged(state, before, "play"):
        successor(state, moves[-1])
    if first_change(child_before, snapshot(child)) is not None:
        raise violation(state, "play", "immutable", "changes a state it gave", SHARED_DATA_ADVICE)


def _check_for_missing_return(
    state: AnyState, before: Snapshot, steps: list[Step], moves: list[Any]
) -> None:
    """A `play` that builds a new state and forgets to return it looks as if it were in place."""
    if snapshot(steps[0].first) != before or holds_opaque(state):
        return
    problem = NO_RESULT
    for move in moves:  # One move may rightly change nothing, such as a roll that must be repeated.
        copied, copied_move = copy_together(state, move)
        result = copied.play(copied_move)
        if result is not None and result is not copied:
            problem = MIXED_RESULTS
            break
        if snapshot(copied) != before:
            return
    raise ImpureRulesError(with_location(problem, place_of(state, "play")), "interface")


def _check_moves_differ(state: AnyState, moves: list[Any]) -> None:
    """A move is found again by its data, so that of `(piece, square)` must say which piece."""
    seen: dict[Hashable, Any] = {}
    for move in () if is_frozen(tuple(moves)) else moves:
        other = seen.setdefault(data_key(move), move)
        if other is not move and not _same([successor(state, move)], [successor(state, other)]):
            advice = "let a move name its piece by a square or a number"
            raise violation(state, "moves", "moves", "gives two moves with the same data", advice)


@contextlib.contextmanager
def _unchanged(state: AnyState, before: Snapshot | None, name: str) -> Iterator[None]:
    try:
        yield
    finally:  # If the state has changed, that is the likely cause of any other error.
        if before is not None and (path := first_change(before, snapshot(state))) is not None:
            advice = _PLAY_ADVICE if name == "play" else _UNDO_ADVICE
            raise violation(state, name, "immutable", f"changes its state{_in_field(path)}", advice)


def _in_field(path: Path) -> str:
    return f", in {field}" if (field := describe_path(path)) else ""


def _list_moves(state: AnyState, name: str, moves: Iterable[Any]) -> list[Any]:
    listed = list(islice(moves, MAX_LEGAL_MOVES + 1))
    if len(listed) > MAX_LEGAL_MOVES:
        problem = f"gives more than {MAX_LEGAL_MOVES:,} moves"
        raise violation(state, name, "moves", problem, "look for a loop that does not end")
    return listed


def _call_twice(
    state: AnyState, name: str, call: Callable[[], list[Any]]
) -> tuple[list[Any], list[Any]]:
    rng_state = _rng_state()
    first, second = call(), call()
    if _rng_state() != rng_state and all(_uses_random(call) for _ in range(_CONFIRMING_DRAWS)):
        advice = f"{_REPEATABLE_ADVICE}; {DICE_ADVICE}"
        raise violation(state, name, "repeatable", "calls random", advice)
    if not _same(first, second):
        raise _two_answers(state, name)
    return first, second


def _two_answers(state: AnyState, name: str) -> ImpureRulesError:
    """The cause may be a generator of the author's own, whose draws cannot be watched."""
    advice = f"{_REPEATABLE_ADVICE}; {DICE_ADVICE}"
    return violation(state, name, "repeatable", "gives another answer the second time", advice)


def _uses_random(call: Callable[[], object]) -> bool:
    """Whether the call itself drew a number. Dice do so every time, and a lazy table only once."""
    started = time.perf_counter()
    if not _drawn_during(call):
        return False
    # Another thread that draws would also do so while this one waits for as long.
    return not _drawn_during(partial(time.sleep, time.perf_counter() - started))


def _drawn_during(call: Callable[[], object]) -> bool:
    rng_state = _rng_state()
    call()
    return _rng_state() != rng_state


def _rng_state() -> object:
    """The state of Python's global generator, and of numpy's if that is in use."""
    get_state = getattr(sys.modules.get("numpy.random"), "get_state", None)
    numpy_state = get_state and get_state()
    if not isinstance(numpy_state, tuple):
        return random.getstate()
    return random.getstate(), numpy_state[1].tobytes(), numpy_state[2:]


def _same(firsts: list[Any], seconds: list[Any]) -> bool:
    """Compare by `==` or else by content, as searches do, so that a class need not define `==`."""
    # An array or a cycle makes `==` raise, and so may a value of a class that it does not expect.
    with contextlib.suppress(ValueError, RecursionError, AttributeError, TypeError):
        if firsts == seconds:
            return True
    return list(map(content_key, firsts)) == list(map(content_key, seconds))


def _snapshot(state: AnyState) -> Snapshot | None:
    """The state's content, or None if nothing can change it, which saves the time."""
    return None if is_frozen(state) else snapshot(state)
