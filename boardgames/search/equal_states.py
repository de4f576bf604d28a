"""Whether data that a state's `==` leaves out can change how the game goes on, or slows searches.

Searches take the first return to a position for a draw, which is right only if nobody gains by
going round. Where equal states play differently, they must count each occurrence instead.
"""

import contextlib
import random
import time
from typing import Any

from boardgames.compiler.classes import defines
from boardgames.compiler.equality_hash import NoEqualityHashError, equality_hash
from boardgames.compiler.identity import position_hash
from boardgames.core.course import ENDLESS_PLIES
from boardgames.core.state import CHANCE, key, shares

_MOST_PLAYS = 3000
_MOST_SECONDS = 0.25
_RETURN_SHARES = (0.9, 0.5, 0.0)
"""How often each random game prefers a known position. Going round runs any counter up."""
_NOTABLE_EXCESS = 1.2


def play_alike(state: Any, other: Any) -> bool:
    """For two equal states. A count of moves may end one of them in a draw."""
    if (state.outcome() or 0) != (other.outcome() or 0):
        return False
    if state.outcome() is not None or other.outcome() is not None:
        return True
    moves = list(state.moves())
    if state.player != other.player or moves != list(other.moves()):
        return False
    return state.player != CHANCE or shares(state, moves) == shares(other, moves)


def _children(state: Any) -> list[Any]:
    return [state.play(it) for it in state.moves()] if state.outcome() is None else []


def _first_equal(state: Any, known: dict[object, list[Any]]) -> Any:
    """Remembers the state if it is the first. Its own hash may cover more than its `==`."""
    try:
        code = equality_hash(0, state)
    except NoEqualityHashError:
        code = hash(state) if defines(type(state), "__hash__") else 0
    alike = known.setdefault(code, [])
    if state not in alike:
        alike.append(state)
    return alike[alike.index(state)]


def equal_states_differ(start: Any) -> bool:
    """Judges by random games, which go on past any repetition."""
    rng, deadline = random.Random(0), time.thread_time() + _MOST_SECONDS
    known: dict[object, list[Any]] = {}
    state, plies, games, plays = start, 0, 0, 0
    with contextlib.suppress(Exception):  # for the search to report, if it ever comes there
        while plays < _MOST_PLAYS and time.thread_time() < deadline:
            children = _children(state)
            first = _first_equal(state, known)
            if children and first is not state and _children(first) not in ([], children):
                return True
            pairs = [(it, _first_equal(it, known)) for it in children]
            if not all(play_alike(*it) for it in pairs):
                return True
            returns = [it for it, earlier in pairs if it is not earlier]
            plays, plies = plays + len(children) + 1, plies + 1
            if not children or plies > ENDLESS_PLIES:
                state, plies, games = start, 0, games + 1
            elif returns and rng.random() < _RETURN_SHARES[games % len(_RETURN_SHARES)]:
                state = rng.choice(returns)
            else:
                state = rng.choice(children)
    return False


def loses_transpositions(start: Any) -> bool:
    """Whether many of the first positions are equal, but differ in the data that tables go by."""
    states, hashes = [start], {position_hash(0, key(start))}
    deadline = time.thread_time() + _MOST_SECONDS / 2
    with contextlib.suppress(Exception):  # for the search to report, if it ever comes there
        for state in states:
            if len(states) > _MOST_PLAYS or time.thread_time() > deadline:
                break
            for child in _children(state):
                if (code := position_hash(0, key(child))) not in hashes:
                    hashes.add(code)
                    states.append(child)
        return len(states) > _NOTABLE_EXCESS * len(set(states))
    return False
