"""Views that reorder an array's items, and arrays that are put together from others."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.lib import stride_tricks

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.creation import asarray, copied, full, promoted, shape_from
from boardgames.compiler.library.arrays.indexing import assign, require_writable
from boardgames.compiler.library.arrays.layout import (
    allocated,
    boxed,
    checked_axis,
    contiguous_steps,
    fixed,
    indexes,
    inserted,
    is_contiguous,
    item_at,
    plain_at,
    replaced,
    section,
    size_of,
    tabulated,
    view_of,
    without,
)
from boardgames.compiler.library.arrays.reductions import sum_
from boardgames.compiler.library.containers.tuples import each_part, snapshot
from boardgames.compiler.library.registry import REPLACEMENTS, replaces
from boardgames.compiler.primitives import outlined

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _of_arrays(*originals: Any) -> Callable[[_Function], _Function]:
    """Like `replaces`, for a function whose first argument is to be an array of a single type."""

    def register(function: _Function) -> _Function:
        def replacement(value: Any, /, *arguments: Any, **keywords: Any) -> Any:
            return op.dispatch(lambda x: function(x, *arguments, **keywords), asarray(value))

        REPLACEMENTS.update(dict.fromkeys(originals, replacement))
        return function

    return register


def _axis_of(array: Any, axis: Any) -> int:
    return checked_axis(operator.index(axis), len(array.shape))


def _require_axes(array: Any, count: int) -> None:
    if len(array.shape) < count:
        raise ValueError("the array has too few dimensions")


@_of_arrays(np.shape)
def shape_of(array: Any) -> Any:
    return array.shape


def _permuted(array: Any, source_of: Any) -> Any:
    count = len(array.shape)
    shape = fixed(count, lambda axis: array.shape[source_of(axis)])
    steps = fixed(count, lambda axis: array.steps[source_of(axis)])
    return view_of(array, array.offset, shape, steps, count < 2)


@_of_arrays(np.transpose)
def transpose(array: Any, axes: Any = None) -> Any:
    count = len(array.shape)
    if axes is None:
        return _permuted(array, lambda axis: count - 1 - axis)
    if sorted([_axis_of(array, axis) for axis in axes]) != list(range(count)):
        raise ValueError("the axes do not fit the array")
    return _permuted(array, lambda axis: _axis_of(array, axes[axis]))


@_of_arrays(np.swapaxes)
def swapaxes(array: Any, axis1: Any, axis2: Any) -> Any:
    one, other = _axis_of(array, axis1), _axis_of(array, axis2)
    return _permuted(array, lambda axis: other if axis == one else one if axis == other else axis)


def _reversed_along(array: Any, axis: int) -> Any:
    return section(array, axis, array.shape[axis] - 1, array.shape[axis], -1)


def _reversed_from(array: Any, axis: int) -> Any:
    if axis == len(array.shape):
        return array
    return _reversed_from(_reversed_along(array, axis), axis + 1)


@_of_arrays(np.flip)
def flip(array: Any, axis: Any = None) -> Any:
    _require_axes(array, 1)
    if isinstance(axis, tuple):
        op.compile_error("several axes cannot be compiled; flip along one after the other")
    return (
        _reversed_from(array, 0) if axis is None else _reversed_along(array, _axis_of(array, axis))
    )


@_of_arrays(np.flipud)
def flipud(array: Any) -> Any:
    _require_axes(array, 1)
    return _reversed_along(array, 0)


@_of_arrays(np.fliplr)
def fliplr(array: Any) -> Any:
    _require_axes(array, 2)
    return _reversed_along(array, 1)


@_of_arrays(np.rot90)
def rot90(array: Any, k: Any = 1) -> Any:
    _require_axes(array, 2)
    turns = operator.index(k) % 4
    if turns == 1:
        return swapaxes(fliplr(array), 0, 1)
    if turns == 3:
        return fliplr(swapaxes(array, 0, 1))
    return flipud(fliplr(array)) if turns == 2 else array


@_of_arrays(np.diagonal)
def diagonal(array: Any, offset: Any = 0) -> Any:
    _require_axes(array, 2)
    shift = operator.index(offset)
    row, column = min(max(-shift, 0), array.shape[0]), min(max(shift, 0), array.shape[1])
    length = min(array.shape[0] - row, array.shape[1] - column)
    start = array.offset + row * array.steps[0] + column * array.steps[1]
    shape, steps = (*array.shape[2:], length), (*array.steps[2:], array.steps[0] + array.steps[1])
    return view_of(array, start, shape, steps, len(shape) == 1, False)


@_of_arrays(np.diag)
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


@_of_arrays(np.trace)
def trace(array: Any, offset: Any = 0) -> Any:
    return sum_(diagonal(array, offset), -1)


@replaces(np.fill_diagonal)
def fill_diagonal(a: Any, val: Any) -> None:
    if a.ndim != 2 or hasattr(val, "__len__"):
        op.compile_error("fill_diagonal() can be compiled only for a matrix and one number")
    require_writable(a)
    assign(diagonal(a), val)


@_of_arrays(np.reshape)
def reshape(array: Any, shape: Any) -> Any:
    given, size = shape_from(shape), size_of(array.shape)
    known, unknowns = 1, 0
    for length in each_part(given):
        known, unknowns = known * (1 if length < 0 else length), unknowns + (length < 0)
    if unknowns > 1 or (known == 0 or size % known != 0 if unknowns else known != size):
        raise ValueError("the array does not have the size of that shape")
    lengths = fixed(len(given), lambda axis: size // known if given[axis] < 0 else given[axis])
    if len(array.shape) == 1 and len(lengths) == 1:
        return array
    source = array if array.same_layout and is_contiguous(array) else _view_or_copy(array)
    return view_of(source, source.offset, lengths, contiguous_steps(lengths))


def _view_or_copy(array: Any) -> Any:
    """A copy where numpy may give a view. Both are frozen, so no code can tell the difference."""
    result = copied(array, array.scalar, True)
    op.freeze(result.memory)
    op.freeze(array.memory)
    return result


def flatten(array: Any) -> Any:
    result = copied(array, array.scalar, True)
    return view_of(result, 0, (size_of(array.shape),), (1,))


@_of_arrays(np.ravel)
def ravel(array: Any) -> Any:
    if array.same_layout and not is_contiguous(array):
        return flatten(array)
    source = array if array.same_layout else _view_or_copy(array)
    return view_of(source, source.offset, (size_of(array.shape),), (1,))


@_of_arrays(np.expand_dims)
def expand_dims(array: Any, axis: Any) -> Any:
    place = checked_axis(operator.index(axis), len(array.shape) + 1)
    shape, steps = inserted(array.shape, place, 1), inserted(array.steps, place, 0)
    return view_of(array, array.offset, shape, steps)


@_of_arrays(stride_tricks.sliding_window_view)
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

    shape = fixed(len(array.shape), places) + window
    steps = array.steps + fixed(len(window), lambda number: array.steps[first + number])
    return view_of(array, array.offset, shape, steps, False, False)


@_of_arrays(np.roll)
def roll(array: Any, shift: Any, axis: Any = None) -> Any:
    if axis is None:
        return reshape(_rolled(flatten(array), operator.index(shift), 0), array.shape)
    if not isinstance(axis, tuple):
        return _rolled(array, operator.index(shift), _axis_of(array, axis))
    if not (op.is_fixed(axis) and isinstance(shift, tuple) and len(shift) == len(axis) > 0):
        op.deopt("roll() along several axes needs a shift for each")
    rolled = roll(array, shift[0], axis[0])
    return roll(rolled, shift[1:], axis[1:]) if len(axis) > 1 else rolled


@outlined
def _rolled(array: Any, shift: int, axis: int) -> Any:
    def item(at: Any) -> Any:
        return plain_at(array, replaced(at, axis, (at[axis] - shift) % array.shape[axis]))

    return tabulated(array.scalar, array.shape, item, array.same_layout)


@_of_arrays(np.diff)
def diff(array: Any, *, axis: Any = -1) -> Any:
    along = _axis_of(array, axis)
    length = max(array.shape[along] - 1, 0)
    later, earlier = section(array, along, 1, length), section(array, along, 0, length)
    return later != earlier if array.scalar is np.bool_ else later - earlier


@_of_arrays(np.pad)
def pad(array: Any, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Any:
    if mode != "constant" or hasattr(pad_width, "__len__") or hasattr(constant_values, "__len__"):
        op.deopt("pad() is compiled only with one width and one constant value")
    width = operator.index(pad_width)
    if width < 0:
        raise ValueError("a negative width")
    count = len(array.shape)
    shape = fixed(count, lambda axis: array.shape[axis] + 2 * width)
    result = full(shape, constant_values, array.scalar)
    inner = fixed(count, lambda axis: slice(width, width + array.shape[axis]))
    result[inner] = array
    return view_of(result, 0, result.shape, result.steps, array.same_layout)


def _joined(arrays: Any, axis: Any, prepared: Any) -> Any:
    """Joins what `prepared` makes of each of the arrays, along an axis that those have."""
    parts = snapshot(arrays)
    if len(parts) == 0:
        raise ValueError("there is no array to join")
    first = op.dispatch(prepared, asarray(parts[0]))
    scalar = _promoted_all(parts) if op.is_fixed(parts) else first.scalar
    return op.dispatch(lambda one, cls: _join_into(one, cls, parts, axis, prepared), first, scalar)


def _promoted_all(parts: Any) -> Any:
    scalar = asarray(parts[0]).scalar
    return promoted(scalar, _promoted_all(parts[1:])) if len(parts) > 1 else scalar


@outlined
def _join_into(first: Any, scalar: Any, parts: Any, axis: Any, prepared: Any) -> Any:
    along, length, same_layout = _axis_of(first, axis), 0, True

    def measure(part: Any) -> Any:
        if promoted(scalar, part.scalar) is not scalar:
            op.deopt("a list of arrays of several dtypes is joined; use a tuple")
        if len(part.shape) != len(first.shape):
            raise ValueError("arrays of different dimensions are joined")
        if without(part.shape, along) != without(first.shape, along):
            raise ValueError("arrays of different shapes are joined")
        return part

    def each() -> Iterator[Any]:
        for part in each_part(parts):
            yield op.dispatch(lambda array: measure(prepared(array)), asarray(part))

    for part in each():
        length, same_layout = length + part.shape[along], same_layout and part.same_layout
    shape = replaced(first.shape, along, length)
    result, start = allocated(scalar, shape, same_layout or len(shape) < 2), 0
    for part in each():
        place = section(result, along, start, part.shape[along])
        op.dispatch(assign, place, part)
        start = op.assume(start + part.shape[along], 0, result.shape[along])
    return result


def _unchanged(array: Any) -> Any:
    return array


def _at_least(array: Any, dimensions: int) -> Any:
    return _at_least(expand_dims(array, 0), dimensions) if len(array.shape) < dimensions else array


@replaces(np.concatenate)
def concatenate(arrays: Any, /, axis: Any = 0) -> Any:
    return _joined(arrays, 0, flatten) if axis is None else _joined(arrays, axis, _unchanged)


@replaces(np.append)
def append(arr: Any, values: Any, axis: Any = None) -> Any:
    return concatenate((arr, values), axis)


@replaces(np.stack)
def stack(arrays: Any, axis: Any = 0) -> Any:
    return _joined(arrays, axis, lambda array: expand_dims(array, axis))


@replaces(np.vstack)
def vstack(tup: Any) -> Any:
    return _joined(tup, 0, lambda array: _at_least(array, 2))


@replaces(np.hstack)
def hstack(tup: Any) -> Any:
    axis = int(asarray(tup[0]).ndim > 1)
    return _joined(tup, axis, lambda array: _at_least(array, 1))


@replaces(np.column_stack)
def column_stack(tup: Any) -> Any:
    return _joined(tup, 1, lambda x: transpose(_at_least(x, 2)) if len(x.shape) < 2 else x)


@replaces(np.ndindex)
def ndindex(*shape: Any) -> Iterator[Any]:
    lengths = shape_from(shape[0] if len(shape) == 1 else shape)
    if any(length < 0 for length in each_part(lengths)):
        raise ValueError("a negative length")
    return indexes(lengths)


@_of_arrays(np.ndenumerate)
def ndenumerate(array: Any) -> Iterator[Any]:
    for index in indexes(array.shape):
        yield index, item_at(array, index)


def unravelled(number: int, shape: Any) -> Any:
    """The index of an array's item, from its number among all the items."""
    return fixed(len(shape), lambda axis: number // size_of(shape[axis + 1 :]) % shape[axis])


@replaces(np.unravel_index)
def unravel_index(indices: Any, shape: Any) -> Any:
    number, lengths = operator.index(indices), shape_from(shape)
    if not 0 <= number < size_of(allocated(np.bool_, lengths).shape):
        raise ValueError("the index is out of range")
    index = unravelled(number, lengths)
    return fixed(len(index), lambda axis: boxed(np.intp, index[axis]))
