"""`set` and `frozenset`, as open-addressing hash tables that follow CPython's `setobject.c`.

If a loop can see the order of a set, that set and all sets that it is made from are flagged
`ORDERED`. They hash, grow and merge exactly as CPython's do, so keep the odd thresholds and special
cases here. The other sets use the cheaper `fast_hash`, or are `bit_sets` if their keys allow it.
"""

import operator
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.hashes.key_hash import (
    DELETED,
    EMPTY,
    UNORDERED_SET_SIZE,
    fast_hash,
    mark_of,
    probes,
)
from boardgames.compiler.library.any_order import in_any_order
from boardgames.compiler.library.containers import bit_sets, scans
from boardgames.compiler.library.containers.tuples import Comparable, each_part
from boardgames.compiler.library.freezing import freeze_key
from boardgames.compiler.library.registry import Bits, Items, Marks, implements, replaces
from boardgames.compiler.primitives import noinline, outlined

ORDERED = "?ordered"
_MIN_SIZE = 8
_LARGE_LENGTH = 50_000


def _initialised(new_set: Any) -> Any:
    new_set.finger = new_set.version = 0
    new_set._clear()
    return new_set


def _create(cls: type, items: Any) -> Any:
    result = _initialised(op.new(cls))
    is_order_lost = op.is_exactly(items, Iterator) and not op.has_flag(result, ORDERED)
    result._add_all(in_any_order(items) if is_order_lost else items)
    return result


@replaces(set)
def set_(items: Any = ()) -> Any:
    return _create(set, items)


@replaces(frozenset)
def frozenset_(items: Any = ()) -> Any:
    return items if op.is_exactly(items, frozenset) else _create(frozenset, items)


def _filled_slots(marks: Any, size: int) -> Iterator[int]:
    start = 0
    while start < size:
        unused = op.scan(marks, start, EMPTY) | op.scan(marks, start, DELETED)
        for lane in scans.set_bits(scans.first_lanes(~unused, size - start)):
            yield start + lane
        start += op.scan_lanes(marks, EMPTY)


def is_set(value: Any) -> bool:
    return isinstance(value, set | frozenset)


def _keys_of(items: Any) -> Any:
    """The items, for a loop whose order does not show. A set need not be `ORDERED` for it."""
    return items._members() if is_set(items) else items


def as_key(key: Any) -> Any:
    """As in Python, a lookup takes a set as if it were a frozenset."""
    return frozenset(key) if isinstance(key, set) else key


@implements(frozenset)
class FrozenSet(Comparable):
    length: int
    fill: int  # the slots that are filled or deleted
    mask: int  # the number of slots, less one
    finger: int  # the slot at which `pop` starts to look
    version: int  # counts changes, so that a loop can notice one
    marks: Marks
    store: Items
    words: Bits

    @outlined
    def _allocate(self, size: int) -> None:
        self.fill, self.mask = 0, size - 1
        self.marks, self.store = op.buffer_like(self.marks, size), op.buffer_like(self.store, size)
        op.clear(self.marks, size)

    def _is_bit_set(self) -> Any:
        """Whether it has only bits. An `ORDERED` set may have them too, to look keys up in."""
        return op.universe_size(self) > 0 and not op.has_flag(self, ORDERED)

    def _min_size(self) -> int:
        return _MIN_SIZE if op.has_flag(self, ORDERED) else UNORDERED_SET_SIZE

    def _hash(self, key: Any) -> int:
        return hash(key) if op.has_flag(self, ORDERED) else fast_hash(key)

    @outlined
    def _find_slot(self, key: Any) -> int:
        hashed = self._hash(key)
        marks, mark = self.marks, mark_of(hashed)
        for slot in probes(hashed, self.mask):
            if marks[slot] == mark and op.same_key(self.store[slot], key):
                return slot
            if marks[slot] == EMPTY:
                break
        return -1

    def _has(self, key: Any) -> Any:
        if op.universe_size(self):
            return bit_sets.contains(self, key)
        if op.compares_bits(self.store, key):
            # The first slot nearly always decides. Whether the key is there is hard to predict,
            # so that takes no branch, although an empty slot holds an arbitrary key.
            hashed = self._hash(key)
            mark, held = self.marks[hashed & self.mask], self.store[hashed & self.mask]
            found = (mark == mark_of(hashed)) & op.same(held, key)
            if found + (mark == EMPTY):
                return found
        return self._find_slot(key) >= 0

    def _members(self) -> Iterator[Any]:
        return bit_sets.members(self) if self._is_bit_set() else self._members_by_slot()

    def _replace_keys(self, copied: Any) -> None:
        """Puts a copy in the place of each key. The keys of a bit set are only numbers."""
        if not self._is_bit_set():
            for slot in _filled_slots(self.marks, self.mask + 1):
                self.store[slot] = copied(self.store[slot])

    def _members_by_slot(self) -> Iterator[Any]:
        marks, store = self.marks, self.store
        for slot in _filled_slots(marks, self.mask + 1):
            yield store[slot]

    def _insert_clean(self, key: Any) -> None:
        """Inserts into a table that has neither the key nor any deleted slot."""
        hashed, marks = self._hash(key), self.marks
        for slot in probes(hashed, self.mask):
            if marks[slot] == EMPTY:
                marks[slot], self.store[slot] = mark_of(hashed), key
                return

    @noinline
    def _resize(self, min_size: int) -> None:
        marks, store, old_size = self.marks, self.store, self.mask + 1
        size = max(self._min_size(), 1 << (min_size.bit_length() & 31))
        if size == old_size == _MIN_SIZE and self.fill == self.length:
            return
        self._allocate(size)
        self.fill, self.version = self.length, (self.version + 1) & 0xFFFFFF
        for slot in _filled_slots(marks, old_size):
            self._insert_clean(store[slot])

    def _grow(self) -> None:
        self._resize(self.length * (2 if self.length > _LARGE_LENGTH else 4))

    def _insert(self, key: Any) -> None:
        stored = op.as_stored(self.store, key)
        if self._is_bit_set():
            self.length += bit_sets.insert(self, stored)
        elif not op.universe_size(self) or bit_sets.insert(self, stored):
            self._insert_stored(stored)

    @outlined
    def _insert_stored(self, key: Any) -> None:
        hashed = self._hash(key)
        marks, mark, free = self.marks, mark_of(hashed), -1
        for probed in probes(hashed, self.mask):
            if marks[probed] == EMPTY:
                freeze_key(key)
                slot = probed if free < 0 else free
                marks[slot], self.store[slot] = mark, key
                self.length, self.fill = self.length + 1, self.fill + (free < 0)
                self.version = (self.version + 1) & 0xFFFFFF
                break
            if marks[probed] == DELETED:
                free = probed
            elif marks[probed] == mark and op.same_key(self.store[probed], key):
                return
        if free < 0 and self.fill * 5 >= self.mask * 3:
            self._grow()

    @outlined
    def _discard(self, key: Any) -> Any:
        if self._is_bit_set():
            was_there = bit_sets.discard(self, key)
            self.length -= was_there
            return was_there
        slot = self._find_slot(key)
        if slot >= 0:
            self._delete_slot(slot)
        return slot >= 0

    def _delete_slot(self, slot: int) -> None:
        if op.universe_size(self):
            bit_sets.discard(self, self.store[slot])
        self.marks[slot] = DELETED
        self.length, self.version = self.length - 1, (self.version + 1) & 0xFFFFFF

    def _reserve(self, more: int) -> None:
        if not self._is_bit_set() and (self.fill + more) * 5 >= self.mask * 3:
            self._resize((self.length + more) * 2)

    @outlined
    def _merge(self, other: Any) -> None:
        if self._is_bit_set():
            bit_sets.combine(self, self, other, operator.or_)
            return
        if not other.length or self is other:
            return
        if self.fill == 0 and not op.has_flag(self, ORDERED):
            self._copy_table(other)
            return
        self._reserve(other.length)
        if self.fill == 0 and self.mask == other.mask and other.fill == other.length:
            self._copy_table(other)
        elif self.fill == 0:
            self._copy_bits(other)
            self.length = self.fill = other.length
            for key in other._members():
                self._insert_clean(key)
        else:
            for key in other._members():
                self._insert(key)

    @outlined
    def _copy_table(self, other: Any) -> None:
        self._copy_bits(other)
        if self._is_bit_set():
            return
        size = other.mask + 1
        self.marks, self.store = op.buffer_like(self.marks, size), op.buffer_like(self.store, size)
        op.copy_into(self.marks, 0, op.view(tuple, other.marks, 0, size))
        op.copy_into(self.store, 0, op.view(tuple, other.store, 0, size))
        self.length, self.fill, self.mask = other.length, other.fill, other.mask
        self.version = (self.version + 1) & 0xFFFFFF

    def _copy_bits(self, other: Any) -> None:
        if op.universe_size(self):
            bit_sets.combine(self, other, other, operator.or_)

    def _add_all(self, items: Any) -> None:
        if op.is_exactly(items, set, frozenset):
            op.merge_sites(self, items)
            self._merge(items)
            return
        if op.is_exactly(items, dict):
            self._reserve(len(items))
        for key in each_part(items) if op.is_exactly(items, tuple) else items:
            self._insert(key)

    def _new_empty(self) -> Any:
        return _initialised(op.new(type(self), self))

    def _new_from(self, items: Any) -> Any:
        result = self._new_empty()
        result._add_all(items)
        return result

    def __len__(self) -> int:
        return self.length

    def __contains__(self, key: Any) -> bool:
        return self._has(as_key(key))  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Any]:
        return self._iterate(self.version, self.length)

    def _iterate(self, version: int, length: int) -> Iterator[Any]:
        op.keep_order(self)
        self._require_unchanged(version, length)
        for key in self._members():
            yield key
            self._require_unchanged(version, length)

    def _require_unchanged(self, version: int, length: int) -> None:
        # A bit set does not count its changes.
        if op.is_exactly(self, set) and (self.version != version or self.length != length):
            op.deopt("a set changes while it is looped over")

    def copy(self) -> Any:
        return self if op.is_exactly(self, frozenset) else self._new_from(self)

    def union(self, *others: Any) -> Any:
        result = self._new_from(self)
        for other in each_part(others):
            if other is not self:
                result._add_all(other)
        return result

    def _intersect(self, other: Any) -> Any:
        if other is self:
            return self._new_from(self)
        result = self._new_empty()
        if not is_set(other):
            for key in other:
                if self._has(key):
                    result._insert(key)
                    if result.length >= self.length:
                        break
            return result
        op.merge_sites(self, other)
        if other.length > self.length:
            result._add_filtered(self, other, True)
        else:
            result._add_filtered(other, self, True)
        return result

    @noinline
    def _add_filtered(self, source: Any, other: Any, present: bool) -> None:
        """Adds each key of `source` for which `key in other` equals `present`."""
        # This set is a new one, of the source's site.
        if self._is_bit_set() and op.same_universe(source, other):
            bit_sets.combine(self, source, other, operator.and_ if present else bit_sets.without)
            return
        for key in source._members():
            if (key in other) == present:
                self._insert(key)

    def intersection(self, *others: Any) -> Any:
        result = self if others else self._new_from(self)
        for other in each_part(others):
            result = result._intersect(other)
        return result

    def _difference(self, other: Any) -> Any:
        if (self._is_bit_set() and op.same_universe(self, other)) or (
            op.is_exactly(other, set, frozenset, dict) and self.length >> 2 <= len(other)
        ):
            result = self._new_empty()
            result._add_filtered(self, other, False)
        else:
            result = self._new_from(self)
            result._subtract(other)
        return result

    def _subtract(self, other: Any) -> None:
        if other is self:
            self._clear()
            return
        for key in _keys_of(other):  # deleting moves nothing, so any order will do
            self._discard(key)
        if not self._is_bit_set() and self.fill - self.length > self.mask // 4:
            self._grow()

    def _clear(self) -> None:
        if op.universe_size(self):
            bit_sets.allocate(self)
        if not self._is_bit_set():
            self._allocate(self._min_size())
        self.length, self.version = 0, (self.version + 1) & 0xFFFFFF

    def difference(self, first: Any = (), /, *others: Any) -> Any:
        result = self._difference(first)
        for other in each_part(others):
            result._subtract(other)
        return result

    def _toggle(self, other: Any) -> None:
        if op.is_exactly(other, dict):
            keys = iter(other)
        else:
            toggled = other if is_set(other) else self._new_from(other)
            op.merge_sites(self, toggled)
            keys = toggled._members()
        for key in keys:
            if not self._discard(key):
                self._insert(key)

    def symmetric_difference(self, other: Any) -> Any:
        result = self._new_from(other)
        result._toggle(self)
        return result

    def __or__(self, other: Any) -> Any:
        return self.union(other) if is_set(other) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self._intersect(other) if is_set(other) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self._difference(other) if is_set(other) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if is_set(other) else NotImplemented

    @outlined
    def _is_subset(self, other: Any) -> bool:
        if op.same_universe(self, other):
            return bit_sets.is_subset(self, other)
        return self.length <= other.length and all(key in other for key in self._members())

    def issubset(self, other: Any) -> Any:
        if is_set(other):
            return self._is_subset(other)
        return len(self._intersect(other)) == self.length

    def issuperset(self, other: Any) -> Any:
        if is_set(other):
            return other._is_subset(self)
        return all(self._has(key) for key in other)

    def isdisjoint(self, other: Any) -> bool:
        return not any(self._has(key) for key in _keys_of(other))

    def _compare(self, other: Any, test: Any) -> Any:
        if not is_set(other):
            return NotImplemented
        if not test(self.length, other.length):
            return False
        if test is operator.gt or test is operator.ge:
            return other._is_subset(self)
        return self._is_subset(other)
