"""Tuples, ranges, slices and constant tables, and the helpers that all sequences share."""

import operator
import types
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers import scans
from boardgames.compiler.library.registry import implements, one_for_each, replaces
from boardgames.compiler.primitives import class_query, outlined, precomputed
from boardgames.compiler.reflection import queries
from boardgames.compiler.reflection.classes import UNBOUND, is_array

LONGEST_RECORD = 4
"""A longer tuple that is not written out is a table in memory."""
_FEW_ITEMS = 4
_MAX_FIXED_LENGTH = 8
"""A longer tuple that is indexed, as a board is, is faster in memory than in registers."""
_MAX_UNROLLED = 16
"""Up to this length, a sum of short tuples stays in registers, and `each_part` unrolls its loop."""
_LONGEST_UNSCANNED = 3
"""So few items may just have been stored one by one, which a vector's load must wait for."""


def count_up(stop: int) -> Iterator[int]:
    """A cheaper `range(stop)`, which does not poll for an abort."""
    index = 0
    while index < stop:
        yield index
        index += 1


@one_for_each
def each_item(items: Any) -> Iterator[Any]:
    if op.is_short_test(items):  # Unrolled, its tests can be joined into one branch.
        op.yield_items(items)
        return
    index, length = 0, op.length_of(items)
    while index < length:
        yield op.item_at(items, index)
        index += 1


def each_field(items: Any) -> Iterator[Any]:
    """A loop over this is unrolled, so each item keeps its own type."""
    if op.is_fixed(items):
        op.yield_fields(items)
    else:  # recursion has joined tuples of several lengths into one type
        yield from items


def each_part(items: Any) -> Iterator[Any]:
    """Unrolls the loop over a short tuple of fixed length, and loops plainly over any other."""
    short = op.is_fixed(items) and op.length_of(items) <= _MAX_UNROLLED
    return each_field(items) if short else each_item(items)


@replaces(tuple)
def tuple_(items: Any = ()) -> Any:
    if op.is_exactly(items, tuple):
        return items
    if op.is_fixed(items) and class_query(queries.iterates_as_tuple, items):
        return op.pick(items, range(op.length_of(items)))
    if op.is_known(items) and op.is_exactly(items, list):
        return precomputed(tuple, items)
    result = list(items)
    return in_registers(op.items_of(result))


def in_registers(items: Any, count: int = 0) -> Any:
    """A tuple as a record, if it is as short as those constants that are held as one."""
    length = op.static_length(items)
    if length is None or length > LONGEST_RECORD:
        return items
    return (op.item_at(items, count), *in_registers(items, count + 1)) if count < length else ()


def snapshot(items: Any) -> Any:
    """The items as a tuple. For a list it is a view, valid only until the list next changes."""
    if op.is_exactly(items, list):
        return op.items_of(items)
    return tuple(items)


def _slice_bound(bound: Any, length: int, default: int, low: int) -> int:
    if bound is None:
        return default
    index = operator.index(bound)
    if index < 0:
        return max(index + length, low)
    return min(index, length + low)


def slice_range(key: Any, length: int) -> Any:
    """The indexes that a slice selects, as a range."""
    step = 1 if key.step is None else operator.index(key.step)
    if step > 0:
        start = _slice_bound(key.start, length, 0, 0)
        stop = _slice_bound(key.stop, length, length, 0)
    else:
        start = _slice_bound(key.start, length, length - 1, -1)
        stop = _slice_bound(key.stop, length, -1, -1)
    return range(start, stop, step)


def sliced(items: Any, key: Any) -> Any:
    """A slice as a tuple, which shares memory with the items if there is no step."""
    indexes = slice_range(key, op.length_of(items))
    count = len(indexes)
    if key.step is None:
        return op.view(tuple, items, indexes.start, count)
    store = op.buffer(count)
    fill_picking(store, items, indexes)
    return op.view(tuple, store, 0, count)


def fill_picking(store: Any, items: Any, indexes: Any) -> None:
    for index in count_up(len(indexes)):
        store[index] = op.item_at(items, indexes.start + index * indexes.step)


def concatenated(left: Any, right: Any) -> Any:
    count = op.length_of(left) + op.length_of(right)
    store = op.buffer(count)
    op.copy_into(store, 0, left, True)
    op.copy_into(store, op.length_of(left), right, True)
    return op.view(tuple, store, 0, count)


def fill_repeating(store: Any, items: Any, times: int) -> None:
    if op.length_of(items) == 1:
        item = op.item_at(items, 0)
        for index in count_up(times):
            store[index] = item
    elif op.length_of(items):
        for index in count_up(times):
            op.copy_into(store, index * op.length_of(items), items)


def repeated(items: Any, times: int) -> Any:
    count = op.length_of(items) * max(times, 0)
    store = op.buffer(count)
    fill_repeating(store, items, times)
    return op.view(tuple, store, 0, count)


def equal_items(left: Any, right: Any) -> bool:
    if op.length_of(left) != op.length_of(right):
        return False
    # For a few items, a loop is quicker than `memcmp`, unless LLVM knows how many there are.
    is_fixed_size = op.is_known(op.length_of(left)) or op.is_known(op.length_of(right))
    by_bytes = is_fixed_size or op.length_of(left) > _FEW_ITEMS
    if by_bytes and (equal := op.equal_bytes(left, right)) is not None:
        return equal  # type: ignore[no-any-return]
    return _first_difference(left, right, operator.eq) is not False


@outlined
def _first_difference(left: Any, right: Any, test: Any) -> Any:
    """`test` of the first items that differ, or None if there are none."""
    if op.is_fixed(left) and op.is_fixed(right) and op.length_of(left) <= _MAX_FIXED_LENGTH:
        indexes: Any = each_field(tuple(range(min(op.length_of(left), op.length_of(right)))))
    else:
        indexes = count_up(min(op.length_of(left), op.length_of(right)))
    for index in indexes:
        ours, theirs = op.item_at(left, index), op.item_at(right, index)
        if not op.same(ours, theirs):
            return False if test is operator.eq else test(ours, theirs)
    return None


def compare_items(left: Any, right: Any, test: Any) -> Any:
    if test is operator.eq:
        return equal_items(left, right)
    if op.is_fixed(left) and op.is_in_order(left, right):
        return _compare_without_branches(left, right, test)
    outcome = _first_difference(left, right, test)
    return test(op.length_of(left), op.length_of(right)) if outcome is None else outcome


def _compare_without_branches(left: Any, right: Any, test: Any) -> Any:
    outcome = test(0, 0)
    for index in each_field(tuple(range(op.length_of(left) - 1, -1, -1))):
        ours, theirs = op.item_at(left, index), op.item_at(right, index)
        outcome = ((ours == theirs) & outcome) | ((ours != theirs) & test(ours, theirs))
    return outcome


def index_of(items: Any, target: Any, start: Any, stop: Any) -> int:
    if stop is None and op.is_known(start) and start == 0 and op.scan_lanes(items, target):
        if (index := scans.find(items, target)) < 0:
            raise ValueError("the item is not there")
        return index
    for index in slice_range(slice(start, stop), op.length_of(items)):
        if op.same(op.item_at(items, index), target):
            return index  # type: ignore[no-any-return]
    raise ValueError("the item is not there")


def linear_search(items: Any, target: Any) -> bool:
    for item in items:  # noqa: SIM110
        if op.same(item, target):
            return True
    return False


def has_index(value: Any) -> bool:
    return hasattr(value, "__index__") and not class_query(is_array, value)


class Comparable:
    """Provides all six comparisons for a class that has `_compare`."""

    def _compare(self, other: Any, test: Any) -> Any:
        """The result of `test`, which is `operator.eq` or an ordering, or NotImplemented."""
        raise NotImplementedError

    def __eq__(self, other: Any) -> Any:
        return self._compare(other, operator.eq)

    def __ne__(self, other: Any) -> Any:
        equal = self._compare(other, operator.eq)
        return equal if equal is NotImplemented else not equal

    def __lt__(self, other: Any) -> Any:
        return self._compare(other, operator.lt)

    def __le__(self, other: Any) -> Any:
        return self._compare(other, operator.le)

    def __gt__(self, other: Any) -> Any:
        return self._compare(other, operator.gt)

    def __ge__(self, other: Any) -> Any:
        return self._compare(other, operator.ge)


@implements(tuple)
class Tuple:
    """NamedTuples inherit these, so they call no method that a user may have overridden."""

    def __len__(self) -> Any:
        return op.length_of(self)

    def __iter__(self) -> Iterator[Any]:
        return each_item(self)

    def __contains__(self, target: Any) -> bool:
        if op.scan_lanes(self, target) and op.length_of(self) > _LONGEST_UNSCANNED:
            return scans.find(self, target) >= 0
        return linear_search(each_part(self), target)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return op.item_at(self, op.checked_index(key, op.length_of(self)))
        if op.is_fixed(self) and op.is_known(key):
            return op.pick(self, range(op.length_of(self))[key])
        return sliced(self, key)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, tuple):
            return NotImplemented
        if op.is_fixed(self) and op.is_fixed(other):
            ours, theirs = range(op.length_of(self)), range(op.length_of(other))
            if len(ours) + len(theirs) <= _MAX_UNROLLED:
                return op.pack(*op.pick(self, ours), *op.pick(other, theirs))
        return concatenated(self, other)

    def __mul__(self, times: Any) -> Any:
        if not has_index(times):
            return NotImplemented
        count = operator.index(times)
        has_known_length = op.is_fixed(self) and op.is_known(count)
        if has_known_length and 0 < op.length_of(self) * count <= _MAX_FIXED_LENGTH:
            return Tuple.__add__(self, Tuple.__mul__(self, count - 1) if count > 1 else ())
        return repeated(self, count)

    __rmul__ = __mul__

    def __eq__(self, other: Any) -> Any:
        return equal_items(self, other) if isinstance(other, tuple) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return not equal_items(self, other) if isinstance(other, tuple) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return _compare_tuples(self, other, operator.lt)

    def __le__(self, other: Any) -> Any:
        return _compare_tuples(self, other, operator.le)

    def __gt__(self, other: Any) -> Any:
        return _compare_tuples(self, other, operator.gt)

    def __ge__(self, other: Any) -> Any:
        return _compare_tuples(self, other, operator.ge)

    def count(self, target: Any) -> int:
        if op.scan_lanes(self, target):
            return scans.count(self, target)
        total = 0
        for item in each_item(self):
            total = op.assume(total + op.same(item, target), 0, op.length_of(self))
        return total

    def index(self, target: Any, start: int = 0, stop: Any = None) -> int:
        return index_of(self, target, start, stop)


def _compare_tuples(left: Any, right: Any, test: Any) -> Any:
    return compare_items(left, right, test) if isinstance(right, tuple) else NotImplemented


@replaces(slice)
def slice_(first: Any, stop: Any = UNBOUND, step: Any = None) -> Any:
    if stop is UNBOUND:
        return op.make_builtin(slice, None, first, None)
    return op.make_builtin(slice, first, stop, step)


@implements(slice)
class Slice:
    start: Any
    stop: Any
    step: Any


@replaces(range)
def range_(first: Any, stop: Any = UNBOUND, step: Any = 1) -> Any:
    if stop is UNBOUND:
        return op.make_builtin(range, 0, operator.index(first), 1)
    if operator.index(step) == 0:
        raise ValueError("a step of zero")
    return op.make_builtin(range, operator.index(first), operator.index(stop), operator.index(step))


@implements(range)
class Range(Comparable):
    start: Any
    stop: Any
    step: Any

    def __len__(self) -> Any:
        if self.step > 0:
            return (self.stop - self.start - 1) // self.step + 1 if self.start < self.stop else 0
        return (self.start - self.stop - 1) // -self.step + 1 if self.stop < self.start else 0

    def __bool__(self) -> bool:
        return len(self) > 0

    @one_for_each
    def __iter__(self) -> Iterator[int]:
        index, stop, step = self.start, self.stop, self.step
        if step > 0:
            while index < stop:
                yield index
                index += step
                op.poll(self.start, stop)
        else:
            while index > stop:
                yield op.assume(index, stop, self.start)
                index += step
                op.poll(self.start, stop)

    def __reversed__(self) -> Any:
        last = self.start + (len(self) - 1) * self.step
        return iter(range(last, self.start - self.step, -self.step))

    def __contains__(self, target: Any) -> Any:
        if not op.is_exactly(target, int, bool):
            return any(op.same(item, target) for item in self)
        if self.step > 0:
            return self.start <= target < self.stop and (target - self.start) % self.step == 0
        return self.stop < target <= self.start and (target - self.start) % self.step == 0

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            part = slice_range(key, len(self))
            first, stop = self.start + part.start * self.step, self.start + part.stop * self.step
            return range(first, stop, part.step * self.step)
        return self.start + op.checked_index(key, len(self)) * self.step

    def _compare(self, other: Any, test: Any) -> Any:
        if test is not operator.eq:
            op.deopt("ranges have no order")
        return tuple(self) == tuple(other) if isinstance(other, range) else NotImplemented

    def index(self, target: Any) -> int:
        return tuple(self).index(target)

    def count(self, target: Any) -> int:
        return int(target in self)


@implements("array.array", types.MappingProxyType)
class ConstantTable:
    def _plain(self) -> Any:
        return precomputed(dict if isinstance(self, types.MappingProxyType) else tuple, self)

    def __len__(self) -> int:
        return len(self._plain())

    def __iter__(self) -> Any:
        return iter(self._plain())

    def __contains__(self, target: Any) -> bool:
        return target in self._plain()

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            op.compile_error("a slice of this cannot be compiled; make the constant a tuple")
        return self._plain()[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return self._plain().get(key, default)
