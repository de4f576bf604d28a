"""The default notation of earlier versions, in which stored games, books and fingerprints are.

Saved games of version 1 wrote `0:1-2:3` as `(0, 1)-(2, 3)`. Those of version 2 ignored the
`__str__` of a tuple or a dataclass, and gave lists, arrays and enums as Python prints them.
"""

import contextlib
import enum
import json
from dataclasses import astuple, is_dataclass
from typing import Any

from boardgames.errors import AmbiguousMoveError, InputError, quoted
from boardgames.inspection.protocols import GameLike, StateLike, is_game
from boardgames.inspection.structure import named_fields
from boardgames.inspection.value_keys import same_value
from boardgames.notation.moves import ADDRESS, Naming, default_names, is_one_word, name_from_data


def version_2_names() -> contextlib.AbstractContextManager[None]:
    """Within it, moves have the names by which fingerprints, models and actions order them."""
    return default_names(_VERSION_2)


def stable_names() -> contextlib.AbstractContextManager[None]:
    """Within it, moves have their names of version 2 wherever those work in a move list.

    Books are written so. Their fingerprint does not cover a move's `__str__`, so an edit to that
    method must not change what they mean.
    """
    return default_names(_STABLE)


def parse_version_2_move(game: GameLike, state: StateLike, text: str) -> Any:
    with version_2_names():
        move = game.parse_move(state, text)
        name = game.format_move(state, move)
        if name == _version_2_name(move, type(state)):
            others = (other for other in state.moves() if not same_value(other, move))
            if any(game.format_move(state, other) == name for other in others):
                raise AmbiguousMoveError(f"{quoted(text)} was the name of several moves")
        return move


def parse_version_1_move(game: GameLike, state: StateLike, text: str) -> Any:
    """Also reads the names of version 2, since a file could mix both."""
    try:
        return parse_version_2_move(game, state, text)
    except InputError:
        with version_2_names():
            for move in state.moves():
                is_default = game.format_move(state, move) == _version_2_name(move, type(state))
                if is_default and _version_1_name(move) == text.strip() != _plain_name(move):
                    return move
        raise


def is_version_2_position(state: object, text: str) -> bool:
    """Whether the text is what the default notation gave for the state up to version 2.

    That text may have left data out, so this can only confirm a state that is known otherwise.
    """

    def encode(value: object) -> object:
        if isinstance(value, enum.Enum):
            return f"{type(value).__name__}.{value.name}"
        if (fields := named_fields(value)) is not None:
            return {name: encode(part) for name, part in fields.items() if not is_game(part)}
        if isinstance(value, frozenset):
            return sorted(map(encode, value), key=repr)
        return [encode(item) for item in value] if isinstance(value, tuple | list) else value

    try:
        written = json.dumps(encode(state), separators=(",", ":"), default=repr)
    except (TypeError, ValueError, AttributeError, RecursionError):  # It had no text.
        return False
    return ADDRESS.sub("", written) == ADDRESS.sub("", text)


def _version_1_name(move: object) -> str:
    parts = astuple(move) if is_dataclass(move) and not isinstance(move, type) else move
    return "-".join(map(str, parts)) if isinstance(parts, tuple) else str(move)


def _plain_name(move: object, nesting: int = 0) -> str:
    if is_dataclass(move) and not isinstance(move, type):
        move = astuple(move)
    elif isinstance(move, frozenset):
        move = tuple(sorted(move, key=_plain_name))
    if not isinstance(move, tuple):
        return str(move)
    text = (":" if nesting else "-").join(_plain_name(part, nesting + 1) for part in move)
    return f"({text})" if nesting > 1 or len(move) < 1 + nesting else text


def _version_2_name(move: object, state_class: type) -> str:
    """A name with an address in it was never the same twice, so nothing can depend on it."""
    with contextlib.suppress(RecursionError):
        if not ADDRESS.search(name := _plain_name(move)):
            return name
    return name_from_data(move, state_class)


def _stable_name(move: object, state_class: type) -> str:
    name = _version_2_name(move, state_class)
    return name if is_one_word(name) else name_from_data(move, state_class)


_VERSION_2 = Naming(_version_2_name, unique=False)
_STABLE = Naming(_stable_name)
