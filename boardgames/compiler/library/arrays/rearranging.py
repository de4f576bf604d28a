"""Functions that give an array's items in another order or shape, most of them as a view."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib import stride_tricks

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.creation import (
    copied,
    shape_from,
    takes_array,
)
from boardgames.compiler.library.arrays.indexing import assign, require_writable
from boardgames.compiler.library.arrays.layout import (
    boxed,
    checked_axis,
    checked_shape,
    contiguous_steps,
    fixed,
    freeze,
    indexes,
    inserted,
    is_contiguous,
    numbered_items,
    plain_at,
    replaced,
    section,
    size_of,
    tabulated,
    unravelled,
    view_of,
)
from boardgames.compiler.library.arrays.reductions import sum_
from boardgames.compiler.library.containers.tuples import each_part
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import outlined


def _axis_of(array: Any, axis: Any) -> int:
    return checked_axis(axis, len(array.shape))


def _require_axes(array: Any, count: int) -> None:
    if len(array.shape) < count:
        op.deopt("an array has too few dimensions for this function")


@takes_array(np.shape)
def shape_of(array: Any) -> Any:
    return array.shape


@takes_array(np.size)
def size(array: Any) -> int:
    return size_of(array.shape)


def _permuted(array: Any, source_of: Any) -> Any:
    count = len(array.shape)
    shape = fixed(count, lambda axis: array.shape[source_of(axis)])
    steps = fixed(count, lambda axis: array.steps[source_of(axis)])
    return view_of(array, array.offset, shape, steps, count < 2)


@takes_array(np.transpose)
def transpose(array: Any, axes: Any = None) -> Any:
    count = len(array.shape)
    if axes is None:
        return _permuted(array, lambda axis: count - 1 - axis)
    if sorted([_axis_of(array, axis) for axis in axes]) != list(range(count)):
        raise ValueError("the axes do not fit the array")
    return _permuted(array, lambda axis: _axis_of(array, axes[axis]))


@takes_array(np.swapaxes)
def swapaxes(array: Any, axis1: Any, axis2: Any) -> Any:
    one, other = _axis_of(array, axis1), _axis_of(array, axis2)
    return _permuted(array, lambda axis: other if axis == one else one if axis == other else axis)


def _reversed_along(array: Any, axis: int) -> Any:
    return section(array, axis, array.shape[axis] - 1, array.shape[axis], -1)


def _reversed_from(array: Any, axis: int) -> Any:
    if axis == len(array.shape):
        return array
    return _reversed_from(_reversed_along(array, axis), axis + 1)


@takes_array(np.flip)
def flip(array: Any, axis: Any = None) -> Any:
    _require_axes(array, 1)
    if axis is None:
        return _reversed_from(array, 0)
    return _reversed_along(array, _axis_of(array, axis))


@takes_array(np.flipud)
def flipud(array: Any) -> Any:
    _require_axes(array, 1)
    return _reversed_along(array, 0)


@takes_array(np.fliplr)
def fliplr(array: Any) -> Any:
    _require_axes(array, 2)
    return _reversed_along(array, 1)


@takes_array(np.rot90)
def rot90(array: Any, k: Any = 1) -> Any:
    _require_axes(array, 2)
    turns = operator.index(k) % 4
    if turns == 1:
        return swapaxes(fliplr(array), 0, 1)
    if turns == 3:
        return fliplr(swapaxes(array, 0, 1))
    return flipud(fliplr(array)) if turns == 2 else array


@takes_array(np.diagonal)
def diagonal(array: Any, offset: Any = 0) -> Any:
    _require_axes(array, 2)
    shift = operator.index(offset)
    row, column = min(max(-shift, 0), array.shape[0]), min(max(shift, 0), array.shape[1])
    length = min(array.shape[0] - row, array.shape[1] - column)
    start = array.offset + row * array.steps[0] + column * array.steps[1]
    shape, steps = (*array.shape[2:], length), (*array.steps[2:], array.steps[0] + array.steps[1])
    return view_of(array, start, shape, steps, len(shape) == 1, False)


@takes_array(np.diag)
def diag(array: Any, k: Any = 0) -> Any:
    if len(array.shape) == 2:
        return diagonal(array, k)
    if len(array.shape) != 1:
        raise ValueError("diag() takes one or two dimensions")
    shift = operator.index(k)
    side = array.shape[0] + abs(shift)

    def entry(at: Any) -> Any:
        return plain_at(array, (min(at),)) if at[1] - at[0] == shift else 0

    return tabulated(array.scalar, (side, side), entry)


@takes_array(np.trace)
def trace(array: Any, offset: Any = 0) -> Any:
    return sum_(diagonal(array, offset), -1)


@replaces(np.fill_diagonal)
def fill_diagonal(a: Any, val: Any) -> None:
    if a.ndim != 2 or hasattr(val, "__len__"):
        op.compile_error("fill_diagonal() can be compiled only for a matrix and one number")
    require_writable(a)
    assign(diagonal(a), val)


@takes_array(np.reshape)
def reshape(array: Any, shape: Any) -> Any:
    given, count = shape_from(shape), size(array)
    known, unknowns = 1, 0
    for length in each_part(given):
        known, unknowns = known * (1 if length == -1 else length), unknowns + (length == -1)
    if unknowns > 1 or (known == 0 or count % known != 0 if unknowns else known != count):
        op.deopt("ValueError: the array does not have the size of that shape")
    lengths = checked_shape(
        fixed(len(given), lambda axis: count // known if given[axis] == -1 else given[axis])
    )
    if len(array.shape) == 1 and len(lengths) == 1:
        return array
    source = array if array.same_layout and is_contiguous(array) else _view_or_copy(array)
    return view_of(source, source.offset, lengths, contiguous_steps(lengths))


def _view_or_copy(array: Any) -> Any:
    """A copy where numpy may give a view. Both are frozen, so no code can tell the difference."""
    result = copied(array, array.scalar, True)
    freeze(result)
    freeze(array)
    return result


def flatten(array: Any) -> Any:
    result = copied(array, array.scalar, True)
    return view_of(result, 0, (size(array),), (1,))


@takes_array(np.ravel)
def ravel(array: Any) -> Any:
    if array.same_layout and not is_contiguous(array):
        return flatten(array)
    source = array if array.same_layout else _view_or_copy(array)
    return view_of(source, source.offset, (size(array),), (1,))


@takes_array(np.expand_dims)
def expand_dims(array: Any, axis: Any) -> Any:
    place = checked_axis(axis, len(array.shape) + 1)
    shape, steps = inserted(array.shape, place, 1), inserted(array.steps, place, 0)
    return view_of(array, array.offset, shape, steps)


@takes_array(stride_tricks.sliding_window_view)
def sliding_window_view(array: Any, window_shape: Any, axis: Any = None) -> Any:
    window = shape_from(window_shape)
    if len(window) != (len(array.shape) if axis is None else 1):
        raise ValueError("the window does not fit the axes")
    first = 0 if axis is None else _axis_of(array, axis)

    def places(number: int) -> Any:
        width = window[number - first] if first <= number < first + len(window) else 1
        if not 0 <= width <= array.shape[number]:
            op.deopt("ValueError: the window is larger than the array")
        return array.shape[number] - width + 1

    shape = checked_shape(fixed(len(array.shape), places) + window)
    steps = array.steps + fixed(len(window), lambda number: array.steps[first + number])
    return view_of(array, array.offset, shape, steps, False, False)


@takes_array(np.roll)
def roll(array: Any, shift: Any, axis: Any = None) -> Any:
    if axis is None:
        return reshape(_rolled(flatten(array), operator.index(shift), 0), array.shape)
    if not isinstance(axis, tuple):
        return _rolled(array, operator.index(shift), _axis_of(array, axis))
    if not (op.is_fixed(axis) and isinstance(shift, tuple) and len(shift) == len(axis) > 0):
        op.deopt("roll() along several axes needs a shift for each; write out a tuple of them")
    rolled = roll(array, shift[0], axis[0])
    return roll(rolled, shift[1:], axis[1:]) if len(axis) > 1 else rolled


@outlined
def _rolled(array: Any, shift: int, axis: int) -> Any:
    def item(at: Any) -> Any:
        return plain_at(array, replaced(at, axis, (at[axis] - shift) % array.shape[axis]))

    return tabulated(array.scalar, array.shape, item, array.same_layout)


@takes_array(np.diff)
def diff(array: Any, *, axis: Any = -1) -> Any:
    along = _axis_of(array, axis)
    length = max(array.shape[along] - 1, 0)
    later, earlier = section(array, along, 1, length), section(array, along, 0, length)
    return later != earlier if array.scalar is np.bool_ else later - earlier


@replaces(np.ndindex)
def ndindex(*shape: Any) -> Iterator[Any]:
    return indexes(checked_shape(shape_from(shape[0] if len(shape) == 1 else shape)))


@takes_array(np.ndenumerate)
def ndenumerate(array: Any) -> Iterator[Any]:
    return numbered_items(array)


@replaces(np.unravel_index)
def unravel_index(indices: Any, shape: Any) -> Any:
    number, lengths = operator.index(indices), checked_shape(shape_from(shape))
    if not 0 <= number < size_of(lengths):
        raise ValueError("the index is out of range")
    index = unravelled(number, lengths)
    return fixed(len(index), lambda axis: boxed(np.intp, index[axis]))
