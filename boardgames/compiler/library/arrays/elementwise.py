"""Operators and ufuncs. Each applies the operator of numpy's scalars to the items of arrays."""

import enum
import operator
from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.creation import as_array, asarray, promoted, takes_array
from boardgames.compiler.library.arrays.indexing import assign, require_writable
from boardgames.compiler.library.arrays.layout import (
    boxed,
    broadcast,
    broadcast_shape,
    converted,
    is_array,
    is_float,
    is_number,
    is_sequence,
    item_at,
    plain_at,
    plain_items,
    require_numeric,
    scalar_if_no_axes,
    tabulated,
)
from boardgames.compiler.library.arrays.reductions import TWO_ZEROS, all_, nonzero
from boardgames.compiler.library.registry import REPLACEMENTS, replaces
from boardgames.compiler.primitives import class_query, float_bits, outlined
from boardgames.compiler.reflection import classes, numpy_queries


def _operand(value: Any) -> Any:
    """An array or a number. A Python number stays one, since it takes on the other side's type."""
    if is_number(value) and not isinstance(value, enum.Enum):
        return value
    if is_number(value) and class_query(numpy_queries.is_weak, value):
        return op.plain_value(value)
    operand = as_array(value)
    require_numeric(operand.scalar)
    return operand


def _is_plain(value: Any) -> Any:
    return op.is_exactly(value, int, bool, float)


def _shape(operand: Any) -> Any:
    return operand.shape if is_array(operand) else ()


def _spread(operand: Any, shape: Any) -> Any:
    return broadcast(operand, shape) if is_array(operand) else operand


def _at(operand: Any, index: Any) -> Any:
    return item_at(operand, index) if is_array(operand) else operand


def _sample(operand: Any) -> Any:
    """A number that shows the type of a result, even if the array is empty."""
    return boxed(operand.scalar, converted(operand.scalar, 1)) if is_array(operand) else operand


def _has_same_layout(operand: Any) -> bool:
    return not is_array(operand) or operand.same_layout


def unary(function: Any, value: Any) -> Any:
    return op.dispatch(_map, function, asarray(value))


@outlined
def _map(function: Any, array: Any) -> Any:
    require_numeric(array.scalar)
    scalar = type(function(_sample(array)))
    return scalar_if_no_axes(
        tabulated(scalar, array.shape, lambda at: function(item_at(array, at)), array.same_layout)
    )


def binary(function: Any, left: Any, right: Any) -> Any:
    def with_members(ours: Any, theirs: Any) -> Any:
        one, other = _operand(ours), _operand(theirs)
        first = as_array(one) if _is_plain(one) and _is_plain(other) else one
        return op.dispatch(_combine, function, first, other)

    return op.dispatch(with_members, left, right)


@outlined
def _combine(function: Any, left: Any, right: Any) -> Any:
    shape = broadcast_shape(_shape(left), _shape(right))
    ours, theirs = _spread(left, shape), _spread(right, shape)
    scalar = type(function(_sample(left), _sample(right)))
    same_layout = _has_same_layout(left) and _has_same_layout(right)
    return scalar_if_no_axes(
        tabulated(scalar, shape, lambda at: function(_at(ours, at), _at(theirs, at)), same_layout)
    )


def compared(test: Any, array: Any, other: Any) -> Any:
    """`==` or `!=`. No number equals None, a string or a member of a plain enum."""

    def with_member(member: Any) -> Any:
        is_token = isinstance(member, enum.Enum) and class_query(
            classes.compares_by_identity, member
        )
        if not (is_token or member is None or isinstance(member, str)):
            return binary(test, array, member)
        require_numeric(array.scalar)
        unequal = test is operator.ne
        return scalar_if_no_axes(
            tabulated(np.bool_, array.shape, lambda _: unequal, array.same_layout)
        )

    return op.dispatch(with_member, other)


def in_place(function: Any, array: Any, other: Any) -> Any:
    def store(result: Any) -> None:
        if not op.constant_call(numpy_queries.can_assign_in_place, result.scalar, array.scalar):
            op.deopt("UFuncTypeError: the result does not fit the array's dtype")
        if result.shape != array.shape:
            raise ValueError("the result does not fit the array's shape")
        assign(array, result)

    require_writable(array)
    op.dispatch(store, asarray(binary(function, array, other)))
    return array


def power(base: Any, exponent: Any) -> Any:
    """numpy has shortcuts and vector code for powers, whose results only ints are sure to share."""
    result = base**exponent
    if not isinstance(result, np.integer) or isinstance(base, np.bool_):
        op.compile_error("a power of an array can be compiled only for ints; multiply instead")
    return result


def _in_common_type(choose: Any) -> Any:
    def function(one: Any, other: Any) -> Any:
        scalar = type(one * other)
        ours, theirs = converted(scalar, one), converted(scalar, other)
        if ours != ours or theirs != theirs:
            op.deopt("an array holds NaN")
        if is_float(scalar) and ours == theirs and float_bits(ours) != float_bits(theirs):
            op.deopt(TWO_ZEROS)
        return boxed(scalar, choose(ours, theirs))

    return function


def _logical(combine: Any) -> Any:
    return lambda one, other: boxed(np.bool_, combine(bool(one), bool(other)))


def _sign(number: Any) -> Any:
    if isinstance(number, np.bool_) or number != number:
        op.deopt("sign() of a bool or of NaN")
    return boxed(type(number), converted(type(number), 1 if number > 0 else -1 if number else 0))


def _unary_ufunc(function: Any) -> Any:
    def ufunc(x: Any, /) -> Any:
        return unary(function, x)

    return ufunc


def _binary_ufunc(function: Any) -> Any:
    def ufunc(x1: Any, x2: Any, /) -> Any:
        return binary(function, x1, x2)

    return ufunc


_UNARY: dict[Any, Any] = {
    np.negative: operator.neg,
    np.absolute: abs,
    np.invert: operator.invert,
    np.sign: _sign,
    np.logical_not: lambda number: boxed(np.bool_, not number),
}
_BINARY: dict[Any, Any] = {
    **{np.add: operator.add, np.subtract: operator.sub, np.multiply: operator.mul},
    **{np.true_divide: operator.truediv, np.floor_divide: operator.floordiv, np.mod: operator.mod},
    **{np.bitwise_and: operator.and_, np.bitwise_or: operator.or_, np.bitwise_xor: operator.xor},
    **{np.left_shift: operator.lshift, np.right_shift: operator.rshift, np.power: power},
    **{np.equal: operator.eq, np.less: operator.lt, np.less_equal: operator.le},
    **{np.not_equal: operator.ne, np.greater: operator.gt, np.greater_equal: operator.ge},
    **{np.minimum: _in_common_type(min), np.maximum: _in_common_type(max)},
    np.logical_and: _logical(operator.and_),
    np.logical_or: _logical(operator.or_),
    np.logical_xor: _logical(operator.xor),
}
REPLACEMENTS.update({ufunc: _unary_ufunc(function) for ufunc, function in _UNARY.items()})
REPLACEMENTS.update({ufunc: _binary_ufunc(function) for ufunc, function in _BINARY.items()})


@takes_array(np.clip)
def clip(array: Any, a_min: Any = None, a_max: Any = None) -> Any:
    if a_min is None or a_max is None:
        return np.minimum(array, a_max) if a_min is None else np.maximum(array, a_min)
    if _is_plain(a_min) and not _is_plain(a_max):  # the Python number takes on the others' type
        array = asarray(array, promoted(array.scalar, asarray(a_max).scalar))
    return np.minimum(np.maximum(array, a_min), a_max)


@replaces(np.where)
def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    if x is None and y is None:
        return nonzero(condition)
    chosen, other = op.dispatch(_operand, x), op.dispatch(_operand, y)
    return op.dispatch(_choose, asarray(condition), chosen, other)


@outlined
def _choose(condition: Any, chosen: Any, other: Any) -> Any:
    require_numeric(condition.scalar)
    shape = broadcast_shape(condition.shape, broadcast_shape(_shape(chosen), _shape(other)))
    tests, ours, theirs = broadcast(condition, shape), _spread(chosen, shape), _spread(other, shape)
    if _is_plain(chosen) and _is_plain(other):
        scalar = promoted(as_array(chosen).scalar, as_array(other).scalar)
    else:
        scalar = type(_sample(chosen) * _sample(other))

    def item(at: Any) -> Any:
        if plain_at(tests, at):
            return converted(scalar, _at(ours, at))
        return converted(scalar, _at(theirs, at))

    same_layout = condition.same_layout and _has_same_layout(chosen) and _has_same_layout(other)
    return tabulated(scalar, shape, item, same_layout)


@replaces(np.array_equal)
def array_equal(a1: Any, a2: Any) -> Any:
    def compare(one: Any, other: Any) -> bool:
        return one.shape == other.shape and bool(all_(binary(operator.eq, one, other)))

    if a1 is None or a2 is None:  # as for the board before the last move, at the start
        return a1 is None and a2 is None
    return op.dispatch(compare, asarray(a1), asarray(a2))


@replaces(np.isin)
def isin(element: Any, test_elements: Any) -> Any:
    def test(items: Any, wanted: Any) -> Any:
        require_numeric(items.scalar)
        require_numeric(wanted.scalar)
        scalar = promoted(items.scalar, wanted.scalar)

        def is_wanted(at: Any) -> bool:
            number = plain_at(items, at)
            if is_float(scalar):
                number = converted(scalar, number)
                return any(converted(scalar, other) == number for other in plain_items(wanted))
            return any(other == number for other in plain_items(wanted))

        return tabulated(np.bool_, items.shape, is_wanted)

    if not (is_array(test_elements) or is_sequence(test_elements) or is_number(test_elements)):
        op.compile_error("isin() takes a list or an array; numpy does not look into a set")
    return op.dispatch(test, asarray(element), asarray(test_elements))
