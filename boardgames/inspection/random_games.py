"""Seeded random games, for code that learns about a game by sampling its positions."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from boardgames.inspection.protocols import StateLike
from boardgames.inspection.successor import successor

_StateT = TypeVar("_StateT", bound=StateLike)


class SampledPosition(NamedTuple, Generic[_StateT]):
    state: _StateT
    game_number: int
    """How many games came before this one."""
    last_move: Any
    """The move that led here, or None at the start of a game."""
    outcome: int | None
    moves: list[Any]
    """The legal moves. The list is empty in a game's last position, finished or cut short."""


def random_positions(
    start: _StateT,
    *,
    max_plies: int | None = None,
    rng: Random | None = None,
    list_moves: Callable[[_StateT], Iterable[Any]] = lambda state: state.moves(),
    choose: Callable[[Random, list[Any]], Any] = Random.choice,
) -> Iterator[SampledPosition[_StateT]]:
    """Yields every position of one random game after another, without end.

    A game is cut short after `max_plies` moves. Chance's outcomes count as equally likely, and
    repetitions are ignored. Stored fingerprints and models depend on the games of the default seed.
    """
    rng = rng or Random(0)
    for game_number in itertools.count():
        state, move = start, None
        for ply in itertools.count():
            outcome = state.outcome()
            moves = list(list_moves(state)) if outcome is None and ply != max_plies else []
            yield SampledPosition(state, game_number, move, outcome, moves)
            if not moves:
                break
            move = choose(rng, moves)
            state = successor(state, move)
