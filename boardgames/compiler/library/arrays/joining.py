"""Arrays that are put together from others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.creation import asarray, full, promoted, takes_array
from boardgames.compiler.library.arrays.indexing import assign, is_int
from boardgames.compiler.library.arrays.layout import (
    allocated,
    broadcast,
    checked_axis,
    fixed,
    is_array,
    is_number,
    is_sequence,
    plain_at,
    replaced,
    section,
    view_of,
    without,
)
from boardgames.compiler.library.arrays.rearranging import expand_dims, flatten, transpose
from boardgames.compiler.library.containers.tuples import each_part, snapshot
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import outlined


def _joined(arrays: Any, axis: Any, prepared: Any) -> Any:
    """Joins what `prepared` makes of each of the arrays, along an axis that those have."""
    if not (is_sequence(arrays) or is_array(arrays)):
        op.compile_error("numpy joins only a list or a tuple of arrays; use list()")
    parts = snapshot(arrays)
    if len(parts) == 0:
        raise ValueError("there is no array to join")
    first = op.dispatch(prepared, asarray(parts[0]))
    scalar = first.scalar
    for part in each_part(parts):
        scalar = promoted(scalar, asarray(part).scalar)
    return op.dispatch(lambda one, cls: _join_into(one, cls, parts, axis, prepared), first, scalar)


@outlined
def _join_into(first: Any, scalar: Any, parts: Any, axis: Any, prepared: Any) -> Any:
    along, length, same_layout = checked_axis(axis, len(first.shape)), 0, True

    def fitting(part: Any) -> Any:
        if len(part.shape) != len(first.shape):
            raise ValueError("arrays of different dimensions are joined")
        if without(part.shape, along) != without(first.shape, along):
            raise ValueError("arrays of different shapes are joined")
        return part

    def each() -> Iterator[Any]:
        for part in each_part(parts):
            yield op.dispatch(lambda array: fitting(prepared(array)), asarray(part))

    for part in each():
        length, same_layout = length + part.shape[along], same_layout and part.same_layout
    result, start = allocated(scalar, replaced(first.shape, along, length), same_layout), 0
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
    if axis is not None:
        return _joined(arrays, axis, _unchanged)
    if any(is_number(part) for part in arrays):  # a Python number would take on the others' type
        op.deopt("concatenate() of a single number; put it in a list")
    return _joined(arrays, 0, flatten)


@replaces(np.append)
def append(arr: Any, values: Any, axis: Any = None) -> Any:
    return concatenate((asarray(arr), asarray(values)), axis)


@replaces(np.stack)
def stack(arrays: Any, axis: Any = 0) -> Any:
    return _joined(arrays, axis, lambda array: expand_dims(array, axis))


@replaces(np.vstack)
def vstack(tup: Any) -> Any:
    return _joined(tup, 0, lambda array: _at_least(array, 2))


@replaces(np.hstack)
def hstack(tup: Any) -> Any:
    axis = int(len(tup) > 0 and asarray(tup[0]).ndim > 1)
    return _joined(tup, axis, lambda array: _at_least(array, 1))


@replaces(np.column_stack)
def column_stack(tup: Any) -> Any:
    return _joined(tup, 1, lambda x: transpose(_at_least(x, 2)) if len(x.shape) < 2 else x)


@takes_array(np.delete)
def delete(array: Any, obj: Any, axis: Any = None) -> Any:
    if axis is None:
        return delete(flatten(array), obj, 0)
    if not is_int(obj):
        op.compile_error("delete() can be compiled only for one index; select the rest by a mask")
    along = checked_axis(axis, len(array.shape))
    index = op.checked_index(obj, array.shape[along])
    after = section(array, along, index + 1, array.shape[along] - index - 1)
    return concatenate((section(array, along, 0, index), after), along)


@takes_array(np.pad)
def pad(array: Any, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Any:
    if mode != "constant" or not is_number(constant_values) or not array.shape:
        op.compile_error("pad() can be compiled only with one constant value; use concatenate()")
    count, given = len(array.shape), asarray(pad_width)
    if not issubclass(given.scalar, np.signedinteger) or given.ndim > 2 or given.min() < 0:
        op.deopt("the widths of pad() must be ints from 0 up")
    widths = broadcast(given, (count, 2))
    starts = fixed(count, lambda axis: plain_at(widths, (axis, 0)))
    ends = fixed(count, lambda axis: starts[axis] + array.shape[axis])
    shape = fixed(count, lambda axis: ends[axis] + plain_at(widths, (axis, 1)))
    result = full(shape, constant_values, array.scalar)
    result[fixed(count, lambda axis: slice(starts[axis], ends[axis]))] = array
    return view_of(result, 0, result.shape, result.steps, count < 2 or array.same_layout)
