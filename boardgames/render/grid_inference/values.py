"""Reads stored values as plain ones, whatever library or class holds them."""

import enum
import math
import re
import string
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from boardgames.inspection.structure import Kind, named_fields, structure_of
from boardgames.render.state_text import own_text
from boardgames.render.view import Square

Key = int | Square
"""Where something is stored: at an index, or at a pair of them."""
Token = Hashable
"""What a cell holds: a number, text, an enum's member, None, a tuple of these or a `Record`."""

_SQUARE_NAME = re.compile(r"([a-zA-Z])([0-9]{1,2})")
_AXES = (("row", "col"), ("row", "column"), ("r", "c"), ("rank", "file"), ("y", "x"), ("i", "j"))
_PLACE_FIELDS = ("pos", "position", "square", "at", "loc", "location", "cell", "coords")
_WHEREABOUTS = frozenset({*_PLACE_FIELDS, *(name for names in _AXES for name in names)})
_MAX_PARTS = 12
_MAX_NESTING = 3
_PLAIN = frozenset({int, bool, str, type(None)})


class Record(NamedTuple):
    """A piece that is an object. It leaves out where the piece is, and whether it has moved."""

    class_name: str
    text: str | None
    fields: tuple[tuple[str, Token], ...]


class UnreadableError(Exception):
    """The value is not of the form that was tried."""


def plain(value: Any) -> Any:
    """Python's own number or string for one of numpy's, an int for a whole float, None for NaN."""
    if type(value) in _PLAIN or isinstance(value, enum.Enum):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int | float) or type(value).__module__ == "numpy":
        kind, items, _ = structure_of(value)
        if kind is Kind.SCALAR:
            value = items[0]
    if isinstance(value, float) and math.isnan(value):
        return None
    return int(value) if isinstance(value, float) and value.is_integer() else value


def items_of(value: object) -> Sequence[Any] | None:
    """The items of a string, list, array or the like. A NamedTuple is a record, and has none."""
    if type(value) is list or type(value) is tuple or isinstance(value, str | bytes):
        return value
    if type(value) in _PLAIN or hasattr(value, "_fields"):
        return None
    kind, items, _ = structure_of(value)
    return items if kind is Kind.SEQUENCE else None


def fields_of(value: object) -> dict[str, Any]:
    return {} if type(value) in _PLAIN else named_fields(value) or {}


def token_of(stored: object, nesting: int = 0) -> Token:
    value: object = plain(stored)
    if type(value) in _PLAIN or isinstance(value, float | enum.Enum):
        return value
    if isinstance(value, bytes):
        return value.decode("latin-1")
    items = items_of(value)
    if items is None and not hasattr(value, "_fields"):
        kind = structure_of(value).kind
        if kind is not Kind.OBJECT:
            raise UnreadableError
    fields = fields_of(value)
    if nesting == _MAX_NESTING or len(items or fields) > _MAX_PARTS:
        raise UnreadableError
    if items is not None:
        return tuple([token_of(item, nesting + 1) for item in items])
    if type(value) is object:  # A copy of such a marker cannot be told from any other.
        raise UnreadableError
    parts = []
    for name, part in fields.items():
        if name not in _WHEREABOUTS and "moved" not in name and not _is_large(part):
            parts.append((name, token_of(part, nesting + 1)))
    return Record(type(value).__name__, own_text(value), tuple(parts))


def _is_large(part: object) -> bool:
    """Whether a piece's field is a container or a link to its board, which is not drawn."""
    if type(part) in _PLAIN or isinstance(part, enum.Enum | str):
        return False
    return any(
        items_of(each) and not isinstance(each, str) for each in fields_of(part).values()
    ) or (
        not hasattr(part, "_fields") and structure_of(part).kind not in (Kind.SCALAR, Kind.OBJECT)
    )


def is_square_name(value: object) -> bool:
    return isinstance(value, str) and _SQUARE_NAME.fullmatch(value) is not None


def key_of(value: Any) -> Key:
    """The square that an int, a pair, a point or a name such as `e4` stands for."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return value
    value = plain(value)
    if type(value) is int:
        return value
    if isinstance(value, str):
        if match := _SQUARE_NAME.fullmatch(value):
            return int(match[2]) - 1, string.ascii_lowercase.index(match[1].lower())
        if value.isdecimal():
            return int(value)
        raise UnreadableError
    fields = fields_of(value)
    parts = _coordinates_in(fields) if len(fields) == 2 else None
    first, second = _two(parts or list(fields.values()) or items_of(value) or ())
    if type(first) is type(second) is int:
        return first, second
    if isinstance(first, str) and type(second) is int:
        return key_of(f"{first}{second}")
    raise UnreadableError


def place_of(piece: object) -> Key | None:
    """Where a piece that knows its own square stands. It is None once the piece is taken."""
    fields = fields_of(piece)
    if parts := _coordinates_in(fields):
        return None if None in parts else key_of(parts)
    for name in _PLACE_FIELDS:
        if name in fields:
            is_taken = fields[name] is None
            return None if is_taken else key_of(fields[name])
    raise UnreadableError


def _coordinates_in(fields: dict[str, Any]) -> list[Any] | None:
    pairs = (
        [fields[down], fields[across]] for down, across in _AXES if {down, across} <= {*fields}
    )
    return next(pairs, None)


def _two(parts: Sequence[Any]) -> tuple[Any, Any]:
    if len(parts) != 2:
        raise UnreadableError
    return plain(parts[0]), plain(parts[1])


def atoms_of(move: object, nesting: int = 0) -> list[Any]:
    """The numbers, words and Nones that a move consists of, in order."""
    move = plain(move)
    if isinstance(move, str):
        words = re.findall(r"[0-9]{1,6}|[^\W\d_]+", move)
        return [int(word) if word.isdecimal() else word for word in words]
    if type(move) in _PLAIN or isinstance(move, float | enum.Enum) or nesting > _MAX_NESTING:
        return [move if type(move) in _PLAIN or isinstance(move, enum.Enum) else None]
    parts = move.values() if isinstance(move, dict) else items_of(move) or fields_of(move).values()
    return [atom for part in parts for atom in atoms_of(part, nesting + 1)]
