"""The default notation for positions: a state's fields as JSON."""

import contextlib
import enum
import json
import re
import types
import typing
from itertools import islice
from typing import Any, TypeVar

from boardgames.errors import InputError
from boardgames.inspection.protocols import StateLike
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.structure import named_fields, same_structure
from boardgames.inspection.successor import successor

_StateT = TypeVar("_StateT")
_SAMPLED_POSITIONS = 100
_MAX_MOVES_LISTED = 1000


def fields_to_json(state: object, skip: type) -> str:
    """Writes the state on one line, without the fields that hold an instance of `skip`."""

    def encode(value: object) -> object:
        if isinstance(value, enum.Enum):
            return _member_name(value)
        if (fields := named_fields(value)) is not None:
            return {name: encode(part) for name, part in _without(skip, fields).items()}
        if isinstance(value, frozenset):
            return sorted(map(encode, value), key=repr)
        return [encode(item) for item in value] if isinstance(value, tuple | list) else value

    return json.dumps(encode(state), separators=(",", ":"), default=_stable_repr)


def fields_from_json(text: str, start: _StateT, skip: type) -> _StateT:
    """The inverse of `fields_to_json`. JSON has no classes, so `start` serves as a template.

    Where `start` holds None, the enum or record class is looked for in the type annotations.
    """
    classes = _annotated_classes(type(start), set())
    enums = (cls for cls in classes if issubclass(cls, enum.Enum))
    members = {_member_name(member): member for cls in enums for member in cls}
    records = {frozenset(getattr(cls, "__match_args__", ())): cls for cls in classes}

    def decode(data: Any, template: Any, hint: object = None) -> Any:
        if isinstance(template, enum.Enum):
            members.update({_member_name(member): member for member in type(template)})
        if isinstance(data, str) and data in members:
            return members[data]
        if template is None and isinstance(data, dict):
            return records[frozenset(data)](**{name: decode(data[name], None) for name in data})
        fields = named_fields(template)
        if fields is not None and data is not None:
            written, hints = _without(skip, fields), _hints_of(type(template))
            if set(data) != set(written):
                raise ValueError
            decoded = {name: decode(data[name], written[name], hints.get(name)) for name in written}
            return type(template)(**fields | decoded)
        if isinstance(data, list) and isinstance(template, tuple | frozenset | None):
            templates = list(template or [None])
            item_hint = Any if hint is tuple else hint
            items = [
                decode(item, templates[min(index, len(templates) - 1)], item_hint)
                for index, item in enumerate(data)
            ]
            return frozenset(items) if isinstance(template, frozenset) else tuple(items)
        if template is None or data is None or type(data) is type(template):
            return data
        if not _has_one_shape(hint):
            return decode(data, None)
        raise ValueError

    try:
        state: _StateT = decode(json.loads(text), start)
        hash(state)
    except (ValueError, TypeError, KeyError, RecursionError):
        example = fields_to_json(start, skip)
        raise InputError(f"the position must be written like {example}") from None
    return state


def round_trip_failure(start: StateLike, skip: type) -> str | None:
    """The text of a position from random games that reads back as another one, if there is any."""
    # Rules may tell a copy of a constant from the constant with `is`. To notice that, the first
    # state of each game that is read back gets the same moves as the original, to the end.
    copy, copy_text = None, ""
    positions = random_positions(
        start, list_moves=lambda state: islice(state.moves(), _MAX_MOVES_LISTED)
    )
    for position in islice(positions, _SAMPLED_POSITIONS + 1):
        if position.last_move is None:
            copy = None
            continue
        text = fields_to_json(position.state, skip)
        if copy is not None:
            copy = successor(copy, position.last_move)
            if fields_to_json(copy, skip) != text:
                return copy_text
        with contextlib.suppress(InputError):
            if not same_structure(decoded := fields_from_json(text, start, skip), position.state):
                return text
            if copy is None:
                copy, copy_text = decoded, text
        if copy is not None and copy.outcome() != position.outcome:
            return copy_text
    return None


def _without(skip: type, fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if not isinstance(value, skip)}


def _member_name(member: enum.Enum) -> str:
    return f"{type(member).__name__}.{member.name}"


def _stable_repr(value: object) -> str:
    """`repr` without a memory address, so that a stored position is the same in the next run."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))


def _annotated_classes(hint: object, classes: set[type]) -> set[type]:
    """Adds the classes that an annotation names, and those that their annotations name."""
    inner = list(typing.get_args(hint))
    if isinstance(hint, type) and hint not in classes:
        classes.add(hint)
        inner += _hints_of(hint).values()
    for part in inner:
        _annotated_classes(part, classes)
    return classes


def _has_one_shape(hint: object) -> bool:
    """Whether all values of this type nest alike, so that the template shows how any must look."""
    arguments = typing.get_args(hint)
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        choices = [argument for argument in arguments if argument is not types.NoneType]
        return len(choices) == 1 and _has_one_shape(choices[0])
    return hint is not Any and tuple not in arguments and all(map(_has_one_shape, arguments))


def _hints_of(cls: type) -> dict[str, Any]:
    try:
        return typing.get_type_hints(cls)
    except NameError:
        return {}
