"""Looks for positions that come back, in a game that declares no `repetitions`.

Searches are sound without knowing it. With it they can prove draws, and their playouts end sooner.
"""

import contextlib
import time
from itertools import islice

from boardgames.core.game import AnyGame
from boardgames.core.history import PositionHistory
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.runtime.context import checked_moves

_POSITIONS = 200
"""A fixed number, so that each run compiles the same kernels and counts the same nodes."""
_MAX_PLIES = 100
_MAX_SECONDS = 0.1


def positions_come_back(game: AnyGame) -> bool:
    """Whether a position of a few random games occurs twice with no roll in between."""
    deadline = time.thread_time() + _MAX_SECONDS
    with contextlib.suppress(Exception):  # The search reports it, if it ever gets there.
        start = start_position(game)
        history, game_number = PositionHistory(game, start), 0
        positions = random_positions(start, max_plies=_MAX_PLIES, list_moves=checked_moves)
        for position in islice(positions, 1, _POSITIONS):
            if position.game_number == game_number:
                history.append(position.state)
            else:
                history, game_number = PositionHistory(game, start), position.game_number
            if history.has_repeat:
                return True
            if time.thread_time() > deadline:
                break
    return False
