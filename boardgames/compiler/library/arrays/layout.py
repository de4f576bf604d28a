"""An array is a record: a flat list of plain numbers, an offset into it, a shape and the steps.

So a view costs no memory, as in numpy. The scalar class and the number of dimensions are part of
the record's type. The shape is too, wherever it never varies, and it is then folded into the code.
"""

import enum
from collections.abc import Iterator
from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers.tuples import count_up
from boardgames.compiler.primitives import class_query, precomputed
from boardgames.compiler.reflection import classes, numpy_queries
from boardgames.compiler.reflection.classes import MAX_DIMENSIONS

MAX_SIZE = 1 << 28
_NUMBERS_ONLY = "numpy compiles only for arrays of ints, bools and floats; use ints, or lists"


class Fields:
    """The record. `reflection.classes.record_items` takes a real array apart in the same way."""

    scalar: Any
    memory: Any
    offset: Any
    shape: Any
    steps: Any
    """The strides, counted in items."""
    same_layout: Any
    """Whether numpy's array is known to be contiguous exactly if this one is; see `reshape`."""
    writeable: Any


def fixed(count: int, item: Any) -> Any:
    """`tuple(map(item, range(count)))`, unrolled, so that the length is known when compiling."""
    return (*fixed(count - 1, item), item(count - 1)) if count > 0 else ()


def without(items: Any, axis: int) -> Any:
    return fixed(len(items) - 1, lambda i: items[i] if i < axis else items[i + 1])


def replaced(items: Any, axis: int, item: Any) -> Any:
    return fixed(len(items), lambda i: item if i == axis else items[i])


def inserted(items: Any, axis: int, item: Any) -> Any:
    return fixed(
        len(items) + 1, lambda i: items[i] if i < axis else item if i == axis else items[i - 1]
    )


def is_array(value: Any) -> bool:
    return op.is_exactly(value, np.ndarray)  # type: ignore[no-any-return]


def is_number(value: Any) -> bool:
    is_enum = isinstance(value, enum.Enum) and isinstance(value, int)
    return (
        is_enum
        or op.is_exactly(value, int, bool, float)
        or class_query(classes.is_numpy_scalar, value)
    )


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range)


def is_float(scalar: Any) -> bool:
    return issubclass(scalar, np.floating)


def require_numeric(scalar: Any) -> None:
    if not precomputed(numpy_queries.is_numeric, scalar):
        op.compile_error(_NUMBERS_ONLY)


def size_of(shape: Any) -> int:
    return op.assume(shape[0] * size_of(shape[1:]), 0, MAX_SIZE) if shape else 1


def checked_axis(axis: Any, dimensions: int) -> int:
    if not -dimensions <= axis < dimensions:
        op.deopt("AxisError: an array has no such axis")
    return op.checked_index(axis, dimensions)  # type: ignore[no-any-return]


def contiguous_steps(shape: Any) -> Any:
    return fixed(len(shape), lambda axis: size_of(shape[axis + 1 :]))


def is_contiguous(array: Any) -> bool:
    def from_axis(axis: int) -> bool:
        if axis == len(array.shape):
            return True
        fits = array.shape[axis] <= 1 or array.steps[axis] == size_of(array.shape[axis + 1 :])
        return fits and from_axis(axis + 1)

    return size_of(array.shape) == 0 or from_axis(0)


def allocated(scalar: Any, shape: Any, same_layout: bool = True) -> Any:
    """A new array, whose items are not set."""
    if len(shape) > MAX_DIMENSIONS:
        op.compile_error("an array of more than four dimensions cannot be compiled; split it")
    size = 1
    for length in fixed(len(shape), lambda axis: shape[axis]):
        if length < 0 or size * max(length, 1) > MAX_SIZE:
            op.deopt("an array of a negative or a huge size")
        size *= max(length, 1)
    lengths = fixed(len(shape), lambda axis: op.assume(shape[axis], 0, MAX_SIZE))
    memory = op.new_for(list, scalar)
    memory.length = memory.capacity = size_of(lengths)
    memory.store = op.buffer_like(memory.store, size_of(lengths))
    steps = contiguous_steps(lengths)
    return op.make_builtin(np.ndarray, scalar, memory, 0, lengths, steps, same_layout, True)


def view_of(
    array: Any, offset: int, shape: Any, steps: Any, same_layout: bool = True, writable: bool = True
) -> Any:
    if len(shape) > MAX_DIMENSIONS:
        op.compile_error("an array of more than four dimensions cannot be compiled; split it")
    return op.make_builtin(
        np.ndarray,
        array.scalar,
        array.memory,
        op.assume(offset, -4 * MAX_SIZE, 4 * MAX_SIZE),
        fixed(len(shape), lambda axis: op.assume(shape[axis], 0, MAX_SIZE)),
        fixed(len(steps), lambda axis: op.assume(steps[axis], -4 * MAX_SIZE, 4 * MAX_SIZE)),
        same_layout and array.same_layout,
        writable and array.writeable,
    )


def layer(array: Any, axis: int, index: int) -> Any:
    """The view with one dimension less at this index, which is not checked."""
    offset = array.offset + index * array.steps[axis]
    return view_of(array, offset, without(array.shape, axis), without(array.steps, axis))


def section(array: Any, axis: int, start: int, length: int, step: int = 1) -> Any:
    """The view of a slice of one axis, whose bounds are not checked."""
    offset = array.offset + start * array.steps[axis]
    stride = array.steps[axis] * (step if length > 1 else 1)
    shape, steps = replaced(array.shape, axis, length), replaced(array.steps, axis, stride)
    return view_of(array, offset, shape, steps)


def indexes(shape: Any, leading: Any = ()) -> Iterator[Any]:
    """Each index of an array of this shape, as a tuple, with the last axis varying fastest."""
    if len(leading) == len(shape):
        yield leading
    else:
        for index in count_up(shape[len(leading)]):
            yield from indexes(shape, (*leading, index))


def position(array: Any, index: Any) -> int:
    """Where in its memory an array has the item at this index."""
    if not index:
        return array.offset  # type: ignore[no-any-return]
    last = len(index) - 1
    return position(array, index[:last]) + index[last] * array.steps[last]  # type: ignore[no-any-return]


def plain_at(array: Any, index: Any) -> Any:
    """An item as a Python number."""
    return array.memory.store[position(array, index)]


def plain_items(array: Any) -> Iterator[Any]:
    for index in indexes(array.shape):
        yield plain_at(array, index)


def boxed(scalar: Any, plain: Any) -> Any:
    """A number as a numpy scalar. A table of anything else holds its items as they are."""
    return (
        op.make_builtin(scalar, plain) if precomputed(numpy_queries.is_numeric, scalar) else plain
    )


def item_at(array: Any, index: Any) -> Any:
    return boxed(array.scalar, plain_at(array, index))


def converted(scalar: Any, value: Any, wraps: bool = False) -> Any:
    """A plain number that fits the scalar class. An int that does not fit wraps, or deoptimises."""

    def convert(member: Any) -> Any:
        if not is_number(member):
            op.compile_error(_NUMBERS_ONLY)
        number = op.plain_value(member)
        if op.is_exactly(number, float) and issubclass(scalar, np.integer):
            return op.numpy_cast(scalar, op.truncate(number), True)
        return op.numpy_cast(scalar, number, not wraps)

    require_numeric(scalar)
    return op.dispatch(convert, value)


def tabulated(scalar: Any, shape: Any, item: Any, same_layout: bool = True) -> Any:
    """A new array with `item(index)` at each index, converted as `astype` does."""
    result = allocated(scalar, shape, same_layout or len(shape) < 2)
    store = result.memory.store
    for index in indexes(result.shape):
        store[position(result, index)] = converted(scalar, item(index), True)
    return result


def scalar_if_no_axes(array: Any) -> Any:
    return array if array.shape else item_at(array, ())


def broadcast_shape(one: Any, other: Any) -> Any:
    if len(one) < len(other):
        return broadcast_shape(other, one)
    extra = len(one) - len(other)

    def length(axis: int) -> Any:
        ours, theirs = one[axis], other[axis - extra] if axis >= extra else 1
        if ours != theirs and ours != 1 and theirs != 1:
            raise ValueError("the shapes of two arrays do not fit together")
        return theirs if ours == 1 else ours

    return fixed(len(one), length)


def broadcast(array: Any, shape: Any) -> Any:
    """A view of this shape, which repeats the array along the axes that it lacks."""
    extra = len(shape) - len(array.shape)
    if extra < 0:
        if array.shape[0] != 1:
            raise ValueError("an array has too many dimensions for its place")
        return broadcast(layer(array, 0, 0), shape)

    def step(axis: int) -> Any:
        if axis < extra or array.shape[axis - extra] == 1:
            return 0
        if array.shape[axis - extra] != shape[axis]:
            raise ValueError("the shapes of two arrays do not fit together")
        return array.steps[axis - extra]

    return view_of(array, array.offset, shape, fixed(len(shape), step))
