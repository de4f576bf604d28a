"""Whether data that a state's `==` leaves out can change how the game goes on.

Searches take the first return to a position for a draw, which is right only if nobody gains by
going round. Where equal states play differently, they must count each occurrence instead.
"""

import contextlib
import random
import time
from typing import Any

from boardgames.core.course import ENDLESS_PLIES
from boardgames.core.state import CHANCE, shares

_MOST_PLAYS = 3000
_MOST_SECONDS = 0.25
_RETURN_SHARES = (0.9, 0.5, 0.0)
"""How often each random game prefers a known position. Going round runs any counter up."""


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


def equal_states_differ(start: Any) -> bool:
    """Judges by random games, which go on past any repetition."""
    rng, deadline = random.Random(0), time.thread_time() + _MOST_SECONDS
    # By `==`: the first state that was met, and the states that its moves lead to.
    known: dict[Any, Any] = {start: start}
    successors: dict[Any, list[Any]] = {}
    state, plies, games, plays = start, 0, 0, 0
    with contextlib.suppress(Exception):  # for the search to report, if it ever comes there
        while plays < _MOST_PLAYS and time.thread_time() < deadline:
            children = [state.play(it) for it in state.moves()] if state.outcome() is None else []
            if children and successors.setdefault(state, children) != children:
                return True
            returns = [it for it in children if it in known]
            if not all(play_alike(it, known.setdefault(it, it)) for it in children):
                return True
            plays, plies = plays + len(children) + 1, plies + 1
            if not children or plies > ENDLESS_PLIES:
                state, plies, games = start, 0, games + 1
            elif returns and rng.random() < _RETURN_SHARES[games % len(_RETURN_SHARES)]:
                state = rng.choice(returns)
            else:
                state = rng.choice(children)
    return False
