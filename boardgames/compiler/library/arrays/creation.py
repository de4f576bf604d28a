"""New arrays: of a shape, from nested lists, and as copies."""

import operator
from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.layout import (
    allocated,
    converted,
    fixed,
    indexes,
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
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import class_query, outlined, precomputed
from boardgames.compiler.reflection import numpy_queries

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
        return (operator.index(shape),)
    if not op.is_fixed(shape):
        op.compile_error("a shape must be a tuple that is written out, as in (rows, columns)")
    return fixed(len(shape), lambda axis: operator.index(shape[axis]))


def as_array(value: Any) -> Any:
    return value if is_array(value) else _from_nested(value, None)


@replaces(np.asarray, np.asanyarray)
def asarray(a: Any, dtype: Any = None) -> Any:
    def convert(value: Any) -> Any:
        if is_array(value) and scalar_class(dtype, value.scalar) is value.scalar:
            return value
        return array(value, dtype)

    return op.dispatch(convert, a)


@replaces(np.array)
def array(object: Any, dtype: Any = None, *, copy: bool = True) -> Any:
    def convert(value: Any) -> Any:
        if is_array(value):
            return copied(value, scalar_class(dtype, value.scalar), value.same_layout)
        return _from_nested(value, scalar_class(dtype, None))

    return op.dispatch(convert, object) if copy is True else asarray(object, dtype)


@replaces(np.copy)
def copy(a: Any, order: str = "K") -> Any:
    if order not in ("C", "K"):
        op.deopt("an array is copied in Fortran's order")
    return op.dispatch(lambda x: copied(x, x.scalar, order == "C" or x.same_layout), asarray(a))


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
        _fill(result, value, scalar is not None)
        return result

    return op.dispatch(build, _first_class(value) if scalar is None else scalar)


def _first_item(items: Any) -> Any:
    if len(items) == 0:
        op.deopt("an array is made of an empty list, so its type is unknown; give its dtype")
    return items[0]


def _first_class(value: Any) -> Any:
    """The scalar class of the first number. `_fill` checks that it holds the others too."""

    def of_member(member: Any) -> Any:
        if is_array(member):
            return member.scalar
        if is_sequence(member):
            return _first_class(_first_item(member))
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


def _fill(target: Any, value: Any, converts: bool) -> None:
    def with_member(member: Any) -> None:
        if is_sequence(member):
            if not target.shape or len(member) != target.shape[0]:
                op.deopt(_RAGGED)
            for index in count_up(len(member)):
                _fill(layer(target, 0, index), member[index], converts)
            return
        if not converts and promoted(target.scalar, _first_class(member)) is not target.scalar:
            op.deopt("an array is made of numbers of several types; give its dtype")
        if (member.shape if is_array(member) else ()) != target.shape:
            op.deopt(_RAGGED)
        for index in indexes(target.shape):
            number = plain_at(member, index) if is_array(member) else member
            stored = converted(target.scalar, number, is_array(member))
            target.memory.store[position(target, index)] = stored

    op.dispatch(with_member, value)


@replaces(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    scalar = _first_class(fill_value) if dtype is None else scalar_class(dtype)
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


@replaces(np.full_like)
def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    def like(model: Any) -> Any:
        scalar = scalar_class(dtype, model.scalar)
        return _filled(scalar, model.shape, fill_value, model.same_layout)

    return op.dispatch(like, asarray(a))


@replaces(np.zeros_like, np.empty_like)
def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 0, dtype)


@replaces(np.ones_like)
def ones_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 1, dtype)


@replaces(np.arange)
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    for bound in (start, 0 if stop is None else stop, step):
        if not op.is_exactly(bound, int, np.int64):
            op.deopt("arange() of what is not a plain int; use int() of it")
    numbers = range(0, start, step) if stop is None else range(start, stop, step)
    return _from_nested(numbers, scalar_class(dtype, np.int64))


@replaces(np.eye)
def eye(N: Any, M: Any = None, k: Any = 0, dtype: Any = None) -> Any:
    shape = shape_from((N, N if M is None else M))
    return tabulated(scalar_class(dtype), shape, lambda index: index[1] - index[0] == k)


@replaces(np.identity)
def identity(n: Any, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)
