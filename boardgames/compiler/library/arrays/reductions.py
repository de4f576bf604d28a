"""Functions that read whole arrays or their lines: tests, sums, extremes, searches and sorting."""

import math
from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.creation import array as new_array
from boardgames.compiler.library.arrays.creation import asarray, promoted
from boardgames.compiler.library.arrays.layout import (
    allocated,
    boxed,
    checked_axis,
    converted,
    fixed,
    indexes,
    inserted,
    is_array,
    is_float,
    layer,
    plain_at,
    plain_items,
    position,
    require_numeric,
    scalar_if_no_axes,
    section,
    size_of,
    tabulated,
    view_of,
    without,
)
from boardgames.compiler.library.containers.tuples import count_up
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import float_bits, outlined, precomputed, wrap
from boardgames.compiler.reflection import numpy_queries

TWO_ZEROS = (
    "numpy may choose either of 0.0 and -0.0 here; use an array of ints, or add 0.0 to it first"
)
_FRACTION = 256
"""Small floats that are multiples of one over this have exact products, and those exact sums."""
_INEXACT = (
    "the result depends on the order in which numpy adds these floats; use whole numbers, or "
    "Python's sum()"
)


def line_at(array: Any, axis: int, index: Any) -> Any:
    """The line along an axis, at an index of the other axes."""
    start = position(layer(array, axis, 0), index)
    return view_of(array, start, (array.shape[axis],), (array.steps[axis],))


def _reduce(array: Any, axis: Any, fold: Any, result_class: Any) -> Any:
    """Applies `fold`, which gives a Python number, to the whole array or to each line."""
    return op.dispatch(_reduced, array, axis, fold, result_class)


@outlined
def _reduced(array: Any, axis: Any, fold: Any, result_class: Any) -> Any:
    require_numeric(array.scalar)
    scalar = result_class(array.scalar)
    if axis is None:
        return boxed(scalar, converted(scalar, fold(array), True))
    along = checked_axis(axis, len(array.shape))
    if array.shape[along] == 0:
        fold(line_at(array, along, fixed(len(array.shape) - 1, lambda _: 0)))  # it may raise
    shape = without(array.shape, along)
    return scalar_if_no_axes(
        tabulated(scalar, shape, lambda at: fold(line_at(array, along, at)), array.same_layout)
    )


def _as_truths(value: Any) -> Any:
    """An array whose items are as true as the value's. Unlike `asarray`, it takes an empty list."""
    return op.dispatch(lambda x: x if is_array(x) else new_array(x, np.bool_), value)


def _bool_class(scalar: Any) -> Any:
    return np.bool_


def _index_class(scalar: Any) -> Any:
    return np.intp


def _own_class(scalar: Any) -> Any:
    return scalar


def _sum_class(scalar: Any) -> Any:
    return precomputed(numpy_queries.sum_class, scalar)


def _mean_class(scalar: Any) -> Any:
    return precomputed(numpy_queries.mean_class, scalar)


def _all_true(array: Any) -> bool:
    return all(plain_items(array))


def _any_true(array: Any) -> bool:
    return any(plain_items(array))


def _count(array: Any) -> int:
    count = 0
    for number in plain_items(array):
        count = op.assume(count + bool(number), 0, size_of(array.shape))
    return count


def _exact_sum(array: Any, scalar: Any) -> float:
    """The sum of floats, if it is the same in any order. numpy's order depends on the processor."""
    total = magnitude = 0.0
    are_whole = True
    for number in map(float, plain_items(array)):
        if not (number * _FRACTION * _FRACTION).is_integer():
            op.deopt(_INEXACT)
        total, magnitude = total + number, magnitude + abs(number)
        are_whole = are_whole and number.is_integer()
    significand = 2.0**24 if scalar is np.float32 else 2.0**53
    if magnitude * (1 if are_whole else _FRACTION * _FRACTION) >= significand:
        op.deopt(_INEXACT)
    return total


def _total(array: Any) -> Any:
    if is_float(array.scalar):
        return _exact_sum(array, array.scalar)
    total = 0
    for number in plain_items(array):
        total = wrap(op.unbounded_add(total, int(number)))
    return total


def _mean(array: Any) -> float:
    if size_of(array.shape) == 0:
        op.deopt("the mean of an empty array")
    return _exact_sum(array, _mean_class(array.scalar)) / size_of(array.shape)


def _product(array: Any) -> int:
    if is_float(array.scalar):
        op.compile_error("prod() can be compiled only for ints; use math.prod")
    product = 1
    for number in plain_items(array):
        product = wrap(op.unbounded_mul(product, int(number)))
    return product


def _comparable_items(array: Any) -> Any:
    for number in plain_items(array):
        if is_float(array.scalar) and math.isnan(number):
            op.deopt("an array holds NaN")
        yield number


def _require_one_zero(array: Any) -> None:
    if is_float(array.scalar):
        zeros = [float_bits(number) for number in plain_items(array) if number == 0]
        if any(zeros) and not all(zeros):
            op.deopt(TWO_ZEROS)


def _least(array: Any) -> Any:
    if (least := min(_comparable_items(array))) == 0:
        _require_one_zero(array)
    return least


def _greatest(array: Any) -> Any:
    if (greatest := max(_comparable_items(array))) == 0:
        _require_one_zero(array)
    return greatest


def _index_of_least(array: Any) -> int:
    return min(enumerate(_comparable_items(array)), key=lambda pair: pair[1])[0]


def _index_of_greatest(array: Any) -> int:
    return max(enumerate(_comparable_items(array)), key=lambda pair: pair[1])[0]


@replaces(np.all)
def all_(a: Any, axis: Any = None) -> Any:
    return _reduce(_as_truths(a), axis, _all_true, _bool_class)


@replaces(np.any)
def any_(a: Any, axis: Any = None) -> Any:
    return _reduce(_as_truths(a), axis, _any_true, _bool_class)


@replaces(np.count_nonzero)
def count_nonzero(a: Any, axis: Any = None) -> Any:
    count = _reduce(_as_truths(a), axis, _count, _index_class)
    is_plain = axis is None and precomputed(numpy_queries.count_class, np.bool_) is int
    return int(count) if is_plain else count


@replaces(np.sum)
def sum_(a: Any, axis: Any = None) -> Any:
    if isinstance(a, list) and axis is None and not a:  # numpy makes floats of an empty list
        return boxed(np.float64, 0.0)
    return _reduce(asarray(a), axis, _total, _sum_class)


@replaces(np.mean)
def mean(a: Any, axis: Any = None) -> Any:
    return _reduce(asarray(a), axis, _mean, _mean_class)


@replaces(np.prod)
def prod(a: Any, axis: Any = None) -> Any:
    return _reduce(asarray(a), axis, _product, _sum_class)


@replaces(np.min, np.amin)
def min_(a: Any, axis: Any = None) -> Any:
    return _reduce(asarray(a), axis, _least, _own_class)


@replaces(np.max, np.amax)
def max_(a: Any, axis: Any = None) -> Any:
    return _reduce(asarray(a), axis, _greatest, _own_class)


@replaces(np.argmin)
def argmin(a: Any, axis: Any = None) -> Any:
    return _reduce(asarray(a), axis, _index_of_least, _index_class)


@replaces(np.argmax)
def argmax(a: Any, axis: Any = None) -> Any:
    return _reduce(asarray(a), axis, _index_of_greatest, _index_class)


@replaces(np.argwhere)
def argwhere(a: Any) -> Any:
    return op.dispatch(_true_indexes, _as_truths(a))


@outlined
def _true_indexes(array: Any) -> Any:
    require_numeric(array.scalar)
    dimensions = len(array.shape)
    if dimensions == 0:
        op.deopt("the indexes of a single number")
    result = allocated(np.intp, (_count(array), dimensions), dimensions == 1)
    store, used = result.memory.store, 0
    for index in indexes(array.shape):
        if plain_at(array, index):
            for axis in count_up(dimensions):
                store[used + axis] = index[axis]
            used += dimensions
    return result


@replaces(np.nonzero)
def nonzero(a: Any) -> Any:
    def columns(array: Any) -> Any:
        rows = _true_indexes(array)
        return fixed(len(array.shape), lambda axis: layer(rows, 1, axis))

    return op.dispatch(columns, _as_truths(a))


@replaces(np.flatnonzero)
def flatnonzero(a: Any) -> Any:
    return nonzero(_as_truths(a).flatten())[0]


def _by_lines(value: Any, axis: Any, transform: Any, result_class: Any) -> Any:
    array = asarray(value).flatten() if axis is None else asarray(value)
    return op.dispatch(_transformed, array, 0 if axis is None else axis, transform, result_class)


@outlined
def _transformed(array: Any, axis: Any, transform: Any, result_class: Any) -> Any:
    """A new array in which each line along the axis has the numbers of `transform(line)`."""
    require_numeric(array.scalar)
    along = checked_axis(axis, len(array.shape))
    result = allocated(result_class(array.scalar), array.shape, array.same_layout)
    for index in indexes(without(array.shape, along)):
        for step, number in enumerate(transform(line_at(array, along, index))):
            place = position(result, inserted(index, along, step))
            result.memory.store[place] = converted(result.scalar, number, True)
    return result


def _running_totals(line: Any) -> Any:
    totals: list[Any] = []
    for number in plain_items(line):
        item = boxed(_sum_class(line.scalar), converted(_sum_class(line.scalar), number))
        totals.append(totals[-1] + item if totals else item)
    return totals


def _in_order(line: Any) -> Any:
    _require_one_zero(line)
    return sorted(_comparable_items(line))


@replaces(np.cumsum)
def cumsum(a: Any, axis: Any = None) -> Any:
    return _by_lines(a, axis, _running_totals, _sum_class)


@replaces(np.sort)
def sort(a: Any, axis: Any = -1) -> Any:
    return _by_lines(a, axis, _in_order, _own_class)


@replaces(np.unique)
def unique(ar: Any, *, return_counts: bool = False) -> Any:
    def distinct(array: Any) -> Any:
        require_numeric(array.scalar)
        values: list[Any] = []
        counts: list[int] = []
        for number in _in_order(array):
            if not values or values[-1] != number:
                values.append(number)
                counts.append(0)
            counts[-1] += 1
        found = tabulated(array.scalar, (len(values),), lambda at: values[at[0]])
        return (found, new_array(counts, np.intp)) if return_counts else found

    return op.dispatch(distinct, asarray(ar))


@replaces(np.bincount)
def bincount(x: Any, /, *, minlength: int = 0) -> Any:
    numbers = asarray(x)
    if numbers.ndim != 1 or not issubclass(numbers.scalar, np.signedinteger) or minlength < 0:
        op.deopt("bincount() of what is not a line of signed ints")
    counts = [0] * minlength
    for number in plain_items(numbers):
        if number < 0:
            raise ValueError("bincount() of a negative number")
        counts += [0] * (number + 1 - len(counts))
        counts[number] += 1
    return new_array(counts, np.intp)


@replaces(np.dot, np.matmul)
def dot(a: Any, b: Any) -> Any:
    return op.dispatch(_matrix_product, asarray(a), asarray(b))


@outlined
def _matrix_product(left: Any, right: Any) -> Any:
    if not (1 <= len(left.shape) <= 2 and 1 <= len(right.shape) <= 2):
        op.compile_error("dot() can be compiled only for vectors and matrices; use * and sum()")
    if left.shape[-1] != right.shape[0]:
        raise ValueError("the shapes of two arrays do not fit together")
    scalar, split = promoted(left.scalar, right.scalar), len(left.shape) - 1

    def entry(at: Any) -> Any:
        row, column = line_at(left, split, at[:split]), line_at(right, 0, at[split:])
        if is_float(scalar):
            _require_exact_products(row)
            _require_exact_products(column)
            if row.shape == (1,):  # numpy may skip the sum, which would make 0.0 of -0.0
                _require_one_zero(np.append(row * column, 0.0))
        return _total(row * column)

    return scalar_if_no_axes(tabulated(scalar, left.shape[:split] + right.shape[1:], entry))


@replaces(np.convolve)
def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    def of_lines(one: Any, other: Any) -> Any:
        if len(one.shape) != 1 or len(other.shape) != 1 or mode not in ("full", "same", "valid"):
            op.compile_error("convolve() takes two lines, and the mode full, same or valid")
        overhang = min(len(one), len(other)) - 1
        if overhang < 0:
            raise ValueError("convolve() of an empty array")
        dropped = 0 if mode == "full" else overhang if mode == "same" else 2 * overhang

        def entry(at: Any) -> Any:
            end = at[0] + dropped // 2
            start = max(end + 1 - len(other), 0)
            count = min(end + 1, len(one)) - start
            return dot(section(one, 0, start, count), section(other, 0, end - start, count, -1))

        shape = (len(one) + len(other) - 1 - dropped,)
        return tabulated(promoted(one.scalar, other.scalar), shape, entry)

    return op.dispatch(of_lines, asarray(a), asarray(v))


def _require_exact_products(line: Any) -> None:
    if not all((float(number) * _FRACTION).is_integer() for number in plain_items(line)):
        op.deopt(_INEXACT)
