"""`list`, as a growable array in the arena."""

import operator
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers import tuples
from boardgames.compiler.library.containers.sorting import sort_items
from boardgames.compiler.library.containers.tuples import (
    Comparable,
    count_up,
    slice_range,
    snapshot,
)
from boardgames.compiler.library.registry import Items, implements, one_for_each, replaces
from boardgames.compiler.primitives import class_query
from boardgames.compiler.reflection.classes import defines

INITIAL_CAPACITY = 32
_MOST_RESERVED = 400


def new_list(length: int, capacity: int) -> Any:
    """A list whose items are yet to be stored."""
    result = op.new(list)
    result.length, result.capacity = length, capacity
    result.store = op.buffer_like(result.store, capacity)
    return result


def list_of(items: Any, min_capacity: int = 0) -> Any:
    result = new_list(op.length_of(items), max(op.length_of(items), min_capacity))
    op.copy_into(result.store, 0, items, True)
    return result


def list_for(count: Any) -> Any:
    """A list for `fill_next` to fill, with `count` items if that is not None."""
    return new_list(0, INITIAL_CAPACITY) if count is None else new_list(count, count)


def fill_next(result: Any, count: Any, index: int, item: Any) -> int:
    """Adds an item to a list from `list_for`, and returns the next index."""
    if count is None:
        result.append(item)
        return index
    result.store[index] = item
    return op.assume(op.unbounded_add(index, 1), 0, count)  # type: ignore[no-any-return]


def reserve_for(result: Any, count: Any) -> None:
    """Makes room before a filtered loop over `count` items, if they are known to be few."""
    if _is_few(count):
        result._reserve(result.length + count)


def append_reserved(result: Any, count: Any, item: Any) -> None:
    op.append(result, item, _is_few(count))


def _is_few(count: Any) -> Any:
    return count is not None and count <= _MOST_RESERVED


@replaces(list)
def list_(items: Any = ()) -> Any:
    if op.is_exactly(items, list, tuple):
        return list_of(snapshot(items), 0 if len(items) else INITIAL_CAPACITY)
    if op.is_exactly(items, str) and not op.is_known(items):
        return list_of(op.characters(items))
    count = op.static_length(items)
    result, index = list_for(count), 0
    if count is None:
        result._append_each(items)
    else:
        for item in items:
            index = fill_next(result, count, index, item)
    return result


@implements(list)
class List(Comparable):
    length: int
    capacity: int
    store: Items

    def __len__(self) -> int:
        return self.length

    @one_for_each
    def __iter__(self) -> Iterator[Any]:
        if op.is_short_test(self):
            op.yield_items(snapshot(self))
            return
        index = 0
        while index < self.length:
            yield self.store[index]
            index += 1

    def __reversed__(self) -> Iterator[Any]:
        return self._backwards(self.length)

    def _backwards(self, end: int) -> Iterator[Any]:
        while 0 < end <= self.length:
            end -= 1
            yield self.store[end]

    def __contains__(self, target: Any) -> bool:
        if op.scan_lanes(self.store, target):
            return target in snapshot(self)
        return tuples.linear_search(self, target)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self._slice(key)
        index = op.checked_index(key, self.length)
        return op.item_at(snapshot(self), index)

    def _slice(self, key: Any) -> Any:
        if key.step is None:
            return list_of(tuples.sliced(snapshot(self), key))
        indexes = slice_range(key, self.length)
        result = new_list(len(indexes), len(indexes))
        tuples.fill_picking(result.store, snapshot(self), indexes)
        return result

    def __setitem__(self, key: Any, value: Any) -> None:
        op.check_mutable(self)
        if not isinstance(key, slice):
            self.store[op.checked_index(key, self.length)] = value
            return
        indexes, items = slice_range(key, self.length), tuple(value)
        if indexes.step == 1:
            start = min(indexes.start, self.length)
            self._splice(start, min(max(indexes.stop, start), self.length), items)
        elif len(indexes) != len(items):
            raise ValueError("the slice and the items differ in length")
        else:
            for i, index in enumerate(indexes):
                self.store[op.checked_index(index, self.length)] = items[i]

    def __delitem__(self, key: Any) -> None:
        op.check_mutable(self)
        if not isinstance(key, slice):
            index = op.checked_index(key, self.length)
            self._splice(index, index + 1, ())
            return
        indexes, length = slice_range(key, self.length), 0
        for index in count_up(self.length):
            if index not in indexes:
                self.store[length] = self.store[index]
                length += 1
        self.length = length

    def _reserve(self, length: int) -> None:
        if length > self.capacity:
            self.capacity = length + 2 * self.capacity + INITIAL_CAPACITY
            self.store = op.enlarged(self.store, self.length, self.capacity)

    def _splice(self, start: int, stop: int, items: Any) -> None:
        """Replaces the items from `start` to `stop`, and moves those after them."""
        after = self.length - stop
        end = start + op.length_of(items)
        self._reserve(end + after)
        op.copy_into(self.store, end, op.view(tuple, self.store, stop, after))
        op.copy_into(self.store, start, items)
        self.length = end + after

    def append(self, item: Any) -> None:
        op.check_mutable(self)
        op.append(self, item, False)

    def extend(self, items: Any) -> None:
        op.check_mutable(self)
        if op.is_exactly(items, list, tuple):
            added, length = snapshot(items), self.length
            self._reserve(length + op.length_of(added))
            op.copy_into(self.store, length, added)
            self.length = length + op.length_of(added)
        else:
            self._append_each(items)

    def _append_each(self, items: Any) -> None:
        # Python calls `__len__` to reserve space, and a user's `__len__` may raise.
        if class_query(defines, items, "__len__"):
            try:
                len(items)
            except Exception:
                op.deopt("the __len__ of these items fails; have it return their number")
        for item in items:
            self.append(item)

    def insert(self, index: int, item: Any) -> None:
        op.check_mutable(self)
        i = slice_range(slice(operator.index(index), None), self.length).start
        self._splice(i, i, (item,))

    def pop(self, index: int = -1) -> Any:
        op.check_mutable(self)
        i = op.checked_index(index, self.length)
        item = self.store[i]
        if index != -1:
            op.copy_into(self.store, i, op.view(tuple, self.store, i + 1, self.length - i - 1))
        self.length -= 1
        return item

    def remove(self, target: Any) -> None:
        self.pop(self.index(target))

    def clear(self) -> None:
        op.check_mutable(self)
        self.length = 0

    def copy(self) -> Any:
        return list_of(snapshot(self))

    def reverse(self) -> None:
        op.check_mutable(self)
        store, last = self.store, self.length - 1
        for index in count_up(self.length // 2):
            store[index], store[last - index] = store[last - index], store[index]

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        op.check_mutable(self)
        length, self.length = self.length, 0  # in Python too, a key function sees an empty list
        try:
            sort_items(self.store, length, key, bool(reverse))
        finally:
            self.length = length

    def count(self, target: Any) -> Any:
        return snapshot(self).count(target)

    def index(self, target: Any, start: int = 0, stop: Any = None) -> int:
        return tuples.index_of(snapshot(self), target, start, stop)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, list):
            return NotImplemented
        result = list_of(snapshot(self), self.length + len(other))
        result.extend(other)
        return result

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def __mul__(self, times: Any) -> Any:
        if not tuples.has_index(times):
            return NotImplemented
        count = operator.index(times)
        length = self.length * max(count, 0)
        result = new_list(length, length)
        tuples.fill_repeating(result.store, snapshot(self), count)
        return result

    __rmul__ = __mul__

    def __imul__(self, times: Any) -> Any:
        self[:] = self * times
        return self

    def _compare(self, other: Any, test: Any) -> Any:
        if not isinstance(other, list):
            return NotImplemented
        return tuples.compare_items(snapshot(self), snapshot(other), test)
