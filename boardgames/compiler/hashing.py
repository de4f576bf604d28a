"""Where a key goes in a set or dict. This runs compiled, and in Python to lay out constants."""

import dataclasses
import enum
from collections.abc import Iterator
from typing import Any

from boardgames.compiler.classes import declared_fields, has_own_equality, is_numpy_scalar
from boardgames.compiler.primitives import (
    float_bits,
    mix,
    of_class,
    outlined,
    parts,
    tabulated,
    wrap,
)

EMPTY, DELETED, FILLED = 0, 1, 64
"""A set has a mark for each slot. That of a filled one also has six bits of the key's hash."""
_RUN = 9


def mark_of(code: int) -> int:
    return FILLED | (code >> 20) & (FILLED - 1)


def probes(code: int, mask: int) -> Iterator[int]:
    """The slots that CPython's sets try for a hash, without end."""
    rest = code & 0xFFFFFFFFFFFFFFFF
    at = first = code & mask
    while True:
        yield at
        if at < first + _RUN <= mask:
            at += 1
        else:
            rest >>= 5
            at = first = (first * 5 + 1 + rest) & mask


def scattered(key: Any) -> int:
    """A hash for tables whose order nobody sees. Keys that are equal agree in it."""
    return wrap(_summary(key) * -0x61C8864680B583EB) >> 32 & 0xFFFFFFFF


@outlined
def _summary(key: Any) -> int:
    if of_class(is_unhashable, key):
        raise TypeError("a list, set or dict is used as a key")
    if of_class(has_own_equality, key):
        return hash(key)
    if isinstance(key, int):
        return wrap(key)
    if of_class(is_numpy_scalar, key):
        return _summary(key.item())
    if isinstance(key, float):
        return wrap(int(key)) if key.is_integer() else float_bits(key)
    code = 0
    if isinstance(key, str):
        for character in key:
            code = wrap(code * 0x3F1 + ord(character))
    elif isinstance(key, tuple | bytes):
        for item in parts(key):
            code = wrap(code * 0x3F1 + _summary(item))
    elif isinstance(key, frozenset):
        for item in parts(key):
            code = wrap(code + mix(_summary(item)))
    elif isinstance(key, enum.Enum):
        code = tabulated(_member_code, key)
    elif of_class(_compares_fields, key):
        for name in parts(of_class(compared_names, key)):
            code = wrap(code * 0x3F1 + _summary(getattr(key, name)))
    return code


def _member_code(member: enum.Enum) -> int:
    return _summary(member.name or member.value)


def is_unhashable(cls: type) -> bool:
    return vars(next(it for it in cls.__mro__ if "__hash__" in vars(it)))["__hash__"] is None


def _compares_fields(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) and cls.__eq__ is not object.__eq__


def compared_names(cls: type) -> tuple[str, ...]:
    return tuple(it.name for it in declared_fields(cls) if it.compared)


def has_uncompared_fields(cls: type) -> bool:
    return _compares_fields(cls) and not all(it.compared for it in declared_fields(cls))
