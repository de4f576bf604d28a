"""A position's moves as a list, with only the check that a playout has time for."""

from collections.abc import Iterable

from boardgames.core.state import MoveT, State
from boardgames.errors import RulesError


def legal_moves(state: State[MoveT]) -> list[MoveT]:
    """Like `checked_moves`, without its test of each move."""
    return nonempty_list(state.moves())


def nonempty_list(given: Iterable[MoveT]) -> list[MoveT]:
    moves = given if isinstance(given, list) else list(given)
    if len(moves) == 0:
        raise RulesError("an unfinished game has no moves")
    return moves
