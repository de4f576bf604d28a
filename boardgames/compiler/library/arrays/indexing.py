"""`array[key]` and `array[key] = value`.

Ints, slices, `None` and `...` give a view. A key that holds a mask, a list or an array of ints is
what numpy calls advanced, and gives a copy.
"""

from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays.creation import array as new_array
from boardgames.compiler.library.arrays.creation import as_array, copied
from boardgames.compiler.library.arrays.layout import (
    all_of,
    broadcast,
    broadcast_shape,
    converted,
    fixed,
    indexes,
    inserted,
    is_array,
    is_sequence,
    item_at,
    layer,
    plain_at,
    plain_items,
    position,
    require_numeric,
    scalar_if_no_axes,
    section,
    shares_memory,
    tabulated,
    view_of,
)
from boardgames.compiler.library.arrays.reductions import nonzero
from boardgames.compiler.library.containers.tuples import slice_range, snapshot
from boardgames.compiler.primitives import outlined

_OVERLAP = (
    "an array is assigned to through a view of itself, where numpy's result depends on the order "
    "in which it writes; use a copy() of the view"
)


def get_item(array: Any, key: Any) -> Any:
    def with_key(member: Any) -> Any:
        parts = _parts_of(array, member)
        if _names_one_item(array, parts):
            return item_at(array, _checked(array, parts))
        return _get_part(array, parts)

    return op.dispatch(with_key, key)


def set_item(array: Any, key: Any, value: Any) -> None:
    def with_key(member: Any, given: Any) -> None:
        parts = _parts_of(array, member)
        if not _names_one_item(array, parts):
            _set_part(array, parts, given)
        elif is_sequence(given) or (is_array(given) and given.shape):
            op.deopt("an array or a list is assigned to one item of an array; use item()")
        else:
            place = position(array, _checked(array, parts))
            number = scalar_if_no_axes(given) if is_array(given) else given
            array.memory.store[place] = converted(array.scalar, number)

    require_writable(array)
    op.dispatch(with_key, key, value)


def require_writable(array: Any) -> None:
    require_numeric(array.scalar)
    if not array.writeable:
        raise ValueError("the array is read-only")
    op.check_mutable(array.memory)


def assign(target: Any, value: Any) -> None:
    """`target[...] = value`, for a target that is known to be writable."""
    if shares_memory(value, target):
        if not is_array(value) or _may_cross(target, value):
            op.deopt(_OVERLAP)
        value = copied(value, value.scalar, True)
    _scatter(target, target.shape, lambda index: position(target, index), value)


def _may_cross(target: Any, source: Any) -> Any:
    """numpy copies an overlapping source first, except for two lines that run the same way."""
    if len(target.shape) != 1 or not source.shape or source.shape[-1] < 2:
        return False
    return target.steps[0] != source.steps[-1] and (target.steps[0] > 0) == (source.steps[-1] > 0)


def _parts_of(array: Any, key: Any) -> Any:
    """The key as a tuple whose length is known when compiling."""
    if not isinstance(key, tuple):
        return (key,)
    if not op.is_fixed(key) and len(key) != len(array.shape):
        op.deopt("a tuple that is built in a loop must index every axis; write its items out")
    return fixed(len(key) if op.is_fixed(key) else len(array.shape), lambda i: key[i])


def is_int(part: Any) -> bool:
    return isinstance(part, int | np.integer) and not isinstance(part, bool)


def _lists_indexes(part: Any) -> bool:
    return is_sequence(part) or (is_array(part) and len(part.shape) > 0)


def _is_mask(part: Any) -> bool:
    return is_array(part) and part.scalar is np.bool_


def _names_one_item(array: Any, parts: Any) -> bool:
    return len(parts) == len(array.shape) and all_of(fixed(len(parts), lambda i: is_int(parts[i])))


def _checked(array: Any, parts: Any) -> Any:
    return fixed(len(parts), lambda axis: op.checked_index(parts[axis], array.shape[axis]))


@outlined
def _get_part(array: Any, parts: Any) -> Any:
    def gather(shape: Any, place: Any) -> Any:
        store = array.memory.store
        return tabulated(array.scalar, shape, lambda index: store[place(index)], False)

    def finish(view: Any, picks: Any) -> Any:
        return _advanced(view, picks, gather) if picks else view

    return _select(array, 0, parts, (), _is_advanced(parts), finish)


@outlined
def _set_part(array: Any, parts: Any, value: Any) -> None:
    def finish(view: Any, picks: Any) -> None:
        if not picks:
            assign(view, value)
        elif shares_memory((parts, value), array):
            op.deopt(_OVERLAP)
        else:
            _advanced(view, picks, lambda shape, place: _scatter(view, shape, place, value))

    masks_all = len(parts) == 1 and _is_mask(parts[0]) and len(parts[0].shape) == len(array.shape)
    if masks_all and is_array(value) and len(value.shape) > 1:
        op.deopt("TypeError: the values for a mask must have one dimension")
    _select(array, 0, parts, (), _is_advanced(parts), finish)


def _scatter(target: Any, shape: Any, place: Any, value: Any) -> None:
    store = target.memory.store
    if not (is_array(value) or is_sequence(value)):
        number = converted(target.scalar, value)
        for index in indexes(shape):
            store[place(index)] = number
        return
    source = value if is_array(value) else new_array(value, target.scalar)
    if len(source.shape) > len(shape) and not is_array(value):
        op.deopt("ValueError: a list is nested too deeply for its place in an array")
    values = broadcast(source, shape)
    for index in indexes(shape):
        store[place(index)] = converted(target.scalar, plain_at(values, index), True)


def _is_advanced(parts: Any) -> bool:
    if not parts:
        return False
    return _lists_indexes(parts[0]) or _is_advanced(parts[1:])


def _axes_taken(parts: Any) -> int:
    if not parts:
        return 0
    if parts[0] is Ellipsis:
        op.deopt("IndexError: an index holds ... twice")
    taken = len(parts[0].shape) if _is_mask(parts[0]) else int(parts[0] is not None)
    return taken + _axes_taken(parts[1:])


def _select(view: Any, axis: int, parts: Any, picks: Any, advanced: bool, finish: Any) -> Any:
    """Applies the parts of a key from `axis` on, and calls `finish(view, picks)`.

    A pick is an axis of the view with its array of indexes. Returning the picks would merge tuples
    of several lengths into one type, which is why this takes a function to go on with.
    """
    if not parts:
        return finish(view, picks)
    rest = parts[1:]

    def with_indexes(chosen: Any) -> Any:
        more = _picks_of(view, axis, chosen)
        return _select(view, axis + len(more), rest, picks + more, True, finish)

    def with_part(part: Any) -> Any:
        if part is None:
            shape, steps = inserted(view.shape, axis, 1), inserted(view.steps, axis, 0)
            wider = view_of(view, view.offset, shape, steps)
            return _select(wider, axis + 1, rest, picks, advanced, finish)
        if part is Ellipsis:
            if advanced and picks and rest:
                op.compile_error("... between two arrays of indexes cannot be compiled; use :")
            after = max(axis, len(view.shape) - _axes_taken(rest))
            return _select(view, after, rest, picks, advanced, finish)
        if not (is_int(part) or isinstance(part, slice) or _lists_indexes(part)):
            op.compile_error("an array's index must be an int, a slice, a mask or a list of ints")
        if axis >= len(view.shape):
            raise IndexError("too many indexes for an array")
        if isinstance(part, slice):
            chosen = slice_range(part, view.shape[axis])
            part_view = section(view, axis, chosen.start, len(chosen), chosen.step)
            return _select(part_view, axis + 1, rest, picks, advanced, finish)
        if is_int(part) and not advanced:
            lower = layer(view, axis, op.checked_index(part, view.shape[axis]))
            return _select(lower, axis, rest, picks, False, finish)
        return op.dispatch(with_indexes, _as_indexes(part))

    return op.dispatch(with_part, parts[0])


def _as_indexes(part: Any) -> Any:
    if is_sequence(part) and op.holds_numbers(snapshot(part)) and len(part) == 0:
        return new_array(range(0), np.intp)
    return as_array(part)


def _picks_of(view: Any, axis: int, chosen: Any) -> Any:
    if issubclass(chosen.scalar, np.integer):
        # Whether numpy raises here when the result is empty depends on its version.
        for index in plain_items(chosen):
            if not -view.shape[axis] <= index < view.shape[axis]:
                op.deopt("IndexError: one of several indexes is out of range; test them first")
        return ((axis, chosen),)
    if chosen.scalar is not np.bool_:
        op.deopt("IndexError: an array of indexes must hold ints or bools")
    if chosen.shape != view.shape[axis : axis + len(chosen.shape)]:
        op.deopt("IndexError: a mask does not have the shape of its array")
    lines = nonzero(chosen)
    return fixed(len(lines), lambda i: (axis + i, lines[i]))


def _common_shape(picks: Any) -> Any:
    try:
        return broadcast_shape(picks[0][1].shape, _common_shape(picks[1:])) if picks else ()
    except ValueError:
        op.deopt("IndexError: the shapes of two arrays of indexes do not fit together")


def _without_picked(view: Any, picks: Any) -> Any:
    return _without_picked(layer(view, picks[-1][0], 0), picks[:-1]) if picks else view


def _jump(view: Any, picks: Any, shape: Any, index: Any) -> Any:
    """How far the picks move through memory, at one index of their common shape."""
    if not picks:
        return 0
    axis, chosen = picks[0]
    number = op.checked_index(plain_at(broadcast(chosen, shape), index), view.shape[axis])
    return number * view.steps[axis] + _jump(view, picks[1:], shape, index)


def _advanced(view: Any, picks: Any, use: Any) -> Any:
    """Calls `use(shape, place)`, where `place(index)` finds each selected item in memory."""
    common = _common_shape(picks)
    jumps = tabulated(np.intp, common, lambda index: _jump(view, picks, common, index))
    others = _without_picked(view, picks)
    # Picks on adjacent axes take the place of those axes. Otherwise they come first.
    first = picks[0][0] if picks[-1][0] - picks[0][0] == len(picks) - 1 else 0
    last = first + len(common)

    def place(index: Any) -> Any:
        return position(others, index[:first] + index[last:]) + plain_at(jumps, index[first:last])

    return use(others.shape[:first] + common + others.shape[first:], place)
