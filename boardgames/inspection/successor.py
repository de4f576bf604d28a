"""The state after a move, whether the author's `play` returns it or changes the state in place.

The rest of the framework never calls `play` itself. For compiled code, these functions are written
again in `compiler.library.stdlib.copying`.
"""

import copy
import itertools
from typing import Any, TypeVar

from boardgames.errors import IllegalMoveError, ImpureRulesError
from boardgames.inspection.constants import constants_of, constants_within
from boardgames.inspection.frames import definition_location, with_location
from boardgames.inspection.mutability import is_frozen, mutable_parts
from boardgames.inspection.protocols import StateLike, is_game
from boardgames.inspection.structure import Kind, instance_fields, structure_of
from boardgames.inspection.value_keys import index_of_value

_StateT = TypeVar("_StateT", bound=StateLike)

MIXED_RESULTS = (
    "play() returns None for this move and a state for others; let it always return the new "
    "state, or always change the state in place"
)
NO_RESULT = (
    "play() returns None and leaves its state as it was; return the new state, or change this one"
)
UNLIKE_COPIES = (
    "play() changes its state in place, so it is played on deep copies, but a copy plays "
    "differently; compare with == and not `is`, store no view of an array, and cache no method"
)

_in_place: dict[type, bool] = {}
"""For each class of states, whether its `play` returned None for the first move that was tried."""
_moves_hold_parts: set[type] = set()
"""The classes of states whose first move held a part of the state, such as a piece."""
_game_constants: dict[int, dict[int, object]] = {}
"""By a game's id. The game is among its constants, so no other object can get that id."""
_MAX_CACHED_GAMES = 64


def successor(state: _StateT, move: Any) -> _StateT:
    """The state after a legal move. The given state stays as it is, even if `play` is in place."""
    cls = type(state)
    known = _in_place.get(cls)
    in_place = _returns_none(state, move) if known is None else known
    if in_place or cls in _moves_hold_parts:
        move = _own_move(state, move)
    played_on, move = copy_together(state, move) if in_place else (state, move)
    result: _StateT | None = played_on.play(move)
    if result is None and not in_place:
        problem = MIXED_RESULTS if known is not None else _why_not_in_place(state)
        raise ImpureRulesError(with_location(problem, definition_location(state.play)), "interface")
    if known is None:
        if not is_frozen(move) and mutable_parts(move).keys() & mutable_parts(state).keys():
            _moves_hold_parts.add(cls)
        _in_place[cls] = in_place
    return played_on if result is None else result


def plays_in_place(cls: type) -> bool:
    """Whether `successor` has found that `play` changes the instances of this class."""
    return _in_place.get(cls, False)


def unshared(state: _StateT) -> _StateT:
    """The state, or a copy if `play` is in place. It is for code that may call `play` itself."""
    if type(state) not in _in_place and state.outcome() is None:
        for move in itertools.islice(state.moves(), 1):
            successor(state, move)
    return copy_state(state) if plays_in_place(type(state)) else state


def copy_state(state: _StateT) -> _StateT:
    """A deep copy that shares the game and the rules' constants with the original."""
    return copy.deepcopy(state, constants_of_state(state))


def copy_together(state: _StateT, other: Any) -> tuple[_StateT, Any]:
    """Copies a state and another value, such as a move, which may hold parts of that state."""
    memo = constants_of_state(state)
    copied = copy.deepcopy(state, memo)
    return copied, other if is_frozen(other) else copy.deepcopy(other, memo)


def constants_of_state(state: object) -> dict[int, object]:
    """By id, the objects that all copies of the state share."""
    cls: type = type(state)
    constants = dict(constants_of(cls))
    for field in filter(is_game, instance_fields(state).values()):
        constants |= _constants_of_game(field, cls)
    return constants


def _constants_of_game(game: object, state_class: type) -> dict[int, object]:
    if (constants := _game_constants.get(id(game))) is None:
        if len(_game_constants) >= _MAX_CACHED_GAMES:
            _game_constants.clear()
        constants = _game_constants[id(game)] = constants_within(game, stop_at=state_class)
    return constants


def _own_move(state: StateLike, move: object) -> object:
    """The state's like move, if this one holds a piece of another copy of the position."""
    if is_frozen(move):
        return move
    held = [part for part in mutable_parts(move).values() if structure_of(part).kind is Kind.OBJECT]
    own = mutable_parts(state) if held else {}
    classes = set(map(type, own.values()))
    if all(id(part) in own or type(part) not in classes for part in held):
        return move
    moves = list(state.moves())
    if (index := index_of_value(moves, move)) is None:
        raise IllegalMoveError(f"the move {move!r:.80} is not one of this position's moves()")
    return moves[index]


def _returns_none(state: StateLike, move: object) -> bool:
    if is_frozen(state):  # Nothing in it can change, which saves looking for its constants.
        return False
    try:
        copied, move = copy_together(state, _own_move(state, move))
        return copied.play(move) is None
    except Exception:  # It cannot be copied, or `play` raises and will do so again.
        return False


def _why_not_in_place(state: StateLike) -> str:
    """Explains a `play` that has returned None, although it did not for a copy of the state."""
    if is_frozen(state):
        return NO_RESULT
    try:
        copy_state(state)
    except Exception as error:  # Each library raises an exception of its own.
        return (
            f"play() changes its state in place, but the state cannot be copied ({error!s:.80}); "
            "keep that part outside the state, or define __deepcopy__"
        )
    return UNLIKE_COPIES
