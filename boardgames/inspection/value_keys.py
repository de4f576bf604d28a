"""Compares and hashes states and moves, whose classes need not define `==` or a hash.

A class with no `==` compares as a dataclass would, and an array compares as a whole.
"""

import dataclasses
import enum
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from boardgames.inspection.constants import constants_of
from boardgames.inspection.frames import is_author_module
from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import SCALARS, Kind, structure_of

_CYCLE = "a reference to an enclosing value"


def same_value(one: object, other: object) -> bool:
    """Like `==`, for two states or two moves."""
    if type(one) in SCALARS and type(other) in SCALARS:
        return one == other
    return one is other or value_key(one) == value_key(other)


def index_of_value(values: Iterable[object], wanted: object) -> int | None:
    """The index of the first of the values that is the `same_value` as `wanted`."""
    key = value_key(wanted)
    return next((index for index, value in enumerate(values) if value_key(value) == key), None)


def value_key(value: object) -> Hashable:
    """A key for a set or dict, which two values share if they are equal.

    It goes by the author's `==` wherever there is one.
    """
    return value if type(value) in SCALARS else _KeyMaker(value, exact=False).key(value)


def data_key(value: object) -> Hashable:
    """Like `value_key`, but it goes by all the data, with each class and the order of each dict."""
    return _KeyMaker(value, exact=True).key(value)


class _KeyMaker:
    def __init__(self, root: object, exact: bool) -> None:
        self._root_class: type = type(root)
        self._exact = exact
        self._path: list[int] = []

    def key(self, value: Any) -> Hashable:
        cls: type = type(value)
        if cls in SCALARS:
            return (cls, value) if self._exact and cls in (bool, float) else value
        if cls is tuple:
            return tuple([self.key(item) for item in value])
        if is_game(value) or isinstance(value, enum.Enum):
            return _ByEquality(value) if is_game(value) else value
        if not self._exact and _has_written_equality(cls):
            return _ByEquality(value)
        if id(value) in self._path:
            return _CYCLE, self._path.index(id(value))
        self._path.append(id(value))
        key = self._key_of_parts(value, cls)
        self._path.pop()
        return key

    def _key_of_parts(self, value: Any, cls: type) -> Hashable:
        kind, items, attributes = structure_of(value)
        if kind in (Kind.DEFINITION, Kind.OPAQUE) or self._has_identity(value, kind, attributes):
            return _ByEquality(value)
        if self._exact:
            keys = map(self.key, items)
            content = frozenset(keys) if kind is Kind.SET else tuple(keys)
            return cls, content, self.key(tuple(attributes.items()))
        if kind is Kind.SCALAR:
            return self.key(items[0])
        if kind is Kind.SET:
            return frozenset(map(self.key, items))
        if kind is Kind.MAPPING:
            pairs = (pair for pair in items if not isinstance(value, Counter) or pair[1])
            return Mapping, frozenset(map(self.key, pairs))
        if kind is Kind.SEQUENCE:
            keys_in_order = self.key(tuple(items))
            return keys_in_order if isinstance(value, tuple) else (list, keys_in_order)
        if dataclasses.is_dataclass(value) and _has_equality(cls):
            compared = (field.name for field in dataclasses.fields(value) if field.compare)
            attributes = {name: getattr(value, name) for name in compared}
        return cls, self.key(tuple(items)), self.key(tuple(attributes.items()))

    def _has_identity(self, value: object, kind: Kind, attributes: dict[str, Any]) -> bool:
        """Whether it has no `==` and is a marker or a constant, which equal data cannot replace."""
        cls: type = type(value)
        if kind is not Kind.OBJECT or _has_equality(cls):
            return False
        return (
            cls is object
            or id(value) in constants_of(self._root_class)
            or (cls is not self._root_class and id(value) in constants_of(cls))
        )


def _has_equality(cls: Any) -> bool:
    return cls.__eq__ is not object.__eq__


def _has_written_equality(cls: type) -> bool:
    """Whether its `==` is the author's, as opposed to Python's or one that a dataclass got."""
    code = getattr(cls.__eq__, "__code__", None)
    is_written = code is not None and not code.co_qualname.startswith("__create_fn__")
    return is_written and is_author_module(cls.__eq__.__module__)


class _ByEquality:
    """A key that calls its value's `==`, even if the value has no hash."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _ByEquality):
            return False
        if self.value is other.value:
            return True
        try:
            return bool(self.value == other.value)
        except (ValueError, AttributeError):  # it compares arrays, or expects its own class
            return not is_game(self.value) and data_key(self.value) == data_key(other.value)

    def __hash__(self) -> int:
        # A hash that is inherited may cover more than the class's own `==` does.
        mro = type(self.value).__mro__
        owner = next(vars(base) for base in mro if "__eq__" in vars(base))
        try:
            return hash(self.value) if owner.get("__hash__") else 0
        except TypeError:
            return 0
