"""The random games from which a board is inferred."""

import itertools
import time
from typing import Any, NamedTuple

from boardgames.inspection.protocols import GameLike, StateLike
from boardgames.inspection.random_games import random_positions

_MAX_GAMES = 16
_MAX_PLIES_PER_GAME = 100
_MAX_PLIES = 300
_MAX_MOVES_LISTED = 60_000
"""This bounds the work in a game with many moves in each position."""
_MIN_PLIES = 40
_MAX_SECONDS = 1.5
"""Slow rules stop at this much processor time, once `_MIN_PLIES` are played."""


class Ply(NamedTuple):
    at: int
    """The index of the position before the move among the sample's states. The next is after it."""
    player: int
    move: Any
    name: str
    legal: list[Any]


class Sample(NamedTuple):
    states: list[StateLike]
    plies: list[Ply]
    """The moves of the two players, without those of chance."""


def sample_games(game: GameLike, start: StateLike) -> Sample:
    sample = Sample([start], [])
    listed, deadline = 0, time.thread_time() + _MAX_SECONDS
    positions = random_positions(start, max_plies=_MAX_PLIES_PER_GAME)
    for index, (before, after) in enumerate(itertools.pairwise(positions)):
        sample.states.append(after.state)
        listed += len(before.moves)
        if before.moves and (player := int(before.state.player)) in (0, 1):
            name = game.format_move(before.state, after.last_move)
            sample.plies.append(Ply(index, player, after.last_move, name, before.moves))
        is_costly = listed > _MAX_MOVES_LISTED or time.thread_time() > deadline
        has_enough = after.game_number == _MAX_GAMES or len(sample.plies) == _MAX_PLIES
        if has_enough or (is_costly and index >= _MIN_PLIES):
            break
    return sample
