"""The default notation for positions: a state's fields as JSON."""

import dataclasses
import enum
import json
from typing import Any, TypeVar

from boardgames.core.errors import InputError

_State = TypeVar("_State")


def named_fields(value: Any) -> dict[str, Any] | None:
    """The fields of a NamedTuple, dataclass or plain object, or None for any other value."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return None
    if hasattr(value, "__dict__"):
        return dict(vars(value))
    return {name: getattr(value, name) for name in getattr(value, "__slots__", ())} or None


def fields_to_json(state: object, skip: type) -> str:
    """Fields that hold an instance of `skip` are left out."""

    def plain(value: Any) -> Any:
        if isinstance(value, enum.Enum):
            return value.name
        fields = named_fields(value)
        if fields is not None:
            return {name: plain(it) for name, it in fields.items() if not isinstance(it, skip)}
        if isinstance(value, frozenset):
            return sorted(map(plain, value), key=repr)
        return [plain(item) for item in value] if isinstance(value, tuple | list) else value

    return json.dumps(plain(state), separators=(",", ":"), default=repr)


def fields_from_json(text: str, start: _State, skip: type) -> _State:
    """The inverse of `fields_to_json`. `start` shows what belongs in each field."""

    def rebuild(data: Any, like: Any) -> Any:
        if isinstance(like, enum.Enum):
            return type(like)[data]
        fields = named_fields(like)
        if fields is not None:
            given = {name: it for name, it in fields.items() if not isinstance(it, skip)}
            if set(data) != set(given):
                raise ValueError
            return type(like)(**fields | {name: rebuild(data[name], given[name]) for name in given})
        if isinstance(data, list) and (like is None or isinstance(like, tuple | frozenset)):
            samples = list(like or [None])
            items = [rebuild(it, samples[min(i, len(samples) - 1)]) for i, it in enumerate(data)]
            return frozenset(items) if isinstance(like, frozenset) else tuple(items)
        if like is None or data is None or type(data) is type(like):
            return data
        raise ValueError

    try:
        state: _State = rebuild(json.loads(text), start)
        hash(state)
    except (ValueError, TypeError, KeyError, RecursionError):
        example = fields_to_json(start, skip)
        raise InputError(f"the position must be written like {example}") from None
    return state
