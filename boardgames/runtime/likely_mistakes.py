"""Warns of rules about chance that are legal, but probably not what their author meant."""

import contextlib
import logging
import re
from itertools import islice

from boardgames.core.game import AnyGame
from boardgames.core.state import CHANCE
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.runtime.context import checked_moves

_log = logging.getLogger(__name__)

_POSITIONS = 200
_NAME_FOR_ODDS = re.compile(r"(^|_)(weights?|probs?|probabilit(y|ies)|odds)$|^chance_outcomes$")


def warn_of_likely_mistakes(game: AnyGame) -> None:
    """Either mistake would give exact values for another game than the author's."""
    if _only_second_player_moves(game):
        _log.warning(
            "player 0 never moves. The players are 0 and 1; -1 is CHANCE, which moves at random"
        )
    if method := _unused_odds(game):
        _log.warning(
            "all outcomes of chance count as equally likely, since the framework does not call "
            "%s(); for other odds, give the state a method weight(self, move)",
            method,
        )


def _only_second_player_moves(game: AnyGame) -> bool:
    """That is how a game looks whose players are 1 and -1."""
    movers = set()
    with contextlib.suppress(Exception):  # The search reports it, if it ever gets there.
        positions = random_positions(start_position(game), list_moves=checked_moves)
        for position in islice(positions, _POSITIONS):
            if position.moves:
                movers.add(position.state.player)
            if 0 in movers:
                break
    return movers == {1, CHANCE}


def _unused_odds(game: AnyGame) -> str | None:
    """A method that seems meant as `weight`, but has another name or is on the game."""
    state_class = type(start_position(game))
    if callable(getattr(state_class, "weight", None)):
        return None
    for cls in (state_class, type(game)):
        for name in filter(_NAME_FOR_ODDS.search, dir(cls)):
            if callable(getattr(cls, name)):
                return f"{cls.__name__}.{name}"
    return None
