"""What Python generates for dataclasses, NamedTuples and enums, and copying and freezing."""

import collections
import copy
import dataclasses
import enum
import operator
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import questions
from boardgames.compiler.classes import has_own_equality, is_foreign
from boardgames.compiler.hashing import compared_names
from boardgames.compiler.library.intrinsics import (
    UNBOUND,
    address,
    call_special,
    duplicate,
    freeze,
    give_up,
    is_exactly,
    is_frozen,
    is_immutable,
    refuse,
)
from boardgames.compiler.library.registry import implements, replaces
from boardgames.compiler.library.tuples import each_field
from boardgames.compiler.primitives import (
    attributes,
    kept_apart,
    of_class,
    parts,
    tabulated,
)

OF_TUPLES = ("_replace", "_asdict")


def fields_named(record: Any, names: Any) -> Any:
    row: Any = ()
    for name in each_field(names):
        row += (getattr(record, name),)
    return row


def _comparing(test: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if not is_exactly(other, type(self)):
            return NotImplemented
        names = of_class(compared_names, self)
        return test(fields_named(self, names), fields_named(other, names))

    return compare


def replaced(self: Any, /, **changes: Any) -> Any:
    """`_replace`, which `infer.meanings` gives its meaning."""


def _as_dict(self: Any) -> Any:
    return dict(zip(self._fields, self, strict=True))


def _refuse_change(self: Any, name: str, value: Any) -> None:
    give_up("a frozen dataclass is changed")


GENERATED = {
    **{f"__{it}__": _comparing(getattr(operator, it)) for it in ("eq", "lt", "le", "gt", "ge")},
    **{"_replace": replaced, "_asdict": _as_dict, "__setattr__": _refuse_change},
}


def require_keys_among(changes: Any, names: Any) -> None:
    if not all(key in names for key in changes):
        give_up("this key names no field to replace")


def from_items(cls: Any, items: Any) -> Any:
    row = tuple(items)
    if len(row) != len(cls._fields):
        raise TypeError("the wrong number of fields")
    return cls(*row)


@replaces(dataclasses.astuple)
def astuple(record: Any) -> Any:
    row: Any = ()
    for _, value in attributes(record):
        if not (value is None or isinstance(value, int | float | str | enum.Enum)):
            refuse("astuple() can be compiled only for fields of numbers and text")
        row += (value,)
    return row


def member_with_value(cls: Any, value: Any) -> Any:
    if isinstance(value, cls):
        return value
    found = tabulated(questions.members_by_value, cls).get(value, UNBOUND)
    if found is not UNBOUND:
        return found
    if tabulated(questions.makes_up_members, cls):
        give_up("no member of the enum has this value")
    raise ValueError("no member of the enum has this value")


@implements(enum.EnumType)
class EnumClass:
    def __iter__(self) -> Iterator[Any]:
        return iter(tabulated(tuple, self))

    def __reversed__(self) -> Any:
        return reversed(tabulated(tuple, self))

    def __len__(self) -> int:
        return len(tabulated(tuple, self))

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, name: str) -> Any:
        return tabulated(questions.members_by_name, self)[name]


@implements(enum.Flag, enum.IntFlag)
class Flag:
    def _combined(self: Any, other: Any, combine: Any) -> Any:
        if isinstance(other, type(self)):
            return type(self)(combine(self.value, other.value))
        if isinstance(self, int) and isinstance(other, int):
            return type(self)(combine(int(self), int(other)))
        return NotImplemented

    def __or__(self, other: Any) -> Any:
        return Flag._combined(self, other, operator.or_)

    def __and__(self, other: Any) -> Any:
        return Flag._combined(self, other, operator.and_)

    def __xor__(self, other: Any) -> Any:
        return Flag._combined(self, other, operator.xor)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> Any:
        return tabulated(operator.invert, self)

    def __bool__(self: Any) -> bool:
        return bool(self.value)

    def __iter__(self) -> Iterator[Any]:
        return iter(tabulated(tuple, self))

    def __len__(self) -> int:
        return tabulated(len, self)

    def __contains__(self: Any, other: Any) -> Any:
        if not isinstance(other, type(self)):
            raise TypeError("a flag of another class")
        return other.value & self.value == other.value


def cached_attribute(function: Any, owner: Any) -> Any:
    """Worked out each time, which is the same for an owner that never changes."""
    if not (is_immutable(owner) or of_class(has_own_equality, owner)):
        refuse("a cached_property of an object that may change cannot be compiled; use property")
    return frozen(function(owner))


def frozen(value: Any) -> Any:
    """Python would hand out the same object again, so a change to it must be left to Python."""
    if not is_immutable(value):
        _freeze_all(value)
    return value


@kept_apart
def _freeze_all(value: Any) -> None:
    if isinstance(value, Iterator):
        refuse("a generator cannot be cached, as it is used up; return a tuple")
    if not isinstance(value, tuple) and not of_class(questions.is_frozen_dataclass, value):
        if is_frozen(value):
            return
        freeze(value)
    for item in _contents(value):
        frozen(item)


def _contents(value: Any) -> Any:
    if isinstance(value, dict):
        return value.items()
    return (
        parts(value)
        if of_class(is_foreign, value) or isinstance(value, tuple)
        else attributes(value)
    )


@replaces(copy.copy)
def shallow_copy(value: Any) -> Any:
    if hasattr(value, "__copy__") and not of_class(is_foreign, value):
        return call_special(value, "__copy__")
    if is_exactly(value, set):
        return set(list(value))  # noqa: C414
    if isinstance(value, list | bytearray | dict | collections.deque):
        return value.copy()
    return value if _copies_as_itself(value) else duplicate(value)


def _copies_as_itself(value: Any) -> bool:
    return (
        value is None
        or isinstance(value, int | float | str | bytes | range | enum.Enum)
        or is_exactly(value, tuple)
    )


@replaces(copy.deepcopy)
def deep_copy(value: Any) -> Any:
    return _copied(value, set())


@kept_apart
def _copied(value: Any, seen: Any) -> Any:
    if is_exactly(value, tuple) and not is_immutable(value):
        return tuple(_copied(item, seen) for item in value)
    if _copies_as_itself(value):
        return value
    if isinstance(value, tuple) and is_immutable(value):
        return value._replace()  # type: ignore[attr-defined]
    if not is_exactly(value, list, dict, set):
        refuse("deepcopy() can be compiled only for lists, dicts, sets and tuples; copy by hand")
    if address(value) in seen:
        give_up("deepcopy() of something that holds one list twice")
    seen.add(address(value))
    if isinstance(value, dict):
        return {key: _copied(item, seen) for key, item in value.items()}
    return [_copied(item, seen) for item in value] if isinstance(value, list) else copy.copy(value)
