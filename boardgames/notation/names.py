"""The names of a game's classes and constants, which are all that a position's text can refer to.

A constant is named as the game's code reaches it, such as `EMPTY` or `PIECES['k']`. So its name is
the same in every process, and looking a name up imports and runs nothing.
"""

import enum
import functools
import types
from collections.abc import Iterable, Iterator
from typing import Any

from boardgames.inspection.constants import globals_named_in
from boardgames.inspection.frames import is_author_module
from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import SCALARS, Kind, structure_of

_MAX_OBJECTS = 200_000
_WRAPPERS = (property, staticmethod, classmethod, functools.cached_property, types.MethodType)
_CACHED_FUNCTION = type(functools.cache(len))


class Names:
    def __init__(self, roots: Iterable[tuple[str, object]], state_class: type) -> None:
        """Names all that the `roots` lead to, but for states, which a game may change."""
        self._values: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        self._constants: dict[type, list[object]] = {}
        queue, reached = list(roots), dict[int, object]()
        for name, value in queue:
            if id(value) in reached or type(value) is state_class or len(reached) > _MAX_OBJECTS:
                continue
            reached[id(value)] = value
            if isinstance(value, type):
                name = value.__name__
            if name and _has_identity(value):
                self._add(name, value)
            queue += (part for part in _references(name, value) if type(part[1]) not in SCALARS)

    def get(self, name: str) -> Any:
        """The class or constant of that name, or None."""
        return self._values.get(name)

    def name_of(self, value: object) -> str | None:
        return self._names.get(id(value))

    def constants_of(self, cls: type) -> list[object]:
        return self._constants.get(cls, [])

    def _add(self, wanted: str, value: object) -> None:
        name, count = wanted, 1
        while name in self._values:
            name = f"{wanted}#{(count := count + 1)}"
        self._values[name], self._names[id(value)] = value, name
        self._constants.setdefault(type(value), []).append(value)


def _has_identity(value: object) -> bool:
    if isinstance(value, enum.Enum | types.ModuleType | types.CodeType):
        return False
    if isinstance(value, tuple):
        return type(value) is not tuple
    is_array = hasattr(type(value), "ndim")
    return not is_array and structure_of(value).kind in (Kind.OBJECT, Kind.OPAQUE, Kind.DEFINITION)


def _references(name: str, value: Any) -> Iterator[tuple[str, object]]:
    """What the value leads to, in a fixed order. A part with no lasting name has an empty one."""
    cls: type = type(value)
    if isinstance(value, type):
        if is_author_module(value.__module__):
            yield from (("", base) for base in value.__bases__)
            members = sorted(vars(value).items())
            yield from ((f"{name}.{key}", part) for key, part in members if _is_authors(key, part))
    elif isinstance(value, types.FunctionType):
        if is_author_module(str(value.__globals__.get("__name__"))):
            yield from _named_in(name, value)
    elif isinstance(value, _CACHED_FUNCTION):
        yield f"{name}.__wrapped__", value.__wrapped__
    elif isinstance(value, _WRAPPERS):
        keys = (key for key in ("fget", "func", "__func__") if hasattr(value, key))
        yield from ((f"{name}.{key}", getattr(value, key)) for key in keys)
    elif (
        is_author_module(cls.__module__)
        or is_game(value)
        or isinstance(value, tuple | list | set | frozenset | dict | types.SimpleNamespace)
    ):
        yield "", cls
        kind, items, attributes = structure_of(value)
        if kind is Kind.SEQUENCE:
            yield from ((name and f"{name}[{index}]", item) for index, item in enumerate(items))
        elif kind is Kind.MAPPING:
            for key, item in items:
                text = _key_text(key)
                yield from (("", key), (name and text and f"{name}[{text}]", item))
        elif kind is Kind.SET:  # Its order differs between processes, so only classes are taken.
            yield from (("", kind) for kind in sorted(set(map(type, items)), key=repr))
        yield from ((name and f"{name}.{key}", part) for key, part in attributes.items())


def _is_authors(key: str, member: object) -> bool:
    """Whether a class's member is a method or an attribute, and not Python's own bookkeeping."""
    is_special = key.startswith("_") and key.endswith("_")
    return isinstance(member, types.FunctionType | staticmethod) or not is_special


def _key_text(key: object) -> str:
    """A dict's key as it is written in code. It is empty for a key that code cannot spell."""
    if isinstance(key, enum.Enum):
        return f"{type(key).__name__}.{key.name}"
    if type(key) is tuple:
        parts = list(map(_key_text, key))
        return f"({','.join(parts)})" if all(parts) else ""
    return repr(key) if type(key) in SCALARS else ""


def _named_in(name: str, function: types.FunctionType) -> Iterator[tuple[str, object]]:
    """The variables that a function uses, also within the author's modules, and its defaults."""
    yield from globals_named_in(function)
    _, defaults, keyword_defaults, *cells = structure_of(function).items
    for variable, cell in zip(function.__code__.co_freevars, cells, strict=True):
        yield from ((variable, value) for value in cell)
    yield f"{name}.defaults", (defaults, keyword_defaults)
