"""Tests in one position that the rules are pure, which every proof depends on.

There are two contracts. `immutable`: no call changes a state. `repeatable`: the same call always
gives the same answer. `purity_check` and the `check` command choose the positions.
"""

import contextlib
import enum
import inspect
import random
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from types import NoneType
from typing import Any, NamedTuple, TypeVar

from boardgames.compiler.hashes.positions import content_hash
from boardgames.core.game import Game
from boardgames.core.state import CHANCE, AnyState
from boardgames.errors import ImpureRulesError
from boardgames.inspection.frames import short_path
from boardgames.inspection.successor import successor
from boardgames.runtime.context import MAX_LEGAL_MOVES

_Answer = TypeVar("_Answer")

_ATOMS = (int, float, str, bytes, NoneType, enum.Enum, Game)
_CONFIRMING_DRAWS = 20
_ADVICE = {
    "immutable": "build and return a new state, and leave the old one and its lists as they are",
    "repeatable": "let it depend on the state alone, not on random, the clock or a global variable",
    "moves": "look for a loop that does not end",
}
_DICE_ADVICE = "; for dice, let the player be CHANCE and the rolls its moves"
_TWO_ANSWERS = "gives another answer the second time"


class Step(NamedTuple):
    """A move, with the two states that playing it twice gave."""

    move: Any
    first: AnyState
    second: AnyState


def check_state_purity(
    state: AnyState, choose: Callable[[list[Any]], list[Any]] = list
) -> list[Step]:
    """Test the state's methods, with the moves that `choose` picks. Raises `ImpureRulesError`."""
    # The first calls may fill caches in the state, which is harmless.
    moves = _list_moves(state, "moves", state.moves()) if state.outcome() is None else []
    before = _snapshot(state)

    def unchanged(name: str, call: Callable[[], _Answer]) -> _Answer:
        try:
            return call()
        finally:  # If the state has changed, that is the likely cause of any other error.
            if before is not None and _snapshot(state) != before:
                raise _violation(state, name, "immutable", "changes its state")

    def twice(name: str, call: Callable[[], Iterable[Any]]) -> tuple[list[Any], list[Any]]:
        return _call_twice(state, name, lambda: unchanged(name, lambda: list(call())))

    twice("player", lambda: [state.player])
    if twice("outcome", lambda: [state.outcome()])[0] != [None]:
        return []
    again = twice("moves", lambda: _list_moves(state, "moves", state.moves()))[0]
    if not _same(again, moves):
        raise _violation(state, "moves", "repeatable", _TWO_ANSWERS)
    chosen = choose(again)
    if before is not None and chosen:
        # Test after a single move, since the changes of several may cancel out.
        child = unchanged("play", lambda: successor(state, chosen[0]))
        child_before = _snapshot(child)
        unchanged("play", lambda: successor(state, chosen[-1]))
        if _snapshot(child) != child_before:
            raise _violation(state, "play", "immutable", "changes a state it gave")
    return list(map(Step, chosen, *twice("play", lambda: map(partial(successor, state), chosen))))


def check_hook_purity(state: AnyState) -> None:
    """Test that the hooks which can change a result are repeatable, in an unfinished game."""

    def answers(name: str) -> list[Any]:
        hook = getattr(state, name)
        if name == "weight":
            return [hook(move) for move in state.moves()]
        return _list_moves(state, name, hook()) if name == "candidates" else [hook()]

    rolls = state.player == CHANCE
    for name in ("score_bounds", "key", "canonical_key", "weight" if rolls else "candidates"):
        if callable(getattr(type(state), name, None)):
            _call_twice(state, name, partial(answers, name))


def _list_moves(state: AnyState, name: str, moves: Iterable[Any]) -> list[Any]:
    listed = list(islice(moves, MAX_LEGAL_MOVES + 1))
    if len(listed) > MAX_LEGAL_MOVES:
        raise _violation(state, name, "moves", f"gives more than {MAX_LEGAL_MOVES:,} moves")
    return listed


def _call_twice(
    state: AnyState, name: str, call: Callable[[], list[Any]]
) -> tuple[list[Any], list[Any]]:
    rng_state = random.getstate()
    first, second = call(), call()
    if not _same(first, second):
        raise _violation(state, name, "repeatable", _TWO_ANSWERS)
    if random.getstate() != rng_state and all(_uses_random(call) for _ in range(_CONFIRMING_DRAWS)):
        raise _violation(state, name, "repeatable", "calls random", _DICE_ADVICE)
    return first, second


def _uses_random(call: Callable[[], object]) -> bool:
    """Whether `random` advanced. Dice do so every time; a lazy table or another thread does not."""
    rng_state = random.getstate()
    call()
    return random.getstate() != rng_state


def _same(firsts: list[Any], seconds: list[Any]) -> bool:
    """Compare by `==` or else by content, as searches do, so that a class need not define `==`."""
    with contextlib.suppress(ValueError, RecursionError):  # From an array, or a cycle.
        if firsts == seconds:
            return True
    return list(map(content_hash, firsts)) == list(map(content_hash, seconds))


def _snapshot(state: AnyState) -> int | None:
    """A hash of the state's content, or None if nothing can change it, which saves the time."""
    return None if _is_frozen(state) else content_hash(state)


def _is_frozen(value: object) -> bool:
    if not isinstance(value, tuple | frozenset):
        return isinstance(value, _ATOMS)
    return set(map(type, value)).issubset(_ATOMS) or all(map(_is_frozen, value))


def _violation(
    state: AnyState, name: str, contract: str, problem: str, more_advice: str = ""
) -> ImpureRulesError:
    """The error for the state's method `name`, with its place in the source and a remedy."""
    member: Any = getattr(type(state), name, None)
    code = getattr(inspect.unwrap(getattr(member, "fget", member)), "__code__", None)
    place = f" ({short_path(code.co_filename)}:{code.co_firstlineno})" if code else ""
    called = name if name == "player" else f"{name}()"
    return ImpureRulesError(
        f"{called} {problem}{place}; {_ADVICE[contract]}{more_advice}", contract
    )
