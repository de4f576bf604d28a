"""The methods that Python generates for dataclasses, NamedTuples and enums."""

import dataclasses
import enum
import operator
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers.tuples import each_field
from boardgames.compiler.library.registry import implements, replaces
from boardgames.compiler.primitives import class_query, precomputed
from boardgames.compiler.reflection import queries
from boardgames.compiler.reflection.classes import UNBOUND


def fields_named(record: Any, names: Any) -> Any:
    row: Any = ()
    for name in each_field(names):
        row += (getattr(record, name),)
    return row


def compare_fields(test: Any, names: Any, record: Any, other: Any) -> Any:
    """A comparison that `dataclasses` generated."""
    if not op.is_exactly(other, type(record)):
        return NotImplemented
    return test(fields_named(record, names), fields_named(other, names))


def hash_fields(names: Any, record: Any) -> int:
    return hash(fields_named(record, names))


def named_tuple_replace(self: Any, /, **changes: Any) -> Any:
    """Stands for `_replace`, for which `infer.primitive_ops` generates the IR."""


def _as_dict(self: Any) -> Any:
    return dict(zip(self._fields, self, strict=True))


NAMED_TUPLE_METHODS = {"_replace": named_tuple_replace, "_asdict": _as_dict}


def require_keys_among(changes: Any, names: Any) -> None:
    if not all(key in names for key in changes):
        op.deopt("this key names no field to replace")


def named_tuple_make(cls: Any, items: Any) -> Any:
    row = tuple(items)
    if len(row) != len(cls._fields):
        raise TypeError("the wrong number of fields")
    return op.new_record(cls, row)


@replaces(dataclasses.astuple)
def astuple(record: Any) -> Any:
    if not hasattr(record, "__dataclass_fields__"):
        raise TypeError("astuple() of what is no dataclass")
    row = fields_named(record, class_query(queries.field_names, record))
    for value in each_field(row):
        if not (value is None or isinstance(value, int | float | str | enum.Enum)):
            op.compile_error("astuple() can be compiled only for fields of numbers and text")
    return row


def member_with_value(cls: Any, value: Any) -> Any:
    if isinstance(value, cls):
        return value
    member = precomputed(queries.members_by_value, cls).get(value, UNBOUND)
    if member is not UNBOUND:
        return member
    if precomputed(queries.has_own_missing, cls):
        op.deopt("no member of the enum has this value")
    raise ValueError("no member of the enum has this value")


@implements(enum.EnumType)
class EnumClass:
    def __iter__(self) -> Iterator[Any]:
        return iter(precomputed(tuple, self))

    def __reversed__(self) -> Any:
        return reversed(precomputed(tuple, self))

    def __len__(self) -> int:
        return len(precomputed(tuple, self))

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, name: str) -> Any:
        return precomputed(queries.members_by_name, self)[name]


@implements(enum.Flag, enum.IntFlag)
class Flag:
    def _combined(self: Any, other: Any, combine: Any) -> Any:
        if isinstance(other, type(self)):
            return type(self)(combine(self._value_, other._value_))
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
        return precomputed(operator.invert, self)

    def __bool__(self: Any) -> bool:
        return bool(self._value_)

    def __iter__(self) -> Iterator[Any]:
        return iter(precomputed(tuple, self))

    def __len__(self) -> int:
        return precomputed(len, self)

    def __contains__(self: Any, other: Any) -> Any:
        if not isinstance(other, type(self)):
            raise TypeError("a flag of another class")
        return other._value_ & self._value_ == other._value_
