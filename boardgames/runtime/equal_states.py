"""Tests whether the data that a state's `==` ignores can change the game, or slows searches down.

Searches take the first repetition of a position for a draw, which is right only if nobody gains by
repeating it. Where equal states play differently, they must count each occurrence instead.
"""

import contextlib
import itertools
import random
import time
from collections.abc import Hashable, Iterable, Iterator

from boardgames.compiler.hashes.equality import NoEqualityHashError, equality_hash
from boardgames.compiler.hashes.positions import position_hash
from boardgames.core.history import MAX_GAME_PLIES
from boardgames.core.state import CHANCE, AnyState, chance_probabilities, key
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import value_key
from boardgames.runtime.context import checked_moves

_MAX_PLAYS = 3000
_MAX_SECONDS = 0.25
_REPEAT_RATES = (0.9, 0.5, 0.0)
"""How often each random game prefers a known position. Repeating runs any hidden counter up."""
_MAX_SHORTCUTS = 3
_MIN_DUPLICATION = 1.2
"""Transpositions count as lost once there are this many keys for each distinct position."""

_States = dict[Hashable, AnyState]


def play_alike(state: AnyState, other: AnyState) -> bool:
    """Whether two states have the same outcome and moves. A move limit may draw just one."""
    if (state.outcome() or 0) != (other.outcome() or 0):
        return False
    if state.outcome() is not None or other.outcome() is not None:
        return True
    moves = checked_moves(state)
    if state.player != other.player or _keys(moves) != _keys(other.moves()):
        return False
    if state.player != CHANCE:
        return True
    return chance_probabilities(state, moves) == chance_probabilities(other, moves)


def _keys(values: Iterable[object]) -> list[Hashable]:
    return list(map(value_key, values))


def _identity(state: AnyState) -> Hashable:
    """A key that equal states share. The hash comes first, as a state may have none of its own."""
    try:
        return equality_hash(0, state)
    except NoEqualityHashError:
        return (value_key(state),)


def _children(state: AnyState) -> list[AnyState]:
    return (
        [successor(state, move) for move in checked_moves(state)] if state.outcome() is None else []
    )


def _swap_with_equal(state: AnyState, known: _States) -> AnyState:
    """Store the state, and return the equal one that it replaces, or else the state itself."""
    identity = _identity(state)
    earlier, known[identity] = known.get(identity, state), state
    return earlier


def equal_states_differ(start: AnyState) -> bool:
    """Whether random games, which ignore repetitions, meet equal states that play differently."""
    rng, deadline = random.Random(0), time.thread_time() + _MAX_SECONDS
    known: _States = {}
    plays = 0
    with contextlib.suppress(Exception):  # The search reports it, if it ever gets there.
        for repeat_rate in itertools.cycle(_REPEAT_RATES):
            for tried, differ in _random_game(start, known, rng, repeat_rate):
                plays += tried
                if differ or plays > _MAX_PLAYS or time.thread_time() > deadline:
                    return bool(differ)
    return False


def _random_game(
    state: AnyState, known: _States, rng: random.Random, repeat_rate: float
) -> Iterator[tuple[int, bool]]:
    """Yield for each ply how many moves were tried, and whether equal states differed."""
    this_game: _States = {}
    shortcuts: list[AnyState] = []  # The present state, had one cycle been left out.
    for _ in range(MAX_GAME_PLIES):
        if (earlier := _swap_with_equal(state, this_game)) is not state:
            shortcuts = [*shortcuts[1 - _MAX_SHORTCUTS :], earlier]
        children = _children(state)
        other = _swap_with_equal(state, known)
        others = _children(other) if children and other is not state else []
        differ = bool(others) and _keys(others) != _keys(children)
        pairs = [(child, _swap_with_equal(child, known)) for child in children]
        # A cycle must not postpone a draw, as it would if it reset a move counter.
        differ |= any(short.outcome() not in (None, state.outcome()) for short in shortcuts)
        yield len(children) + 1, differ or not all(play_alike(*pair) for pair in pairs)
        if not children:
            return
        repeats = [index for index, (child, before) in enumerate(pairs) if child is not before]
        repeating = repeats and rng.random() < repeat_rate
        index = rng.choice(repeats if repeating else range(len(pairs)))
        move = list(state.moves())[index]
        state, shortcuts = children[index], [successor(short, move) for short in shortcuts]


def loses_transpositions(start: AnyState) -> bool:
    """Whether many of the first positions are equal, but have different keys in the table."""
    states, hashes = [start], {position_hash(0, key(start))}
    deadline = time.thread_time() + _MAX_SECONDS / 2
    with contextlib.suppress(Exception):  # The search reports it, if it ever gets there.
        for state in states:
            if len(states) > _MAX_PLAYS or time.thread_time() > deadline:
                break
            for child in _children(state):
                if (code := position_hash(0, key(child))) not in hashes:
                    hashes.add(code)
                    states.append(child)
        return len(states) > _MIN_DUPLICATION * len(set(map(_identity, states)))
    return False
