"""A hash that two values share exactly when they are equal. Compiled code finds repetitions by it.

Compiled code cannot store the positions of a game to compare them, and a user's `__hash__` may give
unequal ones the same number. So this hashes exactly what `==` looks at. Where that is not known,
the search runs interpreted and calls `==` itself.

As for `inspection.value_keys`, an array is equal to the list of its rows, and an object with no
`==` goes by its attributes, unless it is a constant.
"""

import collections
import enum
from typing import Any, NoReturn

from boardgames.compiler import primitives
from boardgames.compiler.hashes import constant_names
from boardgames.compiler.hashes.constant_names import constant_name, known_name, stable_hash
from boardgames.compiler.hashes.positions import (
    AGAIN,
    FLOAT,
    NONE,
    add_int,
    add_tag,
    add_text,
    attribute_tag,
)
from boardgames.compiler.intrinsics import address, compile_error, deopt, is_object
from boardgames.compiler.primitives import class_query, elements, mix, outlined, wrap
from boardgames.compiler.reflection import classes
from boardgames.compiler.reflection.equality_source import Comparison, comparison_of
from boardgames.inspection.structure import native_base

_SET, _MAPPING, _LIST = stable_hash("set"), stable_hash("mapping"), stable_hash("list")
_SEQUENCE_TAGS = {
    tuple.__eq__: stable_hash("tuple"),
    list.__eq__: _LIST,
    bytes.__eq__: stable_hash("bytes"),
    bytearray.__eq__: stable_hash("bytes"),
    collections.deque.__eq__: stable_hash("deque"),
    range.__eq__: stable_hash("range"),
}
_BUILT_IN = {cls.__eq__ for cls in (int, float, str, set, frozenset, dict, collections.Counter)}
_BY_IDENTITY = (
    "with repetitions, an object that only its identity tells from others needs an __eq__ or must "
    "be a constant"
)


class NoEqualityHashError(Exception):
    """This value has no equality hash, since what its `==` compares is not known."""


def equality_hash(seed: int, value: Any) -> int:
    return _add(seed, value, [])


def _add(seed: int, value: Any, path: list[int]) -> int:
    """`path` has the addresses of the objects with no `==` that the value lies within."""
    if value is None:
        return add_tag(seed, NONE)
    if isinstance(value, int) and class_query(_has_built_in_equality, value):
        return add_int(seed, int(value))
    return _add_compound(seed, value, path)


@outlined
def _add_compound(seed: int, value: Any, path: list[int]) -> int:
    if class_query(_has_built_in_equality, value):
        return _add_built_in(seed, value, path)
    if class_query(classes.is_numpy_scalar, value):
        return _add(seed, value.item(), path)
    if class_query(classes.is_array, value):
        for row in value:
            seed = _add(seed, row, path)
        return add_tag(seed, wrap(_LIST + len(value)))
    if tag := class_query(_sequence_tag, value):
        for item in elements(value):
            seed, tag = _add(seed, item, path), wrap(tag + 1)
        return add_tag(seed, tag)
    if class_query(classes.compares_by_identity, value):
        return _add_object(seed, value, path)
    comparison = class_query(_comparison, value)
    if not isinstance(comparison, Comparison):
        _reject_equality()
    for name in elements(comparison.attributes):
        seed = _add(seed, getattr(value, name), path)
    for name in elements(comparison.calls):
        seed = _add(seed, getattr(value, name)(), path)
    for name in elements(comparison.arrays):
        if not class_query(classes.is_array, array := getattr(value, name)):
            _reject_equality()
        seed = _add(seed, array, path)
    for name in elements(comparison.buffers):
        seed = _add(seed, getattr(value, name).tobytes(), path)
    return add_tag(seed, class_query(_comparison_tag, value))


def _add_built_in(seed: int, value: Any, path: list[int]) -> int:
    if isinstance(value, str):
        return add_text(seed, value.value if isinstance(value, enum.Enum) else value)
    if isinstance(value, float):
        if value.is_integer():
            return add_int(seed, int(value))
        return add_tag(mix(seed ^ primitives.float_bits(value)), FLOAT)
    total, seed = 0, add_tag(seed, _SET)  # under a seed of 0, a member 0 would add nothing
    if isinstance(value, dict):
        for key, item in value.items():
            if not (isinstance(value, collections.Counter) and item == 0):
                total = wrap(total + _add(_add(seed, key, path), item, path))
        return add_tag(mix(seed ^ total), _MAPPING)
    for member in elements(value):
        total = wrap(total + _add(seed, member, path))
    return add_tag(mix(seed ^ total), _SET)


def _add_object(seed: int, value: Any, path: list[int]) -> int:
    """Hashes an object with no `==`. A state goes by its data, even if a global holds it."""
    if primitives.running_compiled():
        if not is_object(value):
            return add_tag(seed, primitives.precomputed(constant_name, value))
        if not class_query(_goes_by_attributes, value):
            compile_error(_BY_IDENTITY)
        place = address(value)
    else:
        if not classes.is_state_class(type(value)) and (name := known_name(value)):
            return add_tag(seed, name)
        if not _goes_by_attributes(type(value)):
            raise NoEqualityHashError
        place = id(value)
    for depth, outer in enumerate(path):
        if outer == place:
            return add_tag(seed, wrap(AGAIN + depth))
    path.append(place)
    tag, may_be_marker = (
        class_query(constant_name, value),
        class_query(constant_names.may_be_sentinel, value),
    )
    for attribute, part in primitives.attributes(value):
        seed, may_be_marker = _add(seed, part, path), False
        tag = wrap(tag + primitives.precomputed(attribute_tag, attribute))
    path.pop()
    if may_be_marker:
        if primitives.running_compiled():
            deopt(_BY_IDENTITY)
        raise NoEqualityHashError
    return add_tag(seed, tag)


def _goes_by_attributes(cls: type) -> bool:
    """Whether attributes are all that its instances hold, and none is a constant with no name."""
    is_plain = native_base(cls) is object and not classes.is_stdlib(cls)
    return is_plain and not constant_names.may_be_unnamed_constant(cls)


def _reject_equality() -> NoReturn:
    if primitives.running_compiled():
        compile_error(
            "with repetitions, an __eq__ must only compare attributes, as in "
            "`(self.board, self.player) == (other.board, other.player)`"
        )
    raise NoEqualityHashError


def _has_built_in_equality(cls: type) -> bool:
    return classes.static_member(cls, "__eq__") in _BUILT_IN


def _sequence_tag(cls: type) -> int:
    """The tag of a class that compares as a built-in sequence does, and 0 for any other."""
    return _SEQUENCE_TAGS.get(classes.static_member(cls, "__eq__"), 0)


def _comparison(cls: type) -> Comparison | None:
    if classes.is_generated(cls.__eq__):
        fields = classes.fields_read(cls.__eq__)
        return Comparison(fields, calls=(), tests_class=True, same_class=True)
    return comparison_of(cls.__eq__)


def _comparison_tag(cls: type) -> int:
    """A tag that is shared by the classes whose instances may be equal to one another."""
    comparison = _comparison(cls)
    assert comparison is not None
    if comparison.tests_class:
        return constant_name(cls if comparison.same_class else classes.holder_of(cls, "__eq__"))
    return stable_hash(comparison.attributes, comparison.calls)
