"""New arrays: of a shape, from nested lists, and as copies."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.layout import (
    allocated,
    converted,
    fixed,
    indexes,
    integer,
    is_array,
    is_number,
    is_sequence,
    layer,
    plain_at,
    position,
    require_numeric,
    tabulated,
)
from boardgames.compiler.library.containers.tuples import count_up, snapshot
from boardgames.compiler.library.registry import REPLACEMENTS, replaces
from boardgames.compiler.primitives import class_query, elements, outlined, precomputed
from boardgames.compiler.reflection import numpy_queries

_Function = TypeVar("_Function", bound=Callable[..., Any])
_RAGGED = "an array is made of rows that differ in length or in depth"


def scalar_class(dtype: Any, default: Any = np.float64) -> Any:
    if dtype is None:
        return default
    if not op.is_known(dtype):
        op.compile_error("a dtype must be known while compiling; write it out")
    return precomputed(numpy_queries.scalar_class, dtype)


def promoted(one: Any, other: Any) -> Any:
    return op.constant_call(numpy_queries.promoted, one, other)


def shape_from(shape: Any) -> Any:
    """A shape as users give it: one int, or a tuple of them."""
    if not is_sequence(shape):
        return (integer(shape),)
    if not (op.is_fixed(shape) or op.is_known(shape)):
        op.compile_error("a shape must be a tuple that is written out, as in (rows, columns)")
    return fixed(len(shape), lambda axis: integer(shape[axis]))


def as_array(value: Any) -> Any:
    return value if is_array(value) else _from_nested(value, None)


@replaces(np.asarray, np.asanyarray)
def asarray(a: Any, dtype: Any = None) -> Any:
    def convert(value: Any) -> Any:
        if is_array(value) and scalar_class(dtype, value.scalar) is value.scalar:
            return value
        return array(value, dtype)

    return op.dispatch(convert, a)


def takes_array(*originals: Any) -> Callable[[_Function], _Function]:
    """Like `replaces`, for a function whose first argument is to be an array of a single type."""

    def register(function: _Function) -> _Function:
        def replacement(value: Any, /, *arguments: Any, **keywords: Any) -> Any:
            return op.dispatch(lambda x: function(x, *arguments, **keywords), asarray(value))

        REPLACEMENTS.update(dict.fromkeys(originals, replacement))
        return function

    return register


@replaces(np.array)
def array(object: Any, dtype: Any = None, *, copy: bool = True) -> Any:
    def convert(value: Any) -> Any:
        if is_array(value):
            return copied(value, scalar_class(dtype, value.scalar), value.same_layout)
        return _from_nested(value, scalar_class(dtype, None))

    if copy is not True:
        op.compile_error("array() can be compiled only to make a copy; use asarray()")
    return op.dispatch(convert, object)


@takes_array(np.copy)
def copy(array: Any, order: str = "K") -> Any:
    if order not in ("C", "K"):
        op.compile_error("a copy can be compiled only in C's order; leave the order out")
    return copied(array, array.scalar, order == "C" or array.same_layout)


@outlined
def copied(source: Any, scalar: Any, same_layout: bool) -> Any:
    return tabulated(scalar, source.shape, lambda index: plain_at(source, index), same_layout)


@outlined
def _from_nested(value: Any, scalar: Any) -> Any:
    def build(cls: Any) -> Any:
        shape = _nested_shape(value, scalar is not None)
        if not op.is_fixed(shape):
            op.compile_error("an array cannot be made of items that may be numbers or lists")
        result = allocated(cls, shape)
        _fill(result, value)
        return result

    return op.dispatch(build, _common_class(value) if scalar is None else scalar)


def _first_item(items: Any) -> Any:
    if len(items) == 0:
        op.deopt(
            "an array is made of an empty list, which shows neither its dtype nor its rows; give "
            "the dtype, or test for that case first"
        )
    return items[0]


def _common_class(value: Any) -> Any:
    """The scalar class that holds all the numbers in the value."""

    def of_member(member: Any) -> Any:
        if is_array(member):
            return member.scalar
        if is_sequence(member):
            scalar = _common_class(_first_item(member))
            for item in elements(member):
                scalar = promoted(scalar, _common_class(item))
            return scalar
        require_numeric(scalar := class_query(numpy_queries.scalar_class_of, member))
        return scalar

    return op.dispatch(of_member, value)


def _nested_shape(value: Any, may_be_empty: bool) -> Any:
    def of_member(member: Any) -> Any:
        if is_array(member):
            return member.shape
        if not is_sequence(member):
            if not is_number(member):
                op.compile_error("an array can be made only of numbers in lists and tuples")
            return ()
        if isinstance(member, range) or (may_be_empty and op.holds_numbers(snapshot(member))):
            return (len(member),)
        return (len(member), *_nested_shape(_first_item(member), may_be_empty))

    return op.dispatch(of_member, value)


def _fill(target: Any, value: Any) -> None:
    def with_member(member: Any) -> None:
        if is_sequence(member):
            if not target.shape or len(member) != target.shape[0]:
                op.deopt(_RAGGED)
            for index in count_up(len(member)):
                _fill(layer(target, 0, index), member[index])
            return
        if (member.shape if is_array(member) else ()) != target.shape:
            op.deopt(_RAGGED)
        for index in indexes(target.shape):
            number = plain_at(member, index) if is_array(member) else member
            stored = converted(target.scalar, number, is_array(member))
            target.memory.store[position(target, index)] = stored

    op.dispatch(with_member, value)


@replaces(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    scalar = _common_class(fill_value) if dtype is None else scalar_class(dtype)
    return op.dispatch(_filled, scalar, shape_from(shape), fill_value, True)


@outlined
def _filled(scalar: Any, shape: Any, value: Any, same_layout: bool) -> Any:
    number = converted(scalar, value)
    return tabulated(scalar, shape, lambda _: number, same_layout)


@replaces(np.zeros, np.empty)
def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0, scalar_class(dtype))


@replaces(np.ones)
def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1, scalar_class(dtype))


@takes_array(np.full_like)
def full_like(array: Any, fill_value: Any, dtype: Any = None) -> Any:
    return _filled(scalar_class(dtype, array.scalar), array.shape, fill_value, array.same_layout)


@takes_array(np.zeros_like, np.empty_like)
def zeros_like(array: Any, dtype: Any = None) -> Any:
    return full_like(array, 0, dtype)


@takes_array(np.ones_like)
def ones_like(array: Any, dtype: Any = None) -> Any:
    return full_like(array, 1, dtype)


@replaces(np.arange)
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    bounds = (0, start, step) if stop is None else (start, stop, step)
    for bound in elements(bounds):
        if not op.is_exactly(bound, int, np.int64):
            op.compile_error("arange() can be compiled only for plain ints; use int() of them")
    scalar = scalar_class(dtype, np.int64)
    if step == 0 or scalar is np.bool_:
        op.deopt("arange() of bools, or with a step of 0")
    return _from_nested(range(*bounds), scalar)


@replaces(np.eye)
def eye(N: Any, M: Any = None, k: Any = 0, dtype: Any = None) -> Any:
    shape = shape_from((N, N if M is None else M))
    return tabulated(scalar_class(dtype), shape, lambda index: index[1] - index[0] == integer(k))


@replaces(np.identity)
def identity(n: Any, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)
