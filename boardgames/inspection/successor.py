"""The state after a move, whether the author's `play` returns it or changes the state in place.

The rest of the framework never calls `play` itself. For compiled code, these functions are written
again in `compiler.library.stdlib.copying`.
"""

import copy
from typing import Any, TypeVar

from boardgames.errors import RulesError
from boardgames.inspection.constants import constants_of, constants_within
from boardgames.inspection.frames import definition_location, with_location
from boardgames.inspection.protocols import StateLike, is_game
from boardgames.inspection.structure import SCALARS, instance_fields

_StateT = TypeVar("_StateT", bound=StateLike)

MIXED_RESULTS = (
    "play() returns None for this move and a state for others; let it always return the new "
    "state, or always change the state in place"
)

_in_place: dict[type, bool] = {}
"""For each class of states, whether its `play` returned None for the first move that was tried."""
_game_constants: dict[int, dict[int, object]] = {}
"""By a game's id. The game is among its constants, so no other object can get that id."""
_MAX_CACHED_GAMES = 64


def successor(state: _StateT, move: Any) -> _StateT:
    """The state after a legal move. The given state stays as it is, even if `play` is in place."""
    known = _in_place.get(type(state))
    in_place = _returns_none(state, move) if known is None else known
    played_on = copy_state(state) if in_place else state
    result: _StateT | None = played_on.play(move)
    if result is None and not in_place:
        raise RulesError(with_location(MIXED_RESULTS, definition_location(state.play)))
    if known is None:
        _in_place[type(state)] = in_place
    return played_on if result is None else result


def plays_in_place(cls: type) -> bool:
    """Whether `successor` has found that `play` changes the instances of this class."""
    return _in_place.get(cls, False)


def unshared(state: _StateT) -> _StateT:
    """The state, or a copy if `play` is in place. It is for code that may call `play` itself."""
    if type(state) not in _in_place and state.outcome() is None:
        successor(state, next(iter(state.moves())))
    return copy_state(state) if plays_in_place(type(state)) else state


def copy_state(state: _StateT) -> _StateT:
    """A deep copy that shares the game and the rules' constants with the original."""
    cls: type = type(state)
    memo = dict(constants_of(cls))
    for field in filter(is_game, instance_fields(state).values()):
        memo |= _constants_of_game(field, cls)
    return copy.deepcopy(state, memo)


def _constants_of_game(game: object, state_class: type) -> dict[int, object]:
    if (constants := _game_constants.get(id(game))) is None:
        if len(_game_constants) >= _MAX_CACHED_GAMES:
            _game_constants.clear()
        constants = _game_constants[id(game)] = constants_within(game, stop_at=state_class)
    return constants


def _returns_none(state: StateLike, move: object) -> bool:
    if isinstance(state, tuple) and all(type(x) in SCALARS or is_game(x) for x in state):
        return False  # nothing in it can change, which saves looking for its constants
    try:
        return copy_state(state).play(move) is None
    except Exception:  # It cannot be copied, or `play` raises and will do so again.
        return False
